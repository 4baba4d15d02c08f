"""Writes the town's newspaper from the scenes that changed the most."""

from collections.abc import Iterator
from random import Random

from engine.director.freshness import Freshness
from engine.director.script import script
from engine.director.stories.scenes import WORTH_A_SENTENCE, Scene, biggest, change_of, scenes_between
from engine.director.stories.telling import Teller
from engine.mind.phrasebook import told_in
from engine.placeholders import fill
from engine.state.basics.clock import MINUTES_A_DAY
from engine.state.events import Logged
from engine.state.show import Edition, Episode, Item, Printing, Sentence, Thread
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.store.history.director_store import DirectorStore
from engine.text import as_sentence
from engine.text.sentences import has_ended

STORIES_AN_EDITION, STORIES_IN_BRIEF = 5, 4
FEWEST_STORIES, FIT_TO_PRINT, FIT_FOR_A_QUIET_DAY = 2, 4, 2
EVENING_EDITION_AT = 19 * 60


class Chronicle:
    """The newspaper at one tick. With no `freshness`, its headlines differ only from each other."""

    def __init__(self, archive: Archive, world: WorldState, town: Blueprint, freshness: Freshness | None = None):
        self._archive, self._world, self._town = archive, world, town
        self._freshness = freshness or Freshness(world.clock)

    @property
    def title(self) -> str:
        config = self._town.config
        # A theme's name for a paper is English.
        paper = "{town}" if told_in(self._town) else self._town.theme.paper
        return config.chronicle.title or fill(paper, {"town": config.name}).replace("The The ", "The ")

    def edition_due(self, threads: list[Thread], episode: Episode | None) -> Edition | None:
        """The edition that comes out in this tick, if one does. `threads` come most pressing first."""
        world, press = self._world, self._town.config.chronicle

        def strikes(minute: int) -> bool:
            return 0 <= world.now.minute - minute < world.clock.tick_minutes and world.tick > 1

        if world.ending:
            return self._edition("final", world.now.waking_day, threads, episode)
        if strikes(0) and (world.now.day - 1) % press.every_days == 0:
            return self._edition("midnight", world.now.day - 1, threads, episode)
        if strikes(EVENING_EDITION_AT) and press.evening_edition:
            return self._edition("evening", world.now.day, threads, episode)
        return None

    def stories(self, ticks: tuple[int, int], most: int) -> list[Item]:
        """The best stories of a stretch of time, the best first."""
        scenes = self._fit_to_print(ticks, most)
        return self._items(scenes, Teller(self._archive, self._world, self._town), ticks[1])

    def front_page(self, scene: Scene) -> tuple[str, str]:
        """The headline of a scene that has just happened, and what came of it."""
        teller = Teller(self._archive, self._world, self._town)
        return self._headline(scene, teller, scene.tick), teller.gist(scene)

    def _fit_to_print(self, ticks: tuple[int, int], most: int) -> list[Scene]:
        """The biggest scenes. Small ones are printed only so that a quiet day's paper is not empty."""
        scenes = biggest(scenes_between(self._archive, ticks), most, FIT_FOR_A_QUIET_DAY)
        return [it for rank, it in enumerate(scenes) if rank < FEWEST_STORIES or it.change >= FIT_TO_PRINT]

    def _items(self, scenes: list[Scene], teller: Teller, printed_at: int) -> list[Item]:
        written = DirectorStore(self._archive).written([scene.peak.id for scene in scenes], self._world.tick)
        return [
            written.get(scene.peak.id) or teller.item(scene, self._headline(scene, teller, printed_at))
            for scene in scenes
        ]

    def _edition(self, printing: Printing, day: int, threads: list[Thread], episode: Episode | None) -> Edition:
        world, days = self._world, 1 if printing == "evening" else self._town.config.chronicle.every_days
        first_day = day - (day - 1) % days
        ticks = max(1, world.clock.tick_of((first_day - 1) * MINUTES_A_DAY)), world.tick - (printing == "midnight")
        teller = Teller(self._archive, world, self._town, today=day if first_day == day else None)
        scenes = self._fit_to_print(ticks, STORIES_AN_EDITION + STORIES_IN_BRIEF)
        main, lesser = scenes[:STORIES_AN_EDITION], scenes[STORIES_AN_EDITION:]
        # A story need not recall what another in the same edition tells.
        teller.told.update(event.id for scene in main for event in scene.events)
        best = self._items(main, teller, ticks[1])
        billed = episode.title if episode and episode.day == day else None
        paper = Edition(day=day, edition=printing, tick=world.tick, title=self.title, stories=best, episode=billed)
        if printing == "evening":
            return paper
        heading = f"Day {day}, in brief" if first_day == day else f"Days {first_day} to {day}, in brief"
        summary = _in_brief(heading, lesser, teller) if lesser else None
        cliffhanger = self._cliffhanger(threads, teller) if threads else None
        return paper.model_copy(update={"reel": reel_of(best), "summary": summary, "cliffhanger": cliffhanger})

    def _headline(self, scene: Scene, teller: Teller, printed_at: int) -> str:
        return self._freshness.choose(self._headlines(scene, teller), printed_at, happened=scene.tick)

    def _headlines(self, scene: Scene, teller: Teller) -> Iterator[str]:
        """The scene's own headlines, and then each of them with where or when added."""
        yield from (own := teller.headlines(scene))
        peak, wording = scene.peak, teller.wording(scene.tick)
        where = wording.format_field(peak.place or "", "place")
        for headline in (it for it in own if not has_ended(it)):
            details = {
                "headline": headline,
                "place": None if len(scene.people) > 1 or where in headline or " at " in headline else peak.place,
                "part_of_day": teller.part_of_day(scene.tick),
            }
            asides = wording.variants(script().asides["headline"], details, Random(peak.id))
            yield from (aside.removesuffix(".") for aside in asides)
        yield from (f"Day {self._world.clock.at(scene.tick).day}: {headline}" for headline in own)

    def _cliffhanger(self, threads: list[Thread], teller: Teller) -> Item:
        """The most pressing question that has not been asked this week, how it arose, and how it stands."""
        of_note = {
            it.id
            for it in self._archive.some_events([it.beats[0] for it in threads])
            if change_of(it) > WORTH_A_SENTENCE
        }
        threads = [it for it in threads if it.beats[0] in of_note] or threads
        fresh = next((thread for thread in threads if self._freshness.claim(thread.question, self._world.tick)), None)
        thread = fresh or threads[0]
        headline = thread.question if fresh else self._freshness.choose([thread.question], self._world.tick)
        return open_question(headline, list(map(self._archive.event, thread.beats)), thread.cast, teller)


