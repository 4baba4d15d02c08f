"""An ambition's course: it begins, shows progress and ends. It offers moves, and never forces one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

from engine.rules import standing
from engine.rules.action import Action, perform
from engine.rules.effect import in_days
from engine.rules.lives.moves import MoveMade
from engine.rules.lives.repertoire import CONDITIONS, CONSEQUENCES, AmbitionKind, repertoire_of
from engine.rules.scope import Scope
from engine.rules.society.facts import Learned
from engine.rules.society.ties import offend
from engine.rules.view import View
from engine.state.circumstances import Ambition, Cast, Ending, Source
from engine.state.events import Act, Event
from engine.state.repertoire import Endings
from engine.state.tick import Tick
from engine.state.world import WorldState

OWN = "own"
"""The kind of any want that no other kind fits. Only its owner can judge that it has come true."""
AGAINST, AN_OLD_SCORE_HURTS = "against", 0.14
"""Whoever has an ambition of this kind keeps a grudge against its object."""
STALLED = "stalled"
MOST_AT_ONCE = 6
DAYS_TO_BEGIN = 2
DEADLINES_AT = 21 * 60
DAYS_AN_ENDING_IS_FELT, DAYS_BEFORE_WANTING_AGAIN = 3, 14
MOODS = {"achieved": 15, "failed": -15, "abandoned": -3}


@dataclass(frozen=True)
class AmbitionDraft:
    """An ambition that has not begun. Its kind supplies whatever is left empty."""

    kind: str
    cast: Cast
    want: str = ""
    stake: str = ""
    question: str = ""
    days: float | None = None
    endings: dict[str, list[str]] = field(default_factory=dict)
    source: Source = "stated"
    is_private: bool = False
    steps: tuple[str, ...] = ()


class AmbitionEvent(Act):
    ambition: int = 0
    kind: str
    want: str

    def keys(self) -> list[str]:
        return [f"ambition:{self.ambition}", f"life:{self.actor}"]


class AmbitionBegan(AmbitionEvent):
    sentence = "{actor:who} settled on an aim: “{want}”"
    weight = 4

    cast: Cast
    stake: str
    question: str
    deadline: int
    steps: list[str]
    endings: dict[str, list[str]]
    source: Source
    is_private: bool

    def apply(self, world: WorldState) -> None:
        self.ambition = self.id
        terms = self.model_dump(include=set(Ambition.model_fields))
        world.ambitions[self.id] = Ambition(**terms, owner=self.actor, began=self.tick, last_event=self.id)


class AmbitionRead(AmbitionEvent):
    """What an ambition's sentence means to the rules has changed. The sentence and its question stay."""

    sentence = "{actor:who} saw more clearly what {actor:his} aim would take: “{want}”"
    diary = False

    cast: Cast
    steps: list[str]
    endings: dict[str, list[str]]
    source: Source
    is_private: bool

    def apply(self, world: WorldState) -> None:
        was = world.ambitions[self.ambition]
        fresh: dict[str, object] = {} if was.kind == self.kind else {"done": [], "marks": {}}
        read = self.model_dump(include={"kind", "cast", "steps", "endings", "source", "is_private"})
        world.ambitions[was.id] = was.model_copy(update={**read, **fresh, "seems_achieved": False})
        world.refile_ambitions()


class AmbitionStalled(AmbitionEvent):
    sentence = "{actor:who} had not yet found a way to begin on {actor:his} aim: “{want}” {why}"
    weight = 3

    why: str


class AmbitionAdvanced(AmbitionEvent):
    sentence = "{actor:who} managed to {step}, a step towards {actor:his} aim: “{want}”"
    diary = False

    step: str
    position: int

    def apply(self, world: WorldState) -> None:
        world.ambitions[self.ambition].done.append(self.position)


class AmbitionEnded(AmbitionEvent):
    weight = 8

    outcome: Ending
    question: str
    stake: str
    cast: Cast
    by_death: bool = False
    is_a_repeat: bool = False

    def importance(self) -> int:
        return 0 if self.is_a_repeat else self.weight

    def template(self) -> str:
        if self.is_a_repeat:
            return "{actor:who} had that aim already, in other words: “{want}”"
        if self.by_death:
            return "{actor:who} did not live to achieve {actor:his} aim: “{want}”"
        verb = {"achieved": "achieved", "failed": "failed in", "abandoned": "gave up"}[self.outcome]
        verb = "set aside" if (self.kind, self.outcome) == (OWN, "abandoned") else verb
        return f"{{actor:who}} {verb} {{actor:his}} aim: “{{want}}”"

    def apply(self, world: WorldState) -> None:
        del world.ambitions[self.ambition]
        if self.is_a_repeat:
            return
        me, day = world.residents[self.actor], world.clock.ticks_a_day
        me.turning_point = self.id
        me.change(mood=MOODS[self.outcome])
        me.on_hold[f"{self.kind}.{self.outcome}"] = self.tick + DAYS_AN_ENDING_IS_FELT * day
        me.on_hold[hold_key(self.kind, self.cast)] = self.tick + DAYS_BEFORE_WANTING_AGAIN * day


