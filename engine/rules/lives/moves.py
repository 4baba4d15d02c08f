"""Which moves a resident could make now, and what comes of making one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from engine.rules import standing
from engine.rules.effect import Effect, Warrant, first_obstacle
from engine.rules.formulas import Run
from engine.rules.lives.repertoire import Move, MovePart, Roles, repertoire_of
from engine.rules.scope import Scope, template
from engine.rules.tool import Option, Tool
from engine.rules.view import OUT_OF_CHARACTER, View
from engine.state.basics.sums import is_exact
from engine.state.circumstances import Ambition, Cast
from engine.state.events import Act
from engine.state.repertoire import Tag
from engine.state.world import WorldState

WAYS_TO_FILL_A_ROLE = 3
SERVES_AN_AMBITION, AS_ITS_DEADLINE_NEARS, THE_FIRST_STEP = 0.15, 0.3, 0.5
"""Appeal that a move gains."""
WON = "won"
OFFER = "offer"
"""The role that holds an offer's id, in the move by which a deed is put to the one who must agree to it."""


class MoveMade(Act):
    """How a move came out. `answer` is empty for one that takes none."""

    diary = False

    to: str | None
    move: str
    answer: str
    cast: Cast
    ambition: int | None
    phrase: str = ""
    headline: str
    drama: float
    face: str | None
    told: str = Field(exclude=True)
    roles: Cast = Field(exclude=True)
    marks: list[str] = Field(exclude=True)
    """The marks that it adds to the ambition that it serves."""
    result: str = Field(default="", exclude=True)
    """Its sentence in the actor's own voice, which goes into their plan as the result."""

    def template(self) -> str:
        return self.told

    def parties(self) -> list[str]:
        return [self.actor, *filter(None, [self.to])]

    def diarists(self) -> list[str]:
        return [] if self.to else [self.actor]

    def importance(self) -> int:
        """A spoken move has no weight of its own, because its lines are remembered."""
        return 0 if self.to else round(self.drama)

    def keys(self) -> list[str]:
        return [f"ambition:{self.ambition}"] if self.ambition else []

    def apply(self, world: WorldState) -> None:
        if ambition := world.ambitions.get(self.ambition or 0):
            ambition.last_event = self.id
            ambition.marks |= {mark: ambition.marks.get(mark, 0) + 1 for mark in self.marks}
        world.residents[self.actor].note_result(self.move, self.to or "", self.result)


@dataclass(frozen=True, slots=True)
class Prospect:
    """One way to make one move."""

    move: Move
    scope: Scope
    appeal: float

    @property
    def fields(self) -> dict[str, Any]:
        """The fields by which a tool names this way of making the move."""
        return {"move": self.move.name, "cast": self.scope.cast, "ambition": self.scope.aim and self.scope.aim.id}

    def option(self, action: Tool, bonus: float = 0) -> Option:
        return option_for(self.move, self.move.step, self.scope, action, self.appeal + bonus)


class OnAMove(Tool, frozen=True):
    """A tool that stands for one way to make a `move`."""

    move: str
    cast: Cast
    ambition: int | None = None

    @property
    def family(self) -> str:
        return self.move

    def prospect(self, view: View) -> Prospect | None:
        return still_possible(view, self.move, self.cast, self.ambition)


def option_for(move: Move, step: MovePart, scope: Scope, action: Tool, appeal: float) -> Option:
    topic = step.mark.replace(".", "/") if move.built_in else "own"
    label, slots = scope.fill(step.table.phrase), scope.slots()
    if "time" in scope.cast:
        # Given "Monday 19:00" on a Monday, a small model says "tomorrow".
        label = label.replace(scope.fill("{time}"), slots["time"])
    return Option(label, action, appeal, slots, topic, step.table.lines)


