"""Weighs one resident's day as a story: how much its turn changes, and how well it plays."""

from collections.abc import Collection

from engine.director.script import left_open_by, moment_of
from engine.director.stories.outcomes import endings_in, only_ends_a_want
from engine.director.stories.scenes import Scene
from engine.state.show import Lead

A_REAL_TURN, BIG_ENOUGH = 5.5, 12
"""The least change of a turn that is worth building to, and the change past which more makes no better story."""
ANSWERS_A_WANT, CHANGES_A_LIFE, HAS_A_SET_UP, HAS_A_CONSEQUENCE, MEETS_RESISTANCE = 3.5, 3.0, 3.0, 1.5, 3.0
"""What a story gains from each of these."""
FOR_EACH_LINE, MOST_LINES, LINES_OF_A_TUSSLE, A_QUESTION_AND_ITS_ANSWER = 0.8, 10, 4, 2
RUNS_OUT_UNSEEN, IDLE_TURN, NOTHING_TO_WATCH, UNOPPOSED = 0.2, 0.5, 0.5, 0.7
"""The share of its worth that a story keeps with each of these faults."""


def story_worth(lead: Lead, turn: Scene, story: list[Scene], answers_had: Collection[str]) -> float:
    """`story` has the scenes that are still to come, the `turn` among them. `answers_had` are "move.answer" marks."""
    is_resisted = any(map(_is_resisted, story))
    changes_a_life = any(moment_of(it).front_page and it.actor == lead.resident for it in turn.events)
    is_a_repeat = not endings_in(turn) and any(
        f"{it.get('move')}.{it.get('answer')}" in answers_had for it in turn.events
    )
    lines = sum({it.tick: it.lines for it in story}.values())
    is_slight = lines <= A_QUESTION_AND_ITS_ANSWER and turn.peak.type != "vote_ended"
    if only_ends_a_want(turn):
        # A want that runs out after a last try is a whole story.
        share = 1 if is_resisted else RUNS_OUT_UNSEEN
    else:
        share = 1 if _is_a_real_turn(lead, turn) else IDLE_TURN
    share *= NOTHING_TO_WATCH if is_a_repeat or is_slight else 1
    share *= 1 if is_resisted or (changes_a_life and story[1:]) else UNOPPOSED
    return share * (
        min(turn.change, BIG_ENOUGH) * (1 if lead.resident in turn.people[:2] else 0.5)
        + ANSWERS_A_WANT * bool(lead.ambition)
        + FOR_EACH_LINE * min(MOST_LINES, lines)
        + MEETS_RESISTANCE * is_resisted
        + CHANGES_A_LIFE * changes_a_life
        + HAS_A_SET_UP * any(it.tick < turn.tick for it in story)
        + HAS_A_CONSEQUENCE * any(it.tick > turn.tick for it in story)
    )


def _is_a_real_turn(lead: Lead, turn: Scene) -> bool:
    """Whether a scene is played, and things stand differently after it. They do not after good wishes."""
    is_played = any(it.turn or moment_of(it).front_page or moment_of(it).cut for it in turn.events)
    alters_things = endings_in(turn) or any(left_open_by(it) or it.type == "quarrelled" for it in turn.events)
    # A plea for a want that is made at length and refused shuts a door.
    alters_things = alters_things or bool(lead.ambition and turn.lines >= LINES_OF_A_TUSSLE and _is_refused(turn))
    # Stepping into a quarrel is a scene of the quarrel's story.
    is_their_own = lead.ambition or "third" not in (turn.events[0].get("cast") or {})
    return bool(is_played and alters_things and is_their_own) and turn.change >= A_REAL_TURN


def _is_resisted(scene: Scene) -> bool:
    """Whether somebody refuses or is hurt in a scene, or has to be talked round."""
    return _is_refused(scene) or scene.lines >= LINES_OF_A_TUSSLE


def _is_refused(scene: Scene) -> bool:
    return any(moment_of(it).own and moment_of(it).face in ("sad", "angry") for it in scene.events)
