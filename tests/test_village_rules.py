"""The village's rules: what holds in every game, and what each role can do."""

from collections import Counter, defaultdict
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.village import on_instinct, play
from engine.rulesets.village.game import game_of
from tests.village_table import NO_SICKNESS, Table, blueprint

COIN_SOURCES, COIN_SINKS = {"a start in the village", "work", "a salary", "a bounty"}, {"a fine", "a burial"}
GOODS_SOURCES, GOODS_SINKS = {"a start in the village", "work"}, {"a meal", "a cure", "a burial"}
BUY_FOOD = r"buy \d food from Moti"


@settings(max_examples=16)
@given(
    seed=st.integers(0, 2**32),
    folly=st.sampled_from([0, 0.3, 1]),
    sickness=st.sampled_from([0, 0.1, 0.5]),
    purse=st.sampled_from([0, 10, 60]),
    rounds=st.integers(1, 3),
)
def test_what_holds_in_every_game_however_badly_it_is_played(seed, folly, sickness, purse, rounds):
    luck = Random(seed)

    def choose(view, menu):
        return luck.choice(menu) if luck.random() < folly else on_instinct(view, menu)

    changes = {"rules.body.sickness_chance": sickness, "money.starting_coins": purse, "society.haggle_rounds": rounds}
    held, dead, offers, moves = Counter(), set(), Counter(), Counter()
    for tick in play(blueprint(changes), seed, choose, turns=30):
        world, game = tick.world, game_of(tick.world)
        for event in tick.events:
            assert not dead & {event.actor, *event.parties(), *event.witnesses}, f"the dead took part: {event.text}"
            match event.type:
                case "died":
                    dead.add(event.actor)
                case "paid" if None in (event.payer, event.payee):
                    assert event.reason in (COIN_SINKS if event.payer else COIN_SOURCES)
                    held["coins"] += -event.coins if event.payer else event.coins
                case "carried" if None in (event.giver, event.taker):
                    assert event.reason in (GOODS_SINKS if event.giver else GOODS_SOURCES)
                    held[event.item] += -event.count if event.giver else event.count
                case "said" if event.act == "offer":
                    offers[event.conversation] += 1
                    assert offers[event.conversation] <= rounds
                case "decided":
                    moves[game.turn, event.actor] += 1
                    assert moves[game.turn, event.actor] == 1
                    assert game.villagers[event.actor].role != "mayor"
        everyone = [*world.residents.values(), *world.away.values()]
        assert sum(state.coins for state in everyone) == held["coins"] == -world.outside
        for item in ("food", "medicine"):
            assert sum(state.goods.get(item, 0) for state in everyone) == held[item]
        assert all(min([state.coins, *state.goods.values()]) >= 0 for state in everyone)
        assert all(0 < game.villagers[who].health <= 100 for who in world.residents)
        assert not world.tasks, "a haggle was left hanging"
        assert bool(world.ending) == (not world.residents or any(state.coins >= 100 for state in everyone))