def prospects(
    view: View, moves: Sequence[Move], other: str = "", aims: Sequence[Ambition] | None = None
) -> Iterator[Prospect]:
    """Each way to make one of `moves` towards the `other`, or alone, that serves one of `aims` or none."""
    aims = view.world.ambitions_of(view.id) if aims is None else aims
    people: Cast = {"actor": view.id, "other": other} if other else {"actor": view.id}
    towards, all_are_adults = f"/{other}", not view.protected and view.town.souls[other or view.id].is_adult
    on_hold = {key.removesuffix(towards) for key in view.me.on_hold if key.endswith(towards)}
    kinds, alone = {aim.kind for aim in aims}, not other
    # Most moves are ruled out at a glance, so those checks share one scope.
    glance = Scope(view, people)
    for move in moves:
        if move.alone != alone or move.name in on_hold:
            continue
        if (move.is_romantic or not all_are_adults) and not suits(view, move, other):
            continue
        served = () if kinds.isdisjoint(move.table.serves) else [aim for aim in aims if _serves(move, aim, other)]
        if served and move.table.discloses and not all_are_adults:
            served = [aim for aim in served if not repertoire_of(view.town).kinds[aim.kind].table.romantic]
        seen = []
        for aim in (*served, None):
            glance.aim, glance.move = aim, move.name
            if _all_hold(move.at_a_glance, glance):
                for way in filled(Scope(view, people, aim, move.name), move.roles):
                    if way.cast not in seen and (found := _weighed(move, way)):
                        seen.append(way.cast)
                        yield found


def _all_hold(conditions: Sequence[Run], scope: Scope) -> bool:
    for holds in conditions:  # noqa: SIM110 (a tick asks this a thousand times, and a generator doubles the cost)
        if not holds(scope):
            return False
    return True


def still_possible(view: View, name: str, cast: Cast, ambition: int | None) -> Prospect | None:
    """Finds a planned move again, with its sums and times as they would be now. None if it is no longer open."""
    move, other = repertoire_of(view.town).moves.get(name), str(cast.get("other", ""))
    if move is None or (other and other not in view.world.residents):
        return None
    if OFFER in cast:
        return Prospect(move, Scope(view, cast, None, name), 1) if cast[OFFER] in view.world.offers else None
    aims = [aim for aim in view.world.ambitions_of(view.id) if aim.id == ambition]
    ways = list(prospects(view, [move], other, aims))
    alike = [way for way in ways if all(way.scope.cast[role] == cast.get(role) for role in _lasting(way.scope.cast))]
    return next((way for way in alike if way.scope.cast == cast), alike[0] if alike else None)


def _lasting(cast: Cast) -> list[str]:
    return [role for role in cast if role not in ("coins", "time") and not (role == "place" and "time" in cast)]


def filled(scope: Scope, roles: Roles, most: int = WAYS_TO_FILL_A_ROLE) -> Iterator[Scope]:
    if not roles:
        yield scope
        return
    role, find = roles[0]
    found = find(scope)
    values = found if isinstance(found, list) else [found]
    taken = [scope.cast.get(name) for name in ("actor", "other")] if role in ("other", "third") else []
    for value in [value for value in values if value and value not in taken][:most]:
        if role in ("coins", "time"):
            value = _named_sum(scope, value) if role == "coins" else int(value)
        if value:
            yield from filled(Scope(scope.view, {**scope.cast, role: value}, scope.aim, scope.move), roles[1:], most)


def _named_sum(scope: Scope, coins: float) -> float:
    """A sum that has been worked out is rounded as people would name it. A debt or a price is exact."""
    return max(0, coins) if is_exact(coins) else scope.view.town.rounded(coins)


def is_open_to(step: MovePart, scope: Scope) -> bool:
    """Whether a move's or an answer's conditions hold, the speaker knows its fact, and its effects can happen."""
    if not _all_hold(step.when, scope):
        return False
    if step.tells_fact and scope.cast["fact"] not in scope.view.me.beliefs:
        return False
    consenting, due = {str(scope.cast["actor"]), scope.view.id}, int(scope.cast.get("time", 0))
    return first_obstacle(Warrant(scope.view.tick, None, consenting, (), due), effects_of(step, scope)) is None


def effects_of(step: MovePart, scope: Scope) -> list[Effect]:
    """The effects of a move or an answer. One that names what is not there, such as a missing partner, is left out."""
    return [effect for make in step.effects if (effect := make(scope))]


