"""Asks a model for a narrator's line or one of the Chronicle's stories. The templates' words are shown until then."""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any

from engine.director.script import by_drama
from engine.director.stories.prose import is_told_in_another, written
from engine.director.translation import as_spoken
from engine.llm.request import Failure, Priority, Request
from engine.llm.switchboard import Switchboard
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Invalid
from engine.mind.replies.forms import PlainForm, prose
from engine.state.events import Logged
from engine.state.show import Item, Narration, Stakes
from engine.store.writer import Store
from engine.text import shorten

NARRATION_CHARACTERS, EVENT_CHARACTERS = 130, 240
MOST_EVENTS_SHOWN = 4
KEY_PREFIX = "director."


class Writers:
    def __init__(self, store: Store, models: Switchboard) -> None:
        self._store, self._models = store, models
        self.language = ""
        """The language to write in, if it is not English."""

    async def narrate(
        self, template: Narration, seen: list[Logged], stakes: Stakes | None, tick: int
    ) -> Narration | None:
        biggest = by_drama(seen)[:MOST_EVENTS_SHOWN]
        seen = [event for event in seen if event in biggest]
        prompt = render("narrator.j2", stakes=stakes, events=[shorten(event.text, EVENT_CHARACTERS) for event in seen])
        if not (fields := await self.ask(prompt, {"line": prose(NARRATION_CHARACTERS)}, 100, tick)):
            return None
        return Narration(scene=template.scene, text=fields["line"], by="model", events=[event.id for event in seen])

    async def retell(self, story: Item, names: Collection[str], tick: int) -> Item | None:
        if self.language:
            spoken = (as_spoken(it.text, it.events, self._store.archive) for it in story.sentences)
            sentences = [it.model_copy(update={"text": text}) for it, text in zip(story.sentences, spoken, strict=True)]
            story = story.model_copy(update={"sentences": sentences, "text": " ".join(it.text for it in sentences)})
        day = self._store.archive.clock.at(story.tick).day
        retold = await written(story, day, names, partial(self.ask, tick=tick), needs_all=bool(self.language))
        return None if retold and is_told_in_another(self.language or "english", retold.text, names) else retold

    async def ask(self, prompt: str, fields: dict[str, Any], max_tokens: int, tick: int) -> dict[str, Any] | None:
        """The fields of the model's reply, or None if there was no reply that could be used."""
        form, rules = PlainForm(fields), render("director.j2", language=(self.language or "english").title())
        request = Request(rules, prompt, form.schema(), max_tokens, priority=Priority.BACKGROUND)
        with suppress(Failure, Invalid):
            if reply := await self._models.ask(request):
                key = hashlib.sha256(f"{tick}/{prompt}".encode(errors="replace")).hexdigest()[:24]
                self._store.record_reply(f"{KEY_PREFIX}{key}", tick, reply)
                return dict(form.parse(reply))
        return None
