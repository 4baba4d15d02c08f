"""What changed in the world's JSON from one tick to the next."""

from typing import Any

Json = dict[str, Any]


def between(old: Json, new: Json) -> Json:
    """A patch with up to three parts: keys to set, keys to patch in turn, and keys to drop."""
    patch: Json = {}
    for key, value in new.items():
        if key not in old or old[key] != value or (isinstance(value, dict) and list(old[key]) != list(value)):
            if _can_patch(old.get(key), value):
                patch.setdefault("in", {})[key] = between(old[key], value)
            else:
                patch.setdefault("set", {})[key] = value
    if dropped := [key for key in old if key not in new]:
        patch["drop"] = dropped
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
    return list(new) == [key for key in old if key in new] + [key for key in new if key not in old]
