"""A town's moves, kinds of ambition and occasions, read and checked. An error names its file, line and fix."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from engine.errors import TownError, suggestion
from engine.placeholders import placeholders
from engine.rules.effect import Effect
from engine.rules.formulas import FormulaError, Reader, Run
from engine.rules.scope import ROLES, Scope
from engine.state import repertoire as tables
from engine.state.basics.features import NEEDS
from engine.state.places.place_kinds import KINDS
from engine.state.town.blueprint import Blueprint
from engine.state.town.suiting import suited

Names = Mapping[str, Mapping[str, str]]
Roles = tuple[tuple[str, Run], ...]
CONDITIONS, CONSEQUENCES = ("achieved", "failed", "abandoned", "at_deadline"), ("if_achieved", "if_failed")
AMBITION_ROLES = [role for role in ROLES if role not in ("time", "item")]
SPOKEN_SLOTS = ("actor", "other", "past", *(side for side in tables.SIDES if side not in ROLES))
SOMETHING_AT_STAKE = 3
"""The least drama of a move that is more than a pleasantry."""
_ANYBODYS = ("outside",)
_ROMANTIC = ("couple", "spouse", "win_heart")
"""The kinds of bond and of ambition that make a move romantic, whatever its table says."""


@dataclass(frozen=True)
class MovePart:
    """A move, or one of its answers."""

    mark: str
    table: tables.MovePartTable
    when: tuple[Run, ...]
    appeal: Run
    effects: tuple[Run, ...]
    tells_fact: bool
    """Whether its words hold the move's fact. Then the speaker must know it, and the hearers learn it."""


@dataclass(frozen=True)
class AtWill:
    roles: Roles
    when: tuple[Run, ...]


@dataclass(frozen=True)
class Move:
    name: str
    table: tables.MoveTable
    built_in: bool
    at_a_glance: tuple[Run, ...]
    """The conditions that need no roles, which rule most moves out cheaply."""
    roles: Roles
    step: MovePart
    answers: dict[str, MovePart]
    at_will: AtWill | None
    is_romantic: bool
    """Whether its table or any of its effects makes it romantic."""
    is_an_outing: bool
    """Whether any of its effects puts the two people alone together."""

    @property
    def is_light(self) -> bool:
        """Whether it is a pleasantry, such as a compliment, and neither a reply nor of any drama."""
        table = self.table
        return table.drama < SOMETHING_AT_STAKE and not (self.alone or table.only_in_reply or table.cue)

    @cached_property
    def alone(self) -> bool:
        return self.table.toward == "nobody"


@dataclass(frozen=True)
class Origin:
    table: tables.Origin
    roles: Roles
    when: tuple[Run, ...]
    appeal: Run


@dataclass(frozen=True)
class AmbitionKind:
    name: str
    table: tables.AmbitionTable
    guesses: Roles
    steps: tuple[Run, ...]
    origins: tuple[Origin, ...]
    more_days: Run


@dataclass
class Repertoire:
    names: Names
    moves: dict[str, Move] = field(default_factory=dict)
    kinds: dict[str, AmbitionKind] = field(default_factory=dict)
    occasions: dict[str, tables.OccasionTable] = field(default_factory=dict)
    strangers: tables.Strangers = field(default_factory=tables.Strangers)
    _read: dict[tuple[str, bool], Run] = field(default_factory=dict)
    _openers: dict[tuple[frozenset[str], str], list[Move]] = field(default_factory=dict)

    def openers(self, settings: frozenset[str], answered: str) -> list[Move]:
        """The moves towards somebody that suit one of `settings`, after the "move.answer" just given, if any."""
        if (settings, answered) not in self._openers:
            self._openers[settings, answered] = [
                move
                for move in self.moves.values()
                if (table := move.table).setting in settings and not (move.alone or table.cue)
                if answered in table.replies_to or not table.only_in_reply
            ]
        return self._openers[settings, answered]

    def on_cue(self, cue: str) -> list[Move]:
        return [move for move in self.moves.values() if cue in move.table.cue]

    def loose(self, source: str, *, effect: bool = False) -> Run:
        """Reads a formula that is in no table. It gives None if somebody or something that it names has gone."""
        if (source, effect) not in self._read:
            reader = Reader(ROLES, self.names)
            try:
                run = reader.effect(source)[0] if effect else reader.formula(source).run
            except FormulaError:
                run = _void
            self._read[source, effect] = run
        return self._read[source, effect]

    def effects(self, sources: Sequence[str], scope: Scope) -> list[Effect]:
        """The effects that some loose formulas give. One that names what is not there is left out."""
        return [effect for source in sources if (effect := self.loose(source, effect=True)(scope))]


