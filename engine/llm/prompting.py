"""How prompts should be written for a backend. It shapes them, so the journal keeps it for a replay."""

from typing import Literal, Self

from pydantic import BaseModel

from engine.llm.request import Backend
from engine.llm.settings import ModelSettings

Freedom = Literal["guided", "free"]
HOSTED_CONTEXT_TOKENS = 8192
"""Unless the user has set one. The usual context is sized for a laptop's memory, and would fold a busy day."""


class Prompting(BaseModel, frozen=True):
    freedom: Freedom = "guided"
    one_prompt_warm: bool = False
    """Only the last prompt stays in the cache, so one resident's is read afresh after another's."""
    context_tokens: int | None = None
    """In place of LLM_CONTEXT_TOKENS."""
    fixed_schemas: bool = False

    @classmethod
    def of(cls, backend: Backend | None, settings: ModelSettings) -> Self:
        """None is instinct, which can only pick from a menu."""
        if backend is None:
            return cls()
        usual: Freedom = "free" if backend.hosted else "guided"
        keeps_many = backend.hosted or (backend.provider == "embedded" and settings.embedded_cache_mib > 0)
        roomy = backend.hosted and "llm_context_tokens" not in settings.model_fields_set
        return cls(
            freedom=usual if settings.llm_freedom == "auto" else settings.llm_freedom,
            one_prompt_warm=not (keeps_many if settings.llm_keeps_prompts is None else settings.llm_keeps_prompts),
            context_tokens=HOSTED_CONTEXT_TOKENS if roomy else None,
            fixed_schemas=backend.hosted,
        )
