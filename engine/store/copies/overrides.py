"""Sets keys such as talk.floor or souls.*.traits.nosy in the copy of a town that a fork or experiment runs."""

import re
import shutil
from collections.abc import Mapping, MutableMapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import tomlkit

from engine.errors import TownError, suggestion
from engine.state.people.soul import FrontMatter, Soul
from engine.state.town.config import TownConfig
from engine.store.authored.editing import editing_events, plain_text, remove_residents
from engine.store.authored.folder import TownFolder
from engine.store.authored.souls.front import Front, front_of, key_called, soul_text
from engine.store.authored.souls.reading import soul_from
from engine.store.mind_files.current_files import TITLES, read_notes
from engine.store.text_files import textfile
from engine.text import markdown_literal, one_line

_ONLY_AT_THE_FOUNDING = ("opening", "starts_at", "tick_minutes", "money.starting_coins")
SENTENCES = ("soul", "memory", "goal", "secret")
"""Each of these keys adds a sentence, or a list of them."""
_ONLY_ON_MOVING_IN = ("coins", "owns")
_KEPT = ", so it is kept as prose"


def with_dots(raw: Any) -> Any:
    """Flattens nested tables into dotted keys, as TOML reads an unquoted talk.floor as a table in a table."""
    if not isinstance(raw, dict):
        return raw
    flat: dict[str, Any] = {}
    for key, value in raw.items():
        inner = with_dots(value) if isinstance(value, dict) and value else None
        flat |= {f"{key}.{rest}": one for rest, one in inner.items()} if inner else {key: value}
    return flat


def override(root: Path, settings: Mapping[str, Any], *, begun: bool, other_keys: Sequence[str] = ()) -> None:
    """Applies dotted keys of town.toml and of souls. `other_keys` are also suggested for a misspelt key."""
    of_souls = {key: value for key, value in settings.items() if key.startswith("souls.")}
    of_the_town = {key: value for key, value in settings.items() if key not in of_souls}
    for key in of_the_town:
        if (first := key.partition(".")[0]) not in TownConfig.model_fields:
            known = ["souls", *other_keys, *TownConfig.model_fields]
            raise TownError(f'"{key}" is not a key that can be set. {suggestion(first, known)}')
        if begun and key.startswith(_ONLY_AT_THE_FOUNDING):
            raise TownError(f'"{key}" counts only at the founding, which is past. Use an intervention instead.')
    if of_the_town:
        config = tomlkit.parse(plain_text(root, "world/town.toml")).unwrap()
        for key, value in of_the_town.items():
            _put(config, key, value)
        textfile.replace_in(root, "world/town.toml", tomlkit.dumps(config))
    if of_souls:
        _override_souls(root, of_souls, begun)


def add_to_events(root: Path, section: str, entries: Sequence[Mapping[str, Any]]) -> None:
    if entries:
        with editing_events(root) as events:
            events[section] = [*events.get(section, ()), *entries]


def _put(table: Any, key: str, value: Any) -> None:
    *outer, last = key.split(".")
    for name in outer:
        table = table.setdefault(name, {})
        if not isinstance(table, MutableMapping):
            raise TownError(f'"{key}" cannot be set, since "{name}" is not a table of town.toml.')
    if value != {} or last not in table:
        table[last] = value


def _override_souls(root: Path, settings: Mapping[str, Any], begun: bool) -> None:
    town, absent = TownFolder(root).blueprint(), set[str]()
    souls = dict(town.souls)
    # What is set for one resident wins over what is set for all.
    for key, value in sorted(settings.items(), key=lambda setting: not setting[0].startswith("souls.*.")):
        _, who, *path = key.split(".")
        try:
            _require_settable(path, begun)
            for resident in list(souls) if who == "*" else [town.require(who)]:
                if path != ["absent"]:
                    souls[resident] = _change(root, souls[resident], path, value, begun)
                elif isinstance(value, bool):
                    (absent.add if value else absent.discard)(resident)
                else:
                    raise TownError(f"It is {value!r}. Write true or false.")
        except TownError as error:
            cause = re.sub(r"^agents/.*?/soul\.md(, line \d+)?: ", "", str(error))
            raise TownError(f'"{key}" cannot be set. {cause}') from error
    for resident in absent:
        shutil.rmtree(root / "agents" / resident)
    if absent and not begun:
        remove_residents(root, [name for resident in absent for name in (resident, souls[resident].name)])