def hold_key(kind: str, cast: Cast) -> str:
    return f"{kind}:{cast.get('other') or cast.get('place') or ''}"


def endings_of(table: Endings) -> dict[str, list[str]]:
    given = {name: getattr(table, name) for name in (*CONDITIONS, *CONSEQUENCES)}
    return {name: [value] if isinstance(value, str) else list(value) for name, value in given.items() if value}


def obstacle(view: View, name: str, cast: Cast, endings: dict[str, list[str]] | None = None) -> str | None:
    """Why a resident cannot take up this ambition, if they cannot."""
    kind, mine = repertoire_of(view.town).kinds.get(name), view.world.ambitions_of(view.id)
    if kind is None:
        return "there is no such thing to be had here"
    if not set(kind.table.roles) <= cast.keys():
        return "it was too vague to aim at"
    if not all(
        cast[role] in view.world.residents and cast[role] != view.id for role in ("other", "third") if role in cast
    ):
        return "it is about nobody else in the town"
    if view.soul.is_child and not kind.table.children:
        return "it is no ambition for a child"
    if is_forbidden_love(view, kind, cast):
        return "they cannot be a couple"
    if len(mine) >= MOST_AT_ONCE or is_wanted_already(view, name, cast):
        return f"{view.me.name} has enough to think about already"
    trial = _draft(view, kind, AmbitionDraft(name, cast, endings=endings or {}))
    return "there is nothing left to want there" if _verdict(Scope(view, trial.cast, trial), kind) else None


def is_wanted_already(view: View, kind: str, cast: Cast) -> bool:
    return any(it.kind == kind and {"actor": view.id, **cast} == it.cast for it in view.world.ambitions_of(view.id))


def is_forbidden_love(view: View, kind: AmbitionKind, cast: Cast) -> bool:
    if not kind.table.romantic:
        return False
    other = str(cast.get("other", ""))
    return not standing.may_love(view.town, view.id, other) if other in view.town.souls else not view.soul.is_adult


def is_out_of_character(view: View, name: str) -> bool:
    """Whether the resident's soul rules out wanting this kind of thing."""
    kind = repertoire_of(view.town).kinds.get(name)
    return bool(kind and view.crosses((*kind.table.tags, "romance") if kind.table.romantic else kind.table.tags))


def drop_forbidden(tick: Tick) -> None:
    """Ends any romantic ambition that the ages forbid. A stored town or an edited age can leave one."""
    for kind in repertoire_of(tick.town).kinds.values():
        for ambition in list(tick.world.ambitions_like(kind.name)) if kind.table.romantic else ():
            if is_forbidden_love(View(tick, ambition.owner), kind, ambition.cast):
                end(tick, ambition, "abandoned", None)


def freshest(view: View, kind: str, wordings: Sequence[str]) -> str:
    """Of the `wordings` for a want, one that the town has heard least often."""
    used = view.world.story.wordings
    fewest = min(used.get(wording, 0) for wording in wordings)
    return view.chance("want", kind).choice([wording for wording in wordings if used.get(wording, 0) == fewest])


def _draft(view: View, kind: AmbitionKind, draft: AmbitionDraft) -> Ambition:
    table, cast = kind.table, {"actor": view.id, **draft.cast}
    deadline = in_days(view.tick, table.days if draft.days is None else draft.days, DEADLINES_AT)
    scope = Scope(view, {**cast, "deadline": deadline})
    return Ambition(
        id=0,
        kind=kind.name,
        owner=view.id,
        cast=cast,
        want=scope.fill(draft.want or freshest(view, kind.name, table.wants), own_voice=True),
        stake=scope.fill(draft.stake or table.stake),
        question=scope.fill(draft.question or table.question),
        began=view.world.tick,
        deadline=deadline,
        steps=[*draft.steps, *(scope.fill(step.text) for step in table.steps[len(draft.steps) :])][: len(table.steps)],
        source=draft.source,
        is_private=draft.is_private,
        endings=draft.endings,
        last_event=0,
    )


def worded(view: View, draft: AmbitionDraft) -> Ambition:
    return _draft(view, repertoire_of(view.town).kinds[draft.kind], draft)


