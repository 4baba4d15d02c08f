"""The Chronicle, from templates. Every item cites real events."""

from collections.abc import Iterator
from random import Random

from engine.director.freshness import Freshness
from engine.director.script import ends_the_story, moment_of, people_in, script, types_of
from engine.state.basics.clock import MINUTES_A_DAY, Clock
from engine.state.events import Logged
from engine.state.show import Edition, Episode, Item, Printing, Thread
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.history.archive import Archive

STORIES_AN_EDITION, MOMENTS_A_REEL = 6, 5
REPEAT_DISCOUNT = 0.6
"""A second story of one kind, or about the same people, is worth this share of the first."""
CANDIDATES, LONGEST_QUOTE = 30, 45


def stories(
    archive: Archive,
    wording: Wording,
    ticks: tuple[int, int],
    most: int,
    freshness: Freshness | None = None,
    lead: Logged | None = None,
) -> list[Item]:
    """The best of a stretch of time, the best first, or else the `lead`.

    With no `freshness`, headlines differ only from each other.
    """
    freshness = freshness or Freshness(archive.clock)
    found = archive.events(types=types_of(lambda moment: moment.headlines), ticks=ticks)
    events = [event for event in found if is_news(event) and event != lead]
    events = sorted(events, key=lambda event: (-moment_of(event).drama, -event.id))[:CANDIDATES]
    chosen = [lead] if lead else []

    def worth(event: Logged) -> float:
        alike = sum((event.type == other.type) + (set(people_in(event)) == set(people_in(other))) for other in chosen)
        return moment_of(event).drama * REPEAT_DISCOUNT**alike

    while events and len(chosen) < most:
        chosen.append(max(events, key=worth))
        # What one line set off is one story.
        events = [e for e in events if e is not chosen[-1] and not (e.turn and e.turn == chosen[-1].turn)]
    return [story(archive, wording, event, freshness, ticks[1]) for event in chosen]


def is_news(event: Logged) -> bool:
    moment = moment_of(event)
    return bool(moment.headlines and (not moment.own or event.get("headline") or moment.stage))


def edition(
    archive: Archive,
    world: WorldState,
    wording: Wording,
    title: str,
    threads: list[Thread],
    printing: Printing,
    days: int,
    freshness: Freshness,
    episode: Episode | None,
) -> Edition:
    """It covers `days`, or for a final one as many of them as have passed. `threads` come most pressing first."""
    midnight = printing == "midnight"
    day = world.now.waking_day if printing == "final" else world.now.day - midnight
    first_day = day - (day - 1) % days
    ticks = (max(1, world.clock.tick_of((first_day - 1) * MINUTES_A_DAY)), world.tick - midnight)
    last_events = archive.events(ticks=(world.tick, world.tick)) if printing == "final" else ()
    ending = next((event for event in last_events if ends_the_story(event)), None)
    best = stories(archive, wording, ticks, STORIES_AN_EDITION, freshness, ending)
    billed = episode.title if episode and episode.day == day else None
    paper = Edition(day=day, edition=printing, tick=world.tick, title=title, stories=best, episode=billed)
    if printing == "evening":
        return paper
    reel = sorted(best[:MOMENTS_A_REEL], key=lambda item: item.tick)
    extras = {
        "reel": reel,
        "summary": None if ending and len(reel) == 1 else _summary(archive, reel, first_day, day),
        "cliffhanger": _cliffhanger(archive, world, threads, freshness),
    }
    return paper.model_copy(update=extras)


def story(archive: Archive, wording: Wording, event: Logged, freshness: Freshness, printed_at: int) -> Item:
    moment, text, cited = moment_of(event), event.text, [event.id]
    causes = archive.causes(event)
    if moment.front_page and (move := next((cause for cause in causes if moment_of(cause).own), None)):
        text, cited, causes = f"{move.text} {text}", [*cited, move.id], archive.causes(move)
    spoken = next((cause for cause in causes if cause.type == "said"), None)
    headline = freshness.choose(_headlines(wording, event, spoken, archive.clock), printed_at, happened=event.tick)
    # A line is quoted already, and the one that let a secret or a lie out would only repeat it.
    if spoken and spoken.actor and event.type not in ("said", "got_back", "lie_exposed"):
        text += " " + wording.sentence("{actor:who} said: “{words}”", spoken.model_dump())
        cited.append(spoken.id)
    return Item(
        headline=headline, text=text, events=cited, tick=event.tick, residents=people_in(event), drama=moment.drama
    )


def _headlines(wording: Wording, event: Logged, spoken: Logged | None, clock: Clock) -> Iterator[str]:
    """Its own, and then each of them with a further particular: what was said, where, or when."""
    luck, fields = Random(event.id), event.model_dump()
    own = list(wording.variants(moment_of(event).headlines, fields, luck)) or [event.text]
    own = [headline.removesuffix(".") for headline in own]
    yield from own
    words, where = spoken.get("words") if spoken else "", wording.format_field(event.place or "", "place")
    quote = words.rstrip(".") if len(words) <= LONGEST_QUOTE else None
    for headline in own:
        more = {
            "headline": headline,
            "quote": quote,
            "place": None if where in headline or " at " in headline else event.place,
        }
        more["part_of_day"] = _part_of_day(clock, event.tick)
        longer = wording.variants(script().asides["headline"], more, luck)
        yield from (headline.removesuffix(".") for headline in longer)


def _part_of_day(clock: Clock, tick: int) -> str:
    minute = clock.at(tick).minute
    return "morning" if minute < 12 * 60 else "afternoon" if minute < 17 * 60 else "evening"


def _summary(archive: Archive, reel: list[Item], first_day: int, day: int) -> Item | None:
    if not reel:
        return None
    sentences, last_part = [], ""
    for item in reel:
        part = f"In the {_part_of_day(archive.clock, item.tick)}"
        part = part if first_day == day else f"On day {archive.clock.at(item.tick).waking_day}"
        event = archive.event(item.events[0])
        leads_with_a_name = event.actor is not None and event.type != "said" and not ends_the_story(event)
        sentences.append(f"{part}, {event.text}" if part != last_part and leads_with_a_name else event.text)
        last_part = part
    return Item(
        headline=f"Day {day}, in brief" if first_day == day else f"Days {first_day} to {day}, in brief",
        text=" ".join(sentences),
        events=[item.events[0] for item in reel],
        tick=reel[0].tick,
        residents=list(dict.fromkeys(who for item in reel for who in item.residents)),
    )


def _cliffhanger(archive: Archive, world: WorldState, threads: list[Thread], freshness: Freshness) -> Item | None:
    """The most pressing question that has not been asked this week."""
    if not threads:
        return None
    fresh = next((thread for thread in threads if freshness.claim(thread.question, world.tick)), None)
    thread = fresh or threads[0]
    headline = thread.question if fresh else freshness.choose([thread.question], world.tick)
    latest = archive.event(thread.beats[-1])
    return Item(headline=headline, text=latest.text, events=thread.beats, tick=latest.tick, residents=thread.cast)
