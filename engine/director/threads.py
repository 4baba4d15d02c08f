"""Matches every threads.toml against events. A partial match is an open thread; a full one closes it."""

from functools import cached_property
from typing import Any, Self

from pydantic import BaseModel, RootModel, model_validator

from engine.state.events import Logged
from engine.state.show import Notebook, Thread
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.text_files import resources

Shape = dict[str, Any]
MOST_BEATS = 40


class Ending(BaseModel, frozen=True, extra="forbid"):
    when: Shape
    answer: str


class Pattern(BaseModel, frozen=True, extra="forbid"):
    """One kind of plot thread."""

    title: str
    question: str
    cast: list[str]
    opens: Shape
    beats: list[Shape] = []
    ends: list[Ending]
    one_per: list[str] = []
    either_way: bool = False
    deadline: str | None = None
    stakes: float = 1
    fades_days: int = 6

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if any("type" not in shape for shape in (self.opens, *self.beats, *(end.when for end in self.ends))):
            raise ValueError('a pattern has no "type". Give "opens", each beat and each ending the type of an event')
        for name in (*self.cast, *self.one_per, *filter(None, [self.deadline])):
            if f"${name}" not in self.opens.values():
                raise ValueError(f'"{name}" is never given a value. Put "${name}" in "opens"')
        return self

    def clues(self, event: Logged) -> list[Any]:
        """A thread that the event moves has one of these among its bindings. None stands for any thread."""
        return [field and event.get(field) for field in self.moved_by[event.type]]

    @cached_property
    def moved_by(self) -> dict[str, set[str | None]]:
        """The types of event that can be a beat or an ending, each with the fields that tie it to a thread."""
        bound = [value for value in self.opens.values() if isinstance(value, str) and value.startswith("$")]
        fields: dict[str, set[str | None]] = {}
        for shape in (*self.beats, *(end.when for end in self.ends)):
            fields.setdefault(shape["type"], set()).add(next((key for key in shape if shape[key] in bound), None))
        return fields

    def identity(self, bindings: dict[str, Any]) -> list[str]:
        values = [str(bindings[name]) for name in self.one_per or self.cast]
        return sorted(values) if self.either_way else values

    def fits(self, shape: Shape, event: Logged, bindings: dict[str, Any]) -> bool:
        if shape["type"] != event.type:
            return False
        if (fits := _match(shape, event, bindings) is not None) or not self.either_way:
            return fits
        swapped = dict(zip(self.cast, [bindings[name] for name in reversed(self.cast)], strict=True))
        return _match(shape, event, bindings | swapped) is not None


@resources.cached
def patterns() -> dict[str, Pattern]:
    files = resources.tables("threads.toml", RootModel[dict[str, Pattern]])
    return {kind: pattern for _, file in files for kind, pattern in file.root.items()}


@resources.cached
def _patterns_by_event_type() -> dict[str, tuple[set[str], dict[str, Pattern]]]:
    """The kinds of thread that such an event may move on, and the patterns that it may open."""
    found: dict[str, tuple[set[str], dict[str, Pattern]]] = {}
    for kind, pattern in patterns().items():
        found.setdefault(pattern.opens["type"], (set(), {}))[1][kind] = pattern
        for name in pattern.moved_by:
            found.setdefault(name, (set(), {}))[0].add(kind)
    return found


class _Shelf:
    """Threads by kind and by each of their bindings, so that an event in a crowd is not tried on all of them."""

    def __init__(self, threads: list[Thread]) -> None:
        self._threads: dict[tuple[str, Any], list[Thread]] = {}
        for thread in threads:
            self.add(thread)

    def add(self, thread: Thread) -> None:
        for value in {None, *(value for value in thread.bindings.values() if isinstance(value, str | int | float))}:
            self._threads.setdefault((thread.kind, value), []).append(thread)

    def open_with(self, kind: str, value: object) -> list[Thread]:
        found = self._threads.get((kind, value if isinstance(value, str | int | float) else None), ())
        return [thread for thread in found if thread.status == "open"]


