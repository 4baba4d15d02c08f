"""The ambitions that a soul's front matter states, and those that arise from what has happened."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import lru_cache
from hashlib import sha256
from typing import Any

from engine.rules.lives import ambitions
from engine.rules.lives.ambitions import AmbitionDraft
from engine.rules.lives.moves import filled
from engine.rules.lives.repertoire import AmbitionKind, repertoire_of
from engine.rules.scope import Scope
from engine.rules.tool import Option, Tool
from engine.rules.view import Turn, View
from engine.state.circumstances import Cast
from engine.state.repertoire import StatedAmbition
from engine.state.tick import Tick
from engine.text import shorten

ENOUGH_TO_BE_GOING_ON_WITH = 2
WORTH_WANTING, CANNOT_WAIT = 0.55, 1.0
LONGEST_WANT = 200
WAYS_TO_WANT = 12
PUT_OFF_BY_A_RIVAL = 0.25


class TakeUp(Tool, frozen=True):
    """Takes up the ambition in `wish`, or none if that is empty."""

    wish: dict[str, Any] | None = None

    @property
    def family(self) -> str:
        return self.wish["kind"] if self.wish else self.name

    def obstacle(self, view: View) -> str | None:
        return ambitions.obstacle(view, self.wish["kind"], self.wish["cast"]) if self.wish else None

    def apply(self, turn: Turn) -> None:
        if self.wish:
            ambitions.begin(turn, AmbitionDraft(**self.wish), turn.cause)


@lru_cache(maxsize=8192)
def fingerprint(text: str) -> str:
    return sha256(text.casefold().encode(errors="replace")).hexdigest()[:8]


def adopt_declared(tick: Tick, resident: str) -> None:
    """Begins each ambition in a soul's front matter once, including one that is added later."""
    soul, seen = tick.town.souls[resident], tick.world.residents[resident].goals_seen
    for aim in soul.front.ambitions:
        mark = fingerprint(f"{aim.kind}/{aim.other}/{aim.place}/{aim.want}")
        if mark not in seen and aim.kind in repertoire_of(tick.town).kinds:
            goal = soul.goals[aim.goal - 1] if aim.goal and aim.goal <= len(soul.goals) else ""
            seen.append(mark)
            view = View(tick, resident)
            wish = _declared(view, aim, goal)
            if wish and not ambitions.obstacle(view, wish.kind, wish.cast, wish.endings):
                ambitions.begin(view, wish, None)
            if wish and goal:
                seen.append(fingerprint(goal))


def _declared(view: View, aim: StatedAmbition, goal: str) -> AmbitionDraft | None:
    """The draft of a stated ambition, or None if it names somebody or something that is not there."""
    town, world = view.town, view.world
    place, keeper = town.map.find(aim.place or ""), town.find(aim.secret_of)
    found = {
        "other": (aim.other, town.find(aim.other)),
        "third": (aim.third, town.find(aim.third)),
        "place": (aim.place, place and place.id),
        "office": (aim.office, aim.office if aim.office in world.offices else None),
        "fact": (aim.secret_of, keeper and next(_lasting_secrets(view, keeper), None)),
        "coins": (aim.coins, aim.coins),
        "terms": (aim.terms, aim.terms),
    }
    if any(named and not value for named, value in found.values()):
        return None
    cast = completed(
        view, repertoire_of(town).kinds[aim.kind], {role: it for role, (_, it) in found.items() if it}, aim.want or goal
    )
    texts = (aim.want or literal(goal), aim.stake or "", aim.question or "")
    return AmbitionDraft(aim.kind, cast, *texts, aim.days, ambitions.endings_of(aim))


def literal(goal: str) -> str:
    """A goal as a text in which no brace can be taken for a slot."""
    return shorten(goal, LONGEST_WANT).replace("{", "(").replace("}", ")")


def secret_of(view: View, keeper: str) -> Cast:
    """The role `fact`, filled with a lasting secret of somebody's. Its seeker is not told what it is."""
    unknown = [fact for fact in _lasting_secrets(view, keeper) if keeper == view.id or fact not in view.me.beliefs]
    return {"fact": unknown[0]} if unknown else {}


def _lasting_secrets(view: View, keeper: str) -> Iterator[int]:
    return (fact.id for fact in view.world.facts_about(keeper) if fact.kind == "secret" and fact.fades is None)


def completed(view: View, kind: AmbitionKind, cast: Cast, goal: str, *, may_guess: bool = True) -> Cast:
    """Fills the roles that a kind needs and its author left out, as the kind's table says."""
    cast = dict(cast)
    for role, guess in kind.guesses:
        if (
            role not in cast
            and (may_guess or role == "fact")
            and (way := next(filled(Scope(view, {"actor": view.id, **cast}), ((role, guess),)), None))
        ):
            cast[role] = way.cast[role]
    if "fact" in kind.table.roles and "fact" not in cast:
        cast |= secret_of(view, str(cast.get("other", "")))
    if "terms" in kind.table.roles and "terms" not in cast and (bare := literal(goal).rstrip(".!。")):
        cast["terms"] = bare if "{terms}" in kind.table.wants else f"this: ‘{bare}’"
    return cast


def arising(view: View) -> list[Option]:
    """What a resident might come to want, from how things stand. Empty unless something is worth wanting."""
    mine = view.world.ambitions_of(view.id)
    kinds = repertoire_of(view.town).kinds
    # Whoever means to leave takes up nothing new here.
    if any(it.kind in kinds and "leave" in kinds[it.kind].table.tags and it.done for it in mine):
        return []
    bar = WORTH_WANTING if len(mine) < ENOUGH_TO_BE_GOING_ON_WITH else CANNOT_WAIT
    untried = (kind for kind in kinds.values() if kind.origins and all(aim.kind != kind.name for aim in mine))
    options = [it for kind in untried for it in _arising(view, kind, bar)]
    return [*options, Option("nothing new, for now", TakeUp(), bar - 0.1, topic="aim.none")] if options else []


def _arising(view: View, kind: AmbitionKind, bar: float) -> Iterator[Option]:
    if ambitions.is_out_of_character(view, kind.name):
        return
    for origin in kind.origins:
        for scope in filled(Scope(view, {"actor": view.id}, None, kind.name), origin.roles, WAYS_TO_WANT):
            if not all(holds(scope) for holds in origin.when) or scope.cast.get("other") in view.avoided:
                continue
            if (appeal := origin.appeal(scope) or 0) < bar:
                continue
            own = {role: it for role, it in scope.cast.items() if role != "actor"}
            want = ambitions.freshest(view, kind.name, origin.table.wants or kind.table.wants)
            cast = completed(view, kind, own, want)
            appeal -= PUT_OFF_BY_A_RIVAL * len(ambitions.rivals(view.world, view.id, kind, cast))
            too_soon = ambitions.hold_key(kind.name, cast) in view.me.on_hold and appeal < CANNOT_WAIT
            if appeal >= bar and not too_soon and not ambitions.obstacle(view, kind.name, cast):
                endings = {"if_achieved": list(origin.table.if_achieved)} if origin.table.if_achieved else {}
                texts = (want, origin.table.stake or "", origin.table.question or "")
                wish = AmbitionDraft(kind.name, cast, *texts, endings=endings)
                slots = ambitions.worded(view, wish).model_dump(include={"want", "stake"})
                yield Option(slots["want"].rstrip("."), TakeUp(wish=asdict(wish)), appeal, slots, "aim")
