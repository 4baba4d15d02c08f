"""The model's share of the show: a narrator's line, and the Chronicle's words. The templates stand until it is done."""

import hashlib
import re
from collections.abc import Callable
from typing import Any

from engine.director.script import moment_of
from engine.llm.request import Failure, Priority, Request
from engine.llm.switchboard import Switchboard
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import ENTRY_CHARACTERS, Invalid
from engine.mind.replies.forms import PlainForm, or_nothing, prose
from engine.state.events import Logged
from engine.state.show import Edition, Item, Narration, Stakes
from engine.state.world import WorldState
from engine.store.writer import Store
from engine.text import shorten

NARRATION_CHARACTERS, HEADLINE_CHARACTERS, EVENT_CHARACTERS = 130, 70, 240
MOST_EVENTS_SHOWN = 4
KEY_PREFIX = "director."


class Writers:
    def __init__(self, store: Store, models: Switchboard) -> None:
        self._store, self._models = store, models

    async def narrate(
        self, template: Narration, seen: list[Logged], stakes: Stakes | None, tick: int
    ) -> Narration | None:
        biggest = sorted(seen, key=lambda event: -moment_of(event).drama)[:MOST_EVENTS_SHOWN]
        seen = [event for event in seen if event in biggest]
        prompt = render("narrator.j2", stakes=stakes, events=[shorten(event.text, EVENT_CHARACTERS) for event in seen])
        try:
            line = (await self._ask(prompt, {"line": prose(NARRATION_CHARACTERS)}, 100, tick))["line"]
        except (Failure, Invalid):
            return None
        return Narration(scene=template.scene, text=line, by="model", events=[event.id for event in seen])

    async def rewrite(self, paper: Edition, world: WorldState, is_fresh: Callable[[str], bool]) -> Edition | None:
        """Each field belongs to one story, so a model cannot cite what did not happen."""
        wanted = {f"headline_{at + 1}": prose(HEADLINE_CHARACTERS, or_nothing) for at in range(len(paper.stories))}
        wanted |= {"summary": prose(ENTRY_CHARACTERS, or_nothing)} if paper.summary else {}
        stories = [shorten(story.text, EVENT_CHARACTERS) for story in paper.stories]
        try:
            fields = await self._ask(render("chronicle.j2", paper=paper, stories=stories), wanted, 500, paper.tick)
        except (Failure, Invalid):
            return None
        names = {who: world.name(who) for who in world.away | world.residents}

        def reworded(item: Item, part: str, field: str) -> Item:
            if not (text := fields[field]):
                return item
            # Words that name none of the story's people, or bring in others, are about something else.
            named = {who for who, name in names.items() if name.split()[0].casefold() in text.casefold()}
            cast = set(item.residents) | {who for who, name in names.items() if name in item.text}
            if named - cast or (item.residents and not named):
                return item
            # A small model may give its headlines in another order than the stories'.
            if part == "headline" and any(
                _in_common(text, s.text) > _in_common(text, item.text) for s in paper.stories
            ):
                return item
            if part == "headline" and not is_fresh(text):
                return item
            return item.model_copy(update={part: text.removesuffix(".") if part == "headline" else text, "by": "model"})

        rewritten = [reworded(s, "headline", f"headline_{n}") for n, s in enumerate(paper.stories, 1)]
        by_event = {story.events[0]: story for story in rewritten}
        everyone = [who for story in paper.stories for who in story.residents]
        summary = paper.summary and paper.summary.model_copy(
            update={"residents": list(dict.fromkeys(everyone)), "events": list(by_event)}
        )
        return paper.model_copy(
            update={
                "stories": rewritten,
                "reel": [by_event[item.events[0]] for item in paper.reel],
                "summary": summary and reworded(summary, "text", "summary"),
            }
        )

    async def _ask(self, prompt: str, fields: dict[str, Any], max_tokens: int, tick: int) -> dict[str, Any]:
        system, form = render("director.j2"), PlainForm(fields)
        reply = await self._models.ask(Request(system, prompt, form.schema(), max_tokens, priority=Priority.BACKGROUND))
        if reply is None:
            raise Invalid("no model is in use")
        key = hashlib.sha256(f"{tick}/{prompt}".encode(errors="replace")).hexdigest()[:24]
        self._store.record_reply(f"{KEY_PREFIX}{key}", tick, reply)
        return dict(form.parse(reply))


def _in_common(one: str, other: str) -> int:
    words = [set(re.findall(r"\w{4,}", text.casefold())) for text in (one, other)]
    return len(words[0] & words[1])
