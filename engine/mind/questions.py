"""What each kind of turn puts to a mind: a context, a menu, a form for the reply, and instinct's own answer."""

from dataclasses import dataclass, replace

from engine.mind import instinct
from engine.mind.answers import THOUGHT_CHARACTERS, Answer, ChoiceForm, Form, NightForm
from engine.mind.context import Context, Gatherer, lines_of
from engine.mind.phrasebook import phrasebook
from engine.mind.templates import render
from engine.rules.tool import Option
from engine.rules.view import Summons, View


@dataclass(frozen=True)
class Question:
    context: Context
    menu: list[Option]
    form: Form
    instinct: Answer
    """Worked out while the view is still frozen, in case it is needed."""


def to_choose(view: View, summons: Summons, menu: list[Option], gatherer: Gatherer) -> Question:
    labels, book = [option.label for option in menu], phrasebook(view.config.language)
    form = ChoiceForm(labels, "words") if summons.task else ChoiceForm(labels, "thought", characters=THOUGHT_CHARACTERS)
    asking = render(f"{summons.kind}.j2", view=view, menu=labels, trigger=summons.trigger, book=book)
    messages = view.conversation.messages if view.conversation else []
    heard = " ".join(message.words for message in messages[::-1] if view.id in message.heard_by)
    context = gatherer.gather(view, asking, heard, form.max_tokens)
    form = replace(form, already_said=context.lately, just_heard=heard, examples=" ".join(book.examples.values()))
    return Question(context, menu, form, instinct.choose(view, menu, f"{context.lately} {heard}"))


def at_bedtime(view: View, gatherer: Gatherer) -> Question:
    form, asking = NightForm(), render("night.j2", view=view, book=phrasebook(view.config.language))
    context = gatherer.gather(view, asking, "", form.max_tokens, depth=2)
    return Question(
        context, [], form, instinct.look_back(view, lines_of(context.memory, own_only=True), context.lately)
    )
