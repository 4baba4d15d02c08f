"""Keys such as souls.rohan.coins and souls.*.traits.nosy, applied to a copy of a town."""

import re
import shutil
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from engine.errors import TownError, suggestion
from engine.state.people.soul import FrontMatter, Soul
from engine.store.authored.folder import MAX_SOUL_BYTES, TownFolder
from engine.store.authored.recasting import write_out
from engine.store.authored.souls.front import Front, front_of, key_called
from engine.store.authored.souls.reading import soul_from
from engine.store.authored.souls.writing import soul_text
from engine.store.mind_files.minds import TITLES, read_notes
from engine.store.text_files import parsing, textfile
from engine.text import markdown_literal, one_line

SENTENCES = ("soul", "memory", "goal", "secret")
"""Each of these keys adds a sentence, or a list of them."""
_ONLY_ON_MOVING_IN = ("coins", "owns")
_KEPT = ", so it is kept as prose"


def tune_souls(root: Path, settings: Mapping[str, Any], *, begun: bool) -> None:
    if not settings:
        return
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
        write_out(root, [name for resident in absent for name in (resident, souls[resident].name)])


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
    front = front_of(parsing.plain(textfile.read_in(root, file, MAX_SOUL_BYTES).text), file)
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
    """An empty one adds nothing, so that a grid can have a point without it."""
    sentences = value if isinstance(value, list) else [value]
    if not all(isinstance(sentence, str) for sentence in sentences):
        raise TownError(f"It is {value!r}. Write a sentence in quotes, or a list of them.")
    return [line for sentence in sentences if (line := one_line(sentence))]


def _with_sentence(prose: str, sentence: str) -> str:
    """After the opening paragraph, since at the end it would join the list of secrets."""
    opening, gap, rest = prose.partition("\n\n")
    if "\n" in opening or not opening.endswith((".", "!", "?")):
        return f"{sentence}\n\n{prose}"
    return f"{opening} {sentence}{gap}{rest}"


def _note(root: Path, resident: str, name: str, sentence: str) -> None:
    """As a person's own line, which no night's rewrite takes away."""
    file = f"agents/{resident}/{name}"
    before = read_notes(root, file).text.rstrip() or f"{TITLES[name]}\n"
    textfile.replace_in(root, file, f"{before}\n- {markdown_literal(sentence)}\n")
