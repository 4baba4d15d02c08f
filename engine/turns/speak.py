"""Saying a line in a conversation."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf
from typing import Any

from engine.mind.kinds import Decision, Node, Question, turn_kind
from engine.mind.prompting import reminders
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer
from engine.mind.replies.catchphrases import quoted_in
from engine.mind.replies.line_content import LineContent
from engine.mind.replies.reply_json import line_field
from engine.mind.without_model import instinct
from engine.rules.lives import deeds, intentions, offers, scenes, spoken_moves
from engine.rules.outcome import Outcome
from engine.rules.society.smalltalk import Leave
from engine.rules.society.speech import WORTH_GOING_ON_FOR, Speech, raise_voice, speech, worth_saying
from engine.rules.tool import Option
from engine.rules.view import Summons, Turn, View
from engine.talk import tasks
from engine.text.sentences import is_a_question
from engine.turns.free import line as free
from engine.turns.free.referee import Refereed, deed_of, with_the_deed
from engine.turns.guided_line import WORDING_TOKENS, AdviceForm, GuidedLineForm, LinePrompt, find_the_words, lacks_words
from engine.turns.intent import Intent

WAYS_OUT = {"apologise": 0.1, "dodge": 0.25, "leave": 0.25}
"""A small model takes any of these whenever it may, so it may only this near to the appeal of instinct's best."""
GOODBYES = ("leave", "sign_off", "thanks", "rebuffed")
"""The topics of the ways to leave that change nothing."""
LEFT_IT_THERE = Outcome.dropped("a goodbye needs no words")


@turn_kind
class Speaking(Refereed):
    name = "speak"

    def gather(self, view: View, summons: Summons) -> Question:
        legal = self.means.ruleset.menu(view)
        menu = instinct.shortlist(view, worth_saying(view, legal))
        if self.is_free(view):
            return self._free(view, menu, legal)
        # Whether to say yes or no is never instinct's to settle. But a small model tells any secret that it is
        # offered, so that answer is there only if the resident is near to giving it.
        answers = [
            option
            for option in legal
            if isinstance(option.action, spoken_moves.AnswerMove) and not option.action.gives_a_secret_away(view)
        ]
        best, menu = max(option.appeal for option in menu), instinct.with_all(view, menu, answers)
        if view.tick.on_a_model(view.id):
            menu = [it for it in menu if best - it.appeal < WAYS_OUT.get(_act_of(view, it), inf)]
            first, *others = sorted(menu, key=lambda option: -option.appeal)
            if _is_a_goodbye(first) and all(it.appeal < WORTH_GOING_ON_FOR for it in others):
                over = self.guided(view, [first])
                return replace(over, context=replace(over.context, fits=False), instinct=Answer("", 0))
        return self.guided(view, menu)

    def guided(self, view: View, menu: list[Option]) -> Question:
        """Someone who came for a move has chosen already, and is asked only for its words."""
        purpose = [at for at, option in enumerate(menu) if not view.depth and _is_the_purpose(view, option)]
        gatherer, offered = self.means.gatherer, {at: menu[at] for at in purpose[:1] or range(len(menu))}
        is_hosted, is_a_turning = gatherer.has_fixed_schemas(view), _is_a_turning(view, list(offered.values()))
        # Only a model's words are checked, and only a model needs reminding.
        is_asked, has_subtitle = view.tick.on_a_model(view.id), gatherer.needs_subtitles(view)
        labels = [option.label for option in offered.values()]
        who = is_asked and reminders.of_who_they_are(view, " ".join(labels))
        today = " ".join(it.words for it in gatherer.days.of(view, gatherer.archive)) if is_asked else ""
        asking = LinePrompt(
            render("scene.j2", free=False, would_pay=spoken_moves.would_pay(view), who=who, **_scene(view)),
            view.world.name(view.id),
            view.other_name,
            reminders.qualities(view) if is_asked else (),
            reminders.of_their_manner(view, today) if is_asked else (),
            reminders.of_the_other(view, gatherer.files.notes(view.id, "memory.md"))
            if is_asked and is_a_turning
            else (),
            _put_to_them(view) if is_asked else "",
            [it.want for it in view.world.ambitions_of(view.id)] if is_asked and not has_subtitle else (),
        )
        line = GuidedLineForm(
            labels,
            "words",
            just_heard=_heard(view),
            has_subtitle=has_subtitle,
            offered=[(at, LineContent.of(view, it) if is_asked else LineContent()) for at, it in offered.items()],
            spoken_as="words" if is_hosted else line_field(asking.speaker, asking.listener),
            advice=f"{asking.speaker} should ",
            catchphrases=quoted_in(it for soul in view.town.souls.values() for it in soul.front.speaks)
            if today
            else (),
            heard_today=today,
        )
        in_two_steps = len(offered) > 1 and not is_hosted
        question = asking.text(line.labels, with_words=not in_two_steps)
        context = gatherer.gather(view, question, _asked(view), line.max_tokens + WORDING_TOKENS * in_two_steps)
        line = replace(line, already_said=context.lately)
        goodbyes = [at for at, it in offered.items() if _is_a_goodbye(it)]
        form = AdviceForm(line, asking, goodbyes) if in_two_steps else line
        return Question(context, menu, form, instinct.choose(view, menu, f"{context.lately} {line.just_heard}"))

    def nodes(self) -> Mapping[str, Node]:
        return {"words": find_the_words, **super().nodes()}

    def needs_nodes(self, decision: Decision) -> bool:
        return lacks_words(decision.answer) or super().needs_nodes(decision)

    def _free(self, view: View, shortlist: list[Option], legal: list[Option]) -> Question:
        menu = [*free.menu_for(view), *(option for option in legal if option.action.name not in speech)]
        form = free.FreeLineForm.of(view, menu, has_subtitle=self.means.gatherer.needs_subtitles(view))
        asking = render(
            "free_speak.j2", free=True, menu=form.line.labels, facts=form.brief.bounds.facts, **_scene(view)
        )
        context = self.means.gatherer.gather(view, asking, _asked(view), form.max_tokens)
        fallback = instinct.choose(view, shortlist, f"{context.lately} {_heard(view)}")
        stand_in = shortlist[fallback.choice or 0]
        form = replace(form, prompt=f"{context.system}\n{context.user}")
        return Question(context, [*menu, stand_in], form, replace(fallback, choice=len(menu)))

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        assert turn.task
        if not turn.words and _is_a_goodbye(decision.option):
            tasks.cancel(turn.tick, turn.task)
            return LEFT_IT_THERE
        intent = decision.answer if isinstance(decision.answer, Intent) else Intent("")
        if intent.unsaid:
            # The listener is booked as having heard it, so the viewer is given it too, in brackets after the English.
            unsaid = f" ({'; '.join(intent.unsaid)})"
            turn.words, turn.subtitle = (
                turn.words + unsaid * (not turn.subtitle),
                turn.subtitle and turn.subtitle + unsaid,
            )
        if (said := (turn.world.tick, turn.task.id, turn.id, turn.words)) in self.means.omitted:
            decision.receipts.omitted.append(said)
            tasks.cancel(turn.tick, turn.task)
            return Outcome.dropped("this fork leaves it out")
        if why := scenes.turn_to(turn, intent.to or decision.option.to):
            return Outcome.dropped(why)
        if intent.declared and intent.declared.is_aloud:
            turn.is_aloud = True
            raise_voice(turn)
        turn.is_parting = bool(intent.declared and intent.declared.is_parting)
        option, deed = decision.option, deed_of(turn, decision)
        offer = deed and deeds.as_a_line(turn, deed)
        line = offer or intent.line or option.action
        besides = free.effects_besides(turn, line, intent.declared, deed) if intent.declared else []
        outcome = self.means.ruleset.resolve(turn, replace(option, action=line, besides=tuple(besides)))
        if intent.unsaid and outcome.applied:
            return Outcome(True, "with a subtitle for what the words left out")
        return with_the_deed(turn, None if offer else deed, outcome)


