"""Checks a note against the record, where the rules can tell: debts, sums, and who has met whom.

It knows English phrasing only, and lets pass what it cannot read.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from engine.rules.view import View
from engine.store.history.search_terms import words_of
from engine.text import sentences_of

_NOT = r"(?:not|never|n't|yet to)(?: yet| even| still| been)*"
_REPAY = r"(?:re)?pa(?:y|id)|return(?:ed)? (?:my|the|his|her|their) (?:money|loan)|settled?"
_UNPAID = re.compile(
    rf"\bowes?\b|\bowing\b|\bunpaid\b|\boverdue\b|\bin debt\b|{_NOT} (?:{_REPAY})\b|\bmust (?:{_REPAY})\b"
)
_PAID = re.compile(
    r"\brepaid\b|\bpaid (?:\w+ )?(?:back|up|off|in full)\b|\bsettled (?:up|the|his|her|my)\b|\bare square\b"
)
_NO_DEBT = re.compile(rf"(?:{_NOT}|no longer) owes?\b|\bowes? (?:\w+ )?nothing\b")
_MAY_BE_MONEY = re.compile("ow[ei]|pa[iy]|overdue|debt|return|settle|square")
_HEDGED = re.compile(r"\b(?:if|until|once|when|whether|hope|part|partly|half|some|rest|in time|on time|late|before)\b")
_NOT_MONEY = re.compile(
    r"\bowes? (?:\w+ )?(?:an? |one\b|the truth|so much|my life|everything|thanks|it to)|attention|heed"
)
_MINE = re.compile(rf"\bi (?:\w+ ){{0,2}}?(?:\w*{_NOT} )?(?:owe|{_REPAY})\b|\bmy debt\b")
_TO_ME = re.compile(r"\b(?:me|my)\b")
_MET = r"(?:met|spoke (?:to|with)|talked (?:to|with)|chatted with|told|asked|quarrelled with|argued with)"
_MAY_BE_A_MEETING = re.compile("met|spoke|talked|chatted|told|asked|quarrelled|argued|said")
_NUMBER = re.compile(r"\d{3,}")


@dataclass(frozen=True)
class NoteChecker:
    """Checks one resident's notes against what the rules know. `prompt` is all that they were told."""

    view: View
    prompt: str
    given: str
    """What a person wrote for them, which may tell of debts and meetings from before the record."""

    @cached_property
    def _told(self) -> set[str]:
        return set(words_of(self.prompt))

    @cached_property
    def _first_names(self) -> dict[str, str]:
        others = self.view.world.residents.items()
        return {who: state.name.casefold().split()[0] for who, state in others if who != self.view.id}

    def sift(self, note: str, about: str | None) -> tuple[str, list[str]]:
        """Returns the sentences of a note that are sound, and each of the others with what is wrong with it."""
        faults = {sentence: self.fault(sentence, about) for sentence in sentences_of(note)}
        sound = " ".join(sentence for sentence, fault in faults.items() if not fault)
        return sound, [f"“{sentence}” ({fault})" for sentence, fault in faults.items() if fault]

    def fault(self, sentence: str, about: str | None) -> str | None:
        text = sentence.casefold().replace("’", "'")
        words = words_of(text)
        if invented := [word for word in words if _NUMBER.fullmatch(word) and word not in self._told]:
            return f"nothing in the record comes to {invented[0]}"
        names = self._first_names
        named = [who for who, name in names.items() if name in words]
        for who in named:
            if fault := self._acquaintance(text, who, names[who]):
                return fault
        people = {*named, *([about] if about in names else [])}
        # With two people in it, the debt may be between those two.
        return self._debt(text, people.pop(), about) if len(people) == 1 else None

    def _acquaintance(self, text: str, who: str, name: str) -> str | None:
        me, full_name = self.view.me, self.view.world.name(who)
        if not (who in me.ties or name in self._told):
            return f"they have neither met {full_name} nor heard of them"
        if not _MAY_BE_A_MEETING.search(text):
            return None
        met, name = me.tie(who).last_talked is not None, re.escape(name)
        if met and re.search(rf"\b(?:never|not yet) (?:met|spoken to|talked to) {name}\b", text):
            return f"they have talked with {full_name}"
        claimed = re.search(rf"\bi {_MET} {name}\b|\b{name} (?:told|asked|said to|spoke to|talked to) me\b", text)
        heard = any(belief.source == who for belief in me.beliefs.values())
        return f"they have never talked with {full_name}" if claimed and not (met or heard) else None

    def _debt(self, text: str, who: str, about: str | None) -> str | None:
        if not _MAY_BE_MONEY.search(text):
            return None
        mine = bool(_MINE.search(text))
        if _NOT_MONEY.search(text) or _HEDGED.search(text) or not (mine or _TO_ME.search(text) or about):
            return None
        view, name = self.view, self.view.world.name(who)
        debtor, lender = (view.id, who) if mine else (who, view.id)
        residents = view.world.residents
        lent = [p for p in view.promises if (p.by, p.to) == (debtor, lender) and p.coins]
        owed, tie = bool(lent or residents[debtor].tie(lender).overdue), residents[lender].tie(debtor)
        ever = tie.their_loans_repaid + tie.their_loans_broken > 0
        says_unpaid = _UNPAID.search(text) and not _NO_DEBT.search(text)
        if says_unpaid and not owed and (ever or ((mine or _TO_ME.search(text)) and not self._is_given(name))):
            return f"nothing is owed {'to' if mine else 'by'} {name}"
        says_paid = _NO_DEBT.search(text) or (_PAID.search(text) and not says_unpaid and not tie.their_loans_repaid)
        return f"money is still owed {'to' if mine else 'by'} {name}" if says_paid and owed else None

    def _is_given(self, name: str) -> bool:
        debt = re.compile(r"\b(?:owes?|owed|lent|borrowed|loan|debt|credit|tab)\b")
        return any(name.split()[0] in line and debt.search(line) for line in self.given.splitlines())
