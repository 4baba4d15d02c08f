"""The order of a turn: dawn, three moves at market, the Sheriff, the Thief, and the night."""

from collections.abc import Iterator

from engine.errors import TownError, suggestion
from engine.rules.outcome import Outcome
from engine.rules.ruleset import Ruleset
from engine.rules.society import encounters, ties
from engine.rules.society.speech import speak
from engine.rules.society.trade import HaggleFailed
from engine.rules.tool import Decided, Option, decide
from engine.rules.view import Summons, Turn, View
from engine.rulesets.village import body, census, labour, measures, petitions, score
from engine.rulesets.village.game import game_of, living, phase_of
from engine.rulesets.village.moves import (
    ActionCompleted,
    MoveResult,
    VillageMove,
    announce,
    move,
    occupy,
    post_of,
    speech,
    walk,
)
from engine.rulesets.village.numbers import FOOD, MEDICINE, PHASES, ROLES, TREATMENT, Numbers, numbers_of, place_for
from engine.state.basics.clock import MINUTES_A_DAY
from engine.state.events import Event
from engine.state.tick import Tick
from engine.state.town.blueprint import Blueprint
from engine.state.world import WorldState


class TurnBegan(Event):
    sentence = "Turn {number} began"

    number: int

    def apply(self, world: WorldState) -> None:
        game = game_of(world)
        game.turn, game.guards, game.spotted = self.number, {}, []
        for state in world.residents.values():
            state.asleep, state.activity = False, None


class Village(Ruleset):
    briefing = "village.j2"
    section = Numbers
    measure = staticmethod(measures.measure)

    @classmethod
    def vet(cls, town: Blueprint) -> None:
        config, errors, minutes = town.config, [], MINUTES_A_DAY // len(PHASES)
        if config.tick_minutes != minutes:
            errors.append(f"world/town.toml: a village's day has {len(PHASES)} ticks. Set tick_minutes = {minutes}.")
        if config.talk.max_depth <= config.society.haggle_rounds or config.talk.messages_a_tick < config.talk.max_depth:
            errors.append(
                "world/town.toml: [talk] leaves no room to finish a haggle. "
                "Make max_depth more than haggle_rounds, and messages_a_tick at least max_depth."
            )
        if town.has_small_change:
            errors.append(
                "world/town.toml: a village trades in whole coins. Round every sum here, and in the other files."
            )
        for ware in (FOOD, MEDICINE, TREATMENT):
            if ware not in config.goods:
                errors.append(f"world/town.toml: [goods] has no price for {ware}. Add one, like {ware} = 5.")
        for purpose, name in numbers_of(town).places:
            if not town.map.find(name):
                fix = suggestion(name, town.map.places)
                errors.append(f'world/town.toml: [rules.places] {purpose} names "{name}", which is not a place. {fix}')
        for soul in town.souls.values():
            if (role := soul.front.role) and role.casefold() not in ROLES:
                errors.append(
                    f'agents/{soul.id}/soul.md: "{role}" is not a role in a village. {suggestion(role, ROLES)}'
                )
        if errors:
            raise TownError("\n".join(errors))

    @classmethod
    def slips(cls, town: Blueprint) -> Iterator[str]:
        yield from town.strangers("[rules.newcomers] waiting", numbers_of(town).newcomers.waiting)
        yield from town.unused("village", "offices", "opening")

    def found(self, tick: Tick) -> None:
        census.take_census(tick)
        score.chart(tick.world)
        tick.world.board = score.scoreboard(tick)

    def advance(self, tick: Tick) -> None:
        census.take_census(tick)
        if score.end_if_over(tick):
            return
        match phase_of(tick.world):
            case "dawn":
                _dawn(tick)
            case "night":
                _night(tick)
            case "market" | "watch" | "dark":
                _to_posts(tick)
        score.end_if_over(tick)

    def waves(self, tick: Tick) -> Iterator[list[Summons]]:
        game = game_of(tick.world)
        for mover in _movers(tick):
            if not tick.world.ending and mover in tick.world.residents and not game.is_jailed(mover):
                first = len(tick.events)
                yield [Summons(mover, "act", "It is your move.")]
                yield from encounters.reply_waves(tick)
                _complete(tick, mover, tick.events[first:])
                score.end_if_over(tick)
        reflects = game.turn % numbers_of(tick.town).reflect_every_turns == 0
        if phase_of(tick.world) == "night" and reflects and not tick.world.ending:
            yield [Summons(resident, "night", "It is bedtime.") for resident in tick.everyone()]
        tick.world.board = score.scoreboard(tick)

    def menu(self, view: View) -> list[Option]:
        return (speech if view.task else move).options(view)

    def resolve(self, turn: Turn, option: Option) -> Outcome:
        return speak(turn, option.action) if turn.task else decide(turn, option)


def _dawn(tick: Tick) -> None:
    game = game_of(tick.world)
    dawn = tick.record(TurnBegan(number=game.turn + 1), witnesses=tick.everyone())
    deaths = body.pass_the_night(tick, dawn)
    if not tick.world.residents:
        return
    census.call_newcomers(tick, dawn)
    petitions.let_policy_lapse(tick)
    ties.let_old_grudges_go(tick)
    game.order = living(tick, "farmer", "doctor", "merchant", "labourer")
    tick.chance("market order").shuffle(game.order)
    if not deaths:
        _to_posts(tick)
        return
    for mourner in tick.everyone():
        if not game.is_jailed(mourner):
            walk(tick, mourner, place_for(tick.town, "graves"), deaths[0])
            occupy(tick, mourner, "mourning")


def _night(tick: Tick) -> None:
    game = game_of(tick.world)
    for resident in tick.everyone():
        home = tick.town.livings[resident].home.id
        walk(tick, resident, place_for(tick.town, "jail") if game.is_jailed(resident) else home)
        body.have_supper(tick, resident)
        occupy(tick, resident, "sleeping")
        tick.world.residents[resident].asleep = True
    labour.pay_salaries(tick)
    for resident in tick.everyone():
        body.risk_sickness(tick, resident)
    score.tally(tick)


def _to_posts(tick: Tick) -> None:
    """Between moves everyone goes back to their post, but for a Sheriff on watch."""
    for resident in tick.everyone():
        if resident not in game_of(tick.world).guards:
            walk(tick, resident, post_of(tick, resident))
            occupy(tick, resident, "locked up" if game_of(tick.world).is_jailed(resident) else "working")


def _movers(tick: Tick) -> list[str]:
    match phase_of(tick.world):
        case "market":
            order, slots = game_of(tick.world).order, PHASES.count("market")
            slot = (tick.world.tick - 1) % len(PHASES) - PHASES.index("market")
            return order[len(order) * slot // slots : len(order) * (slot + 1) // slots]
        case "watch":
            return living(tick, "sheriff")
        case "dark":
            return living(tick, "thief")
    return []


def _complete(tick: Tick, mover: str, events: list[Event]) -> None:
    """Tells the village what came of a move, so that whoever is next has seen it."""
    decided = next(event for event in events if isinstance(event, Decided))
    outcome = next((event for event in events if isinstance(event, MoveResult | HaggleFailed)), decided)
    if heard := outcome.as_news() if isinstance(outcome, MoveResult) else outcome.template():
        announce(tick, tick.wording.sentence(heard, vars(outcome)))
    chosen = move[decided.tool]
    assert issubclass(chosen, VillageMove)
    tick.record(ActionCompleted(actor=mover, action=chosen.category, outcome=outcome.text), decided, outcome)
