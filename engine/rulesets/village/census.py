"""Who is in the village. A newcomer's soul waits in the town's folder until the village has need of it."""

from engine.rules.census import MovedIn, move_away
from engine.rules.society.ledger import payment
from engine.rulesets.village.game import Villager, carried, game_of, living
from engine.rulesets.village.moves import announce
from engine.rulesets.village.numbers import Role, numbers_of, role_of
from engine.state.events import Act, Event
from engine.state.resident import Resident
from engine.state.tick import Tick
from engine.talk import tasks


class NewcomerArrived(Act):
    sentence = "{actor:who} arrived: a {role}, in a village that {why}"
    weight = 7

    role: Role
    why: str

    def diarists(self) -> list[str]:
        return self.witnesses


def take_census(tick: Tick) -> None:
    """Keeps the world in step with the folder. The dead stay dead, whatever is done to their files."""
    world, town, game = tick.world, tick.town, game_of(tick.world)
    for gone in sorted(world.residents.keys() - town.souls.keys()):
        move_away(tick, gone)
    waiting = _waiting(tick)
    # Somebody has to begin.
    if not game.villagers and len(waiting) == len(town.souls):
        waiting = []
    for resident, soul in sorted(town.souls.items()):
        if resident in waiting or resident in game.buried:
            continue
        if resident not in world.residents:
            _move_in(tick, MovedIn(actor=resident))
        state = world.residents[resident]
        state.name, game.villagers[resident].role = soul.name, role_of(soul)
        if state.place not in town.map.places:
            state.place = town.livings[resident].home.id
    tasks.sweep(tick)


def call_newcomers(tick: Tick, dawn: Event) -> None:
    game, numbers = game_of(tick.world), numbers_of(tick.town)
    for role, turns in numbers.newcomers.after_turns.items():
        if living(tick, role):
            game.vacant_since.pop(role, None)
        elif game.turn - game.vacant_since.setdefault(role, game.turn) >= turns:
            _call(tick, role, "had none", dawn)
    residents = tick.world.residents.values()
    starving = sum(state.hunger > numbers.body.hunger_harms_above for state in residents)
    if starving > numbers.newcomers.famine_share * len(residents) and len(living(tick, "farmer")) == 1:
        _call(tick, "farmer", "was starving", dawn)


def _waiting(tick: Tick) -> list[str]:
    named = map(tick.town.find, numbers_of(tick.town).newcomers.waiting)
    return list(dict.fromkeys(who for who in named if who and who not in game_of(tick.world).villagers))


def _call(tick: Tick, role: Role, why: str, dawn: Event) -> None:
    if newcomer := next((who for who in _waiting(tick) if role_of(tick.town.souls[who]) == role), None):
        announce(tick, _move_in(tick, NewcomerArrived(actor=newcomer, role=role, why=why), dawn).text)
        game_of(tick.world).vacant_since.pop(role, None)


def _move_in(tick: Tick, arrival: Act, cause: Event | None = None) -> Event:
    world, town, resident, numbers = tick.world, tick.town, arrival.actor, numbers_of(tick.town)
    soul, returning = town.souls[resident], world.away.pop(resident, None)
    world.residents[resident] = returning or Resident(
        name=soul.name, place=town.livings[resident].home.id, hunger=0, energy=100, mood=town.config.needs.usual_mood
    )
    game_of(world).villagers.setdefault(resident, Villager(role=role_of(soul), health=numbers.body.health))
    tick.record(arrival, cause, witnesses=tick.everyone())
    if returning is None:
        if coins := town.config.money.starting_coins if soul.front.coins is None else soul.front.coins:
            tick.record(payment(None, resident, coins, "a start in the village"), arrival)
        for item, count in numbers.market.starting_goods.get(role_of(soul), {}).items():
            tick.record(carried(None, resident, item, count, "a start in the village"), arrival)
    return arrival
