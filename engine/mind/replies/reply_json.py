"""Finds the JSON object in a reply, whatever a model has put round it."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import regex
from pydantic_core import from_json

from engine.mind.replies.answers import Invalid
from engine.state.records import Reply
from engine.text import one_line

MOST_OPENINGS_TRIED = 200
_SAYS_TO, IN_ENGLISH = "_says_to_", "_in_English"
_OPENING = re.compile(r'\{\s*"')
_START_OF_THINKING = re.compile(r"<think(?:ing)?>|\[THINK\]|<\|channel\|?>(?:analysis|thought)", re.IGNORECASE)
_END_OF_THINKING = re.compile(r"</think(?:ing)?>|\[/THINK\]|<channel\|>|<\|channel\|>final", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)


def fields_of(reply: Reply) -> dict[str, Any]:
    if reply.filtered:
        raise Invalid("the provider's content filter stopped it")
    text = (reply.text or "").strip()
    if fields := object_in(text, cut_off=reply.cut_off):
        return {plain_name(name): value for name, value in fields.items()}
    if reply.cut_off:
        raise Invalid("it was cut off; keep it shorter")
    raise Invalid("it was not a JSON object" if text else "it was empty")


def words_so_far(partial_reply: str) -> str:
    """The spoken words in a reply that is still streaming in, for a preview."""
    try:
        fields = from_json(partial_reply, allow_partial="trailing-strings")
        return one_line(next((str(value) for name, value in fields.items() if plain_name(name) == "words"), ""))
    except (ValueError, AttributeError):
        return ""


def line_field(speaker: str, listener: str) -> str:
    """A line's field name. Having just written who speaks to whom, a small model seldom takes the other's part.

    After "tells" in place of "says to", it would report the line and not speak it.
    """
    return f"{in_a_field_name(speaker)[:24] or 'I'}{_SAYS_TO}{in_a_field_name(listener)[:24] or 'them'}"


def in_a_field_name(name: str) -> str:
    """The name's letters and digits, in any script. Hosted providers allow fewer, but get no names in their fields."""
    return str(regex.sub(r"[^\p{L}\p{M}\p{N}]+", "_", name)).strip("_")


def plain_name(field: str) -> str:
    """A field's name in the code, from the name under which a model was asked for it."""
    if field.endswith(IN_ENGLISH):
        return f"subtitle_{field.split('_')[1]}" if field.startswith("why_") else "subtitle"
    return "words" if _SAYS_TO in field and not field.startswith("about_") else field


def object_in(text: str, *, cut_off: bool) -> dict[str, Any] | None:
    """The fullest JSON object after any thinking. One inside the thinking counts only if the model stopped there."""
    after_thinking = _START_OF_THINKING.split(_END_OF_THINKING.split(text)[-1])[0]
    found = list(_objects(after_thinking)) or ([] if cut_off else list(_objects(text)))
    return max(reversed(found), key=len, default=None)


def _objects(text: str) -> Iterator[dict[str, Any]]:
    end = 0
    for opening in islice(_OPENING.finditer(text), MOST_OPENINGS_TRIED):
        if opening.start() >= end:
            try:
                fields, end = _DECODER.raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                continue
            yield fields
