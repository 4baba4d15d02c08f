"""What a search of a diary asks for: words, "phrases" and days."""

import re
from dataclasses import dataclass
from typing import Self

_QUOTED = re.compile(r'["“”„]([^"“”„]*)(?:["“”„]|$)')
_DAY = re.compile(r"\bday\s*(\d{1,9})\b,?")


@dataclass(frozen=True)
class Search:
    words: frozenset[str]
    """Each must be there, alone or inside a longer one. They include those of the phrases."""
    phrases: tuple[str, ...]
    headings: tuple[str, ...]
    """If there are any, an entry's must start with one of them."""

    @classmethod
    def of(cls, typed: str) -> Self:
        typed = typed.casefold()
        quoted = [" ".join(phrase.split()) for phrase in _QUOTED.findall(typed)]
        phrases = tuple(phrase for phrase in quoted if phrase and not _DAY.fullmatch(phrase))
        loose = " ".join([_QUOTED.sub(" ", typed), *(phrase for phrase in quoted if phrase not in phrases)])
        words = frozenset(" ".join([_DAY.sub(" ", loose), *phrases]).split())
        return cls(words, phrases, tuple(f"Day {int(day)}," for day in _DAY.findall(loose)))

    def is_of_the_day(self, heading: str) -> bool:
        return not self.headings or heading.startswith(self.headings)

    def is_in(self, folded_text: str) -> bool:
        spaced = " ".join(folded_text.split())
        return all(part in spaced for part in (*self.words, *self.phrases))