def _void(scope: object) -> None:
    return None


@dataclass
class Proofreader:
    """Reads the formulas of one table of a file, and collects what is wrong with them."""

    file: str
    text: str
    title: str
    names: Names
    faults: list[str]
    roles: Collection[str] = ()
    met: list[tuple[Any, dict[str, str]]] = field(default_factory=list)
    """The class of each effect that has been read, with its arguments as they were written."""

    @contextmanager
    def at(self, source: str) -> Iterator[Reader]:
        try:
            yield Reader(self.roles, self.names)
        except (FormulaError, RecursionError) as fault:
            start = max(0, self.text.find(self.title))
            found = self.text.find(source[:60].partition('"')[0], start)
            line = self.text.count("\n", 0, start if found < 0 else found) + 1
            cause = fault if isinstance(fault, FormulaError) else "it is nested too deeply. Simplify it."
            self.faults.append(f"{self.file}{f', line {line}' if self.text else ''}: in “{source[:80]}”, {cause}")

    def formula(self, source: str, kind: str | None = None) -> Run:
        with self.at(source) as reader:
            return reader.formula(source, kind).run
        return _void

    def effects(self, sources: Sequence[str], consenting: Collection[str] | None = None) -> tuple[Run, ...]:
        made = []
        for source in sources:
            with self.at(source) as reader:
                make, effect, written = reader.effect(source)
                for bound in (written[name] for name in effect.binds if name in written and consenting is not None):
                    if consenting is not None and bound not in (*consenting, *_ANYBODYS):
                        raise FormulaError(
                            f"it binds {bound}, whose turn this is not. Put it under an answer of theirs."
                        )
                made.append(make)
                self.met.append((effect, written))
        return tuple(made)

    def texts(self, texts: Sequence[str | None], *extra: str) -> None:
        for text in filter(None, texts):
            with self.at(text) as reader:
                reader.text(text, *extra)

    def among(self, words: Sequence[str], known: Collection[str], what: str) -> None:
        for word in words:
            with self.at(word):
                if word not in known:
                    raise FormulaError(f"it is not {what}. {suggestion(word, known)}")

    def fill(self, roles: Mapping[str, str]) -> Roles:
        """Reads the formula for each role, which may use the roles above it."""
        found = []
        self.among(list(roles), [role for role in ROLES if role not in self.roles], "a role that can be filled here")
        for role, source in roles.items():
            if role in ROLES:
                found.append((role, self.formula(source, ROLES[role])))
                self.roles = (*self.roles, role)
        return tuple(found)

    def endings(self, endings: tables.Endings) -> None:
        for source in filter(None, (getattr(endings, name) for name in CONDITIONS)):
            self.formula(source)
        self.effects([*endings.if_achieved, *endings.if_failed])


_read: WeakKeyDictionary[Blueprint, Repertoire] = WeakKeyDictionary()


def repertoire_of(town: Blueprint) -> Repertoire:
    """The town's moves and kinds of ambition. Raises one TownError that lists every error in them."""
    if (known := _read.get(town)) is None:
        known = _read[town] = _assemble(town)
    return known


