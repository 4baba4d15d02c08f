"""Puts the dilemmas of situations.toml to a model in guided mode, and scores the choice and whether the words carry it.

python -m benchmarks.situations [--only tuning|held-out] [NAME ...]
"""

import argparse
import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import astuple, dataclass
from pathlib import Path
from random import Random
from typing import Any

import tomlkit
from pydantic import BaseModel

from benchmarks.bench import require_model, scratch, verdict
from engine.llm.prompting import Prompting
from engine.mind.consult import consult, request_for
from engine.mind.kinds import Decision
from engine.mind.prompting.context import Context
from engine.mind.replies.answers import Answer, Form
from engine.mind.replies.own_words import Voices
from engine.mind.without_model import instinct
from engine.rules.action import Action, perform
from engine.rules.lives import moves, spoken_moves
from engine.rules.lives.effects.money import PromiseToPay
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.scope import Scope
from engine.rules.society import encounters, facts, smalltalk, ties
from engine.rules.society.speech import Speech
from engine.rules.tool import Option
from engine.rules.view import Summons, Turn, View
from engine.state.circumstances import Cast
from engine.state.records import Receipts
from engine.state.tick import Tick
from engine.state.world import Channel
from engine.talk import tasks
from engine.turns.guided_line import find_the_words
from engine.turns.speak import Speaking
from mohalla import Town, new_town

PLACE, ELEVEN_ON_DAY_3 = "chai", 205


class Dilemma(BaseModel, extra="forbid"):
    """`who` meets the `other`, and either answers a move that is `put` to them or opens with one of the `options`.

    Each move has its name and its roles. A `time` counts ticks from now.
    """

    who: str
    other: str
    sensible: dict[str, str]
    """The answers or moves that count as right, each with the kind of words that carry it."""
    put: dict[str, Any] = {}
    options: list[dict[str, Any]] = []
    coins: int = 2000
    notes: list[str] = []
    """Lines of memory.md."""
    earlier: list[tuple[str, str]] = []
    """A talk from that morning: each line's speaker and words."""
    fact: dict[str, str] = {}
    owes: dict[str, Any] = {}
    grudge: str = ""
    held_out: bool = False
    """Do not look at these while changing a prompt: use --only tuning."""

    @property
    def part(self) -> str:
        return "held-out" if self.held_out else "tuning"


