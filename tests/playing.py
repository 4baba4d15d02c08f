"""A model in free mode that follows a test's script."""

import re

from mohalla import History
from tests.model_server import Answer, valid

QUIET = dict.fromkeys(("person", "place", "day", "hour", "tells", "vow_to_tell", "to", "then_see"), "none")
QUIET |= {"about": "", "deed": "", "sum": 0, "pays": 0, "promises": 0}
QUIET |= dict.fromkeys(("first", "second", "third"), "nothing more")
HAPPENS = {"verdict": "happens", "effects": "", "whom": "none", "own_account": "I did just that."}


def deed(text, words="Watch this."):
    return {"words": words, "choice": "something else", "deed": text}


def planned(text):
    return {"first": "do something else: <deed>", "deed": text}


def scripted(plans, lines, verdicts):
    """`plans` are by name. The `lines` are spoken in turn, and then somebody says goodbye.

    `verdicts` is one for every deed, or else one under some words of each.
    """

    def reply(call, **fields):
        if "choice" in fields:
            fields["choice"] = next(label for label in call.menu if re.search(fields["choice"], label))
        return valid(call, **{name: it for name, it in QUIET.items() if name not in call.optional} | fields)

    def answer(call):
        if call.kind == "referee":
            if isinstance(verdicts, Answer):
                return verdicts
            proposal = call.user.partition("proposes: ")[2]
            own = verdicts if "account" in verdicts else next(it for key, it in verdicts.items() if key in proposal)
            return valid(call, **HAPPENS | own)
        if "first" in call.schema["properties"]:
            return reply(call, **plans.pop(call.resident, {}))
        if call.kind == "act" and "deed" in (*call.schema["properties"], *call.optional):
            return reply(call, choice="let it be")
        if call.kind != "speak":
            return valid(call)
        return reply(call, **{"choice": "just talk"} | lines.pop(0) if lines else {"choice": "goodbye|leave|walk"})

    return answer


def faults(town):
    with History(town) as history:
        return [row["invalid"] for row in history.archive.journal() if "invalid" in row]
