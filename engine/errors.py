"""The one error that a user is meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class TownError(Exception):
    """Something the user can mend. The message names the file or setting, the cause and the mend."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence offering the nearest known word, or else the first few of them."""
    by_fold = {option.casefold(): option for option in known}
    if close := get_close_matches(word.casefold(), by_fold, n=1):
        return f'Did you mean "{by_fold[close[0]]}"?'
    if not by_fold:
        return "None is defined."
    return f"Choose from: {', '.join(list(by_fold.values())[:12])}."
