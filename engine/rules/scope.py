"""What a formula or a text is read against: whose turn it is, and who fills each role."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from engine.placeholders import Placeholder, fill_with
from engine.rules.view import View
from engine.state.circumstances import Ambition, Cast
from engine.state.wording import PRONOUN_FORMATS, Wording

Person = Annotated[str, "person"]
Spot = Annotated[str, "place"]
FactId = Annotated[int, "fact"]
OfficeId = Annotated[str, "office"]
KindName = Annotated[str, "kind of ambition"]
OUTSIDE = ""
"""In place of a resident: the world beyond the town."""

ROLES = {
    **dict.fromkeys(("actor", "other", "third"), "person"),
    **{"place": "place", "fact": "fact", "office": "office"},
    **dict.fromkeys(("coins", "time"), "number"),
    **dict.fromkeys(("terms", "item"), "text"),
}
"""A role's name says what fills it."""
PERSON_FORMATS = ("who", "whom", "whose", *PRONOUN_FORMATS)
_FORMATS = {"place": "place", "office": "office", "coins": "money", "time": "when", "deadline": "day"}
_OPENS_A_CLAUSE = re.compile(r"(?:^|(?:, and|, but|\b(?:that|when|because|if|whether|why|what|how|while)) )$")
_SAID_AS = _FORMATS | {role: "who" for role, kind in ROLES.items() if kind == "person"}


@dataclass(slots=True)
class Scope:
    """What a term is given: the chooser's `view`, the `cast` by role, any `aim` that is served, and the `move`."""

    view: View
    cast: Cast
    aim: Ambition | None = None
    move: str = ""

    def roles(self) -> Cast:
        """The cast as a text needs it. A fact stands as the chooser has it, and stays hidden if they have not."""
        roles = dict(self.cast)
        if "fact" in roles:
            belief = self.view.me.beliefs.get(int(roles["fact"]))
            roles["fact"] = belief.claim if belief else "it"
        return roles

    def fill(self, text: str, *, own_voice: bool = False) -> str:
        view = self.view
        wording = Wording(view.world, view.town, view.id) if own_voice else view.tick.wording
        return wording.fill(template(text), {"roles": self.roles()})

    def slots(self) -> dict[str, str]:
        """For instinct's lines, in which `other` is always the listener."""
        view, say = self.view, self.view.tick.wording.format_field
        slots = {role: say(value, _SAID_AS.get(role, "")) for role, value in self.roles().items() if role != "other"}
        if "time" in self.cast:
            slots["time"] = view.when(int(self.cast["time"]))
        return slots | ({"want": self.aim.want, "stake": self.aim.stake} if self.aim else {})


@lru_cache(maxsize=4096)
def template(text: str) -> str:
    """Turns "{actor} paid {other}'s rent" into a template for `Wording`. Any other brace stays a brace."""

    def as_field(placeholder: Placeholder) -> str:
        role, form, possessive = placeholder.name, placeholder.form, placeholder.suffix
        if not placeholder.is_plain:
            return placeholder.typed.replace("{", "{{").replace("}", "}}") + possessive
        if ROLES.get(role) == "person":
            case = "who" if _OPENS_A_CLAUSE.search(text[: placeholder.start]) else "whom"
            form, possessive = "whose" if possessive else form or case, ""
        return f"{{roles[{role}]:{form or _FORMATS.get(role, '')}}}{possessive}"

    return fill_with(text, as_field, suffix=r"['’]s\b")
