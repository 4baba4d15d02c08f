"""Tells the story in a town's own language. A model translates the engine's English, and each text is paid for once.

Whatever has not been translated yet stays English, as a whole sentence.
"""

import asyncio
from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

from pydantic import BaseModel

from engine.director.stories.arcs import Beat
from engine.director.stories.biography import Biography, Chapter
from engine.director.stories.prose import AskForm, is_told_in_another, keeps_to, paragraph
from engine.mind.prompting.templates import render
from engine.mind.replies.forms import checked
from engine.state.circumstances import Ambition
from engine.state.show import Edition, Insert, Item, Narration, Sentence, Stakes, Thread
from engine.store.history.archive import Archive
from engine.store.history.director_store import DirectorStore
from engine.text.language import is_written_in
from engine.text.sentences import has_ended, joined, sentences_of

Shown = TypeVar("Shown")
TEXTS_A_CALL, CHARACTERS_A_CALL, LONGEST_TEXT, CALLS_A_DAY, MOST_WAITING = 6, 700, 600, 40, 300
DAYS_BEFORE_TRYING_AGAIN = 3
_READ: dict[type[BaseModel], tuple[str, ...]] = {
    Ambition: ("want", "question", "stake", "steps"),
    Stakes: ("want", "question", "stake", "left"),
    Thread: ("question", "answer"),
    Insert: ("title", "text", "rows"),
    Narration: ("text",),
    Edition: ("episode",),
    Item: ("headline", "gist"),
    Sentence: ("text",),
    Beat: ("text",),
    Biography: ("description",),
}
"""The fields that a viewer reads as part of the story. Kickers and labels are the show's controls, and stay English."""

_NEVER = {"id", "name", "residents", "figures", "bubbles", "asides", "shot", "camera", "kind", "by"}
"""Fields that hold ids or a resident's own words, and are never replaced."""


def translated(shown: Shown, records: DirectorStore, language: str) -> Shown:
    """A copy of a frame, a story or the like, with each text that has been translated in place of its English."""
    if not language:
        return shown
    texts: dict[str, str] = {}
    _with_texts(shown, lambda text: texts.setdefault(text, text))
    known = records.translations(language, list(texts))
    result: Shown = _with_texts(shown, lambda text: known.get(text, text)) if known else shown
    return result


def _with_texts(value: Any, swap: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return swap(value)
    if isinstance(value, list | tuple):
        return type(value)(_with_texts(it, swap) for it in value)
    if not isinstance(value, BaseModel):
        return value
    fields = {name: _with_texts(it, swap) for name, it in value if name not in _NEVER}
    if isinstance(value, Item) and value.sentences:
        fields["text"] = " ".join(sentence.text for sentence in fields["sentences"])
    return value.model_copy(update=fields)


def _texts_in(value: Any) -> Iterator[tuple[str, list[int]]]:
    """Each text that a viewer reads in something, with the events that it cites."""
    if isinstance(value, list | tuple):
        for part in value:
            yield from _texts_in(part)
    elif isinstance(value, BaseModel):
        is_the_models = getattr(value, "by", "") == "model"
        for name, part in value:
            if name in _READ.get(type(value), ()) and (name == "gist" or not is_the_models):
                parts = part if isinstance(part, list) else [part]
                texts = (it[-1] if isinstance(it, tuple) else it for it in parts)
                yield from ((text, getattr(value, "events", [])) for text in texts if text)
            elif not (name == "sentences" and (is_the_models or isinstance(value, Chapter))):
                yield from _texts_in(part)


class Translator:
    """Works through what is waiting, a few texts to a call, while the town goes on."""

    def __init__(self, archive: Archive, ask: AskForm, on_words: Callable[[], None]) -> None:
        self._archive, self._book, self._ask, self._on_words = archive, DirectorStore(archive), ask, on_words
        self._waiting: dict[str, list[int]] = {}
        self._for_later: dict[str, list[int]] = {}
        """The lives' texts, which get a quarter of the day's calls at most, and only when nothing else waits."""
        self._tried: dict[str, int] = {}
        self._day = self._calls = 0
        self.task: asyncio.Task[None] | None = None

    def take_on(self, things: list[Any], language: str, names: Collection[str], day: int) -> None:
        if day > self._day:
            self._day, self._calls = day, 0
            self._tried = {text: then for text, then in self._tried.items() if day - then < DAYS_BEFORE_TRYING_AGAIN}
        for thing in things:
            found = {text: events for text, events in _texts_in(thing) if text not in self._tried}
            known = self._book.translations(language, list(found)) if found else {}
            queue = self._for_later if isinstance(thing, Biography) else self._waiting
            for text, events in found.items():
                is_needed = text not in known and text not in names and len(text) <= LONGEST_TEXT
                if is_needed and len(queue) < MOST_WAITING and not _is_all_in(language, text, names):
                    queue[text] = events
        if not self.task or self.task.done():
            self.task = asyncio.create_task(self._work(language, names))

    def _next_batch(self) -> dict[str, str]:
        """Some English texts, each with what the model is given for it."""
        queue = self._waiting or (self._for_later if self._calls < CALLS_A_DAY / 4 else {})
        batch: dict[str, str] = {}
        while queue and len(batch) < TEXTS_A_CALL and len("".join(batch)) < CHARACTERS_A_CALL:
            events = queue.pop(english := next(iter(queue)))
            if english not in self._tried:
                batch[english], self._tried[english] = as_spoken(english, events, self._archive), self._day
        return batch

    async def _work(self, language: str, names: Collection[str]) -> None:
        while self._calls < CALLS_A_DAY and (batch := self._next_batch()):
            self._calls += 1
            wanted = {f"text_{number}": checked(_text, type="string") for number in range(1, TEXTS_A_CALL + 1)}
            prompt = render("translate.j2", language=language.title(), texts=list(batch.values()), most=TEXTS_A_CALL)
            reply = await self._ask(prompt, wanted, 80 + len("".join(batch)))
            given = zip(batch.items(), (reply or {}).values(), strict=False)
            tidy = ((english, source, _without_a_tail(source, text)) for (english, source), text in given)
            good = {english: text for english, source, text in tidy if _is_sound(source, text, language, names)}
            if good:
                self._book.keep_translations(language, good)
                self._on_words()


def _is_all_in(language: str, text: str, names: Collection[str]) -> bool:
    """An author's own want stays as it is. The engine's English round a long quotation of it would pass for theirs."""
    return not {"“", "‘"} & {*text} and bool(is_written_in(text, language, names))


def as_spoken(text: str, events: list[int], archive: Archive) -> str:
    """A text with the words that were really said in place of any subtitle that it quotes."""
    for line in archive.some_events(events) if "“" in text else ():
        if line.type == "said" and line.get("subtitle"):
            text = text.replace(f"“{line.get('subtitle')}”", f"“{line.get('words')}”")
    return text


def _text(value: object, name: str) -> str:
    return paragraph(value, name, 2 * LONGEST_TEXT) if isinstance(value, str) and value.strip() else ""


def _without_a_tail(source: str, text: str) -> str:
    """A small model sometimes adds a stray word after its last sentence."""
    *whole, last = sentences_of(text) or [""]
    return joined(whole) if whole and has_ended(source) and not has_ended(last) else text


def _is_sound(source: str, text: str, language: str, names: Collection[str]) -> bool:
    """A small model may skip a text and answer the next in its place, so each must have its own names."""
    has_its_names = all(name in text for name in names if name in source)
    is_true = keeps_to(source, text, names, quotations=False)
    return bool(text) and has_its_names and is_true and not is_told_in_another(language, text, names)
