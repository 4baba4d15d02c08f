"""A goal in its owner's own words becomes an ambition. Code never guesses what it means.

A few plain English sentences are known. Any other is `own` and unknown, until a model has read it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from engine.rules.lives import ambitions
from engine.rules.lives.ambitions import OWN, AmbitionDraft
from engine.rules.lives.new_ambitions import completed, fingerprint, literal
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.scope import Scope
from engine.rules.view import Turn, View
from engine.state.basics.sums import FIGURE, figures_in
from engine.state.circumstances import Ambition, Cast, Source
from engine.state.repertoire import Meaning
from engine.state.tick import Tick
from engine.state.world import WorldState
from engine.text import as_sentence
from engine.text.words import words_of

_OPENING = r"(?:I (?:will|shall|must|want to|mean to) |to )?"


@dataclass(frozen=True)
class Sense:
    """One thing that a goal could mean in this town. `cast` has any roles that its `label` already fills."""

    kind: str
    meaning: Meaning
    label: str
    cast: Cast

    @property
    def name(self) -> str:
        """What a model calls it."""
        return "_".join([self.meaning.called or self.kind, *map(str, self.cast.values())])


def senses(view: View) -> Iterator[Sense]:
    """A town's own kind with no `meanings` is known by its first want, and a model is also given its `words`."""
    for name, kind in repertoire_of(view.town).kinds.items():
        if (table := kind.table).only_as_a_sequel:
            continue
        by_its_wants = Meaning(means=", ".join([table.wants[0].rstrip("."), *table.words])[:200], says=table.wants)
        for meaning in table.meanings or (by_its_wants,):
            label = meaning.means or ""
            if "{office}" in label:
                offices = [it for it in view.config.offices if it.elected]
                yield from (
                    Sense(name, meaning, label.replace("{office}", it.title), {"office": it.id}) for it in offices
                )
            else:
                yield Sense(name, meaning, re.sub(r"\{(\w+)[^}]*\}", r"<\1>", label), {})


def adopt(tick: Tick, resident: str) -> None:
    """Begins an ambition for each new line under Goals or in goals.md, as far as there is room."""
    view, seen = None, tick.world.residents[resident].goals_seen
    written = (*tick.town.souls[resident].goals, *tick.written_goals.get(resident, ()))
    if resident in tick.written_goals:
        _drop_the_deleted(tick, resident, written)
    for goal in written:
        if not is_adopted(goal, seen) and len(tick.world.ambitions_of(resident)) < ambitions.MOST_AT_ONCE:
            view = view or View(tick, resident)
            plain = next(read_plainly(view, goal), None)
            if plain and ambitions.is_forbidden_love(view, repertoire_of(view.town).kinds[plain[0].kind], plain[1]):
                # It waits, unshown, in case the ages turn out to allow it.
                continue
            seen.append(fingerprint(literal(goal)))
            draft = draft_for(view, goal, *plain, "plain") if plain else _own(view, goal, "unknown")
            is_wanted_already = plain and any(
                it.kind == plain[0].kind != OWN and plain[1] and plain[1].items() <= it.cast.items()
                for it in tick.world.ambitions_of(resident)
            )
            if not is_wanted_already and not ambitions.obstacle(view, draft.kind, draft.cast, draft.endings):
                ambitions.begin(view, draft, None)
                _keep_away(view, plain[0] if plain else None, draft)


def is_adopted(goal: str, seen: list[str]) -> bool:
    """A goal is known by its line or by its want, which differ if the line is very long or has braces."""
    return fingerprint(goal) in seen or fingerprint(literal(goal)) in seen


def _drop_the_deleted(tick: Tick, resident: str, written: tuple[str, ...]) -> None:
    """An ambition that was read from a line is given up when that line is removed. It begins anew if it is put back."""
    seen = tick.world.residents[resident].goals_seen
    for ambition in [it for it in tick.world.ambitions_of(resident) if it.source != "stated"]:
        if (mark := fingerprint(ambition.want)) in seen and mark not in map(fingerprint, map(literal, written)):
            seen.remove(mark)
            ambitions.end(tick, ambition, "abandoned", None)


def draft_for(view: View, goal: str, sense: Sense, roles: Cast, source: Source) -> AmbitionDraft:
    """The ambition that a goal is in that sense. It is `own` if the town has no such thing to be had."""
    kind, cast = repertoire_of(view.town).kinds[sense.kind], {**sense.cast, **roles}
    if sense.meaning.terms:
        cast["terms"] = Scope(view, cast).fill(sense.meaning.terms) if "other" in cast else ""
    # Only a plain sentence such as "Make a friend" is known to leave it open who or what is meant.
    cast = completed(view, kind, cast, goal, may_guess=source == "plain")
    endings = ambitions.endings_of(sense.meaning)
    if ambitions.obstacle(view, sense.kind, cast, endings):
        return _own(view, goal, source)
    # With an ending of its own, as "Tell Ben that I love him" has, it does not answer its kind's question.
    question = repertoire_of(view.town).kinds[OWN].table.question.replace("{terms}", literal(goal).rstrip(".!"))
    question *= "achieved" in endings
    return AmbitionDraft(sense.kind, cast, literal(goal), question=question, endings=endings, source=source)


