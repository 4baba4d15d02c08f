"""The world as JSON after each tick, and the patches between one tick's JSON and the next."""

from collections.abc import Mapping
from functools import cache, lru_cache
from types import NoneType
from typing import Any, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

Json = dict[str, Any]
_ABSENT = object()
_SCALARS = {str, int, float, bool, NoneType}


def take(model: BaseModel, last: Json) -> Json:
    """The world, or a row of it, as JSON. It shares unchanged parts with the `last` snapshot, so edit neither."""
    fields, changes = vars(model), {}
    names, tables = _shape_of(type(model))
    if tuple(last) != names:
        last = {name: {} if name in tables else _ABSENT for name in names}
    for name, was in last.items():
        if (value := fields[name]) is was:
            continue
        if name in tables:
            changes[name] = _rows(value, was)
        elif value == was and (type(was) is not dict or list(value) == list(was)):
            continue
        elif type(value) in _SCALARS:
            changes[name] = value
        elif (list(map(_fields_of, value)) if type(value) is list else _fields_of(value)) != was:
            changes[name] = to_jsonable_python(value)
    return last | changes if changes else last


def _fields_of(value: object) -> object:
    """A model's fields, which are quicker to compare with its JSON than to serialise. Anything else equals nothing."""
    return value.__dict__ if isinstance(value, BaseModel) and value.model_extra is None else object()


def _rows(rows: Mapping[Any, BaseModel], last: Json) -> Json:
    keys = _as_keys(tuple(rows))
    if list(map(vars, rows.values())) == list(last.values()) and keys == tuple(last):
        return last
    return {
        key: old if (old := last.get(key, {})) == row.__dict__ else take(row, old)
        for key, row in zip(keys, rows.values(), strict=True)
    }


@cache
def _shape_of(kind: type[BaseModel]) -> tuple[tuple[str, ...], set[str]]:
    """The names of a model's fields, and of those that are tables of other models."""
    hints = {name: field.annotation for name, field in kind.model_fields.items()}
    rows = {name: get_args(hint)[1] for name, hint in hints.items() if get_origin(hint) is dict}
    return tuple(hints), {name for name, row in rows.items() if isinstance(row, type) and issubclass(row, BaseModel)}


@lru_cache(maxsize=256)
def _as_keys(ids: tuple[object, ...]) -> tuple[str, ...]:
    return tuple(map(str, ids))


def diff(old: Json, new: Json) -> Json:
    """A patch. It has keys to `set`, `drop` or patch `in` turn, and lists to `slide` on or to patch `each` item of."""
    patch: Json = {}
    for key, value in new.items():
        if (was := old.get(key, _ABSENT)) is value:
            continue
        if was == value and (type(was) is not dict or list(was) == list(value)):
            continue
        if _can_patch(was, value):
            patch.setdefault("in", {})[key] = diff(was, value)
        elif _can_patch_each(was, value):
            patch.setdefault("each", {})[key] = list(map(diff, was, value))
        elif slide := _slide(was, value):
            patch.setdefault("slide", {})[key] = slide
        else:
            patch.setdefault("set", {})[key] = value
    if not old.keys() <= new.keys():
        patch["drop"] = [key for key in old if key not in new]
    return patch


def apply(state: Json, patch: Json) -> None:
    for key in patch.get("drop", ()):
        del state[key]
    for key, inner in patch.get("in", {}).items():
        apply(state[key], inner)
    for key, patches in patch.get("each", {}).items():
        for item, inner in zip(state[key], patches, strict=True):
            apply(item, inner)
    for key, (lost, gained) in patch.get("slide", {}).items():
        state[key] = state[key][lost:] + gained
    state.update(patch.get("set", {}))


def reusing(state: Json, patch: Json, last: BaseModel | Mapping[Any, Any]) -> Json | BaseModel:
    """`state` just after `patch`, with each part that it left alone taken from `last`, which has been validated."""
    parts = vars(last) if isinstance(last, BaseModel) else dict(zip(_as_keys(tuple(last)), last.values(), strict=True))
    # In most ticks only a resident's needs move, and one float in place of another needs no validating.
    floats = (type(value) is float is type(parts.get(key)) for key, value in patch.get("set", {}).items())
    if isinstance(last, BaseModel) and patch.keys() == {"set"} and all(floats):
        return last.model_copy(update=patch["set"])
    reused = state | parts
    for key in (*patch.get("set", ()), *patch.get("each", ()), *patch.get("slide", ())):
        reused[key] = state[key]
    for key, inner in patch.get("in", {}).items():
        reused[key] = reusing(state[key], inner, parts[key]) if key in parts else state[key]
    for key in parts.keys() - state.keys():
        del reused[key]
    return reused


def _can_patch(old: Any, new: Any) -> bool:
    """Rules go through dictionaries in order, so a patch must reproduce the order too."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return False
    keys = list(new)
    return keys == list(old) or keys == [key for key in old if key in new] + [key for key in new if key not in old]


def _can_patch_each(old: Any, new: Any) -> bool:
    return isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and all(map(_can_patch, old, new))


def _slide(old: Any, new: Any) -> tuple[int, list[Any]] | None:
    """How many items a list has lost at its start, and those that it has gained at its end, if it has kept any."""
    if isinstance(old, list) and isinstance(new, list):
        for lost in range(len(old)):
            if old[lost:] == new[: len(old) - lost]:
                return lost, new[len(old) - lost :]
    return None
