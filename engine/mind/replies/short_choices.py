"""A model writes slowly, so it answers with only the first words of a long choice that its prompt lists in full."""

from collections import Counter
from typing import Any

from engine.mind.replies.reply_json import plain_name

LONG_LABEL_WORDS, FEWEST_WORDS = 12, 8
"""A shorter label stays whole. Cut off before its object, a small model finishes it in the next field."""


class Abridgement:
    def __init__(self, schema: dict[str, Any], prompt: str) -> None:
        fields = schema.get("properties", {})
        # A line carries its sum or its secret far better when the model has just written that out.
        leads_to_a_line = "words" in list(map(plain_name, fields))[1:]
        self._whole = {
            name: _by_opening(field["enum"], prompt)
            for name, field in fields.items()
            if "enum" in field and not leads_to_a_line and all(isinstance(label, str) for label in field["enum"])
        }
        shorter = {name: {**fields[name], "enum": list(whole)} for name, whole in self._whole.items()}
        self.schema = {**schema, "properties": fields | shorter} if shorter else schema

    def restore(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Puts whole labels back in a reply. One that is already whole is left as it is."""
        restored = dict(fields)
        for name, whole in self._whole.items():
            folded = {opening.casefold(): label for opening, label in whole.items()}
            if label := folded.get(str(fields.get(name)).strip().casefold()):
                restored[name] = label
        return restored


def _by_opening(labels: list[str], prompt: str) -> dict[str, str]:
    """Maps the fewest first words that tell each long label from the others to that label."""
    openings = {label: _openings(label) for label in labels}
    sharing = Counter(opening.casefold() for own in openings.values() for opening in own)
    found = {}
    for label, own in openings.items():
        unique = (opening for opening in own[FEWEST_WORDS - 1 :] if sharing[opening.casefold()] == 1)
        found[next(unique, label) if len(own) > LONG_LABEL_WORDS and label in prompt else label] = label
    return found


def _openings(label: str) -> list[str]:
    words = label.split(" ")
    return [" ".join(words[: count + 1]) for count in range(len(words))]
