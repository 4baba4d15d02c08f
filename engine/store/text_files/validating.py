"""Finds all the faults of a file at once. One can hide another, so each is set aside and the rest is tried again."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from engine.errors import TownError
from engine.store.text_files.explaining import Path, explain

Model = TypeVar("Model", bound=BaseModel)
MOST_FAULTS = 60
_MOST_ROUNDS = 12
_DEEPEST = 12
_SET_ASIDE = object()


class Faulty(TownError):
    def __init__(self, message: str, rest: Any = None, lost: frozenset[str] = frozenset()) -> None:
        super().__init__(message)
        self.rest = rest
        """What the file amounts to without its faults, for `check` to go on with. None if that is nothing."""
        self.lost = lost
        """The names of what had to be set aside. That they are missing is no further fault."""


def validate(model: type[Model], raw: Any, text: str, file: str) -> Model:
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
        raise Faulty("\n".join(dict.fromkeys(messages)), rest, frozenset(lost))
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
    """As much of a fault's location as was typed, counting what has been set aside."""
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
