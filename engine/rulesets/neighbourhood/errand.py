"""A choice that lasts: walk to a place if need be, then do something there for a while."""

from collections.abc import Iterator
from typing import ClassVar

from engine.rules.tool import Option, Thwarted, Tool, Toolbox
from engine.rules.view import Turn, View
from engine.rules.whereabouts import Arrived
from engine.state.events import Act
from engine.state.places.map import Place
from engine.state.resident import Activity, Journey
from engine.state.tick import Tick
from engine.state.town.routines import Intent
from engine.state.world import WorldState

tool = Toolbox()
WALK_COST, WET_WALK_COST = 0.07, 0.45
"""Appeal lost for each tick on foot, and for stepping out in the rain."""


class SetOff(Act):
    sentence = "{actor:who} set off for {destination:place}"
    public = True
    diary = False

    destination: str
    route: list[str]
    arrives: int

    def apply(self, world: WorldState) -> None:
        journey = Journey(destination=self.destination, departed=self.tick, arrives=self.arrives)
        world.residents[self.actor].journey = journey


class Errand(Tool, frozen=True):
    """A tool that lasts: the resident walks to a `place`, and then does something there for some `minutes`."""

    doing: ClassVar[str]
    """What the resident is doing, in one word, for viewers and for others' prompts."""
    ended: ClassVar[str]
    """What the resident notices when it is over."""
    needs_open: ClassVar[bool] = True

    place: str
    minutes: int

    def hindrance(self, view: View) -> str | None:
        """Why the errand cannot begin now that the resident has arrived, if it cannot."""
        return None

    def begin(self, view: View, cause: int) -> None:
        """Runs when the resident arrives."""

    def go_on(self, view: View, hours: float) -> None:
        """Runs in each tick that the errand lasts."""

    def finish(self, view: View, activity: Activity) -> None:
        """Runs when the errand ends or is cut short, if it had begun."""

    def as_activity(self, view: View, cause: int) -> Activity:
        until = view.world.tick + view.ticks_to(view.town.map.places[self.place]) + view.world.clock.ticks(self.minutes)
        return Activity(tool=self.name, arguments=self.model_dump(), doing=self.doing, cause=cause, until=until)

    def apply(self, turn: Turn) -> None:
        assert turn.cause is not None, "an errand follows from a decision"
        stop(turn)
        turn.me.activity = self.as_activity(turn, turn.cause)
        if ticks := turn.ticks_to(turn.town.map.places[self.place]):
            route = turn.town.map.route(turn.me.place, self.place)
            turn.record(SetOff(actor=turn.id, destination=self.place, route=route, arrives=turn.world.tick + ticks))
        else:
            _begin(turn, turn.cause)


@tool
class CarryOn(Tool, frozen=True):
    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        if view.me.activity:
            doing = "walking" if view.me.journey else view.me.activity.doing
            yield Option(f"carry on {doing}", cls(), 0.85 if view.me.trigger else 1.3)

    def apply(self, turn: Turn) -> None:
        """The activity simply goes on."""


def at(view: View, place: Place, deed: str) -> str:
    """The label for a deed at a place. The deed comes first, since a small model chooses by its first word."""
    if place.id == view.me.place:
        return deed
    return f"{deed} at home" if place.id == view.living.home.id else f"{deed} at {name_of(view, place)}"


def name_of(view: View, place: Place) -> str:
    return view.tick.wording.format_field(place.id, "place")


def effort(view: View, place: Place) -> float:
    ticks = view.ticks_to(place)
    return WALK_COST * ticks + (WET_WALK_COST if ticks and view.world.raining else 0)


def usual(view: View, place: Place) -> tuple[Intent, int]:
    """What the routine has for the time that they would arrive, and how many minutes of it are left."""
    then = view.world.clock.at(view.world.tick + view.ticks_to(place))
    return view.living.routine.intent(then), view.living.routine.minutes_left(then)


def current(view: View) -> Errand | None:
    activity = view.me.activity
    errand = tool[activity.tool].model_validate(activity.arguments) if activity and activity.tool in tool else None
    return errand if isinstance(errand, Errand) else None


def stop(view: View) -> None:
    activity, errand = view.me.activity, current(view)
    view.me.activity = None
    if activity and errand and activity.began is not None:
        view.me.last_tool = errand.name
        errand.finish(view, activity)


def move_on(tick: Tick, resident: str) -> None:
    """Advances whatever a resident is in the middle of by one tick."""
    view = View(tick, resident)
    me, errand = view.me, current(view)
    if me.activity is None or errand is None:
        return
    if me.journey:
        if tick.world.tick >= me.journey.arrives:
            _begin(view, tick.record(Arrived(actor=resident, place=me.journey.destination), me.activity.cause).id)
        return
    errand.go_on(view, tick.world.clock.tick_minutes / 60)
    over = tick.world.tick >= me.activity.until
    if over or (errand.needs_open and not view.is_open(view.here)):
        me.trigger, me.trigger_event = errand.ended if over else f"{view.here.name} has shut.", me.activity.cause
        stop(view)


def _begin(view: View, cause: int) -> None:
    activity, errand = view.me.activity, current(view)
    assert activity and errand
    shut = errand.needs_open and not view.is_open(view.here)
    if why := f"{view.here.name} was shut" if shut else errand.hindrance(view):
        view.me.activity = None
        thwarted = view.tick.record(Thwarted(actor=view.id, why=why), cause)
        view.me.trigger, view.me.trigger_event = f"You had to think again: {why}.", thwarted.id
    else:
        activity.began = view.world.tick
        errand.begin(view, cause)
