"""What the director makes. None of it is part of a town's history, and each piece cites the events behind it."""

from typing import Any, Literal, Self

from pydantic import BaseModel, model_validator

from engine.state.circumstances import Ambition

Author = Literal["model", "template"]
Pace = Literal["night", "skipped", "dull", "normal"]
Printing = Literal["evening", "midnight", "final"]


class Thread(BaseModel):
    id: int
    kind: str
    title: str
    question: str
    cast: list[str]
    bindings: dict[str, Any]
    beats: list[int]
    """The ids of its events, starting with the one that opened it."""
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
    """The residents in the shot, with the protagonist first."""
    place: str | None = None
    reasons: list[str] = []
    pace: Pace = "normal"
    conversation: int | None = None
    events: list[int] | None = None
    """The ids of the lines, thoughts and deeds that it shows. With None, it shows all that its subjects do."""
    story: str | None = None
    """The lead for whose sake it is shown."""
    is_in_the_story: bool = False
    """Whether it bears on that lead's story, and is not merely something else that befell them."""
    change: float = 0
    """How much its scene changed."""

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
    """Its importance, from 0 to 10. A higher cue outranks a lower."""
    event: int | None


class Narration(BaseModel, frozen=True):
    scene: int
    text: str
    by: Author
    events: list[int]
    is_irony: bool = False
    """Whether it tells the viewer what the protagonist does not know."""


class Stakes(BaseModel, frozen=True):
    """What the protagonist is after. It stays on screen."""

    resident: str
    name: str
    ambition: int
    question: str
    want: str
    stake: str
    left: str
    """The time that remains, such as "3 days left"."""
    billing: str
    """Its rank in the episode, such as "A story"."""


class Insert(BaseModel, frozen=True):
    """Words that are laid over the picture for a while. Each of its `rows` is a label and a text."""

    kind: Literal["title", "introduction", "ensemble", "front_page", "ending"]
    kicker: str
    title: str
    text: str = ""
    rows: list[tuple[str, str]] = []
    residents: list[str] = []
    events: list[int] = []


class Take(BaseModel, frozen=True):
    """One shot of a tick, with its words. A tick has several if it shows two scenes, or a scene and its outcome."""

    shot: Shot
    stakes: Stakes | None = None
    narration: Narration | None = None


class Lead(BaseModel, frozen=True):
    """Somebody whom an episode follows. Their story is about an `ambition` of theirs, an `other` person, or both."""

    resident: str
    other: str | None = None
    ambition: int | None = None
    question: str


class Episode(BaseModel):
    """One day's show."""

    day: int
    title: str
    opened: int
    stories: list[Ambition]
    """The ambitions that its leads' stories are about, as they stood when it took them up."""
    cast: list[Lead] = []
    """The lead of the A story, and then that of the B story."""
    begun: list[str] = []
    """The leads whose story has been on screen."""
    unannounced: list[str] = []
    """The leads who have taken another's place, and whose question has not been put on screen."""
    recalled: list[int] = []
    """The earlier changes of life that its title card has told, and that the narrator need not."""

    @model_validator(mode="after")
    def _cast_from_the_stories(self) -> Self:
        # An episode that was stored in format 2 has only its stories.
        self.cast = self.cast or [Lead(resident=it.owner, ambition=it.id, question=it.question) for it in self.stories]
        return self

    @property
    def leads(self) -> list[str]:
        return [lead.resident for lead in self.cast]


class Direction(BaseModel, frozen=True):
    """What the director chose to show for one tick."""

    tick: int
    shot: Shot
    cue: Cue
    drama: float
    threads: list[int]
    """The ids of the open threads, the most pressing first."""
    stakes: Stakes | None = None
    inserts: list[Insert] = []
    least_seconds: float = 0
    """How long its first take must stay on screen for a new line of narration to be read."""
    later: list[Take] = []
    """The takes that follow the first, which is `shot` with `stakes`."""

    @property
    def shots(self) -> list[Shot]:
        return [self.shot, *(take.shot for take in self.later)]


class Sentence(BaseModel, frozen=True):
    """A sentence of a story, or a passage that a model wrote, with the events behind it."""

    text: str
    events: list[int]
    is_background: bool = False
    """Whether it tells what led to the scene, and not the scene itself."""


class Item(BaseModel, frozen=True):
    """A story. The first of its `events` is the one to watch."""

    headline: str
    text: str
    gist: str = ""
    """What came of it, in a sentence or two, where its `text` is longer."""
    sentences: list[Sentence] = []
    events: list[int]
    tick: int
    residents: list[str]
    drama: float = 0
    by: Author = "template"


class Edition(BaseModel, frozen=True):
    """An issue of the Chronicle. All but the evening's add a reel, a cliffhanger, and lesser news as `summary`."""

    day: int
    edition: Printing
    tick: int
    title: str
    stories: list[Item]
    summary: Item | None = None
    reel: list[Item] = []
    cliffhanger: Item | None = None
    episode: str | None = None
    """The title of that day's episode."""


class Issue(BaseModel, frozen=True):
    """An entry in the list of the Chronicle's back issues."""

    day: int
    edition: Printing
    tick: int
    headline: str


class Notebook(BaseModel):
    """What the director carries from tick to tick."""

    tick: int = -1
    heat: dict[str, float] = {}
    exposure: dict[str, float] = {}
    shot: Shot | None = None
    last_thread: int = 0
    day: int = 0
    calls_today: int = 0
    episode: Episode | None = None
    starred: dict[str, int] = {}
    """The last day on which each resident led an episode."""
    introduced: list[str] = []
    pointed_out: dict[str, int] = {}
    """When the narrator last remarked on each thing that somebody does not know."""
    billed: list[tuple[int, str]] = []
    """The week's titles, front pages and lines that are kept with their takes, each with its tick."""
