"""Whether a line's words carry its move: the sum, name, secret or subject that the listener is booked as hearing."""

from dataclasses import dataclass

from engine.rules.lives.spoken_moves import MakeMove
from engine.rules.tool import Option
from engine.rules.view import View
from engine.state.town.config import TownConfig
from engine.store.history.search_terms import terms_found, terms_of
from engine.text.money import numbers_in, sums_in
from engine.text.words import words_of

CLAIM_SHARE, SUBJECT_SHARE = 0.4, 0.25
"""A subject need only be named, and a claim must be stated."""


@dataclass(frozen=True)
class MoneyWords:
    """How a town's people speak of money: in which `language`, and with which `units` of its own."""

    language: str = "english"
    units: tuple[str, ...] = ()

    @classmethod
    def of(cls, config: TownConfig) -> "MoneyWords":
        return cls(config.language, (config.money.symbol, config.money.unit or ""))

    def sums_in(self, words: str) -> list[float]:
        return sums_in(words, self.language, self.units)


@dataclass(frozen=True)
class LineContent:
    coins: str = ""
    claim: str = ""
    names: tuple[str, ...] = ()
    present: frozenset[str] = frozenset()
    """The words of the two speakers' names, for which "I" and "you" stand."""
    agreed: str = ""
    """The sum that the line says yes to. Its words need not repeat it, and may not name another in its place."""
    money: MoneyWords = MoneyWords()
    share: float = CLAIM_SHARE
    """How much of the claim's words the line must hold."""

    @classmethod
    def of(cls, view: View, option: Option) -> "LineContent":
        """What the option's label holds that the listener has not just said themselves."""
        news = {slot: text for slot, text in option.slots.items() if text in option.label}
        agreed = news.get("coins", "")
        if view.matter.binding:
            known = f"{view.matter.subject} {view.town.money(view.matter.coins)}"
            news = {slot: text for slot, text in news.items() if text not in known}
        names = tuple(news[slot] for slot in ("third", "place") if slot in news)
        present = frozenset(words_of(f"{view.me.name} {view.other_name}"))
        subject = news.get("terms", "") if isinstance(option.action, MakeMove) else ""
        claim, money = news.get("fact") or news.get("claim"), MoneyWords.of(view.config)
        share = CLAIM_SHARE if claim else SUBJECT_SHARE
        return cls(news.get("coins", ""), claim or subject, names, present, agreed, money, share)

    def missing_from(self, words: str) -> list[str]:
        said = set(words_of(words))
        missing = [name for name in self.names if not said & set(terms_of(name)) and name not in words]
        if self.coins and self._sum not in (*numbers_in(words), *self.money.sums_in(words)):
            missing.append(self.coins)
        terms = [term for term in terms_of(self.claim) if term not in self.present]
        if terms and len(terms_found(terms, [words])[0]) < self.share * len(terms):
            missing.append(self.claim)
        return missing

    def is_misquoted_in(self, words: str) -> bool:
        sums = self.money.sums_in(words)
        return (
            bool((self.coins or self.agreed) and sums)
            and self._sum not in sums
            and not set(sums) <= set(self.money.sums_in(self.claim))
        )

    @property
    def _sum(self) -> float:
        return next(iter(numbers_in(self.coins or self.agreed)), 0)