def _assemble(town: Blueprint) -> Repertoire:
    kinds = tuple(name for file in town.repertoire for name in file.tables.ambitions)
    places = town.map.places.values()
    names = {
        "kind of ambition": {name.casefold(): name for name in kinds},
        "person": {name.casefold(): soul.id for soul in town.souls.values() for name in (soul.name, soul.id)},
        "place": {name.casefold(): place.id for place in places for name in (place.name, place.id)},
        "occasion": {name: name for file in town.repertoire for name in file.tables.occasions},
        "office": {office.id.casefold(): office.id for office in town.config.offices},
    }
    whole, faults = Repertoire(names), list[str]()
    for written in town.repertoire:
        file = _suited(written, town.has)
        moves, ambitions, found = _built_in(file, kinds) if file.built_in else _read_file(file, names)
        # An author's errors are found even in what this world leaves out.
        found = found if file.built_in or file.tables == written.tables else _read_file(written, names)[2]
        whole.moves |= moves
        whole.kinds |= ambitions
        whole.occasions |= file.tables.occasions
        if strangers := file.tables.strangers:
            stated = dict(strangers) | {"ties": {tie: causes for tie, causes in strangers.ties.items() if causes}}
            whole.strangers = whole.strangers.model_copy(update={key: it for key, it in stated.items() if it})
        faults += found
    every_move = {name: table for file in town.repertoire for name, table in file.tables.moves.items()}
    marks = [f"{name}.{answer}" for name, table in every_move.items() for answer in table.answers]
    cues = sorted({cue for table in every_move.values() for cue in table.cue})
    for file in town.repertoire:
        for name, table in file.tables.moves.items():
            Proofreader(file.file, file.text, f"moves.{name}", names, faults).among(
                table.replies_to, marks, "an answer"
            )
        for name, occasion in file.tables.occasions.items():
            _proofread_occasion(occasion, cues, Proofreader(file.file, file.text, f"occasions.{name}", names, faults))
        for matter, sides in file.tables.matters.items():
            used = [it.name for lines in sides.values() for line in lines for it in placeholders(line)]
            given = [*(it.name for it in placeholders(matter)), "me", "other"]
            Proofreader(file.file, file.text, matter, names, faults).among(used, given, "a placeholder of this matter")
    _proofread_the_town(town, whole, faults)
    if faults:
        raise TownError("\n".join(faults))
    return whole


@lru_cache(maxsize=128)
def _suited(file: tables.RepertoireFile, met: frozenset[str]) -> tables.RepertoireFile:
    return replace(file, tables=suited(file.tables, met))


@lru_cache(maxsize=64)
def _built_in(
    file: tables.RepertoireFile, kinds: tuple[str, ...]
) -> tuple[dict[str, Move], dict[str, AmbitionKind], list[str]]:
    return _read_file(file, {"kind of ambition": {name.casefold(): name for name in kinds}})


def _read_file(file: tables.RepertoireFile, names: Names) -> tuple[dict[str, Move], dict[str, AmbitionKind], list[str]]:
    faults: list[str] = []
    moves = {
        name: _move(name, table, file.built_in, Proofreader(file.file, file.text, f"moves.{name}", names, faults))
        for name, table in file.tables.moves.items()
    }
    kinds = {
        name: _kind(name, table, Proofreader(file.file, file.text, f"ambitions.{name}", names, faults))
        for name, table in file.tables.ambitions.items()
    }
    return moves, kinds, faults


def _move(name: str, table: tables.MoveTable, built_in: bool, reading: Proofreader) -> Move:
    alone = table.toward == "nobody"
    people = reading.roles = ("actor",) if alone else ("actor", "other")
    for dotted in (word for word in (name, *table.answers) if "." in word or "/" in word):
        reading.among([dotted], [dotted.replace(".", "_").replace("/", "_")], "a name that a move or answer can have")
    reading.among(table.serves, list(reading.names["kind of ambition"].values()), "a kind of ambition")
    roles = reading.fill(table.roles)
    glance, rest = list[Run](), list[Run]()
    for source in table.when:
        with reading.at(source) as reader:
            run = reader.formula(source).run
            (glance if reader.used <= set(people) else rest).append(run)
    step = _step(name, table, tuple(rest), reading, ["actor"])
    answers = {
        key: _step(f"{name}.{key}", answer, tuple(map(reading.formula, answer.when)), reading, people)
        for key, answer in table.answers.items()
    }
    if step.tells_fact and not alone:
        # Whoever hears an answer has just heard the fact, so to name it again tells nobody anything.
        answers = {key: replace(answer, tells_fact=False) for key, answer in answers.items()}
    for _, written in reading.met:
        reading.among(
            [written["occasion"].strip("'")] if "occasion" in written and not built_in else [],
            reading.names.get("occasion", ()),
            "an occasion",
        )
    romantic = table.romantic or any(written.get("kind", "").strip("'") in _ROMANTIC for _, written in reading.met)
    outing = any(it.brings_together and set(it.brings_together) <= written.keys() for it, written in reading.met)
    return Move(name, table, built_in, tuple(glance), roles, step, answers, _at_will(table, reading), romantic, outing)


