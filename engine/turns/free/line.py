"""A line in free mode. The words come first, and the same reply declares what they did."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.mind.replies.answers import Answer, Invalid
from engine.mind.replies.forms import ChoiceForm, ReplyForm, amount, checked, none_or, optional, phrase
from engine.mind.replies.line_content import MoneyWords
from engine.rules.effect import Effect
from engine.rules.lives import scenes
from engine.rules.lives.deeds import Deed, SomethingElse
from engine.rules.lives.effects.knowledge import Reveal
from engine.rules.lives.effects.money import Give, PromiseToPay
from engine.rules.lives.effects.undertakings import Promise
from engine.rules.lives.intentions import LookFor
from engine.rules.lives.spoken_moves import MakeMove
from engine.rules.scope import OUTSIDE
from engine.rules.society.claims import Claim, Retract
from engine.rules.society.declared import Declared, Unfilled
from engine.rules.society.promises import KEEP_MY_WORD
from engine.rules.society.smalltalk import Chat, can_just_talk
from engine.rules.society.speech import Speech, speech
from engine.rules.tool import Option, Tool
from engine.rules.view import Turn, View
from engine.state.basics.clock import MINUTES_A_DAY, WEEKDAYS, Clock, GameTime
from engine.state.basics.sums import exact, figures_in
from engine.turns.free.referee import DEED_CHARACTERS, SOMETHING_ELSE, Brief, Proposal
from engine.turns.intent import Intent

LINE_CHARACTERS, ABOUT_CHARACTERS, MOST_SENTENCES = 300, 120, 20
EVERYBODY = "everybody here"
_SUMS = ("sum", "pays", "promises")


def menu_for(view: View) -> list[Option]:
    """Every line that is possible, however unlikely instinct finds it. To just talk comes first."""
    kinds = sorted(speech.values(), key=lambda kind: (kind is not Chat, kind.name))
    menu = [option for kind in kinds for option in (kind.possible if issubclass(kind, Speech) else kind.options)(view)]
    menu += [Option(SOMETHING_ELSE, SomethingElse(), 0)] * can_just_talk(view)
    return list({(label := it.label.replace('"', "'")): replace(it, label=label) for it in menu}.values())


def effects_besides(turn: Turn, line: Tool, declared: Declared, deed: Deed | None) -> list[Effect]:
    """What a line does in passing: it lets a fact out, hands over coins, or makes a promise."""
    me, other = turn.id, turn.other
    # The sum of an offer or a deed moves with that, or not at all.
    elsewhere = [line.cast.get("coins") if isinstance(line, MakeMove) else None, *(deed.sums if deed else ())]
    pays, promises = (0 if coins in elsewhere else coins for coins in (declared.pays, declared.promises))
    pays -= line.spends(turn) if pays and isinstance(line, Speech) else 0
    days = turn.world.clock.at(declared.due).day - turn.now.day if declared.due else 0
    return [
        *([Reveal(who=me, fact=declared.fact)] if declared.fact is not None else []),
        *([Give(giver=me, receiver=other, coins=pays)] if pays > 0 else []),
        *([PromiseToPay(by=me, to=other, coins=promises, days=days, in_all=True)] if promises else []),
        *([_vow(turn, declared)] if declared.vow and not (deed and deed.asked) else []),
        *(
            [LookFor(who=me, whom=declared.then_see, why=f"you decided to, just after saying: “{turn.words}”")]
            if declared.then_see and not (declared.then_see == other and other in turn.company)
            else []
        ),
    ]


def _turned(line: Tool, to: str) -> Tool:
    """The same line for somebody else, if nothing in it belongs to the one whom it was offered for."""
    if isinstance(line, MakeMove) and line.blanks is not None and "place" not in line.cast:
        return line.model_copy(update={"cast": line.cast | {"other": to}, "ambition": None})
    if not isinstance(line, Chat | Claim | Retract):
        raise Invalid('that choice cannot be said "to" somebody else; just talk to them first')
    return line


def _vow(turn: Turn, declared: Declared) -> Promise:
    whom = OUTSIDE if declared.vow_to_tell == turn.other else declared.vow_to_tell
    move = KEEP_MY_WORD if declared.vow_to_tell else ""
    return Promise(by=turn.id, to=turn.other, what=declared.vow, whom=whom, move=move, time=declared.vow_due)


@dataclass(frozen=True)
class FreeLineForm(ReplyForm):
    """`due_at` is the minute at which loans fall due."""

    menu: Sequence[Option]
    line: ChoiceForm
    brief: Brief
    clock: Clock
    now: GameTime
    due_at: int
    others: Mapping[str, str]
    """The ids of those who could be turned to, by name."""
    money: MoneyWords
    speaker: str
    prompt: str = ""

    @property
    def max_tokens(self) -> int:
        return 400 + 120 * self.line.has_subtitle

    @classmethod
    def of(cls, view: View, menu: Sequence[Option], *, has_subtitle: bool = False) -> "FreeLineForm":
        world = view.world
        line = ChoiceForm([it.label for it in menu], "words", characters=LINE_CHARACTERS, sentences=MOST_SENTENCES)
        line = replace(line, has_subtitle=has_subtitle)
        others = {world.name(who): who for who in scenes.others_to_turn_to(view)}
        due_at, money = view.config.society.loan_due_at, MoneyWords.of(view.config)
        return cls(menu, line, Brief.of(view), world.clock, view.now, due_at, others, money, world.name(view.id))

    def fields(self) -> dict[str, Any]:
        coins = amount(fractions=self.brief.bounds.has_small_change)
        days = {"today": 0, "tomorrow": 1} | {WEEKDAYS[(self.now.day - 1 + ahead) % 7]: ahead for ahead in range(2, 8)}
        days |= {WEEKDAYS[self.now.day % 7]: 1}
        listener = {name: None for name, who in self.brief.people.items() if who == self.brief.bounds.listener}
        spoken = self.line.fields()
        choice = spoken.pop("choice")
        declared = {
            "to": none_or({**listener, **self.others, EVERYBODY: EVERYBODY}),
            **{"about": phrase(ABOUT_CHARACTERS), "sum": coins},
            "person": none_or({name: name for name in self.brief.people} | {self.speaker: None}),
            "place": none_or(self.brief.places),
            **{"day": none_or(days), "hour": phrase(8)},
            **{"tells": self.brief.bounds.tells_field, "pays": coins, "promises": coins},
            **{"vow": phrase(ABOUT_CHARACTERS), "vow_to_tell": none_or(self.brief.people)},
            **{"then_see": none_or(self.brief.people), "deed": phrase(DEED_CHARACTERS)},
            "parting": checked(lambda value, name: value is True, type="boolean"),
        }
        left_out = () if self.brief.bounds.has_money else _SUMS
        return {**spoken, "choice": choice} | {
            name: optional(it) for name, it in declared.items() if name not in left_out
        }

    def answer(self, given: Any) -> Answer:
        spoken, bounds = self.line.answer(given), self.brief.bounds
        words, chosen = f"{spoken.words} {spoken.subtitle} {given.about}", self.menu[given.choice].action
        declared, is_a_deed = self._declared(given), isinstance(chosen, SomethingElse)
        to = "" if given.to == EVERYBODY else given.to or ""
        if is_a_deed:
            chosen = Chat()
        else:
            for text in (spoken.words, spoken.subtitle):
                self._check_sums(text, declared, self.menu[given.choice].label)
        try:
            line = (self._confession(chosen, declared) or chosen) if isinstance(chosen, Chat) else chosen
            line = _turned(line, to) if to else line
            line = line.filled(declared) if isinstance(line, Speech) else line
        except Unfilled as unfilled:
            raise Invalid(str(unfilled)) from unfilled
        concerns = (declared.person, to, *bounds.may_be_named_in(f"{words} {given.vow}"))
        intent = Intent(spoken.words, spoken.choice, concerns=concerns, line=line, declared=declared, to=to)
        intent = replace(intent, subtitle=spoken.subtitle)
        return Proposal.of(intent, given.deed, self.brief, declared.fact) if is_a_deed else intent

    def _declared(self, given: Any) -> Declared:
        bounds, midnight = self.brief.bounds, (self.now.day - 1) * MINUTES_A_DAY
        sums: dict[str, Any] = {name: getattr(given, name) for name in _SUMS if bounds.has_money}
        if sums.get("pays", 0) > bounds.coins:
            raise Invalid(f"it handed over {given.pays}, and you have only {bounds.coins}")
        time = self._time(given.hour, midnight + (given.day or 0) * MINUTES_A_DAY)
        due = 0 if given.day is None else midnight + max(1, given.day) * MINUTES_A_DAY + self.due_at
        return Declared(
            purse=bounds.coins,
            about=given.about,
            **sums,
            person=self.brief.people.get(given.person, ""),
            person_name=given.person or "",
            place=given.place or "",
            time=time,
            due=self.clock.tick_of(due) if due else 0,
            fact=given.tells,
            claim=bounds.facts.get(given.tells, ""),
            is_aloud=given.to == EVERYBODY,
            is_parting=given.parting,
            then_see=given.then_see or "",
            vow=given.vow,
            vow_to_tell=given.vow_to_tell or "",
            vow_due=time or (0 if given.day is None else self._time("21:00", midnight + given.day * MINUTES_A_DAY)),
        )

    def _time(self, hour: str, midnight: int) -> int:
        """The tick of the next such time of day, or 0 if it is none."""
        try:
            clock = datetime.time.fromisoformat(hour.zfill(5))
        except ValueError:
            return 0
        minutes = midnight + 60 * clock.hour + clock.minute
        return self.clock.tick_of(minutes if minutes > self.now.minutes else minutes + MINUTES_A_DAY)

    def _check_sums(self, words: str, declared: Declared, label: str) -> None:
        """Nothing is booked from the words, so a sum in them must be a declared one, or one that the speaker knew."""
        stated = {declared.sum, declared.pays, declared.promises} - {0}
        named = set(map(exact, self.money.sums_in(words)))
        is_accounted_for = named & stated if stated else named <= set(figures_in(self.prompt))
        if named and not self.brief.bounds.has_money:
            raise Invalid('"words" named a price, and nothing here is bought or sold')
        if named and not is_accounted_for and not named <= set(figures_in(label)):
            raise Invalid(
                f'"words" named {max(named)}, which is not what you declared. Put it in "pays" if you hand it over, '
                'in "promises" if you promise it, and else in "sum"'
            )

    def _confession(self, talk: Chat, declared: Declared) -> MakeMove | None:
        """To tell one's own secret is to confess it, whatever the reply calls it."""
        is_their_own = declared.fact in self.brief.bounds.own_secrets
        moves = (option.action for option in self.menu if is_their_own and isinstance(option.action, MakeMove))
        move = next((it for it in moves if it.cast.get("fact") == declared.fact and it.blanks == ()), None)
        return move and move.model_copy(update={"aside": talk.aside})
