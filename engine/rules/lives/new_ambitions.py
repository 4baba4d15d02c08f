"""Where ambitions come from: a soul's front matter, a goal in plain words, or what has happened."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from functools import lru_cache
from hashlib import sha256
from itertools import islice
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
_WORD = re.compile(r"\w+")
_FIND_OUT = re.compile(r"^(?:i want to |i must )?(?:find out|discover|learn|uncover|work out|know)\s+", re.IGNORECASE)


class TakeUp(Tool, frozen=True):
    """Takes up the ambition in `wish`, or none if that is empty. `goal` is the line of Goals that it stands for."""

    wish: dict[str, Any] | None = None
    goal: str = ""

    @property
    def family(self) -> str:
        return self.wish["kind"] if self.wish else self.name

    def obstacle(self, view: View) -> str | None:
        return ambitions.obstacle(view, self.wish["kind"], self.wish["cast"]) if self.wish else None

    def apply(self, turn: Turn) -> None:
        if self.wish:
            ambitions.begin(turn, AmbitionDraft(**self.wish), turn.cause)


@lru_cache(maxsize=8192)
def _mark(text: str) -> str:
    return sha256(text.casefold().encode(errors="replace")).hexdigest()[:8]


def adopt_declared(tick: Tick, resident: str) -> None:
    """Begins each ambition in a soul's front matter once, including one that is added later."""
    soul, seen = tick.town.souls[resident], tick.world.residents[resident].goals_seen
    for aim in soul.front.ambitions:
        if (mark := _mark(f"{aim.kind}/{aim.other}/{aim.place}/{aim.want}")) not in seen:
            goal = soul.goals[aim.goal - 1] if aim.goal and aim.goal <= len(soul.goals) else ""
            seen += [mark, *[_mark(goal)] * bool(goal)]
            view = View(tick, resident)
            wish = _declared(view, aim, goal)
            if wish and not ambitions.obstacle(view, wish.kind, wish.cast, wish.endings):
                ambitions.begin(view, wish, None)


def _declared(view: View, aim: StatedAmbition, goal: str) -> AmbitionDraft | None:
    """The draft of a stated ambition, or None if it names somebody or something that is not there."""
    town, world = view.town, view.world
    place, keeper = town.map.find(aim.place or ""), town.find(aim.secret_of)
    secrets = (fact.id for fact in world.facts_about(keeper or "") if fact.fades is None)
    found = {
        "other": (aim.other, town.find(aim.other)),
        "third": (aim.third, town.find(aim.third)),
        "place": (aim.place, place and place.id),
        "office": (aim.office, aim.office if aim.office in world.offices else None),
        "fact": (aim.secret_of, keeper and next(secrets, None)),
        "coins": (aim.coins, aim.coins),
        "terms": (aim.terms, aim.terms),
    }
    if any(named and not value for named, value in found.values()):
        return None
    cast = _completed(
        view, repertoire_of(town).kinds[aim.kind], {role: it for role, (_, it) in found.items() if it}, goal
    )
    texts = (aim.want or _literal(goal), aim.stake or "", aim.question or "")
    return AmbitionDraft(aim.kind, cast, *texts, aim.days, ambitions.endings_of(aim))


def unbound_goal(tick: Tick, resident: str) -> str | None:
    """The next line, under Goals or written into goals.md, that is not yet an ambition."""
    seen = tick.world.residents[resident].goals_seen
    lines = (*tick.town.souls[resident].goals, *tick.written_goals.get(resident, ()))
    goal = next((line for line in lines if _mark(line) not in seen), None)
    return goal if goal and len(tick.world.ambitions_of(resident)) < ambitions.MOST_AT_ONCE else None


def note_as_bound(view: View, goal: str) -> None:
    view.me.goals_seen.append(_mark(goal))


def readings(view: View, goal: str) -> list[Option]:
    """The ambitions that a goal in plain words could be, scored by its words and the resident's circumstances."""
    words, named = " " + " ".join(_WORD.findall(goal.casefold())), _named(view, goal)
    options = []
    for kind in repertoire_of(view.town).kinds.values():
        table = kind.table
        own = {role: value for role, value in named.items() if role in (*table.needs, *dict(kind.guesses))}
        cast = _completed(view, kind, own, goal)
        heard = sum(len(cue.split()) for cue in table.words if f" {cue.casefold()}" in words)
        if heard and ambitions.is_forbidden_love(view, kind, cast):
            # As any other kind of ambition it would still be shown, and pursued, in its own words.
            return []
        if not ambitions.obstacle(view, kind.name, cast):
            used = 0.12 * len(own) - 0.1 * len(named.keys() - own.keys()) - 0.08 * len(set(table.needs) - own.keys())
            unsaid = 0 if heard or table.catch_all else 0.45
            plain = ambitions.worded(view, AmbitionDraft(kind.name, cast)).want
            action = TakeUp(wish=asdict(AmbitionDraft(kind.name, cast, _literal(goal))), goal=goal)
            options.append(Option(plain.rstrip("."), action, 0.3 + 0.5 * heard + used - unsaid, {"want": goal}, "aim"))
    return options


