"""Writing a newcomer's soul. The turn is booked to the resident whom they know, but holds nothing of that mind."""

from dataclasses import dataclass, replace
from typing import Any

from engine.mind.answers import Answer, fields_of, object_schema, prose, text_schema
from engine.mind.context import Context
from engine.mind.kinds import Decision, Question, TurnKind, turn_kind
from engine.mind.templates import render
from engine.rules.lives import newcomers
from engine.rules.outcome import APPLIED, Outcome
from engine.rules.view import Summons, Turn, View
from engine.state.records import Reply
from engine.store.minds import Notes

CHARACTERS = {"life": 360, "voice": 140, "goal": 120, "secret": 140}


@dataclass(frozen=True)
class SoulForm:
    name: str
    max_tokens = 400

    def schema(self) -> dict[str, Any]:
        return object_schema({field: text_schema(length) for field, length in CHARACTERS.items()})

    def read(self, reply: Reply) -> Answer:
        fields = fields_of(reply)
        soul = {field: prose(fields.get(field), field, length) for field, length in CHARACTERS.items()}
        if self.name not in soul["secret"]:
            soul["secret"] = f"{self.name} has a secret: ‘{soul['secret'].rstrip('.')}’"
        return Answer(soul["life"], details=soul)


@turn_kind
class WritingANewcomer(TurnKind):
    name = "newcomer"

    def gather(self, view: View, summons: Summons) -> Question:
        stranger = newcomers.imagine(view.tick, newcomers.rooms_due(view.world)[0])
        sections = {"rules": render("planner.j2"), "question": render("newcomer.j2", view=view, stranger=stranger)}
        context = Context(
            view.id, sections, Notes((), (), ""), Notes((), (), ""), "", fits=True, protected=view.protected
        )
        return Question(context, [], SoulForm(stranger.name), Answer(""))

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        room, written = newcomers.rooms_due(turn.world)[0], decision.answer.details
        stranger = newcomers.imagine(turn.tick, room, f"{written['life']} {written['voice']}" if written else "")
        newcomers.expect(
            turn.tick, room, replace(stranger, goal=written["goal"], secret=written["secret"]) if written else stranger
        )
        return APPLIED
