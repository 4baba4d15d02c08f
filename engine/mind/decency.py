"""Spots romance in a model's words, so that none involves a child. It knows English only."""

import re

_SPOKEN = (
    r"kiss me|in love with you|marry me|(?:on a date|go out|sleep|come to bed) with me|make love|sexy?\b|sexual"
    r"|be my (?:girlfriend|boyfriend|lover|wife|husband)|i fancy you|(?:ask|take) you (?:out )?on a date"
)
_DONE = (
    r"kiss|seduc|flirt|romanc|romantic|caress|fondl|grop(?:e|ing)|undress|naked|elope|woo(?:s|ed|ing)?\b"
    r"|(?:made|making) love|(?:sleeps?|slept) with|in love|love letter|marr(?:y|ies|iage)|a date\b"
    r"|ask(?:s|ed)? \w+ out\b|girlfriend|boyfriend|lover|valentine|court(?:ing|ship)"
)


def is_an_advance(words: str) -> bool:
    """Of something said to someone. To speak of other people's weddings is none."""
    return bool(re.search(rf"\b(?:{_SPOKEN})", words, re.IGNORECASE))


def is_romantic(deed: str) -> bool:
    return bool(re.search(rf"\b(?:{_SPOKEN}|{_DONE})", deed, re.IGNORECASE))
