"""Gathers what one resident knows into a prompt that fits. What changes least comes first, for the prefix cache."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.llm.switchboard import Switchboard
from engine.mind.phrasebook import phrasebook
from engine.mind.prompting import diary_edits, transcript
from engine.mind.prompting.notes import further_goals, lines_of, subject_of
from engine.mind.prompting.templates import render
from engine.rules.lives import life_summary
from engine.rules.society import news
from engine.rules.view import View
from engine.state.events import Logged
from engine.store.authored.folder import TownFolder
from engine.store.history import experiences, recall
from engine.store.history.archive import Archive
from engine.store.history.experiences import Experience
from engine.store.mind_files.current_files import MindFiles, Notes
from engine.talk.messages import SceneEnded
from engine.text import estimate_tokens, shorten

SYSTEM_SECTIONS = ("rules", "soul", "life", "notes")
SECTIONS = (*SYSTEM_SECTIONS, "day", "past", "moment", "question")
TEMPLATE_TOKENS = 160
"""Room for a chat template's own tokens, the sections' headings, and the note that goes with a second try."""
USUAL_END_TOKENS = 900
"""Set aside for the moment, the question and the reply, so that their length does not move what comes before."""
RECENT_IN_A_SHORT_DAY = 0.75
OWN_NOTES_IN_A_SHORT_PROMPT = 0.3
MOST_PEOPLE, MOST_PLACES = 24, 30
"""How many other people, and how many places, a reply in free mode can choose among."""


@dataclass(frozen=True)
class Context:
    """One `resident`'s prompt, in named `sections`, with their `memory`, `goals` and diary (`lately`) as read.

    A model may be asked only if it `fits`. `day` is all that they have lived since bedtime, and `recalled` is what
    came back to them besides. If anybody in the scene is `protected`, as not a known adult, the reply is screened.
    """

    resident: str
    sections: dict[str, str]
    memory: Notes
    goals: Notes
    lately: str
    """The end of the diary, uncut."""
    fits: bool
    """False when the soul and the question alone overflow the context, so that no model may be asked."""
    day: Sequence[Experience] = ()
    recalled: Sequence[Logged] = ()
    protected: Sequence[str] = ()

    @classmethod
    def apart(cls, resident: str, sections: dict[str, str], protected: Sequence[str] = ()) -> "Context":
        """A prompt that is booked to a resident, and holds nothing of their mind but what is in its `sections`."""
        nothing = Notes((), (), "")
        return cls(resident, sections, nothing, nothing, "", fits=True, protected=protected)

    @property
    def system(self) -> str:
        return "\n\n".join(text for name, text in self.sections.items() if name in SYSTEM_SECTIONS)

    @property
    def opening(self) -> str:
        """The rules and any soul, which are the same from day to day."""
        return "\n\n".join(text for name, text in self.sections.items() if name in SYSTEM_SECTIONS[:2])

    @property
    def user(self) -> str:
        return "\n\n".join(text for name, text in self.sections.items() if name not in SYSTEM_SECTIONS)


@dataclass(frozen=True)
class Gatherer:
    folder: TownFolder
    files: MindFiles
    archive: Archive
    briefing: str
    models: Switchboard
    tell: Callable[[str], None]
    days: transcript.Days = field(default_factory=transcript.Days)

    def context_tokens(self, view: View) -> int:
        return self.models.context_tokens(view.soul.front.model)

    def is_free(self, view: View) -> bool:
        """Whether the resident is played in free mode. A game with rules of its own always keeps to its menus."""
        return bool(view.me.home) and self.models.prompting_for(view.soul.front.model).freedom == "free"

    def has_fixed_schemas(self, view: View) -> bool:
        """A hosted provider allows few characters in a field's name, so no field is named after a resident."""
        return self.models.prompting_for(view.soul.front.model).fixed_schemas

    def needs_subtitles(self, view: View) -> bool:
        """Whether the resident's model is asked to speak something other than English."""
        is_capable = self.models.prompting_for(view.soul.front.model).freedom == "free"
        return phrasebook(view.config.language).needs_subtitles(is_capable=is_capable)

    def gather(
        self, view: View, question: str, cue: str, reply_tokens: int, *, depth: int = 1, whole_day: bool = False
    ) -> Context:
        """`cue` is what recall searches for, and `depth` widens its look back.

        With `whole_day`, as at bedtime, the day is folded only as far as the model's context demands.
        """
        budget, free = view.config.mind, self.is_free(view)
        soul = self.folder.latest_soul(view.soul)
        short = not whole_day and self.models.prompting_for(view.soul.front.model).one_prompt_warm
        life, ambitions = life_summary.circumstances(view.world, view.town, view.id), view.world.ambitions_of(view.id)
        book, subtitles = phrasebook(view.config.language), self.needs_subtitles(view)
        names = _names(view) if free else {}
        sections = {
            "rules": render(
                "rules.j2", config=view.config, has=view.town.has, book=book, free=free, subtitles=subtitles, **names
            ),
            "soul": render("soul.j2", soul=soul, living=view.living, circumstances=life),
            "life": render("life.j2", view=view, circumstances=life, ambitions=ambitions, short=short),
            "moment": render(self.briefing, view=view, free=free, on_the_mind=news.on_the_mind(view)),
            "question": question,
        }
        if subtitles and not free:
            # With so much English before it, a small model forgets the rule at the top.
            sections["question"] += f"\n{render('language.j2', book=book)}"
        if view.protected:
            sections["moment"] += "\n" + render("protected.j2", view=view, protected=view.protected)
        end: float = reply_tokens + estimate_tokens(sections["moment"]) + estimate_tokens(question)
        limit = self.context_tokens(view)
        room = limit - TEMPLATE_TOKENS - estimate_tokens(sections["rules"] + sections["soul"] + sections["life"])
        if not (fits := room >= end):
            self.tell(
                f"agents/{view.id}/soul.md: it is too long for a context of {limit} tokens, so "
                f"{soul.name} acts on instinct. Shorten it, or raise LLM_CONTEXT_TOKENS."
            )
        # In a small context every part gives way alike.
        wanted = budget.memory_tokens + budget.goals_tokens + budget.diary_tokens + budget.short_day_tokens
        share = min(1, max(0, room - end) / (wanted + depth * budget.recall_tokens))

        memory, goals = self.files.notes(view.id, "memory.md"), self.files.notes(view.id, "goals.md")
        remembered, left_out = self._memory(view, memory, share * budget.memory_tokens, short)
        own_goals = [goal for goal in further_goals(goals) if goal not in soul.goals]
        own_goals = self._start_and_end(view, "goals.md", own_goals, share * budget.goals_tokens)
        sections["notes"] = render("notes.j2", memory=remembered, goals=own_goals)
        room -= estimate_tokens(sections["notes"])

        diary, day = self.files.diary(view.id), self.days.of(view, self.archive)
        edits = diary_edits.DiaryEdits()
        if diary.file in self.files.edited:
            edits = diary_edits.find(self.archive, view.world, view.id, diary.tail, day)
        day = [experience for experience in day if experience.event not in edits.struck]
        added = _fit(edits.added, share * budget.diary_tokens)[::-1]
        recall_tokens = share * depth * budget.recall_tokens
        end += recall_tokens + sum(map(estimate_tokens, added))
        # A scene's record only sums up lines that are there.
        lived = [experience for experience in day if experience.type != SceneEnded.type]
        lived = transcript.in_one_language(lived if free else transcript.in_brief(lived), is_english=not subtitles)
        shown = self._fold(view, lived, room - USUAL_END_TOKENS, room - end, short=short, whole=whole_day)
        sections["day"] = render("day.j2", lines=transcript.written_out(shown, view.world.clock))

        besides = {one.event for one in (day if shown == lived else shown)}
        recalled = self._recall(view, cue, depth, besides | edits.struck)
        on_this_person = [note for note in left_out if view.other and subject_of(note, view.world) == view.other]
        past = _fit([*(self._dated(view, event) for event in recalled), *on_this_person], recall_tokens)
        sections["past"] = render("past.j2", recalled=[it for it in past if it not in sections["notes"]], diary=added)
        ordered = {name: sections[name] for name in SECTIONS if sections[name]}
        return Context(view.id, ordered, memory, goals, diary.tail, fits, day, recalled[: len(past)], view.protected)

    def _fold(
        self, view: View, day: list[Experience], usual_room: float, room: float, *, short: bool, whole: bool
    ) -> list[Experience]:
        budget = view.config.mind
        if meeting := view.world.meeting:
            # A meeting's turns lay out its messages themselves.
            day, short = [experience for experience in day if experience.event < meeting.id], not whole
        if whole:
            return transcript.folded(day, room, 0)
        if short or usual_room < budget.short_day_tokens:
            room = min(room, budget.short_day_tokens)
        else:
            day = transcript.grown(day, min(usual_room, budget.day_tokens))
        return transcript.folded(day, room, RECENT_IN_A_SHORT_DAY * room)

    def _memory(self, view: View, memory: Notes, tokens: float, short: bool) -> tuple[list[str], list[str]]:
        """The lines to show, and those left out. A person's come first, then the notes that were revised last."""
        own = lines_of(memory, own_only=True)
        persons = [line for line in lines_of(memory) if line not in own]
        for_own = min(tokens / 4, sum(map(estimate_tokens, own)))
        persons = self._start_and_end(view, "memory.md", persons, tokens - for_own)
        left, wanted = tokens - sum(map(estimate_tokens, persons)), own[::-1]
        if short:
            near = {view.other} if view.other else set(view.company)
            wanted.sort(key=lambda note: subject_of(note, view.world) not in near)
            left = min(left, OWN_NOTES_IN_A_SHORT_PROMPT * tokens)
        kept = _fit(wanted, left)
        return persons + [note for note in own if note in kept], [note for note in own if note not in kept]

    def _start_and_end(self, view: View, file: str, lines: list[str], tokens: float) -> list[str]:
        """Cuts lines that are over budget down to their start and end, which is where people add to a file."""
        if sum(map(estimate_tokens, lines)) <= tokens:
            return lines
        self.tell(
            f"agents/{view.id}/{file}: it is longer than its share of the prompt, so only its start and end are "
            f"sent. Shorten it, or raise {file.removesuffix('.md')}_tokens in world/town.toml."
        )
        start = _fit(lines, tokens / 2)
        return start + _fit(lines[len(start) :][::-1], tokens / 2)[::-1]

    def _recall(self, view: View, cue: str, depth: int, shown: set[int]) -> list[Logged]:
        """The past events to show: the deepest memory of the other person, and then what the cue brings back."""
        if view.conversation:
            shown = shown | {message.id for message in view.conversation.messages}
        tick, people = view.world.tick, [view.other] if view.other else view.company
        found = (
            recall.search(self.archive, view.id, cue, people, tick, 2 * depth, shown, view.config.language)
            if depth and (cue or not view.other)
            else []
        )
        deepest = recall.deepest(self.archive, view.id, view.other, view.world.last_event) if view.other else []
        first = [self.archive.event(event) for event in deepest[:1] if event not in shown]
        return first + [event for event in found if event not in first]

    def _dated(self, view: View, event: Logged) -> str:
        return f"Day {view.world.clock.at(event.tick).day}: {experiences.own_words(self.archive, view.id, event.id)}"


def places_by_name(view: View) -> dict[str, str]:
    return {view.tick.wording.format_field(it, "place"): it for it in list(view.town.map.places)[:MOST_PLACES]}


def _names(view: View) -> dict[str, Any]:
    """What a free reply may name. A large town's people are not listed, as the rules are the same for everybody."""
    people = sorted(map(view.world.name, view.world.residents))
    return {"people": people if len(people) <= MOST_PEOPLE + 1 else (), "places": list(places_by_name(view))}


def _fit(lines: Iterable[str], tokens: float) -> list[str]:
    """The lines that fit in `tokens`, in order. The first is shortened rather than left out."""
    kept: list[str] = []
    for line in lines:
        cost = estimate_tokens(line)
        if cost > tokens:
            if not kept and (characters := int(len(line) * tokens / cost)) > 20:
                kept.append(shorten(line, characters))
            break
        kept.append(line)
        tokens -= cost
    return kept
