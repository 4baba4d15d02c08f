"""The HTTP API and the WebSocket of the real program, on loopback."""

import json
import re
import shutil
import socket

import httpx
import pytest
from PIL import Image
from starlette.requests import HTTPConnection
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from tests.hamlet import hamlet
from tests.studio import aired
from tests.support import ROOT, OnAir, cli, events, live, next_of, wait_until, watch
from viewer.web.access import MAX_BODY_BYTES, may_control

FOREIGN, LAN_HOST = {"Origin": "http://elsewhere.test"}, {"Host": "laptop.test:8000"}
CONTROLS = (
    "/api/llm/offline",
    "/api/pause",
    "/api/speed",
    "/api/spread",
    "/api/download",
    "/api/offer",
    "/api/happen",
    "/api/agent/neha/ask",
)
CONTROLS += tuple(f"/api/meetings{rest}" for rest in ("", "/import", "/now/stop", "/town-1/resume"))
CONTROLS += ("/api/exports",)


@pytest.fixture(scope="module")
def served(_three_days, tmp_path_factory):
    """Three days old, and paused."""
    folder = shutil.copytree(_three_days, tmp_path_factory.mktemp("served") / "town")
    with OnAir(folder, "--llm", "offline", "--speed", 0.25, script="server.py") as on_air:
        on_air.folder = folder
        on_air.post("/api/pause", json={"on": True})
        yield on_air


def test_every_route_in_the_schema_answers_and_is_documented(served):
    with watch(served) as connection:
        key = next_of("atlas", connection)["key"]
    values = {
        **{"name": "neha", "other": "rohan", "tick": 20, "key": key, "file": "ground.png", "weight": "bold"},
        "event": events(served.folder, "said")[0].id,
        "fact": served.get("/api/rumours").json()[0]["id"],
        "thread": served.get("/api/threads").json()[0]["id"],
    }
    members = [{"id": name, "name": name.title()} for name in ("uma", "vik")]
    summary = {"decision": {"text": "Nothing.", "cites": []}, "by": "instinct", "why": "it was late"}
    exported = {"format": 1, "settings": {"goal": "Any"}, "plan": {"members": members}, "summary": summary}
    served.post("/api/meetings/import", json=exported)
    values["meeting"] = wait_until(lambda: served.get("/api/meetings").json())[0]["id"]
    schema, manual = served.get("/openapi.json").json(), (ROOT / "docs/reference/api.md").read_text(encoding="utf-8")
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            assert f"`{method.upper()} {path}`" in manual
            assert operation["description"]
            # Making an export is slow, and has tests of its own.
            if method == "get" and "{export}" not in path:
                response = served.get(path.format(**values | ({"name": "calm"} if "/sound/" in path else {})))
                assert response.status_code == 200, path
                assert response.content not in (b"", b"[]"), path
                assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    examples = {"provider": "offline", "name": "neha", "action": "stop", "meeting": "town-1"}
    posted = {path.format(**examples) for path, ways in schema["paths"].items() if "post" in ways}
    assert posted == set(CONTROLS)
    for kind in re.findall(r"^- `(\w+)`", schema["info"]["description"], re.MULTILINE):
        assert f"| `{kind}` |" in manual


def test_the_state_the_diary_and_the_past_are_those_of_the_town(served):
    state = served.state()
    assert (state["backend"], len(state["residents"])) == ("offline", 10)
    assert {"place", "hunger", "energy", "mood", "coins"} <= set(state["residents"]["neha"])
    assert served.get("/api/health").json().items() >= {"status": "ok", "tick": state["tick"]}.items()

    written = re.findall(r"^## (.*)$", (served.folder / "agents/neha/diary.md").read_text("utf-8"), re.MULTILINE)
    # The file may hold the tick that the town has thought ahead.
    now = served.get(f"/api/frame/{state['tick']}").json()["time"]
    written = [it for it in written if it <= now]
    pages = [served.get(f"/api/agent/Neha/diary?limit=20&offset={at}").json() for at in range(0, len(written), 20)]
    assert [entry["heading"] for page in pages for entry in page["entries"]] == written[::-1]
    found = served.get("/api/agent/neha/diary", params={"q": "DAY 2,"}).json()
    assert 0 < found["total"] < len(written)

    assert served.get("/api/frame/20").json()["time"] == "Day 1, 12:45"
    assert max(event["tick"] for event in served.get("/api/feed?tick=20").json()) <= 20
    assert [paper["edition"] for paper in served.get("/api/chronicle?day=2").json()] == ["midnight", "evening"]
    assert served.get("/api/chronicle?tick=20").json() == []
    # The town has thought one tick further, and does not give it away.
    assert served.get(f"/api/frame/{state['tick'] + 1}").status_code == 404
    assert served.get("/api/agent/neha?tick=99999").json()["tick"] == state["tick"] == served.state()["tick"]


