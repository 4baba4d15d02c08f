"""A line in guided mode: a move from a menu, and words that carry it.

A small model is asked for the two apart. With the menu in sight, its words drift to another entry, or read one out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.mind.kinds import Ask, Decision
from engine.mind.prompting.context import Context
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer, Invalid
from engine.mind.replies.catchphrases import rested
from engine.mind.replies.forms import ChoiceForm, ReplyForm, one_of
from engine.mind.replies.line_content import LineContent
from engine.mind.replies.prose import echoes
from engine.store.history.search_terms import terms_found, terms_of
from engine.text.sentences import joined, sentences_of
from engine.text.words import position_of, words_of
from engine.turns.intent import Intent

WORDING_TOKENS = 100
"""Room for the question that asks for the words, which comes in place of the menu."""


@dataclass(frozen=True)
class LinePrompt:
    """The end of a line's prompt. `scene` says where the talk stands."""

    scene: str
    speaker: str
    listener: str
    qualities: Sequence[str]
    manner: Sequence[str]
    in_mind: Sequence[str] = ()
    """What the speaker knows of the listener. It bears on a choice, but would draw the words off their subject."""
    put_to_them: str = ""
    """The words of a move that is to be answered. A small model weighs them only if they stand by the question."""
    wants: Sequence[str] = ()
    """The speaker's wants, in a town that speaks English."""

    def text(self, menu: Sequence[str], *, with_words: bool) -> str:
        menu = menu if menu[1:] else [self._as_their_own(menu[0])]
        return render("speak.j2", menu=menu, with_words=with_words, **vars(self))

    def _as_their_own(self, label: str) -> str:
        """A want is written as "Win the vote", which a small model would read out to the listener as an order."""
        for want in (it.rstrip(".") for it in self.wants):
            if words_of(want)[:1] not in ([], ["i"]):
                label = label.replace(f"‘{want}’", f"‘I want to {want[0].lower()}{want[1:]}’")
        return label


@dataclass(frozen=True)
class GuidedLineForm(ChoiceForm):
    """`offered` gives the position in the menu of each label, with what its words must carry.

    The schema calls the words `spoken_as`, and puts `advice` before each label. With one label, it asks for no choice.
    """

    offered: Sequence[tuple[int, LineContent]] = ()
    spoken_as: str = "words"
    advice: str = ""
    catchphrases: Sequence[str] = ()
    heard_today: str = ""

    @property
    def max_tokens(self) -> int:
        return super().max_tokens + len(f"{self.spoken_as * 2}{self.advice}".encode()) // 2

    def fields(self) -> dict[str, Any]:
        fields = super().fields() | {"choice": one_of(self.labels, self.advice)}
        return {name: it for name, it in fields.items() if name != "choice" or self.labels[1:]}

    def schema(self) -> dict[str, Any]:
        schema = super().schema()
        fields = {name.replace(self.field, self.spoken_as): it for name, it in schema["properties"].items()}
        return schema | {"properties": fields, "required": list(fields)}

    def answer(self, given: Any) -> Answer:
        spoken = super().answer(given)
        position, particulars = self.offered[spoken.choice or 0]
        label = self.labels[spoken.choice or 0]
        idle = [it for it in self.catchphrases if position_of(it, label) is None]
        spoken = replace(spoken, words=rested(spoken.words, idle, self.heard_today))
        # A small model's translation may run on past the end of its line.
        spoken = replace(spoken, subtitle=joined(sentences_of(spoken.subtitle)[: len(sentences_of(spoken.words))]))
        if self._is_lifted(spoken, label, particulars):
            raise Invalid('"words" only repeated something from earlier in the day')
        if particulars.is_misquoted_in(spoken.words) or particulars.is_misquoted_in(spoken.subtitle):
            raise Invalid(f'"words" named the wrong sum: it is {particulars.coins or particulars.agreed}')
        unsaid = particulars.missing_from(f"{spoken.words} {spoken.subtitle}")
        return Intent(spoken.words, position, subtitle=spoken.subtitle, unsaid=tuple(unsaid))

    def _is_lifted(self, spoken: Answer, label: str, particulars: LineContent) -> bool:
        """A line may open as an earlier one did only if that is to its purpose, as when a question is put again."""
        opening = sentences_of(spoken.words)[0]
        purpose = [term for term in terms_of(label) if term not in particulars.present]
        return echoes(opening, self.already_said, label) and not any(terms_found(purpose, [opening, spoken.subtitle]))


@dataclass(frozen=True)
class Advised(Answer):
    """A choice that has no words yet. It is a position among the labels that were offered."""


@dataclass(frozen=True)
class AdviceForm(ReplyForm):
    """Asks only for the choice of a `line`. Those at the positions in `wordless` are not worth a second call."""

    line: GuidedLineForm
    prompt: LinePrompt
    wordless: Sequence[int] = ()

    @property
    def max_tokens(self) -> int:
        return 20 + max(len(f"{self.line.advice}{label}".encode()) for label in self.line.labels) // 2

    def fields(self) -> dict[str, Any]:
        return {"choice": self.line.fields()["choice"]}

    def answer(self, given: Any) -> Answer:
        return (Answer if given.choice in self.wordless else Advised)("", given.choice)


def lacks_words(answer: Answer) -> bool:
    """Whether an answer has no words yet, or has some that leave out what its move is about."""
    return isinstance(answer, Advised) or (isinstance(answer, Intent) and bool(answer.unsaid))


async def find_the_words(decision: Decision, ask: Ask) -> None:
    """Asks for the words of the move that was chosen. If none can be used, instinct takes the whole turn.

    Words that leave something out are asked for once more, and stand if the second ones are no better.
    """
    question, at = decision.question, decision.answer.choice or 0
    context, form = question.context, question.form
    if isinstance(form, AdviceForm):
        line = replace(form.line, labels=[form.line.labels[at]], offered=[form.line.offered[at]])
        asked = form.prompt.text(form.line.labels, with_words=False)
        wording = form.prompt.text(line.labels, with_words=True)
        context, form = _asking(context, context.sections["question"].replace(asked, wording)), line
        spoken = await ask(context, form)
        decision.answer, decision.by = (spoken, "model") if spoken else (question.instinct, "instinct")
    if isinstance(first := decision.answer, Intent) and first.unsaid:
        reminder = render("unsaid.j2", unsaid=first.unsaid)
        second = await ask(_asking(context, f"{context.sections['question']}\n{reminder}"), form)
        if isinstance(second, Intent) and second.choice == first.choice and len(second.unsaid) < len(first.unsaid):
            decision.answer = second


def _asking(context: Context, question: str) -> Context:
    return replace(context, sections=context.sections | {"question": question})
