"""Using the page as a viewer does: keys, links, long lists, the address bar, a phone. In real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import LAN_NAME, ask, at_rest, page, until  # noqa: F401 (a fixture)
from tests.stills import reading_room
from tests.studio import aired, leave_the_picture_at
from tests.support import events
from viewer.stage.viewing import followed

# ruff: noqa: F811
STILL = {"reduced_motion": "reduce"}
PHONE = STILL | {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.locator(f"#panel-{name.lower()}")


def pace(show):
    status = show.broadcast.status
    return status.paused, status.speed


def keys_act_on_what_has_the_focus(page, show):
    sheet = page.locator("#sheet")
    page.get_by_role("button", name="Slower").click()
    expect(page.locator("#speed")).to_have_text("0.5×")
    for label in ("Pause", "Resume"):
        page.keyboard.press("Space")
        expect(page.locator("#pause")).to_have_text(label)
    assert pace(show) == (True, 0.5)

    page.locator("#feed .event", has=page.locator(".tag")).first.get_by_text("Why?").click()
    first = sheet.locator(".lead").inner_text()
    sheet.get_by_role("button", name="Why?").first.click()
    expect(sheet.locator(".lead")).not_to_have_text(first, use_inner_text=True)
    for key in ("ArrowDown", "Space", "ArrowRight", "l"):
        page.keyboard.press(key)
    sheet.get_by_role("button", name="Back").click()
    expect(sheet.locator(".lead")).to_have_text(first, use_inner_text=True)

    name = sheet.locator(".name").first.inner_text()
    sheet.locator(".name").first.click()
    expect(page.locator("#dossier h2")).to_have_text(name)
    page.get_by_role("button", name="Back to “Why?”").click()
    expect(sheet.locator(".lead")).to_have_text(first, use_inner_text=True)
    page.keyboard.press("Escape")
    expect(sheet).to_be_hidden()
    expect(page.locator("#panel-story")).to_be_visible()
    page.keyboard.press("ArrowDown")
    show.state()
    assert pace(show) == (True, 0.5)


def the_address_is_live_unless_it_names_a_tick(page, show):
    air = page.locator("#air")
    page.goto(f"{show.url}/#tick=20")
    expect(air).to_have_text("Replay")
    page.go_back()
    expect(air).to_have_text("Paused")
    page.go_forward()
    expect(page.locator("#permalink")).to_have_text("Day 1, 12:45")
    page.get_by_role("button", name="Back to live").click()
    assert "#" not in page.url
    expect(air).to_have_text("Paused")
    page.locator("#feed [title='Watch this']").first.click()
    expect(air).to_have_text("Replay")
    page.go_back()
    expect(air).to_have_text("Paused")


def watch_plays_that_story_and_the_issue_stays(page, show):
    page.locator("#cast button").first.click()
    page.locator("#ticker").click()
    chronicle, issue = page.locator("#panel-chronicle"), show.json("chronicle")[0]
    for number, story in enumerate(issue["stories"][:3]):
        chronicle.get_by_role("button", name="Watch").nth(number).click()
        expect(page.locator("#caption")).to_have_text(show.json(f"why/{story['events'][0]}")["event"]["text"])
        assert set(ask(page, "player.frame.shot.subjects")) & set(story["residents"])
        assert ask(page, "television.camera.chosen") is None
    ask(page, "room.refresh(true)")
    expect(chronicle.locator("header")).to_contain_text(f"Day {issue['day']} · {issue['edition']}")
    assert chronicle.get_by_role("button", name=re.compile("The (rumour|thread)")).count()

    open_tab(page, "Device")
    ask(page, "player.goTo(argument, true).then(() => void (player.past.mark = 1))", issue["stories"][0]["tick"])
    cue = show.json(f"frame/{issue['stories'][0]['tick']}")["cue"]
    expect(page.locator("#panel-device canvas")).to_have_attribute("aria-label", re.compile(f"{cue['face']}: "))
    # The device has no ₹, nor curly quotes.
    opening = re.match(r"[\w ]+", cue["caption"], re.ASCII)[0]
    expect(page.locator("#panel-device canvas")).to_have_attribute("aria-label", re.compile(f": {opening}"))
    page.get_by_role("button", name="Back to live").click()


def lists_hold_still_and_page_back_to_the_start(page, show):
    story, rows = open_tab(page, "Story"), page.locator("#feed .event")
    expect(rows).to_have_count(60)
    story.get_by_role("button", name="Older").click()
    expect(rows).to_have_count(120)
    reading = rows.nth(70).element_handle()
    reading.scroll_into_view_if_needed()
    before, newest = reading.bounding_box()["y"], rows.first.inner_text()
    show.play_on(6)
    expect(rows.first).not_to_have_text(newest, use_inner_text=True)
    assert reading.bounding_box()["y"] == pytest.approx(before, abs=2)
    story.get_by_role("button", name=re.compile(r"↑ \d+ new")).click()
    expect(rows.first).to_be_in_viewport()

    first = events(show.folder, "tie_shifted")[0]
    tie = f"ties/{first.actor}/{first.get('toward')}"
    for path, query in (("feed", {}), (tie, {}), ("rumours", {}), ("threads", {"status": "closed"})):
        whole, paged = [one["id"] for one in show.json(path, tick=60, limit=300, **query)], []
        while found := show.json(path, tick=60, limit=7, **query, **({"before": min(paged)} if paged else {})):
            paged += [one["id"] for one in found]
        assert whole and sorted(paged)[-300:] == sorted(whole), path


def people_shows_edits_while_paused_and_says_when_it_fails(page, show):
    people = open_tab(page, "People")
    people.get_by_role("button", name="Everyone").click()
    people.locator(".cast [data-key=neha]").click()
    expect(page.locator("#diary article").first).to_be_visible()
    for file, words in (("memory.md", "# Trust nobody"), ("diary.md", "I saw a zebra."), ("soul.md", "You keep bees.")):
        with (show.folder / "agents/neha" / file).open("a", encoding="utf-8") as edited:
            edited.write(f"\n{words}\n")
    for words in ("# Trust nobody", "I saw a zebra.", "You keep bees."):
        expect(page.locator("#dossier")).to_contain_text(words)

    page.route("**/api/agent/**", lambda route: route.fulfill(status=500))
    page.locator("#cast [data-key=rohan]").click()
    expect(page.locator("#room-error")).to_contain_text("could not answer")
    expect(page.locator("#dossier h2")).to_have_text("Rohan")
    expect(page.locator("#dossier")).not_to_contain_text("zebra")
    page.unroute("**/api/agent/**")
    expect(page.locator("#room-error")).to_be_hidden()
    expect(page.locator("#diary article").first).to_be_visible()
    page.errors[:] = [error for error in page.errors if "500" not in error]


def an_old_error_in_meet_clears(page, show):
    meet = open_tab(page, "Meet")
    meet.get_by_label("Or import").set_input_files({"name": "x.json", "mimeType": "text/plain", "buffer": b"{}"})
    expect(meet.locator(".error")).to_be_visible()
    meet.get_by_label("Goal", exact=True).fill("Anything")
    expect(meet.locator(".error")).to_be_hidden()
    page.errors[:] = [error for error in page.errors if "409" not in error]


@pytest.mark.parametrize("page", [STILL], indirect=True)
def test_the_page_as_its_owner_uses_it(page, lived):
    # The third afternoon.
    leave_the_picture_at(lived, 2 * 96 + 36, paused=True)
    with aired(lived) as show:
        show.hold()
        page.goto(show.url)
        expect(page.locator("#air")).to_have_text("Paused")
        keys_act_on_what_has_the_focus(page, show)
        the_address_is_live_unless_it_names_a_tick(page, show)
        watch_plays_that_story_and_the_issue_stays(page, show)
        lists_hold_still_and_page_back_to_the_start(page, show)
        people_shows_edits_while_paused_and_says_when_it_fails(page, show)
        an_old_error_in_meet_clears(page, show)


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_a_guest_on_a_phone_follows_someone_off_camera_and_meets_no_owners_business(page, lived):
    with reading_room(lived) as room:
        frame, line = next(
            (frame, line)
            for frame in map(room.frame, range(2, 280))
            if frame.narration and frame.threads and not frame.inserts and frame.later and frame.later[0].narration
            for unheard in (*frame.bubbles, *frame.asides)
            if unheard.kind == "speech" and unheard.who not in frame.shot.subjects
            for line in followed(frame, unheard.who).bubbles
            if line.event == unheard.event and line.end < frame.later[0].at
        )
    leave_the_picture_at(lived, frame.tick, paused=True)
    name = next(figure.name for figure in frame.figures if figure.id == line.who)
    with aired(lived) as show:
        show.hold((line.start + line.end) / 2)
        show.post("/api/llm/gemini")
        page.goto(show.url.replace("127.0.0.1", LAN_NAME))
        expect(page.locator("#caption")).to_have_text(frame.narration.text)
        page.locator(f"#cast [data-key={line.who}]").tap()
        expect(page.locator("#lower-third")).to_contain_text(f"Following {name}")
        expect(page.locator("#lower-third")).not_to_contain_text(frame.narration.text)
        assert line.event in {label.get("event") for label in at_rest(page)}
        expect(page.locator("#threads button").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.get_by_role("button", name="Stop following").tap()
        expect(page.locator("#caption")).to_have_text(frame.narration.text)
        show.hold(frame.later[0].at + 0.01)
        expect(page.locator("#caption")).to_have_text(frame.later[0].narration.text)

        show.post("/api/llm/gemini")
        assert "GEMINI_API_KEY" in show.broadcast.status.message
        page.keyboard.press("l")
        page.get_by_role("button", name="Help").tap()
        expect(page.locator("#sheet")).to_contain_text("for you alone")
        assert not re.search("GEMINI|token|allowance|download|usable model", page.locator("body").inner_text())
