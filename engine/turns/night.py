"""Bedtime: the day's entry, and revised notes in memory.md and goals.md."""

from collections import Counter
from collections.abc import Sequence

from engine.mind.kinds import Decision, Question, TurnKind, turn_kind
from engine.mind.phrasebook import phrasebook
from engine.mind.prompting import notes
from engine.mind.prompting.context import Context
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer
from engine.mind.replies.night_form import MOST_GOALS, NightAnswer, NightForm, fields_for
from engine.mind.without_model.lines import Speaker
from engine.mind.without_model.stance import stance, stances, up_to_date
from engine.rules.lives import goals
from engine.rules.lives.ambitions import AmbitionBegan, AmbitionEnded
from engine.rules.lives.intentions import Planned
from engine.rules.outcome import APPLIED, Outcome
from engine.rules.ruleset import Reflected
from engine.rules.view import Summons, Turn, View
from engine.state.basics.sums import figures_in
from engine.state.records import Rewrite
from engine.store.history.experiences import Experience
from engine.talk.messages import Said
from engine.text import sentences_of
from engine.text.sentences import joined

NOTES_A_NIGHT_GUIDED, NOTES_A_NIGHT_FREE = 3, 5
LARGE = 100
WORTH_A_MENTION, WORTH_A_NOTE = 5, 7
"""An experience's weight, with what being a party to it adds."""


@turn_kind
class Bedtime(TurnKind):
    name = "night"

    def gather(self, view: View, summons: Summons) -> Question:
        gatherer = self.means.gatherer
        is_free, day = gatherer.is_free(view), gatherer.days.of(view, gatherer.archive)
        most = NOTES_A_NIGHT_FREE if is_free else NOTES_A_NIGHT_GUIDED
        people = _who_mattered(view, day)[:most]
        # Where ambitions are the rules' affair, goals.md is written from them.
        with_goals = self.means.ruleset.goal_lines(view.world, view.id) is None
        names = {who: view.world.name(who) for who in people}
        wants = view.world.ambitions_of(view.id) if is_free else []
        # A small model would want something new every night, so it is asked only for a sequel.
        is_fulfilled = any(it.type == AmbitionEnded.type and it.weight for it in day) and not with_goals
        fields = fields_for(names, "about_" if is_free else "feeling_for_", numbered=gatherer.has_fixed_schemas(view))
        droppable = {str(number): it.id for number, it in enumerate(wants, 1)} if is_free else None
        # Where a language is only for speaking, as Hinglish is, the notes are in English already.
        has_subtitle = gatherer.needs_subtitles(view) and not phrasebook(view.config.language).fluent
        deeds = _weightiest(day)
        records = None if is_free else {who: _dated(view, deeds, who) for who in (*people, None)}
        form = NightForm(fields, with_goals, droppable, is_free or is_fulfilled, has_subtitle, records)
        old = notes.by_subject(notes.lines_of(gatherer.files.notes(view.id, "memory.md"), own_only=True), view.world)
        asking = render("night.j2", view=view, people=form.people, old=old, form=form, wants=wants)
        context = gatherer.gather(view, asking, "", form.max_tokens, depth=0, whole_day=True)
        return Question(context, [], form, _look_back(view, context, people, old, with_goals))

    def apply(self, turn: Turn, decision: Decision) -> Outcome:
        answer, context, rewrites = decision.answer, decision.question.context, decision.receipts.rewrites
        assert isinstance(answer, NightAnswer)
        # Instinct's notes must not replace a model's just because the model failed tonight.
        rewrote = decision.by == "model" or not decision.attempts
        turn.cause = turn.record(Reflected(actor=turn.id, entry=answer.words, by=decision.by, rewrote=rewrote)).id
        goals.change_of_mind(turn, answer.gives_up, answer.new_want)
        if not rewrote:
            return Outcome(False, "the old memory and goals stay")
        known = set(figures_in("\n".join([*context.sections.values(), *context.memory.own])))
        struck: list[str] = []

        def sound(lines: Sequence[str]) -> list[str]:
            """The lines without any sentence that has a large figure which is nowhere in the prompt."""
            made_up = [
                it
                for line in lines
                for it in sentences_of(line)
                if max(set(figures_in(it)) - known, default=0) >= LARGE
            ]
            struck.extend(made_up)
            kept = (joined(it for it in sentences_of(line) if it not in made_up) for line in lines)
            return list(filter(None, kept))

        old = notes.by_subject(notes.lines_of(context.memory, own_only=True), turn.world)
        fresh = {None: answer.memory} | {who: note.splitlines() for who, note in answer.notes.items()}
        old = {who: up_to_date(turn, who, lines) if who else lines for who, lines in old.items()}
        memory = notes.revised(old, {who: sound(lines) for who, lines in fresh.items()}, turn.world)
        if memory or context.memory.own:
            rewrites.append(Rewrite(turn.id, "memory.md", context.memory.digest, memory))
        if lines := sound(answer.goals) if decision.by == "model" else answer.goals:
            rewrites.append(Rewrite(turn.id, "goals.md", context.goals.digest, tuple(lines)))
        if struck:
            return Outcome(
                True, f"without these, whose figures are not in the record: {' '.join(dict.fromkeys(struck))}"
            )
        return APPLIED


