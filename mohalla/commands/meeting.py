"""meeting: call, follow, list, resume, export and import."""

import time
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import TownError
from engine.lab.minutes import Minutes
from engine.rules.meeting.proceedings import members_of
from engine.state.meeting import MAX_TURNS, Motion, Pattern
from engine.store import inbox, textfile
from engine.store.folder import TownFolder
from engine.store.lock import is_running
from mohalla.commands.terminal import LlmOption, TownOption, complain, save, say, say_table, town_folder
from mohalla.history import History
from mohalla.meeting_book import MAX_IMPORT_BYTES, OWN, MeetingBook, agenda_from
from mohalla.planning import plan
from mohalla.town import Town

LOOK_SECONDS = 0.2


def meeting(
    goal: Annotated[str | None, typer.Argument(metavar="[GOAL]", help="What the meeting is to settle.")] = None,
    pattern: Annotated[Pattern, typer.Option(help="Who speaks next.")] = "group",
    max_turns: Annotated[int, typer.Option(metavar="N", min=1, max=MAX_TURNS, help="The turn cap.")] = 12,
    fast: Annotated[bool, typer.Option("--fast", help="Very short messages.")] = False,
    cast: Annotated[
        str, typer.Option(metavar="NAMES", help='Residents, with commas; or "new", for a fresh team.')
    ] = "",
    size: Annotated[int, typer.Option(metavar="N", help="How many a fresh team has.")] = 4,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write it as JSON.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the saved meetings.")] = False,
    show: Annotated[str | None, typer.Option(metavar="ID", help="Print a saved meeting.")] = None,
    resume: Annotated[str | None, typer.Option(metavar="ID", help="Go on with a saved meeting.")] = None,
    bring_in: Annotated[Path | None, typer.Option("--import", metavar="FILE", help="Import an export.")] = None,
    town: TownOption = None,
    llm: LlmOption = None,
) -> None:
    """Gather residents, or a fresh team, to settle a question. Ctrl-C sums it up at once."""
    root = town_folder(town)
    TownFolder(root).require_town()
    if sum(bool(given) for given in (goal, listing, show, resume, bring_in)) != 1:
        raise TownError("Give a goal, or else one of --list, --show, --resume and --import.")
    if export and not export.parent.is_dir():
        raise TownError(f"{export}: there is no folder {export.parent}. Choose one that exists.")
    book = MeetingBook(root)
    if listing:
        rows = ([m.id, m.time, len(m.history), "ended" if m.summary else "open", m.settings.goal] for m in book.all())
        say_table(["id", "when", "messages", "state", "goal"], rows)
        return
    printer = Printer(book)
    if show:
        minutes = book.read(show)
    elif bring_in:
        if not bring_in.is_file():
            raise TownError(f"{bring_in}: there is no such file.")
        text = textfile.read(bring_in, str(bring_in), MAX_IMPORT_BYTES).text
        minutes = _attend(printer, llm, *book.house_import(text, str(bring_in)))
    elif resume:
        minutes = _attend(printer, llm, *book.reopening(resume, max_turns), resume)
    else:
        names = () if cast.casefold() == "new" else cast
        agenda = agenda_from(goal=goal, members=names, pattern=pattern, max_turns=max_turns, fast=fast)
        if cast.casefold() == "new":
            venue, members = book.house(plan("team", agenda.goal, size, llm, complain))
            agenda = agenda.model_copy(update={"members": tuple(members)})
        else:
            venue = OWN
        minutes = _attend(printer, llm, venue, Motion(action="open", agenda=agenda))
    printer.catch_up(minutes)
    say(f"\n{minutes.markdown}\nSaved as {minutes.id}.")
    if export:
        save(export, minutes.model_dump_json(indent=1))


class Printer:
    def __init__(self, book: MeetingBook) -> None:
        self.book = book
        self._printed = 0

    def catch_up(self, minutes: Minutes) -> None:
        names = {member.id: member.name for member in minutes.plan.members}
        for number, line in enumerate(minutes.history[self._printed :], self._printed + 1):
            say(f"{number:>3}  {names[line.speaker]}{' [instinct]' if line.by == 'instinct' else ''}: {line.words}")
        self._printed = len(minutes.history)


def _attend(printer: Printer, llm: str | None, venue: str, opening: Motion | None, meeting: str = "") -> Minutes:
    """Through the queue of the town that is running there, or else under the lock."""
    root = printer.book.root(venue)
    with ExitStack() as held:
        if is_running(root):
            holding = None
            with History(root) as history:
                world = history.world()
            if opening and opening.agenda:
                members_of(opening.agenda, TownFolder(root).blueprint(), world)
                held.callback(inbox.post(root, opening.model_dump_json()).unlink, missing_ok=True)
                complain("The town is running, so the meeting is held there, on its backend, after the tick in hand.")
        else:
            town = held.enter_context(Town(root, llm=llm, on_notice=complain))
            world = town.history.world()
            holding = town.submit(town.engine.meet(opening))
        stopping, meeting = False, "" if opening else meeting
        while True:
            try:
                over = holding.done() if holding else not is_running(root)
                meeting = meeting or _opened_since(root, venue, world.last_event)
                if minutes := printer.book.read(meeting) if meeting else None:
                    printer.catch_up(minutes)
                    if minutes.summary:
                        return minutes
                if over:
                    if holding:
                        holding.result()
                    raise TownError("The town stopped before the meeting ended. It goes on at the next start.")
                time.sleep(LOOK_SECONDS)
            except KeyboardInterrupt:
                if stopping or not meeting:
                    complain("Left. A meeting that had begun can be taken up again with --resume.")
                    raise typer.Exit(130) from None
                stopping = True
                complain("Summing up. Press Ctrl-C again to leave without a summary.")
                inbox.post(root, Motion(action="stop").model_dump_json())


def _opened_since(root: Path, venue: str, event: int) -> str:
    with History(root) as history:
        return next((f"{venue}-{opened.id}" for opened in history.events(types=["meeting_opened"], after=event)), "")
