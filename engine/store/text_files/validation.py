"""Finds all the errors of a file at once, and puts each in plain words with its line."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from engine.errors import TownError, suggestion
from engine.text import one_line, sentences_of

Model = TypeVar("Model", bound=BaseModel)
MOST_FAULTS = 60
_MOST_ROUNDS = 12
_DEEPEST = 12
_SET_ASIDE = object()
Path = Sequence[str | int]


class InvalidFile(TownError):
    def __init__(self, message: str, rest: Any = None, lost: frozenset[str] = frozenset()) -> None:
        super().__init__(message)
        self.rest = rest
        """The file's value without its invalid parts, for `check` to go on with. It is None if nothing is left."""
        self.lost = lost
        """The names of the parts that were set aside. That they are missing is not reported as a further error."""


def validate(model: type[Model], raw: Any, text: str, file: str) -> Model:
    """One error can hide another, so each invalid part is set aside and the rest is validated again."""
    messages: list[str] = []
    rest, lost, lenient = None, set[str](), False
    for _ in range(_MOST_ROUNDS):
        try:
            rest = model.model_validate(_remaining(raw) if messages else raw, context={"lenient": lenient})
            break
        except ValidationError as error:
            # A list whose item is wrong is also reported as too short.
            faults = [fault for fault in error.errors() if fault["type"] != "too_short"] or error.errors()
        if not messages:
            raw = _remaining(raw)  # A copy, since what is set aside is marked in it.
        paths = [_path_in(raw, fault["loc"]) for fault in faults[: MOST_FAULTS + 1]]
        for fault, path in zip(faults, paths, strict=False):
            if not (fault["loc"] and _lacks_a_part(_at(raw, path))):
                where = [*path, *(part for part in fault["loc"][len(path) :] if part != "[key]")]
                messages += [line for line in explain(model, fault, where, text, file) if not names_any(line, lost)]
        if len(messages) > MOST_FAULTS:
            messages[MOST_FAULTS:] = [f"{file}: there are more faults than these {MOST_FAULTS}. Mend these first."]
            break
        if lenient and not any(paths):
            break
        lenient |= not all(paths)
        for path in sorted(filter(None, paths), key=len, reverse=True):
            lost |= _set_aside(raw, path)
    if messages or rest is None:
        raise InvalidFile("\n".join(dict.fromkeys(messages)), rest, frozenset(lost))
    return rest


def names_any(message: str, lost: frozenset[str] | set[str]) -> bool:
    return any(f'{verb} "{name}"'.casefold() in message.casefold() for name in lost for verb in ("names", "to"))


def _parts(node: Any) -> list[Any]:
    return list(node) if isinstance(node, dict) else list(range(len(node))) if isinstance(node, list) else []


def _remaining(node: Any, depth: int = 0) -> Any:
    if not isinstance(node, dict | list) or depth > _DEEPEST:
        return node
    kept = {part: _remaining(node[part], depth + 1) for part in _parts(node) if node[part] is not _SET_ASIDE}
    return kept if isinstance(node, dict) else list(kept.values())


def _lacks_a_part(node: Any) -> bool:
    return any(node[part] is _SET_ASIDE for part in _parts(node))


def _path_in(node: Any, location: Path) -> Path:
    """The part of an error's location that exists in the file, allowing for what has been set aside."""
    path = []
    for step in location:
        parts = [part for part in _parts(node) if node[part] is not _SET_ASIDE]
        if step not in (range(len(parts)) if isinstance(step, int) else parts):
            break
        path.append(parts[step] if isinstance(step, int) else step)
        node = node[path[-1]]
    return path


def _at(node: Any, path: Path) -> Any:
    for part in path:
        node = node[part]
    return node


def _set_aside(raw: Any, path: Path) -> set[str]:
    holder = _at(raw, path[:-1])
    node, holder[path[-1]] = holder[path[-1]], _SET_ASIDE
    names = [node.get("id"), node.get("name")] if isinstance(node, dict) else []
    return {name for name in (*names, *path[1:2]) if isinstance(name, str)}


def explain(model: type[BaseModel], fault: ErrorDetails, where: Path, text: str, file: str) -> list[str]:
    """The messages for one of pydantic's errors. `where` is its path in the file as that was typed."""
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
    """Parses JSON as YAML, whose parser keeps line numbers."""
    try:
        return yaml.compose(text.expandtabs(1), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
