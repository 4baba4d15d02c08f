"""A seeded utility score over the menu. It trims the menu for a model, stands in for one, or does without."""

from collections import Counter
from dataclasses import replace

from engine.mind.answers import MOST_GOALS, MOST_MEMORIES, Answer
from engine.mind.phrasebook import phrasebook
from engine.mind.templates import render
from engine.rules.tool import Option
from engine.rules.view import View

WHIM = 0.18
"""The most that chance adds to or takes from an option's appeal."""
OUT_OF_THE_QUESTION = 0.5
"""An option this far below the best is not put to a model, unless there is little else."""
ALIKE_ON_A_MENU = 2


def shortlist(view: View, options: list[Option]) -> list[Option]:
    """The best few with their scores, shuffled so that their order tells a model nothing."""
    luck = view.chance("whim", view.other, view.depth)
    # A double quote cannot stand in a strict schema's enum.
    by_label = {option.label.replace('"', "'"): option for option in options}
    scored = [
        replace(option, label=label, appeal=round(option.appeal + luck.uniform(-WHIM, WHIM), 3))
        for label, option in by_label.items()
    ]
    scored.sort(key=lambda option: -option.appeal)
    kept: list[Option] = []
    kinds = Counter[str]()
    for option in scored:
        kinds[option.action.name] += 1
        plausible = option.appeal > scored[0].appeal - OUT_OF_THE_QUESTION or len(kept) < 2
        if plausible and kinds[option.action.name] <= ALIKE_ON_A_MENU and len(kept) < view.config.mind.menu_size:
            kept.append(option)
    luck.shuffle(kept)
    return kept


def choose(view: View, menu: list[Option], lately: str) -> Answer:
    choice = max(range(len(menu)), key=lambda position: menu[position].appeal)
    option = menu[choice]
    slots = {"other": view.other_name, **option.slots} if view.other else option.slots
    luck = view.chance("line", view.other, view.depth)
    return Answer(
        phrasebook(view.config.language).line(option.topic or option.action.name, view.soul, slots, luck, lately),
        choice,
    )


def look_back(view: View, memory: list[str], lately: str) -> Answer:
    """The day's entry, and new notes, from what mattered today and how things stand."""
    book, luck, me = phrasebook(view.config.language), view.chance("bedtime"), view.me
    usual = view.config.needs.usual_mood
    feeling = "night.good" if me.mood > usual + 10 else "night.bad" if me.mood < usual - 5 else "night"
    weightiest = sorted(me.highlights, key=lambda highlight: -highlight[0])
    told = [sentence for weight, sentence in me.highlights if (weight, sentence) in weightiest[:2]]
    opinion = _opinion(view)
    entry = [book.line(feeling, view.soul, {}, luck, lately), *told, *opinion]
    entry += [luck.choice(view.soul.front.sayings)] if view.soul.front.sayings else []
    fresh = [f"Day {view.now.waking_day}: {sentence}" for _, sentence in weightiest[:1]] + opinion
    kept = [line for line in memory if line not in fresh]
    worries = render("worries.j2", view=view).splitlines()[:MOST_GOALS]
    return Answer(" ".join(entry), memory=tuple([*kept, *fresh][-MOST_MEMORIES:]), goals=(*worries, *view.soul.goals))


def _opinion(view: View) -> list[str]:
    """Of whoever, among those spoken to today, stirs the strongest feeling."""
    today = {who: tie for who, tie in view.me.ties.items() if view.hours_since(tie.last_talked) < 18}
    if not today:
        return []
    who = max(sorted(today), key=lambda who: (today[who].grudge is not None, abs(today[who].warmth + today[who].trust)))
    score = today[who].warmth + today[who].trust
    topic = "opinion.low" if today[who].grudge or score < -0.1 else "opinion.high" if score > 0.4 else "opinion"
    slots = {"other": view.world.name(who)}
    return [phrasebook(view.config.language).line(topic, view.soul, slots, view.chance("opinion"))]