def test_a_turn_is_dawn_then_the_market_in_shuffled_order_then_the_sheriff_then_the_thief():
    table, turns = Table().run(turns=6), defaultdict(list)
    for event in table.of("turn_began", "action_completed", "turn_ended"):
        turns[(event.tick - 1) // 8].append(event.actor or event.type)
    for first, *market, sheriff, thief, last in turns.values():
        assert (first, sheriff, thief, last) == ("turn_began", "durga", "billu", "turn_ended")
        assert sorted(market) == ["anand", "gauri", "moti"]
    assert len({tuple(order) for order in turns.values()}) > 1


def test_hunger_harms_only_above_ten_and_never_the_merchant():
    table = Table().run(turns=30)
    assert {event.rise for event in table.of("grew_hungry")} == {1, 2}
    hunger = {(event.tick, event.actor): event.hunger for event in table.of("grew_hungry")}
    harmed = {(event.tick, event.actor) for event in table.of("health_changed") if event.why == "hunger"}
    assert harmed == {when for when, level in hunger.items() if level > 10}
    first_six = {"anand", "billu", "durga", "gauri", "moti", "pratap"}
    assert first_six - {death.actor for death in table.of("died")} == {"moti"}
    assert {death.cause for death in table.of("died")} == {"hunger"}


def test_about_one_villager_in_ten_falls_ill_each_night():
    harmless = {"rules.conditions": {"cold": {"damage": 0, "passes_after": 1}, "cough": {"damage": 0}}}
    harmless["rules.conditions"]["cough"]["passes_after"] = 1
    table = Table(settings=harmless | {"rules.body.hunger_damage": 0, "rules.goal": 9999}).run(turns=100)
    assert len(table.of("fell_ill")) / (6 * 100) == pytest.approx(0.1, abs=0.03)


def test_a_new_farmer_comes_three_turns_after_the_only_one_dies():
    table = Table()
    table.game.villagers["gauri"].health, table.game.villagers["gauri"].conditions = 5, {"cholera": 0}
    table.run(turns=3)
    assert [(grave.id, grave.place) for grave in table.world.board.graves] == [("gauri", "graveyard")]
    assert not table.of("newcomer_arrived")
    table.wishes = ["grow food"]
    table.run(turns=1)
    assert [(event.actor, event.role) for event in table.of("newcomer_arrived")] == [("jeet", "farmer")]
    assert [(event.actor, event.item) for event in table.of("laboured")] == [("jeet", "food")]


def test_a_famine_brings_a_second_farmer():
    table = Table()
    for state in table.world.residents.values():
        state.hunger = 12
    (newcomer,) = table.run(ticks=1).of("newcomer_arrived")
    assert (newcomer.role, newcomer.why) == ("farmer", "was starving")


def test_the_game_ends_when_nobody_is_left():
    table = Table()
    for villager in table.game.villagers.values():
        villager.health, villager.conditions = 1, {"fever": 0}
    (over,) = table.run(turns=2).of("game_over")
    assert (over.actor, over.kind, table.world.tick) == (None, "lost", 1)
    assert {standing.status for standing in table.world.board.standings} == {"dead"}


@pytest.mark.parametrize(
    ("wishes", "outcome", "rounds", "trust"),
    [
        (["say yes"], "traded", 1, 0.08),
        (["no deal"], "haggle_failed", 1, -0.02),
        (["^offer to pay [67] coins", "say it is too", "no deal"], "haggle_failed", 3, -0.05),
    ],
)
def test_a_haggle_is_settled_whole_or_not_at_all_and_moves_trust(wishes, outcome, rounds, trust):
    table = Table(f"anand: {BUY_FOOD}", *wishes)
    table.world.residents["anand"].hunger, table.world.residents["anand"].coins = 1, 30
    (result,) = table.run(ticks=4).of("traded", "haggle_failed")
    bids = table.of("bid")
    assert (result.type, result.rounds, [bid.round for bid in bids]) == (outcome, rounds, [1, 2, 3][:rounds])
    price, food = (bids[-1].coins, 3) if outcome == "traded" else (0, 0)
    assert (table.coins("anand"), table.coins("moti")) == (30 - price, 10 + price)
    assert table.world.residents["anand"].goods.get("food", 0) == food
    assert table.trust("anand", "moti") == trust
    assert {event.place for event in (*bids, result)} == {"market"}


def petition(what, answer):
    table = Table("durga: beg Pratap", f"ask for {what}", answer)
    table.world.residents["durga"].hunger = 8
    return table.run(turns=1)


def test_only_the_merchant_buys_from_the_farm_until_the_mayor_opens_the_market():
    table = petition("the right to buy", "grant")
    assert table.offered("moti", "food from Gauri")
    assert not table.offered("durga", "food from Gauri")
    assert table.run(turns=1).offered("durga", "food from Gauri")
    assert table.trust("moti", "pratap") < 0 < table.trust("durga", "pratap")


def test_a_price_cap_binds_until_it_lapses():
    table = petition("a price cap", "grant")
    table.wishes = [r"moti: sell Durga \d food", "say yes"]
    table.world.residents["moti"].goods["food"], table.world.residents["durga"].coins = 50, 60
    for _ in range(5):
        table.world.residents["durga"].hunger, table.world.residents["durga"].goods = 8, {}
        table.run(turns=1)
    assert [deal.coins <= 2 * deal.count for deal in table.of("traded")] == [True] * 4 + [False]
    assert len(table.of("policy_lapsed")) == 1


@pytest.mark.parametrize(("answer", "coins"), [("grant", 10), ("refuse", 0)])
def test_relief_comes_from_the_mayors_purse_and_only_the_desperate_may_ask(answer, coins):
    table = petition("10 coins of relief", answer)
    assert (table.coins("durga"), table.coins("pratap")) == (10 + 5 + coins, 10 + 6 - coins)
    assert [who for who in table.menus if table.offered(who, "beg")] == ["durga"]
    assert table.of("petitioned")[0].place == "hall"


def test_a_thief_who_tries_the_guarded_villager_is_caught_fined_and_jailed():
    table = Table("guard Moti", "steal coins from Moti").run(ticks=6)
    assert (table.coins("durga"), table.coins("billu"), table.coins("moti")) == (15, 6, 10)
    table.run(turns=1)
    assert [event.actor for event in table.of("decided")].count("billu") == 1
    assert table.world.residents["billu"].place == "jail"
    assert len(table.run(turns=1).of("caught")) == 2


@pytest.mark.parametrize("loot", ["coins", "food"])
def test_a_thief_robs_whoever_is_not_guarded(loot):
    table = Table("guard Gauri", f"steal {loot} from Moti", settings=NO_SICKNESS | {"rules.crime.chance": 1})
    (theft,) = table.run(ticks=6).of("stole")
    billu, moti = (table.world.residents[who] for who in ("billu", "moti"))
    has = (
        (billu.coins - 10, 10 - moti.coins) if loot == "coins" else (billu.goods["food"], 3 - moti.goods.get("food", 0))
    )
    assert has == (theft.count, theft.count)
    assert table.trust("moti", "billu") < 0


def test_a_stolen_cure_works_on_a_severe_condition_three_times_in_ten():
    safe = {"rules.body.hunger_damage": 0, "rules.goal": 9999, "rules.conditions.cholera.damage": 0}
    table = Table("steal a cure", settings=NO_SICKNESS | safe)
    for _ in range(150):
        table.game.villagers["billu"].conditions = {"cholera": 0}
        table.run(turns=1)
    assert len(table.of("cured")) == len(table.of("stole")) == 150 - len(table.of("bungled"))
    assert len(table.of("cured")) / 150 == pytest.approx(0.3, abs=0.1)


def test_medicine_cures_what_is_mild_but_only_the_doctor_cures_what_kills():
    table = Table()
    table.game.villagers["moti"].conditions = {"fever": 0, "cholera": 0}
    table.world.residents["moti"].goods["medicine"], table.world.residents["moti"].coins = 2, 40
    assert list(table.run(turns=2).game.villagers["moti"].conditions) == ["cholera"]
    table.wishes = ["anand: treat Moti", "say yes"]
    assert table.run(turns=1).game.villagers["moti"].conditions == {}
    assert (table.of("cured")[-1].other, table.of("cured")[-1].place) == ("anand", "clinic")
    assert (table.coins("anand"), table.world.residents["anand"].goods) == (10 + table.of("traded")[0].coins, {})


def test_nothing_but_theft_can_be_done_at_a_place_that_is_shut():
    town, menus = blueprint(), []
    shut = [place.model_copy(update={"hours": (0, 60)}) for place in town.map.locations]
    town = type(town)(town.config, type(town.map).model_construct(locations=shut), town.calendar, town.souls)

    def choose(view, menu):
        menus.extend(option.action.category for option in menu)
        return menu[0]

    list(play(town, 1, choose, turns=1))
    assert set(menus) == {"rest", "steal", "protect"}
