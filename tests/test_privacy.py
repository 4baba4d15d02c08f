"""No prompt holds what has not reached its resident, whatever a model chooses and in either mode."""

import json
import re
from random import Random

import pytest

from mohalla import History, Town
from tests.hamlet import hamlet
from tests.model_server import Answer, valid

SECRETS = {
    "asha": "Asha forged the harbour master's signature",
    "bela": "Bela buried stolen silver under the orchard wall",
    "chand": "Chand burnt down the old mill for the insurance",
    "dev": "Dev keeps a second family across the river",
}
SETTINGS = 'tick_minutes = 60\n[talk]\nlines_a_day = 10\n[opening]\nknows = [{ by = "dev", about = ["asha", "bela"] }]'
# Without a grudge, Dev would keep what he has long known. He has none against Bela or Chand, so he may tell either.
SETTINGS += '\ngrudges = [{ by = "dev", to = "asha", over = "a hedge" }]'


def at_random(call):
    """Every piece of prose is a word that no other reply has, so that it can be traced."""
    luck, fields = Random(call.number), json.loads(valid(call).content)
    for name, shape in call.schema["properties"].items():
        if name == "first" and call.resident == "Dev":
            # With nothing planned, Dev has time to gossip.
            fields |= dict.fromkeys(("first", "second", "third"), "nothing more")
            return Answer(json.dumps(fields | {"why_first": f"Mark why{call.number}x here."}))
        if "enum" in shape:
            telling = [label for label in shape["enum"] if re.match(r"(\w+ should )?(tell|confess|ask)", label)]
            gossip = [label for label in shape["enum"] if re.search(r"tell \w+ that (Asha|Bela)|about this:", label)]
            fields[name] = luck.choice(gossip or shape["enum"] + 3 * telling)
        elif shape["type"] == "string":
            fields[name] = f"Mark {name}{call.number}x here."
        elif shape["type"] == "integer":
            fields[name] = luck.choice([0, 0, 20])
    if "effects" in fields:
        fields["effects"] = ""
    if call.kind == "referee":
        fields["account"] = f"{re.search(r'(.+) proposes', call.user)[1]} did account{call.number}x."
    return Answer(json.dumps(fields))


@pytest.mark.parametrize("llm", ["ollama", "openai"], ids=["guided", "free"])
def test_a_prompt_holds_only_the_facts_words_and_thoughts_that_have_reached_its_resident(tmp_path, model, llm):
    souls = {
        who: f"---\nage: {15 if who == 'dev' else 30}\ntraits: [nosy, sociable]\n---\n"
        f"You are {who.title()}.\n\n## Secrets\n- {secret}.\n"
        for who, secret in SECRETS.items()
    }
    town, model.answer = hamlet(tmp_path / "town", souls, SETTINGS), at_random
    with Town(town, llm=llm) as running:
        # Fresh news is passed on by whoever has it, so that somebody surely learns a thing from another.
        running.happen("Asha's goat has won a prize.", to="dev")
        running.run(26)
    with History(town) as history:
        log, archive = list(history.events()), history.archive
        turns = [archive.turn(turn) for (turn,) in archive.rows("SELECT id FROM turns WHERE decider != 'habit'")]
        replies = {turn.id: " ".join(archive.reply(it.key).text for it in turn.attempts if it.key) for turn in turns}
        assert history.replay().difference is None
    checked = 0
    # The storyteller is no resident. What it writes is traced like any other words.
    for turn in (turn for turn in turns if turn.kind != "outside"):
        earlier = [it for it in log if it.tick < turn.tick or (it.tick == turn.tick and (it.turn or 0) < turn.id)]
        own = [replies[it.id] for it in turns if it.resident == turn.resident and it.id < turn.id]
        reached = " ".join([*own, *(it.text for it in earlier if turn.resident in it.witnesses)])
        held = " ".join(it.get("claim") for it in earlier if it.type == "learned" and it.actor == turn.resident)
        sections = dict(turn.context)
        referees = sections.pop("referee", "")
        assert not any(secret in referees for secret in SECRETS.values())
        screened = re.findall(r"\w+\dx\b", sections.pop("screen", ""))
        assert all(mark in replies[turn.id] for mark in screened), "the screen reads this turn's reply, and no more"
        # Whoever is asked to agree to a deed is told what it is.
        prompt = re.sub("If you agree, the record will read: .*", "", "\n".join(sections.values()))
        for mark in re.findall(r"\w+\dx\b", prompt):
            assert mark in reached, f"{mark} is in the prompt of {turn.resident}'s turn {turn.id}"
            checked += 1
        for who, secret in SECRETS.items():
            assert secret not in prompt or secret in held, f"{who}'s secret is in {turn.resident}'s turn {turn.id}"
    assert checked > 50 and any(it.type == "learned" and it.get("source") for it in log)
