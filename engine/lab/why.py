"""Explains an event: what led to it, and the turn in which it was decided."""

from pydantic import BaseModel

from engine.rules.lives.rulings import DeedDone, DeedFailed
from engine.state.events import Logged
from engine.state.records import Reply, TurnRecord
from engine.store.history.archive import Archive

MOST_CAUSES = 12


class Asking(BaseModel):
    reply: Reply | None
    fault: str | None


class Ruling(BaseModel):
    """What a referee made of a deed in a resident's own words."""

    proposal: str
    happened: bool
    verdict: str
    effects: list[Logged]


class Why(BaseModel):
    event: Logged
    time: str
    causes: list[Logged]
    """The events that led to it, the nearest first."""
    turn: TurnRecord | None
    """The event's own turn, or else that of its nearest cause. None if the rules alone brought it about."""
    askings: list[Asking]
    pruned: bool = False
    """Whether the event is so old that its turn and its routine causes are no longer kept."""
    ruling: Ruling | None = None


def explain(archive: Archive, event_id: int) -> Why:
    chain = [archive.event(event_id)]
    for event in chain:
        # Each decision is caused by the end of the one before, so following them would list the whole day.
        if event.type == "decided" and sum(link.type == "decided" for link in chain[: chain.index(event)]):
            continue
        known = {link.id for link in chain}
        room = MOST_CAUSES + 1 - len(chain)
        chain += [cause for cause in archive.causes(event) if cause.id not in known][:room]
    pruned = chain[0].tick < archive.first_tick
    turn_id = next((event.turn for event in chain if event.turn and event.tick >= archive.first_tick), None)
    turn = archive.turn(turn_id) if turn_id else None
    askings = [
        Asking(reply=archive.reply(attempt.key) if attempt.key else None, fault=attempt.fault)
        for attempt in (turn.attempts if turn else [])
    ]
    time = str(archive.clock.at(chain[0].tick))
    ruling = _ruling_in(archive, turn) if turn else None
    return Why(event=chain[0], time=time, causes=chain[1:], turn=turn, askings=askings, pruned=pruned, ruling=ruling)


def _ruling_in(archive: Archive, turn: TurnRecord) -> Ruling | None:
    events = [event for event in archive.events(ticks=(turn.tick, turn.tick)) if event.turn == turn.id]
    ruled = next((event for event in events if event.type in (DeedDone.type, DeedFailed.type)), None)
    if ruled is None:
        return None
    happened, effects = ruled.type == DeedDone.type, [event for event in events if event.id > ruled.id]
    verdict = ruled.text if happened else ruled.get("verdict")
    return Ruling(proposal=ruled.get("proposal"), happened=happened, verdict=verdict, effects=effects)
