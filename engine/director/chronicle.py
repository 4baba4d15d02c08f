"""The Chronicle and the "previously on", from templates. Every item cites real events."""

from random import Random

from engine.director.script import moment_of, people_in, script
from engine.director.threads import urgency
from engine.state.clock import MINUTES_A_DAY
from engine.state.events import Logged
from engine.state.show import Edition, Item, Printing, Thread
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.archive import Archive

STORIES_AN_EDITION, MOMENTS_A_REEL = 6, 5
REPEAT_DISCOUNT = 0.6
"""A second story of one kind, or about the same people, is worth this share of the first."""
CANDIDATES = 30


def stories(archive: Archive, wording: Wording, ticks: tuple[int, int], most: int) -> list[Item]:
    """The best of a stretch of time, the best first."""
    newsworthy = {kind.partition(".")[0] for kind, moment in script().moments.items() if moment.headlines}
    events = [event for event in archive.events(types=sorted(newsworthy), ticks=ticks) if moment_of(event).headlines]
    events = sorted(events, key=lambda event: (-moment_of(event).drama, -event.id))[:CANDIDATES]
    chosen: list[Logged] = []

    def worth(event: Logged) -> float:
        alike = sum((event.type == other.type) + (set(people_in(event)) == set(people_in(other))) for other in chosen)
        return moment_of(event).drama * REPEAT_DISCOUNT**alike

    while events and len(chosen) < most:
        chosen.append(max(events, key=worth))
        # What one line set off is one story.
        events = [e for e in events if e is not chosen[-1] and not (e.turn and e.turn == chosen[-1].turn)]
    return [
        _story(archive, wording, event, sum(e.type == event.type for e in chosen[:at]))
        for at, event in enumerate(chosen)
    ]


def edition(
    archive: Archive,
    world: WorldState,
    wording: Wording,
    title: str,
    threads: list[Thread],
    printing: Printing,
    days: int,
) -> Edition:
    """It covers `days`, or for a final one as many of them as have passed."""
    midnight = printing == "midnight"
    day = world.now.waking_day if printing == "final" else world.now.day - midnight
    first_day = day - (day - 1) % days
    ticks = (max(1, world.clock.tick_of((first_day - 1) * MINUTES_A_DAY)), world.tick - midnight)
    best = stories(archive, wording, ticks, STORIES_AN_EDITION)
    paper = Edition(day=day, edition=printing, tick=world.tick, title=title, stories=best)
    if printing == "evening":
        return paper
    reel = sorted(best[:MOMENTS_A_REEL], key=lambda item: item.tick)
    extras = {
        "reel": reel,
        "summary": _summary(archive, reel, first_day, day),
        "cliffhanger": _cliffhanger(archive, world, threads),
    }
    return paper.model_copy(update=extras)


def _story(archive: Archive, wording: Wording, event: Logged, earlier_of_its_kind: int) -> Item:
    moment = moment_of(event)
    variant = (Random(archive.clock.at(event.tick).day).randrange(len(moment.headlines)) + earlier_of_its_kind) % len(
        moment.headlines
    )
    headline = wording.sentence(moment.headlines[variant], event.model_dump()).removesuffix(".")
    text, cited = event.text, [event.id]
    spoken = next((cause for cause in archive.causes(event) if cause.type == "said"), None)
    # A line is quoted already, and the one that let a secret or a lie out would only repeat it.
    if spoken and spoken.actor and event.type not in ("said", "got_back", "lie_exposed"):
        text += " " + wording.sentence("{actor:who} said: “{words}”", spoken.model_dump())
        cited.append(spoken.id)
    return Item(
        headline=headline, text=text, events=cited, tick=event.tick, residents=people_in(event), drama=moment.drama
    )


def _summary(archive: Archive, reel: list[Item], first_day: int, day: int) -> Item | None:
    if not reel:
        return None
    sentences, last_part = [], ""
    for item in reel:
        minute = archive.clock.at(item.tick).minute
        part = "In the morning" if minute < 12 * 60 else "In the afternoon" if minute < 17 * 60 else "In the evening"
        part = part if first_day == day else f"On day {archive.clock.at(item.tick).waking_day}"
        event = archive.event(item.events[0])
        leads_with_a_name = event.actor is not None and event.type != "said"
        sentences.append(f"{part}, {event.text}" if part != last_part and leads_with_a_name else event.text)
        last_part = part
    return Item(
        headline=f"Day {day}, in brief" if first_day == day else f"Days {first_day} to {day}, in brief",
        text=" ".join(sentences),
        events=[item.events[0] for item in reel],
        tick=reel[0].tick,
        residents=list(dict.fromkeys(who for item in reel for who in item.residents)),
    )


def _cliffhanger(archive: Archive, world: WorldState, threads: list[Thread]) -> Item | None:
    if not threads:
        return None
    thread = max(threads, key=lambda thread: urgency(thread, world))
    latest = archive.event(thread.beats[-1])
    return Item(
        headline=thread.question, text=latest.text, events=thread.beats, tick=latest.tick, residents=thread.cast
    )
