"""The settings for reaching models. Each field is the setting of the same name in capitals."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from platformdirs import user_data_path
from pydantic import BaseModel, BeforeValidator, Field, PrivateAttr, SecretStr, model_validator

Provider = Literal["ollama", "embedded", "gemini", "openrouter", "openai", "azure", "offline"]
PROVIDERS: tuple[Provider, ...] = get_args(Provider)
_AnyCase = BeforeValidator(lambda value: value.strip().casefold() if isinstance(value, str) else value)
NO_KEY = SecretStr("")
_Commas = BeforeValidator(lambda value: re.findall(r"[^\s,;$]+", value.casefold()) if isinstance(value, str) else value)
_Dollars = Annotated[float, Field(ge=0, le=100_000)]
_Price = Annotated[tuple[_Dollars, _Dollars] | None, _Commas]
"""Dollars for a million tokens read, and for a million written."""
ROOMY_CONTEXT_TOKENS = 8192
"""The context of a hosted model or one in free mode, unless the user sets one. The usual one, sized for a laptop, cuts
a busy day short, and may not hold the referee's prompt."""


class Names(NamedTuple):
    """The names of the fields that hold one provider's settings."""

    key: str
    model: str
    address: str
    price: str


def names_of(provider: str) -> Names:
    if provider == "azure":
        return Names(*(f"azure_openai_{name}" for name in ("api_key", "deployment", "endpoint", "price")))
    return Names(*(f"{provider}_{name}" for name in ("api_key", "model", "base_url", "price")))


class ModelSettings(BaseModel):
    llm_primary: Annotated[Literal["auto", Provider], _AnyCase] = "auto"
    llm_freedom: Annotated[Literal["auto", "guided", "free"], _AnyCase] = "auto"
    llm_when_down: Annotated[Literal["instinct", "wait"], _AnyCase] = "instinct"
    llm_timeout_seconds: Annotated[float, Field(gt=0, le=86_400)] | None = None
    llm_retry_seconds: Annotated[float, Field(gt=0, le=3600)] = 15
    llm_context_tokens: Annotated[int, Field(ge=1024, le=1_000_000)] = 4096
    llm_parallel: Annotated[int, Field(ge=1, le=256)] | None = None
    llm_calls_per_minute: Annotated[float, Field(gt=0, le=1_000_000)] | None = None
    llm_keeps_prompts: bool | None = None
    llm_threads: Annotated[int, Field(ge=1, le=256)] | None = None
    llm_temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    daily_cap_usd: Annotated[float, Field(ge=0, le=1_000_000)] = 1
    daily_cap_tokens: Annotated[int, Field(ge=0)] = 2_000_000
    souls_may_use: Annotated[tuple[Provider, ...], _Commas] = ()
    mohalla_home: Path = Field(default_factory=lambda: user_data_path("mohalla", appauthor=False))

    ollama_base_url: str = ""
    ollama_host: str = ""
    ollama_model: str = ""
    ollama_api_key: SecretStr = NO_KEY
    ollama_price: _Price = None
    embedded_model: str = ""
    embedded_cache_mib: Annotated[int, Field(ge=0)] = 3072
    gemini_api_key: SecretStr = NO_KEY
    gemini_model: str = "gemini-3.5-flash-lite"
    gemini_base_url: str = ""
    gemini_price: _Price = None
    openrouter_api_key: SecretStr = NO_KEY
    openrouter_model: str = "google/gemini-3.5-flash-lite"
    openrouter_base_url: str = ""
    openrouter_price: _Price = None
    openai_api_key: SecretStr = NO_KEY
    openai_model: str = "gpt-6-luna"
    openai_base_url: str = ""
    openai_price: _Price = None
    openai_is_local: bool | None = None
    azure_openai_endpoint: str = ""
    azure_openai_api_key: SecretStr = NO_KEY
    azure_openai_deployment: str = ""
    azure_openai_api_version: str = "2024-10-21"
    azure_openai_price: _Price = None

    _notices: list[str] = PrivateAttr(default_factory=list)
    _cap_in_doubt: str = ""
    _named_by_the_folder: frozenset[str] = frozenset()
    _with_folders_key: dict[str, dict[str, Any]] = PrivateAttr(default_factory=dict)

    @model_validator(mode="after")
    def _with_room_for_the_referee(self) -> Self:
        if self.llm_freedom == "free" and "llm_context_tokens" not in self.model_fields_set:
            self.llm_context_tokens = ROOMY_CONTEXT_TOKENS
        return self

    @property
    def notices(self) -> list[str]:
        """Messages about lines of a .env that were not followed."""
        return self._notices

    @property
    def cap_in_doubt(self) -> str:
        """A message about a line that was meant to set a cap and does not, if there is one."""
        return self._cap_in_doubt

    def is_the_folders_choice(self, name: str) -> bool:
        return name in self._named_by_the_folder

    def for_provider(self, provider: Provider) -> Self:
        """The current folder's .env may raise the caps, but only on a key that it holds."""
        return self.model_copy(update=self._with_folders_key.get(provider))

    def without_keys(self, text: str) -> str:
        """Hides every key in the text, since providers may quote a rejected key back."""
        for value in vars(self).values():
            if isinstance(value, SecretStr) and len(key := value.get_secret_value().strip()) > 3:
                text = text.replace(key, "[key]")
        return text
