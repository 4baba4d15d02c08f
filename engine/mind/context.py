"""Gathers what one resident knows into a prompt that fits. What changes least comes first, for the prefix cache."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from engine.mind.diary import without_markup
from engine.mind.phrasebook import phrasebook
from engine.mind.templates import render
from engine.rules.view import View
from engine.state.events import Logged
from engine.store import recall
from engine.store.archive import Archive
from engine.store.diary import entries
from engine.store.folder import TownFolder
from engine.store.minds import MindFiles, Notes
from engine.text import estimate_tokens, from_markdown_literal, one_line, shorten, without_list_mark

SYSTEM_SECTIONS = ("rules", "soul", "notes")
MOST_RECALLED, MOST_RECALLED_FOR_AN_ERRAND = 4, 2
TEMPLATE_TOKENS = 120
"""Room for a chat template's own tokens, and for the note that goes with a second try."""


@dataclass(frozen=True)
class Context:
    """One `resident`'s prompt, in named `sections`, with their `memory`, `goals` and diary (`lately`) as read.

    A model may be asked only if it `fits`.
    """

    resident: str
    sections: dict[str, str]
    memory: Notes
    goals: Notes
    lately: str
    """The end of the diary, uncut."""
    fits: bool
    """If not, even the soul and the question alone are too long, and no model may be asked."""

    @property
    def system(self) -> str:
        return "\n\n".join(text for name, text in self.sections.items() if name in SYSTEM_SECTIONS)

    @property
    def user(self) -> str:
        return "\n\n".join(text for name, text in self.sections.items() if name not in SYSTEM_SECTIONS)


@dataclass(frozen=True)
class Gatherer:
    folder: TownFolder
    files: MindFiles
    archive: Archive
    briefing: str
    context_tokens: int
    tell: Callable[[str], None]

    def gather(self, view: View, question: str, cue: str, reply_tokens: int, *, depth: int = 1) -> Context:
        """`cue` is what recall searches for. `depth` widens the look back, for bedtime and interviews."""
        budget, files = view.config.mind, self.files
        soul = self.folder.latest_soul(view.soul)
        whole = {
            "rules": render("rules.j2", config=view.config, book=phrasebook(view.config.language)),
            "soul": render("soul.j2", soul=soul, living=view.living),
            "moment": render(self.briefing, view=view),
            "question": question,
        }
        room = self.context_tokens - reply_tokens - TEMPLATE_TOKENS - sum(map(estimate_tokens, whole.values()))
        if room < 0:
            self.tell(
                f"agents/{view.id}/soul.md: it is too long for a context of {self.context_tokens} tokens, so "
                f"{soul.name} acts on instinct. Shorten it, or raise LLM_CONTEXT_TOKENS."
            )
        wanted = budget.memory_tokens + budget.goals_tokens + depth * (budget.diary_tokens + budget.recall_tokens)
        share = min(1, max(0, room) / wanted)
        memory, goals = files.notes(view.id, "memory.md"), files.notes(view.id, "goals.md")
        own_goals = [goal for goal in lines_of(goals) if goal not in soul.goals]
        notes = render(
            "notes.j2",
            memory=self._fit_notes(view, "memory.md", lines_of(memory), share * budget.memory_tokens),
            goals=self._fit_notes(view, "goals.md", own_goals, share * budget.goals_tokens),
        )
        lately = files.diary(view.id).tail
        diary = _fit(_latest_entries(lately), share * depth * budget.diary_tokens)[::-1]
        recalled = _fit(self._recalled(view, cue, depth, " ".join(diary)), share * depth * budget.recall_tokens)
        past = render("past.j2", diary=diary, recalled=recalled)
        sections = {**whole, "notes": notes, "past": past}
        ordered = {name: sections[name] for name in (*SYSTEM_SECTIONS, "past", "moment", "question") if sections[name]}
        return Context(view.id, ordered, memory, goals, lately, fits=room >= 0)

    def _fit_notes(self, view: View, file: str, lines: list[str], tokens: float) -> list[str]:
        """Past the budget, the start and the end are kept: people add to one or the other."""
        if sum(map(estimate_tokens, lines)) <= tokens:
            return lines
        self.tell(
            f"agents/{view.id}/{file}: it is longer than its share of the prompt, so only its start and end are "
            f"sent. Shorten it, or raise {file.removesuffix('.md')}_tokens in world/town.toml."
        )
        start = _fit(lines, tokens / 2)
        return start + _fit(lines[len(start) :][::-1], tokens / 2)[::-1]

    def _recalled(self, view: View, cue: str, depth: int, in_diary: str) -> list[str]:
        people = [view.other] if view.other else view.company
        names = " ".join(map(view.world.name, people))
        most = depth * MOST_RECALLED if view.other or cue or depth > 1 else MOST_RECALLED_FOR_AN_ERRAND
        found = recall.search(self.archive, view.id, f"{names} {cue}", people, view.world.tick, most)
        in_sight = {message.id for message in view.conversation.messages} if view.conversation else set()
        fresh = [e for e in found if e.id not in in_sight and not (e.get("words") and e.get("words") in in_diary)]
        return [f"Day {view.world.clock.at(event.tick).day}: {_gist(event)}" for event in fresh]


def lines_of(notes: Notes, *, own_only: bool = False) -> list[str]:
    lines = notes.own if own_only else (*notes.persons, *notes.own)
    return [text for line in lines if (text := one_line(from_markdown_literal(without_list_mark(line))))]


def _gist(event: Logged) -> str:
    """A line's words are left out where its act says enough, since a small model would only say them again."""
    words, detail = event.get("words"), event.get("detail")
    speaks_for_itself = event.type == "said" and detail and event.text.count(detail) > words.count(detail)
    return event.text.removesuffix(f": “{words}”") if speaks_for_itself else event.text


def _latest_entries(tail: str) -> Iterator[str]:
    """The newest first. A diary that a person has rewritten may have no headings."""
    if found := entries(tail):
        return (f"{entry.heading[-5:]} {without_markup(entry.body)}" for entry in reversed(found))
    return (without_markup(line) for line in reversed(tail.splitlines()) if line.strip())


def _fit(lines: Iterable[str], tokens: float) -> list[str]:
    """As many as fit, in order. The first is shortened sooner than left out."""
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
