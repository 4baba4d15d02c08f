"""The words that stand for a resident in a sentence."""

import re
from typing import NamedTuple


class Pronouns(NamedTuple):
    subject: str
    object: str
    possessive: str
    independent: str
    reflexive: str

    @property
    def plural(self) -> bool:
        """Whether a verb after the subject takes its plural form: "they are"."""
        return self.subject == "they"

    def __str__(self) -> str:
        return f"{self.subject}/{self.object}"


HE = Pronouns("he", "him", "his", "his", "himself")
SHE = Pronouns("she", "her", "her", "hers", "herself")
THEY = Pronouns("they", "them", "their", "theirs", "themselves")
IT = Pronouns("it", "it", "its", "its", "itself")
_WORDS = {
    word: pronouns
    for pronouns, others in (
        (HE, "m male man boy masculine"),
        (SHE, "f female woman girl feminine"),
        (THEY, "nb enby nonbinary binary agender genderfluid genderqueer neutral any other x"),
        (IT, ""),
    )
    for word in (*pronouns, *others.split())
}


def pronouns_in(stated: str) -> Pronouns | None:
    """From "she/her", "female" or a set of one's own such as "xe/xem/xyr". Of "she/they", the first counts."""
    words = re.findall(r"[^\W\d_]+", stated.casefold())
    if "/" in stated and len(words) > 1 and words[0] not in _WORDS:
        subject, object_, possessive = words[0], words[1], words[2] if words[2:] else words[1]
        return Pronouns(subject, object_, possessive, f"{possessive}s", f"{object_}self")
    return next((_WORDS[word] for word in words if word in _WORDS), None)
