"""Saying a line in a conversation."""

from engine.mind.answers import LINE_CHARACTERS
from engine.mind.kinds import Decision, turn_kind
from engine.rules.outcome import Outcome
from engine.rules.view import Turn
from engine.talk import tasks
from engine.turns.act import Acting


@turn_kind
class Speaking(Acting):
    name = "speak"
    field, characters = "words", LINE_CHARACTERS

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        if turn.task and (line := (turn.world.tick, turn.task.id, turn.id, turn.words)) in self.means.omitted:
            decision.receipts.omitted.append(line)
            tasks.cancel(turn.tick, turn.task)
            return Outcome.dropped("this fork leaves it out")
        return super().apply(turn, decision)
