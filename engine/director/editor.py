"""Cuts one tick of an episode into takes: how a story begins, each scene that is shown, and what came of it."""

from collections.abc import Iterable, Iterator

from engine.director import episodes, shots
from engine.director.narrator import LONGEST_LINE, Narrator
from engine.director.outlook import Outlook
from engine.director.running_order import Billed, running_order
from engine.director.script import moment_of
from engine.director.stories.causes import Causes
from engine.director.stories.outcomes import endings_in
from engine.rules.lives.happened import Happened
from engine.rules.ruleset import Reflected
from engine.state.circumstances import Ambition
from engine.state.events import Logged
from engine.state.show import Episode, Narration, Pace, Shot, Take
from engine.state.world import WorldState
from engine.text import shorten

TICKS_OF_A_LONG_WAIT = 4
"""A wait this long for the next scene is bridged by a shot of the whole town."""


class Editor:
    """Edits the tick that ended in `world`. There is no `episode` at night, or until the morning's has opened."""

    def __init__(
        self,
        world: WorldState,
        events: list[Logged],
        episode: Episode | None,
        outlook: Outlook,
        narrator: Narrator,
        causes: Causes,
    ) -> None:
        self._world, self._events, self._episode = world, events, episode
        self._outlook, self._narrator, self._causes = outlook, narrator, causes
        cast, is_the_first = tuple(episode.cast if episode else ()), episode is not None and episode.opened == 1
        self._order, self._shown = running_order(outlook, cast, is_the_first=is_the_first), set[int]()

    def takes(self, last: Shot | None, *, lingers: bool) -> list[Take]:
        """To give a slow model time, the show `lingers` on everybody's words and on the hours between scenes."""
        leads = self._episode.leads if self._episode else []
        takes = [*self._set_up(), *self._scenes(), *self._talk(leads)]
        if lingers:
            speakers = dict.fromkeys(it.actor for it in self._events if it.get("by") == "model" and it.actor)
            takes += [*self._talk(speakers), *self._diaries()]
        return takes or [self._standing(self._between_scenes(last, lingers))]

    def _set_up(self) -> Iterator[Take]:
        """The A story begins as soon as its lead is up and has a plan, unless one of its scenes comes first."""
        if not (episode := self._episode) or (lead := episode.cast[0]).resident in episode.begun:
            return
        theirs = [one for one in self._order if one.lead == lead]
        if any(one.scene.tick <= self._world.tick and episodes.belongs_to(lead, one.scene) for one in theirs):
            episode.begun.append(lead.resident)
        elif (shot := self._on(lead.resident, "normal")).subjects:
            turn, shot = (
                next((one.scene for one in theirs if one.is_turn), None),
                shot.model_copy(update={"story": lead.resident}),
            )
            if line := self._narrator.set_up(lead, turn, shot, is_day_known=self._outlook.is_whole):
                episode.begun.append(lead.resident)
                yield self._standing(shot).model_copy(update={"narration": line})

    def _scenes(self) -> Iterator[Take]:
        for at, one in enumerate(self._order):
            if one.scene.tick == self._world.tick:
                shot = shots.of_scene(self._world, one, self._events, self._shown, self._causes)
                # Its lines may have been part of the scene before, as a toast is of a party.
                has_been_seen = any(it.type == "said" and it.id in self._shown for it in self._behind(one))
                self._shown.update(shot.events or ())
                is_news = one.scene.change >= episodes.A_TURN and not moment_of(one.scene.peak).own
                if one.is_turn or is_news or not has_been_seen:
                    yield from self._scene(one, shot, self._order[:at])

    def _behind(self, one: Billed) -> list[Logged]:
        return [event for event in self._events if event.id in one.scene.events[0].causes]

    def _talk(self, people: Iterable[str]) -> Iterator[Take]:
        """A model's words are what a viewer came for, so these people's are shown even if they changed nothing."""
        world, events = self._world, self._events
        for who in people:
            while who in world.residents and (shot := shots.of_talk(world, who, events, self._shown)):
                self._shown.update(shot.events or ())
                turns = {event.turn for event in events if event.id in (shot.events or ())}
                served = (world.ambitions.get(it.get("ambition")) for it in events if it.turn in turns)
                want = next((it for it in served if it and it.owner in shot.subjects), None)
                stakes = want and episodes.stakes_of(world, want, self._episode)
                yield Take(shot=shot, stakes=stakes) if stakes else self._standing(shot)

    def _diaries(self) -> Iterator[Take]:
        world = self._world
        for entry in (it for it in self._events if it.type == Reflected.type and it.get("by") == "model"):
            if (who := entry.actor) in world.residents:
                shot = Shot(kind="follow", scene=world.tick, subjects=[who], place=entry.place, events=[entry.id])
                text = f"{world.name(who)}: “{shorten(entry.get('entry'), LONGEST_LINE)}”"
                yield Take(shot=shot, narration=Narration(scene=world.tick, text=text, by="model", events=[entry.id]))

    def _scene(self, one: Billed, shot: Shot, earlier: list[Billed]) -> list[Take]:
        narrator, ambition = self._narrator, self._ambition_in(one, shot)
        stakes = episodes.stakes_of(self._world, ambition, self._episode) if ambition else None
        own = [event.id for event in one.scene.events]
        words = [event for event in self._events if event.id in (shot.events or ()) and event.id not in own]
        has_talk = any(event.type == "said" for event in words)
        # News from outside has a card of its own.
        is_carded = any(event.type == Happened.type for event in one.scene.events)
        outcome = None if is_carded else narrator.outcome(one, shot, self._aftermath(one), has_talk=has_talk)
        needs_a_lead_in = has_talk or (not words and moment_of(one.scene.peak).front_page and not is_carded)
        lead_in = narrator.lead_in(one, shot, ambition, earlier) if needs_a_lead_in else None
        if has_talk and one.scene.peak.id < words[0].id and not endings_in(one.scene):
            # The talk came of what happened, so that is told first and only once.
            is_told = lead_in is not None and one.scene.peak.id in lead_in.events
            return [Take(shot=shot, stakes=stakes, narration=lead_in if is_told else outcome or lead_in)]
        if not (outcome and words):
            return [Take(shot=shot, stakes=stakes, narration=outcome or lead_in)]
        return [
            Take(shot=shot.model_copy(update={"events": [it.id for it in words]}), stakes=stakes, narration=lead_in),
            Take(shot=shot.model_copy(update={"events": own}), stakes=stakes, narration=outcome),
        ]

    def _aftermath(self, one: Billed) -> list[Logged]:
        """For an A story that has no scene after its turn: any grudge that the turn has left."""
        lead, scene = one.lead, one.scene
        if not (lead and one.is_turn and self._episode and lead == self._episode.cast[0] and moment_of(scene.peak).own):
            return []
        if any(it.lead == lead and it.scene.tick > scene.tick for it in self._order):
            return []
        came_of_it = {event.id for event in scene.events}
        for event in self._events:
            if not came_of_it.isdisjoint(event.causes):
                came_of_it.add(event.id)
        turns = {event.turn for event in scene.events if event.turn}
        grudges = (it for it in self._events if it.type == "took_offence" and it.actor in scene.people)
        return [it for it in grudges if it.id in came_of_it or it.turn in turns][:1]

    def _ambition_in(self, one: Billed, shot: Shot) -> Ambition | None:
        """The ambition that a scene serves, and for choice that of the story which it is shown in."""
        known = {it.id: it for it in (self._episode.stories if self._episode else ())} | self._world.ambitions
        served = sorted(one.scene.ambitions, key=lambda it: not (one.lead and it == one.lead.ambition))
        wants = (known[it] for it in served if it in known)
        return next((it for it in wants if it.owner in shot.subjects and episodes.serves(one.scene, it)), None)

    def _standing(self, shot: Shot) -> Take:
        """A take with no narration. A lead's stakes stay up, except over a talk that has no bearing on them."""
        world, episode = self._world, self._episode
        wanted = (lead.ambition for lead in (episode.cast if episode else ()) if lead.resident == shot.protagonist)
        ambition = world.ambitions.get(next(wanted, None) or 0)
        if ambition and shot.conversation and ambition.cast.get("other") not in shot.subjects:
            ambition = None
        return Take(shot=shot, stakes=episodes.stakes_of(world, ambition, episode) if ambition else None)

    def _between_scenes(self, last: Shot | None, lingers: bool) -> Shot:
        """A tick with nothing to show is skipped through, on whoever is next or, in a long wait, on the whole town."""
        world, episode = self._world, self._episode
        coming = next((one for one in self._order if one.scene.tick > world.tick), None)
        leads = episode.leads if episode else []
        if episode and episode.opened == world.tick:
            wanted = leads
        elif episode and coming and coming.scene.tick - world.tick < TICKS_OF_A_LONG_WAIT:
            wanted = [coming.lead.resident] if coming.lead else coming.scene.people
        else:
            wanted = (
                [] if self._outlook.is_whole else sorted(leads, key=lambda who: not last or who != last.protagonist)
            )
        who = next((who for who in wanted if who in world.residents and not world.residents[who].asleep), None)
        is_unhurried = not world.tick or (lingers and any(not it.asleep for it in world.residents.values()))
        shot = self._on(who, "normal" if is_unhurried else "skipped" if episode else "night")
        goes_on = last and (last.pace != "normal" or lingers) and last.events == [] and last.subjects == shot.subjects
        return shot.model_copy(update={"scene": last.scene}) if last and goes_on else shot

    def _on(self, resident: str | None, pace: Pace) -> Shot:
        """A silent shot of a resident, or of the whole town if they are not there or are asleep."""
        state = self._world.residents.get(resident or "")
        if not resident or not state or state.asleep:
            return Shot(kind="establishing", scene=self._world.tick, pace=pace, events=[])
        place = None if state.journey else state.place
        return Shot(kind="follow", scene=self._world.tick, subjects=[resident], place=place, pace=pace, events=[])
