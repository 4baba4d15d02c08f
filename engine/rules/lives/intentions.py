"""The day's plan: what a resident might mean to do, and how each intention finds its moment."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from engine.rules.action import Action, perform
from engine.rules.effect import Effect, Warrant
from engine.rules.lives import ambitions, moves
from engine.rules.lives.repertoire import Move, repertoire_of
from engine.rules.scope import Person
from engine.rules.society import encounters
from engine.rules.society.speech import HAVE_A_WORD
from engine.rules.tool import Option, note_crossing
from engine.rules.view import Turn, View
from engine.state.circumstances import Cast, Intention
from engine.state.events import Act
from engine.state.tick import Tick
from engine.state.world import Channel, Matter, WorldState
from engine.text import as_sentence, listed

MOST_A_DAY = 3
PEOPLE_IN_MIND = 12
SECOND_THOUGHTS = "We spoke, and it did not quite come to that."
"""An intention's result from when its scene opens until the move is made."""
HOURS_INTO_THE_DAY = ((0, 3), (3, 7), (7, 11))
"""When the first, second and third intention come due."""
HOURS_EARLY, HOURS_BEFORE_RINGING, MINUTES_BETWEEN_SCENES = 2, 2, 45
A_QUESTS_OVERDRAFT = 2.5
"""How many times as far the town's lines may be overdrawn for somebody who has set out to find another."""


class Planned(Act):
    """The day's plan, or with `afresh` false an addition to it."""

    weight = 2

    intentions: list[Intention]
    afresh: bool
    list_of_them: str

    def template(self) -> str:
        return "{actor:who} meant to {list_of_them}" if self.intentions else "{actor:who} had nothing special in mind"

    def diarists(self) -> list[str]:
        return [self.actor] if self.intentions else []

    def apply(self, world: WorldState) -> None:
        me = world.residents[self.actor]
        new = [intention.model_copy(update={"cause": self.id}) for intention in self.intentions]
        if self.afresh:
            me.intentions, me.planned_day, me.dilemmas_today = new, world.now.waking_day, 0
        else:
            me.intentions = [*me.intentions, *new]


class Intend(moves.OnAMove, frozen=True):
    """Adds a move to the resident's plan for today."""

    def obstacle(self, view: View) -> str | None:
        return None if self.prospect(view) else "the moment had passed"

    def apply(self, turn: Turn) -> None:
        plan(turn, [(self, turn.words)], afresh=False, subtitles={turn.words: turn.subtitle})


def conceivable(view: View, matters: Callable[[Move, str], bool] = lambda move, other: True) -> list[Option]:
    """Every move that a resident could set out to make, towards the people on their mind, if it `matters`."""
    world, ties = view.world, view.me.ties
    aims = world.ambitions_of(view.id)
    known_moves = repertoire_of(view.town).moves.values()
    plannable = [it for it in known_moves if it.table.planned and not (it.table.only_in_reply or it.table.cue)]
    known = sorted(ties, key=lambda who: (not ties[who].grudge, -abs(ties[who].warmth), who))
    known = [*(promise.whom for promise in view.promises if promise.by == view.id), *known]
    wanted = [str(aim.cast[role]) for aim in aims for role in ("other", "third") if role in aim.cast]
    strangers = view.tick.everyone() if len(world.residents) <= PEOPLE_IN_MIND else view.company
    people = [who for who in dict.fromkeys([*wanted, *known, *strangers]) if who in world.residents and who != view.id]
    meant = [(intention.move, intention.other) for intention in view.me.intentions if not intention.result]
    today = meant if view.me.planned_day == view.now.waking_day else []
    return [
        _as_intention(way)
        for other in ["", *people[:PEOPLE_IN_MIND]]
        for way in moves.prospects(
            View(view.tick, view.id, facing=other), [it for it in plannable if matters(it, other)], other, aims
        )
        if (way.move.name, other) not in today
    ]


