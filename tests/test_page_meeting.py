import json
import threading

from playwright.sync_api import expect

from tests.browser import LAN_NAME, page  # noqa: F401
from tests.model_server import Answer, valid
from tests.support import HOSTILE, OnAir


def test_a_meeting_from_set_up_to_export_and_back(town, model, page, tmp_path):  # noqa: F811
    halfway = threading.Event()

    def answer(call):
        if "goal_complete" not in call.schema["properties"]:
            return valid(call, decision=HOSTILE)
        content = valid(
            call, words=f"{call.resident} says we split the whole bill by floors, evenly and at once."
        ).content
        return valid(call, words=HOSTILE) if call.resident == "Arjun" else Answer(content, halfway=halfway)

    model.answer = answer
    with OnAir(town, "--no-window", "--llm", "offline") as show:
        show.post("/api/pause")
        page.goto(show.url)
        page.get_by_role("tab", name="Meet").click()
        page.get_by_label("Goal", exact=True).fill("Decide how to pay for the broken lift")
        page.get_by_label("Pattern").select_option("sequential")
        page.get_by_label("Provider").select_option("openai")
        page.get_by_label("Turn cap").fill("9")
        page.get_by_role("button", name="Call the meeting").click()

        transcript, preview = page.locator("#transcript li"), page.locator(".preview")
        expect(preview).to_contain_text("Deepa says")
        expect(transcript).to_have_count(1)
        expect(transcript).to_contain_text("<img src=x")
        expect(page.locator("#meeting-graph")).to_be_visible()
        page.get_by_role("button", name="Cancel this reply").click()
        expect(preview).to_contain_text("Farida says")
        page.get_by_role("button", name="Stop and sum up").click()
        expect(page.locator("#summary")).to_contain_text("stopped early")
        halfway.set()
        assert not page.locator(".meetings img").count()

        with page.expect_download() as saving:
            page.get_by_role("button", name="Export JSON").click()
        saving.value.save_as(tmp_path / "minutes.json")
        exported = json.loads((tmp_path / "minutes.json").read_text(encoding="utf-8"))
        assert [line["speaker"] for line in exported["history"]] == ["arjun"]
        assert exported["settings"]["max_turns"] == 9

        page.get_by_text("Call a meeting").click()
        page.get_by_label("Or import").set_input_files(tmp_path / "minutes.json")
        expect(page.locator(".meetings .rows button")).to_have_count(2)
        assert show.state()["backend"] == "offline"

        page.goto(show.url.replace("127.0.0.1", LAN_NAME))
        page.get_by_role("tab", name="Meet").click()
        expect(page.locator("#summary")).to_contain_text("stopped early")
        expect(page.get_by_text("Call a meeting")).to_be_hidden()
        expect(page.get_by_role("button", name="Go on with it")).to_be_hidden()
