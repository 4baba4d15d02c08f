"""Reads a .env file, and warns of each line that would otherwise be silently ignored."""

import io
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from dotenv.parser import parse_stream

from engine.errors import TownError
from engine.store.text_files import textfile

MAX_ENV_BYTES = 100_000
CAPS = ("daily_cap_usd", "daily_cap_tokens")
_NAME = re.compile(r"\s*(?:export\s+|set\s+|\$env:)?([\w-]*)")
_LIKE_A_CAP = re.compile(r"(?:^|_)(?:cap|budget|spend\w*)(?:_|$)|daily_?(?:cap|limit|usd)")
# The names that other programs use for our settings.
_ALSO_KNOWN_AS = {"google_api_key": "gemini_api_key", "openai_api_base": "openai_base_url", "llm": "llm_primary"}


@dataclass
class EnvFile:
    path: Path
    values: dict[str, str] = field(default_factory=dict)
    """The settings, by lower-case name. Those that begin with HF_ are for the Hugging Face client."""
    notices: list[str] = field(default_factory=list)
    cap_in_doubt: str = ""


def read(path: Path, known: Collection[str]) -> EnvFile:
    """Reads the file. Other programs may share it, so a name that resembles none of the `known` gets no warning."""
    file, doubts = EnvFile(path), dict[str, str]()
    for line in parse_stream(io.StringIO(textfile.read(path, str(path), MAX_ENV_BYTES).text)):
        typed = line.original.string
        # The parser counts the blank lines before a setting as part of it.
        where = f"{path}, line {line.original.line + typed[: len(typed) - len(typed.lstrip())].count(chr(10))}"
        # Only the name is ever shown: the rest may be a key.
        name = next(iter(_NAME.findall(typed)), "")
        meant = likely_meant(name, known)
        if line.error:
            raise TownError(f"{where}: it cannot be read. Write it as {(meant or 'name').upper()}=value.")
        key = (line.key or "").lower()
        if line.value is not None and (key in known or key.startswith("hf_")):
            file.values |= {key: line.value} if line.value else {}
        elif key and meant:
            problem = 'has no "=", so it is ignored' if line.value is None else "is not a setting, so it is ignored"
            file.notices.append(f"{where}: {name} {problem}. Did you mean {meant.upper()}=value?")
            doubts[meant] = file.notices[-1]
    file.cap_in_doubt = next((doubts[cap] for cap in CAPS if cap in doubts and cap not in file.values), "")
    return file


def likely_meant(name: str, known: Collection[str]) -> str | None:
    name = name.lower().replace("-", "_")
    if name in known:
        return name
    if _LIKE_A_CAP.search(name) and re.search("daily|day|usd|^cap$|^budget$|spend", name):
        return CAPS["token" in name]
    if name.startswith("hf_"):
        return None
    return _ALSO_KNOWN_AS.get(name) or next(iter(get_close_matches(name, known, n=1, cutoff=0.85)), None)
