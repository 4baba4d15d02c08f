"""The one error that a user is meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_CHOICES = 200


class TownError(Exception):
    """Something the user can mend. The message names the file or setting, the cause and the mend."""


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one is a slip for, or the start of. "age" is not a slip for "wage"."""
    typed, by_fold = word.casefold(), {option.casefold(): option for option in known}
    alike = [option for option in by_fold if option[:1] == typed[:1]]
    close = get_close_matches(typed, by_fold, 1, 0.87) or get_close_matches(typed, alike, 1, 0.7)
    begun = [
        option for option in alike if len(min(typed, option, key=len)) > 3 and (option in typed or typed in option)
    ]
    return by_fold[(close or begun)[0]] if close or begun else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence offering the nearest known word, or else all of them."""
    options = list(dict.fromkeys(known))
    if meant := nearest(word, options):
        return f'Did you mean "{meant}"?'
    if not options:
        return "None is defined."
    more = f", and {len(options) - MOST_CHOICES} more" if options[MOST_CHOICES:] else ""
    return f"Choose from: {', '.join(options[:MOST_CHOICES])}{more}."
