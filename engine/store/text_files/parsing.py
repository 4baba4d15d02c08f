"""Turns the text of a town's file into data, or into an error with the file, the line, the cause and the fix."""

import json
import re
import tomllib
from collections import Counter
from typing import Any

from striprtf.striprtf import rtf_to_text

from engine.errors import TownError
from engine.store.text_files.validation import MOST_FAULTS, Model, repeats_in, validate


def from_json(model: type[Model], text: str, file: str, *, with_comments: bool = False) -> Model:
    """With `with_comments`, a key that starts with // is ignored. A key that stands twice is refused."""
    text, repeated = plain(text), list[str]()

    def noting_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        pairs = [(key, value) for key, value in pairs if not (with_comments and key.startswith("//"))]
        if len(table := dict(pairs)) < len(pairs):
            repeated.extend(key for key, times in Counter(key for key, _ in pairs).items() if times > 1)
        return table

    try:
        raw = json.loads(text, object_pairs_hook=noting_repeats)
    except json.JSONDecodeError as error:
        fix = _json_fix(text[: error.pos].rstrip()[-1:], text[error.pos :].lstrip()[:1])
        raise TownError(f"{file}, line {error.lineno}: this is not valid JSON ({error.msg}). {fix}") from error
    except (RecursionError, ValueError) as error:
        raise TownError(f"{file}: it is nested too deeply, or holds a number too long to read. Simplify it.") from error
    if repeats := repeats_in(text, repeated)[:MOST_FAULTS]:
        faults = (f'{file}, line {line}: "{key}" stands twice. Join the two, or remove one.' for key, line in repeats)
        raise TownError("\n".join(faults))
    return validate(model, raw, text, file)


def _json_fix(before: str, at: str) -> str:
    if not before and not at:
        return "The file is empty."
    if at in ("/", "#"):
        return "JSON has no comments, so remove this one."
    if at in tuple("“”‘’'"):
        return 'Use straight double quotes ("). Some editors curl them as you type.'
    if (before == "," and at in ("]", "}")) or (at == "," and before != ","):
        return "Remove the comma after the last item."
    return "Look there for a missing or extra comma, quote or bracket."


def from_toml(model: type[Model], text: str, file: str) -> Model:
    text = plain(text)
    try:
        raw = tomllib.loads(text)
    except RecursionError as error:
        raise TownError(f"{file}: it is nested too deeply. Take out the lists within lists.") from error
    except ValueError as error:
        cause, _, position = str(error).partition(" (at ")
        line = found[1] if (found := re.match(r"line (\d+)", position)) else text.count("\n") + 1
        fix = "Text needs straight quotes, and each key may stand only once."
        raise TownError(f"{file}, line {line}: this is not valid TOML ({cause}). {fix}") from error
    return validate(model, raw, text, file)


def from_values(model: type[Model], values: Any, whose: str) -> Model:
    """Validates values from a command line or a program, which have no line numbers."""
    try:
        return validate(model, values, "", "")
    except TownError as error:
        raise TownError(str(error).replace(", line 1:", whose)) from error


def plain(text: str) -> str:
    """The text without what pasting from a web page or a chat leaves behind. Lines keep their numbers."""
    if fenced := re.fullmatch(r"(\s*)```\w*[ \t]*(\n(?s:.*)\n)```\s*", text):
        text = fenced[1] + fenced[2] if "\n```" not in fenced[2] else text
    return "\n".join(line.rstrip(" \t") for line in unformatted(text).replace("\u00a0", " ").split("\n"))


def is_rich(text: str) -> bool:
    return text.startswith("{\\rtf")


def unformatted(text: str) -> str:
    """The words of a text that may be Rich Text, which TextEdit and WordPad save by default."""
    return str(rtf_to_text(text, errors="replace")).replace("\u2028", "\n") if is_rich(text) else text
