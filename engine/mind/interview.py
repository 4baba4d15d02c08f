"""Puts a question to a resident, from what they know. It leaves no trace in the town."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.errors import TownError
from engine.llm.request import Failure, Priority
from engine.llm.switchboard import Switchboard
from engine.mind import screening
from engine.mind.consult import MOST_ATTEMPTS, read, request_for
from engine.mind.phrasebook import phrasebook
from engine.mind.prompting.context import Context, Gatherer
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer, Form, Invalid
from engine.mind.replies.forms import TextForm
from engine.mind.replies.own_words import Voices
from engine.mind.without_model import plain_answers
from engine.mind.without_model.stance import strongest
from engine.rules.ruleset import RULESETS
from engine.rules.view import View
from engine.rulesets import vetted
from engine.state.events import Logged
from engine.state.records import Attempt
from engine.state.tick import Tick
from engine.state.world import Decider
from engine.store.authored.folder import TownFolder
from engine.store.history import recall
from engine.store.history.archive import Archive
from engine.store.mind_files import past_files
from engine.store.mind_files.current_files import MindFiles
from engine.store.mind_files.past_files import MindFilesAt
from engine.text import one_line

MAX_QUESTION_CHARACTERS = 500
MOST_CITED = 5
MOST_CHOICES, MAX_CHOICE_CHARACTERS = 30, 100


@dataclass(frozen=True)
class Interview:
    """A `resident`'s `answer` as of a `tick`, and whether a model or instinct gave it (`by`).

    `recalled` holds the events that it drew on. `choice` is one of the choices, and `rating` a point on the scale, if
    those were given. Where instinct cannot answer, `answered` is false, both are None, and `answer` says why.
    """

    resident: str
    answer: str
    by: Decider
    recalled: list[Logged]
    why_instinct: str = ""
    tick: int = 0
    choice: str | None = None
    rating: int | None = None
    answered: bool = True


class Interviewer:
    """Asks the residents of a town as it stood after one tick. `interviewer` makes one."""

    def __init__(self, gatherer: Gatherer, tick: Tick) -> None:
        self._gatherer, self._tick = gatherer, tick

    @property
    def residents(self) -> list[str]:
        """Ids of the residents who are in the town, and so can be asked."""
        town, present = self._tick.town, self._tick.world.residents
        return [who for who in sorted(present) if who in town.souls and present[who].place in town.map.places]

    async def ask(
        self, resident: str, question: str, *, scale: tuple[int, int] | None = None, choices: Sequence[str] = ()
    ) -> Interview:
        """`scale` is the lowest and the highest rating. Give it, or `choices`, or neither."""
        question, labels, world = one_line(question), answer_labels(scale, choices), self._tick.world
        if not 0 < len(question) <= MAX_QUESTION_CHARACTERS:
            raise TownError(f"Ask a question of 1 to {MAX_QUESTION_CHARACTERS} characters.")
        if resident not in self.residents:
            raise TownError(f"{world.name(resident)} is not in the town at {world.now}, and so cannot be asked.")
        named = [who for who in plain_answers.named_in(question, world) if who != resident]
        view, form = View(self._tick, resident, facing=named[0] if named else ""), TextForm("answer", labels=labels)
        asking = render("interview.j2", view=view, question=question, scale=scale, labels=labels, ties=strongest(view))
        context = self._gatherer.gather(view, asking, question, form.max_tokens, depth=3, whole_day=True)
        archive, language = self._gatherer.archive, view.config.language
        recalled = recall.search(archive, resident, question, named, world.tick, MOST_CITED, language=language)
        answer, why = await self._consult(context, form, view.soul.front.model)
        if answer and (screen := screening.prompt_for(view.town, context, replace(answer, concerns=tuple(named)))):
            verdict, _ = await self._consult(screen, screening.ScreenForm(), view.soul.front.model)
            if fault := screening.objection(verdict):
                answer, why = None, f"The model's reply was of no use: {fault}."
        by: Decider = "model" if answer else "instinct"
        if answer:
            words, position, answered = answer.words, answer.choice, True
        else:
            plain = plain_answers.answer(plain_answers.Asked(view, question, context, self._gatherer.archive, recalled))
            words, position, answered = plain_answers.fitted(plain, labels, world, is_scale=scale is not None)
            recalled = list(plain.events) if answered else []
        choice = choices[position] if choices and position is not None else None
        rating = scale[0] + position if scale and position is not None else None
        return Interview(resident, words, by, recalled, why, world.tick, choice, rating, answered)

    async def _consult(self, context: Context, form: Form, own_model: str | None) -> tuple[Answer | None, str]:
        """A model's answer, or else why there is none."""
        models, attempts = self._gatherer.models, list[Attempt]()
        souls = self._tick.town.souls
        # In an English town, a question in another language may be answered in it.
        language = self._tick.town.config.language
        language *= phrasebook(language).needs_subtitles(is_capable=False)
        voices = Voices(souls[context.resident].name, [soul.name for soul in souls.values()], language)
        why = models.why_offline if context.fits else "The soul and the question are too long for LLM_CONTEXT_TOKENS."
        while context.fits and len(attempts) < MOST_ATTEMPTS:
            try:
                request = request_for(context, form, attempts, own_model, Priority.VISITOR)
                if (reply := await models.ask(request)) is None:
                    break
                return read(form, reply, voices), ""
            except Invalid as invalid:
                attempts.append(Attempt(key=None, fault=str(invalid)))
                why = f"The model's reply was of no use: {invalid}."
            except Failure as failure:
                return None, str(failure)
        return None, why


