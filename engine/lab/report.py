"""Counts the figures that `mohalla report` shows."""

from collections import Counter, defaultdict
from typing import Any

from engine.llm.guards.health import RECENT, ModelHealth
from engine.rules.ruleset import RULESETS, Measures
from engine.state.basics.clock import MINUTES_A_DAY
from engine.state.events import Logged
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.store.history.director_store import DirectorStore

FAR_HOPS = 3
_COUNTED = {
    "promise_kept": "promises_kept",
    "promise_broken": "promises_broken",
    "promise_released": "promises_released",
    "quarrelled": "quarrels",
    "reconciled": "reconciliations",
    "traded": "trades",
    "lie_exposed": "lies_exposed",
    "got_back": "secrets_got_back",
    "missed_rent": "rents_missed",
}
_LATEST_ERRORS = """
    SELECT coalesce(json_extract(json, '$.invalid'), json_extract(json, '$.cause')) FROM journal
    WHERE kind = 'reply' OR (kind = 'failure' AND json_extract(json, '$.of_the_prompt')) ORDER BY id DESC LIMIT ?
"""


def report(archive: Archive) -> dict[str, Any]:
    with archive.held_still():
        world = archive.world()
        choices = "'act', 'speak', 'plan', 'dilemma', 'aim', 'goal', 'vote'"
        deciders = dict(archive.rows(f"SELECT decider, count(*) FROM turns WHERE kind IN ({choices}) GROUP BY decider"))
        return {
            "tick": world.tick,
            "time": str(world.now),
            "first_tick": archive.first_tick,
            **archive.usage(),
            "decisions": {by: deciders.get(by, 0) for by in ("model", "instinct", "habit")},
            "replies": _replies(archive),
            "health": ModelHealth.of(error for (error,) in archive.rows(_LATEST_ERRORS, RECENT)).model_dump(),
            "residents": _residents(archive, world),
            "show": _show(archive, world),
            "weeks": _weeks(archive, world),
            "measures": _of_the_ruleset(archive, world),
        }


def _of_the_ruleset(archive: Archive, world: WorldState) -> Measures:
    ruleset = RULESETS.get(world.own.ruleset) if world.own else None
    return ruleset.measure(world, lambda types: archive.events(types=types)) if ruleset else {}


def _replies(archive: Archive) -> dict[str, int]:
    kinds = dict(archive.rows("SELECT kind, count(*) FROM journal GROUP BY kind"))
    invalid = "SELECT count(*) FROM journal WHERE kind = 'reply' AND json_extract(json, '$.invalid') IS NOT NULL"
    return {
        "invalid": archive.rows(invalid)[0][0],
        "timeouts": kinds.get("timeout", 0),
        "failures": kinds.get("failure", 0),
        "capped": kinds.get("cap", 0),
    }


def _residents(archive: Archive, world: WorldState) -> dict[str, dict[str, float]]:
    turns = {
        (who, kind): n for who, kind, n in archive.rows("SELECT resident, kind, count(*) FROM turns GROUP BY 1, 2")
    }
    return {
        resident: {
            "actions": turns.get((resident, "act"), 0),
            "lines": turns.get((resident, "speak"), 0),
            "coins": state.coins,
            "arrears": state.arrears,
        }
        for resident, state in sorted(world.residents.items())
    }


def _show(archive: Archive, world: WorldState) -> dict[str, Any]:
    book, clock, days = DirectorStore(archive), world.clock, range(1, world.now.day + 1)
    threads, seconds = book.threads(), book.screen_seconds()
    closed = [thread for thread in threads if thread.status == "closed"]
    closed_on = Counter(clock.at(thread.ended or 0).day for thread in closed)
    noons = [min(world.tick, max(0, clock.tick_of((day - 1) * MINUTES_A_DAY + 12 * 60))) for day in days]
    calls = archive.rows("SELECT tick FROM replies WHERE key >= 'director.' AND key < 'director/'")
    # The midnight edition belongs to the day that it ends.
    calls_on = Counter(clock.at(tick - 1).day for (tick,) in calls)
    return {
        "open_threads_by_day": [
            sum(t.opened <= noon and (t.ended is None or t.ended > noon) for t in threads) for noon in noons
        ],
        "closed_threads_by_day": [closed_on[day] for day in days],
        "closed_threads_by_kind": dict(Counter(thread.kind for thread in closed).most_common()),
        "screen_time": {
            who: round(seconds.get(who, 0) / (sum(seconds.values()) or 1), 3) for who in sorted(world.residents)
        },
        "incidents": sum(1 for _ in archive.events(types=["incident_struck"])),
        "most_director_calls_a_day": max(calls_on.values(), default=0),
    }


def _weeks(archive: Archive, world: WorldState) -> list[dict[str, Any]]:
    """Counts for each week of seven calendar days. The last week may have fewer `days`."""
    by_week: dict[int, list[Logged]] = defaultdict(list)
    for event in archive.events(types=[*_COUNTED, "said", "learned"]):
        by_week[(world.clock.at(event.tick).day - 1) // 7].append(event)
    secrets = {fact.id for fact in archive.events(types=["fact_arose"]) if fact.get("kind") == "secret"}
    weeks = []
    for week in range((world.now.day - 1) // 7 + 1):
        events = by_week[week]
        types = Counter(event.type for event in events)
        lines = [event for event in events if event.type == "said"]
        far = {e.get("fact") for e in events if e.type == "learned" and e.get("hops") >= FAR_HOPS} & secrets
        weeks.append(
            {
                "week": week + 1,
                "days": min(7, world.now.day - 7 * week),
                "lines": len(lines),
                "secrets_three_hops": len(far),
                "loans": sum(line.get("act") == "lend" for line in lines),
                **{measure: types[event_type] for event_type, measure in _COUNTED.items()},
                "left_out": sorted(world.residents.keys() - {line.actor for line in lines}),
            }
        )
    return weeks
