"""Puts a validation fault into a person's words, with its line."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, get_args

import yaml
from pydantic import BaseModel
from pydantic_core import ErrorDetails

from engine.errors import suggestion
from engine.text import one_line, sentences_of

Path = Sequence[str | int]


def explain(model: type[BaseModel], fault: ErrorDetails, where: Path, text: str, file: str) -> list[str]:
    """`where` is the fault's path in the file as it was typed."""
    path = [part for part in fault["loc"] if part != "[key]"]
    key = next((part for part in reversed(path) if isinstance(part, str)), "the file")
    match fault["type"]:
        case "extra_forbidden":
            cause = f'"{key}" is not a key that belongs here. {suggestion(key, _keys_at(model, path[:-1]))}'
        case "missing":
            cause = f'"{key}" is missing. Add it.'
        case "value_error":
            cause = f"{key}: " * (isinstance(path[-1], str) if path else 0) + fault["msg"].removeprefix("Value error, ")
        case "string_pattern_mismatch":
            cause = f'{key} is {fault["input"]!r}, which is not a colour. Write it like "#e8503f", in quotes.'
        case "too_long" if isinstance(fault["input"], list | tuple | dict):
            most = fault["ctx"]["max_length"]
            cause = f"{key} has {len(fault['input'])} items, and the limit is {most}. Remove some."
        case "model_type" | "dict_type":
            cause = f"{key} should be a set of keys with values. Compare it with a ready-made town's."
        case _:
            wanted = fault["msg"].replace("valid tuple", "list")
            cause = f"{key} is {one_line(repr(fault['input']))[:60]}. {wanted}."
    causes = [line if line[-1] in ".?" else f"{line}." for line in cause.splitlines()]
    return [f"{file}, line {_line(text, where, cause, file)}: {cause}" for cause in causes]


def repeats_in(text: str, keys: list[str]) -> list[tuple[str, int]]:
    """Each of the keys that JSON repeats, with the line where it stands again."""
    lines: dict[str, list[int]] = {}
    nodes = [_tree(text)] if keys else []
    for node in nodes:
        if isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                if key.value in seen:
                    lines.setdefault(key.value, []).append(key.start_mark.line + 1)
                seen.add(key.value)
                nodes.append(value)
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value
    return [(key, line) for key in dict.fromkeys(keys) for line in lines.get(key, [1])]


def _keys_at(model: type[BaseModel], path: Path) -> list[str]:
    for part in path:
        if isinstance(part, str) and part in model.model_fields:
            model = _model_in(model.model_fields[part].annotation) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _line(text: str, path: Path, cause: str, file: str) -> int:
    if path and not file.endswith(".toml") and (line := _line_in_tree(text, path)):
        return line
    # A fault of the whole file quotes the names that it is about.
    landmarks = [part for part in path if isinstance(part, str)] or re.findall(r'"[^"]+"', sentences_of(cause)[0])[:2]
    position = 0
    for landmark in landmarks:
        pattern = re.escape(landmark) + (r"[\"']?\s*[=.\]]" if path else "")
        if found := re.compile(rf"(?<!\w){pattern}").search(text, position):
            position = found.start()
    return text.count("\n", 0, position) + 1


def _line_in_tree(text: str, path: Path) -> int | None:
    node = _tree(text)
    for part in path:
        if isinstance(node, yaml.MappingNode):
            node = next((value for key, value in node.value if str(key.value).casefold() == str(part).casefold()), node)
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            node = node.value[part]
    return int(node.start_mark.line) + 1 if node else None


@lru_cache(maxsize=1)
def _tree(text: str) -> Any:
    """JSON reads as YAML, whose parser keeps positions."""
    try:
        return yaml.compose(text.expandtabs(1), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
