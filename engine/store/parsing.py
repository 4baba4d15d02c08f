"""Turns the text of a town's file into data, or into an error with the file, line, cause and mend."""

import json
import re
import tomllib
from typing import Any

from engine.errors import TownError
from engine.store.validating import Model, validate


def from_json(model: type[Model], text: str, file: str) -> Model:
    try:
        raw = json.loads(plain(text))
    except json.JSONDecodeError as error:
        mend = "Look there for a missing or extra comma, quote or bracket."
        raise TownError(f"{file}, line {error.lineno}: this is not valid JSON ({error.msg}). {mend}") from error
    except (RecursionError, ValueError) as error:
        raise TownError(f"{file}: it is nested too deeply, or holds a number too long to read. Simplify it.") from error
    return validate(model, raw, text, file)


def from_toml(model: type[Model], text: str, file: str) -> Model:
    try:
        raw = tomllib.loads(plain(text))
    except (ValueError, RecursionError) as error:
        cause, _, position = str(error).partition(" (at ")
        line = found[1] if (found := re.match(r"line (\d+)", position)) else text.count("\n") + 1
        mend = "Text needs straight quotes, and each key may stand only once."
        raise TownError(f"{file}, line {line}: this is not valid TOML ({cause}). {mend}") from error
    return validate(model, raw, text, file)


def from_values(model: type[Model], values: Any, whose: str) -> Model:
    """For what came from a command line or a program, and so has no lines."""
    try:
        return validate(model, values, "", "")
    except TownError as error:
        raise TownError(str(error).replace(", line 1:", whose)) from error


def plain(text: str) -> str:
    """Without what pasting from a web page leaves behind."""
    return "\n".join(line.rstrip(" \t") for line in text.replace("\u00a0", " ").split("\n"))
