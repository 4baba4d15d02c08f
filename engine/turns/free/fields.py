"""The fields of a free reply that may be left empty."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from engine.mind.answers import Invalid, pick
from engine.state.sums import exact
from engine.text import one_line, shorten

NONE = "none"
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
LARGEST_SUM = 10**9
DEED_CHARACTERS = 200


def amount(fields: Mapping[str, Any], name: str, *, fractions: bool = False) -> float:
    """Some servers ignore the schema, and send "₹1,200" or "none"."""
    found = re.fullmatch(
        r"[^\w-]*(?:rs\.? ?)?(-?\d+)(\.\d+)?(?: [^\W\d]+)?", str(fields.get(name)).replace(",", "").casefold()
    )
    if found and not (len(found[1]) < 11 and 0 <= int(found[1]) <= LARGEST_SUM):
        raise Invalid(f'"{name}" was not a sum from 0 to {LARGEST_SUM}')
    return exact(float(found[1] + (found[2] or "") * fractions)) if found else 0


def phrase(fields: Mapping[str, Any], name: str, characters: int) -> str:
    value = fields.get(name)
    text = shorten(one_line(value), characters).rstrip(". ") if isinstance(value, str) else ""
    return "" if text.casefold() in (NONE, "nothing", "n/a") else text


def optional(fields: Mapping[str, Any], name: str, labels: Sequence[str]) -> int | None:
    """A position among the `labels`."""
    return pick(fields, name, labels) if str(fields.get(name) or NONE).casefold() != NONE else None


def deed_in(fields: Mapping[str, Any]) -> str:
    if not (deed := phrase(fields, "deed", DEED_CHARACTERS)):
        raise Invalid('"deed" did not say what you do')
    return deed
