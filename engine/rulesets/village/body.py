"""Hunger, sickness, cures and death."""

from typing import Literal

from engine.rules.census import MovedAway
from engine.rules.society.ledger import payment
from engine.rulesets.village.game import ailment, carried, game_of, stock
from engine.rulesets.village.moves import MoveResult, announce
from engine.rulesets.village.numbers import FOOD, MEDICINE, numbers_of
from engine.state.events import Act, Event
from engine.state.tick import Tick
from engine.state.world import WorldState

HUNGER = "hunger"
MOOD_AT_FULL_HEALTH = 70
Cure = Literal["time", "medicine", "doctor", "theft"]


class GrewHungry(Act):
    sentence = "{actor:whose} hunger rose to {hunger}"
    diary = False

    rise: int
    hunger: int

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].hunger = self.hunger


class Supped(Act):
    sentence = "{actor:who} ate {count} food"
    diary = False

    count: int
    hunger: int

    def apply(self, world: WorldState) -> None:
        world.residents[self.actor].hunger = self.hunger


class HealthChanged(Act):
    health: int
    change: int
    why: str

    def template(self) -> str:
        way = "fell" if self.change < 0 else "rose"
        return f"{{actor:whose}} health {way} to {{health}}, from {{why}}"

    def diarists(self) -> list[str]:
        return [self.actor] if self.change < 0 else []

    def apply(self, world: WorldState) -> None:
        game_of(world).villagers[self.actor].health = self.health


class Starved(Act):
    """Hunger has begun to do harm."""

    sentence = "{actor:who} began to starve"
    weight = 6


class FellIll(Act):
    sentence = "{actor:who} fell ill with {condition}"
    weight = 5

    condition: str
    kind: Literal["mild", "severe"]

    def apply(self, world: WorldState) -> None:
        game = game_of(world)
        game.villagers[self.actor].conditions[self.condition] = game.turn


class Cured(MoveResult, Act):
    weight = 5

    condition: str
    kind: Cure
    other: str | None = None
    """The Doctor who gave the cure, if one did."""

    def template(self) -> str:
        return {
            "time": "{actor:who} got over the {condition}",
            "medicine": "{actor:who} took medicine, and the {condition} went",
            "doctor": "{other:who} cured {actor:whom} of {condition}",
            "theft": "{actor:who} got rid of the {condition} with a stolen remedy",
        }[self.kind]

    def parties(self) -> list[str]:
        return [self.actor, *([self.other] if self.other else [])]

    def apply(self, world: WorldState) -> None:
        del game_of(world).villagers[self.actor].conditions[self.condition]


class Died(MovedAway):
    sentence = "{actor:who} died of {cause}, with {coins:money}"
    weight = 10

    cause: str
    role: str
    coins: int

    def diarists(self) -> list[str]:
        return [self.actor, *self.witnesses]

    def apply(self, world: WorldState) -> None:
        game = game_of(world)
        game.villagers[self.actor].died = f"{self.cause}, turn {game.turn}"
        game.buried.append(self.actor)
        super().apply(world)


def change_health(tick: Tick, resident: str, change: int, why: str, cause: Event | int | None) -> Event | None:
    before = game_of(tick.world).villagers[resident].health
    health = max(0, min(numbers_of(tick.town).body.health, before + change))
    if health == before:
        return None
    return tick.record(HealthChanged(actor=resident, health=health, change=health - before, why=why), cause)


def cure(
    tick: Tick, resident: str, condition: str, how: Cure, cause: Event | int | None, doctor: str | None = None
) -> None:
    cured = tick.record(Cured(actor=resident, condition=condition, kind=how, other=doctor), cause)
    if how != "time":
        change_health(tick, resident, numbers_of(tick.town).body.cure_heals, "the cure", cured)


def treat(tick: Tick, doctor: str, patient: str, cause: Event | int | None) -> None:
    """Only a Doctor cures a severe condition, and it takes a dose of medicine."""
    condition = ailment(tick, patient, severe=True) or ailment(tick, patient, severe=False)
    assert condition
    tick.record(carried(doctor, None, MEDICINE, 1, "a cure"), cause)
    cure(tick, patient, condition, *(("medicine", cause) if doctor == patient else ("doctor", cause, doctor)))


