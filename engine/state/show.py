"""What the director makes. None of it is part of a town's history, and each piece cites the events behind it."""

from typing import Any, Literal

from pydantic import BaseModel

Author = Literal["model", "template"]
Printing = Literal["evening", "midnight", "final"]


class Thread(BaseModel):
    id: int
    kind: str
    title: str
    question: str
    cast: list[str]
    bindings: dict[str, Any]
    beats: list[int]
    """Event ids, from the one that opened it."""
    opened: int
    last_beat: int
    status: Literal["open", "closed", "faded"] = "open"
    ended: int | None = None
    answer: str | None = None


class Shot(BaseModel, frozen=True):
    kind: Literal["establishing", "follow", "two_shot", "staged"]
    scene: int
    """The tick at which this scene began, which is also its id."""
    subjects: list[str] = []
    """The protagonist first."""
    place: str | None = None
    reasons: list[str] = []
    pace: Literal["night", "dull", "normal"] = "normal"

    @property
    def protagonist(self) -> str | None:
        return self.subjects[0] if self.subjects else None


class Cue(BaseModel, frozen=True):
    """A face, a sound and a caption for what is on screen."""

    face: str
    sound: str | None
    caption: str
    resident: str | None
    name: str
    drama: float
    """From 0 to 10. A higher cue outranks a lower."""
    event: int | None


class Narration(BaseModel, frozen=True):
    scene: int
    text: str
    by: Author
    events: list[int]


class Direction(BaseModel, frozen=True):
    """The director's word on one tick."""

    tick: int
    shot: Shot
    cue: Cue
    drama: float
    threads: list[int]
    """Those that are open, the most pressing first."""


class Item(BaseModel, frozen=True):
    headline: str
    text: str
    events: list[int]
    tick: int
    residents: list[str]
    drama: float = 0
    by: Author = "template"


class Edition(BaseModel, frozen=True):
    """An issue of the Chronicle. Any but the evening one adds the summary, the reel and the cliffhanger."""

    day: int
    edition: Printing
    tick: int
    title: str
    stories: list[Item]
    summary: Item | None = None
    reel: list[Item] = []
    cliffhanger: Item | None = None


class Notebook(BaseModel):
    """What the director carries from tick to tick."""

    tick: int = -1
    heat: dict[str, float] = {}
    exposure: dict[str, float] = {}
    shot: Shot | None = None
    last_thread: int = 0
    day: int = 0
    calls_today: int = 0
