"""Finds in the log what lies behind a scene: the lines that led up to it, and the earlier events that explain it."""

from functools import cached_property

from engine.director.script import moment_of, people_in, types_of
from engine.director.stories.scenes import WORTH_A_SENTENCE, WORTH_RECALLING, Scene, change_of
from engine.rules.society.ties import tie_key
from engine.state.events import Logged
from engine.state.world import WorldState
from engine.store.history.archive import Archive

LONGEST_EXCHANGE, DAYS_A_SCENE_ECHOES = 6, 10


class Causes:
    def __init__(self, archive: Archive, world: WorldState) -> None:
        self._archive, self._world = archive, world

    def of(self, scene: Scene) -> list[Logged]:
        """What led to a scene. A want that it settles is told at its end instead."""
        settled = {it.get("ambition") for it in scene.events if it.type in ("ambition_began", "ambition_ended")}
        served = [self._archive.event(ambition) for ambition in scene.ambitions if ambition not in settled]
        weighty = [event for event in scene.events if change_of(event) >= WORTH_A_SENTENCE]
        # A want's last step explains its end only where nothing else in the scene does.
        weighty = [event for event in weighty if event.type != "ambition_ended"] or weighty
        direct = [cause for event in weighty for cause in self._archive.causes(event)]
        direct = self.wrongs_behind(scene) or list(map(self._origin_of, direct))
        direct = [it for it in direct if it.id < scene.events[0].id and it.id not in settled and it.type != "said"]
        return [
            cause
            for cause in {it.type: it for it in (*served[:1], *sorted(direct, key=lambda it: it.id))}.values()
            if moment_of(cause).background or change_of(cause) >= WORTH_A_SENTENCE
        ] or (self._row_behind(scene) or self._last_between(scene))

    def wrongs_behind(self, scene: Scene) -> list[Logged]:
        return [self._origin_of(it) for it in self._grudges_in(scene)]

    @cached_property
    def changes(self) -> list[Logged]:
        return list(self._archive.events(types=["life_changed"], ticks=(1, self._world.tick)))

    def taken_for_granted(self, scene: Scene) -> list[Logged]:
        """The last change of life that a scene relies on: of a place, an office, a bond, or somebody's health."""
        named = {it for event in scene.events for it in (*(event.get("cast") or {}).values(), event.get("at")) if it}
        pair = set(scene.people[:2])

        def is_relied_on(change: Logged) -> bool:
            if change.get("kind") == "bond":
                return change.get("change") != "friend" and set(people_in(change)) == pair
            is_held = change.get("kind") in ("business", "office") or change.get("change") == "hired"
            return is_held and change.actor in scene.people and bool({change.get("at"), change.get("office")} & named)

        before = [it for it in self.changes if it.tick < scene.tick - 1]
        health = {it.actor: it for it in before if it.get("kind") == "health" and it.actor in pair}
        ill = [it for it in health.values() if it.get("change") != "recovered" and scene.peak.get("to")]
        return [*filter(is_relied_on, before), *ill][-1:]

    def line_behind(self, event: Logged) -> Logged | None:
        """The line that brought an event about, directly or through other events of that turn."""
        for cause in self._archive.causes(event):
            is_of_the_turn = event.turn is not None and cause.turn == event.turn and cause.type != "decided"
            if is_of_the_turn and (line := cause if cause.type == "said" else self.line_behind(cause)):
                return line
        return None

    def exchange(self, last: Logged) -> list[Logged]:
        """A line, after those that it answers, back to the one that made the move."""
        lines = [last]
        while len(lines) < LONGEST_EXCHANGE and (parent := self._parent(lines[0])):
            first, move = lines[0], lines[0].get("move") or ""
            is_midway = len(lines) > 1 and not move
            replies_to_an_answer = "." in (parent.get("move") or "") and parent.get("act") == "apologise"
            is_theirs = {parent.actor, parent.get("to")} == {first.actor, first.get("to")}
            if not ("." in move or (is_theirs and (is_midway or replies_to_an_answer))):
                break
            lines.insert(0, parent)
        return lines

    def stepped_in_on(self, line: Logged, deed: Logged) -> list[Logged]:
        """What somebody had just heard, if this line is their first in a talk: gossip about them, or else a row."""
        said = self._archive.events(types=["said"], ticks=(line.tick, line.tick), before=line.id)
        before = [it for it in said if it.get("conversation") == line.get("conversation")]
        if any(line.actor in (it.actor, it.get("to")) for it in before):
            return []
        name, pair = self._world.name(line.actor or ""), {line.get("to"), (deed.get("cast") or {}).get("third")}
        gossip = [it for it in before if name in it.text]
        return gossip[:1] or [it for it in before if {it.actor, it.get("to")} == pair][-2:]

    def _parent(self, line: Logged) -> Logged | None:
        return next((it for it in self._archive.causes(line) if it.id == line.get("parent")), None)

    def _grudges_in(self, scene: Scene) -> list[Logged]:
        """The offence that a scene's first move is about, as a complaint or an apology is."""
        first = next((it for it in scene.events if moment_of(it).own and it.get("to")), None)
        if not (first and (over := first.get("cast").get("terms"))):
            return []
        pair = [first.actor or "", first.get("to")]
        keys, before = (tie_key(*pair), tie_key(*pair[::-1])), (0, scene.tick)
        felt = (it for key in keys for it in self._archive.events(key=key, types=["took_offence"], ticks=before))
        alike = (it for it in felt if it.get("over") == over and it.id < first.id)
        return sorted(alike, key=lambda it: (it.actor == first.actor, it.id))[-1:]

    def _origin_of(self, cause: Logged) -> Logged:
        """For a grudge, what was done to cause it, which a reader follows better than the name of the grudge."""
        if cause.type != "took_offence":
            return cause
        same_tick = self._archive.events(key=f"who:{cause.actor}", ticks=(cause.tick, cause.tick))
        behind = (*self._archive.causes(cause), *(it for it in same_tick if cause.turn and it.turn == cause.turn))
        told = [it for it in behind if it.tick and it.type != "said" and change_of(it) >= WORTH_A_SENTENCE]
        told = [
            it for it in told if cause.get("toward") in people_in(it) and cause.actor in (*people_in(it), *it.witnesses)
        ]
        return max(told, key=lambda it: (moment_of(it).own, change_of(it)), default=cause)

    def _row_behind(self, scene: Scene) -> list[Logged]:
        """The quarrel between two other people that somebody steps into, or tries to end."""
        move = next((it for it in scene.events if moment_of(it).own and "third" in it.get("cast")), None)
        if not (move and (third := move.get("cast")["third"])):
            return []
        since = max(1, scene.tick - DAYS_A_SCENE_ECHOES * self._world.clock.ticks_a_day)
        rows = self._archive.events(key=f"who:{third}", types=["quarrelled"], ticks=(since, scene.tick))
        return [it for it in rows if it.id < move.id and set(people_in(it)) == {third, move.get("to")}][-1:]

    def _last_between(self, scene: Scene) -> list[Logged]:
        """The last big thing that passed between the scene's two people."""
        staged = [it for it in scene.events if moment_of(it).stage and not moment_of(it).own]
        if not (main := max((it for it in staged if len(people_in(it)) == 2), key=change_of, default=None)):
            return []
        pair, days = set(people_in(main)), DAYS_A_SCENE_ECHOES * self._world.clock.ticks_a_day
        since = 0 if moment_of(main).front_page else scene.tick - days
        found = self._archive.events(
            key=f"who:{main.actor}",
            types=types_of(lambda moment: moment.stage and (moment.change or 0) >= WORTH_RECALLING),
            ticks=(max(1, since), scene.tick - 1),
        )
        return [it for it in found if set(people_in(it)) == pair and change_of(it) >= WORTH_RECALLING][-1:]