def _require_settable(path: list[str], begun: bool) -> None:
    known = [*SENTENCES, "absent", *FrontMatter.model_fields]
    if not path:
        raise TownError("Name a resident or *, and then a key, as in souls.*.traits.nosy")
    if path[0] not in known:
        raise TownError(f'"{path[0]}" is not a key of a soul. {suggestion(path[0], known)}')
    if path[0] in (*SENTENCES, "absent") and path[1:]:
        raise TownError(f'"{path[0]}" has no keys under it. Remove "{path[1]}".')
    if begun and path[0] in _ONLY_ON_MOVING_IN:
        raise TownError("It counts only when a resident moves in, which is past. Use an intervention instead.")


def _change(root: Path, soul: Soul, path: list[str], value: Any, begun: bool) -> Soul:
    file = f"agents/{soul.id}/soul.md"
    front = front_of(plain_text(root, file), file)
    pairs, prose = front.typed if path[0] in SENTENCES else _with_key(front, path, value), front.prose.strip()
    for sentence in _sentences(value) if path[0] in SENTENCES else ():
        if path[0] == "soul":
            prose = _with_sentence(prose, sentence)
        elif path[0] != "memory":
            prose += f"\n\n## {path[0].title()}s\n\n- {sentence}"
        # A soul's goals are copied to goals.md only on moving in.
        if path[0] == "memory" or (path[0] == "goal" and begun):
            _note(root, soul.id, "memory.md" if path[0] == "memory" else "goals.md", sentence)
    changed = soul_from(soul.id, text := soul_text(pairs, prose), file)
    # In a person's own file a slip is kept as prose. Here it would make a condition that changes nothing.
    if slip := next((note for note in changed.notes if note not in soul.notes and _KEPT in note), None):
        raise TownError(slip.replace(_KEPT, ""))
    if changed != soul:
        textfile.replace_in(root, file, text)
    return changed


def _with_key(front: Front, path: list[str], value: Any) -> list[tuple[str, Any]]:
    key, others = path[0], [pair for pair in front.typed if key_called(pair[0]) != path[0]]
    if not path[1:]:
        return [*others, (key, value)]
    table = whole = {key: deepcopy(front.values.get(key, {}))}
    for name in path[:-1]:
        table = table.setdefault(name, {})
        if not isinstance(table, dict):
            raise TownError(f'"{name}" has no keys under it. Remove "{path[-1]}".')
    table[path[-1]] = value
    # Words such as "grumpy" are no trait to the rules, and so are not among the values, but the model reads them.
    worded = [words for kept, words in front.kept if kept == "trait"] if key == "traits" else []
    return [*others, (key, [whole[key], *worded] if worded else whole[key])]


def _sentences(value: Any) -> list[str]:
    """The sentences in a value. An empty one adds nothing, so that a grid can have a point without it."""
    sentences = value if isinstance(value, list) else [value]
    if not all(isinstance(sentence, str) for sentence in sentences):
        raise TownError(f"It is {value!r}. Write a sentence in quotes, or a list of them.")
    return [line for sentence in sentences if (line := one_line(sentence))]


def _with_sentence(prose: str, sentence: str) -> str:
    """Adds a sentence to the opening paragraph, since at the end it would join the list of secrets."""
    opening, gap, rest = prose.partition("\n\n")
    if "\n" in opening or not opening.endswith((".", "!", "?")):
        return f"{sentence}\n\n{prose}"
    return f"{opening} {sentence}{gap}{rest}"


def _note(root: Path, resident: str, name: str, sentence: str) -> None:
    """Adds a line to memory.md or goals.md as a person would, so that no night's rewrite removes it."""
    file = f"agents/{resident}/{name}"
    before = read_notes(root, file).text.rstrip() or f"{TITLES[name]}\n"
    textfile.replace_in(root, file, f"{before}\n- {markdown_literal(sentence)}\n")
