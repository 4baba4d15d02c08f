"""Puts a reply's schema into words, so that a prompt can be answered on a server that ignores schemas."""

import json
import re
from functools import partial
from pathlib import Path
from typing import Any

from engine.llm.request import Request

_OPENING = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
_TYPES = {"string": "text", "boolean": "true or false", "integer": "a whole number", "number": "a number"}
_as_json = partial(json.dumps, ensure_ascii=False)


def reply_note(request: Request) -> str:
    """The note goes last, after all that a server caches. It points to a menu, which would double if repeated."""
    last_list = ["", *re.findall(r"(?:^- .+\n?)+", request.user, re.MULTILINE)][-1]
    menu = [line.removeprefix("- ") for line in last_list.splitlines()]
    fields, lines = request.schema.get("properties", {}), []
    for name, field in fields.items():
        first_alike = next(other for other in fields if fields[other] == field)
        is_a_repeat = "enum" in field and first_alike != name
        lines.append(f"{_as_json(name)}: {f'as for {_as_json(first_alike)}' if is_a_repeat else _told(field, menu)}")
    return _OPENING + "\n".join(lines)


def _told(field: dict[str, Any], menu: list[str]) -> str:
    if choices := field.get("enum"):
        # A choice may be a line's first words, or the line with a few words before it.
        listed = (any(line.startswith(str(one)) or str(one).endswith(line) for line in menu) for one in choices)
        is_the_menu = len(choices) == len(menu) and all(listed)
        return "one of the last list above, word for word" if is_the_menu else f"one of {_as_json(choices)}"
    if str(field.get("type")) not in _TYPES or field.keys() - {"type", "minLength", "maxLength"}:
        return f"a value that fits {_as_json(field)}"
    return _TYPES[field["type"]] + (f", up to {field['maxLength']} characters" if "maxLength" in field else "")