def _literal(goal: str) -> str:
    return shorten(goal, LONGEST_WANT).replace("{", "(").replace("}", ")")


def _named(view: View, goal: str) -> Cast:
    words = _WORD.findall(goal.casefold())
    called = view.tick.by_first_name
    first_names = {word: who for word in words for who in called.get(word, ()) if who != view.id}
    people = first_names.values()
    named: Cast = dict(zip(("other", "third"), people, strict=False))
    telling = {word for word in words if len(word) > 3} - first_names.keys()
    for place in view.town.map.locations:
        if telling & {*_WORD.findall(f"{place.name} {place.id} {place.kind}".casefold())} and place.purpose != "home":
            named.setdefault("place", place.id)
    for office in view.config.offices:
        if telling & {*_WORD.findall(f"{office.title} {office.id}".casefold())}:
            named.setdefault("office", office.id)
    if sums := [int(digits) for digits in re.findall(r"\d{2,9}", goal.replace(",", ""))]:
        named["coins"] = sums[0]
    return named


def _completed(view: View, kind: AmbitionKind, cast: Cast, goal: str) -> Cast:
    """Fills what a kind needs and the words did not give."""
    cast = dict(cast)
    for role, guess in kind.guesses:
        if role not in cast and (way := next(filled(Scope(view, {"actor": view.id, **cast}), ((role, guess),)), None)):
            cast[role] = way.cast[role]
    if "fact" in kind.table.needs and "fact" not in cast and "fact" not in dict(kind.guesses):
        cast |= _mystery(view, str(cast.get("other", "")), goal)
    if "terms" in kind.table.needs and "terms" not in cast:
        bare = _literal(goal).rstrip(".!")
        cast["terms"] = _FIND_OUT.sub("", bare) if _FIND_OUT.match(bare) else f"this: ‘{bare}’"
    return cast


def _mystery(view: View, suspect: str, goal: str) -> Cast:
    """The secret that would answer a question. Its seeker is not told which it is."""
    telling, facts = _telling_words(goal), view.world.facts.values()
    candidates = facts if telling else view.world.facts_about(suspect) if suspect else reversed(facts)
    unknown = (it for it in candidates if it.fades is None and it.id not in view.me.beliefs)
    scored = [
        (2 * (it.about == suspect) + len(telling & _telling_words(it.text)), it.id)
        for it in (unknown if telling or suspect else islice(unknown, 1))
    ]
    fitting = [entry for entry in scored if entry[0] or not suspect]
    return {"fact": max(fitting)[1]} if fitting else {}


@lru_cache(maxsize=8192)
def _telling_words(text: str) -> frozenset[str]:
    return frozenset(word for word in _WORD.findall(text.casefold()) if len(word) > 3)


def arising(view: View) -> list[Option]:
    """What a resident might come to want, from how things stand. Empty unless something is worth wanting."""
    mine = view.world.ambitions_of(view.id)
    bar = WORTH_WANTING if len(mine) < ENOUGH_TO_BE_GOING_ON_WITH else CANNOT_WAIT
    options = [
        it for kind in repertoire_of(view.town).kinds.values() for it in _arising(view, kind) if it.appeal >= bar
    ]
    return [*options, Option("nothing new, for now", TakeUp(), bar - 0.1, topic="aim.none")] if options else []


def _arising(view: View, kind: AmbitionKind) -> Iterator[Option]:
    if any(ambition.kind == kind.name for ambition in view.world.ambitions_of(view.id)):
        return
    for origin in kind.origins:
        for scope in filled(Scope(view, {"actor": view.id}, None, kind.name), origin.roles, WAYS_TO_WANT):
            if not all(holds(scope) for holds in origin.when):
                continue
            appeal, own = origin.appeal(scope) or 0, {role: it for role, it in scope.cast.items() if role != "actor"}
            cast = _completed(view, kind, own, "")
            appeal -= PUT_OFF_BY_A_RIVAL * len(ambitions.rivals(view.world, view.id, kind, cast))
            too_soon = ambitions.hold_key(kind.name, cast) in view.me.on_hold and appeal < CANNOT_WAIT
            if appeal >= WORTH_WANTING and not too_soon and not ambitions.obstacle(view, kind.name, cast):
                want = view.chance("want", kind.name).choice(origin.table.wants or kind.table.wants)
                endings = {"if_achieved": list(origin.table.if_achieved)} if origin.table.if_achieved else {}
                wish = AmbitionDraft(kind.name, cast, want, origin.table.stake or "", endings=endings)
                want = ambitions.worded(view, wish).want
                yield Option(want.rstrip("."), TakeUp(wish=asdict(wish)), appeal, {"want": want}, "aim")
