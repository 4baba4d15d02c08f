"""Finds the JSON object in a reply, whatever a model has put round it."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

MOST_OPENINGS_TRIED = 200
_OPENING = re.compile(r'\{\s*"')
_START_OF_THINKING = re.compile(r"<think(?:ing)?>|\[THINK\]|<\|channel\|?>(?:analysis|thought)", re.IGNORECASE)
_END_OF_THINKING = re.compile(r"</think(?:ing)?>|\[/THINK\]|<channel\|>|<\|channel\|>final", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)


def object_in(text: str, *, cut_off: bool) -> dict[str, Any] | None:
    """The fullest that follows any thinking. One within the thinking is a draft, unless the model stopped there."""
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
