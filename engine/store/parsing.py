"""Turns the text of a town's file into data, or into an error with the file, line, cause and mend."""

import json
import re
import tomllib
from collections.abc import Sequence
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from engine.errors import TownError, suggestion
from engine.state.soul import FrontMatter, Soul
from engine.text import one_line, printable, without_list_mark

Model = TypeVar("Model", bound=BaseModel)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_LOOKS_LIKE_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n\s*\w+:")
_HEADING = re.compile(r"^#{1,6}[ \t]*(.+?)[ \t#:]*$", re.MULTILINE)
_MOST_ERRORS_SHOWN = 5


def from_json(model: type[Model], text: str, file: str) -> Model:
    try:
        raw = json.loads(_plain(text))
    except json.JSONDecodeError as error:
        mend = "Look there for a missing or extra comma, quote or bracket."
        raise TownError(f"{file}, line {error.lineno}: this is not valid JSON ({error.msg}). {mend}") from error
    except (RecursionError, ValueError) as error:
        raise TownError(f"{file}: it is nested too deeply, or holds a number too long to read. Simplify it.") from error
    return _validate(model, raw, text, file)


def from_toml(model: type[Model], text: str, file: str) -> Model:
    try:
        raw = tomllib.loads(_plain(text))
    except (ValueError, RecursionError) as error:
        cause, _, position = str(error).partition(" (at ")
        line = found[1] if (found := re.match(r"line (\d+)", position)) else text.count("\n") + 1
        mend = "Text needs straight quotes, and each key may stand only once."
        raise TownError(f"{file}, line {line}: this is not valid TOML ({cause}). {mend}") from error
    return _validate(model, raw, text, file)


def from_values(model: type[Model], values: Any, whose: str) -> Model:
    """For what came from a command line or a program, and so has no lines."""
    try:
        return _validate(model, values, "", "")
    except TownError as error:
        raise TownError(str(error).replace(", line 1:", whose)) from error


def soul_from(resident: str, text: str, file: str) -> Soul:
    text = _plain(text)
    front, prose = FrontMatter(), text
    if found := _FRONT_MATTER.match(text):
        # Blank lines stand in for what is above it, so that line numbers are the file's.
        block = "\n" * text.count("\n", 0, found.start(1)) + found[1].expandtabs(2)
        front, prose = _front_matter(block, file), text[found.end() :]
    elif _LOOKS_LIKE_FRONT_MATTER.match(text):
        raise TownError(f"{file}, line 1: the front matter is never closed. Put a line with --- under its last key.")
    prose = printable(re.sub(r"<!--.*?-->", "", prose, flags=re.DOTALL)).strip()
    if not prose:
        raise TownError(f"{file}: it says nothing about this resident. Write a few sentences about who they are.")
    words = one_line(re.sub(r"[-_]", " ", resident)) or resident
    name = front.name or (words.title() if words.islower() else words)
    return Soul(resident, name, prose, _list_under("goal", prose), _list_under("secret", prose), front)


def _plain(text: str) -> str:
    """Without what pasting from a web page leaves behind."""
    return "\n".join(line.rstrip(" \t") for line in text.replace("\u00a0", " ").split("\n"))


def _front_matter(block: str, file: str) -> FrontMatter:
    try:
        # Every value is read as text, and typed by the model: YAML's own guesses turn "no" into false.
        raw = yaml.load(block, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", "unreadable")
        mend = "Write each line as key: value, and put quotes round a value that holds a colon."
        line = mark.line + 1 if mark else 1
        raise TownError(f"{file}, line {line}: the front matter is not valid YAML ({cause}). {mend}") from error
    if isinstance(raw, dict):
        raw = {str(key).casefold(): value for key, value in raw.items() if value not in ("", "~", "null")}
    return _validate(FrontMatter, raw, block, file)


def _list_under(title: str, prose: str) -> tuple[str, ...]:
    headings = list(_HEADING.finditer(prose))
    items: list[str] = []
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        if heading[1].casefold().rstrip("s") == title:
            section = prose[heading.end() : following.start() if following else None]
            # An item runs on until the next list mark or blank line.
            items += re.split(r"\n\s*\n|\n(?=\s*(?:[-*+•]|\d+[.)])\s)", section)
    return tuple(item for item in (one_line(without_list_mark(item)) for item in items) if item.strip("-*+• "))


def _validate(model: type[Model], raw: Any, text: str, file: str) -> Model:
    try:
        return model.model_validate(raw)
    except ValidationError as error:
        # A list whose item is wrong is also reported as too short.
        faults = [fault for fault in error.errors() if fault["type"] != "too_short"] or error.errors()
        raise TownError("\n".join(_explain(model, f, text, file) for f in faults[:_MOST_ERRORS_SHOWN])) from error


def _explain(model: type[BaseModel], fault: ErrorDetails, text: str, file: str) -> str:
    path = [part for part in fault["loc"] if part != "[key]"]
    key = next((part for part in reversed(path) if isinstance(part, str)), "the file")
    match fault["type"]:
        case "extra_forbidden":
            cause = f'"{key}" is not a key that belongs here. {suggestion(key, _keys_at(model, path[:-1]))}'
        case "missing":
            cause = f'"{key}" is missing. Add it.'
        case "value_error":
            cause = f"{key}: " * (isinstance(path[-1], str) if path else 0) + fault["msg"].removeprefix("Value error, ")
            cause += "" if cause[-1] in ".?" else "."
        case "string_pattern_mismatch":
            cause = f'{key} is {fault["input"]!r}, which is not a colour. Write it like "#e8503f", in quotes.'
        case "model_type" | "dict_type":
            cause = f"{key} should be a set of keys with values. Compare it with a ready-made town's."
        case _:
            wanted = fault["msg"].replace("valid tuple", "list")
            cause = f"{key} is {one_line(repr(fault['input']))[:60]}. {wanted}."
    return f"{file}, line {_line(text, path, cause, file)}: {cause}"


def _keys_at(model: type[BaseModel], path: Sequence[str | int]) -> list[str]:
    for part in path:
        if isinstance(part, str) and part in model.model_fields:
            model = _model_in(model.model_fields[part].annotation) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _line(text: str, path: Sequence[str | int], cause: str, file: str) -> int:
    if path and not file.endswith(".toml") and (line := _line_in_tree(text, path)):
        return line
    # A fault of the whole file quotes the names that it is about.
    landmarks = [part for part in path if isinstance(part, str)] or re.findall(r'"[^"]+"', cause.split(". ")[0])[:2]
    position = 0
    for landmark in landmarks:
        pattern = re.escape(landmark) + (r"[\"']?\s*[=.\]]" if path else "")
        if found := re.compile(rf"(?<!\w){pattern}").search(text, position):
            position = found.start()
    return text.count("\n", 0, position) + 1


def _line_in_tree(text: str, path: Sequence[str | int]) -> int | None:
    """JSON reads as YAML, whose parser keeps positions."""
    try:
        node = yaml.compose(text.expandtabs(1), yaml.BaseLoader)
    except yaml.YAMLError:
        return None
    for part in path:
        if isinstance(node, yaml.MappingNode):
            node = next((value for key, value in node.value if str(key.value).casefold() == str(part).casefold()), node)
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            node = node.value[part]
    return int(node.start_mark.line) + 1 if node else None
