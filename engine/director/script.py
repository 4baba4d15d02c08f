"""The director's data: what each kind of event is worth, and how it is told."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from engine.state.events import Logged
from engine.store import resources

Face = Literal["happy", "sad", "shocked", "angry", "sick", "skeleton"]


class Moment(BaseModel, frozen=True, extra="forbid"):
    """What one kind of event is worth on screen."""

    drama: float = 0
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


class Script(BaseModel, frozen=True, extra="forbid"):
    sounds: dict[str, list[tuple[int, int]]] = {}
    moments: dict[str, Moment] = {}
    idle: dict[str, Annotated[tuple[str, ...], Field(min_length=1)]] = {}


_NOTHING = Moment()
WORTH_STAGING = 5


@resources.cached
def script() -> Script:
    """Every moments.toml, as one."""
    whole = Script()
    for _, part in resources.tables("moments.toml", Script):
        whole.sounds.update(part.sounds)
        whole.moments.update(part.moments)
        whole.idle.update(part.idle)
    return whole


def moment_for(event_type: str, variety: object) -> Moment:
    moments = script().moments
    return moments.get(f"{event_type}.{variety}") or moments.get(event_type) or _NOTHING


def moment_of(event: Logged) -> Moment:
    moment = moment_for(event.type, event.get("act") or event.get("kind"))
    if event.type != "move_made":
        return moment
    own = {"drama": event.get("drama"), "face": event.get("face"), "stage": event.get("drama") >= WORTH_STAGING}
    return moment.model_copy(update=own | ({} if event.get("headline") else {"headlines": ()}))


def star_of(event: Logged) -> str | None:
    star: str | None = event.get(moment_of(event).star)
    return star


def people_in(event: Logged) -> list[str]:
    """The star first."""
    named = (star_of(event), event.actor, *(event.get(field) for field in ("to", "blamed", "liar", "other")))
    return list(dict.fromkeys(filter(None, named)))
