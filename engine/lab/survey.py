"""One question put to many residents. Like an interview, it leaves no trace in the town."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from engine.errors import TownError, suggestion
from engine.llm.switchboard import Switchboard
from engine.mind.interview import MAX_QUESTION_CHARACTERS, Interviewer, answer_labels, interviewer
from engine.state.basics.fields import Names, Section
from engine.store.history.archive import Archive


class Survey(Section):
    """With neither a `scale` nor `choices`, it is answered in free text. `who` is everyone unless it names some."""

    question: Annotated[str, Field(min_length=1, max_length=MAX_QUESTION_CHARACTERS)]
    scale: tuple[int, int] | None = None
    choices: tuple[str, ...] = ()
    who: Names = ()

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        try:
            answer_labels(self.scale, self.choices)
        except TownError as error:
            raise ValueError(str(error)) from error
        return self


class Response(NamedTuple):
    resident: str
    name: str
    tick: int
    day: int
    time: str
    question: str
    answer: str
    value: int | str | None
    """The point on the scale, or the choice."""
    answered: bool
    by: str
    events: str
    """The ids of the events that the answer drew on."""
    note: str
    """Why instinct answered, if a model was meant to."""


class SurveyMeasure(Survey):
    """A survey at the end of each run, read as one number."""

    share_of: str | None = None

    @model_validator(mode="after")
    def _can_be_counted(self) -> Self:
        if self.share_of is not None and self.share_of not in self.choices:
            raise ValueError(f'"{self.share_of}" is not one of its choices. {suggestion(self.share_of, self.choices)}')
        return self

    @property
    def is_free_text(self) -> bool:
        return not (self.scale or self.choices)

    def score(self, responses: Sequence[Response]) -> float | None:
        """The mean or the share, among the residents who could answer."""
        values = [response.value for response in responses if response.value is not None]
        if not values:
            return None
        return fmean(map(float, values)) if self.scale else values.count(self.share_of or self.choices[0]) / len(values)

    def __str__(self) -> str:
        if self.scale:
            return f"The mean answer, from {self.scale[0]} to {self.scale[1]}, to: {self.question}"
        return f"The share of answers that are “{self.share_of or self.choices[0]}”, to: {self.question}"


async def take(
    survey: Survey,
    root: Path,
    archive: Archive,
    models: Switchboard,
    tick: int | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Response]:
    """Asks everyone in `survey.who`, by id. A resident who is not in the town then gets a row that says so."""
    tick = (archive.tick or 0) if tick is None else tick
    world, responses = archive.world(tick), dict[str, Response]()

    async def ask(asking: Interviewer, who: str) -> None:
        head = who, world.name(who), world.tick, world.now.day, world.now.time, survey.question
        if who in asking.residents:
            one = await asking.ask(who, survey.question, scale=survey.scale, choices=survey.choices)
            value, events = one.choice or one.rating, ";".join(str(event.id) for event in one.recalled)
            responses[who] = Response(*head, one.answer, value, one.answered, one.by, events, one.why_instinct)
        else:
            responses[who] = Response(*head, "", None, False, "", "", "Not in the town at that time.")
        on_progress(len(responses), len(asked))

    with interviewer(root, archive, models, tick) as asking:
        asked = list(dict.fromkeys(survey.who)) or asking.residents
        # Wait for every reply even after an error, since one that is on its way has been paid for.
        for fault in await asyncio.gather(*(ask(asking, who) for who in asked), return_exceptions=True):
            if fault:
                raise fault
    return [responses[who] for who in asked]


def tally(responses: Sequence[Response]) -> str:
    """Says in one clause how many answers came from a model, and how many from instinct."""
    by = Counter(response.by if response.answered else "" for response in responses)
    said = f"a model gave {by['model']} of the {len(responses)} answers and instinct {by['instinct']}, from the record"
    return said + (f"; {by['']} could not be given" if by[""] else "")
