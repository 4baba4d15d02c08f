"""What each resident did, saw and heard, in their own words. A day's transcript is read from it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from engine.rules.ruleset import Reflected
from engine.rules.tool import Decided
from engine.state.events import Event
from engine.state.tick import Tick
from engine.store.history.archive import Archive
from engine.store.history.database import explained
from engine.store.history.recall_index import worth_keeping
from engine.talk.messages import Said

AT_FIRST_HAND, SAID_TO_ONE = 3, 4
"""What is added to an event's weight for one who took part in it, and for one to whom it was said."""
LARGEST_AUDIENCE = 30
"""With more witnesses than this, only an event's parties keep it, or a big chat would fill the database."""
MOST_IN_A_DAY = 400
_AS_THE_TEXT = "\x1f"
"""Stored words may end with this and a number, which stand for that many characters from the end of the text."""
_TEXT = f"""
    CASE WHEN instr(words, '{_AS_THE_TEXT}') THEN substr(words, 1, instr(words, '{_AS_THE_TEXT}') - 1)
    || substr(json_extract(json, '$.text'), -substr(words, instr(words, '{_AS_THE_TEXT}') + 1))
    ELSE coalesce(words, json_extract(json, '$.text')) END
"""
_ASIDE = (
    "CASE WHEN type = 'said' AND json_extract(json, '$.move') != '' AND json_extract(json, '$.to') != resident "
    "THEN json_extract(json, '$.words') END"
)
_READ = f"SELECT event, tick, type, witnessed.weight, other, {_TEXT}, {_ASIDE} FROM witnessed JOIN events ON id = event"


class Experience(NamedTuple):
    """One event, as one resident lived it."""

    event: int
    tick: int
    type: str
    weight: int
    other: str | None
    """Whom it concerned, besides themselves."""
    words: str
    aside: str | None = None
    """The words of a line that made a move and was not said to them. What it did is told without these."""


def of(tick: Tick, event: Event) -> Iterator[tuple[str, Experience]]:
    """Each resident who keeps this event, with what they keep."""
    parties, weight = event.parties(), event.importance()
    if isinstance(event, Decided):
        # The events that follow tell the deed. Instinct's thoughts are stock lines, which a model would only copy.
        if event.by == "model":
            yield event.actor, Experience(event.id, event.tick, event.type, 1, None, f"I thought: {event.thought}")
        return
    keepers = set(event.diarists())
    if isinstance(event, Reflected) or worth_keeping(event, weight):
        crowd = len(event.witnesses) > LARGEST_AUDIENCE
        keepers.update(who for who in event.witnesses if not crowd or who in parties)
    for who in sorted(keepers):
        other = next((one for one in (*event.concerns(), *parties) if one != who), None)
        closeness = SAID_TO_ONE if isinstance(event, Said) and event.to == who else AT_FIRST_HAND
        felt = weight + closeness if weight and who in parties else weight
        aside = event.words if isinstance(event, Said) and event.move and event.to != who else None
        yield who, Experience(event.id, event.tick, event.type, felt, other, tick.in_own_words(who, event), aside)


def index(database: sqlite3.Connection, tick: Tick) -> None:
    rows = [
        (who, event.id, kept.weight, kept.other, _as_stored(kept.words, event.text))
        for event in tick.events
        for who, kept in of(tick, event)
    ]
    database.executemany("INSERT INTO witnessed VALUES (?, ?, ?, ?, ?)", rows)


def _as_stored(words: str, text: str) -> str | None:
    if words == text:
        return None
    # The first person changes a sentence's subject, and never what it quotes.
    for ending in (text.partition(" ")[2], text.partition("“")[2]):
        if ending and words.endswith(ending):
            return f"{words.removesuffix(ending)}{_AS_THE_TEXT}{len(ending)}"
    return words


def since_bedtime(
    archive: Archive, resident: str, first_tick: int, last_event: int, known: Sequence[Experience] = ()
) -> list[Experience]:
    """A resident's experiences since they last went to bed, in order, and from `first_tick` at the earliest.

    `known` is an earlier answer for the same `first_tick`, which need not be read again.
    """
    query = f"{_READ} WHERE resident = ? AND event <= ? ORDER BY event DESC LIMIT ?"
    day: list[Experience] = []
    with explained(), closing(archive.database.execute(query, (resident, last_event, MOST_IN_A_DAY))) as rows:
        for experience in map(Experience._make, rows):
            if experience.type == Reflected.type or experience.tick < first_tick:
                break
            if known and experience == known[-1]:
                return [*known, *reversed(day)][-MOST_IN_A_DAY:]
            day.append(experience)
    return day[::-1]


def of_another(archive: Archive, resident: str, other: str, after_event: int, last_event: int) -> list[Experience]:
    """What a resident has had to do with another, or seen of them, since an event."""
    query = f"{_READ} WHERE resident = ? AND other = ? AND event > ? AND event <= ? ORDER BY event"
    return [Experience._make(row) for row in archive.rows(query, resident, other, after_event, last_event)]


def own_words(archive: Archive, resident: str, event: int) -> str:
    """An event's text, in the first person if they had a part in it."""
    query = f"SELECT {_TEXT} FROM events LEFT JOIN witnessed ON resident = ? AND event = id WHERE id = ?"
    return str(archive.rows(query, resident, event)[0][0])
