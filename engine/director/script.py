"""Reads every moments.toml, which says how dramatic each kind of event is and how the show tells it."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from engine.rules.ruleset import StoryEnded
from engine.state.events import Logged, event_types
from engine.store.text_files import resources

Face = Literal["happy", "sad", "shocked", "angry", "sick", "skeleton"]


class Moment(BaseModel, frozen=True, extra="forbid"):
    """What one kind of event is worth on screen."""

    drama: float = 0
    change: float | None = None
    restates: bool = False
    face: Face | None = None
    sound: str | None = None
    emote: str | None = None
    stage: bool = False
    cut: bool = False
    linger: float = 0
    in_feed: bool = True
    message: str | None = None
    star: str = "actor"
    headlines: tuple[str, ...] = ()
    narration: tuple[str, ...] = ()
    told: tuple[str, ...] = ()
    background: tuple[str, ...] = ()
    foreshadowed: tuple[str, ...] = ()
    leaves_open: tuple[str, ...] = ()
    front_page: bool = False
    by: tuple[str, ...] = ()
    own: bool = False


class Storyline(BaseModel, frozen=True, extra="forbid"):
    """What one kind of ambition is worth as an episode's story."""

    stakes: float = 1
    titles: tuple[str, ...] = ()
    won: tuple[str, ...] = ()
    """How it came true, for a kind that can with no scene. The first that has all its fields is used."""


class Script(BaseModel, frozen=True, extra="forbid"):
    sounds: dict[str, list[tuple[int, int]]] = {}
    moments: dict[str, Moment] = {}
    narrator: dict[str, Annotated[tuple[str, ...], Field(min_length=1)]] = {}
    storylines: dict[str, Storyline] = {}
    irony: dict[str, tuple[str, ...]] = {}
    asides: dict[str, tuple[str, ...]] = {}


_NOTHING = Moment()
WORTH_STAGING = 5
_EXPRESSIONS: dict[Face | None, tuple[str, str]] = {
    "happy": ("chime", "happy"),
    "sad": ("sigh", "sad"),
    "shocked": ("sting", "shocked"),
    "angry": ("alert", "angry"),
}


@resources.cached
def script() -> Script:
    """Every moments.toml, merged."""
    whole = Script()
    for _, part in resources.tables("moments.toml", Script):
        for table in Script.model_fields:
            getattr(whole, table).update(getattr(part, table))
    return whole


def moment_for(event_type: str, variety: object) -> Moment:
    moments = script().moments
    return moments.get(f"{event_type}.{variety}") or moments.get(event_type) or _NOTHING


def ends_the_story(event: Logged) -> bool:
    """Whether the event ends the town's whole story. Other events have an `ending` too, such as a rumour's."""
    return bool(event.get("ending")) and event.type in {StoryEnded.type, *event_types(StoryEnded)}


@resources.cached
def _scripted_types() -> frozenset[str]:
    return frozenset(types_of(lambda moment: True))


def moment_of(event: Logged) -> Moment:
    if event.type not in _scripted_types() and not event.get("ending"):
        return _NOTHING
    moment = moment_for(event.type, event.get("act") or event.get("kind"))
    if moment is _NOTHING and ends_the_story(event):
        return script().moments["story_ended"]
    if moment.by:
        return _narrowed(event.type, tuple(str(event.get(field)).lower() for field in moment.by))
    return _with_own_drama(moment, event.get("drama"), event.get("face")) if moment.own else moment


@resources.cached
def _narrowed(name: str, varieties: tuple[str, ...]) -> Moment:
    """Applies tables such as "life_changed.hired" in turn. Each changes only what it states."""
    moment = script().moments[name]
    for variety in varieties:
        if narrower := script().moments.get(name := f"{name}.{variety}"):
            moment = moment.model_copy(update=narrower.model_dump(exclude_unset=True))
    return moment


@lru_cache(maxsize=256)
def _with_own_drama(moment: Moment, drama: float, face: Face | None) -> Moment:
    sound, emote = _EXPRESSIONS.get(face, (None, None))
    is_big = drama >= WORTH_STAGING
    shown = {"drama": drama, "face": face, "emote": emote, "sound": sound if is_big else None, "stage": is_big}
    return moment.model_copy(update=shown)


def left_open_by(event: Logged) -> tuple[str, ...]:
    """The templates of the questions that an event raises."""
    of_the_move = script().moments.get(f"{event.type}.{event.get('move')}.{event.get('answer')}")
    return (of_the_move or moment_of(event)).leaves_open


def drama_of(event: Logged) -> float:
    return moment_of(event).drama


def by_drama(events: Iterable[Logged]) -> list[Logged]:
    """The events with the most dramatic first."""
    return sorted(events, key=drama_of, reverse=True)


def types_of(wanted: Callable[[Moment], object]) -> list[str]:
    """The types of event with a moment for which `wanted` is true."""
    return sorted({kind.partition(".")[0] for kind, moment in script().moments.items() if wanted(moment)})


def star_of(event: Logged) -> str | None:
    star: str | None = event.get(moment_of(event).star)
    return star


def people_in(event: Logged) -> list[str]:
    """The residents that an event is about, its star first."""
    named = (star_of(event), event.actor, *(event.get(field) for field in ("to", "blamed", "liar", "other")))
    return list(dict.fromkeys(filter(None, named)))
