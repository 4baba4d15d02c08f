"""A line in free mode: its menu, the form of its reply, and what the reply comes to."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.mind.answers import Answer, ChoiceForm, Invalid, fields_of, object_schema, one_of, text_schema
from engine.mind.particulars import sums_in
from engine.rules.lives import at_will, scenes
from engine.rules.lives.at_will import InOwnWords, PutAtWill
from engine.rules.lives.deeds import SomethingElse
from engine.rules.lives.in_passing import InPassing
from engine.rules.society import gossip, smalltalk, trade
from engine.rules.tool import Option, Tool
from engine.rules.view import View
from engine.state.clock import MINUTES_A_DAY, WEEKDAYS, Clock, GameTime
from engine.state.lives import Cast
from engine.state.records import Reply
from engine.turns.free.fields import NONE, NUMBER, TEXT, amount, deed_in, optional, phrase
from engine.turns.free.referee import SOMETHING_ELSE, Hearing, Proposal

LINE_CHARACTERS, ABOUT_CHARACTERS, MOST_SENTENCES = 300, 90, 20
MOST_FACTS, MOST_PEOPLE, MOST_PLACES = 12, 24, 30
HOURS = [f"{half // 2:02}:{half % 2 * 30:02}" for half in range(12, 47)]
# Own words do all that these do.
_SAID_ANYWAY = (gossip.Tell, gossip.Slander, smalltalk.Chat, smalltalk.Answer, smalltalk.AskForNews, scenes.AskWhy)
_HANDING_OVER = re.compile(
    r"(?:^|[.!,] )(?:here(?: is|['’]s| are)|take th(?:is|ese)),? (?:your |the )?\W?(\d[\d,]*(?:\.\d\d)?)"
    r"(?:[.!,]|$| (?:rupees|coins|pounds|dollars|euros|for|towards|now|back)\b)"
)


class MadeUp(gossip.Slander, frozen=True):
    """A lie in the speaker's own words."""

    def obstacle(self, view: View) -> str | None:
        return None if self.victim in view.world.residents else "there is no such person"


def menu_for(view: View, usual: list[Option]) -> list[Option]:
    """Every legal line. A move that can be made on any terms stands for the same move on instinct's."""
    talk, open_terms = list(InOwnWords.options(view)), list(at_will.openings(view, usual))
    replaced = {it.action.family for it in open_terms if "<about>" not in it.label}
    kept = [it for it in usual if not (talk and isinstance(it.action, _SAID_ANYWAY))]
    kept = [it for it in kept if not (isinstance(it.action, scenes.MakeMove) and it.action.family in replaced)]
    kept = [it for it in kept if not (talk and scenes.repays_an_unnamed_sum(view, it))]
    kept = [it for it in kept if not (isinstance(it.action, trade.Offer) and it.action.seller == view.id)]
    if talk and at_will.has_the_floor(view):
        kept.append(
            Option(
                f"lie to {view.other_name} that <about> (a whole false statement, about <person>)",
                MadeUp(victim="", claim=""),
                0,
            )
        )
    menu = [
        *talk,
        *kept,
        *at_will.LeaveItOpen.options(view),
        *open_terms,
        *at_will.sales(view),
        *[Option(SOMETHING_ELSE, SomethingElse(), 0)] * bool(talk),
    ]
    # A double quote cannot stand in a strict schema's enum.
    by_label = {(label := it.label.replace('"', "'")): replace(it, label=label) for it in menu}
    return list(by_label.values())