def test_a_bad_request_gets_a_plain_refusal(served):
    assert "neha" in served.get("/api/agent/nehaa/diary").json()["detail"].casefold().split("did you mean")[1]
    for path in ("/api/why/99999999", "/api/threads/99999", "/api/rumours/99999999", "/api/ties/neha/nobody"):
        assert served.get(path).status_code == 404, path
    for path in ("/art/old/ground.png", "/static/%2e%2e/access.py", "/api/agent/..%2f..%2fworld/diary", "/docs"):
        assert served.get(path).status_code == 404, path
    for path in ("/api/frame/-1", f"/api/why/{2**70}", "/api/feed?limit=301", f"/api/agent/neha/diary?q={'a' * 201}"):
        assert served.get(path).status_code == 422, path
    assert served.post("/api/speed", json={"speed": 0}).status_code == 422
    assert served.post("/api/agent/neha/ask", json={"question": "a" * 501}).status_code == 422
    assert served.post("/api/pause", content=b" " * (MAX_BODY_BYTES + 1)).status_code == 413
    assert served.post("/api/pause", content=iter([b"{}"])).status_code == 413
    assert served.post("/api/llm/olama").status_code == 404
    unusable = served.post("/api/llm/gemini")
    assert (unusable.status_code, "GEMINI_API_KEY" in unusable.json()["detail"]) == (409, True)
    assert served.post("/api/download").status_code == 409
    assert served.state()["status"].items() >= {"paused": True, "backend": "offline"}.items()
    with watch(served) as connection, pytest.raises(ConnectionClosedError):
        connection.send("a" * 5000)
        next_of("nothing", connection)


def test_anyone_may_watch_and_a_control_needs_this_machine_or_the_token(served):
    assert served.get("/api/state", headers=LAN_HOST).status_code == 200
    wrong_token, other_port = {"Authorization": "Bearer wrong"}, {"Origin": "http://127.0.0.1:1"}
    forwarded = LAN_HOST | {"X-Forwarded-Host": "localhost"}
    proxied = {"X-Forwarded-For": "192.168.1.7"}
    for headers in (FOREIGN, LAN_HOST, LAN_HOST | wrong_token, other_port, {"Origin": "null"}, forwarded, proxied):
        for path in CONTROLS:
            assert served.post(path, headers=headers).status_code == 403, (path, headers)
    assert served.state()["status"]["paused"]
    token = {"Authorization": f"Bearer {served.token}"}
    for headers in ({}, {"Origin": served.url}, {"Host": "localhost:1"}, LAN_HOST | token):
        assert served.post("/api/pause", json={"on": True}, headers=headers).json()["message"] == "Paused."
    assert served.post("/api/llm/offline", headers=LAN_HOST, params={"token": served.token}).status_code == 200
    assert served.post("/api/agent/neha/ask", json={"question": "How is Rohan?"}).json()["by"] == "instinct"

    with pytest.raises(InvalidStatus):
        watch(served, origin=FOREIGN["Origin"])
    address = ("127.0.0.1", httpx.URL(served.url).port)
    for query, controls in (("", False), (f"?token={served.token}", True)):
        with connect(
            f"ws://laptop.test/ws{query}", sock=socket.create_connection(address), max_queue=None
        ) as connection:
            hello = next_of("hello", connection)
        assert hello["controls"] is controls
        assert served.token not in hello["page_url"]


