"""Writes the narrator's lines from templates: one that leads into a scene, and one that says what came of it.

The narrator says nothing where the picture and the lines say it all, and no lead-in recurs within a week.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from random import Random
from typing import Any

from engine.director import irony, template_fields
from engine.director.episodes import has_a_stake
from engine.director.freshness import Freshness
from engine.director.running_order import Billed
from engine.director.script import drama_of, moment_of, script
from engine.director.stories.outcomes import Outcomes, endings_in
from engine.director.stories.scenes import Scene, change_of
from engine.director.stories.telling import Teller
from engine.state.circumstances import Ambition
from engine.state.events import Logged
from engine.state.show import Lead, Narration, Notebook, Shot
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.text import as_sentence, shorten

SPEAKS_FOR_ITSELF = 4
"""With less drama than this in a scene, what its lead does not know is the better line."""
SMALL_TALK, LONGEST_LINE = 1, 240
WORTH_SUMMING_UP = 5
"""After a talk that led to this much change beyond what its lines say, the narrator tells of that."""


class Narrator:
    def __init__(
        self,
        world: WorldState,
        wording: Wording,
        notebook: Notebook,
        freshness: Freshness,
        teller: Teller,
        outcomes: Outcomes,
    ) -> None:
        self._world, self._wording, self._notebook, self._freshness = world, wording, notebook, freshness
        self._teller, self._outcomes = teller, outcomes

    @cached_property
    def _luck(self) -> Random:
        return Random(f"{self._world.seed}/{self._world.tick}")

    def over(self, shot: Shot, seen: list[Logged]) -> Narration | None:
        """The line for a shot in a town that has no episodes."""
        peak = max((it for it in seen if moment_of(it).narration), key=drama_of, default=None)
        if unknown := self._irony(shot, drama_of(peak) if peak else 0):
            return unknown
        if not peak or (peak.type == "said" and drama_of(peak) < SMALL_TALK):
            return None
        lines = self._filled(moment_of(peak).narration, self._fields(shot, None) | peak.model_dump())
        return self._first_fresh(lines, shot, seen)

    def set_up(self, lead: Lead, turn: Scene | None, shot: Shot, *, is_day_known: bool) -> Narration | None:
        """The line that begins a story: what its lead means to do today, or what is coming to them.

        Where the day is known, it is only the plan that leads to the `turn`.
        """
        world = self._world
        sums = [None, *((it.get("cast") or {}).get("coins") for it in (turn.events if turn else ()))]
        plans = [
            (who, plan)
            for who in (lead.resident, lead.other)
            if who in world.residents
            for plan in world.residents[who].intentions
            # An hour, a place or a sum that is still to be agreed may change by then. A secret is told later.
            if not plan.result and plan.cast.keys().isdisjoint({"time", "fact"}) and plan.cast.get("coins") in sums
        ]
        # A plan by which somebody gives up their want would be the answer to its question.
        if turn and any(it.actor == lead.resident and it.get("outcome") != "achieved" for it in endings_in(turn)):
            plans = [(who, plan) for who, plan in plans if who != lead.resident]
        moves = {(it.actor, it.get("move"), it.get("to") or "") for it in (turn.events if turn else ())}
        leading_to_it = [(who, plan) for who, plan in plans if (who, plan.move, plan.other) in moves]
        for_the_want = [(who, plan) for who, plan in plans if lead.ambition and plan.ambition == lead.ambition]
        for who, plan in leading_to_it if is_day_known else (*leading_to_it, *for_the_want):
            templates = script().narrator["plan" if who == lead.resident else "coming"]
            fields = {"lead": lead.resident, "other": who, "plan": plan.phrase}
            if line := self._first_fresh(self._filled(templates, fields), shot, []):
                return line.model_copy(update={"events": [plan.cause]})
        return None

    def lead_in(self, one: Billed, shot: Shot, ambition: Ambition | None, earlier: list[Billed]) -> Narration | None:
        """The line before a scene's talk. It says whose story this is and what hangs on it, or what led to it.

        `earlier` has the scenes that the viewer has been shown today.
        """
        if secret := self._secret(one.scene, shot, earlier):
            return secret
        first, fields, episode = one.scene.events[0], self._fields(shot, ambition), self._notebook.episode
        if ambition and first.actor == ambition.owner and first.get("ambition") == ambition.id:
            # The title card has asked the A story's question, and a want's ending asks its own.
            is_asked = episode is not None and episode.cast[0].ambition == ambition.id
            is_asked = (
                is_asked or any(ambition.id in it.scene.ambitions for it in earlier) or endings_in(one.scene) != []
            )
            kinds = ["story"] * (not is_asked) + ["turn"] * (one.is_turn and has_a_stake(ambition))
            fields |= {"lead": ambition.owner, "question": ambition.question}
            lines = (line for kind in kinds for line in self._filled(script().narrator[kind], fields))
            line, holder = self._first_fresh(lines, shot, [first]), self._office_holder(ambition, shot, earlier)
            if text := f"{line.text if line else ''} {holder}".strip():
                return Narration(scene=shot.scene, text=text, by="template", events=[first.id])
        is_explained = moment_of(first).cut or (one.lead and one.lead.ambition in one.scene.ambitions)
        if not is_explained and (cause := self._background(one, shot, earlier)):
            return cause
        # What the lead does not know is a distraction, unless it is between them and whomever their want is about.
        is_in_point = ambition and [ambition.owner, ambition.cast.get("other")] == shot.subjects
        if is_in_point and one.is_turn and (unknown := self._irony(shot, one.scene.drama, "hidden")):
            return unknown
        # The first line of a move says what its narration would.
        if moment_of(first).own:
            return None
        return self._first_fresh(self._filled(moment_of(first).narration, fields | first.model_dump()), shot, [first])

    def outcome(self, one: Billed, shot: Shot, aftermath: list[Logged], *, has_talk: bool) -> Narration | None:
        """What came of a scene, and the answer to any want that it ended. A front page says that itself."""
        scene = one.scene
        if any(moment_of(event).front_page for event in scene.events):
            return None
        came_of_it = [it for it in scene.events if not (moment_of(it).own or moment_of(it).restates)]
        is_news = any(change_of(it) >= WORTH_SUMMING_UP for it in came_of_it)
        if has_talk and not (one.is_turn or is_news or any(map(self._teller.is_a_lie, scene.events))):
            return None
        deed = shorten(self._outcomes.deed(scene, [one.lead.resident] if one.lead else []), LONGEST_LINE)
        cited = [it.id for it in (*scene.events, *aftermath)]
        sentences = [deed]
        for ending in sorted(endings_in(scene), key=lambda it: not one.lead or it.actor != one.lead.resident)[:1]:
            # After a talk, how a want was won says more than the last thing that was done for it.
            is_explained = has_talk and ending.get("outcome") == "achieved" and self._teller.how_it_was_won(ending)
            deed = "" if is_explained else deed
            reasons = [] if deed else list(self._outcomes.reasons(ending))
            sentences = [self._outcomes.answer(ending), deed, *(text for text, _ in reasons)]
            cited += [event for _, events in reasons for event in events]
        sentences += [next(self._filled(script().narrator["grudge"], it.model_dump())) for it in aftermath]
        text = " ".join(filter(None, sentences))
        return Narration(scene=shot.scene, text=text, by="template", events=cited)

    def _office_holder(self, ambition: Ambition, shot: Shot, earlier: list[Billed]) -> str:
        """Why a want is being put to this person, the first time that one is today."""
        office = str(ambition.cast.get("office", ""))
        holder = self._world.offices[office].holder if office in self._world.offices else None
        is_known = any(holder in it.scene.people and it.scene.ambitions for it in earlier)
        is_known = is_known or ambition.kind == "hold_office"
        if is_known or holder == ambition.owner or holder not in shot.subjects:
            return ""
        return next(self._filled(script().narrator["holder"], {"holder": holder, "office": office}))

    def _secret(self, scene: Scene, shot: Shot, earlier: list[Billed]) -> Narration | None:
        """The secret that a scene is about, unless the scene spells it out or one today has been about it."""
        fact = next(filter(None, map(self._world.facts.get, _facts_in(scene))), None)
        if self._world.board or not (fact and fact.kind == "secret" and fact.about):
            return None
        seen = [it.scene for it in earlier]
        is_spelt_out = any(fact.text in event.text for it in (*seen, scene) for event in it.events)
        if is_spelt_out or any(fact.id in _facts_in(it) for it in seen):
            return None
        text = next(self._filled(script().narrator["secret"], {"about": fact.about, "claim": as_sentence(fact.text)}))
        return Narration(scene=shot.scene, text=text, by="template", events=[fact.id], is_irony=True)

    def _background(self, one: Billed, shot: Shot, earlier: list[Billed]) -> Narration | None:
        """What led to a scene, unless the viewer has seen that today or it is the want that is on screen."""
        teller, present = self._teller, {*shot.subjects, (one.scene.events[0].get("cast") or {}).get("third")}
        teller.told = {*one.scene.ambitions, *(event.id for it in earlier for event in it.scene.events)}
        teller.told.update(self._notebook.episode.recalled if self._notebook.episode else ())
        for cause in (it for it in teller.item(one.scene, "").sentences if it.is_background):
            is_theirs = present.issuperset(teller.people_behind(cause))
            if is_theirs and len(cause.text) <= LONGEST_LINE and self._freshness.claim(cause.text, self._world.tick):
                return Narration(scene=shot.scene, text=cause.text, by="template", events=cause.events)
        return None

    def _irony(self, shot: Shot, drama: float, but: str = "") -> Narration | None:
        world = self._world
        if drama >= SPEAKS_FOR_ITSELF or world.board:
            return None
        if not (unknown := irony.remark(world, shot, self._notebook, but)):
            return None
        for text in self._filled(script().irony.get(unknown.kind, ()), {"lead": shot.protagonist} | unknown.fields):
            if self._freshness.claim(text, world.tick):
                return Narration(scene=shot.scene, text=text, by="template", events=[unknown.event], is_irony=True)
        return None

    def _first_fresh(self, lines: Iterable[str], shot: Shot, seen: list[Logged]) -> Narration | None:
        text = next((it for it in lines if self._freshness.claim(it, self._world.tick)), None)
        return Narration(scene=shot.scene, text=text, by="template", events=[it.id for it in seen]) if text else None

    def _fields(self, shot: Shot, ambition: Ambition | None) -> dict[str, Any]:
        return template_fields.of_resident(self._world, shot.protagonist, ambition) if shot.protagonist else {}

    def _filled(self, templates: tuple[str, ...], fields: dict[str, Any]) -> Iterator[str]:
        return self._wording.variants(templates, fields, self._luck)


def _facts_in(scene: Scene) -> list[int]:
    """The facts that a scene's moves are about."""
    return [fact for it in scene.events if moment_of(it).own and (fact := (it.get("cast") or {}).get("fact"))]
