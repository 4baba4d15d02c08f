"""Finds a town's meetings. Its residents' are in its own history; each fresh team is a small town under meetings/."""

import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

from engine.errors import TownError
from engine.meeting.minutes import Minutes, meetings_in, minutes_of
from engine.state.draft import Character, Connection, Draft
from engine.state.meeting import MAX_TURNS, Agenda, Motion
from engine.store import parsing
from engine.store.archive import Archive
from engine.store.database import open_for_reading
from engine.store.drafting import write_town
from engine.store.folder import TownFolder
from engine.store.paths import inside

MAX_IMPORT_BYTES = 1_000_000
MOST_LISTED = 100
OWN = "town"


class MeetingBook:
    """A meeting's id is its venue and its opening event, as in "town-512" or "team2-14"."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def root(self, venue: str) -> Path:
        return self._folder if venue == OWN else inside(self._folder, f"meetings/{venue}")

    def all(self, on_fault: Callable[[str], None] = lambda fault: None, most: int = MOST_LISTED) -> list[Minutes]:
        """The latest `most` of the residents', and those of the latest `most` teams."""
        teams = sorted(self._folder.glob("meetings/team*"), key=lambda path: (len(path.name), path.name))
        found = []
        for venue in (OWN, *(team.name for team in teams[-most:])):
            try:
                if database := open_for_reading(self.root(venue)):
                    with Archive(database) as archive:
                        town = TownFolder(self.root(venue)).blueprint()
                        found += [minutes_of(archive, town, m, f"{venue}-{m}") for m in meetings_in(archive, most)]
            except TownError as error:
                folder = self._folder if venue == OWN else self._folder / "meetings" / venue
                on_fault(f"The meetings in {folder} cannot be listed. In that folder, {error}")
        return found

    def read(self, meeting: str) -> Minutes:
        parts = re.fullmatch(rf"({OWN}|team\d+)-(\d{{1,15}})", meeting)
        if not parts or not (database := open_for_reading(self.root(parts[1]))):
            raise TownError(f'There is no meeting "{meeting}". List them with: mohalla meeting --list')
        with Archive(database) as archive:
            return minutes_of(archive, TownFolder(self.root(parts[1])).blueprint(), int(parts[2]), meeting)

    def house(self, team: Draft) -> tuple[str, list[str]]:
        """The new venue, and its members' ids."""
        venue = next(f"team{number}" for number in count(1) if not self.root(f"team{number}").exists())
        return venue, write_town(self.root(venue), team)

    def house_import(self, text: str, file: str) -> tuple[str, Motion]:
        """As a team of its own, so that nothing is slipped into the residents' history."""
        minutes = parsing.from_json(Minutes, text, file)
        members = minutes.plan.members
        names = {member.id: member.name for member in members}
        draft = Draft("The Team", "a team that has been brought together for one goal")
        draft.characters = [Character(m.name, m.role, m.about, pretend_tools=list(m.pretend_tools)) for m in members]
        draft.connections = [
            Connection(
                names[link.member], names[link.toward], "friendship" if link.warmth > 0 else "grudge", "the past"
            )
            for link in minutes.plan.links
            if link.warmth
        ]
        venue, ids = self.house(draft)
        renamed = dict(zip(names, ids, strict=True))
        order = tuple(renamed[member] for member in minutes.settings.members or names)
        earlier = tuple(m.model_copy(update={"speaker": renamed[m.speaker], "event": None}) for m in minutes.history)
        agenda = minutes.settings.model_copy(update={"members": (*order, *(one for one in ids if one not in order))})
        return venue, Motion(action="open", agenda=agenda, earlier=earlier, summary=minutes.summary)

    def reopening(self, meeting: str, more_turns: int) -> tuple[str, Motion | None]:
        """One that was cut off simply goes on. One that has ended is opened again with all that was said."""
        minutes, venue = self.read(meeting), meeting.partition("-")[0]
        if minutes.summary is None:
            return venue, None
        agenda = minutes.settings.model_copy(update={"max_turns": min(len(minutes.history) + more_turns, MAX_TURNS)})
        return venue, Motion(action="open", agenda=agenda, earlier=minutes.history)


def agenda_from(**terms: object) -> Agenda:
    return parsing.from_values(Agenda, terms, "The meeting's")
