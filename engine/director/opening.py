"""Writes the opening for a first-time viewer: where we are, who wants what, and what it would cost them."""

from engine.director.description import description, work_of
from engine.director.inserts import introduction
from engine.state.circumstances import Ambition
from engine.state.show import Insert
from engine.state.town.blueprint import Blueprint
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.store.history.director_store import DirectorStore
from engine.text import as_sentence

MOST_LEADS, MOST_OTHERS, MOST_POSITIONS = 4, 6, 2


def opening(archive: Archive, world: WorldState, town: Blueprint) -> list[Insert]:
    """The opening's cards as things stand in `world`: the town, its leads, the others, and today's episode."""
    records = DirectorStore(archive)
    titles = _todays_titles(records, world)
    wants = _wants_on_air(records, world, [story for title in titles for story in title.events])
    founded = archive.world(0)
    # Where the rules follow no ambitions, a card gives the soul's first goal. A game has one goal for all.
    has_only_goals = not (founded.ambitions or world.ambitions or world.board)
    leads = list(world.residents if has_only_goals else wants)[:MOST_LEADS]
    others = [who for who in world.residents if who not in leads]
    about = {who: _as_they_are_now(founded, world, town, who) for who in (*leads, *others[:MOST_OTHERS])}
    return [
        _welcome(world, town),
        *(introduction(world, town, who, wants.get(who)).model_copy(update={"text": about[who]}) for who in leads),
        *([_ensemble(world, others, about, has_leads=bool(leads))] if others else []),
        *(title.model_copy(update={"kicker": f"Episode {world.now.day}"}) for title in titles[:1]),
    ]


def _todays_titles(records: DirectorStore, world: WorldState) -> list[Insert]:
    """The title cards that have been shown today, in order, as long as every question on them is open."""
    today = range(max(0, world.clock.tick_of(world.now.minutes - world.now.minute)), world.tick + 1)
    cards = (card for direction in filter(None, map(records.direction, today)) for card in direction.inserts)
    return [it for it in cards if it.kind == "title" and it.events and world.ambitions.keys() >= {*it.events}]


def _wants_on_air(records: DirectorStore, world: WorldState, billed: list[int]) -> dict[str, Ambition]:
    """One ambition for each resident who has one among the show's open questions, the most pressing first.

    A want that its owner hides is told only if it is `billed`, since a title card has then told it already.
    """
    direction = records.direction(world.tick)
    threads = filter(None, map(records.thread, direction.threads if direction else ()))
    wants: dict[str, Ambition] = {}
    for ambition in filter(None, map(world.ambitions.get, [*billed, *(thread.beats[0] for thread in threads)])):
        if ambition.id in billed or not _is_hidden(world, ambition):
            wants.setdefault(ambition.owner, ambition)
    return wants


def _is_hidden(world: WorldState, ambition: Ambition) -> bool:
    # A goal that no model has read yet is private only as a precaution.
    is_private = ambition.is_private and ambition.source != "unknown"
    own_secrets = [fact.id for fact in world.facts.values() if fact.about == ambition.owner]
    return is_private or ambition.cast.get("fact") in own_secrets


def _as_they_are_now(founded: WorldState, world: WorldState, town: Blueprint, resident: str) -> str:
    """Describes a resident. Once their work or office has changed, what their soul says of it is left out."""
    soul, now = town.souls.get(resident), _position(world, town, resident)
    if not soul or resident not in founded.residents or now == _position(founded, town, resident):
        return description(world, town, resident)
    name = ", ".join(map(str, filter(None, (soul.name, soul.age))))
    return " ".join(map(as_sentence, (name, *now[:MOST_POSITIONS])))


def _position(world: WorldState, town: Blueprint, resident: str) -> list[str]:
    if resident not in town.souls:
        return []
    held = [name for name, office in world.offices.items() if office.holder == resident]
    return [*(Wording(world, town).format_field(name, "office") for name in held), *work_of(world, town, resident)]


def _welcome(world: WorldState, town: Blueprint) -> Insert:
    count = len(world.residents)
    people = "One person lives here." if count == 1 else f"It is home to {count:,} people."
    rows = [("Today", f"{world.now.weekday}, day {world.now.day}. {people}")]
    rows += [("To win", f"Be the first to score {world.board.goal:,}.")] if world.board else []
    setting = as_sentence(town.config.setting)
    return Insert(kind="title", kicker="Welcome to", title=town.config.name, text=setting, rows=rows)


def _ensemble(world: WorldState, residents: list[str], about: dict[str, str], *, has_leads: bool) -> Insert:
    shown, unnamed = residents[:MOST_OTHERS], len(residents[MOST_OTHERS:])
    named = [(world.name(who), about[who]) for who in shown]
    return Insert(
        kind="ensemble",
        kicker="Meet",
        title="Their neighbours" if has_leads else "Who is here",
        text=f"And {unnamed:,} more." if unnamed else "",
        rows=[("", text if name in text else f"{name}. {text}".strip()) for name, text in named],
        residents=shown,
    )
