"""What changed in the world's JSON from one tick to the next."""

from typing import Any

Json = dict[str, Any]
_ABSENT = object()


def between(old: Json, new: Json) -> Json:
    """A patch with up to three parts: keys to set, keys to patch in turn, and keys to drop."""
    patch: Json = {}
    for key, value in new.items():
        if (was := old.get(key, _ABSENT)) is value:
            continue
        if was != value or (isinstance(value, dict) and list(was) != list(value)):
            if _can_patch(was, value):
                patch.setdefault("in", {})[key] = between(was, value)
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
    state.update(patch.get("set", {}))


def _can_patch(old: Any, new: Any) -> bool:
    """Rules go through dictionaries in order, so a patch must reproduce the order too."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return False
    keys = list(new)
    return keys == list(old) or keys == [key for key in old if key in new] + [key for key in new if key not in old]
