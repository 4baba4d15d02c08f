"""Reads and writes a soul's front matter, and knows the other names that people give its keys."""

import json
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import yaml

from engine.errors import TownError, nearest
from engine.state.grammar.pronouns import pronouns_in
from engine.state.people import family
from engine.state.people.soul import MARKED, TRAITS, FrontMatter
from engine.state.people.voice import BASE_VOICES, voice_named
from engine.store.authored.souls.plain_english import NUMBER, number
from engine.text import one_line, shorten

MOST_NESTING = 20
_SPELLINGS = {
    "name": "full_name",
    "short_name": "shortname nickname nick first_name known_as called",
    "age": "aged years_old",
    "pronouns": "pronoun gender sex",
    "spouse": "wife husband married_to spouses",
    "partner": "girlfriend boyfriend fiance fiancee fiancé fiancée engaged_to partners",
    "parents": "parent mother father mum mom dad mothers fathers",
    "children": "child kids kid son sons daughter daughters",
    "siblings": "sibling brother brothers sister sisters twin",
    "relatives": "relative grandmother grandfather granddaughter grandson grandchildren aunt uncle niece nephew cousin",
    "goals": "goal",
    "secrets": "secret",
    "traits": "trait",
    "sayings": "saying catchphrase catchphrases",
    "look": "looks",
}
_KEYS = {spelling: key for key, spellings in _SPELLINGS.items() for spelling in (key, *spellings.split())}
_NOBODY = ("none", "no", "nobody", "n/a", "-", "0", "single", "unmarried")
_DASHES = r"(?:-{3,}|[—–]-*)"
_KEY_LINE = r"[^\W\d][\w -]{0,30}:(?:[ \t].*)?\n"
_ABOVE = r"\A(?:[ \t]*\n|#.*\n|(?><!--(?s:.*?)-->)[ \t]*\n|[^\n:]{1,80}\n(?:=+\n)?(?=\n*---\n[\w ]+:))*?"
_FENCED = re.compile(
    rf"{_ABOVE}[ \t]*(?P<whole>(?P<fence>{_DASHES}|\+\+\+|```ya?ml)\n(?P<block>(?s:.*?))"
    rf"^[ \t]*(?:{_DASHES}|\.\.\.|\+\+\+|```)$)",
    re.MULTILINE,
)
_UNOPENED = re.compile(
    rf"{_ABOVE}(?P<whole>(?P<fence>)(?P<block>{_KEY_LINE}(?:{_KEY_LINE}|[ \t#-].*\n|\n)*?){_DASHES}$)", re.MULTILINE
)
_UNCLOSED = re.compile(r"\A\s*---\n\s*\w+:")
_STRAY_KEY = re.compile(r"^(name|home|job|wage|coins|routine|traits|model|spouse|partner|owns):", re.I | re.MULTILINE)


@dataclass
class Front:
    prose: str
    block: str = ""
    """The front matter's text, padded with blank lines so that its line numbers are the file's."""
    typed: list[tuple[str, Any]] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)
    """Goals and secrets that were given as keys."""
    kept: list[tuple[str, str]] = field(default_factory=list)
    """The keys and values that go to the model as prose."""
    notes: list[str] = field(default_factory=list)


def front_of(text: str, file: str) -> Front:
    found = next(filter(_is_front_matter, (_FENCED.match(text), _UNOPENED.match(text))), None)
    if not found and _UNCLOSED.match(text):
        raise TownError(f"{file}, line 1: the front matter is never closed. Put a line with --- under its last key.")
    front = Front(text)
    if found:
        front.prose = text[: found.start("whole")] + text[found.end() :]
        front.block = "\n" * text.count("\n", 0, found.start("block")) + found["block"].expandtabs(2)
        front.typed = _pairs(front.block, found["fence"], file)
        for key, value in front.typed:
            _take(front, key, value)
    if stray := [key.casefold() for key in _STRAY_KEY.findall(front.prose) if key.casefold() not in front.values]:
        front.notes.append(
            f"its lines for {', '.join(dict.fromkeys(stray))} are only prose, which the rules do not read. "
            "To set them, put them at the top, between two lines of ---."
        )
    return front


def _is_front_matter(found: re.Match[str] | None) -> bool:
    """At the very top, any block between dashes counts. Lower down, it must have a known key."""
    if not found:
        return False
    keys = {key_called(key) for key in re.findall(r"^[\"']?([\w -]+)[\"']? *[:=]", found["block"], re.MULTILINE)}
    at_the_top = found["fence"] == "---" and not found.string[: found.start("whole")].strip()
    return at_the_top or bool(keys & FrontMatter.model_fields.keys())


def _pairs(block: str, fence: str, file: str) -> list[tuple[str, Any]]:
    """The block's keys and values, in order, including any key that stands twice."""
    try:
        if fence == "+++":
            block = json.dumps(tomllib.loads(block), default=str, ensure_ascii=False)
        depth = 0
        for event in yaml.parse(block, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent):
                raise yaml.YAMLError
            if depth > MOST_NESTING:
                raise RecursionError
        # Every value is read as text, and typed by the model: YAML's own guesses turn "no" into false.
        loader = yaml.BaseLoader(block)
        node = loader.get_single_node()
        if node is None:
            return []
        if isinstance(node, yaml.MappingNode):
            pairs = loader.construct_pairs(node, deep=True)
            return [(str(key), value) for key, value in pairs if value not in ("", "~", "null")]
        line, cause = node.start_mark.line + 1, "it has no keys"
    except tomllib.TOMLDecodeError as error:
        raise TownError(f'{file}: the front matter is not valid TOML ({error}). Write key = "value".') from error
    except RecursionError as error:
        raise TownError(f"{file}: its front matter is nested too deeply. Take out the lists within lists.") from error
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", "a value starts with *")
        line = mark.line + 1 if mark else 1
    fix = "Write each line as key: value, and put quotes round a value that holds a colon."
    raise TownError(f"{file}, line {line}: the front matter is not valid YAML ({cause}). {fix}")