def _at_will(table: tables.MoveTable, reading: Proofreader) -> AtWill | None:
    if table.at_will is None or table.toward == "nobody":
        return None
    reading.roles = ("actor", "other")
    left = [role for role in table.roles if role not in table.at_will.roles]
    reading.among(left, ("coins", "terms", "place", "time", "third"), "a role that at_will can leave to the speaker")
    return AtWill(reading.fill(table.at_will.roles), tuple(map(reading.formula, table.at_will.when)))


def _step(
    mark: str, table: tables.MovePartTable, when: tuple[Run, ...], reading: Proofreader, turns: Collection[str]
) -> MovePart:
    reading.texts([table.phrase, table.told, *table.headlines])
    reading.texts(table.lines, *SPOKEN_SLOTS)
    spoken = " ".join([table.told, *table.lines, *table.headlines])
    tells_fact = any(placeholder.name in ("fact", "story") for placeholder in placeholders(spoken))
    return MovePart(
        mark, table, when, reading.formula(table.appeal, "number"), reading.effects(table.effects, turns), tells_fact
    )


def _kind(name: str, table: tables.AmbitionTable, reading: Proofreader) -> AmbitionKind:
    reading.among(table.needs, [*AMBITION_ROLES[1:], *NEEDS], "a role of an ambition, or something that a world has")
    reading.among([*filter(None, [table.rivals_over])], AMBITION_ROLES[1:], "a role of an ambition")
    reading.roles = ("actor", *table.roles)
    reading.texts([*table.wants, table.stake, table.question, *(step.text for step in table.steps)], "deadline")
    reading.texts(table.pleas, *SPOKEN_SLOTS)
    reading.roles = AMBITION_ROLES
    reading.endings(table)
    more_days = reading.formula(table.more_days or "0", "number")
    steps = tuple(reading.formula(step.done) for step in table.steps)
    reading.among(list(table.guesses), AMBITION_ROLES[1:], "a role of an ambition")
    guesses = tuple((role, reading.formula(source, ROLES.get(role))) for role, source in table.guesses.items())
    origins = []
    for origin in table.arises:
        reading.roles = ("actor",)
        roles = reading.fill(origin.roles)
        reading.texts([*origin.wants, origin.stake], "deadline")
        reading.effects(origin.if_achieved)
        when = tuple(map(reading.formula, origin.when))
        origins.append(Origin(origin, roles, when, reading.formula(origin.appeal, "number")))
    return AmbitionKind(name, table, guesses, steps, tuple(origins), more_days)


def _proofread_occasion(table: tables.OccasionTable, cues: list[str], reading: Proofreader) -> None:
    reading.roles = ("actor", "other", "third", "place", "office")
    reading.texts([table.title])
    reading.formula(table.comes, "number")
    reading.effects([*table.if_absent, *table.if_nobody_comes])
    reading.among([part.cue for part in table.scene], cues, "the cue of any move")
    reading.among(table.places, list(KINDS), "a kind of place")


def _proofread_the_town(town: Blueprint, whole: Repertoire, faults: list[str]) -> None:
    """Checks the formulas in souls, incidents and meetings."""

    def reading(file: str, title: str, roles: Collection[str]) -> Proofreader:
        return Proofreader(file, town.texts.get(file, ""), title, whole.names, faults, roles)

    kinds = {name: table for file in town.repertoire for name, table in file.tables.ambitions.items()}
    for soul in town.souls.values():
        for aim in soul.front.ambitions:
            given = [role for role in AMBITION_ROLES if getattr(aim, "secret_of" if role == "fact" else role, None)]
            needs = kinds[aim.kind].roles if aim.kind in kinds else ()
            front = reading(f"agents/{soul.id}/soul.md", "ambitions", ["actor", *given, *needs])
            front.among([aim.kind], kinds, "a kind of ambition")
            front.endings(aim)
            front.texts([aim.want, aim.stake, aim.question], "deadline")
            front.texts(aim.pleas, *SPOKEN_SLOTS)
    for incident in town.calendar.incidents:
        card = reading("world/events.json", incident.name, ("actor", "other", "fact"))
        card.effects(incident.effects)
        for source in incident.when:
            card.formula(source)
    for mishap in town.config.money.mishaps:
        for source in mishap.when:
            reading("world/town.toml", mishap.what, ("actor",)).formula(source)
    for occasion in town.calendar.calendar:
        reading("world/events.json", occasion.name, ()).effects(occasion.meeting.motion if occasion.meeting else ())
