"""Puts a soul's front matter and prose together."""

import re
from functools import lru_cache

from engine.state.grammar.pronouns import THEY, pronouns_in
from engine.state.people.soul import ADULT_AGE, FrontMatter, Soul
from engine.store.authored.souls import macros
from engine.store.authored.souls.front import Front, front_of
from engine.store.authored.souls.person import Person
from engine.store.authored.souls.sections import lists_in
from engine.store.text_files import parsing
from engine.store.text_files.validation import InvalidFile, validate
from engine.text import one_line, printable

UNKNOWN = "unknown"
"""As an `age`, it says that an adult's age in the prose is somebody else's."""
_COMMENT = re.compile(r"<!--.*?(?:(-->)|\Z)", re.DOTALL)
_PUPILS = ("pupil", "schoolgirl", "schoolboy", "schoolchild", "child", "kid")


@lru_cache(maxsize=256)
def soul_from(resident: str, text: str, file: str) -> Soul:
    typed, faults = front_of(parsing.plain(text), file), []
    is_unknown = typed.values.get("age") == UNKNOWN
    values = typed.values | {"age": None} if is_unknown else typed.values
    try:
        front = validate(FrontMatter, values, typed.block, file)
    except InvalidFile as error:
        front, faults = error.rest or FrontMatter(), [str(error)]
    words = one_line(re.sub(r"[-_]", " ", resident)) or resident
    name = front.name or (words.title() if words.islower() else words)
    prose = _prose(typed, name)
    lists, person = lists_in(prose), Person(name, prose)
    typed.notes += [
        f'"{title}" names both goals and secrets, so what is under it is only prose. Give each its own heading.'
        for title in lists.unclear
    ]
    age = person.age if front.age is None else front.age
    if is_unknown and age is not None and age >= ADULT_AGE:
        age = None
    if person.age is not None and age is not None and (age < ADULT_AGE) != (person.age < ADULT_AGE):
        typed.notes.append(f"age is {age}, which counts, but the prose seems to say {person.age}. Correct one.")
    callings = [(calling or "").casefold() for calling in (front.job, front.routine, front.role)]
    at_school = "student" in callings and any("school" in calling for calling in callings)
    soul = Soul(
        resident,
        name,
        prose,
        tuple(lists.items["goals"]),
        tuple(lists.items["secrets"]),
        front,
        age=age,
        is_pupil=at_school or any(calling in _PUPILS for calling in callings) or person.is_pupil,
        is_retired=bool(front.pension) or "retired" in callings or (not front.job and person.is_retired),
        pronouns=pronouns_in(front.pronouns or "") or person.pronouns or THEY,
        callings=person.callings,
        notes=tuple(f"{file}: {note}" for note in typed.notes),
    )
    if not prose:
        faults.append(f"{file}: it says nothing about this resident. Write a few sentences about who they are.")
    if faults:
        raise InvalidFile("\n".join(faults), soul)
    return soul


def _prose(typed: Front, name: str) -> str:
    """The soul's prose, with whatever the front matter says that would otherwise never reach the model."""
    written = printable(_COMMENT.sub(lambda comment: "" if comment[1] else comment[0], typed.prose)).strip()
    kept = [
        one_line(f"{key.replace('_', ' ').capitalize()}: {words.rstrip('.')}.")
        for key, words in typed.kept
        if not re.search(rf"(?<!\w){re.escape(words)}(?!\w)", written, re.IGNORECASE)
    ]
    lists = [f"## {kind.title()}\n\n" + "\n".join(f"- {item}" for item in items) for kind, items in typed.lists.items()]
    whole = "\n\n".join(filter(None, (" ".join(kept), written, *lists)))
    prose, unknown = macros.resolved(whole, name)
    if prose != whole:
        typed.notes.append(
            f'it has the placeholders of a character card. {{{{char}}}} is read as "{name}", and {{{{user}}}} as '
            f'"{macros.STRANGER}".' + f" Left out: {', '.join(unknown)}." * bool(unknown)
        )
    return prose
