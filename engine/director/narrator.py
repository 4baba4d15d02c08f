"""Writes the narrator's line for a scene from templates. No line recurs within a week."""

from collections.abc import Iterator
from random import Random
from typing import Any

from engine.director import irony, template_fields
from engine.director.freshness import Freshness
from engine.director.script import drama_of, moment_of, script
from engine.state.circumstances import Ambition
from engine.state.events import Logged
from engine.state.show import Narration, Notebook, Shot
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.text import shorten

SPEAKS_FOR_ITSELF = 4
"""With less drama than this in a scene, what its lead does not know is the better line."""
SMALL_TALK, LONGEST_LINE = 1, 170


class Narrator:
    def __init__(self, world: WorldState, wording: Wording, notebook: Notebook, freshness: Freshness) -> None:
        self._world, self._wording, self._notebook, self._freshness = world, wording, notebook, freshness
        self._luck = Random(f"{world.seed}/{world.tick}")

    def narrate(self, shot: Shot, seen: list[Logged], ambition: Ambition | None) -> Narration:
        world, cited = self._world, [event.id for event in seen]
        lead = template_fields.of_resident(world, shot.protagonist, ambition) if shot.protagonist else {}
        peak = max((e for e in seen if moment_of(e).narration), key=drama_of, default=None)
        drama = drama_of(peak) if peak else 0
        if drama < SPEAKS_FOR_ITSELF and not world.board and (unknown := irony.remark(world, shot, self._notebook)):
            for text in self._filled(script().irony.get(unknown.kind, ()), lead | unknown.fields):
                if self._freshness.claim(text, world.tick):
                    return Narration(scene=shot.scene, text=text, by="template", events=[unknown.event], is_irony=True)
        openings = self._about(peak, lead) if peak else self._idling(shot, lead)
        is_slight = drama < SMALL_TALK and ambition is not None
        text = self._freshness.choose(self._wordings(openings, lead, aside_first=is_slight), world.tick)
        return Narration(scene=shot.scene, text=text, by="template", events=cited)

    def _wordings(self, openings: list[str], lead: dict[str, Any], *, aside_first: bool) -> Iterator[str]:
        """Lines to try in turn: the `openings` alone, and with an aside on how the lead's life stands."""
        yield from () if aside_first else openings
        for kind in ("plan", "want", "anything") if lead else ("town",):
            asides = self._filled(script().asides.get(kind, ()), lead or self._of_the_town())
            joined = [f"{opening} {aside}" for aside in asides for opening in openings]
            if kind != "plan" or self._freshness.claim(f"{lead['lead']} means to {lead.get('plan')}", self._world.tick):
                yield from (line for line in joined if len(line) <= LONGEST_LINE)
        yield from openings if aside_first else ()

    def _about(self, peak: Logged, lead: dict[str, Any]) -> list[str]:
        return self._filled(moment_of(peak).narration, lead | peak.model_dump()) or [shorten(peak.text, LONGEST_LINE)]

    def _idling(self, shot: Shot, lead: dict[str, Any]) -> list[str]:
        world, idle = self._world, script().idle
        if state := world.residents.get(shot.protagonist or ""):
            doing = "walking" if state.journey else state.activity.doing if state.activity else "anything"
            templates, fields = idle.get(doing, idle["anything"]), lead | {"actor": lead["lead"], "place": lead["here"]}
        else:
            templates, fields = idle["dawn" if 5 * 60 <= world.now.minute < 12 * 60 else "night"], self._of_the_town()
        return self._filled(templates, fields) or [f"{world.now}."]

    def _of_the_town(self) -> dict[str, Any]:
        world = self._world
        pressing = min(world.ambitions.values(), key=lambda ambition: ambition.deadline, default=None)
        awake = [who for who, state in world.residents.items() if not state.asleep]
        wants = template_fields.of_ambition(world, pressing) if pressing else {}
        return wants | {"weekday": world.now.weekday, "day": world.now.day, "wakeful": next(iter(awake), None)}

    def _filled(self, templates: tuple[str, ...], fields: dict[str, Any]) -> list[str]:
        return list(self._wording.variants(templates, fields, self._luck))
