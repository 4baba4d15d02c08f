"""Bedtime: the day's entry, and new notes in memory.md and goals.md."""

from engine.mind.answers import MOST_GOALS, MOST_MEMORIES, Answer, NightForm
from engine.mind.context import lines_of
from engine.mind.kinds import Decision, Question, TurnKind, turn_kind
from engine.mind.phrasebook import phrasebook
from engine.mind.templates import render
from engine.rules.outcome import APPLIED, Outcome
from engine.rules.ruleset import Reflected
from engine.rules.view import Summons, Turn, View
from engine.state.records import Rewrite


@turn_kind
class Bedtime(TurnKind):
    name = "night"

    def gather(self, view: View, summons: Summons) -> Question:
        form, asking = NightForm(), render("night.j2", view=view, book=phrasebook(view.config.language))
        context = self.means.gatherer.gather(view, asking, "", form.max_tokens, depth=2)
        return Question(context, [], form, _look_back(view, lines_of(context.memory, own_only=True), context.lately))

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        answer, context, rewrites = decision.answer, decision.question.context, decision.receipts.rewrites
        # Instinct's notes must not replace a model's just because the model failed tonight.
        rewrote = decision.by == "model" or not decision.attempts
        turn.record(Reflected(actor=turn.id, entry=answer.words, by=decision.by, rewrote=rewrote))
        if not rewrote:
            return Outcome(False, "the old memory and goals stay")
        if answer.memory:
            rewrites.append(Rewrite(turn.id, "memory.md", context.memory.digest, answer.memory))
        if answer.goals:
            rewrites.append(Rewrite(turn.id, "goals.md", context.goals.digest, answer.goals))
        return APPLIED


def _look_back(view: View, memory: list[str], lately: str) -> Answer:
    """The day's entry, and new notes, from what mattered today and how things stand."""
    book, luck, me = phrasebook(view.config.language), view.chance("bedtime"), view.me
    usual = view.config.needs.usual_mood
    feeling = "night.good" if me.mood > usual + 10 else "night.bad" if me.mood < usual - 5 else "night"
    weightiest = sorted(me.highlights, key=lambda highlight: -highlight[0])
    told = [sentence for weight, sentence in me.highlights if (weight, sentence) in weightiest[:2]]
    opinion = _opinion(view)
    entry = [book.line(feeling, view.soul, {}, luck, lately), *told, *opinion]
    entry += [luck.choice(view.soul.front.sayings)] if view.soul.front.sayings else []
    fresh = [f"Day {view.now.waking_day}: {sentence}" for _, sentence in weightiest[:1]] + opinion
    kept = [line for line in memory if line not in fresh]
    worries = render("worries.j2", view=view).splitlines()[:MOST_GOALS]
    return Answer(" ".join(entry), memory=tuple([*kept, *fresh][-MOST_MEMORIES:]), goals=(*worries, *view.soul.goals))


def _opinion(view: View) -> list[str]:
    """Of whoever, among those spoken to today, stirs the strongest feeling."""
    today = {who: tie for who, tie in view.me.ties.items() if view.hours_since(tie.last_talked) < 18}
    if not today:
        return []
    who = max(sorted(today), key=lambda who: (today[who].grudge is not None, abs(today[who].warmth + today[who].trust)))
    score = today[who].warmth + today[who].trust
    topic = "opinion.low" if today[who].grudge or score < -0.1 else "opinion.high" if score > 0.4 else "opinion"
    slots = {"other": view.world.name(who)}
    return [phrasebook(view.config.language).line(topic, view.soul, slots, view.chance("opinion"))]
