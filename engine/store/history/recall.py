"""Searches what a resident witnessed: by relevance to a question, or else by recency and weight."""

import json
from collections.abc import Collection, Sequence

from engine.state.events import Logged
from engine.store.history.archive import Archive
from engine.store.history.recall_index import seen_by
from engine.store.history.search_terms import any_of, terms_of
from engine.text.words import words_of

CANDIDATES = 40
HALF_LIFE_TICKS = 100
TIE_BREAK = 0.03
"""What recency and weight count for beside the best match, which scores 1."""
REPLY_SHARE = 0.6
"""The share of a line's score that its answer gets, since an answer seldom repeats the question's words."""
_LATEST = "SELECT rowid FROM recall(?) WHERE rowid <= ? ORDER BY rowid DESC LIMIT ?"
_BEST = "SELECT rowid, -bm25(recall, 1, 0) AS fit FROM recall(?) WHERE rowid <= ? ORDER BY fit DESC, rowid DESC LIMIT ?"
_WEIGHTS = "SELECT value, tick, weight FROM json_each(?) AS ids JOIN events ON events.id = ids.value"
_DEEPEST = (
    "SELECT event FROM impressions WHERE resident = ? AND other = ? AND event <= ? "
    "ORDER BY weight DESC, event DESC LIMIT 2"
)
_NEXT_LINE = """
    SELECT id FROM marks JOIN events ON id = event WHERE event > ?1 AND event <= ?2 AND type = 'said' AND key =
    (SELECT 'conversation:' || json_extract(json, '$.conversation') FROM events WHERE id = ?1 AND type = 'said')
    ORDER BY event LIMIT 1
"""


def search(
    archive: Archive,
    resident: str,
    words: str,
    people: Sequence[str],
    tick: int,
    most: int,
    besides: Collection[int] = (),
    language: str = "english",
) -> list[Logged]:
    """The best first, from up to `tick`, each text once and none of the events `besides`.

    With `words`, only what matches them. With none, the deepest impression of the first of the `people` leads.
    """
    last = archive.last_event(tick)
    asked = terms_of(words) or words_of(words)
    if asked:
        scores = _matches(archive, resident, any_of(asked, language), last, max(CANDIDATES, 4 * most) + len(besides))
    else:
        scores = _unprompted(archive, resident, people, last, besides)
    ids = json.dumps([event for event in scores if event not in besides])
    ranks = {
        event: scores[event] + (TIE_BREAK if asked else 1) * (0.5 ** ((tick - then) / HALF_LIFE_TICKS) + weight / 5)
        for event, then, weight in archive.rows(_WEIGHTS, ids)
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


def _matches(archive: Archive, resident: str, query: str, last: int, most: int) -> dict[int, float]:
    fits: dict[int, float] = dict(archive.rows(_BEST, f"{seen_by(resident)} AND text: ({query})", last, most))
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
