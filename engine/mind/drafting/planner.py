"""Has a model think up a town from a premise, or a team for a goal, in small steps that each have a schema."""

import re
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from random import Random
from typing import Any

from engine.errors import TownError
from engine.llm.request import Failure, Request
from engine.llm.switchboard import Switchboard
from engine.mind.drafting import parts
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Invalid
from engine.mind.replies.forms import PlainForm, one_of, prose
from engine.mind.replies.prose import tidied
from engine.state.people.soul import TRAITS
from engine.state.town.draft import Bond, Character, Connection, Draft, Purpose, Venue
from engine.state.town.theme import THEMES
from engine.text import one_line, shorten

MAX_PREMISE_CHARACTERS, MAX_CAST = 400, 20
MOST_TRIES = 4
WORKING_AGES = (26, 60)
NAME, PHRASE, SENTENCE, PARAGRAPH = 28, 44, 140, 320
"""Lengths in characters. A name or a phrase is not made into a sentence."""
VENUES: dict[Purpose, tuple[int, str]] = {
    "home": (0, "home cottage"),
    "work": (0, "workshop pub bakery cafe farm office salon library"),
    "eatery": (0, "cafe eatery pub stall"),
    "hangout": (0, "park square harbour beach pond hall"),
    "shop": (0, "shop"),
    "house": (4, "cottage home"),
    "school": (5, "school"),
    "landmark": (6, "library clinic church mosque synagogue mandir gurdwara temple lighthouse station ruin"),
}
"""For each purpose of place: the smallest cast that gets one, and the kinds of place that it may be."""
CURRENCIES = {"rupee": "₹", "dollar": "$", "euro": "€", "pound": "£", "yen": "¥", "krone": "kr", "rouble": "₽"}
PRONOUNS = ("she", "he", "they")

Fields = Mapping[str, int | Sequence[str]]
"""The fields of a reply. Each has a length in characters, or else the values that it may take."""


