"""The `meeting` command, which calls, follows, lists, resumes, exports and imports meetings."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import TownError
from engine.meeting.minutes import Minutes, outcome
from engine.state.meeting import MAX_TURNS, MeetingCommand, Pattern
from engine.store.authored.folder import TownFolder
from engine.store.text_files import textfile
from mohalla.cli.meeting_progress import MeetingProgress
from mohalla.cli.terminal import (
    LlmOption,
    TownOption,
    complain,
    require_writable,
    save,
    say,
    say_table,
    town_folder,
)
from mohalla.making.premise import plan
from mohalla.meetings.book import (
    MAX_IMPORT_BYTES,
    OWN,
    MeetingBook,
    agenda_from,
    needs_confirming,
    refuse_a_teams_motion,
    reopening,
)
from mohalla.settings import load_settings


def meeting(
    goal: Annotated[str | None, typer.Argument(metavar="[GOAL]", help="What the meeting is to settle.")] = None,
    pattern: Annotated[Pattern, typer.Option(help="Who speaks next.")] = "group",
    max_turns: Annotated[int, typer.Option(metavar="N", min=1, max=MAX_TURNS, help="The most turns it may take.")] = 12,
    fast: Annotated[bool, typer.Option("--fast", help="Very short messages.")] = False,
    cast: Annotated[
        str, typer.Option(metavar="NAMES", help='Residents, with commas; or "new", for a fresh team.')
    ] = "",
    size: Annotated[int, typer.Option(metavar="N", help="The size of a fresh team.")] = 4,
    motion: Annotated[
        list[str] | None,
        typer.Option(metavar="EFFECT", help='An effect to vote on afterwards, like "leave_office(president)".'),
    ] = None,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write it as JSON.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the saved meetings.")] = False,
    show: Annotated[str | None, typer.Option(metavar="ID", help="Print a saved meeting.")] = None,
    resume: Annotated[str | None, typer.Option(metavar="ID", help="Go on with a saved meeting.")] = None,
    bring_in: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Import an exported meeting.")
    ] = None,
    town: TownOption = None,
    llm: LlmOption = None,
) -> None:
    """Gather residents, or a fresh team, to settle a question. Ctrl-C sums it up at once."""
    root = town_folder(town)
    TownFolder(root).require_town()
    if sum(bool(given) for given in (goal, listing, show, resume, bring_in)) != 1:
        raise TownError("Give a goal, or else one of --list, --show, --resume and --import.")
    if export:
        require_writable(export)
    if not goal and (cast or fast or motion or pattern != "group"):
        raise TownError("--cast, --pattern, --fast and --motion go with a goal. A saved meeting keeps its own.")
    book = MeetingBook(root)
    if listing:
        rows = (
            [m.id, m.time, len(m.history), "ended" if m.summary else "open", m.settings.goal]
            for m in book.all(complain)
        )
        say_table(["id", "when", "messages", "state", "goal"], rows)
        return
    if show:
        minutes = book.read(show)
    elif bring_in:
        if not bring_in.is_file():
            raise TownError(f"{bring_in}: there is no such file.")
        text = textfile.read(bring_in, str(bring_in), MAX_IMPORT_BYTES).text
        venue, opening = book.write_import(text, str(bring_in))
        with book.removed_if_unused(venue):
            minutes = MeetingProgress(book, venue, opening).see_out(llm)
        show = minutes.id if opening.summary else None
    elif resume:
        minutes = book.read(resume)
        minutes = MeetingProgress(book, *reopening(minutes, max_turns), resume).see_out(llm or _own_provider(minutes))
    else:
        venue, fresh = OWN, cast.casefold() == "new"
        terms = {"pattern": pattern, "max_turns": max_turns, "fast": fast, "motion": motion or ()}
        agenda = agenda_from(goal=goal, members=() if fresh else cast, **terms)
        if fresh:
            refuse_a_teams_motion(agenda)
            venue, members = book.write_team(plan("team", agenda.goal, size, llm, complain))
            agenda = agenda.model_copy(update={"members": tuple(members)})
        with book.removed_if_unused(venue) if fresh else nullcontext():
            minutes = MeetingProgress(book, venue, MeetingCommand(action="open", agenda=agenda)).see_out(llm)
    say(f"{minutes.markdown}\nSaved as {minutes.id}." if show else f"\n{outcome(minutes)}\nSaved as {minutes.id}.")
    if export:
        save(export, minutes.model_dump_json(indent=1))


def _own_provider(minutes: Minutes) -> str | None:
    if needs_confirming(minutes.provider, load_settings().llm_primary):
        raise TownError(
            f"The meeting {minutes.id} was held on {minutes.provider}. To go on with that, add: "
            f"--llm {minutes.provider}. Or name another backend."
        )
    return minutes.provider
