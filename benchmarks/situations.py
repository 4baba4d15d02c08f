"""Puts the situations of situations.toml to a model, each with its whole menu in shuffled order.

python -m benchmarks.situations [--only tuning|held-out]
"""

import argparse
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from pydantic import BaseModel

from benchmarks.bench import require_model, scratch, verdict
from engine.mind import instinct
from engine.mind.consult import consult, request_for
from engine.mind.context import Gatherer
from engine.mind.kinds import Means
from engine.rules.society import encounters, facts
from engine.rules.tool import Option
from engine.rules.view import Summons, View
from engine.rulesets.neighbourhood.ruleset import Neighbourhood
from engine.state.clock import TimeOfDay
from engine.state.resident import Resident
from engine.state.tick import Tick
from engine.state.world import Channel, Happening, Matter, Message, Promise
from engine.turns.act import Acting
from engine.turns.speak import Speaking
from mohalla import Town, new_town

HELD_OUT = 15
AT_EASE = {"place": "chai", "hunger": 10, "energy": 70, "mood": 55, "coins": 1500, "ties": {}}


class Situation(BaseModel, extra="forbid"):
    """Each `due` counts ticks from now."""

    who: str
    sensible: list[str]
    """Names of tools, or else words of a label."""
    at: TimeOfDay = 11 * 60
    trigger: str = ""
    state: dict[str, Any] = {}
    """The fields of the resident that differ from AT_EASE."""
    promise: dict[str, Any] = {}
    festival: dict[str, str] = {}
    fact: dict[str, Any] = {}
    """Something that the resident knows, and that the matter is about."""
    talk: dict[str, str] = {}
    """Whom they are `with`, and what was just `said` to them."""
    matter: dict[str, Any] = {}

    def allows(self, option: Option) -> bool:
        return any(
            answer == option.action.name or (" " in answer and answer in option.label) for answer in self.sensible
        )


@dataclass(frozen=True)
class Mark:
    model: bool
    instinct: bool
    chance: float
    valid: bool


def situations() -> dict[str, Situation]:
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Situation.model_validate(fields) for name, fields in written.items()}


def held_out() -> set[str]:
    """Drawn by lot. Do not look at these while changing a prompt: use --only tuning."""
    return set(Random(0).sample(sorted(situations()), HELD_OUT))


def stage(town: Town, situation: Situation) -> tuple[View, Summons]:
    world, who = town.engine.world.model_copy(deep=True), situation.who
    world.tick = next(t for t in range(1, world.clock.ticks_a_day + 1) if world.clock.at(t).minute == situation.at)
    world.residents[who] = Resident.model_validate(world.residents[who].model_dump() | AT_EASE | situation.state)
    world.promises, tick = {}, Tick(world, town.engine.town)
    if terms := situation.promise:
        world.promises[1] = Promise.model_validate(terms | {"id": 1, "due": world.tick + terms["due"]})
    if festival := situation.festival:
        world.happenings[festival["name"]] = Happening.model_validate(festival | {"event": 1, "until": world.tick + 8})
    if not situation.talk:
        world.residents[who].trigger = situation.trigger
        world.residents[who].trigger_event = next(iter(world.promises), None)
        return View(tick, who), Summons(who, "act", situation.trigger)
    other, place = situation.talk["with"], world.residents[who].place
    world.residents[other].place, tick = place, Tick(world, town.engine.town)
    with world.lock:
        encounters.start(tick, who, other, Channel(kind="place", name=place), "was addressed")
    task = world.tasks[world.last_task]
    if terms := situation.matter:
        known = situation.fact
        with world.lock:
            fact = facts.arise(tick, known["kind"], known["about"], known["text"], [who]).id if known else None
        task.matter = Matter.model_validate(terms | {"fact": fact, "due": world.tick + terms.get("due", 0)})
        line = Message(id=0, author=other, act="chat", words=situation.talk["said"], heard_by=[who, other])
        world.conversations[task.conversation].messages.append(line)
    return View(tick, who, task), Summons(who, "speak", "", task=task)


def put(town: Town, name: str, situation: Situation) -> tuple[Mark, str]:
    """Only the first reply counts, and one that is not valid is not sensible."""
    view, summons = stage(town, situation)
    store, rules, luck = town.store, Neighbourhood(), Random(name)
    menu = rules.menu(view)
    luck.shuffle(menu)
    right = [situation.allows(option) for option in menu]
    if all(right) or not any(right):
        raise ValueError(f"{name} tests nothing, with the menu {[option.label for option in menu]}")
    gatherer = Gatherer(store.folder, store.minds, store.archive, rules.briefing, town.models, print)
    question = (Speaking if summons.task else Acting)(Means(rules, gatherer, set())).put(view, summons, menu)
    request = replace(request_for(question.context, question.form, [], None), seed=luck.randrange(2**28))
    outcome = town.wait_for(consult(town.models, store, 0, 0, question.form, request))
    answer = outcome.answer if outcome else None
    choice = answer.choice if answer else None
    by_instinct = situation.allows(max(instinct.shortlist(view, menu), key=lambda option: option.appeal))
    mark = Mark(choice is not None and right[choice], by_instinct, sum(right) / len(menu), answer is not None)
    if answer and choice is not None:
        return mark, f"{menu[choice].label} (of {len(menu)}): {answer.words}"
    return mark, str(outcome.attempt.fault if outcome else "no model is in use")


def run(only: str | None = None) -> Iterator[str]:
    marks: dict[str, list[Mark]] = {"tuning": [], "held-out": []}
    with scratch() as folder, Town(new_town(folder / "town")) as town:
        yield f"on {require_model(town)}"
        # One resident's together, for the prompt cache.
        for name, situation in sorted(situations().items(), key=lambda named: named[1].who):
            if (part := "held-out" if name in held_out() else "tuning") == (only or part):
                mark, reply = put(town, name, situation)
                marks[part].append(mark)
                yield f"  {'right' if mark.model else 'WRONG'} {name}: {reply}"
    for part, scored in (*marks.items(), ("all", [*marks["tuning"], *marks["held-out"]])):
        if scored:
            model, own, chance, valid = map(sum, zip(*(vars(mark).values() for mark in scored), strict=True))
            figures = f"{part}: of {len(scored)}, model {model}, instinct {own}, chance {chance:.1f}; {valid} valid"
            yield figures + verdict(model >= 0.8 * len(scored))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["tuning", "held-out"])
    for line in run(parser.parse_args().only):
        print(line, flush=True)
