"""What a resident witnessed, searchable by words, recency, importance and the people present."""

import hashlib
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log1p

from engine.state.events import Event, Logged
from engine.store.archive import Archive

WORTH_RECALLING = 2
LASTING = 5
"""From this weight on, meeting someone brings it back however long ago it was."""
CANDIDATES, MOST_WORDS, USES_OF_A_WORD = 24, 12, 6
HALF_LIFE_TICKS = 100
_LATEST = "SELECT rowid FROM recall WHERE recall MATCH ? ORDER BY rowid DESC LIMIT ?"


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
    for (text,) in database.execute("SELECT json FROM events WHERE weight >= ?", (WORTH_RECALLING,)).fetchall():
        if (event := Logged.model_validate_json(text)).witnesses:
            _index_words(database, event)


def _index_words(database: sqlite3.Connection, event: Event | Logged) -> None:
    seen = " ".join(map(_token, event.witnesses))
    database.execute("INSERT INTO recall (rowid, text, seen) VALUES (?, ?, ?)", (event.id, event.text, seen))


def search(archive: Archive, resident: str, words: str, people: Sequence[str], tick: int, most: int) -> list[Logged]:
    """The best first. The deepest impression of the first person named always leads."""
    scores: dict[int, float] = {}
    seen = f"seen: {_token(resident)}"
    for (event,) in archive.rows(_LATEST, seen, 4):
        scores[event] = 0
    fits = _fits(archive, seen, list(dict.fromkeys(re.findall(r"[^\W\d_]{3,}", words.casefold()))))
    scores |= {event: round(fit / max(fits.values()), 4) for event, fit in fits.most_common(CANDIDATES)}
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


def _fits(archive: Archive, seen: str, terms: list[str]) -> Counter[int]:
    """Like BM25, but from each word's latest uses alone, so that it takes no longer as the town ages."""
    fits, newest = Counter[int](), archive.rows("SELECT max(id) FROM events")[0][0]
    for term in terms[:MOST_WORDS]:
        uses = [event for (event,) in archive.rows(_LATEST, f'{seen} AND text: "{term}"', USES_OF_A_WORD)]
        events_between_uses = (newest - uses[-1] if len(uses) == USES_OF_A_WORD else newest) / max(1, len(uses))
        fits.update(dict.fromkeys(uses, 1 + round(10 * log1p(events_between_uses))))
    return fits


def _token(resident: str) -> str:
    """A folder's name may be anything; the index needs one plain word. The digit keeps the stemmer off it."""
    return f"r{hashlib.sha256(resident.encode(errors='replace')).hexdigest()[:10]}0"
