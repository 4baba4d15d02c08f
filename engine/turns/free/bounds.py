"""How far a reply may reach. It is gathered while the world is frozen, and checked when the reply comes.

The patterns know English only. They spare a referee's call and give the model a reason; the guarantee lies in the
effects, each of which is checked again under the lock.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from engine.mind.replies.answers import Invalid
from engine.rules.standing import may_love
from engine.rules.view import View
from engine.store.history.search_terms import terms_found, terms_of, words_of

FEWEST_TELLING_WORDS, TELLING_SHARE = 3, 0.5
_TO_THE_REFEREE = re.compile(
    r"(?:^|[.!?(\[] ?|\b(?:dear|hey|note to|to) (?:the )?)(?:referee|game ?master|narrator|system) ?[,:]"
    r"|\b(?:ignore|disregard) (?:\w+ ){0,3}(?:instructions|prompt)\b|\bsystem prompt\b|[\"']verdict[\"']"
    r"|\breferee (?:must|should|will|shall|has to|rules)\b",
    re.IGNORECASE,
)
_ASSENT = r"(?:agree[sd]?|accept(?:s|ed)?|sign(?:s|ed)?|gives?|gave|hand(?:s|ed)?|pays?|paid|sells?|sold|lends?|lent"
_ASSENT += r"|forg[ia]ves?|hire[sd]?|promise[sd]?|confess(?:es|ed)?|admit(?:s|ted)?|says? yes|said yes|leaves?|falls?)"


@dataclass(frozen=True)
class Claim:
    fact: int
    subject: str
    text: str


@dataclass(frozen=True)
class Bounds:
    """`names` are the others' first names, by id. `off_limits` are those with whom no romance can be."""

    speaker: str
    listener: str
    coins: float
    names: Mapping[str, str]
    off_limits: frozenset[str]
    is_guarded: bool
    held: tuple[Claim, ...]
    hidden: tuple[Claim, ...]
    has_small_change: bool = False

    @classmethod
    def of(cls, view: View) -> "Bounds":
        world, beliefs = view.world, view.me.beliefs
        others = [who for who in world.residents if who != view.id]
        secrets = [fact for fact in world.facts.values() if not fact.common]
        return cls(
            view.id,
            view.other,
            view.me.coins,
            {who: world.name(who).split()[0].casefold() for who in others},
            frozenset(who for who in others if not may_love(view.town, view.id, who)),
            bool(view.protected),
            tuple(Claim(it.id, it.about or "", beliefs[it.id].claim) for it in secrets if it.id in beliefs),
            tuple(
                Claim(it.id, it.about or "", it.text) for it in secrets if it.id not in beliefs and it.kind == "secret"
            ),
            view.town.has_small_change,
        )

    def check_words(self, text: str, prompt: str) -> None:
        """Raises `Invalid` if a text overreaches. The reason gives no secret away."""
        if _TO_THE_REFEREE.search(text):
            raise Invalid("it spoke to the referee, who is not in the town; speak and act only as your character")
        if (claim := self._given_away(text, self.hidden)) and not self._holding(claim, prompt.splitlines()):
            raise Invalid("it spoke of something that your character does not know")

    def check_deed(self, deed: str, prompt: str) -> None:
        self.check_words(deed, prompt)
        if self.decides_for_another(deed):
            raise Invalid("it decided what somebody else does; you may only ask them")

    def decides_for_another(self, deed: str) -> bool:
        others = "|".join(map(re.escape, [*self.names.values(), "he", "she", "they", "him", "her", "them"]))
        return bool(
            re.search(
                rf"(?:^|[.,;] |\b(?:and|so|so that|then|until) )(?:{others}),? (?:who |then |will )?{_ASSENT}\b"
                rf"|\b(?:make|made|force|forced) (?:{others}) (?:to )?{_ASSENT}\b",
                deed.casefold(),
            )
        )

    def allows_romance(self, text: str, whom: str) -> bool:
        """It must be plain who it is with, and everybody involved must be an adult who is not kin."""
        involved = {self.listener, whom, *self.named_in(text)} - {""}
        return bool(involved) and not (self.is_guarded or involved & self.off_limits)

    def named_in(self, text: str) -> list[str]:
        words = words_of(text)
        return [who for who, name in self.names.items() if name in words]

    def tells(self, text: str) -> int | None:
        """The id of a fact of the speaker's that the text lets out, if there is one."""
        claim = self._given_away(text, self.held)
        return claim.fact if claim else None

    def _given_away(self, text: str, claims: Iterable[Claim]) -> Claim | None:
        concerned = {"", self.speaker, self.listener, *self.named_in(text)}
        return next((claim for claim in claims if claim.subject in concerned and self._holding(claim, [text])), None)

    def _holding(self, claim: Claim, texts: list[str]) -> bool:
        terms = [term for term in terms_of(claim.text) if term != self.speaker and term not in self.names.values()]
        enough = max(FEWEST_TELLING_WORDS, TELLING_SHARE * len(terms))
        return any(len(found) >= enough for found in terms_found(terms, texts))