def begin(move: Move, scope: Scope) -> None:
    """Notes that a move has been tried, so that it rests before it is tried again."""
    rest(scope.view, move, other := str(scope.cast.get("other", "")))
    if scope.aim:
        scope.aim.marks[move.name] = scope.aim.marks.get(move.name, 0) + 1
        if move.table.discloses and other and other not in scope.aim.known_by:
            scope.aim.known_by.append(other)


def rest(view: View, move: Move, other: str) -> None:
    ticks = round(move.table.rest_days * view.world.clock.ticks_a_day)
    view.me.on_hold[f"{move.name}/{other}"] = view.world.tick + max(ticks, view.world.clock.ticks(60))


def account_of(move: Move, step: MovePart, scope: Scope, ambition: int | None) -> MoveMade:
    """The event, still to be recorded, that tells how a move came out."""
    tick, table, actor = scope.view.tick, step.table, str(scope.cast["actor"])
    made = MoveMade(
        actor=actor,
        to=str(scope.cast.get("other", "")) or None,
        move=move.name,
        answer=step.mark.partition(".")[2],
        cast=scope.cast,
        ambition=ambition,
        phrase=scope.fill(move.table.phrase),
        headline=scope.fill(tick.chance(actor, "headline").choice(table.headlines)) if table.headlines else "",
        drama=table.drama,
        face=table.face,
        told=template(table.told),
        roles=scope.roles(),
        marks=[*[step.mark] * (step is not move.step), *[WON] * table.wins],
    )
    made.result = tick.in_own_words(actor, made)
    return made


def suits(view: View, move: Move, other: str) -> bool:
    """Whether the ages and the kinship of those in the scene allow a move."""
    town = view.town
    if move.is_romantic:
        return not view.protected and (not other or standing.may_love(town, view.id, other))
    if move.is_an_outing and other and not standing.may_be_alone(town, view.id, other):
        return False
    return move.table.children or not (view.soul.is_child or (other and town.souls[other].is_child))


def served_by(move: Move, scope: Scope) -> int | None:
    """An ambition of the speaker's that this move, with these roles, would serve."""
    view, things = scope.view, {role: scope.cast[role] for role in ("fact", "place") if role in scope.cast}
    aims = (aim for aim in view.world.ambitions_of(view.id) if _serves(move, aim, view.other))
    return next((aim.id for aim in aims if all(aim.cast.get(role, it) == it for role, it in things.items())), None)


def _serves(move: Move, aim: Ambition, other: str) -> bool:
    theirs = move.table.toward != "their person" or aim.cast.get("other", other) == other
    # One that has been won ends only with the tick, and the scene may go on until then.
    return aim.kind in move.table.serves and theirs and WON not in aim.marks


def tags_of(move: Move, step: MovePart) -> tuple[Tag, ...]:
    """In a romantic move, the move itself is romance, and so is any answer that does not rebuff it."""
    is_a_yes = step is move.step or getattr(step.table, "leaves", "") not in ("rebuffed", "over")
    return (*step.table.tags, "romance") if move.is_romantic and is_a_yes else step.table.tags


def reluctance(move: Move, step: MovePart, scope: Scope) -> float:
    """The appeal that a move or an answer loses if it would cross one of its chooser's lines."""
    view = scope.view
    is_shunned = step is move.step and scope.cast.get("other") in view.avoided
    return OUT_OF_CHARACTER if is_shunned or (view.soul.front.never and view.crosses(tags_of(move, step))) else 0


def _weighed(move: Move, scope: Scope) -> Prospect | None:
    if not is_open_to(move.step, scope):
        return None
    drive = SERVES_AN_AMBITION + AS_ITS_DEADLINE_NEARS * scope.aim.pressure(scope.view.world.tick) if scope.aim else 0
    if (aim := scope.aim) and aim.source != "stated" and not aim.marks:
        drive += THE_FIRST_STEP
    return Prospect(move, scope, (move.step.appeal(scope) or 0) + drive - reluctance(move, move.step, scope))
