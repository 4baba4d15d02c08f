"""A reply that is one piece of prose."""

from dataclasses import dataclass
from typing import Any

from engine.mind.answers import ENTRY_CHARACTERS, Answer, fields_of, object_schema, prose, text_schema
from engine.state.records import Reply


@dataclass(frozen=True)
class TextForm:
    """Asks for a JSON object with one `field`, of at most `characters`. The text becomes the answer's words."""

    field: str
    characters: int = ENTRY_CHARACTERS
    max_tokens = 300

    def schema(self) -> dict[str, Any]:
        return object_schema({self.field: text_schema(self.characters)})

    def read(self, reply: Reply) -> Answer:
        return Answer(prose(fields_of(reply).get(self.field), self.field, self.characters))