def _as_intention(way: moves.Prospect) -> Option:
    """The option of planning a move. Instinct's words for it are a thought, or the move's own if it is made alone."""
    action, view, aim = Intend(**way.fields), way.scope.view, way.scope.aim
    if way.move.alone:
        return way.option(action)
    label = way.scope.fill(way.move.table.phrase)
    slots = {"other": view.other_name, "deed": label} | ({"want": aim.want, "stake": aim.stake} if aim else {})
    slots |= {"terms": str(aim.cast["terms"])} if aim and "terms" in aim.cast else {}
    topic = (
        "plan.aim" if aim else "plan.grudge" if view.tie.grudge else "plan.friend" if view.tie.warmth > 0.3 else "plan"
    )
    return Option(label, action, way.appeal, slots, topic)


def plan(turn: Turn, chosen: Sequence[tuple[Intend, str]], *, afresh: bool, subtitles: Mapping[str, str] = {}) -> None:
    """Records a plan of the `chosen` intentions, each with its reason. `afresh` replaces the day's plan.

    `subtitles` has the English of each reason that is in another language.
    """
    intentions, luck = list[Intention](), turn.chance("when")
    for (intend, reason), hours in zip(chosen, HOURS_INTO_THE_DAY, strict=False):
        if way := intend.prospect(View(turn.tick, turn.id, facing=str(intend.cast.get("other", "")))):
            at_once = not afresh or (not intentions and not turn.me.planned_day and not way.move.alone)
            delay = 0 if at_once else turn.world.clock.ticks(60 * luck.uniform(*hours))
            phrase = way.scope.fill(way.move.table.phrase)
            after = turn.world.tick + delay
            meant = Intention(**way.fields, phrase=phrase, reason=reason, after=after, urgent=not afresh)
            meant.subtitle = subtitles.get(reason, "")
            intentions.append(meant)
    phrases = listed([intention.phrase for intention in intentions])
    served = [intention.ambition for intention in intentions]
    turn.record(Planned(actor=turn.id, intentions=intentions, afresh=afresh, list_of_them=phrases), *served)


def due(view: View) -> Iterator[Intention]:
    return (it for it in view.me.intentions if not it.result and it.after <= view.world.tick)


def purpose_of(view: View) -> Intention | None:
    """The intention that the resident opened this talk for, until they have made its move, or a word that they meant
    to have with this person anyway.
    """
    opened = view.conversation is not None and view.conversation.members[0] == view.id
    theirs = [it for it in view.me.intentions if it.other == view.other]
    undone = [it for it in theirs if opened and it.result == SECOND_THOUGHTS]
    return next(iter(undone or [it for it in theirs if it.move == HAVE_A_WORD and not it.result]), None)


def pursue(tick: Tick) -> None:
    """Opens a scene for each intention whose person is at hand, or can be rung."""
    world, busy = tick.world, encounters.talking(tick)
    waiting = [
        (-_stakes(tick, intention), intention.after, resident, position)
        for resident, me in world.residents.items()
        if not (me.asleep or me.journey)
        for position, intention in enumerate(me.intentions)
        if not intention.result and intention.after - world.tick <= world.clock.ticks(60 * HOURS_EARLY)
    ]
    for _, _, resident, position in sorted(waiting):
        intention = world.residents[resident].intentions[position]
        if not busy & {resident, intention.other} and _take_the_moment(
            View(tick, resident, facing=intention.other), intention
        ):
            busy |= {resident, intention.other}


def _stakes(tick: Tick, intention: Intention) -> int:
    """How urgent an intention is: 1 if it serves an ambition, and 2 if that ambition has a rival."""
    aim = tick.world.ambitions.get(intention.ambition or 0)
    kind = aim and repertoire_of(tick.town).kinds.get(aim.kind)
    return 1 + bool(ambitions.rivals(tick.world, aim.owner, kind, aim.cast)) if aim and kind else 0


def _is_a_quest(intention: Intention) -> bool:
    return intention.urgent and (intention.move == HAVE_A_WORD or moves.OFFER in intention.cast)


def has_lines_for(view: View, intention: Intention) -> bool:
    """Whether the town's budget allows its scene. A quest may overdraw it further, as may a day's first talk."""
    has_had_no_say = view.tick.on_a_model(view.id) and not view.has_spoken_today
    overdraft = A_QUESTS_OVERDRAFT if _is_a_quest(intention) or has_had_no_say else 1
    return encounters.lines_left(view.tick) > -encounters.most_saved(view.tick) * overdraft


