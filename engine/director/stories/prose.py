"""Has a model write a story as prose from its sentences, and keeps the prose only if it is true to them."""

import re
from collections.abc import Awaitable, Callable, Collection
from typing import Any

from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Invalid
from engine.mind.replies.forms import FLAG, phrase, prose
from engine.state.show import Item, Sentence
from engine.text import as_sentence, one_line, shorten
from engine.text.language import is_plainly_not_in
from engine.text.sentences import has_ended

HEADLINE_CHARACTERS, BACKGROUND_CHARACTERS, STORY_CHARACTERS = 70, 260, 700
_QUOTATION = re.compile(r'[“"«「„]([^“”"«»「」]+)[”"»」“]')
_IN_APOSTROPHES = re.compile(r"(?<!\w)['‘].+?['’](?!\w)")

AskForm = Callable[[str, dict[str, Any], int], Awaitable[dict[str, Any] | None]]
"""Takes a prompt, the fields wanted and the most tokens, and gives the fields of the reply if it can be used."""


async def written(
    story: Item, day: int, names: Collection[str], ask: AskForm, *, needs_all: bool = False
) -> Item | None:
    """The story in a model's words. `names` are those of everybody who has lived in the town.

    A background that the model leaves out keeps the engine's sentences, unless the story `needs_all` of its words.
    """
    before, scene = ([it for it in story.sentences if it.is_background == wanted] for wanted in (True, False))
    wanted = {
        "background": phrase(BACKGROUND_CHARACTERS),
        "story": prose(STORY_CHARACTERS, paragraph),
        "headline": prose(HEADLINE_CHARACTERS),
    }
    fields = await ask(render("story.j2", before=before, scene=scene, day=day), wanted, 400)
    if not (fields and has_ended(fields["story"])):
        return None
    retold = [_citing(fields["story"], scene)]
    if before:
        has_its_own = fields["background"] and fields["background"] not in fields["story"]
        own = [_citing(as_sentence(fields["background"]), before)] if has_its_own else []
        retold = [*(own if own or needs_all else before), *retold]
    headline, text = fields["headline"].rstrip(".。।"), " ".join(sentence.text for sentence in retold)
    leads = {name for name in names if name in story.gist}
    if not keeps_to(f"{story.text} {day}", f"{headline}. {text}", names) or not all(name in text for name in leads):
        return None
    form = {"mistake": phrase(BACKGROUND_CHARACTERS), "is_true": FLAG}
    verdict = await ask(
        render("story_check.j2", record=story.sentences, day=day, headline=headline, text=text), form, 120
    )
    if not (verdict and verdict["is_true"]):
        return None
    return story.model_copy(update={"headline": headline, "text": text, "sentences": retold, "by": "model"})


def paragraph(value: object, name: str, characters: int) -> str:
    if not isinstance(value, str) or not value.strip():
        raise Invalid(f'"{name}" was empty')
    return shorten(one_line(value), characters)


def _citing(text: str, sources: list[Sentence]) -> Sentence:
    events = list(dict.fromkeys(event for source in sources for event in source.events))
    return Sentence(text=text, events=events, is_background=sources[0].is_background)


def is_told_in_another(language: str, text: str, names: Collection[str]) -> bool:
    """Whether a text, or what it has round its quotations, is plainly not in a language."""
    frame = _IN_APOSTROPHES.sub(" ", _QUOTATION.sub(" ", text))
    return is_plainly_not_in(text, language, names) or is_plainly_not_in(frame, language, names)


def keeps_to(record: str, text: str, names: Collection[str], *, quotations: bool = True) -> bool:
    """Whether every name, number and quotation in a text is in the record that it was written from."""

    def letters(words: str) -> str:
        return "".join(filter(str.isalnum, words.casefold()))

    return (
        all(name in record for name in names if name in text)
        and set(map(int, re.findall(r"\d{1,15}", text))) <= set(map(int, re.findall(r"\d{1,15}", record)))
        and all(letters(quotation) in letters(record) for quotation in _QUOTATION.findall(text) if quotations)
    )
