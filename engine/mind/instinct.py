"""A seeded utility score over the menu. It trims the menu for a model, stands in for one, or does without."""

from collections import Counter
from dataclasses import replace

from engine.mind.answers import Answer
from engine.mind.phrasebook import phrasebook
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
