"""What must hold in any history: on instinct, and under a model that chooses at random, with restarts."""

import random
import re
from collections import Counter, defaultdict

import pytest

from mohalla import History, Town, new_town
from tests.model_server import ModelServer
from tests.support import edit

DAYS = 2


@pytest.fixture(scope="module", params=[("offline", 11), ("ollama", 12)], ids=["instinct", "a random model"])
def past(request, tmp_path_factory):
    backend, seed = request.param
    town, luck, server = new_town(tmp_path_factory.mktemp("past") / "town"), random.Random(seed), ModelServer()
    # A narrow floor leaves tasks waiting when the town is stopped.
    edit(town / "world/town.toml", "messages_a_tick = 16", "messages_a_tick = 2")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OLLAMA_BASE_URL", server.url)
        ticks = DAYS * 96
        while ticks > 0:
            with Town(town, llm=backend, seed=seed) as running:
                running.run(stretch := luck.randint(5, 30))
            ticks -= stretch
    server.stop()
    with History(town) as history:
        history.backend = backend
        history.all = {event.id: event for event in history.events()}
        history.worlds = [history.world(tick) for tick in range(0, DAYS * 96, 7)]
        yield history


def of_type(past, *types):
    found = [event for event in past.all.values() if event.type in types]
    assert found, f"nothing of {types} happened, so nothing was tested"
    return found


def test_coins_are_conserved_and_every_one_has_a_receipt(past):
    for world in past.worlds:
        purses = Counter()
        for paid in of_type(past, "paid"):
            if paid.tick <= world.tick:
                purses.update({paid.get("payer"): -paid.get("coins"), paid.get("payee"): paid.get("coins")})
        assert all(state.coins == purses[who] >= 0 for who, state in world.residents.items())
        assert sum(state.coins for state in world.residents.values()) + world.outside == 0


def test_every_belief_has_a_chain_of_receipts_to_its_origin(past):
    beliefs = [(who, *known) for w in past.worlds for who, one in w.residents.items() for known in one.beliefs.items()]
    # A model that chooses at random seldom passes on what it was told.
    assert max(belief.hops for *_, belief in beliefs) >= (2 if past.backend == "offline" else 1)
    for who, fact, belief in beliefs:
        receipt = past.all[belief.receipt]
        assert (receipt.actor, receipt.get("source"), receipt.get("words")) == (who, belief.source, belief.words)
        while receipt.get("source"):
            line, earlier = (past.all[cause] for cause in receipt.causes)
            assert (line.type, line.actor, line.get("words")) == ("said", receipt.get("source"), receipt.get("words"))
            assert receipt.actor in line.witnesses
            assert (earlier.actor, earlier.get("fact")) == (line.actor, fact)
            assert earlier.get("hops") == receipt.get("hops") - 1
            receipt = earlier
        assert receipt.causes[0] == fact


def test_no_prompt_holds_anothers_soul_or_a_secret_that_has_not_reached_its_resident(past):
    openings = {
        path.parent.name: path.read_text(encoding="utf-8").split("---", 2)[2].strip()[:80]
        for path in past.folder.glob("agents/*/soul.md")
    }
    secrets = {fact.get("claim") for fact in of_type(past, "fact_arose") if fact.get("kind") in ("secret", "lie")}
    reached = {}
    for event in reversed(of_type(past, "learned", "retracted")):
        # Whoever is there when a story is taken back hears what the story was.
        for who in event.witnesses if event.type == "retracted" else [event.actor]:
            reached[who, past.all[event.get("fact")].get("claim")] = event.tick
    hearsay = 0
    for (turn_id,) in past.archive.rows("SELECT id FROM turns WHERE decider != 'habit' AND kind != 'outside'"):
        turn = past.archive.turn(turn_id)
        prompt = "\n".join(turn.context.values())
        prompt = re.sub(r"(?m)^- (lie to|spread a nasty) .*", "", prompt)  # What they might make up is not knowledge.
        assert [who for who, opening in openings.items() if opening in prompt] == [turn.resident]
        for secret in (secret for secret in secrets if secret in prompt):
            assert reached[turn.resident, secret] <= turn.tick
            hearsay += secret not in turn.context["soul"]
    assert hearsay


def test_no_task_is_lost_or_served_twice_across_restarts(past):
    rows = past.archive.rows("SELECT id, resident, message, status, reply, queued, ended FROM tasks")
    world, lines = past.world(), of_type(past, "said")
    assert [row[0] for row in rows] == list(range(1, world.last_task + 1))
    assert {task for task, _, _, status, *_ in rows if status == "queued"} == world.tasks.keys()
    done = {task: (resident, parent, reply) for task, resident, parent, status, reply, *_ in rows if status == "done"}
    assert done == {line.get("task"): (line.actor, line.get("parent"), line.id) for line in lines}
    assert len(done) == len(lines)
    assert any(status == "done" and ended > queued for *_, status, _, queued, ended in rows)
    assert any(row[3] == "cancelled" for row in rows) or past.backend != "offline"


def test_talk_keeps_its_bounds(past):
    lines = of_type(past, "said")
    assert max(Counter(line.tick for line in lines).values()) == 2
    assert max(Counter(line.get("conversation") for line in lines).values()) <= 12


def test_every_promise_ends_once_and_none_stays_open_past_its_time(past):
    endings = of_type(past, "promise_kept", "promise_broken", "promise_released")
    ended = {ending.get("promise"): ending.tick for ending in endings}
    assert len(ended) == len(endings)
    now = past.world().tick
    extended = {it.get("promise"): it.get("due") for it in past.all.values() if it.type == "promise_extended"}
    for promise in of_type(past, "promised"):
        waiting = {"plan": 2, "loan": 0, "word": 12 if promise.get("move") else 192}[promise.get("kind")]
        assert ended.get(promise.id, now) <= extended.get(promise.id, promise.get("due")) + waiting


def test_a_relationship_is_the_sum_of_the_events_behind_it(past):
    sums = defaultdict(Counter)
    for shift in of_type(past, "tie_shifted"):
        sums[shift.actor, shift.get("toward")].update(trust=shift.get("trust"), warmth=shift.get("warmth"))
    for who, state in past.world().residents.items():
        for other, tie in state.ties.items():
            assert (tie.trust, tie.warmth) == pytest.approx((sums[who, other]["trust"], sums[who, other]["warmth"]))
            assert -1 <= min(tie.trust, tie.warmth) <= max(tie.trust, tie.warmth) <= 1


def test_a_group_chat_reaches_its_members_and_nobody_else(past):
    private = [line for line in of_type(past, "said") if line.get("channel") == "chat:No Uncles Allowed"]
    assert {tuple(line.witnesses) for line in private} == {("meenu", "neha", "rohan", "tenzin")}
