"""A fact is kept in the third person. Instinct puts its speaker back in, wherever that is safe without a parser."""

import re

_PAST_TENSE = r"(?:\w+ed|had|did|caught|found|left|lost|told|took|made)\b"
_A_PRONOUN = re.compile(r"\b(?:he|she|they|him|her|them|his|their|himself|herself)\b")


def as_told_by(name: str, claim: str) -> str:
    """For Vikram, “Rohan had a quarrel with Vikram” becomes “Rohan had a quarrel with me”."""
    # A capital after it makes it part of a longer name, such as a shop's.
    named = rf"\b{re.escape(name)}\b(?! [A-Z])"
    if re.match(rf"{named}(?!['’]s)", claim):
        if _A_PRONOUN.search(claim) or not re.match(rf"{named} {_PAST_TENSE}", claim):
            return claim
        claim = f"I{claim[len(name) :]}"
    claim = re.sub(rf"{named}['’]s\b", "my", claim)
    return re.sub(rf"(?<=\w )(?<! and )(?<! that ){named}(?! (?:is|has|was|{_PAST_TENSE}))", "me", claim)