def settle(view: View, ambition: Ambition, sense: Sense | None, named: Cast, details: AmbitionDraft) -> None:
    """Applies a model's reading of a goal: its `sense`, the roles `named`, and the steps and privacy in `details`."""
    kinds, roles = repertoire_of(view.town).kinds, _roles_for(view, sense, named)
    if sense and "other" in named and not ({"other", "place"} & {*roles} or sense.kind == "project" or sense.cast):
        # The goal names somebody and its kind has no part for them, so it is for their sake: "Find Ben a job."
        sense = None
    if sense and ambitions.is_forbidden_love(view, kinds[sense.kind], roles):
        ambitions.end(view.tick, ambition, "abandoned", None)
        return
    if sense and ambitions.is_wanted_already(view, sense.kind, {**sense.cast, **roles}):
        ambitions.end(view.tick, ambition, "abandoned", None, is_a_repeat=True)
        return
    draft = draft_for(view, ambition.want, sense, roles, "model") if sense else _own(view, ambition.want, "model")
    steps = details.steps if draft.kind == "project" else ()
    ambitions.reread(view, ambition, replace(draft, steps=steps, is_private=details.is_private), None)
    _keep_away(view, sense, draft)


def _roles_for(view: View, sense: Sense | None, named: Cast) -> Cast:
    """Of all that a model named, the roles that this sense has a use for."""
    if sense is None:
        return {}
    wanted = {
        *repertoire_of(view.town).kinds[sense.kind].table.roles,
        *re.findall(r"\{(\w+)", sense.meaning.says[0] if sense.meaning.says else "{place}"),
    }
    return {role: value for role, value in named.items() if role in wanted}


def to_be_judged(world: WorldState, resident: str) -> list[Ambition]:
    """The wants that only their owner can call achieved. One that is unknown has had no model to judge it."""
    avoided = world.residents[resident].avoids
    mine = (it for it in world.ambitions_of(resident) if it.kind != OWN or it.cast.get("other") not in avoided)
    return [it for it in mine if it.source == "model" or (it.kind == OWN and it.source != "unknown")]


def leave_to_its_owner(view: View, ambition: Ambition) -> None:
    """The kind that a model chose was achieved, and the sentence did not come true. So it was misread."""
    ambitions.reread(view, ambition, replace(_own(view, ambition.want, "model"), is_private=ambition.is_private), None)


def change_of_mind(turn: Turn, gives_up: int | None, new_want: str) -> None:
    """Drops a want with all that was to follow from it, and takes up one in the resident's words, to be read next."""
    if dropped := turn.world.ambitions.get(gives_up or 0):
        ambitions.end(turn.tick, dropped, "abandoned", turn.cause)
    draft = _own(turn, as_sentence(new_want), "unknown")
    held = (words_of(it.want) for it in turn.world.ambitions_of(turn.id))
    if new_want and words_of(new_want) not in held and not ambitions.obstacle(turn, OWN, draft.cast):
        ambitions.begin(turn, draft, turn.cause)


def _own(view: View, goal: str, source: Source) -> AmbitionDraft:
    """Until it is read, any want may be a secret, so its owner does not speak of it."""
    sentence, is_private = literal(goal), source == "unknown"
    return AmbitionDraft(OWN, {"terms": sentence.rstrip(".!。")}, sentence, source=source, is_private=is_private)


def _keep_away(view: View, sense: Sense | None, draft: AmbitionDraft) -> None:
    if sense and sense.meaning.avoids and (other := draft.cast.get("other")):
        view.me.avoids = sorted({*view.me.avoids, str(other)})
        # Keeping away from somebody has no steps to take.
        next(it for it in view.world.ambitions_of(view.id) if it.want == draft.want).steps = []


def read_plainly(view: View, goal: str) -> Iterator[tuple[Sense, Cast]]:
    """A sense counts only if the whole goal is one of its sentences, and each slot names just one thing in the town."""
    sentence = goal.replace("’", "'").rstrip(".! ")
    for sense in senses(view):
        for template in sense.meaning.says:
            if template != "{terms}" and (found := _pattern(template).fullmatch(sentence)):
                roles = {role: _named(view, role, text) for role, text in found.groupdict().items()}
                if all(roles.values()) and all(roles.get(role, it) == it for role, it in sense.cast.items()):
                    yield sense, {role: value for role, value in roles.items() if value}


@lru_cache(maxsize=512)
def _pattern(template: str) -> re.Pattern[str]:
    parts, filled = [], set()
    for slot, choices, plain in re.findall(r"\{(\w+)[^}]*\}|\[([^\]]*)\]|(.)", template.rstrip(".")):
        if slot:
            parts.append(f"(?P={slot})" if slot in filled else f"(?P<{slot}>.+?)")
            filled.add(slot)
        else:
            parts.append(re.escape(plain) if plain else f"(?:{'|'.join(map(re.escape, choices.split('|')))})")
    return re.compile(_OPENING + "".join(parts), re.IGNORECASE)


def _named(view: View, role: str, text: str) -> str | float | None:
    town, bare = view.town, re.sub(r"^(?:the|my) ", "", text, flags=re.IGNORECASE).casefold()
    if role in ("other", "third"):
        return town.find(text)
    if role == "place":
        of_that_kind = [place.id for place in town.map.locations if place.known_kind == bare]
        place = town.map.find(text) or town.map.find(bare)
        return place.id if place else of_that_kind[0] if len(of_that_kind) == 1 else None
    if role == "office":
        # "President of the association" is the president of the residents' association.
        words = re.findall(r"\w+", bare)
        titles = {it.id: re.findall(r"\w+", it.title.casefold()) for it in view.config.offices}
        fitting = [it for it, title in titles.items() if words[:1] == title[:1] and set(words) <= set(title)]
        return fitting[0] if len(fitting) == 1 else None
    if role == "coins":
        money = view.config.money
        is_a_sum = re.fullmatch(rf"(?:{re.escape(money.symbol)})?{FIGURE}(?: {re.escape(money.unit or '')}s?)?", text)
        return figures_in(text)[0] if is_a_sum else None
    return literal(text) if role == "terms" else None