def follow(
    open_threads: list[Thread], events: list[Logged], world: WorldState, wording: Wording, notebook: Notebook
) -> list[Thread]:
    """Moves `open_threads` on by one tick's events, in place. Returns those that opened, moved or ended."""
    changed: dict[int, Thread] = {}
    concerned = _patterns_by_event_type()
    events = [event for event in events if event.type in concerned]
    shelf = _Shelf(open_threads if events else [])
    for event in events:
        moved, opened = concerned[event.type]
        clues = ((kind, clue) for kind in moved for clue in patterns()[kind].clues(event))
        for _, thread in sorted({it.id: it for clue in clues for it in shelf.open_with(*clue)}.items()):
            if _advance(thread, event, wording):
                changed[thread.id] = thread
        for kind, pattern in opened.items():
            bindings = _match(pattern.opens, event, {})
            if bindings and not _is_open(shelf, kind, bindings):
                notebook.last_thread += 1
                thread = changed[notebook.last_thread] = Thread(
                    id=notebook.last_thread,
                    kind=kind,
                    title=pattern.title,
                    question=wording.sentence(pattern.question, bindings),
                    cast=[bindings[name] for name in pattern.cast],
                    bindings=bindings,
                    beats=[event.id],
                    opened=event.tick,
                    last_beat=event.tick,
                )
                open_threads.append(thread)
                shelf.add(thread)
    residents, a_day = set(world.residents), world.clock.ticks_a_day
    for thread in open_threads:
        goes_on = not world.ending and residents.issuperset(thread.cast)
        if thread.status == "open" and not (goes_on and _is_alive(thread, world.tick, a_day)):
            thread.status, thread.ended = "faded", world.tick
            changed[thread.id] = thread
    open_threads[:] = [thread for thread in open_threads if thread.status == "open"]
    return list(changed.values())


def urgency(thread: Thread, world: WorldState) -> float:
    """From 0 to about 2: higher when it has just moved, or its deadline is near."""
    pattern, day = patterns()[thread.kind], world.clock.ticks_a_day
    fresh = 0.5 ** ((world.tick - thread.last_beat) / day)
    looming = 0.5 ** (max(0, thread.bindings[pattern.deadline] - world.tick) / day) if pattern.deadline else 0.4
    return float(round(pattern.stakes * (fresh + looming), 3))


def _advance(thread: Thread, event: Logged, wording: Wording) -> bool:
    pattern = patterns()[thread.kind]
    ending = next((end for end in pattern.ends if pattern.fits(end.when, event, thread.bindings)), None)
    if ending:
        thread.status, thread.ended = "closed", event.tick
        thread.answer = wording.sentence(ending.answer, event.model_dump() | thread.bindings)
    elif len(thread.beats) >= MOST_BEATS or not any(pattern.fits(b, event, thread.bindings) for b in pattern.beats):
        return False
    thread.beats.append(event.id)
    thread.last_beat = event.tick
    return True


def _is_open(shelf: _Shelf, kind: str, bindings: dict[str, Any]) -> bool:
    pattern = patterns()[kind]
    alike = shelf.open_with(kind, next((bindings[name] for name in pattern.one_per or pattern.cast), None))
    return any(pattern.identity(thread.bindings) == pattern.identity(bindings) for thread in alike)


def _is_alive(thread: Thread, tick: int, a_day: int) -> bool:
    if (pattern := patterns().get(thread.kind)) is None:
        return False
    last_expected = max(thread.last_beat, thread.bindings[pattern.deadline] if pattern.deadline else 0)
    return bool(tick - last_expected <= pattern.fades_days * a_day)


def _match(shape: Shape, event: Logged, known: dict[str, Any]) -> dict[str, Any] | None:
    bindings = dict(known)
    for field, wanted in shape.items():
        value = event.get(field)
        if isinstance(wanted, str) and wanted.startswith("$"):
            fits = value is not None and bindings.setdefault(wanted[1:], value) == value
        elif isinstance(wanted, dict):
            fits = value is not None and wanted.get("at_least", value) <= value < wanted.get("below", float("inf"))
        else:
            fits = value in wanted if isinstance(wanted, list) else value == wanted
        if not fits:
            return None
    return bindings