def begin(view: View, draft: AmbitionDraft, cause: Event | int | None) -> None:
    terms = worded(view, draft).model_dump(include=set(AmbitionBegan.model_fields) - {"id"})
    table, used = repertoire_of(view.town).kinds[draft.kind].table, view.world.story.wordings
    wording = draft.want or freshest(view, draft.kind, table.wants)
    # Only the tables' wordings are counted, so that the count does not grow with what a model writes.
    if wording in table.wants or any(wording in origin.wants for origin in table.arises):
        used[wording] = used.get(wording, 0) + 1
    view.tick.record(AmbitionBegan(actor=view.id, **terms), cause)


def reread(view: View, ambition: Ambition, draft: AmbitionDraft, cause: int | None) -> None:
    read = worded(view, draft).model_dump(include={"kind", "cast", "steps", "endings", "source", "is_private"})
    view.tick.record(AmbitionRead(actor=view.id, ambition=ambition.id, want=ambition.want, **read), cause, ambition.id)


def allow_a_last_try(tick: Tick) -> None:
    """On a want's last day, its owner may again make a move that could win it, however lately that was refused."""
    world, moves = tick.world, repertoire_of(tick.town).moves.values()
    for want in world.ambitions.values():
        if world.clock.at(want.deadline).day == world.now.day:
            for move in moves:
                if want.kind in move.table.serves and any(it.table.wins for it in move.answers.values()):
                    world.residents[want.owner].on_hold.pop(f"{move.name}/{want.cast.get('other', '')}", None)


def review(tick: Tick) -> None:
    """Advances and ends ambitions: every hour, and at once for anyone to whom something has just happened."""
    world, hourly = tick.world, tick.world.now.minute % 60 < tick.world.clock.tick_minutes
    seen: dict[str, list[Event]] = {}
    for event in tick.events:
        if event.type in ("move_made", "life_changed", "came_out", "vote_ended", "debt_cleared") or _is_sought(
            world, event
        ):
            for who in event.witnesses:
                seen.setdefault(who, []).append(event)
    for ambition in list(world.ambitions.values()):
        if ambition.id in world.ambitions and (hourly or ambition.owner in seen):
            _review(View(tick, ambition.owner), ambition, _nearest_to(ambition, seen.get(ambition.owner, [])))


def _is_sought(world: WorldState, event: Event) -> bool:
    """Whether somebody has learned a fact that one of their wants is about."""
    return isinstance(event, Learned) and any(
        event.fact == it.cast.get("fact") for it in world.ambitions_of(event.actor)
    )


def _nearest_to(ambition: Ambition, seen: list[Event]) -> int | None:
    """Of all that an ambition's owner saw in this tick, the event that is likeliest to have moved it, if any did."""
    cast = {ambition.owner, *map(str, ambition.cast.values())}

    def nearness(event: Event) -> tuple[bool, ...]:
        shared = len(cast.intersection(event.parties()))
        if isinstance(event, Learned):
            return False, False, event.fact == ambition.cast.get("fact") and event.actor == ambition.owner
        if not isinstance(event, MoveMade):
            return shared > 0, False, False, True
        for_it = bool(event.ambition == ambition.id and event.drama)
        return False, for_it and (event.to is not None or "fact" in ambition.cast), False, shared > 1, for_it

    nearest = max(seen, key=lambda it: (nearness(it), it.id), default=None)
    return nearest.id if nearest and any(nearness(nearest)) else None


def _review(view: View, ambition: Ambition, stirred_by: int | None) -> None:
    tick, cast = view.tick, ambition.cast
    if (kind := repertoire_of(view.town).kinds.get(ambition.kind)) is None:
        end(tick, ambition, "abandoned", None)
        return
    office = view.world.offices.get(str(cast.get("office")))
    holder = office and office.holder != view.id and "other" in kind.table.roles and office.holder
    if holder and not _turn_to(view, ambition, holder):
        end(tick, ambition, "abandoned", stirred_by)
        return
    scope = Scope(view, cast, ambition)
    for position, (text, is_done) in enumerate(zip(ambition.steps, kind.steps, strict=False)):
        if position not in ambition.done and is_done(scope):
            step = AmbitionAdvanced(
                actor=view.id, ambition=ambition.id, kind=kind.name, want=ambition.want, step=text, position=position
            )
            tick.record(step, stirred_by, ambition.last_event)
    is_idle = ambition.source != "stated" and not (STALLED in ambition.marks or ambition.done)
    is_overdue = tick.world.tick - ambition.began >= DAYS_TO_BEGIN * tick.world.clock.ticks_a_day
    # A kind that is won by lasting until its deadline has nothing to begin.
    if is_idle and is_overdue and ambition.steps and not kind.table.at_deadline:
        ambition.marks[STALLED] = 1
        about, why = ambition.model_dump(include={"kind", "want"}), _what_is_in_the_way(view, ambition)
        tick.record(AmbitionStalled(actor=view.id, ambition=ambition.id, why=why, **about), ambition.id)
    outcome = _verdict(scope, kind)
    if outcome == "failed" and tick.world.tick >= ambition.deadline and (days := ceil(kind.more_days(scope) or 0)) > 0:
        ambition.deadline += days * tick.world.clock.ticks_a_day
        outcome = _verdict(scope, kind)
    if not outcome and kind.name == AGAINST and not view.me.tie(str(cast["other"])).grudge:
        offend(tick, view.id, str(cast["other"]), "past wrongs", ambition.id, hurt=AN_OLD_SCORE_HURTS)
    if outcome == "achieved" and ambition.source == "model":
        # A model can misread, so the owner is asked at bedtime.
        ambition.seems_achieved = True
    elif outcome and not ambition.seems_achieved:
        end(tick, ambition, outcome, stirred_by if tick.world.tick < ambition.deadline else None)


