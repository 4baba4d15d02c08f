"""Puts a soul's front matter and prose together."""

import re
from functools import lru_cache

from engine.state.people.soul import ADULT_AGE, CHILD, FrontMatter, Soul
from engine.store.authored.souls import macros
from engine.store.authored.souls.front import Front, front_of
from engine.store.authored.souls.plain_english import PlainReader
from engine.store.authored.souls.sections import lists_in
from engine.store.text_files import parsing
from engine.store.text_files.validation import InvalidFile, validate
from engine.text import one_line, printable

_COMMENT = re.compile(r"<!--.*?(?:(-->)|\Z)", re.DOTALL)
_PUPILS = ("pupil", "schoolgirl", "schoolboy", "schoolchild", "child", "kid")


@lru_cache(maxsize=256)
def soul_from(resident: str, text: str, file: str) -> Soul:
    typed, faults = front_of(parsing.plain(text), file), []
    try:
        front = validate(FrontMatter, typed.values, typed.block, file)
    except InvalidFile as error:
        front, faults = error.rest or FrontMatter(), [str(error)]
    words = one_line(re.sub(r"[-_]", " ", resident)) or resident
    name = front.name or (words.title() if words.islower() else words)
    prose = _prose(typed, name)
    lists, plain = lists_in(prose), PlainReader(name, prose)
    typed.notes += [
        f'"{title}" names both goals and secrets, so what is under it is only prose. Give each its own heading.'
        for title in lists.unclear
    ]
    if lists.unknown and (lacking := [kind for kind, items in lists.items.items() if not items]):
        headings = " or ".join(f'"## {kind.title()}"' for kind in lacking)
        typed.notes.append(
            f'it has no {" or ".join(lacking)}, and the list under "{lists.unknown[0]}" is read only as prose. '
            f"If it holds any, head it {headings}. Its items may be in any language."
        )
    keys = plain.keys()
    if (
        isinstance(age := front.age, int)
        and isinstance(keys.get("age"), int)
        and (age < ADULT_AGE) != (keys["age"] < ADULT_AGE)
    ):
        typed.notes.append(f"age is {age}, which counts, but the prose seems to say {keys['age']}. Correct one.")
    stated = [key for key in front.model_fields_set if getattr(front, key) is not None]
    soul = Soul(
        resident,
        name,
        prose,
        tuple(lists.items["goals"]),
        tuple(lists.items["secrets"]),
        front,
        dict.fromkeys(stated, "stated"),
        callings=plain.callings,
        notes=tuple(f"{file}: {note}" for note in typed.notes),
    ).with_keys(keys, "plain")
    if _is_stated_a_pupil(front):
        soul = soul.with_keys({"age": CHILD}, "stated")
    if not prose:
        faults.append(f"{file}: it says nothing about this resident. Write a few sentences about who they are.")
    if faults:
        raise InvalidFile("\n".join(faults), soul)
    return soul


def _is_stated_a_pupil(front: FrontMatter) -> bool:
    callings = [(calling or "").casefold() for calling in (front.job, front.routine, front.role)]
    at_school = "student" in callings and any("school" in calling for calling in callings)
    return at_school or any(calling in _PUPILS for calling in callings)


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
