"""What each language has for instinct to say, from every lines/<language>.toml."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field

from engine.errors import suggestion
from engine.state.repertoire import Matters
from engine.state.town.blueprint import Blueprint
from engine.store.text_files import resources

ENGLISH = "english"
Lines = Annotated[list[str], Field(min_length=1)]


@dataclass(frozen=True, eq=False)
class Phrasebook:
    is_english: bool
    instruction: str
    """How a model is told to write."""
    fluent: str
    """How a capable model is told to speak, in a language that a small one cannot be asked for."""
    forms: dict[str, tuple[str, str, str]]
    """Each way to refer to a person: as somebody else, as the speaker, and as the listener."""
    parents: dict[str, str]
    """What a parent is called by their child, by their pronoun."""
    lines: dict[str, list[str]]
    manners: dict[str, dict[str, list[str]]]
    matters: Matters
    translated: frozenset[str]
    """The topics that a language other than English has lines for."""

    def needs_subtitles(self, *, is_capable: bool) -> bool:
        """Whether a model is asked to speak something other than English."""
        return not self.is_english and (is_capable or not self.fluent)


class _LinesFile(BaseModel, extra="forbid"):
    instruction: str = ""
    fluent: str = ""
    forms: dict[str, tuple[str, str, str]] = {}
    parents: dict[str, str] = {}
    lines: dict[str, Lines] = {}
    manners: dict[str, dict[str, Lines]] = {}
    matters: Matters = {}


@resources.cached
def languages() -> dict[str, _LinesFile]:
    """All the files of each language, as one."""
    books: dict[str, _LinesFile] = {}
    for file, part in resources.tables("lines/*.toml", _LinesFile):
        book = books.setdefault(file.stem.casefold(), _LinesFile())
        book.instruction, book.fluent = part.instruction or book.instruction, part.fluent or book.fluent
        book.forms |= part.forms
        book.parents |= part.parents
        book.lines |= part.lines
        book.matters |= part.matters
        for manner, lines in part.manners.items():
            book.manners.setdefault(manner, {}).update(lines)
    return books


@resources.cached
def phrasebook(language: str) -> Phrasebook:
    """A model can be asked for any language. Instinct speaks English where it has no lines of its own."""
    english, own = languages()[ENGLISH], languages().get(language.casefold(), _LinesFile())
    borrowed = {topic: lines for topic, lines in english.lines.items() if topic.split(".")[0] not in own.lines}
    return Phrasebook(
        own is english,
        own.instruction or language.title(),
        own.fluent,
        english.forms | own.forms,
        english.parents | own.parents,
        borrowed | own.lines,
        own.manners if own.lines else english.manners,
        own.matters if own.lines else english.matters,
        frozenset(own.lines if own is not english else ()),
    )


def language_notes(language: str) -> list[str]:
    """What to tell the user if instinct has no lines in a town's language."""
    if language.casefold() in languages():
        return []
    mend = suggestion(language, languages()).replace("Choose from", "It has lines in")
    return [f'world/town.toml: this town needs a model to speak "{language}". Instinct speaks English. {mend}']


def told_in(town: Blueprint) -> str:
    """The language of the narrator and the Chronicle, or "" for English. A Hinglish town is narrated in English."""
    return town.config.language if phrasebook(town.config.language).needs_subtitles(is_capable=False) else ""