@dataclass(frozen=True)
class FreeLineForm:
    """Its answer's `details` hold the `line` to speak, what it does `in_passing`, and any `deed` or lower `sum`."""

    menu: Sequence[Option]
    line: ChoiceForm
    hearing: Hearing
    facts: Mapping[int, str]
    people: Mapping[str, str]
    places: Mapping[str, str]
    clock: Clock
    now: GameTime
    usual_sum: float
    prompt: str = ""
    max_tokens = 400

    @classmethod
    def of(cls, view: View, menu: Sequence[Option]) -> "FreeLineForm":
        world, beliefs = view.world, view.me.beliefs
        news = [it for it in beliefs if not world.facts[it].common and view.other not in beliefs[it].shared_with]
        # Nobody passes on as true what they disbelieve, or a lie about themselves.
        news = [
            it
            for it in news
            if not beliefs[it].doubted and (world.facts[it].kind, world.facts[it].about) != ("lie", view.id)
        ]
        news.sort(key=lambda fact: (world.facts[fact].kind != "secret", -beliefs[fact].tick))
        known = [
            who for who in dict.fromkeys([*view.company, *view.me.ties, *world.residents]) if who in world.residents
        ]
        return cls(
            menu,
            ChoiceForm(
                [option.label for option in menu], "words", characters=LINE_CHARACTERS, sentences=MOST_SENTENCES
            ),
            Hearing.of(view),
            {fact: beliefs[fact].claim for fact in news[:MOST_FACTS]},
            {world.name(who): who for who in known[:MOST_PEOPLE] if who not in (view.id, view.other)},
            {view.tick.wording.format_field(it, "place"): it for it in list(view.town.map.places)[:MOST_PLACES]},
            world.clock,
            view.now,
            view.config.money.short_below,
        )

    @property
    def days(self) -> list[str]:
        return ["today", "tomorrow", *(WEEKDAYS[(self.now.day + ahead) % 7] for ahead in range(1, 7))]

    def schema(self) -> dict[str, Any]:
        numbers = [str(number) for number in range(1, len(self.facts) + 1)]
        lists = {"person": self.people, "place": self.places, "day": self.days, "hour": HOURS}
        return object_schema(
            {"words": text_schema(LINE_CHARACTERS), "choice": one_of(self.line.labels)}
            | {"about": TEXT, "sum": self._sum_schema}
            | {name: one_of([NONE, *(label.replace('"', "'") for label in labels)]) for name, labels in lists.items()}
            | {"tells": one_of([NONE, *numbers]), "pays": self._sum_schema, "promises": self._sum_schema, "deed": TEXT}
        )

    def read(self, reply: Reply) -> Answer:
        spoken, fields, bounds = self.line.read(reply), fields_of(reply), self.hearing.bounds
        assert spoken.choice is not None
        words, action, about = spoken.words, self.menu[spoken.choice].action, phrase(fields, "about", ABOUT_CHARACTERS)
        bounds.check_words(f"{words} {about}", self.prompt)
        passing, details = self._in_passing(fields, words, about), dict[str, Any]()
        if isinstance(action, SomethingElse):
            details["deed"], action = Proposal.checked(deed_in(fields), self.hearing, self.prompt), InOwnWords()
            # The referee alone moves a deed's coins.
            passing = InPassing(tells=passing.tells)
        if isinstance(action, InOwnWords):
            action = self._talk(action, about, passing)
        elif isinstance(action, PutAtWill):
            action = action.model_copy(update={"cast": action.cast | self._blanks(action, fields, words, about)})
        elif isinstance(action, MadeUp):
            action = self._lie(fields, about)
        elif isinstance(action, trade.Offer | trade.Counter) and (price := self._sum(fields, "sum")):
            shape = at_will.OfferAtWill if isinstance(action, trade.Offer) else at_will.CounterAtWill
            action = shape.model_validate(action.model_dump() | {"coins": price})
        if isinstance(action, scenes.MakeMove) and (put := action.cast.get("coins")):
            # The sum of an offer changes hands, or is owed, only when the offer is taken.
            pays, promises = (0 if coins == put else coins for coins in (passing.pays, passing.promises))
            passing = replace(passing, pays=pays, promises=promises)
        if isinstance(action, scenes.AnswerMove):
            details["sum"] = self._sum(fields, "sum") or passing.pays
        named = [who for name, who in self.people.items() if name == fields.get("person")]
        concerns = (*named, *bounds.named_in(f"{words} {about} {fields.get('deed')}"))
        return replace(spoken, details={"line": action, "in_passing": passing, **details}, concerns=concerns)

    def _in_passing(self, fields: Mapping[str, Any], words: str, about: str) -> InPassing:
        """What the words plainly do counts, even if the reply forgot to declare it."""
        bounds, handed = self.hearing.bounds, _HANDING_OVER.search(words.casefold())
        pays = self._sum(fields, "pays") or (self._sum({"pays": handed[1]}, "pays") if handed else 0)
        if pays > bounds.coins:
            raise Invalid(f"it handed over {pays}, and you have only {bounds.coins}")
        told = optional(fields, "tells", [str(number) for number in range(1, len(self.facts) + 1)])
        slipped = bounds.tells(f"{words} {about}")
        tells = list(self.facts)[told] if told is not None else slipped if slipped in self.facts else None
        day = optional(fields, "day", self.days)
        return InPassing(pays, self._sum(fields, "promises"), 0 if day is None else max(1, day), tells)

    def _talk(self, talk: InOwnWords, about: str, passing: InPassing) -> Tool:
        """To tell one's own secret is to confess it, whatever the reply calls it."""
        own = any(
            it.fact == passing.tells and it.subject == self.hearing.bounds.speaker for it in self.hearing.bounds.held
        )
        for option in self.menu if own else ():
            if (
                isinstance(move := option.action, PutAtWill)
                and move.cast.get("fact") == passing.tells
                and not move.blanks
            ):
                return move.model_copy(update={"aside": talk.aside})
        telling = self.facts[passing.tells] if passing.tells is not None else ""
        return talk.model_copy(update={"about": about, "settles": passing.pays > 0, "telling": telling})

    @property
    def _sum_schema(self) -> dict[str, Any]:
        return {**NUMBER, "type": "number"} if self.hearing.bounds.has_small_change else dict(NUMBER)

    def _sum(self, fields: Mapping[str, Any], name: str) -> float:
        return amount(fields, name, fractions=self.hearing.bounds.has_small_change)

    def _named_in(self, words: str) -> float:
        named = next(iter(sums_in(words)), self.usual_sum)
        return named if self.hearing.bounds.has_small_change else round(named)

    def _lie(self, fields: Mapping[str, Any], claim: str) -> MadeUp:
        name = self._required(fields, "person", list(self.people))
        if not claim:
            raise Invalid('"about" did not give the lie')
        return MadeUp(
            victim=self.people[name], claim=claim if name in claim else f"there is a story about {name}: {claim}"
        )

    def _blanks(self, move: PutAtWill, fields: Mapping[str, Any], words: str, about: str) -> Cast:
        cast: Cast = {}
        if "coins" in move.blanks:
            coins = cast["coins"] = self._sum(fields, "sum") or self._named_in(words)
            if move.spends and coins > self.hearing.bounds.coins:
                raise Invalid(f"it offered {coins}, and you have only {self.hearing.bounds.coins}")
        if "terms" in move.blanks:
            if not about:
                raise Invalid('"about" was empty, and that choice needs it')
            cast["terms"] = about
        if "third" in move.blanks:
            cast["third"] = self.people[self._required(fields, "person", list(self.people))]
        if "place" in move.blanks:
            cast["place"] = self.places[self._required(fields, "place", list(self.places))]
        if "time" in move.blanks:
            hour, minute = map(int, self._required(fields, "hour", HOURS).split(":"))
            minutes = (
                (self.now.day - 1 + (optional(fields, "day", self.days) or 0)) * MINUTES_A_DAY + 60 * hour + minute
            )
            cast["time"] = self.clock.tick_of(minutes if minutes > self.now.minutes else minutes + MINUTES_A_DAY)
        return cast

    @staticmethod
    def _required(fields: Mapping[str, Any], name: str, labels: Sequence[str]) -> str:
        if (position := optional(fields, name, [label.replace('"', "'") for label in labels])) is None:
            raise Invalid(f'"{name}" was {NONE}, and that choice needs it')
        return labels[position]
