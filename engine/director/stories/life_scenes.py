"""Chooses the scenes of one resident's life."""

from functools import cached_property

from engine.director.script import moment_of, people_in
from engine.director.stories.arcs import life_changes
from engine.director.stories.outcomes import endings_in, only_ends_a_want
from engine.director.stories.scenes import (
    TURNING_POINT,
    WORTH_A_SENTENCE,
    Scene,
    biggest,
    change_of,
    scenes_between,
    scenes_in,
)
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.standing import partner
from engine.state.events import Logged
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store.history.archive import Archive

CLOSE = {"friend": "a friend", "couple": "a partner", "spouse": "by marriage"}
FOR_A_WANT = 2
FEWEST_SCENES, MOST_SCENES, MEMORABLE, WORTH_A_PARAGRAPH, DAYS_A_SCENE = 8, 60, 6, 5.5, 4
"""A life has its memorable scenes, and a lesser scene for every few days."""
MOST_ALIKE = 2
"""Short of a turning point, a life has this many scenes of one kind, and only one of them with the same people."""


def partings(archive: Archive, world: WorldState, resident: str) -> list[Logged]:
    return [event for kind in ("departure", "death") for event in life_changes(archive, world, resident, kind)]


class LifeScenes:
    """Weighs what happened to a resident, and to those close to them, up to the world's tick."""

    def __init__(self, archive: Archive, world: WorldState, town: Blueprint, resident: str) -> None:
        self._archive, self._world, self._town, self._resident = archive, world, town, resident
        self._own, self._moves = scenes_between(archive, (1, world.tick), resident), repertoire_of(town).moves
        changes = (event for scene in self._own for event in scene.events if event.type == "life_changed")
        self.bonds = [it for it in changes if it.get("kind") == "bond"]
        """Each change in a bond of theirs."""
        self.founding_bonds = {who for who, bond in archive.world(0).bonds_of(resident).items() if bond in CLOSE}
        self._kin = {*town.family.get(resident, {}), *filter(None, [partner(world, resident)])}
        self._wants = list(archive.events(key=f"life:{resident}", types=["ambition_began"], ticks=(0, world.tick)))
        arose = [it for it in archive.events(types=["fact_arose"], ticks=(0, world.tick)) if it.get("kind") == "secret"]
        self._secrets = [it.id for it in arose if it.get("about") == resident]
        self._lasting_secrets = {it.id for it in arose if it.get("fades") is None}

    def main(self) -> list[Scene]:
        """The biggest scenes in order, each with what it did to other people too."""
        scenes, world = self._candidates, self._world
        ticks = [scene.tick for scene in scenes] or [0]
        days = (max(ticks) - min(ticks)) / world.clock.ticks_a_day
        memorable = sum(scene.change >= MEMORABLE for scene in scenes)
        most = min(MOST_SCENES, max(FEWEST_SCENES, round(memorable + days / DAYS_A_SCENE)))
        varied = _without_echoes(sorted(scenes, key=self._worth, reverse=True))
        chosen = biggest(varied, most, WORTH_A_PARAGRAPH, self._worth)
        if len(chosen) < FEWEST_SCENES:
            chosen = biggest(varied, FEWEST_SCENES, WORTH_A_SENTENCE, self._worth)
        for scene in chosen[::-1]:
            if len(chosen) > FEWEST_SCENES and self._leads_nowhere(scene, chosen):
                chosen.remove(scene)
        chosen += [sequel for scene in chosen for sequel in self._what_came_of(scene)]
        whole = {}
        for scene in chosen:
            around = scenes_between(self._archive, (scene.tick - 1, min(world.tick, scene.tick + 1)))
            found = next(it for it in around if scene.peak in it.events)
            whole[found.peak.id] = found
            # A goodbye would mislead, if the farewell was then called off.
            place = found.peak.place
            off = (it for it in around if any(one.type == "occasion_off" for one in it.events))
            whole |= {it.peak.id: it for it in off if it.tick == found.tick and it.peak.place == place}
        return [whole[peak] for peak in sorted(whole)]

    @cached_property
    def _candidates(self) -> list[Scene]:
        scenes = [*self._own, *self._of_those_close(), *self._found_out()]
        return [it for it in scenes if it.peak.actor == self._resident or not self._only_stood_by(it.peak)]

    def _only_stood_by(self, event: Logged) -> bool:
        """A newcomer's landlord is a party to the arrival, and the first hearer of a speech to that."""
        is_to_all = moment_of(event).own and self._world.name(self._resident) not in event.text
        return event.get("kind") == "arrival" or (is_to_all and event.get("to") == self._resident)

    @cached_property
    def _best_of_each_want(self) -> set[int]:
        wants, ranked = {it.id for it in self._wants}, sorted(self._candidates, key=lambda scene: scene.change)
        played = (scene for scene in ranked if not only_ends_a_want(scene))
        return {scene.peak.id for scene in {it: one for one in played for it in wants & {*one.ambitions}}.values()}

    def _worth(self, scene: Scene) -> float:
        """Their wants, their secrets and their own people count for more, and other people's affairs for less."""
        if scene.peak.type == "incident_struck" and len(scene.people) == 1:
            return scene.change - 1
        is_a_step = bool(scene.ambitions) and scene.change < MEMORABLE
        if self._touches_them(scene) or scene.peak.id in self._best_of_each_want:
            return scene.change + FOR_A_WANT - is_a_step
        return scene.change - FOR_A_WANT * (is_a_step or not (self._is_theirs(scene) or scene.change > TURNING_POINT))

    def _is_theirs(self, scene: Scene) -> bool:
        return self._resident in scene.people and "third" not in (scene.peak.get("cast") or {})

    def _touches_them(self, scene: Scene) -> bool:
        """Whether a scene is about a secret that matters to them, or is between them and somebody dear."""
        close = {self._resident, *self._kin, *self.founding_bonds}
        loved = {it.get("cast")["other"] for it in self._wants if it.get("kind") == "win_heart"}
        found_out = [
            it.get("fact")
            for it in scene.events
            if it.get("discovered") and (it.get("about") in close or it.actor == self._resident)
        ]
        if any(map(self._bares_a_secret, scene.events)) or not self._lasting_secrets.isdisjoint(found_out):
            return True
        is_romantic = any((move := self._moves.get(it.get("move"))) and move.is_romantic for it in scene.events)
        return self._is_theirs(scene) and (is_romantic or not (self._kin | loved).isdisjoint(scene.people))

    def _bares_a_secret(self, event: Logged) -> bool:
        if not (moment_of(event).own and (move := self._moves.get(event.get("move")))):
            return False
        is_to_their_face = self._resident in (event.actor, event.get("to"))
        is_over_their_own = is_to_their_face and (event.get("cast") or {}).get("fact") in self._secrets
        return is_over_their_own or (move.step.tells_fact and change_of(event) >= MEMORABLE)

    def _leads_nowhere(self, scene: Scene, chosen: list[Scene]) -> bool:
        """Whether a lesser scene has nothing to do with the rest, by a want or by the people in it."""
        rest, first = [it for it in chosen if it is not scene], self._wants[0].tick if self._wants else 0
        known = {*(it.id for it in self._wants if it.tick == first), *(want for it in rest for want in it.ambitions)}
        if wants := {it.id for it in self._wants} & {*scene.ambitions}:
            theirs = (it for it in scene.events if self._resident in people_in(it) and it not in endings_in(scene))
            return known.isdisjoint(wants) and all(change_of(it) < MEMORABLE for it in theirs)
        if change_of(scene.peak) >= TURNING_POINT or self._touches_them(scene):
            return False
        later = (it for it in rest if it.tick > scene.tick and scene.events[0].id in _causes_of(it))
        others = {*scene.people} - {self._resident}
        met_again = (it for it in rest if others and moment_of(scene.peak).own and others <= {*it.people[:2]})
        return not any((*later, *met_again))

    def _what_came_of(self, scene: Scene) -> list[Scene]:
        """A quarrel that is told is not left standing if it was made up, nor a want or an illness if it ended."""
        later = [it for it in self._own if it.tick >= scene.tick]
        wants = {it.id for it in self._wants} & {*scene.ambitions}
        found = [it for it in later if any(end.get("ambition") in wants for end in endings_in(it))]
        if any(event.type == "quarrelled" for event in scene.events):
            made_up = (it for it in later if any(event.type == "reconciled" for event in it.events))
            found += [it for it in made_up if {*it.people} == {*scene.people}][:1]
        if scene.peak.get("kind") == "health" and scene.peak.actor == self._resident:
            found += [it for it in later if it.peak.get("change") == "recovered"][:1]
        return found

    def _of_those_close(self) -> list[Scene]:
        """The scenes in which their friends left or died, or a life changed in their family or their love's."""
        archive, world, resident = self._archive, self._world, self._resident
        made = [who for event in self.bonds if event.get("change") in CLOSE for who in people_in(event)]
        close = ({*self._town.family.get(resident, {}), *self.founding_bonds, *made} - {resident}) & world.away.keys()
        own_going = partings(archive, world, resident) if resident in world.away else []
        gone_at = min((event.id for event in own_going), default=world.last_event)
        found = [event for who in close for event in partings(archive, world, who) if event.actor == who]
        for who in self._kin:
            coupled = (it.tick for it in self.bonds if who in people_in(it) and it.get("change") == "couple")
            since = max(coupled, default=1), world.tick
            changes = archive.events(key=f"who:{who}", types=["life_changed", "came_out"], ticks=since)
            theirs = (it for it in changes if it.actor == who and change_of(it) > TURNING_POINT)
            found += [it for it in theirs if it.get("kind") not in ("bond", "job", "home")]
        unique = {event.id: event for event in found if event.id <= gone_at and resident not in people_in(event)}
        return scenes_in(unique[number] for number in sorted(unique))

    def _found_out(self) -> list[Scene]:
        """The scenes in which somebody discovered a secret of theirs."""
        life = (1, self._world.tick)
        keys = (f"fact:{fact}" for fact in self._secrets)
        learned = (it for key in keys for it in self._archive.events(key=key, types=["learned"], ticks=life))
        found = (it for it in learned if it.get("discovered") and it.actor != self._resident)
        return scenes_in(sorted(found, key=lambda it: it.id))


def _causes_of(scene: Scene) -> set[int]:
    return {cause for event in scene.events for cause in event.causes}


def _without_echoes(best_first: list[Scene]) -> list[Scene]:
    kept: list[Scene] = []
    for scene in best_first:
        alike = [it.people for it in kept if it.kind == scene.kind]
        is_fresh = len(alike) < MOST_ALIKE and scene.people not in alike
        is_a_turn = change_of(scene.peak) >= TURNING_POINT or endings_in(scene) or scene.peak.get("discovered")
        kept += [scene] if is_fresh or is_a_turn else []
    return kept
