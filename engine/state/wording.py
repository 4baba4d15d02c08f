"""Turns an event's template into a sentence, in the third person or in one resident's own."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from string import Formatter
from typing import Any

from engine.state.grammar.pronouns import THEY, Pronouns
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.text import as_sentence

_FIRST_PERSON = {"who": "I", "whom": "me", "whose": "my"}
PRONOUN_FORMATS = {"he": "subject", "him": "object", "his": "possessive", "hers": "independent", "himself": "reflexive"}
_I = Pronouns("I", "me", "my", "mine", "myself")
_PLAIN_FIELD = re.compile(r"([a-z]\w*)(?:\[([a-z]\w*)\])?")


class Wording(Formatter):
    """Formats: `who`, `whom`, `whose` for a resident, and `he`, `him`, `his`, `hers`, `himself` for their own pronouns,
    and `stranger` for the full name; `place`; `office`; `money`; `time`, `weekday`, `day` (the weekday, if it is near),
    `when` for a tick.
    """

    def __init__(self, world: WorldState, town: Blueprint, speaker: str | None = None) -> None:
        self._world, self._town, self._speaker = world, town, speaker

    def sentence(self, template: str, fields: Mapping[str, Any]) -> str:
        return as_sentence(self.vformat(template, (), fields))

    def vformat(self, format_string: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> str:
        """A tick fills hundreds of templates, so the plain ones are parsed only once."""
        if (parts := _plain_parts(format_string)) is None:
            return super().vformat(format_string, args, kwargs)
        words = []
        for literal, name, key, form in parts:
            words.append(literal)
            if name:
                words.append(self.format_field(kwargs[name][key] if key else kwargs[name], form))
        return "".join(words)

    def format_field(self, value: Any, format_spec: str) -> str:
        match format_spec:
            case "who" | "whom" | "whose" if value == self._speaker:
                return _FIRST_PERSON[format_spec]
            case "stranger":
                soul = self._town.souls.get(value)
                return "I" if value == self._speaker else soul.name if soul else self._world.name(value)
            case "who" | "whom":
                return self._world.name(value)
            case "whose":
                return f"{self._world.name(value)}'s"
            case form if form in PRONOUN_FORMATS:
                soul = self._town.souls.get(value)
                pronouns = _I if value == self._speaker else soul.pronouns if soul else THEY
                return str(getattr(pronouns, PRONOUN_FORMATS[form]))
            case "place":
                place, premises = self._town.map.places.get(value), self._world.places.get(value)
                return (premises and premises.sign) or (place.name if place else str(value))
            case "office":
                return next((office.title for office in self._town.config.offices if office.id == value), str(value))
            case "money":
                return self._town.money(value)
            case "time":
                return self._world.clock.at(value).time
            case "weekday":
                return self._world.clock.at(value).weekday
            case "day":
                then = self._world.clock.at(value)
                return then.weekday if then.day - self._world.now.day < 7 else f"day {then.day}"
            case "when":
                then = self._world.clock.at(value)
                return f"{then.weekday} {then.time}"
        return format(value, format_spec)


@lru_cache(maxsize=4096)
def _plain_parts(template: str) -> list[tuple[str, str, str, str]] | None:
    """Each literal, with the name, key and format of the field after it. None if a field is more than that."""
    parts = []
    for literal, field, form, conversion in Formatter().parse(template):
        found = _PLAIN_FIELD.fullmatch(field or "")
        if field is not None and (not found or conversion or "{" in (form or "")):
            return None
        name, key = found.groups("") if found else ("", "")
        parts.append((literal, name, key, form or ""))
    return parts