def _take_the_moment(view: View, intention: Intention) -> bool:
    world, me, other, late = view.world, view.me, intention.other, view.hours_since(intention.after)
    if intention.deed:
        if not (me.activity and me.activity.doing == "meeting"):
            me.trigger, me.trigger_event = f"You mean to {intention.phrase}.", intention.cause
        return False
    move = repertoire_of(view.town).moves.get(intention.move)
    if move is None or (other and other not in world.residents):
        intention.result = "It was too late for that."
        return False
    together = other in view.tick.present(me.place)
    can_ring = other and move.table.setting in ("anywhere", "chats too") and not world.residents[other].asleep
    can_ring = can_ring and "phones" in view.town.has
    if not (together or (can_ring and late >= (0 if intention.urgent else HOURS_BEFORE_RINGING))):
        at_leisure = me.activity is not None and me.activity.doing in ("relaxing", "resting")
        # Habit then decides whether to go and do it, or to go looking.
        if late >= 0 and (not other or ((at_leisure or intention.urgent) and late % 1 == 0)):
            me.trigger, me.trigger_event = f"You mean to {intention.phrase}.", intention.cause
        return False
    if not (has_lines_for(view, intention) and encounters.floor_is_free(view.tick)):
        return False
    if view.hours_since(view.tie.last_talked) * 60 < MINUTES_BETWEEN_SCENES and not _is_a_quest(intention):
        return False
    if (way := moves.still_possible(view, intention.move, intention.cast, intention.ambition)) is None:
        intention.result = "It was no longer called for."
        return False
    intention.result, intention.phrase = SECOND_THOUGHTS, way.scope.fill(move.table.phrase)
    purpose = Matter(kind="open", subject=intention.phrase, **way.fields)
    channel = Channel(kind="place", name=me.place) if together else Channel(kind="call")
    private = move.table.setting == "private" or (move.step.tells_fact and move.table.setting != "in person")
    encounters.start(view.tick, view.id, other, channel, "came for this", intention.cause, purpose, private=private)
    return True


class ActAlone(moves.OnAMove, frozen=True):
    """Makes a move that needs nobody. The world answers: the first answer that can happen does."""

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        for intention in due(view):
            if not (intention.other or intention.deed):
                action = cls(move=intention.move, cast=intention.cast, ambition=intention.ambition)
                yield Option(intention.phrase, action, 3, intention.as_thought)

    def obstacle(self, view: View) -> str | None:
        return None

    def apply(self, turn: Turn) -> None:
        if (way := self.prospect(turn)) is None:
            turn.me.note_result(self.move, "", "It was no longer called for.")
            return
        move, scope = way.move, way.scope
        moves.begin(move, scope)
        answer = next((step for step in move.answers.values() if moves.is_open_to(step, scope)), None)
        effects = [effect for step in (move.step, answer) if step for effect in moves.effects_of(step, scope)]
        told = moves.account_of(move, answer or move.step, scope, self.ambition)
        due = int(scope.cast.get("time", 0))
        if why := perform(turn.tick, Action(effects, [told], turn, witnesses=[turn.id], due=due)):
            turn.me.note_result(self.move, "", as_sentence(why))
        else:
            note_crossing(turn, moves.tags_of(move, move.step))


class LookFor(Effect, frozen=True):
    """Somebody means to find another today, and have a word. `why` is a few words on what for."""

    binds = ("who",)
    who: Person
    whom: Person
    why: str = ""

    def apply(self, warrant: Warrant) -> None:
        world = warrant.tick.world
        cast: Cast = {"actor": self.who, "other": self.whom}
        undone = [it for it in world.residents[self.who].intentions if it.other == self.whom and not it.result]
        for meant in undone[:1]:
            meant.urgent, meant.after = True, min(meant.after, world.tick)
        if not undone:
            phrase = f"have a word with {world.name(self.whom)}"
            meant = Intention(
                move=HAVE_A_WORD, cast=cast, phrase=phrase, reason=self.why, after=world.tick, urgent=True
            )
            planned = Planned(actor=self.who, intentions=[meant], afresh=False, list_of_them=phrase)
            warrant.tick.record(planned, warrant.cause)
