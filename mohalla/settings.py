"""Settings come from the environment, and otherwise from .env."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.errors import TownError
from engine.llm.settings import ModelSettings
from engine.llm.switchboard import Switchboard
from mohalla import env_file, folder_env
from mohalla.locations import CHECKOUT, is_installed

OWN_FILE = "MOHALLA_ENV_FILE"


class Settings(ModelSettings, BaseSettings):
    model_config = SettingsConfigDict(
        env_ignore_empty=True, enable_decoding=False, extra="ignore", str_strip_whitespace=True
    )

    spread_allowance: bool = False
    serial_port: str = ""


def load_settings(**overrides: Any) -> Settings:
    """Loads the settings. An override whose value is None is ignored."""
    given = {name: value for name, value in overrides.items() if value is not None}
    own = env_file.read(users_file(), Settings.model_fields)
    for name, value in own.values.items():
        # The Hugging Face client and the art cache read only the environment.
        if name.startswith(("hf_", "mohalla_home")):
            os.environ.setdefault(name.upper(), value)
    if "mohalla_home" in own.values:
        # Pin the file. Otherwise a later load, or a worker's, would look in the new home and miss this file's cap.
        os.environ[OWN_FILE] = str(own.path)
    values = {name: value for name, value in own.values.items() if not os.environ.get(name.upper())}
    settings = _validated(values, own.path, given)
    if path := folders_file():
        settings = _under_the_folder(settings, values, path, given, own.path)
    settings.notices[:0] = own.notices
    settings._cap_in_doubt = own.cap_in_doubt or settings.cap_in_doubt or _misspelt_cap_in_the_environment(settings)
    return settings


def _under_the_folder(
    users: Settings, values: dict[str, str], path: Path, given: dict[str, Any], own: Path
) -> Settings:
    if not path.resolve().is_relative_to(path.parent.resolve()):
        users.notices.append(f"{path}: it is a link to a file outside its folder, so it is not read.")
        return users
    file = env_file.read(path, Settings.model_fields)
    allowed = folder_env.allowed_from(file, users)
    settings = _validated(values | allowed.values, path, given)
    settings.notices.extend(
        [*file.notices, *(f"{notice} Your own settings go in {own}." for notice in allowed.notices)]
    )
    settings._cap_in_doubt = file.cap_in_doubt
    settings._named_by_the_folder = frozenset(allowed.values.keys() - given.keys())
    if settings.llm_primary == users.llm_primary:
        settings._named_by_the_folder -= {"llm_primary"}
    if raised := {cap: getattr(settings, cap) for cap in env_file.CAPS if getattr(settings, cap) > getattr(users, cap)}:
        settings._with_folders_key = dict.fromkeys(allowed.own_keys, raised)
        for cap in raised:
            setattr(settings, cap, getattr(users, cap))
            if settings.llm_primary not in allowed.own_keys:
                settings.notices.append(f"{path}: it can raise {cap.upper()} only on a key that it holds.")
    return settings


def _validated(from_file: dict[str, Any], path: Path, given: dict[str, Any]) -> Settings:
    try:
        return Settings(**(from_file | given))
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        where = "" if name in given else f"{path}: " if name in from_file else "In the environment, "
        shown = "The backend" if name == "llm_primary" and name in given else name.upper()
        if name.endswith("_price"):
            fix = "Give the dollars for a million tokens read and written, as in 0.30,2.50."
            raise TownError(f"{where}{shown} is not a price. {fix}") from error
        raise TownError(f"{where}{shown} is {problem['input']!r}. {problem['msg']}.") from error


def _misspelt_cap_in_the_environment(settings: Settings) -> str:
    for name in os.environ:
        meant = name.upper().startswith("DAILY_CAP") and env_file.likely_meant(name, Settings.model_fields)
        if meant and meant not in settings.model_fields_set and meant != name.lower():
            settings.notices.append(f"In the environment, {name} is not a setting. Did you mean {meant.upper()}?")
            return settings.notices[-1]
    return ""


async def connect(llm: str | None, tell: Callable[[str], None]) -> Switchboard:
    """Connects to the models for a command that runs no town. It does not wait for a backend that is down."""
    models = Switchboard(load_settings(llm_primary=llm, llm_when_down="instinct"), tell)
    await models.start()
    if models.settings.llm_primary != "auto":
        models.require_backend()
    return models


def users_file() -> Path:
    """The .env that is the user's own: one that the environment names, the checkout's, or the one in MOHALLA_HOME."""
    if named := os.environ.get(OWN_FILE):
        return Path(named).expanduser().resolve()
    home = Path(os.environ.get("MOHALLA_HOME") or ModelSettings().mohalla_home).expanduser().resolve()
    is_at_home = Path.cwd() == home and (home / ".env").is_file()
    return ((home if is_installed() or is_at_home else CHECKOUT) / ".env").resolve()


def folders_file() -> Path | None:
    """The current folder's .env, unless it is the user's own. It may have come with a download."""
    path = Path(".env")
    return path if path.is_file() and path.resolve() != users_file() else None
