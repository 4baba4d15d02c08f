"""What must hold in any life: weeks of Gurgaon in which every choice is made at random."""

import random
from collections import Counter

import pytest

from engine.rules.lives.repertoire import repertoire_of
from mohalla import new_town
from tests.rehearsal import Rehearsal
from tests.support import edit

DAYS = 22
STATED_RULES = ("vote_ended", "ambition_ended", "incident_struck", "life_changed", "took_offence", "quarrelled")


@pytest.fixture(scope="module", params=[21, 22])
def lives(request, tmp_path_factory):
    folder, luck, tried = new_town(tmp_path_factory.mktemp("lives") / "town"), random.Random(request.param), Counter()
    edit(folder / "world/town.toml", "tick_minutes = 15", "tick_minutes = 60")
    edit(folder / "world/town.toml", "tiles_a_tick = 26", "tiles_a_tick = 100")
    edit(folder / "world/town.toml", "lines_a_day = 11.5", "lines_a_day = 5")

    def rarest(view, kind, options):
        """Whatever has been done least, so that the big moves come up."""
        chosen = min(options, key=lambda it: tried[kind, view.matter.move, it.action.family] + luck.random() * 2)
        tried[kind, view.matter.move, chosen.action.family] += 1
        return chosen

    town = Rehearsal(folder, request.param)
    town.nights = []
    for _ in range(DAYS):
        town.run(24, rarest)
        town.nights.append(town.world.model_copy(deep=True))
    town.by_id = {event.id: event for event in town.events()}
    return town


def test_the_weeks_were_eventful_enough_to_test_anything(lives):
    assert len({event.kind for event in lives.events("life_changed")}) >= 4
    made = {event.move for event in lives.events("move_made")}
    assert len(made) > len(repertoire_of(lives.tick.town).moves) / 2
    assert not [event.text for event in lives.events() if "{" in event.text or "None" in event.text]


def test_coins_are_conserved(lives):
    for night in lives.nights:
        purses = [state.coins for state in (*night.residents.values(), *night.away.values())]
        assert sum(purses) + night.outside == 0 and min(purses) >= 0
        assert all(tie.overdue >= 0 for state in night.residents.values() for tie in state.ties.values())


def test_ambitions_and_facts_are_found_as_they_come_and_go(lives):
    assert len(lives.events("ambition_ended")) > len(lives.world.ambitions)
    for night in lives.nights:
        aims, facts = night.ambitions.values(), night.facts.values()
        for who in night.residents:
            assert night.ambitions_of(who) == [aim for aim in aims if aim.owner == who]
            assert night.facts_about(who) == [fact for fact in facts if fact.about == who]
        for kind in repertoire_of(lives.tick.town).kinds:
            assert night.ambitions_like(kind) == [aim for aim in aims if aim.kind == kind]


def test_everyone_has_one_home_and_at_most_one_partner(lives):
    for night in lives.nights:
        for who, state in night.residents.items():
            assert lives.tick.town.map.places[state.home].purpose == "home"
            assert sum(kind in ("couple", "spouse") for kind in night.bonds_of(who).values()) <= 1
        roofs = {(state.household, state.home) for state in night.residents.values() if state.household}
        assert len(roofs) == len(dict(roofs))
        assert len(night.residents) + len(night.empty_rooms) + len(night.expected) == 10


def test_a_place_has_a_second_owner_only_as_a_partner_and_nobody_works_behind_shutters(lives):
    for night in lives.nights:
        partnered = {
            (e.at, e.actor) for e in lives.events("life_changed") if e.change == "partner" and e.tick <= night.tick
        }
        for place, premises in night.places.items():
            assert len(set(premises.owners)) == len(premises.owners) and set(premises.owners) <= night.residents.keys()
            assert not premises.owners[1:] or any(at == place for at, _ in partnered)
            assert not premises.closed or all(state.job != place for state in night.residents.values())


def turns_behind(lives, event):
    """Whose own turns asked for an event, or None if a stated rule did."""
    cause = lives.by_id[event.causes[0]]
    if cause.type in STATED_RULES:
        return None
    if cause.type == "move_made":
        answerer = lives.by_id[cause.causes[0]].actor
        return {cause.actor, answerer}
    return {cause.actor} if cause.type in ("said", "decided") else turns_behind(lives, cause)


def test_no_bond_home_or_property_changes_without_its_owners_turn_or_a_stated_rule(lives):
    needs_both = ("friend", "couple", "spouse", "took_over", "partner", "hired", "moved")
    changes = [event for event in lives.events("life_changed") if event.kind != "arrival"]
    for change in changes:
        asked, parties = turns_behind(lives, change), set(change.parties())
        if asked is not None and change.change != "lost":
            assert parties <= asked if change.change in needs_both else parties & asked, change.text
    moved = [
        it for it in lives.events("paid") if it.payer and lives.by_id[(it.causes or [it.id])[0]].type == "move_made"
    ]
    assert moved and all(paid.payer in turns_behind(lives, paid) for paid in moved)


def test_nobody_witnesses_the_words_of_a_secret_that_has_not_reached_them(lives):
    secrets = {event.id: event.claim for event in lives.events("fact_arose") if event.fades is None}
    learnt = {}
    for event in lives.events("learned"):
        learnt.setdefault((event.actor, event.fact), event.tick)
    told = [(event, fact) for event in lives.events() for fact, claim in secrets.items() if claim in event.text]
    assert len(told) > 100
    for event, fact in told:
        twins = [other for other, claim in secrets.items() if claim == secrets[fact]]
        for witness in event.witnesses:
            assert any(learnt.get((witness, twin), 10**9) <= event.tick for twin in twins), event.text
