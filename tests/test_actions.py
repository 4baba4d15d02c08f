"""Any action, from any proposer, is applied whole or not at all, and binds nobody whose turn did not ask for it."""

import random
from collections import Counter

import pytest

from engine.rules.action import Action, check, perform
from engine.rules.formulas import EFFECTS
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.lives.rulings import DeedDone
from engine.rules.society import debts
from engine.rules.view import Summons, Turn
from mohalla import new_town
from tests.rehearsal import Rehearsal

PEOPLE = ["deepa", "rohan", "farida", "vikram"]
PROPOSERS = ("rule", "move", "answer", "deed", "agreed deed")


def any_effect(luck, town):
    world, signature = town.world, EFFECTS[luck.choice([*sorted(EFFECTS), *["pay", "give"] * 6])]
    pools = {
        "person": [*PEOPLE, *PEOPLE, ""],
        "place": sorted(world.places),
        "fact": sorted(world.facts),
        "office": sorted(world.offices),
        "kind of ambition": sorted(repertoire_of(town.tick.town).kinds),
        "text": ["the fence", *(item for who in PEOPLE for item in world.residents[who].goods)],
        "number": [0, 1, 1, world.tick + 9, *(int(0.6 * world.residents[who].coins) for who in PEOPLE)],
    }
    values = {name: luck.choice(shape.choices or pools[shape.kind]) for name, shape in signature.takes.items()}
    flags = {name for name, field in signature.make.model_fields.items() if field.annotation is bool}
    values |= {name: luck.random() < 0.5 for name in flags}
    return signature.make(**{name: it for name, it in values.items() if name in signature.needs or luck.random() < 0.3})


def holdings(world, who):
    """What a resident has. Nobody else's word alone may take any of it, or add a duty to it."""
    me = world.residents[who]
    return {
        "coins": me.coins,
        "goods": Counter(me.goods),
        "owed to them": sum(debts.owed(world, other, who) for other in PEOPLE if other != who),
        "they owe": -sum(debts.owed(world, who, other) for other in PEOPLE if other != who),
        "unchanged": (
            me.home,
            me.journey,
            who in world.leaving,
            [place for place in world.places if who in world.owners(place)],
            [office for office, it in world.offices.items() if it.holder == who],
            [ambition.id for ambition in world.ambitions_of(who)],
            [it.id for it in world.promises.values() if it.kind == "plan" and who in (it.by, it.to)],
        ),
        "bonds": {other for other, kind in world.bonds_of(who).items() if kind != "feud"},
        "job": me.job,
    }


@pytest.mark.parametrize("seed", range(4))
def test_an_action_is_whole_or_nothing_and_binds_only_those_who_asked(tmp_path, seed):
    town, luck, seen = Rehearsal(new_town(tmp_path / "town"), seed), random.Random(seed), Counter()
    world, tick = town.world, town.tick
    for _ in range(400):
        proposer, (actor, other) = luck.choice(PROPOSERS), luck.sample(PEOPLE, 2)
        effects = [any_effect(luck, town) for _ in range(luck.choice([1, 1, 2, 2, 3]))]
        turn = None if proposer == "rule" else Turn(tick, Summons(actor, "act", ""), "", "model")
        answers = other if proposer in ("answer", "agreed deed") else ""
        told = DeedDone(actor=actor, to=None, proposal="I do it", verdict="did it", own_account="I did it", effects=[])
        action = Action(effects, [told], turn, proposer=answers, witnesses=PEOPLE, is_a_deed="deed" in proposer)
        before, recorded = world.model_dump_json(), len(tick.events)
        had = {who: holdings(world, who) for who in PEOPLE}

        why = check(tick, action)
        assert world.model_dump_json() == before, "checking changed the world"
        assert perform(tick, action) == why
        seen[bool(why), len(effects) > 1] += 1
        if why:
            assert (world.model_dump_json(), len(tick.events)) == (before, recorded), effects
            assert "_" not in why, "a reason is in the town's terms"
            continue
        assert tick.events[recorded] is told
        assert sum(state.coins for state in world.residents.values()) + world.outside == 0
        for who in set(PEOPLE) - {actor, answers} if turn else ():
            old, new = had[who], holdings(world, who)
            assert new["unchanged"] == old["unchanged"] and new["bonds"] <= old["bonds"], effects
            assert all(new[key] >= old[key] for key in ("coins", "goods", "they owe")), effects
            assert new["coins"] + new["owed to them"] >= old["coins"] + old["owed to them"], effects
            assert new["job"] in (old["job"], None), effects
    assert min(seen[key] for key in [(True, True), (True, False), (False, True), (False, False)]) >= 5


def test_two_payments_that_could_each_be_made_are_not_half_made(tmp_path):
    town = Rehearsal(new_town(tmp_path / "town"))
    coins = town["deepa"].coins
    payments = [EFFECTS["pay"].make(payer="deepa", payee=who, coins=coins) for who in ("rohan", "farida")]
    assert "has not got" in perform(town.tick, Action(payments)) and town["deepa"].coins == coins
