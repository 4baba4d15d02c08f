"""Measures of talk, and of the answer that a workshop comes to."""

from engine.lab.outcomes.run import Run, counting, measure

STARVED_TICKS = 24

counting("messages", "Lines said.", "said")
counting("quarrels", "Quarrels.", "quarrelled")
counting("reconciliations", "Quarrels made up.", "reconciled")
counting("promises_kept", "Promises kept.", "promise_kept")
counting("promises_broken", "Promises broken.", "promise_broken")
counting("trades", "Trades between residents.", "traded")
counting("lies_exposed", "Lies exposed.", "lie_exposed")


@measure
def longest_wait(run: Run) -> float:
    """The most ticks that anyone waited for the floor."""
    return max((wait for _, wait in run.waits), default=0)


@measure
def starved_residents(run: Run) -> float:
    """Those who waited more than 24 ticks for the floor."""
    return len({resident for resident, wait in run.waits if wait > STARVED_TICKS})


@measure
def facts_in_answer(run: Run) -> float:
    """Topics that a workshop's answer has right."""
    return len(run.answer("right"))


@measure
def errors_in_answer(run: Run) -> float:
    """Topics that a workshop's answer has wrong."""
    return len(run.answer("wrong"))


@measure
def facts_lost(run: Run) -> float:
    """Topics that the answer had right with the message, and lacks without it."""
    return len((run.parent or run).answer("right") - run.answer("right"))


@measure
def errors_avoided(run: Run) -> float:
    """Topics that the answer had wrong with the message, and not without it."""
    return len((run.parent or run).answer("wrong") - run.answer("wrong"))


@measure
def same_answer(run: Run) -> float:
    """1 if the answer is the same without the message."""
    return all(run.answer(part) == (run.parent or run).answer(part) for part in ("right", "wrong"))
