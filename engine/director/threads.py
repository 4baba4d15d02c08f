"""Follows the plot threads of every threads.toml. A thread opens on one event, and later ones move or end it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from pydantic import BaseModel, RootModel, model_validator

from engine.state.event_pattern import EventPattern
from engine.state.events import Logged
from engine.state.show import Notebook, Thread
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.text_files import resources

MOST_BEATS = 40


class Ending(BaseModel, frozen=True, extra="forbid"):
    when: EventPattern
    answer: str


class ThreadKind(BaseModel, frozen=True, extra="forbid"):
    """One table of a threads.toml."""

    title: str
    question: str
    cast: list[str]
    opens: EventPattern
    beats: list[EventPattern] = []
    ends: list[Ending]
    one_per: list[str] = []
    either_way: bool = False
    deadline: str | None = None
    stakes: float = 1
    fades_days: int = 6

    @model_validator(mode="after")
    def _check_variables(self) -> Self:
        for name in (*self.cast, *self.one_per, *filter(None, [self.deadline])):
            if name not in self.opens.variables.values():
                raise ValueError(f'"{name}" is never given a value. Put "${name}" in "opens"')
        return self

    @cached_property
    def linking_fields(self) -> dict[str, set[str]]:
        """For each type of beat or ending, the fields that tie such an event to one thread. "" stands for any."""
        fields, bound = defaultdict(set), self.opens.variables.values()
        for pattern in (*self.beats, *(end.when for end in self.ends)):
            for event_type in pattern.type:
                fields[event_type].add(next((field for field, name in pattern.variables.items() if name in bound), ""))
        return fields

    def identity(self, bindings: dict[str, Any]) -> list[str]:
        """The values that no two open threads of this kind may share."""
        values = [str(bindings[name]) for name in self.one_per or self.cast]
        return sorted(values) if self.either_way else values

    def fits(self, pattern: EventPattern, event: Logged, bindings: dict[str, Any]) -> bool:
        if (fits := pattern.match(event, bindings) is not None) or not self.either_way:
            return fits
        swapped = dict(zip(self.cast, [bindings[name] for name in reversed(self.cast)], strict=True))
        return pattern.match(event, bindings | swapped) is not None


@resources.cached
def thread_kinds() -> dict[str, ThreadKind]:
    files = resources.tables("threads.toml", RootModel[dict[str, ThreadKind]])
    return {name: kind for _, file in files for name, kind in file.root.items()}


@resources.cached
def _kinds_affected_by(event_type: str) -> dict[str, ThreadKind]:
    return {
        name: kind for name, kind in thread_kinds().items() if event_type in (*kind.opens.type, *kind.linking_fields)
    }


class _Index:
    """Finds open threads by kind and by a variable's value, so that a big town's events are not tried on them all."""

    def __init__(self, threads: list[Thread]) -> None:
        self._threads: dict[tuple[str, Any], list[Thread]] = defaultdict(list)
        for thread in threads:
            self.add(thread)

    def add(self, thread: Thread) -> None:
        for key in {None, *map(self._key, thread.bindings.values())}:
            self._threads[thread.kind, key].append(thread)

    def find(self, kind: str, values: Iterable[object]) -> list[Thread]:
        """The open threads that have any of the `values`. None finds every thread of the kind."""
        found = {thread.id: thread for value in values for thread in self._threads[kind, self._key(value)]}
        return [thread for thread in found.values() if thread.status == "open"]

    @staticmethod
    def _key(value: object) -> object:
        return value if isinstance(value, str | int | float) else None


def follow(
    open_threads: list[Thread], events: list[Logged], world: WorldState, wording: Wording, notebook: Notebook
) -> list[Thread]:
    """Moves `open_threads` on by one tick's events, in place. Returns those that opened, moved or ended."""
    changed: dict[int, Thread] = {}
    affected = {name for event in events for name in _kinds_affected_by(event.type)}
    index = _Index([thread for thread in open_threads if thread.kind in affected])
    for event in events:
        for name, kind in _kinds_affected_by(event.type).items():
            for thread in index.find(name, map(event.get, kind.linking_fields.get(event.type, ()))):
                if _advance(thread, event, wording):
                    changed[thread.id] = thread
            if not (bindings := kind.opens.match(event)):
                continue
            alike = index.find(name, [bindings[variable] for variable in kind.one_per or kind.cast][:1] or [None])
            if all(kind.identity(thread.bindings) != kind.identity(bindings) for thread in alike):
                notebook.last_thread += 1
                thread = changed[notebook.last_thread] = Thread(
                    id=notebook.last_thread,
                    kind=name,
                    title=kind.title,
                    question=wording.sentence(kind.question, bindings),
                    cast=[bindings[variable] for variable in kind.cast],
                    bindings=bindings,
                    beats=[event.id],
                    opened=event.tick,
                    last_beat=event.tick,
                )
                open_threads.append(thread)
                index.add(thread)
    for thread in open_threads:
        # A want's question changes when the office that it depends on changes hands.
        if (want := world.ambitions.get(thread.beats[0])) and want.question != thread.bindings.get(
            "question", want.question
        ):
            thread.question = thread.bindings["question"] = want.question
            changed[thread.id] = thread
        if thread.status == "open" and _has_faded(thread, world):
            thread.status, thread.ended = "faded", world.tick
            changed[thread.id] = thread
    open_threads[:] = [thread for thread in open_threads if thread.status == "open"]
    return list(changed.values())


def urgency(thread: Thread, world: WorldState) -> float:
    """From 0 to about 2. A thread is more urgent when it has just moved, or when its deadline is near."""
    kind, day = thread_kinds()[thread.kind], world.clock.ticks_a_day
    fresh = 0.5 ** ((world.tick - thread.last_beat) / day)
    looming = 0.5 ** (max(0, thread.bindings[kind.deadline] - world.tick) / day) if kind.deadline else 0.4
    return float(round(kind.stakes * (fresh + looming), 3))


def _advance(thread: Thread, event: Logged, wording: Wording) -> bool:
    """Adds the event to the thread if it is a beat or an ending, and returns whether it was."""
    kind = thread_kinds()[thread.kind]
    if ending := next((end for end in kind.ends if kind.fits(end.when, event, thread.bindings)), None):
        thread.status, thread.ended = "closed", event.tick
        thread.answer = wording.sentence(ending.answer, event.model_dump() | thread.bindings)
    elif len(thread.beats) >= MOST_BEATS or not any(kind.fits(beat, event, thread.bindings) for beat in kind.beats):
        return False
    thread.beats.append(event.id)
    thread.last_beat = event.tick
    return True


def _has_faded(thread: Thread, world: WorldState) -> bool:
    kind = thread_kinds().get(thread.kind)
    if kind is None or world.ending or not world.residents.keys() >= set(thread.cast):
        return True
    last_expected = max(thread.last_beat, thread.bindings[kind.deadline] if kind.deadline else 0)
    return bool(world.tick - last_expected > kind.fades_days * world.clock.ticks_a_day)