def key_called(typed: str) -> str:
    key = re.sub(r"[\s-]+", "_", typed.strip().casefold())
    return _KEYS.get(key, key)


def _take(front: Front, typed: str, value: Any) -> None:
    key = key_called(typed)
    if key in ("family", "relationships", "relatives") and isinstance(value, dict):
        for one, other in value.items():
            is_reversed = isinstance(other, str) and key_called(other) in family.KEYS.values()
            _take(front, *((other, one) if is_reversed else (one, other)))
    elif key in family.KEYS.values():
        names = [name for name in _listed(value, r",|&|\band\b") if name.casefold() not in _NOBODY]
        front.values.setdefault(key, []).extend(name for name in names if not name.isdigit())
        front.kept += [(typed, ", ".join(names))] * bool(names)
    elif key in ("goals", "secrets"):
        front.lists.setdefault(key, []).extend(_listed(value, r"\n"))
    elif key == "traits":
        front.values.setdefault(key, {}).update(_traits(front, value))
    elif key == "pronouns":
        if not (known := pronouns_in(_words(value))):
            front.notes.append(
                f'{typed} is "{_words(value)[:60]}", which gives no pronouns. Add, say, pronouns: she/her.'
            )
        elif "pronoun" in typed.casefold() or key not in front.values:
            front.values[key] = _words(value)
        front.kept += [(typed, _words(value))] * (not known)
    elif key == "speaks" and not isinstance(value, list):
        # One line may as well be a list of languages, so it also stays part of the prose.
        front.kept.append((typed, _words(value)))
        front.values[key] = [shorten(one_line(_words(value)), 400)] if _words(value).strip() else []
    elif key == "voice":
        _take_voice(front, typed, _words(value))
    elif key in FrontMatter.model_fields:
        if front.values.get(key, value) != value:
            front.notes.append(f"{key} is given twice, and only the last counts. Remove one.")
        age = re.search(rf"(?<!-){NUMBER}(?:(?! ?(?:month|week|day))|$)", _words(value), re.I) if key == "age" else None
        front.values[key] = number(age[1]) if age else value
        front.kept += [(typed, _words(value))] * (key == "age")
    else:
        _keep(front, typed, _words(value), f'"{typed}" is not a key', nearest(key, [*FrontMatter.model_fields, *_KEYS]))


def _take_voice(front: Front, typed: str, words: str) -> None:
    """Words that name no voice may describe how the resident talks, so the model still gets them."""
    if named := voice_named(words):
        front.values["voice"] = ", ".join(filter(None, named))
        return
    front.kept.append((typed, words))
    meant = nearest(words.partition(",")[0], BASE_VOICES)
    fix = f'Did you mean "{meant}"?' if meant else f"Choose from {', '.join(BASE_VOICES)}."
    front.notes.append(
        f'voice is "{one_line(words)[:60]}", which names no voice, so it is kept as prose and a voice is cast. '
        f"{fix} You can add low or high, and slow or quick."
    )


def _traits(front: Front, raw: Any) -> dict[str, Any]:
    """A plain list of traits means that each is strong."""
    levels: dict[str, Any] = {}
    for part in raw if isinstance(raw, list) else [raw]:
        levels |= part if isinstance(part, dict) else dict.fromkeys(_listed(part, r",|\band\b"), MARKED)
    for name, level in levels.items():
        if name.strip().casefold() not in TRAITS:
            words = name if level == MARKED else f"{name} ({_words(level)})"
            _keep(front, "trait", words, f'"{name}" is not a trait', nearest(name, TRAITS))
    return {name.strip().casefold(): level for name, level in levels.items() if name.strip().casefold() in TRAITS}


def _keep(front: Front, key: str, words: str, what: str, meant: str | None) -> None:
    front.kept.append((key, words))
    guess = f' Did you mean "{meant}"?' if meant else ""
    front.notes.append(f"{one_line(what)} that the rules know, so it is kept as prose.{guess}")


def _listed(value: Any, separator: str) -> list[str]:
    parts = map(_words, value) if isinstance(value, list) else re.split(separator, _words(value, "\n"))
    return [one_line(part) for part in parts if part.strip()]


def _words(value: Any, line_break: str = " ") -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_words(inner)}" for key, inner in value.items())
    return ", ".join(map(_words, value)) if isinstance(value, list) else str(value).replace("\n", line_break)


class _AsText(yaml.SafeDumper):
    """Every value is read back as text, so none needs quotes to stay so."""

    yaml_implicit_resolvers: dict[Any, Any] = {}


def soul_text(pairs: Iterable[tuple[str, Any]], prose: str) -> str:
    blocks = []
    for key, value in pairs:
        text = yaml.load(json.dumps(value, default=str, ensure_ascii=False), yaml.BaseLoader)
        # Traits and looks go on one line, as people write them.
        inline = None if isinstance(text, dict) else False
        blocks.append(
            yaml.dump(
                {key: text}, None, _AsText, allow_unicode=True, sort_keys=False, default_flow_style=inline, width=1000
            )
        )
    return f"---\n{''.join(blocks)}---\n{prose.strip()}\n"