def _who_mattered(view: View, day: Sequence[Experience]) -> list[str]:
    """The people who mattered today, the most first. One grave thing counts for more than many light ones."""
    weights = Counter[str]()
    for experience in day:
        if experience.other in view.me.ties and experience.weight > 1:
            weights[experience.other or ""] += experience.weight**3
    return [who for who, _ in weights.most_common()]


def _weightiest(day: Sequence[Experience]) -> list[Experience]:
    """What was done today, the gravest first. A talk is there as its outcome, and a plan is not there at all."""
    done = [one for one in day if one.type not in (Said.type, AmbitionBegan.type, Planned.type) and one.tick]
    return sorted((one for one in done if one.weight >= WORTH_A_MENTION), key=lambda one: (-one.weight, -one.event))


def _dated(view: View, deeds: Sequence[Experience], about: str | None) -> list[str]:
    """A note of the first of the `deeds` that concerns somebody, or with None of one that concerns nobody else."""
    name = view.world.name(about) if about else ""
    told = [it for it in deeds if it.other == about and name in it.words and (about or it.weight >= WORTH_A_NOTE)]
    return [f"Day {view.world.clock.at(it.tick).day}: {it.words}" for it in told[:1]]


def _look_back(
    view: View, context: Context, people: list[str], old: dict[str | None, list[str]], with_goals: bool
) -> Answer:
    """Instinct's entry and notes, from what weighed most today. It quotes events, so it is all in English."""
    speaker, me = Speaker(view, view.chance("bedtime")), view.me
    usual = view.config.needs.usual_mood
    feeling = "night.good" if me.mood > usual + 10 else "night.bad" if me.mood < usual - 5 else "night"
    deeds = [one for one in _weightiest(context.day) if one.weight >= WORTH_A_NOTE]
    entry = [speaker.line(feeling).english, *(one.words for one in sorted(deeds[:2]))]
    entry += [_opinion(view, who) for who in people[:1]]
    entry += [speaker.saying({}).english] if view.soul.front.sayings else []

    def note(who: str) -> str:
        earlier = [line for line in old.get(who, ()) if line not in stances(view.world.name(who))]
        return "\n".join([stance(view, who), *[*earlier, *_dated(view, deeds, who)][-2:]])

    worries = (*render("worries.j2", view=view).splitlines()[:MOST_GOALS], *view.soul.goals) if with_goals else ()
    by_person = {who: note(who) for who in reversed(people)}
    return NightAnswer(" ".join(entry), memory=tuple(_dated(view, deeds, None)), goals=worries, notes=by_person)


def _opinion(view: View, who: str) -> str:
    tie = view.me.tie(who)
    score = tie.warmth + tie.trust
    topic = "opinion.low" if tie.grudge or score < -0.1 else "opinion.high" if score > 0.4 else "opinion"
    slots = {"other": view.world.name(who)}
    return Speaker(view, view.chance("opinion")).line(topic, slots).english
