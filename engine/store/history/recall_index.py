"""Lists what each resident witnessed, by its words and by whom it concerned, for `recall` to search."""

import hashlib
import sqlite3
from collections.abc import Iterable
from functools import lru_cache

from engine.state.events import Event, Logged
from engine.store.history.packing import EVENT, event_json
from engine.text.search import TOKENIZER, indexed

WORTH_RECALLING = 2
LASTING = 5
"""An event of at least this weight is recalled on meeting someone it concerned, however long ago it was."""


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
    """Makes the search index anew from the events. SQLite cannot copy or convert an index that stores no text."""
    database.execute("DROP TABLE recall")
    database.execute(f"""CREATE VIRTUAL TABLE recall USING fts5 (text, seen, content = '', tokenize = "{TOKENIZER}")""")
    query = f"SELECT weight, {EVENT} FROM events WHERE weight >= ? OR type = 'said'"
    for weight, *row in database.execute(query, (WORTH_RECALLING,)).fetchall():
        if worth_keeping(event := Logged.model_validate_json(event_json(*row)), weight):
            _index_words(database, event)


def worth_keeping(event: Event | Logged, weight: int) -> bool:
    """Whether an event can be recalled. Any line by a model can, as it may hold news that no rule knows of."""
    written = event.type == "said" and getattr(event, "by", None) == "model"
    return bool(event.witnesses) and (weight >= WORTH_RECALLING or written)


def _index_words(database: sqlite3.Connection, event: Event | Logged) -> None:
    seen = " ".join(map(_token, event.witnesses))
    database.execute("INSERT INTO recall (rowid, text, seen) VALUES (?, ?, ?)", (event.id, indexed(event.text), seen))


def seen_by(resident: str) -> str:
    """The FTS5 query for the events that a resident witnessed."""
    return f"seen: {_token(resident)}"


@lru_cache(maxsize=4096)
def _token(resident: str) -> str:
    """A folder's name may be anything; the index needs one plain word. The digit keeps the stemmer off it."""
    return f"r{hashlib.sha256(resident.encode(errors='replace')).hexdigest()[:10]}0"