def open_question(question: str, beats: list[Logged], cast: list[str], teller: Teller) -> Item:
    """How a question arose, and the last thing that moved it, which is cited last."""
    opening, *later = beats
    told = [opening, *[event for event in later if change_of(event) >= WORTH_A_SENTENCE][-1:]]
    told = [event for event in told if event.id not in teller.told] or told[-1:]
    sentences = [Sentence(text=teller.with_its_day(event), events=[event.id]) for event in told]
    if stake := opening.get("stake"):
        sentences.append(Sentence(text=as_sentence(f"At stake: {stake}"), events=[opening.id]))
    return Item(
        headline=question,
        text=" ".join(sentence.text for sentence in sentences),
        sentences=sentences,
        events=[event.id for event in told],
        tick=told[-1].tick,
        residents=cast,
    )


def reel_of(stories: list[Item]) -> list[Item]:
    """The stories in the order that they happened, each cut down to what a caption has room for."""
    shown = (it.model_copy(update={"text": it.gist or it.text, "sentences": []}) for it in stories)
    return sorted(shown, key=lambda item: item.tick)


def _in_brief(heading: str, scenes: list[Scene], teller: Teller) -> Item:
    scenes = sorted(scenes, key=lambda scene: scene.tick)
    sentences = [Sentence(text=teller.gist(scene), events=[scene.peak.id]) for scene in scenes]
    return Item(
        headline=heading,
        text=" ".join(sentence.text for sentence in sentences),
        sentences=sentences,
        events=[scene.peak.id for scene in scenes],
        tick=scenes[0].tick,
        residents=list(dict.fromkeys(who for scene in scenes for who in scene.people)),
    )
