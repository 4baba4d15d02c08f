"""The Chronicle, the recap and a life, as a viewer reads them."""

import json
import re
from collections import Counter

import pytest

from engine.director.stories.scenes import scenes_between
from mohalla import History, Town
from tests.hamlet import hamlet
from tests.model_server import valid
from tests.saga import PLACES, WANT, found, saga  # noqa: F401 (a fixture)
from tests.stills import reading_room
from tests.support import cli, edit, events, live

# ruff: noqa: F811

HIRED = "Asha found work at The Cafe at last."


def paragraphs(life):
    return [paragraph for chapter in life.chapters for paragraph in chapter.paragraphs]


def test_a_life_opens_with_who_they_are_and_goes_on_in_paragraphs(saga):
    life = json.loads(cli("story", "ASHA", "--json", "--town", saga).out)
    opening = " ".join(sentence["text"] for sentence in life["opening"])
    assert opening.startswith("When the story began, Asha was 30, and lived at")
    assert WANT.rstrip(".") in opening and "cannot read music" in opening
    told = [paragraph["text"] for chapter in life["chapters"] for paragraph in chapter["paragraphs"]]
    assert told[0].startswith("On the afternoon of day 1, Asha started work at The Cafe") and WANT in told[0]
    assert any("Chand left town for good" in text for text in told), "a friend's leaving is part of her life"
    assert [beat["text"] for beat in life["lost"]] == ["Chand, left town."]
    gone = cli("story", "chand", "--town", saga).out
    assert "Left town on day 1." in gone and "Chand left town for good. [" in " ".join(gone.split())
    assert "Nobody called" in cli("story", "zed", "--town", saga).err


def test_a_life_says_once_who_each_other_person_in_it_is(lived):
    with History(lived) as history:
        life = history.story("rohan")
    others = {who for it in life.scenes() for who in it.residents if who.title() in it.text} - {"rohan"}
    assert others and len(life.cast) == len({beat.text for beat in life.cast})
    assert all(any(who.title() in beat.text for beat in life.cast) for who in others)
    assert "The others, as each first appears" in cli("story", "rohan", "--town", lived).out


def test_every_sentence_cites_its_events_and_quotes_only_what_they_hold(lived):
    happened = {event.id: event for event in events(lived)}
    with History(lived) as history:
        lives = {who: history.story(who) for who in history.world().residents}
        stories = [story for day in (1, 2, 3) for story in history.chronicle(day).stories]
        scenes = scenes_between(history.archive, (1, history.archive.tick))
    spoken = 0
    for story in (*stories, *(paragraph for life in lives.values() for paragraph in paragraphs(life))):
        assert max(Counter(sentence.text for sentence in story.sentences).values()) == 1
        for sentence in story.sentences:
            record = " ".join(happened[event].text for event in sentence.events)
            assert all(quoted in record for quoted in re.findall("“([^”]+)”", sentence.text))
            spoken += happened[sentence.events[0]].type == "said"
    assert spoken > len(stories)
    for who, life in lives.items():
        best = max((scene for scene in scenes if who == scene.peak.actor), key=lambda scene: scene.change)
        assert best.tick in [paragraph.tick for paragraph in paragraphs(life)]


def test_a_story_gives_its_cause_and_the_names_that_things_had_then(tmp_path):
    cast = {"asha": {"home": "house", "job": "none"}, "bela": {"home": "house"}, "chand": {"home": "cottage"}}
    places = [
        place | {"name": "Bela's Cafe", "owner": "bela", "posts": 2} if place["id"] == "cafe" else place
        for place in PLACES
    ]
    town = hamlet(tmp_path / "town", cast, "storyteller.enabled = false", places)
    steps = [
        "hire(asha, 'cafe')",
        "quarrel(asha, chand, 'the drums')",
        "reconcile(asha, chand)",
        "transfer('cafe', bela, chand)",
    ]
    with Town(town) as running:
        for step in steps:
            running.happen("The day went on.", do=[step])
            running.run(2)
    with reading_room(town) as room, History(town) as history:
        assert room.world(history.archive.tick).places["cafe"].sign == "Chand's Cafe"
        told = paragraphs(history.story("asha"))
    hired, *later = told
    assert "Bela's Cafe" in hired.headline and "Chand's" not in hired.headline + hired.text
    assert any("the drums" in it.text for it in later)


def test_a_life_recalls_the_sale_that_a_later_scene_relies_on(tmp_path):
    cast = {"asha": {"home": "house", "job": "none"}, "bela": {"home": "house"}, "chand": {"home": "cottage"}}
    cafe = {"name": "Bela's Cafe", "owner": "bela", "posts": 2}
    places = [place | cafe if place["id"] == "cafe" else place for place in PLACES]
    town = hamlet(tmp_path / "town", cast, "storyteller.enabled = false", places)
    with Town(town) as running:
        for step in ("transfer('cafe', bela, chand)", "transfer('cafe', chand, asha, true)"):
            running.happen("The day went on.", do=[step])
            running.run(3)
    with History(town) as history:
        (told,) = (it.text for it in paragraphs(history.story("asha")) if "Chand's Cafe" in it.text)
    assert "Chand took over Bela's Cafe from Bela. It was called Chand's Cafe from then on." in told