class Dilemmas(BaseModel):
    carries: dict[str, str]
    dilemmas: dict[str, Dilemma]

    @classmethod
    def read(cls) -> "Dilemmas":
        return cls.model_validate(tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")))


@dataclass(frozen=True)
class Mark:
    sensible: bool
    carried: bool
    usable: bool
    instinct: bool
    chance: float


def clean_slate(folder: Path) -> Path:
    """Gurgaon without the debts and grudges that it opens on."""
    settings = new_town(folder) / "world/town.toml"
    tables = tomlkit.parse(settings.read_text(encoding="utf-8"))
    del tables["opening"]
    settings.write_text(tomlkit.dumps(tables), encoding="utf-8")
    return folder


def stage(town: Town, dilemma: Dilemma) -> tuple[View, list[Option]]:
    """In a copy of the world. Nothing is committed."""
    world, who, other = town.engine.world.model_copy(deep=True), dilemma.who, dilemma.other
    world.tick, world.residents[who].coins, world.residents[other].coins = ELEVEN_ON_DAY_3 - 4, dilemma.coins, 2000
    (town.folder / "agents" / who / "memory.md").write_text("\n".join(dilemma.notes), encoding="utf-8")
    for resident in (who, other):
        world.residents[resident].place, world.residents[resident].hunger = PLACE, 35
    tick = Tick(world, town.engine.town)
    tick.on_a_model = lambda resident: True
    with world.lock:
        if dilemma.owes:
            perform(tick, Action([PromiseToPay(**dilemma.owes, days=1)]))
        if dilemma.grudge:
            ties.offend(tick, who, other, dilemma.grudge, None, 0.2)
        for speaker, words in dilemma.earlier:
            listener = next(one for one, _ in dilemma.earlier if one != speaker)
            _say(_facing(tick, speaker, listener), smalltalk.Chat(subject=""), words)
            tasks.sweep(tick, lambda tick, task: False)
        world.tick, people = ELEVEN_ON_DAY_3, dict[str, str | int]()
        if known := dilemma.fact:
            knowers = [known["about"], other if dilemma.put else who]
            people["fact"] = facts.arise(tick, "secret", known["about"], known["text"], knowers).id
        if not dilemma.put:
            view = _facing(tick, who, other)
            return view, [_opening(view, {"actor": who, "other": other, **people}, it) for it in dilemma.options]
        asker = _facing(tick, other, who)
        put = _opening(asker, {"actor": other, "other": who, **people}, dilemma.put).action
        assert isinstance(put, Speech)
        _say(asker, put, dilemma.put["words"])
    view = View(tick, who, world.tasks[world.last_task])
    return view, [*spoken_moves.AnswerMove.options(view), *smalltalk.Leave.options(view)]


def _facing(tick: Tick, speaker: str, listener: str) -> View:
    together = {speaker, listener} <= set(tick.present(PLACE))
    channel = Channel(kind="place", name=PLACE) if together else Channel(kind="call")
    encounters.start(tick, speaker, listener, channel, "was staged", private=True)
    return View(tick, speaker, tick.world.tasks[tick.world.last_task])


def _say(view: View, line: Speech, words: str) -> None:
    """Unchecked, since a dilemma is put whether or not the rules would have offered it."""
    turn = Turn(view.tick, Summons(view.id, "speak", "", task=view.task), words, "model")
    line.before_effects(turn)
    line.after_effects(turn)


def _opening(view: View, people: Cast, written: dict[str, Any]) -> Option:
    move = repertoire_of(view.town).moves[written["move"]]
    cast = people | {role: value for role, value in written.items() if role not in ("move", "words")}
    cast |= {"time": view.world.tick + written["time"]} if "time" in written else {}
    scope, action = Scope(view, cast, None, move.name), spoken_moves.MakeMove(move=move.name, cast=cast)
    return moves.option_for(move, move.step, scope, action, move.step.appeal(scope) or 0)


def _name(option: Option) -> str:
    return "walk_away" if isinstance(option.action, smalltalk.Leave) else option.action.family


def put(town: Town, name: str, written: Dilemmas) -> tuple[Mark, str]:
    """Only the first reply counts, and one that is not usable is not sensible."""
    dilemma = written.dilemmas[name]
    view, menu = stage(town, dilemma)
    Random(name).shuffle(menu)
    right = [_name(option) in dilemma.sensible for option in menu]
    if all(right) or sum(right) != len(dilemma.sensible):
        raise ValueError(f"{name} does not fit its menu, {[_name(option) for option in menu]}")
    question = Speaking(town.engine.minds.means).guided(view, menu)
    voices, faults = Voices(view.soul.name, [soul.name for soul in view.town.souls.values()]), list[str]()

    async def ask(context: Context, form: Form) -> Answer | None:
        outcome = await consult(town.models, town.store, 0, 0, form, request_for(context, form, [], None), voices)
        faults.append((outcome.attempt.fault or "") if outcome else "no model is in use")
        return outcome.answer if outcome else None

    by_instinct = _name(max(instinct.shortlist(view, menu), key=lambda option: option.appeal)) in dilemma.sensible
    if advised := town.wait_for(ask(question.context, question.form)):
        town.wait_for(find_the_words(decision := Decision(question, advised, Receipts()), ask))
    if any(faults):
        return Mark(False, False, False, by_instinct, sum(right) / len(menu)), faults[-1]
    answer = decision.answer
    chosen = menu[answer.choice or 0]
    cue = written.carries.get(dilemma.sensible.get(_name(chosen), ""))
    carried = bool(cue and re.search(cue, answer.words.casefold().replace("’", "'"))) and not getattr(
        answer, "unsaid", ()
    )
    return Mark(
        cue is not None, carried, True, by_instinct, sum(right) / len(menu)
    ), f"{chosen.label}: “{answer.words}”"


def run(only: str | None = None, names: Collection[str] = ()) -> Iterator[str]:
    written, marks = Dilemmas.read(), dict[str, list[Mark]]()
    with scratch() as folder, Town(clean_slate(folder / "town")) as town:
        yield f"on {require_model(town)}"
        town.models.prompting = {"": Prompting(has_a_model=True, freedom="guided")}
        # One resident's together, for the prompt cache.
        for name in sorted(names or written.dilemmas, key=lambda name: written.dilemmas[name].who):
            if (part := written.dilemmas[name].part) == (only or part):
                mark, reply = put(town, name, written)
                marks.setdefault(part, []).append(mark)
                yield f"  {'right' if mark.carried else 'UNSAID' if mark.sensible else 'WRONG'} {name}: {reply}"
    for part, scored in sorted(marks.items()):
        sensible, carried, usable, own, chance = map(sum, zip(*map(astuple, scored), strict=True))
        figures = f"{part}, of {len(scored)}: sensible {sensible}, instinct {own}, chance {chance:.1f}"
        yield figures + verdict(sensible >= 0.75 * len(scored))
        yield f"  words that carry a sensible choice, by a word list: {carried}" + verdict(carried >= 0.85 * sensible)
        yield f"  usable first replies: {usable}" + verdict(usable >= 0.98 * len(scored))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["tuning", "held-out"])
    parser.add_argument("names", nargs="*", metavar="NAME")
    options = parser.parse_args()
    for line in run(options.only, options.names):
        print(line, flush=True)