@contextmanager
def interviewer(
    root: Path, archive: Archive, models: Switchboard, tick: int | None = None, *, files_as_now: bool = False
) -> Iterator[Interviewer]:
    """For the town as it is, or as it was after a past `tick`, files and all.

    With `files_as_now`, the past is only the history's: edits that a person has made since then count.
    """
    if tick is not None and not 0 <= tick <= (archive.tick or 0):
        raise TownError(f"There is no tick {tick}. This town has ticks 0 to {archive.tick}.")
    world, as_after = archive.world() if tick is None else archive.world(tick), None
    with ExitStack() as scratch:
        if tick is not None and tick != archive.tick and not files_as_now:
            root, past = Path(scratch.enter_context(TemporaryDirectory())), past_files.files_after(archive, tick)
            as_after = tick
            for file, text in past.items():
                if text:
                    past_files.put(root, file, text)
        folder, files = (
            TownFolder(root),
            MindFiles(root, archive.database, as_after=as_after, is_shared=as_after is None),
        )
        if tick is not None and files_as_now:
            files = MindFilesAt(root, archive, tick)
        town = vetted(folder.blueprint())
        briefing = RULESETS[town.config.ruleset].briefing
        yield Interviewer(Gatherer(folder, files, archive, briefing, models, lambda notice: None), Tick(world, town))


async def interview(
    root: Path, archive: Archive, models: Switchboard, resident: str, question: str, tick: int | None = None
) -> Interview:
    """One open question, as of the `tick` that a viewer is shown, with any edits that have been made since."""
    with interviewer(root, archive, models, tick, files_as_now=True) as asking:
        return await asking.ask(resident, question)


def answer_labels(scale: tuple[int, int] | None, choices: Sequence[str]) -> list[str]:
    if scale and choices:
        raise TownError("Give a scale or choices, and not both.")
    if scale:
        if not 0 < scale[1] - scale[0] <= 100:
            raise TownError(
                f"A scale runs upwards, by 1 to 100 points, such as 1 to 5. This is {scale[0]} to {scale[1]}."
            )
        return [str(point) for point in range(scale[0], scale[1] + 1)]
    labels = [one_line(choice).replace('"', "'") for choice in choices]
    distinct = {label.casefold() for label in labels if 0 < len(label) <= MAX_CHOICE_CHARACTERS}
    if labels and not 2 <= len(distinct) == len(labels) <= MOST_CHOICES:
        raise TownError(f"Give 2 to {MOST_CHOICES} different choices, each of 1 to {MAX_CHOICE_CHARACTERS} characters.")
    return labels
