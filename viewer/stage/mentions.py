"""The rumours and plot threads that an event belongs to, so that whatever tells of it can link to them."""

from pydantic import BaseModel

from engine.rules.society.facts import FactArose, Learned
from engine.state.events import Logged
from engine.store.history.archive import Archive

MOST_OF_A_KIND = 3
_THREADS_WITH_A_BEAT = """
    SELECT id, json_extract(json, '$.question') FROM threads
    WHERE json_extract(json, '$.opened') <= ?2 AND coalesce(json_extract(json, '$.ended') >= ?3, 1)
    AND ?1 IN (SELECT value FROM json_each(json, '$.beats')) ORDER BY id DESC LIMIT ?4
"""
_FACT_BEHIND_A_CLAIM = """
    SELECT json_extract(json, '$.fact') FROM events
    WHERE type = ? AND id < ? AND json_extract(json, '$.claim') = ? ORDER BY id DESC LIMIT 1
"""


class Mention(BaseModel, frozen=True):
    id: int
    text: str


class Mentions(BaseModel):
    rumours: list[Mention]
    threads: list[Mention]


def mentions(archive: Archive, event: Logged, tick: int) -> Mentions:
    """Finds the rumours and threads that an event belongs to, as of `tick`."""
    threads = archive.rows(_THREADS_WITH_A_BEAT, event.id, tick, event.tick, MOST_OF_A_KIND)
    return Mentions(
        rumours=rumours_in(archive, event), threads=[Mention(id=thread, text=question) for thread, question in threads]
    )


def rumours_in(archive: Archive, event: Logged) -> list[Mention]:
    """The rumours that an event is about, or else those that its turn spread or that it started."""
    near = archive.events(ticks=(event.tick, event.tick))
    related = [e for e in near if (event.turn and e.turn == event.turn) or event.id in e.causes]
    named = (e.id if e.type == FactArose.type else e.get("fact") for e in (event, *related))
    facts = list(dict.fromkeys(filter(None, named)))[:MOST_OF_A_KIND]
    if not facts and event.get("detail"):
        # Telling someone what they already know records no event, so the rumour is found through the claim.
        facts = [fact for (fact,) in archive.rows(_FACT_BEHIND_A_CLAIM, Learned.type, event.id, event.get("detail"))]
    return [Mention(id=fact, text=archive.event(fact).get("claim")) for fact in facts]
