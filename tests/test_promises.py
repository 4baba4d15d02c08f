"""Anything can be promised, and a resident's own claims can be made, doubted and taken back."""

import pytest

from engine.store.history.director_store import DirectorStore
from mohalla import History
from tests.hamlet import hamlet
from tests.model_server import valid
from tests.playing import deed, scripted
from tests.rehearsal import Rehearsal, idle
from tests.support import cli, events, live, world

QUIET = 'starts_at = "{}"\nstoryteller.enabled = false\ntalk.overhear_chance = 0\ntalk.pair_rest_minutes = 9999'
PEOPLE = {"asha": {}, "bela": {}, "chand": {}}


@pytest.fixture
def play(tmp_path, model):
    """Asha plans a word with each of `whom`, and the `lines` are spoken in turn. `also` answers any other call."""

    def run(*lines, whom=("Bela",), verdict=None, ticks=1, starts="08:00", also=lambda call: None):
        town = hamlet(tmp_path / "town", PEOPLE, QUIET.format(starts))
        plan = {slot: f"have a word with {name}" for slot, name in zip(("first", "second"), whom, strict=False)}
        script = scripted({"Asha": plan}, list(lines), verdict)
        model.answer = lambda call: also(call) or script(call)
        live(town, ticks=ticks, llm="openai")
        return town

    return run


def threads(town):
    with History(town) as history:
        return [(it.question, it.answer) for it in DirectorStore(history.archive).threads() if "promise" in it.question]


@pytest.mark.parametrize("is_kept", [True, False])
def test_a_promise_to_tell_somebody_comes_up_when_due_and_the_log_shows_if_it_was_kept(play, model, is_kept):
    def when_due(call):
        if is_kept and "is nearly due" in call.user and call.kind == "act":
            return valid(call, choice="have a word with Chand", tells="none")
        if call.kind == "speak" and (label := next((it for it in call.menu if "what was promised" in it), None)):
            return (
                scripted({}, [{"words": "It was I who broke it.", "choice": label[:20]}], None)(call)
                if is_kept
                else None
            )
        return None

    vow = {"words": "I swear it.", "vow": "Tell Chand who broke the oar", "vow_to_tell": "Chand", "hour": "11:00"}
    town = play(vow, ticks=26, also=when_due)
    assert any("You have promised Bela this, due today at 11:00: ‘Tell Chand" in call.user for call in model.calls)
    (ended,) = events(town, "promise_kept", "promise_broken")
    assert ended.text == f"Asha {'kept' if is_kept else 'broke'} a promise to Bela: ‘Tell Chand who broke the oar’."
    assert bool(world(town).residents["bela"].tie("asha").grudge) != is_kept
    assert [answer[:2] for _, answer in threads(town)] == ["Ye" if is_kept else "No"]


def test_a_promise_to_tell_is_not_called_broken_once_the_two_have_spoken(play):
    vow = {"words": "I swear it.", "vow": "Say sorry to Chand", "vow_to_tell": "Chand", "hour": "09:00"}
    town = play(vow, {"words": "Good."}, {"words": "Sorry, Chand.", "to": "Chand"}, ticks=20)
    assert events(town, "said")[2].get("to") == "chand" and not events(town, "promise_broken")


def test_a_bargain_is_two_promises_and_each_is_judged_by_the_one_it_was_made_to(play):
    def at_bedtime(call):
        if "because" in call.optional and call.resident == "Bela":
            return valid(call, choice=next(it for it in call.menu if "has kept" in it), because="1")
        return valid(call, choice=call.menu[0], because="none") if "because" in call.optional else None

    effects = "promise(actor, other, 'Carve a sign', time=at(0, 21.5)); promise(other, actor, 'A loaf a day', 1)"
    verdict = {"verdict": "needs their yes", "whom": "Bela", "effects": effects, "account": "Asha struck a bargain."}
    lines = deed("I offer a sign for a loaf a day"), {"words": "Done.", "choice": "^agree"}
    town = play(*lines, verdict=verdict, starts="21:00", ticks=10, also=at_bedtime)
    assert [(it.actor, it.get("words")) for it in events(town, "promised")] == [
        ("asha", "Carve a sign"),
        ("bela", "A loaf a day"),
    ]
    assert [it.actor for it in events(town, "promise_kept")] == ["asha"]
    assert "Identical" in cli("replay", "--town", town).out