def pass_the_night(tick: Tick, dawn: Event) -> list[Died]:
    """Hunger rises, then hunger and conditions do their damage, then deaths are checked."""
    for resident in tick.everyone():
        _grow_hungry(tick, resident, dawn)
    harms = {resident: _take_harm(tick, resident, dawn) for resident in tick.everyone()}
    villagers = game_of(tick.world).villagers
    return [_die(tick, resident, harms[resident]) for resident in tick.everyone() if villagers[resident].health <= 0]


def have_supper(tick: Tick, resident: str) -> None:
    """Nobody needs a move to eat what they have, or to take their own medicine."""
    state, fills = tick.world.residents[resident], numbers_of(tick.town).body.food_fills
    if count := min(stock(tick, resident, FOOD), int(state.hunger) // fills):
        ate = tick.record(Supped(actor=resident, count=count, hunger=int(state.hunger) - count * fills))
        tick.record(carried(resident, None, FOOD, count, "a meal"), ate)
    if stock(tick, resident, MEDICINE) and (condition := ailment(tick, resident, severe=False)):
        cure(tick, resident, condition, "medicine", tick.record(carried(resident, None, MEDICINE, 1, "a cure")))


def risk_sickness(tick: Tick, resident: str) -> None:
    numbers, luck = numbers_of(tick.town), tick.chance(resident, "sickness")
    has = game_of(tick.world).villagers[resident].conditions
    could_catch = {name: condition for name, condition in numbers.conditions.items() if name not in has}
    if could_catch and luck.random() < numbers.body.sickness_chance:
        (name,) = luck.choices(list(could_catch), [condition.odds for condition in could_catch.values()])
        kind: Literal["mild", "severe"] = "severe" if could_catch[name].severe else "mild"
        announce(tick, tick.record(FellIll(actor=resident, condition=name, kind=kind)).text)


def _grow_hungry(tick: Tick, resident: str, dawn: Event) -> None:
    state, body = tick.world.residents[resident], numbers_of(tick.town).body
    if game_of(tick.world).villagers[resident].role == "merchant":
        state.hunger = 0
        return
    before, rise = int(state.hunger), tick.chance(resident, "hunger").randint(*body.hunger_rises)
    grew = tick.record(GrewHungry(actor=resident, rise=rise, hunger=min(body.hunger_most, before + rise)), dawn)
    if before <= body.hunger_harms_above < grew.hunger:
        announce(tick, tick.record(Starved(actor=resident), grew).text)


def _take_harm(tick: Tick, resident: str, dawn: Event) -> list[tuple[int, str, Event | None]]:
    """Applies the night's harms to a villager, and returns the damage, name and event of each."""
    game, numbers, state = game_of(tick.world), numbers_of(tick.town), tick.world.residents[resident]
    villager = game.villagers[resident]
    damage = {HUNGER: numbers.body.hunger_damage} if state.hunger > numbers.body.hunger_harms_above else {}
    for name, since in list(villager.conditions.items()):
        condition = numbers.conditions.get(name)
        if condition is None or (condition.passes_after and game.turn - since > condition.passes_after):
            cure(tick, resident, name, "time", dawn)
        else:
            damage[name] = condition.damage
    harms = [(points, why, change_health(tick, resident, -points, why, dawn)) for why, points in damage.items()]
    if not harms:
        change_health(tick, resident, numbers.body.recovery, "a night's sleep", dawn)
    state.change(mood=(MOOD_AT_FULL_HEALTH * villager.health / numbers.body.health - state.mood) / 2)
    return harms


def _die(tick: Tick, resident: str, harms: list[tuple[int, str, Event | None]]) -> Died:
    """Records a death. The villager's coins and goods leave the game."""
    state, causes = tick.world.residents[resident], [event for _, _, event in harms]
    died = Died(
        actor=resident,
        cause=max(harms, key=lambda harm: harm[0])[1],
        role=game_of(tick.world).villagers[resident].role,
        coins=int(state.coins),
    )
    if state.coins:
        tick.record(payment(resident, None, state.coins, "a burial"), *causes)
    for item, count in list(state.goods.items()):
        tick.record(carried(resident, None, item, count, "a burial"), *causes)
    announce(tick, tick.record(died, *causes, witnesses=[who for who in tick.everyone() if who != resident]).text)
    return died
