"""A meeting as it is read, listed and exported: its settings, plan, history and summary."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from engine.errors import TownError
from engine.meeting.events import MeetingEnded, MeetingOpened, ToolImagined
from engine.state.blueprint import Blueprint
from engine.state.events import Logged
from engine.state.fields import Name, Names, Section
from engine.state.meeting import MAX_MEMBERS, MAX_TURNS, Agenda, Contribution, Point, Summary
from engine.store.archive import Archive
from engine.talk.messages import Said
from engine.text import markdown_literal


class Member(Section):
    id: Name
    name: Name
    role: Name | None = None
    pretend_tools: Names = ()
    about: Annotated[str, Field(max_length=100_000)] = ""


class Link(Section):
    member: Name
    toward: Name
    warmth: Annotated[float, Field(ge=-1, le=1)]


class Plan(Section):
    members: Annotated[tuple[Member, ...], Field(min_length=2, max_length=MAX_MEMBERS)]
    links: tuple[Link, ...] = ()


class Minutes(Section):
    format: Literal[1]
    id: str = ""
    time: str = ""
    settings: Agenda
    plan: Plan
    history: Annotated[tuple[Contribution, ...], Field(max_length=MAX_TURNS)] = ()
    summary: Summary | None = None
    markdown: str = ""
    """The summary, for people."""

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        ids = [member.id for member in self.plan.members]
        if len({member.name.casefold() for member in self.plan.members}) < len(ids) or len(set(ids)) < len(ids):
            raise ValueError("two members of the plan have the same id or name. Give each their own")
        named = [*(line.speaker for line in self.history), *self.settings.members]
        for stranger in {*named, *(end for link in self.plan.links for end in (link.member, link.toward))} - set(ids):
            raise ValueError(f'"{stranger}" is not the id of a member of the plan. Add them, or correct it')
        points = (self.summary.decision, *self.summary.points) if self.summary else ()
        if (cited := max((number for point in points for number in point.cites), default=0)) > len(self.history):
            raise ValueError(f"the summary cites message {cited}, and there are {len(self.history)}. Correct it")
        return self


class Sitting(BaseModel):
    """What is happening in the meeting room just now."""

    busy: bool
    meeting: str | None
    """The id of the one in hand, or else of the last."""
    progress: int
    """Changes whenever its minutes do."""
    note: str
    """What it is waiting for, or for a while afterwards how the last one came not to be held."""
    failed: bool = False
    """The note is of a fault."""
    thinking: list[str]
    previews: dict[str, str]
    """Words that are still coming. They count only once they are in the minutes."""


def meetings_in(archive: Archive, last: int | None = None) -> list[int]:
    return [event.id for event in archive.events(types=[MeetingOpened.type], last=last)]


def minutes_of(archive: Archive, town: Blueprint, meeting: int, shown_as: str) -> Minutes:
    events = list(archive.events(key=f"conversation:{meeting}"))
    if not events or events[0].type != MeetingOpened.type:
        raise TownError(f'There is no meeting "{shown_as}". List them with: mohalla meeting --list')
    opened, members = events[0], events[0].get("members")
    imagined = {event.causes[0]: event.get("tool") for event in events if event.type == ToolImagined.type}
    spoken = [_contribution(event, imagined.get(event.id)) for event in events if event.type == Said.type]
    minutes = Minutes(
        format=1,
        id=shown_as,
        time=str(archive.clock.at(opened.tick)),
        settings=Agenda(**{field: opened.get(field) for field in Agenda.model_fields if opened.get(field) is not None}),
        plan=Plan(
            members=tuple(_member(town, member) for member in members),
            links=tuple(Link(member=a, toward=b, warmth=warmth) for a, b, warmth in opened.get("links")),
        ),
        history=(*opened.get("earlier"), *spoken),
        summary=events[-1].get("summary") if events[-1].type == MeetingEnded.type else None,
    )
    return minutes.model_copy(update={"markdown": _markdown(minutes)})


def _contribution(said: Logged, imagined: str | None) -> Contribution:
    fields = {name: said.get(name) for name in ("words", "by")}
    return Contribution(speaker=said.get("actor"), imagined=imagined, event=said.id, **fields)


def _member(town: Blueprint, member: str) -> Member:
    if not (soul := town.souls.get(member)):
        return Member(id=member, name=member.title())
    front = soul.front
    return Member(id=member, name=soul.name, role=front.role, pretend_tools=front.pretend_tools, about=soul.prose)


def _markdown(minutes: Minutes) -> str:
    if not (summary := minutes.summary):
        return ""
    names = {member.id: member.name for member in minutes.plan.members}

    def cited(point: Point) -> str:
        lines = [(number, minutes.history[number - 1]) for number in point.cites]
        sources = [f"message {n}, {names[line.speaker]}{', imagined' if line.imagined else ''}" for n, line in lines]
        return markdown_literal(point.text + (f" ({'; '.join(sources)})" if sources else ""))

    blocks = (
        f"# {markdown_literal(minutes.settings.goal)}",
        f"**Decision:** {cited(summary.decision)}",
        "\n".join(f"- {cited(point)}" for point in summary.points),
        f"*It ended because {markdown_literal(summary.why)}. Summary by {summary.by}.*",
    )
    return "\n\n".join(filter(None, blocks)) + "\n"
