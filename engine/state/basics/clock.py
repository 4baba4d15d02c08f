"""Game time. Nothing here reads a real clock."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, BeforeValidator

MINUTES_A_DAY = 24 * 60
_Weekday = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
WEEKDAYS: tuple[_Weekday, ...] = get_args(_Weekday)
# Someone who goes to bed after midnight is still ending the day before.
NIGHT_ENDS = 5 * 60


def _minute_of_day(value: object) -> int:
    found = re.fullmatch(r"(\d{1,2}):([0-5]\d)(?::00)?", str(value).strip())
    if not found or (minute := int(found[1]) * 60 + int(found[2])) > MINUTES_A_DAY:
        raise ValueError(f'{value!r} is not a time of day. Write it like "08:30", in quotes')
    return minute


def _minute_of_story(value: object) -> int:
    found = re.fullmatch(r"day\s+([1-9]\d*),?\s+(\S+)", str(value).strip(), re.IGNORECASE)
    if not found:
        raise ValueError(f'{value!r} is not a day and time. Write it like "Day 2, 18:30"')
    return (int(found[1]) - 1) * MINUTES_A_DAY + _minute_of_day(found[2])


def _weekday(value: object) -> object:
    """Accepts "friday", "Fri." and "Fridays"."""
    typed = str(value).strip(" .").title()
    return next((day for day in WEEKDAYS if len(typed) > 2 and f"{day}s".startswith(typed)), value)


Weekday = Annotated[_Weekday, BeforeValidator(_weekday)]
TimeOfDay = Annotated[int, BeforeValidator(_minute_of_day)]
DayAndTime = Annotated[int, BeforeValidator(_minute_of_story)]


def within(minute: int, start: int, end: int) -> bool:
    """Whether a minute of the day lies in a span, which may cross midnight."""
    return start <= minute < end if start <= end else minute >= start or minute < end


@dataclass(frozen=True)
class GameTime:
    minutes: int
    """Minutes since the midnight that began day 1, which is a Monday."""

    @cached_property
    def day(self) -> int:
        return self.minutes // MINUTES_A_DAY + 1

    @property
    def waking_day(self) -> int:
        return (self.minutes - NIGHT_ENDS) // MINUTES_A_DAY + 1

    @property
    def day_slept_on(self) -> int:
        """The day that going to bed now would close. Before noon it is the day before."""
        return (self.minutes - MINUTES_A_DAY // 2) // MINUTES_A_DAY + 1

    @cached_property
    def minute(self) -> int:
        return self.minutes % MINUTES_A_DAY

    @property
    def weekday(self) -> Weekday:
        return WEEKDAYS[(self.day - 1) % 7]

    @cached_property
    def time(self) -> str:
        return f"{self.minute // 60:02}:{self.minute % 60:02}"

    def __str__(self) -> str:
        return f"Day {self.day}, {self.time}"


_game_time = lru_cache(maxsize=1024)(GameTime)


class Clock(BaseModel, frozen=True):
    """Turns ticks into game time. It is fixed when a town is founded, so a tick always means the same time."""

    first_minute: int
    tick_minutes: int

    @classmethod
    def founded(cls, starts_at: int, tick_minutes: int) -> "Clock":
        """Tick 0 is the founding, so that the first tick lived is at the town's starting time."""
        return cls(first_minute=starts_at - tick_minutes, tick_minutes=tick_minutes)

    def at(self, tick: int) -> GameTime:
        return _game_time(self.first_minute + tick * self.tick_minutes)

    def tick_of(self, minutes: int) -> int:
        """The first tick at or after a minute of the story."""
        return -((self.first_minute - minutes) // self.tick_minutes)

    def ticks(self, minutes: float) -> int:
        return max(1, round(minutes / self.tick_minutes))

    @property
    def ticks_a_day(self) -> int:
        return MINUTES_A_DAY // self.tick_minutes
