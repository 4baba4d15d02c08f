"""Asks a model for a narrator's line or the Chronicle's headlines. The templates' words are shown until then."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from engine.director.script import by_drama
from engine.llm.request import Failure, Priority, Request
from engine.llm.switchboard import Switchboard
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import ENTRY_CHARACTERS, Invalid
from engine.mind.replies.forms import PlainForm, or_nothing, prose
from engine.state.events import Logged
from engine.state.show import Edition, Item, Narration, Stakes
from engine.state.world import WorldState
from engine.store.writer import Store
from engine.text import shorten, words_in_common

NARRATION_CHARACTERS, HEADLINE_CHARACTERS, EVENT_CHARACTERS = 130, 70, 240
MOST_EVENTS_SHOWN = 4
KEY_PREFIX = "director."


class Writers:
    def __init__(self, store: Store, models: Switchboard) -> None:
        self._store, self._models = store, models

    async def narrate(
        self, template: Narration, seen: list[Logged], stakes: Stakes | None, tick: int
    ) -> Narration | None:
        biggest = by_drama(seen)[:MOST_EVENTS_SHOWN]
        seen = [event for event in seen if event in biggest]
        prompt = render("narrator.j2", stakes=stakes, events=[shorten(event.text, EVENT_CHARACTERS) for event in seen])
        if not (fields := await self._ask(prompt, {"line": prose(NARRATION_CHARACTERS)}, 100, tick)):
            return None
        return Narration(scene=template.scene, text=fields["line"], by="model", events=[event.id for event in seen])

    async def rewrite(self, paper: Edition, world: WorldState, is_fresh: Callable[[str], bool]) -> Edition | None:
        """The edition in a model's words. Each field of its reply is for one story, so citations stay true."""
        wanted = {f"headline_{at + 1}": prose(HEADLINE_CHARACTERS, or_nothing) for at in range(len(paper.stories))}
        wanted |= {"summary": prose(ENTRY_CHARACTERS, or_nothing)} if paper.summary else {}
        stories = [shorten(story.text, EVENT_CHARACTERS) for story in paper.stories]
        fields = await self._ask(render("chronicle.j2", paper=paper, stories=stories), wanted, 500, paper.tick)
        if not fields:
            return None
        names = {who: world.name(who) for who in world.away | world.residents}

        def is_about(item: Item, text: str) -> bool:
            """Words that name none of the story's people, or bring in others, are about something else."""
            named = {who for who, name in names.items() if name.split()[0].casefold() in text.casefold()}
            cast = set(item.residents) | {who for who, name in names.items() if name in item.text}
            return bool(text and named <= cast and (named or not item.residents))

        by_event = {}
        for number, story in enumerate(paper.stories, 1):
            text = fields[f"headline_{number}"]
            # A small model may give its headlines in another order than the stories'.
            fits_best = all(words_in_common(text, it.text) <= words_in_common(text, story.text) for it in paper.stories)
            is_kept = is_about(story, text) and fits_best and is_fresh(text)
            reworded = story.model_copy(update={"headline": text.removesuffix("."), "by": "model"})
            by_event[story.events[0]] = reworded if is_kept else story
        if summary := paper.summary:
            everyone = list(dict.fromkeys(who for story in paper.stories for who in story.residents))
            summary = summary.model_copy(update={"residents": everyone, "events": list(by_event)})
            if is_about(summary, fields["summary"]):
                summary = summary.model_copy(update={"text": fields["summary"], "by": "model"})
        reel = [by_event[item.events[0]] for item in paper.reel]
        return paper.model_copy(update={"stories": list(by_event.values()), "reel": reel, "summary": summary})

    async def _ask(self, prompt: str, fields: dict[str, Any], max_tokens: int, tick: int) -> dict[str, Any] | None:
        """The fields of the model's reply, or None if there was no reply that could be used."""
        form = PlainForm(fields)
        request = Request(render("director.j2"), prompt, form.schema(), max_tokens, priority=Priority.BACKGROUND)
        with suppress(Failure, Invalid):
            if reply := await self._models.ask(request):
                key = hashlib.sha256(f"{tick}/{prompt}".encode(errors="replace")).hexdigest()[:24]
                self._store.record_reply(f"{KEY_PREFIX}{key}", tick, reply)
                return dict(form.parse(reply))
        return None
