"""Puts a question to a resident, from what they know. It leaves no trace in the town."""

import re
from dataclasses import dataclass
from pathlib import Path

from engine.errors import TownError
from engine.llm.request import Failure, Priority
from engine.llm.switchboard import Switchboard
from engine.mind.answers import Invalid
from engine.mind.consult import MOST_ATTEMPTS, request_for
from engine.mind.context import Gatherer
from engine.mind.phrasebook import phrasebook
from engine.mind.templates import render
from engine.mind.text_form import TextForm
from engine.rules import RULESETS
from engine.rules.view import View
from engine.rulesets import vetted
from engine.state.events import Logged
from engine.state.records import Attempt
from engine.state.tick import Tick
from engine.state.world import Decider
from engine.store import recall
from engine.store.archive import Archive
from engine.store.folder import TownFolder
from engine.store.minds import MindFiles
from engine.text import one_line

MAX_QUESTION_CHARACTERS = 500
MOST_CITED = 5


@dataclass(frozen=True)
class Interview:
    resident: str
    answer: str
    by: Decider
    recalled: list[Logged]
    """What the question brought to mind."""
    why_instinct: str = ""


async def interview(root: Path, archive: Archive, models: Switchboard, resident: str, question: str) -> Interview:
    question = one_line(question)
    if not 0 < len(question) <= MAX_QUESTION_CHARACTERS:
        raise TownError(f"Ask a question of 1 to {MAX_QUESTION_CHARACTERS} characters.")
    folder = TownFolder(root)
    town, world = vetted(folder.blueprint()), archive.world()
    if (
        resident not in town.souls
        or resident not in world.residents
        or world.residents[resident].place not in town.map.places
    ):
        raise TownError(f"{world.name(resident)} is not in the town as it now stands, and so cannot be asked.")

    words = set(re.findall(r"\w+", question.casefold()))
    named = [
        who for who, other in world.residents.items() if who != resident and other.name.casefold().split()[0] in words
    ]
    view = View(Tick(world, town), resident, facing=named[0] if named else "")
    briefing, context_tokens = RULESETS[town.config.ruleset].briefing, models.settings.llm_context_tokens
    gatherer = Gatherer(
        folder, MindFiles(root, archive.database), archive, briefing, context_tokens, lambda notice: None
    )
    recalled = recall.search(archive, view.id, question, named, view.world.tick, MOST_CITED)
    book, form, own_model = phrasebook(view.config.language), TextForm("answer"), view.soul.front.model
    asking = render("interview.j2", view=view, question=question, book=book)
    context = gatherer.gather(view, asking, question, form.max_tokens, depth=3)
    attempts: list[Attempt] = []
    why = models.why_offline
    while context.fits and len(attempts) < MOST_ATTEMPTS:
        request = request_for(context, form, attempts, own_model, Priority.VISITOR)
        try:
            if (reply := await models.ask(request)) is None:
                break
            return Interview(view.id, form.read(reply).words, "model", recalled)
        except Invalid as invalid:
            attempts.append(Attempt(key=None, fault=str(invalid)))
            why = f"The model's reply was of no use: {invalid}."
        except Failure as failure:
            why = str(failure)
            break
    line = book.line("interview" if recalled else "interview.blank", view.soul, {}, view.chance("interview", question))
    return Interview(view.id, line, "instinct", recalled, why)
