"""Settings come from the environment, and otherwise from .env."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dotenv.parser import parse_stream
from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.errors import TownError
from engine.llm.settings import ModelSettings
from engine.llm.switchboard import Switchboard
from engine.store import textfile
from mohalla.locations import CHECKOUT, is_installed

MAX_ENV_BYTES = 100_000


class Settings(ModelSettings, BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True, extra="ignore", str_strip_whitespace=True)

    spread_allowance: bool = False
    serial_port: str = ""


def load_settings(**overrides: Any) -> Settings:
    """An override that is None is not given."""
    from_file: dict[str, Any] = {
        name.lower(): value for name, value in _dotenv().items() if not os.environ.get(name.upper())
    }
    given = {name: value for name, value in overrides.items() if value is not None}
    try:
        return Settings(**(from_file | given))
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        where = "" if name in given else f"{settings_file()}: " if name in from_file else "In the environment, "
        shown = "The backend" if name == "llm_primary" and name in given else name.upper()
        raise TownError(f"{where}{shown} is {fault['input']!r}. {fault['msg']}.") from error


async def connect(llm: str | None, tell: Callable[[str], None]) -> Switchboard:
    """Models for a command that runs no town. It does not wait for a backend that is down."""
    models = Switchboard(load_settings(llm_primary=llm, llm_when_down="instinct"), tell)
    await models.start()
    if models.settings.llm_primary != "auto":
        await models.insist(tell)
    return models


def settings_file() -> Path:
    """Only one is read, and never a town's own: a stranger's file must not send your key to another address."""
    home = Path(os.environ.get("MOHALLA_HOME") or ModelSettings().mohalla_home).expanduser()
    return Path(".env") if Path(".env").is_file() else (home if is_installed() else CHECKOUT) / ".env"


def _dotenv() -> dict[str, str]:
    path = settings_file()
    values = {}
    for line in parse_stream(io.StringIO(textfile.read(path, str(path), MAX_ENV_BYTES).text)):
        if line.error:
            raise TownError(f"{path}, line {line.original.line}: it cannot be read. Write it as NAME=value.")
        if line.key and line.value:
            values[line.key] = line.value
            # The hub's client and the art's cache look only at the environment.
            if line.key.startswith(("HF_", "MOHALLA_HOME")):
                os.environ.setdefault(line.key, line.value)
    return values
