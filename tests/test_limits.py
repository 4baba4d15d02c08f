"""Past a stated limit comes a quick refusal, and the town goes on."""

import resource
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from engine.state.tick import MOST_ONLOOKERS
from mohalla import Town, TownError, new_town
from tests.support import OnAir, cli, events, live, next_of, watch

UPGRADE = (
    "GET /ws HTTP/1.1\r\nHost: laptop.test\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def test_a_client_that_takes_every_place_shuts_nobody_out(town):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2000), hard))

    def as_on_a_mac():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))

    with OnAir(town, "--no-window", "--speed", 4, preexec_fn=as_on_a_mac) as air:
        with ExitStack() as crowd:

            def connected():
                return crowd.enter_context(socket.create_connection(("127.0.0.1", urlsplit(air.url).port), 60))

            def status_of_a_viewer():
                (viewer := connected()).sendall(UPGRADE.encode())
                return int(viewer.recv(12).split()[1])

            assert [status_of_a_viewer() for _ in range(501)] == [101] * 500 + [403]
            air.reaches(air.state()["tick"] + 2)
            for _ in range(1000):
                connected()
            assert air.get("/api/health").status_code == 200
            assert air.post("/api/speed", json={"speed": 8}).status_code == 200
            with watch(air) as owner:
                assert next_of("hello", owner)["controls"]
        air.reaches(air.state()["tick"] + 1)


def test_too_many_residents_are_refused(town):
    for number in range(1991):
        (town / "agents" / f"extra-{number}").mkdir()
    with pytest.raises(TownError, match="2001 residents, and the limit is 2000"):
        Town(town)


@pytest.mark.parametrize("file", ["world/town.toml", "world/map.json", "world/events.json"])
def test_a_file_past_its_limit_is_named_and_left_alone(town, file):
    (town / file).write_bytes(b" " * 1_001_000)
    refusal = cli("--town", town, "--headless", "--ticks", 1)
    assert refusal.status == 1
    assert f"{file}: it is 1001 kB, and the limit is 1000 kB" in refusal.err
    assert (town / file).stat().st_size == 1_001_000


def test_in_a_crowd_only_a_few_notice_and_conversations_that_begin_are_held(tmp_path):
    live(town := new_town(tmp_path / "town", residents=120), ticks=3)
    assert max(len(event.witnesses) for event in events(town, "set_off")) in (MOST_ONLOOKERS, MOST_ONLOOKERS + 1)
    spoken_in = {line.get("conversation") for line in events(town, "said")}
    assert len(spoken_in) > 0.6 * len(events(town, "approached"))
