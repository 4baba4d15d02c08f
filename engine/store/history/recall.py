"""Searches what a resident witnessed: by relevance to a question, or else by recency and weight."""

import hashlib
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from engine.state.events import Event, Logged
from engine.store.history.archive import Archive
from engine.store.history.search_terms import any_of, terms_of, words_of

WORTH_RECALLING = 2
LASTING = 5
"""An event of at least this weight is recalled on meeting someone it concerned, however long ago it was."""
CANDIDATES = 40
HALF_LIFE_TICKS = 100
TIE_BREAK = 0.03
"""What recency and weight count for beside the best match, which scores 1."""
REPLY_SHARE = 0.6
"""The share of a line's score that its answer gets, since an answer seldom repeats the question's words."""
_LATEST = "SELECT rowid FROM recall(?) WHERE rowid <= ? ORDER BY rowid DESC LIMIT ?"
_BEST = "SELECT rowid, -bm25(recall, 1, 0) AS fit FROM recall(?) WHERE rowid <= ? ORDER BY fit DESC, rowid DESC LIMIT ?"
_DEEPEST = (
    "SELECT event FROM impressions WHERE resident = ? AND other = ? AND event <= ? "
    "ORDER BY weight DESC, event DESC LIMIT 2"
)
_NEXT_LINE = """
    SELECT id FROM marks JOIN events ON id = event WHERE event > ?1 AND event <= ?2 AND type = 'said' AND key =
    (SELECT 'conversation:' || json_extract(json, '$.conversation') FROM events WHERE id = ?1 AND type = 'said')
    ORDER BY event LIMIT 1
"""


def index(database: sqlite3.Connection, events: Iterable[Event]) -> None:
    for event in events:
        weight = event.importance()
        if not worth_keeping(event, weight):
            continue
        _index_words(database, event)
        if weight >= LASTING:
            concerned = event.concerns()
            pairs = [(who, other) for who in event.witnesses for other in concerned if other != who]
            # What was done to oneself outlasts what was only seen.
            rows = [(who, other, weight + LASTING * (who in concerned), event.id) for who, other in pairs]
            database.executemany("INSERT OR IGNORE INTO impressions VALUES (?, ?, ?, ?)", rows)


def index_again(database: sqlite3.Connection) -> None:
    """Rebuilds the search index in a copied history. SQLite cannot copy an index that stores no text."""
    query = "SELECT weight, json FROM events WHERE weight >= ? OR type = 'said'"
    for weight, text in database.execute(query, (WORTH_RECALLING,)).fetchall():
        if worth_keeping(event := Logged.model_validate_json(text), weight):
            _index_words(database, event)


def worth_keeping(event: Event | Logged, weight: int) -> bool:
    """Whether an event can be recalled. Any line by a model can, as it may hold news that no rule knows of."""
    written = event.type == "said" and getattr(event, "by", None) == "model"
    return bool(event.witnesses) and (weight >= WORTH_RECALLING or written)


def _index_words(database: sqlite3.Connection, event: Event | Logged) -> None:
    seen = " ".join(map(_token, event.witnesses))
    database.execute("INSERT INTO recall (rowid, text, seen) VALUES (?, ?, ?)", (event.id, event.text, seen))


def search(
    archive: Archive,
    resident: str,
    words: str,
    people: Sequence[str],
    tick: int,
    most: int,
    besides: Collection[int] = (),
) -> list[Logged]:
    """The best first, from up to `tick`, each text once and none of the events `besides`.

    With `words`, only what matches them. With none, the deepest impression of the first of the `people` leads.
    """
    last = archive.last_event(tick)
    asked = terms_of(words) or words_of(words)
    if asked:
        scores = _matches(archive, resident, asked, last, max(CANDIDATES, 4 * most) + len(besides))
    else:
        scores = _unprompted(archive, resident, people, last, besides)
    ids = ",".join(str(event) for event in scores if event not in besides)
    ranks = {
        event: scores[event] + (TIE_BREAK if asked else 1) * (0.5 ** ((tick - then) / HALF_LIFE_TICKS) + weight / 5)
        for event, then, weight in archive.rows(f"SELECT id, tick, weight FROM events WHERE id IN ({ids})")
    }
    found: dict[str, Logged] = {}
    for event in sorted(ranks, key=lambda event: (-ranks[event], -event)):
        if len(found) == most:
            break
        logged = archive.event(event)
        found.setdefault(logged.text, logged)
    return list(found.values())


def deepest(archive: Archive, resident: str, other: str, last_event: int) -> list[int]:
    """The two events that left the deepest impression of someone, however long ago."""
    return [event for (event,) in archive.rows(_DEEPEST, resident, other, last_event)]


def _matches(archive: Archive, resident: str, terms: list[str], last: int, most: int) -> dict[int, float]:
    fits: dict[int, float] = dict(archive.rows(_BEST, f"{seen_by(resident)} AND text: ({any_of(terms)})", last, most))
    best = max(fits.values(), default=1)
    scores = {event: round(fit / best, 4) for event, fit in fits.items()}
    for event, score in list(scores.items())[:3]:
        for (reply,) in archive.rows(_NEXT_LINE, event, last):
            if resident in archive.event(reply).witnesses:
                own = scores.get(reply, 0)
                scores[reply] = own + max(0, score - own) * REPLY_SHARE
    return scores


def _unprompted(
    archive: Archive, resident: str, people: Sequence[str], last: int, besides: Collection[int]
) -> dict[int, float]:
    latest = archive.rows(_LATEST, seen_by(resident), last, CANDIDATES + len(besides))
    scores = {event: 0.0 for (event,) in latest}
    for position, other in enumerate(people[:4]):
        for rank, event in enumerate(deepest(archive, resident, other, last)):
            scores[event] = scores.get(event, 0) + (10 if position == rank == 0 else 1)
    return scores


def seen_by(resident: str) -> str:
    """The FTS5 query for the events that a resident witnessed."""
    return f"seen: {_token(resident)}"


@lru_cache(maxsize=4096)
def _token(resident: str) -> str:
    """A folder's name may be anything; the index needs one plain word. The digit keeps the stemmer off it."""
    return f"r{hashlib.sha256(resident.encode(errors='replace')).hexdigest()[:10]}0"
