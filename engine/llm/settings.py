"""How models are reached. Each field is the setting of the same name in capitals."""

from pathlib import Path
from typing import Annotated, Literal, get_args

from platformdirs import user_data_path
from pydantic import BaseModel, BeforeValidator, Field, SecretStr

Provider = Literal["ollama", "embedded", "gemini", "openrouter", "openai", "azure", "offline"]
PROVIDERS: tuple[Provider, ...] = get_args(Provider)
_AnyCase = BeforeValidator(lambda value: value.strip().casefold() if isinstance(value, str) else value)
NO_KEY = SecretStr("")


class ModelSettings(BaseModel):
    llm_primary: Annotated[Literal["auto", Provider], _AnyCase] = "auto"
    llm_freedom: Annotated[Literal["auto", "guided", "free"], _AnyCase] = "auto"
    llm_when_down: Annotated[Literal["instinct", "wait"], _AnyCase] = "instinct"
    llm_timeout_seconds: Annotated[float, Field(gt=0, le=86_400)] | None = None
    llm_retry_seconds: Annotated[float, Field(gt=0, le=3600)] = 15
    llm_context_tokens: Annotated[int, Field(ge=1024, le=1_000_000)] = 4096
    llm_parallel: Annotated[int, Field(ge=1, le=256)] | None = None
    llm_calls_per_minute: Annotated[float, Field(gt=0, le=1_000_000)] | None = None
    llm_threads: Annotated[int, Field(ge=1, le=256)] | None = None
    llm_temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    daily_cap_usd: Annotated[float, Field(ge=0, le=1_000_000)] = 1
    daily_cap_tokens: Annotated[int, Field(ge=0)] = 2_000_000
    mohalla_home: Path = Field(default_factory=lambda: user_data_path("mohalla", appauthor=False))

    ollama_base_url: str = "http://127.0.0.1:11434"
    ollama_model: str = ""
    embedded_model: str = ""
    embedded_cache_mib: Annotated[int, Field(ge=0)] = 3072
    gemini_api_key: SecretStr = NO_KEY
    gemini_model: str = "gemini-3.5-flash-lite"
    gemini_base_url: str = ""
    openrouter_api_key: SecretStr = NO_KEY
    openrouter_model: str = "google/gemini-3.5-flash-lite"
    openrouter_base_url: str = ""
    openai_api_key: SecretStr = NO_KEY
    openai_model: str = "gpt-5.4-nano"
    openai_base_url: str = ""
    azure_openai_endpoint: str = ""
    azure_openai_api_key: SecretStr = NO_KEY
    azure_openai_deployment: str = ""
    azure_openai_api_version: str = "2024-10-21"

    def without_keys(self, text: str) -> str:
        """Providers like to quote a rejected key back."""
        for value in vars(self).values():
            if isinstance(value, SecretStr) and len(key := value.get_secret_value().strip()) > 3:
                text = text.replace(key, "[key]")
        return text