def test_a_promise_can_be_judged_by_what_was_seen_on_an_earlier_day(play, model):
    def at_bedtime(call):
        if "because" not in call.optional:
            return None
        kept = [it for it in call.menu if "has kept" in it and "Day 2" in call.user]
        return valid(call, choice=[*kept, *call.menu][0], because="1" if kept else "none")

    vow = {"words": "I will oil your gate.", "about": "the gate", "vow": "Oil Bela's gate", "day": "tomorrow"}
    town = play(vow, starts="21:00", ticks=102, also=at_bedtime)
    (kept,) = events(town, "promise_kept")
    shown = [call.user for call in model.calls if "because" in call.optional][-1].partition("What has changed:")[2]
    assert kept.tick > 96 and shown.startswith("\n1. Asha spoke to me about the gate")


def test_instinct_keeps_a_promise_that_names_an_act_and_judges_no_other(tmp_path):
    town = Rehearsal(hamlet(tmp_path, PEOPLE))
    town.scene("asha", "bela", "ask_favour", "later")
    assert not town.impose("promise(chand, asha, 'Write a song', 1)")
    assert "do_the_favour" not in town.openings("bela", "asha")
    town.run(4, idle)
    assert "do_the_favour" in town.openings("bela", "asha") and "do_the_favour" not in town.openings("bela", "chand")
    town.scene("bela", "asha", "do_the_favour")
    list(town.rules.waves(town.tick))
    town.skip(4)
    town.run(1, idle)
    endings = [(it.type, it.actor) for it in town.events("promise_kept", "promise_broken", "promise_released")]
    assert endings == [("promise_kept", "bela"), ("promise_released", "chand")]


@pytest.mark.parametrize(
    ("line", "kind", "text", "noted"),
    [
        ({"choice": "own past", "about": "Asha was once a diver"}, "news", "Asha was once a diver", "This is so"),
        ({"choice": "^lie", "about": "Asha is a countess"}, "lie", "Asha is a countess", "it is false"),
        (
            {"choice": "suspicion", "about": "Chand cut the rope", "person": "Chand"},
            *("suspicion", "Asha suspects that Chand cut the rope", "I gave out this"),
        ),
    ],
)
def test_a_claim_becomes_a_fact_that_the_hearer_holds_and_its_maker_remembers(play, line, kind, text, noted):
    now = world(play({"words": "Listen to this."} | line))
    (fact,) = now.facts.values()
    assert (fact.kind, fact.text, now.residents["bela"].beliefs[fact.id].source) == (kind, text, "asha")
    assert fact.id not in now.residents["chand"].beliefs
    assert any(noted in line and text in line for line in now.residents["asha"].since_then.values())
    assert (now.residents["bela"].tie("chand").trust < 0) == (kind == "suspicion")


def test_a_retraction_reaches_only_those_who_hear_it(tmp_path):
    grudge = 'opening.grudges = [{ by = "asha", to = "dev", over = "it" }]'
    town = Rehearsal(hamlet(tmp_path, PEOPLE | {"dev": {}}, grudge))
    town.scene("asha", "bela", "slander")
    town.scene("bela", "chand", "tell")
    town.scene("asha", "bela", "retract")
    (lie,) = (fact.id for fact in town.world.facts.values() if fact.kind == "lie")
    assert ["was a lie" in town[who].beliefs[lie].claim for who in ("bela", "chand")] == [True, False]
    assert "chand" not in town["bela"].beliefs[lie].shared_with, "the retraction is still news to Chand"
    with pytest.raises(AssertionError, match="cannot retract"):
        town.scene("asha", "bela", "retract")


def test_a_secret_that_most_people_know_must_still_be_told_to_the_rest(tmp_path):
    knowing = ", ".join(f'{{ by = "{who}", about = "eve" }}' for who in ("asha", "bela", "chand"))
    souls = PEOPLE | {"dev": {}, "eve": "You are Eve, 30.\n\n## Secrets\n- Eve cannot swim.\n"}
    town = Rehearsal(hamlet(tmp_path, souls, f"opening.knows = [{knowing}]"))
    list(town.rules.waves(town.tick))
    (out,) = town.events("came_out")
    assert "dev" not in out.witnesses and not town["dev"].beliefs
    town.scene("asha", "dev", "tell")
    assert town["dev"].beliefs[out.fact].source == "asha"
