"""Measures of how much a model was used."""

from engine.lab.outcomes.run import Run, measure
from engine.text import estimate_tokens

_THOUGHT = "tick BETWEEN ? AND ? AND decider != 'habit'"
_ONLY_WRITING = "('night', 'summary', 'newcomer', 'outside')"


@measure
def calls(run: Run) -> float:
    """Replies from a model, without those that a fork had from its parent."""
    query = "SELECT count(*) FROM replies WHERE tick BETWEEN ? AND ? AND NOT json_extract(json, '$.reused')"
    return float(run.archive.rows(query, *run.ticks)[0][0])


@measure
def model_share(run: Run) -> float:
    """The share of real choices that a model made. Instinct made the rest, and habit makes none."""
    query = f"SELECT coalesce(avg(decider = 'model'), 0) FROM turns WHERE {_THOUGHT} AND kind NOT IN {_ONLY_WRITING}"
    return float(run.archive.rows(query, *run.ticks)[0][0])


@measure
def tokens(run: Run) -> float:
    """Tokens of the prompts, estimated from their text so that a run on instinct has a figure too."""
    turns = run.archive.rows(f"SELECT id FROM turns WHERE {_THOUGHT} AND kind != 'outside'", *run.ticks)
    return sum(estimate_tokens("".join(run.archive.turn(turn).context.values())) for (turn,) in turns)


def wasted_every_reply(run: Run) -> bool:
    used = run.archive.rows(f"SELECT 1 FROM turns WHERE {_THOUGHT} AND decider = 'model' LIMIT 1", *run.ticks)
    return bool(calls(run)) and not used