def _turn_to(view: View, ambition: Ambition, holder: str) -> bool:
    """Turns a want to whoever holds its office now. It cannot be if its owner's sentence names the last holder."""
    if (last := str(ambition.cast.get("other", holder))) != holder:
        old, new = view.world.name(last), view.world.name(holder)
        if old in ambition.want:
            return False
        ambition.question = ambition.question.replace(old, new)
        ambition.steps = [step.replace(old, new) for step in ambition.steps]
    ambition.cast["other"] = holder
    return True


def _what_is_in_the_way(view: View, ambition: Ambition) -> str:
    other, place = ambition.cast.get("other"), view.town.map.places.get(str(ambition.cast.get("place")))
    if is_out_of_character(view, ambition.kind):
        return "It went against a rule of a lifetime"
    if other and (other in view.avoided or view.id in View(view.tick, str(other)).avoided):
        return "The two were not on speaking terms"
    if ambition.kind == "buy_business" and place and view.me.coins < (place.price or 0) / 2:
        return "There was not nearly enough money for it"
    return f"The first thing was to {ambition.steps[0]}"


def _verdict(scope: Scope, kind: AmbitionKind) -> Ending | None:
    ambition, view = scope.aim, scope.view
    assert ambition

    def holds(name: str) -> bool:
        source = ambition.endings[name][0] if name in ambition.endings else getattr(kind.table, name)
        return bool(source and repertoire_of(view.town).loose(source)(scope))

    if any(ambition.cast[role] not in view.world.residents for role in ("other", "third") if role in ambition.cast):
        return "abandoned" if kind.name == OWN else "failed"
    outcomes: tuple[Ending, ...] = ("achieved", "failed", "abandoned")
    if outcome := next((outcome for outcome in outcomes if holds(outcome)), None):
        return outcome
    # Somebody whose farewell has been announced has not failed to leave.
    is_to_leave = "leave" in kind.table.tags
    is_going = is_to_leave and any(view.id in it.hosts for it in view.world.occasions.values())
    if view.world.tick >= ambition.deadline and not is_going:
        return "achieved" if holds("at_deadline") else "abandoned" if kind.name == OWN or is_to_leave else "failed"
    return None


def end(
    tick: Tick, ambition: Ambition, outcome: Ending, cause: Event | int | None, *, is_a_repeat: bool = False
) -> None:
    """Ends an ambition and applies its consequences. If it is achieved, its rivals fail."""
    terms = ambition.model_dump(include={"kind", "want", "question", "stake", "cast"})
    ended = AmbitionEnded(actor=ambition.owner, ambition=ambition.id, outcome=outcome, is_a_repeat=is_a_repeat, **terms)
    ended.by_death = tick.world.residents[ambition.owner].died is not None and bool(ambition.steps)
    tick.record(ended, cause, ambition.last_event, ambition.id)
    repertoire = repertoire_of(tick.town)
    if outcome == "abandoned" or (kind := repertoire.kinds.get(ambition.kind)) is None:
        return
    scope, name = Scope(View(tick, ambition.owner), ambition.cast, ambition), f"if_{outcome}"
    sources = ambition.endings.get(name, getattr(kind.table, name))
    for effect in repertoire.effects(sources, scope):
        perform(tick, Action([effect], cause=ended))
    for rival in rivals(tick.world, ambition.owner, kind, ambition.cast) if outcome == "achieved" else ():
        if rival.id in tick.world.ambitions:
            end(tick, rival, "failed", ended)


def rivals(world: WorldState, owner: str, kind: AmbitionKind, cast: Cast) -> list[Ambition]:
    """Other people's ambitions for the same thing, which only one can have."""
    role = kind.table.rivals_over or ""
    same = world.ambitions_like(kind.name) if role in cast else []
    return [it for it in same if it.owner != owner and it.cast.get(role) == cast[role]]
