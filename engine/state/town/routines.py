"""Daily routines, and the ones that every town has built in."""

from typing import Annotated, Literal, Self

from pydantic import Field

from engine.state.basics.clock import MINUTES_A_DAY, GameTime, TimeOfDay, Weekday
from engine.state.basics.fields import Section

Intent = Literal["sleep", "eat", "work", "school", "out", "home"]
DUTIES = ("work", "school")


class Routine(Section):
    """A kind of day: what a resident usually does from each time on."""

    day: Annotated[dict[TimeOfDay, Intent], Field(min_length=1)]
    days_off: tuple[Weekday, ...] = ()

    def intent(self, time: GameTime) -> Intent:
        minute = time.minute
        intent = self.day[max([start for start in self.day if start <= minute] or self.day)]
        return "out" if intent in DUTIES and time.weekday in self.days_off else intent

    def minutes_left(self, time: GameTime) -> int:
        """The minutes until the next block of the day begins."""
        minute = time.minute
        return min([(start - minute - 1) % MINUTES_A_DAY + 1 for start in self.day])

    def with_duty(self, duty: Intent) -> Self:
        """The same routine, with its working hours spent at work, at school or at home."""
        return self.model_copy(update={"day": {at: duty if it in DUTIES else it for at, it in self.day.items()}})


def _routine(day: str, *days_off: str) -> Routine:
    return Routine.model_validate({"day": dict(block.split() for block in day.split(", ")), "days_off": days_off})


BUILT_IN = {
    "plain": _routine("07:00 eat, 09:00 work, 13:00 eat, 14:00 work, 18:00 out, 20:00 eat, 21:00 home, 22:30 sleep"),
    "pupil": _routine(
        "07:00 eat, 08:45 school, 12:30 eat, 13:30 school, 15:30 out, 18:00 home, 19:30 eat, 20:15 home, 21:30 sleep",
        "Saturday",
        "Sunday",
    ),
    "retired": _routine("07:00 eat, 09:00 out, 12:45 eat, 14:00 home, 16:30 out, 19:30 eat, 20:30 home, 22:00 sleep"),
}
