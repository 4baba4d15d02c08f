"""What a resident witnessed, searchable by words, recency, importance and the people present."""

import hashlib
import re
import sqlite3
from collections.abc import Iterable, Sequence

from engine.state.events import Event, Logged
from engine.store.archive import Archive

WORTH_RECALLING = 2
LASTING = 5
"""From this weight on, meeting someone brings it back however long ago it was."""
CANDIDATES = 24
HALF_LIFE_TICKS = 100


def index(database: sqlite3.Connection, events: Iterable[Event]) -> None:
    for event in events:
        weight = event.importance()
        if weight < WORTH_RECALLING or not event.witnesses:
            continue
        _index_words(database, event)
        if weight >= LASTING:
            concerned = event.concerns()
            pairs = [(who, other) for who in event.witnesses for other in concerned if other != who]
            # What was done to oneself outlasts what was only seen.
            rows = [(who, other, weight + LASTING * (who in concerned), event.id) for who, other in pairs]
            database.executemany("INSERT OR IGNORE INTO impressions VALUES (?, ?, ?, ?)", rows)


def index_again(database: sqlite3.Connection) -> None:
    """The words of a history that has been copied. An index with no content of its own cannot be."""
    for (text,) in database.execute("SELECT json FROM main.events WHERE weight >= ?", (WORTH_RECALLING,)).fetchall():
        if (event := Logged.model_validate_json(text)).witnesses:
            _index_words(database, event)


def _index_words(database: sqlite3.Connection, event: Event | Logged) -> None:
    seen = " ".join(map(_token, event.witnesses))
    database.execute("INSERT INTO main.recall (rowid, text, seen) VALUES (?, ?, ?)", (event.id, event.text, seen))


def search(archive: Archive, resident: str, words: str, people: Sequence[str], tick: int, most: int) -> list[Logged]:
    """The best first. The deepest impression of the first person named always leads."""
    scores: dict[int, float] = {}
    seen = f"seen: {_token(resident)}"
    for (event,) in archive.rows("SELECT rowid FROM recall WHERE recall MATCH ? ORDER BY rowid DESC LIMIT 4", seen):
        scores[event] = 0
    if terms := list(dict.fromkeys(re.findall(r"[^\W\d_]{3,}", words.casefold())))[:12]:
        quoted = " OR ".join(f'"{term}"' for term in terms)
        query = (
            "SELECT rowid, -bm25(recall, 1, 0) AS fit FROM recall WHERE recall MATCH ? ORDER BY fit DESC, rowid DESC"
        )
        matches = archive.rows(f"{query} LIMIT {CANDIDATES}", f"{seen} AND text: ({quoted})")
        for event, fit in matches:
            scores[event] = round(fit / matches[0][1], 4)
    for position, other in enumerate(people[:4]):
        query = (
            "SELECT event FROM impressions WHERE resident = ? AND other = ? ORDER BY weight DESC, event DESC LIMIT 2"
        )
        for rank, (event,) in enumerate(archive.rows(query, resident, other)):
            scores[event] = scores.get(event, 0) + (10 if position == rank == 0 else 0.5)
    ids = ",".join(map(str, scores))
    rows = archive.rows(f"SELECT id, tick, weight FROM events WHERE id IN ({ids})")
    for event, then, weight in rows:
        scores[event] += 0.5 ** ((tick - then) / HALF_LIFE_TICKS) + weight / 10
    return [archive.event(event) for event in sorted(scores, key=lambda event: (-scores[event], -event))[:most]]


def _token(resident: str) -> str:
    """A folder's name may be anything; the index needs one plain word. The digit keeps the stemmer off it."""
    return f"r{hashlib.sha256(resident.encode(errors='replace')).hexdigest()[:10]}0"
