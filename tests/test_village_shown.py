"""The village on the air: the socket, the device, the page and the window."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from engine.director.script import moment_of, script
from hardware.cues import FUNERAL_MARCH
from mohalla import Town, new_town
from tests import studio
from tests.browser import ask, page, until  # noqa: F401
from tests.hamlet import hamlet
from tests.stills import frames
from tests.support import HOSTILE, ROOT, OnAir, cli, edit, events, live, wait_until, world
from tests.test_window import Watching, display  # noqa: F401
from viewer.desktop import theme
from viewer.desktop.boxes import Box

# ruff: noqa: F811 (pytest hands over the imported fixture by its name)

SCRIPT = ROOT / "tests/plugins/scripted_village.py"


def socket_of(air):
    return air.url.replace("http", "ws") + "/ws"


def until_game_over(connection):
    messages = []
    while not messages or messages[-1]["type"] != "game_over":
        messages.append(json.loads(connection.recv(90)))
    return messages


@pytest.fixture(scope="module")
def aired(tmp_path_factory):
    """A game watched from start to finish, and still on the air: its folder, server, messages and the docs' output."""
    folder = new_town(tmp_path_factory.mktemp("aired") / "village", "village")
    # The Sheriff's third salary wins.
    for old, new in {
        "goal = 100": "goal = 70",
        "sheriff = 5, mayor = 6": "sheriff = 20, mayor = 6",
        "sickness_chance = 0.1": "sickness_chance = 0",
        "damage = 25, severe": "damage = 100, severe",
        "chance = 0.7 ": "chance = 1 ",
    }.items():
        edit(folder / "world/town.toml", old, new)
    (client,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/village.md").read_text(encoding="utf-8"), re.DOTALL)
    assert len(client.splitlines()) <= 10
    printed = []
    with ThreadPoolExecutor(1) as pool, OnAir(folder, "--no-window", "--plugin", SCRIPT, "--speed", 0.25) as air:
        client = client.replace("ws://localhost:8000/ws", socket_of(air))
        running = pool.submit(exec, client, {"print": lambda *words: printed.append(" ".join(map(str, words)))})
        with connect(socket_of(air), max_queue=None) as connection:
            wait_until(lambda: printed or running.done())
            air.post("/api/speed", json={"speed": 64})
            messages = until_game_over(connection)
        running.result(90)
        yield folder, air, messages, printed


def test_the_socket_sends_each_event_once_and_in_order_even_at_speed(aired):
    folder, _, messages, _ = aired
    sent = [(message["type"], message["event"]["id"]) for message in messages if "event" in message]
    assert sent == [(moment_of(event).message, event.id) for event in events(folder) if moment_of(event).message]
    assert dict(sent).keys() == {
        *("turn_start", "action_complete", "negotiation_round", "trade_complete", "guard_posted", "theft"),
        *("sickness", "turn_end", "death", "new_leader", "game_over"),
    }


def test_every_type_of_message_is_documented(aired):
    manual = (ROOT / "docs/reference/api.md").read_text(encoding="utf-8")
    types = {message["type"] for message in aired[2]} | {moment.message for moment in script().moments.values()}
    assert [kind for kind in types - {None} if f"| `{kind}` |" not in manual] == []


def test_the_client_in_the_docs_follows_a_game_to_its_end(aired):
    folder, _, _, printed = aired
    assert printed[0] == "turn_start Turn 1 began."
    assert printed[-1] == f"game_over {world(folder).ending}"


def test_the_closing_screen_is_held_and_a_latecomer_is_told_the_end(aired):
    folder, air, _, _ = aired
    with connect(socket_of(air), max_queue=None) as connection:
        (frame, *_) = [message["frame"] for message in until_game_over(connection) if message["type"] == "frame"]
    assert frame["closing"]["text"] == air.state()["ending"] == world(folder).ending
    assert frame["tick"] == world(folder).tick == events(folder, "game_over")[0].tick


def test_the_end_of_a_rumour_is_not_announced_as_the_end_of_the_game(tmp_path):
    town = hamlet(tmp_path / "town", {"asha": {}, "bela": {}}, "storyteller.enabled = false")
    with Town(town) as running:
        for step in ("quarrel(asha, bela, 'the drums')", "reconcile(asha, bela)"):
            running.happen("The day went on.", do=[step])
    ended = events(town, "fact_ended")
    assert ended
    assert [frame.bulletins for frame in frames(town, [ended[0].tick]) if "game_over" in str(frame.bulletins)] == []


def test_a_watched_workshop_stops_at_its_ending(tmp_path):
    folder = new_town(tmp_path / "workshop", "workshop")
    edit(folder / "world/town.toml", "ticks = 96", "ticks = 3")
    with OnAir(folder, "--no-window", "--speed", 64) as air, connect(socket_of(air), max_queue=None) as connection:
        assert until_game_over(connection)[-1]["text"] == world(folder).ending
        assert air.get("/api/frame/3").json()["closing"]["title"] == "The end"
        assert world(folder).tick == 3


def test_a_haggle_is_staged_round_by_round_and_the_score_does_not_give_it_away(aired):
    deal = next(event for event in events(aired[0], "traded") if event.get("rounds") == 3)
    (frame,) = frames(aired[0], [deal.tick])
    times = [*(bid.at for bid in frame.haggle.bids), frame.haggle.at]
    assert times == [bubble.start for bubble in frame.bubbles if bubble.kind == "speech"]
    assert (frame.shot.kind, frame.haggle.bids[-1].price) == ("staged", f"{deal.get('coins')} coins")
    before, after = ({row.id: row.score for row in frame.score.standings(at)} for at in (times[-2], 1))
    assert after[deal.actor] - before[deal.actor] == deal.get("coins")
    assert all(figure.arrives <= times[0] for figure in frame.figures if figure.id in frame.shot.subjects)


def test_villagers_walk_from_where_they_were_and_the_dead_leave_a_grave(aired):
    death = events(aired[0], "died")[0]
    shown = frames(aired[0], range(death.tick - 3, death.tick + 2))
    for earlier, later in pairwise(shown):
        ends = {figure.id: figure.path[-1] for figure in earlier.figures}
        assert all(ends[figure.id] == figure.path[0] for figure in later.figures if figure.id in ends)
    assert [death.actor in [grave.id for grave in frame.graves] for frame in shown] == [False] * 3 + [True] * 2
    assert [death.actor in [figure.id for figure in frame.figures] for frame in shown] == [True] * 3 + [False] * 2
    assert (shown[3].shot.place, tuple(shown[3].notes)) == ("graveyard", FUNERAL_MARCH)


def test_the_device_is_shocked_by_a_theft_and_plays_the_funeral_march_for_a_death(tmp_path):
    folder = new_town(tmp_path / "village", "village")
    for old, new in {
        'waiting = ["jeet"': 'waiting = ["durga", "moti", "jeet"',
        "chance = 0.7 ": "chance = 1 ",
        "sickness_chance = 0.1": "sickness_chance = 1",
        "health = 100": "health = 1",
    }.items():
        edit(folder / "world/town.toml", old, new)
    live(folder, ticks=4)
    march, alert = (
        "|".join(f"{hertz}:{ms}" for hertz, ms in notes) for notes in (FUNERAL_MARCH, script().sounds["alert"])
    )
    lines = []
    with OnAir(folder, "--no-window", "--speed", 8) as air, connect(socket_of(air), max_queue=None) as connection:
        while not (lines and march in lines[-1]):
            if (message := json.loads(connection.recv(90)))["type"] == "device":
                lines += [message["line"]] * bool(re.search(r"\|(face|tune)\|", message["line"]))
    (theft,) = [index for index, line in enumerate(lines) if "|face|shocked|" in line]
    assert "Billu stole" in lines[theft]
    assert f"|tune|{alert}" in lines[theft + 1]
    assert re.search(r"\|face\|skeleton\|.*Nobody was left alive", lines[-2])


def test_the_page_shows_the_race_a_haggle_and_the_end(aired, page):
    folder, air, _, _ = aired
    board, death = world(folder).board, events(folder, "died")[0]
    page.set_viewport_size({"width": 1400, "height": 760})
    page.goto(air.url)
    expect(page.locator("#closing h2")).to_have_text(f"{board.standings[0].name} wins")
    expect(page.locator("#closing .standing b")).to_have_text([row.name for row in board.standings])
    expect(page.locator("#closing .standing.dead").first).to_contain_text("died of")

    deal = next(event for event in events(folder, "traded") if event.get("rounds") == 3)
    ask(page, "player.goTo(argument, true)", deal.tick)
    until(page, "player.past && (player.past.mark = player.past.frame.haggle.bids[1].at)")
    expect(page.locator("#haggle li")).to_have_text([re.compile("coins"), re.compile("coins"), "Round 3", "?"])
    ask(page, "player.past.mark = 1")
    expect(page.locator("#haggle .deal")).to_have_text(f"Deal{deal.get('coins')} coins")
    expect(page.locator("#closing")).to_be_hidden()

    ask(page, "player.goTo(argument, true)", death.tick - 1)
    dying = page.locator(f'#board [data-key="{death.actor}"]')
    health = world(folder, death.tick - 1).board.standing(death.actor).gauges[0].value
    expect(dying.get_by_role("img", name=f"Health {health} of 100")).to_be_visible()
    expect(dying).to_contain_text(death.get("cause"))
    expect(page.locator("#charts figure").first.locator("polyline")).to_have_count(6)
    dying.click()
    expect(page.locator("#dossier .needs")).to_contain_text(f"Health {health}")


def test_the_window_shows_the_closing_screen_and_replays_with_the_leaderboard(aired, display, tmp_path):
    folder = shutil.copytree(aired[0], tmp_path / "village", ignore=shutil.ignore_patterns("*.lock"))
    edit(folder / "world/town.toml", 'name = "Neemgaon"', f"name = {json.dumps(HOSTILE[:40])}")
    title, leaderboard = Box(440, 120, 300, 110), Box(14, 76, 232, 28)
    with Watching(folder, display) as watching:
        wait_until(lambda: watching.shows(theme.MARIGOLD, title) > 500)
        assert not watching.shows(theme.MARIGOLD, leaderboard, slack=40)
        watching.press("h")
        wait_until(lambda: watching.shows(theme.MARIGOLD, leaderboard, slack=40) > 50)
        watching.press("b")
        wait_until(lambda: watching.shows(theme.MARIGOLD, leaderboard, slack=40) < 50)
        watching.close()


def test_neither_the_device_nor_a_caption_nor_the_paper_names_the_winner_before_the_last_move(aired, tmp_path):
    folder = shutil.copytree(aired[0], tmp_path / "village", ignore=shutil.ignore_patterns("*.lock"))
    studio.leave_the_picture_at(folder, world(folder).tick, paused=True)
    with studio.aired(folder) as show:
        frame, device = show.broadcast.playhead.frame, show.broadcast.device
        ending = show.broadcast.device.at(frame.tick)
        face, headline = (message.partition("|")[2].rpartition("|")[0] for message in (ending.face, ending.paper[1]))

        def has_sent(words):
            return any(words in message for _, message in device.latest())

        show.hold(frame.closing.at - 0.01)
        wait_until(lambda: has_sent("face|"))
        assert frame.narration is None
        assert show.broadcast.playhead.told_tick == frame.tick - 1
        assert not (has_sent(face) or has_sent(headline))
        show.hold(1)
        wait_until(lambda: has_sent(face) and has_sent(headline))


@pytest.mark.parametrize("kind", ["workshop", "village"])
def test_the_ending_leads_the_paper_and_is_on_the_device_and_the_page(aired, kind, tmp_path, page):
    folder = tmp_path / kind
    if kind == "village":
        shutil.copytree(aired[0], folder, ignore=shutil.ignore_patterns("*.lock"))
    else:
        edit(new_town(folder, kind) / "world/town.toml", "ticks = 96", "ticks = 6")
        live(folder, ticks=6)
    ending = world(folder).ending
    with studio.aired(folder) as show:
        (paper,) = show.json("chronicle", limit=1)
        assert (paper["edition"], paper["stories"][0]["text"], paper["cliffhanger"]) == ("final", ending, None)
        assert show.json("threads", status="open") == []
        assert show.broadcast.playhead.frame.cue.caption[:100] == ending[:100]
        wait_until(lambda: any("final edition" in line for _, line in show.broadcast.device.latest()))
        page.goto(show.url)
        expect(page.locator("#ticker")).to_have_text(f"The end{ending}")


def test_check_names_what_a_workshop_or_a_village_would_pass_over(tmp_path):
    shop, village = new_town(tmp_path / "shop", "workshop"), new_town(tmp_path / "village", "village")
    assert not re.search(
        "no effect|does not live", cli("check", "--town", shop).out + cli("check", "--town", village).out
    )
    edit(shop / "world/town.toml", 'by = "lena"', 'by = "Leena"')
    edit(shop / "world/town.toml", 'chatterer = "momo"', 'chatterer = "mumu"')
    edit(shop / "world/town.toml", "[talk]", '[opening]\ngrudges = [{ by = "ira", to = "momo", over = "tea" }]\n[talk]')
    said = cli("check", "--town", shop).out
    assert 'names "Leena", who does not live here. Did you mean "lena"?' in said
    assert ('chatterer names "mumu"' in said, "[opening] has no effect in a workshop" in said) == (True, True)
    assert any("Leena" in notice for notice in live(shop, ticks=1))
    edit(shop / "world/town.toml", 'by = "Leena"', 'by = "lena"')
    live(shop, ticks=1)
    assert any("the ninth" in belief.claim for belief in world(shop).residents["lena"].beliefs.values())

    edit(village / "world/town.toml", 'waiting = ["jeet"', 'waiting = ["jeat"')
    fair = {"name": "Fair", "text": "A fair.", "day": 2, "hours": ["10:00", "13:00"]}
    (village / "world/events.json").write_text(json.dumps({"calendar": [fair]}), encoding="utf-8")
    said = cli("check", "--town", village).out
    assert ('waiting names "jeat"' in said, '"Fair" has no effect in a village' in said) == (True, True)
