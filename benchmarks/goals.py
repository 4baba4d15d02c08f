"""Puts the goals of goals.toml to the plain reader and then to a model, and counts those that get a wrong kind."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import require_model, scratch
from engine.mind.consult import consult, request_for
from engine.rules.lives import goals
from engine.rules.view import Summons, View
from engine.state.tick import Tick
from engine.turns.wants import Reading, ReadingAGoal
from mohalla import Town, new_town

OWNER = "ines"


def run() -> Iterator[str]:
    cases, marks = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")), Counter[str]()
    with scratch() as folder, Town(new_town(folder / "town", "marea")) as town:
        yield f"on {require_model(town)}"
        view, turn = (
            View(Tick(town.store.archive.world(), town.engine.town), OWNER),
            ReadingAGoal(town.engine.minds.means),
        )
        for goal, right in cases.items():
            reader, plain = "plain", next(goals.read_plainly(view, goal), None)
            kind = goals.draft_for(view, goal, *plain, "plain").kind if plain else "own"
            if not plain:
                reader, question = "model", turn.gather(view, Summons(OWNER, "goal", goal))
                request = request_for(question.context, question.form, [], None)
                asked = town.wait_for(consult(town.models, town.store, 0, 0, question.form, request))
                if asked and isinstance(read := asked.answer, Reading) and read.sense:
                    roles = goals.roles_for(view, read.sense, read.roles or {})
                    kind = goals.draft_for(view, goal, read.sense, roles, "model").kind
            mark = "right" if kind in right else "left own" if kind == "own" else "WRONG"
            marks[f"{reader}, {mark}"] += 1
            if mark == "WRONG":
                yield f"  {reader} took “{goal}” for {kind}"
    yield from (f"{mark}: {count}" for mark, count in sorted(marks.items()))
