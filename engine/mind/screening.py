"""A second, short call that keeps romance away from anybody who is not known to be an adult, in any language."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.mind.prompting.context import Context
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer
from engine.mind.replies.forms import FLAG, ReplyForm, or_nothing, prose
from engine.mind.replies.reply_json import plain_name
from engine.state.town.blueprint import Blueprint
from engine.text import one_line

ROMANTIC = "nothing romantic or sexual may be said or done to or by somebody who may be a child"
UNSCREENED = "it could not be screened"
MOST_NAMED = 100


class ScreenForm(ReplyForm):
    """Having put the text into English first, a small model judges it far better."""

    max_tokens = 160

    def fields(self) -> dict[str, Any]:
        return {"in_english": prose(280, or_nothing), "romantic": FLAG}

    def answer(self, given: Any) -> Answer:
        return Answer("", int(given.romantic))


def written_in(fields: Mapping[str, Any], schema: Mapping[str, Any]) -> tuple[str, ...]:
    """All that a model wrote in its own words: every field of its reply that is text and not a choice."""
    free = [
        name for name, field in schema["properties"].items() if field.get("type") == "string" and "enum" not in field
    ]
    return tuple(filter(None, (one_line(str(fields.get(plain_name(name)) or "")) for name in free)))


def prompt_for(town: Blueprint, context: Context, answer: Answer) -> Context | None:
    """The screen's prompt, or None if the answer holds no text or concerns only adults."""
    protected = _protected(town, [*context.protected, *answer.concerns])
    named = {who: town.short_names[who] for who in answer.concerns if town.short_names.get(who) in protected}
    if not (protected and (texts := answer.written if context.protected else answer.written_of(named))):
        return None
    question = render("screen.j2", author=town.short_names[context.resident], protected=protected, texts=texts)
    return replace(context, sections={"rules": render("screen_rules.j2"), "question": question})


def prompt_for_narration(
    town: Blueprint, people: Iterable[str], context: Context, texts: Sequence[str]
) -> Context | None:
    """The screen's prompt for `texts` that no resident wrote, or None if all the `people` are known adults."""
    if not (protected := _protected(town, people)):
        return None
    question = render("screen_narration.j2", protected=protected[:MOST_NAMED], texts=texts)
    return replace(context, sections={"rules": render("screen_rules.j2"), "question": question})


def objection(verdict: Answer | None) -> str | None:
    """Why the screened answer may not be used. With no verdict it may not: the screen never fails open."""
    return UNSCREENED if verdict is None else ROMANTIC if verdict.choice else None


def _protected(town: Blueprint, people: Iterable[str]) -> list[str]:
    return [
        town.short_names[who] for who in dict.fromkeys(people) if who in town.souls and not town.souls[who].is_adult
    ]