def _scene(view: View) -> dict[str, Any]:
    """What both modes' prompts say of where the talk stands."""
    would_follow = offers.consequences(view) if view.matter.move == offers.MOVE and view.matter.kind == "move" else None
    return {
        "view": view,
        "purpose": intentions.purpose_of(view),
        "would_follow": would_follow,
        "others": scenes.others_to_turn_to(view),
    }


def _is_a_turning(view: View, offered: list[Option]) -> bool:
    """Whether this line decides the scene, as the move that opens it does, and each answer to one."""
    deciding = spoken_moves.AnswerMove if view.depth and not view.matter.cue else spoken_moves.MakeMove
    return len(offered) > 1 and any(isinstance(option.action, deciding) for option in offered)


def _is_a_goodbye(option: Option) -> bool:
    return isinstance(option.action, Leave) and option.topic in GOODBYES


def _act_of(view: View, option: Option) -> str:
    if isinstance(line := option.action, spoken_moves.Insist):
        return "dodge"
    return str(line.particulars(view)["act"]) if isinstance(line, Speech) else ""


def _is_the_purpose(view: View, option: Option) -> bool:
    action, matter = option.action, view.matter
    alike = all(getattr(action, "cast", {}).get(role) == matter.cast.get(role) for role in ("fact", "third"))
    return isinstance(action, spoken_moves.MakeMove) and action.move == matter.move and alike


def _asked(view: View) -> str:
    """A question that has just been put, for recall."""
    last = view.conversation.messages[-1:] if view.conversation else []
    asked = " ".join(line.words for line in last if view.id in line.heard_by and is_a_question(line.words))
    return asked.replace(view.soul.name, "")


def _put_to_them(view: View) -> str:
    """The other's last words, if a move of theirs awaits an answer."""
    messages = view.conversation.messages if view.conversation and view.matter.kind == "move" else []
    return next((it.words for it in reversed(messages) if it.author == view.other), "")


def _heard(view: View) -> str:
    messages = view.conversation.messages if view.conversation else []
    return " ".join(message.words for message in messages[::-1] if view.id in message.heard_by)