def day_with_a_hiring(folder, settings=""):
    """A town that is one tick from its evening edition, in which Asha has got her job."""
    live(town := found(folder, f'starts_at = "18:30"\n{settings}'), ticks=1, llm="offline")
    edit(town / "agents/asha/soul.md", "job: none", "job: cafe")
    live(town, ticks=1, llm="offline")
    return town


def test_a_models_prose_is_paid_for_once_and_serves_every_kind_of_story(tmp_path, model, monkeypatch):
    monkeypatch.setenv("LLM_FREEDOM", "free")
    model.answer = lambda call: valid(call, story=HIRED, headline="Asha is hired", is_true=True)
    live(town := day_with_a_hiring(tmp_path / "town"), ticks=1)
    live(town, ticks=20)
    with reading_room(town) as room, History(town) as history:
        paper = history.chronicle(1)
        told = [paper.stories, room.recap(0, history.archive.tick), paragraphs(history.story("asha"))]
    assert paper.edition == "midnight"
    assert all((HIRED, "model") in [(story.text, story.by) for story in stories] for stories in told)
    assert sum("Asha started work" in call.user for call in model.of_kind("chronicle")) == 1


@pytest.mark.parametrize(
    "reply",
    [
        {"story": "Asha and Chand found work at The Cafe."},
        {"story": "Somebody found work at The Cafe."},
        {"story": "Asha found work at The Cafe, for ₹9000 an hour."},
        {"story": "Asha found work at The Cafe, and said “I am so happy”."},
        {"story": "Asha found work at The Cafe, and then"},
        {"story": "Asha was turned away from The Cafe.", "is_true": False},
    ],
    ids=["a stranger", "nobody", "a number", "a quotation", "unfinished", "found false"],
)
def test_prose_that_is_not_true_to_its_scene_is_not_kept(tmp_path, model, monkeypatch, reply):
    monkeypatch.setenv("LLM_FREEDOM", "free")
    model.answer = lambda call: valid(call, **{"headline": "A new job", "is_true": True} | reply)
    live(town := day_with_a_hiring(tmp_path / "town"), ticks=1)
    with History(town) as history:
        story = history.chronicle().stories[0]
    assert model.of_kind("chronicle") and story.by == "template" and "Asha started work" in story.text


def test_a_small_model_is_not_asked_for_prose(tmp_path, model):
    live(town := day_with_a_hiring(tmp_path / "town"), ticks=1)
    with History(town) as history:
        assert "Asha started work" in history.chronicle().stories[0].text
    assert model.calls and not model.of_kind("chronicle")


@pytest.mark.parametrize("freedom", ["guided", "free"])
def test_a_town_is_told_in_its_own_language_and_each_text_is_translated_once(tmp_path, model, monkeypatch, freedom):
    monkeypatch.setenv("LLM_FREEDOM", freedom)
    quoted = (
        "'Por fin tengo trabajo, y esta noche vamos a celebrarlo todos juntos en la plaza del pueblo, amigos míos.'"
    )

    def answer(call):
        asked = dict(re.findall(r'^"(text_\d)": (.*)', call.user, re.MULTILINE))
        names = {field: " y ".join(re.findall("Asha|Bela|Chand", text)) for field, text in asked.items()}
        spanish = {field: f"Según se cuenta en el pueblo, es la historia de {it}." for field, it in names.items()}
        # One translation has lost its name.
        spanish |= {field: "¿Podrá?" for field, text in asked.items() if text == "Can Bela save?"}
        return valid(
            call, **spanish, story=f"Asha found work at The Cafe, and then she said this: {quoted}", is_true=True
        )

    model.answer = answer
    town = day_with_a_hiring(tmp_path / "town", 'language = "spanish"')
    live(town, ticks=22)
    with reading_room(town) as room, History(town) as history:
        paper, life, last = history.chronicle(1), history.story("asha"), history.archive.tick
        frames = [room.frame(tick) for tick in range(3, last)]
        questions = [thread.question for thread in room.threads(last, 9)]
    read = [paper.stories[0].headline, paper.stories[0].text, *(it.text for it in (*life.opening, *paragraphs(life)))]
    read += [frame.narration.text for frame in frames if frame.narration and frame.narration.scene >= 3]
    read += [row for frame in frames for card in frame.inserts for _, row in card.rows if "Can Bela" not in row]
    assert all(text.startswith("Según") for text in read), "prose in English is not kept either"
    assert "¿Podrá?" not in questions
    sent = Counter(text for call in model.calls for text in re.findall(r'^"text_\d": (.*)', call.user, re.MULTILINE))
    assert max(sent.values()) == 1