@pytest.mark.parametrize(("client", "allowed"), [("192.168.1.9", False), ("::1", True), ("::ffff:127.0.0.1", True)])
def test_another_machine_cannot_pass_for_this_one_by_its_host_header(client, allowed):
    request = {"type": "http", "client": (client, 1), "headers": [(b"host", b"localhost")], "query_string": b""}
    assert may_control(HTTPConnection(request), "token") is allowed


def test_a_taken_port_is_a_plain_error_that_touches_neither_town(served, town):
    port = httpx.URL(served.url).port
    result = cli("--town", town, "--no-window", "--host", "127.0.0.1", "--port", port)
    assert result.status != 0
    assert f"Port {port} is already in use" in result.err
    assert not (town / "world" / "history.db").exists()
    assert served.get("/api/health").status_code == 200


def test_with_no_display_the_page_is_served_and_the_socket_tells_the_story(town):
    with OnAir(town, "--llm", "offline", "--speed", 0.25) as on_air, watch(on_air, max_queue=None) as connection:
        on_air.says("There is no display.*Serving the page")
        assert "<title>Mohalla" in on_air.get("/").text
        kinds = [json.loads(connection.recv(90))["type"] for _ in range(3)]
        assert kinds == ["hello", "atlas", "frame"]
        assert next_of("status", connection)["status"]["label"] == "offline: no language model"
        assert next_of("device", connection)["line"]

        on_air.post("/api/pause")
        while not next_of("status", connection)["status"]["paused"]:
            pass
        on_air.post("/api/speed", json={"speed": 64})
        assert next_of("playhead", connection)["paused"]
        on_air.post("/api/pause")
        live = next_of("frame", connection)["frame"]
        assert live == on_air.get(f"/api/frame/{live['tick']}").json()
        # However many frames a client misses, it hears of the paper.
        assert next_of("chronicle", connection)["edition"]["stories"]
        on_air.post("/api/speed")
        wait_until(lambda: on_air.state()["status"]["speed"] is None)
        assert on_air.interrupt() == 0
        assert "Traceback" not in on_air.output


def test_a_portrait_added_to_a_running_town_reaches_its_viewers(tmp_path):
    folder = hamlet(tmp_path / "hamlet", {"asha": {}})
    with (
        OnAir(folder, "--llm", "offline", "--no-window", "--speed", 8) as on_air,
        watch(on_air, max_queue=None) as news,
    ):
        before = next_of("atlas", news)["key"]
        Image.new("RGB", (9, 9), "blue").save(tmp_path / "asha.png")
        (tmp_path / "asha.png").rename(folder / "agents" / "asha.png")
        assert next_of("atlas", news)["key"] != before
        assert on_air.get("/api/atlas").json()["portraits"]["asha"].startswith("portrait")


def test_a_rumour_that_has_faded_is_still_listed_and_linked(tmp_path):
    news = {"name": "News", "text": "News.", "day": 1, "plant": {"resident": "asha", "text": "The well is dry"}}
    settings = "tick_minutes = 60\n[society]\nnews_days = 1"
    live(town := hamlet(tmp_path / "town", {"asha": {}, "bala": {}}, settings, calendar={"calendar": [news]}), ticks=42)
    fact = next(fact for fact in events(town, "fact_arose") if fact.get("claim") == "The well is dry")
    with aired(town, speed=0.25) as show:
        assert fact.id in [rumour["id"] for rumour in show.json("rumours", tick=fact.tick)]
        assert fact.id not in [rumour["id"] for rumour in show.json("rumours")]
        assert fact.id in [rumour["id"] for rumour in show.json("rumours", faded=True)]
        cause = fact.causes[0]
        assert {"id": fact.id, "text": "The well is dry"} in show.json("mentions", event=cause)[str(cause)]["rumours"]
        assert show.json(f"rumours/{fact.id}")["tree"][0]["resident"] == "asha"