class Planner:
    def __init__(self, models: Switchboard | None, premise: str, size: int, on_step: Callable[[str], None]) -> None:
        self._models, self._size, self._on_step = models, size, on_step
        self._premise, self._step, self._steps = one_line(premise), 0, 0
        if not 0 < len(self._premise) <= MAX_PREMISE_CHARACTERS:
            raise TownError(f"Give a premise or goal of 1 to {MAX_PREMISE_CHARACTERS} characters.")
        if not 2 <= size <= MAX_CAST:
            raise TownError(f"A model can plan from 2 to {MAX_CAST} people, and not {size}.")

    async def town(self) -> Draft:
        venues = {purpose: kinds.split() for purpose, (least, kinds) in VENUES.items() if self._size >= least}
        self._steps, cast = 2 + len(venues) + 3 * self._size, parts.parts_for(self._size)
        looks = {theme.about: theme.name for theme in THEMES.values()}
        fields: Fields = {"title": NAME, "look": list(looks), "currency": list(CURRENCIES)}
        reply = await self._ask("town", "naming the town", fields, None, looks=list(looks))
        draft = Draft(reply["title"], self._premise, CURRENCIES[reply["currency"]], looks[reply["look"]])
        for purpose, kinds in venues.items():
            fields = {"kind": kinds, "name": NAME, **({"dish": PHRASE} if purpose == "eatery" else {})}
            taken = [*VENUES, *(venue.name for venue in draft.venues)]
            reply = await self._ask("venue", f"a place: {purpose}", fields, draft, taken, purpose=purpose, kinds=kinds)
            draft.venues.append(Venue(reply["name"], purpose, reply["kind"], reply.get("dish", "")))
        for position, part in enumerate(cast):
            about, kin = parts.described(part, position, draft), parts.relative(part, position, draft)
            reply = await self._cast(draft, "resident", {"pronouns": PRONOUNS}, part=part, about=about, kin=kin)
            draft.characters[-1].circumstances["pronouns"] = reply["pronouns"]
        parts.assign(cast, draft)
        await self._link(draft, ("friendship", "grudge", "debt"))
        for position, (character, part) in enumerate(zip(draft.characters, cast, strict=True)):
            await self._write_soul(draft, character, part, parts.described(part, position, draft))
        reply = await self._ask("expenses", "bad luck", {f"item_{number}": PHRASE for number in (1, 2, 3)}, draft)
        draft.expenses = list(dict.fromkeys(reply.values()))
        return draft

    async def team(self) -> Draft:
        self._steps = 2 * self._size
        draft = Draft("The Team", "a team that has been brought together for one goal")
        for _ in range(self._size):
            reply = await self._cast(draft, "member", {"cares_about": SENTENCE, "tool": NAME})
            member = draft.characters[-1]
            member.prose = render("plan_member_soul.j2", member=member, cares_about=reply["cares_about"])
            member.pretend_tools = [reply["tool"]]
            member.circumstances["age"] = Random(member.name).randint(*WORKING_AGES)
        await self._link(draft, ("friendship", "grudge"))
        return draft

    async def _cast(self, draft: Draft, step: str, more: Fields, **values: Any) -> dict[str, str]:
        taken = [*(character.name for character in draft.characters), *(venue.name for venue in draft.venues)]
        reply = await self._ask(step, f"a {step}", {"role": PHRASE, "name": NAME, **more}, draft, taken, **values)
        draft.characters.append(Character(reply["name"], reply["role"]))
        return reply

    async def _link(self, draft: Draft, kinds: tuple[Bond, ...]) -> None:
        """The kinds are dealt out in turn, since a model left to itself makes everyone friends."""
        for position, character in enumerate(draft.characters):
            tied = {end for c in draft.connections if character.name in (c.by, c.to) for end in (c.by, c.to)}
            kind = "friendship" if character.is_child else kinds[position % len(kinds)]
            others = [other.name for other in draft.characters if other is not character and not other.is_child]
            others = [name for name in others if name not in tied | {character.circumstances.get("spouse")}] or others
            fields: Fields = {"other": others, "over": PHRASE}
            reply = await self._ask("link", f"a link for {character.name}", fields, draft, who=character, kind=kind)
            draft.connections.append(Connection(character.name, reply["other"], kind, reply["over"]))

    async def _write_soul(self, draft: Draft, character: Character, part: parts.Part, about: str) -> None:
        jobs = {venue.name: venue.purpose for venue in draft.venues if venue.purpose not in ("home", "house")}
        fields: Fields = {
            **{"life": PARAGRAPH, "voice": SENTENCE, "dislikes": SENTENCE, "goal": SENTENCE, "secret": SENTENCE},
            **{"trait": TRAITS, **({} if part.job else {"workplace": list(jobs)})},
        }
        reply = await self._ask(
            "soul", f"{character.name}'s soul", fields, draft, who=character, part=part, about=about
        )
        character.prose = render("plan_resident_soul.j2", who=character, draft=draft, part=part, about=about, **reply)
        character.job, character.traits = part.job or jobs[reply["workplace"]], [reply["trait"]]

    async def _ask(
        self, step: str, doing: str, fields: Fields, draft: Draft | None, taken: Collection[str] = (), **values: Any
    ) -> dict[str, str]:
        assert self._models, "a planner with no model has its own answers"
        self._step += 1
        self._on_step(f"Step {self._step} of {self._steps}: {doing}")
        form = PlainForm({name: _field(spec) for name, spec in fields.items()})
        prompt = render("plan.j2", step=step, premise=self._premise, draft=draft, **values)
        room, fault = sum(spec if isinstance(spec, int) else 40 for spec in fields.values()) + 100, ""
        for attempt in range(MOST_TRIES):
            user = f"{prompt}\n\n{render('retry.j2', fault=fault)}" if fault else prompt
            seed = zlib.crc32(prompt.encode()) // 4 + attempt
            try:
                reply = await self._models.ask(Request(render("planner.j2"), user, form.schema(), room, seed))
                if reply is None:
                    mend = self._models.why_offline or "Choose a backend with --llm, or set LLM_PRIMARY."
                    stock = " Or add --from blank, for stock parts that suit the premise." if step == "town" else ""
                    raise TownError(f"Planning needs a language model, and none is in use. {mend}{stock}")
                values = dict(form.parse(reply))
                if values.get("name", "").casefold() in map(str.casefold, taken):
                    raise Invalid(f"the name {values['name']} is taken; choose a quite different one")
                return values
            except Invalid as invalid:
                fault = str(invalid)
            except Failure as failure:
                raise TownError(f"{failure} Nothing was made.") from failure
        raise TownError(f"The model could not plan {doing}: {fault}. Try again, or a larger model. Nothing was made.")


def _field(spec: int | Sequence[str]) -> Any:
    if isinstance(spec, int):
        return prose(spec, tidied if spec > PHRASE else _phrase)
    return one_of({label: label for label in spec})


def _phrase(value: object, name: str, limit: int) -> str:
    """Reads a short phrase, without anything that would be markup in a file, a template or a label."""
    tidied(value, name, limit)
    plain = one_line(re.sub(r"[{}<>\[\]\"*#_`|\\/]", " ", str(value)))
    return shorten(re.split(r"[,;:(]", plain)[0].strip() or plain, limit).strip(" .…")
