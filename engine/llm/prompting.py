"""Says how prompts should be written for a backend. The journal keeps this, so that a replay writes the same ones."""

from typing import Literal, Self

from pydantic import BaseModel

from engine.llm.request import Backend
from engine.llm.settings import ROOMY_CONTEXT_TOKENS, ModelSettings

Freedom = Literal["guided", "free"]


class Prompting(BaseModel, frozen=True):
    has_a_model: bool = False
    freedom: Freedom = "guided"
    one_prompt_warm: bool = False
    """Whether the server caches only its last prompt, so that one resident's is read afresh after another's."""
    context_tokens: int | None = None
    """A context size to use in place of LLM_CONTEXT_TOKENS."""
    fixed_schemas: bool = False

    @classmethod
    def of(cls, backend: Backend | None, settings: ModelSettings) -> Self:
        """With no `backend`, instinct decides, and it can only pick from a menu."""
        if backend is None:
            return cls()
        usual: Freedom = "free" if backend.hosted else "guided"
        keeps_many = backend.hosted or (backend.provider == "embedded" and settings.embedded_cache_mib > 0)
        roomy = backend.hosted and "llm_context_tokens" not in settings.model_fields_set
        return cls(
            has_a_model=True,
            freedom=usual if settings.llm_freedom == "auto" else settings.llm_freedom,
            one_prompt_warm=not (keeps_many if settings.llm_keeps_prompts is None else settings.llm_keeps_prompts),
            context_tokens=ROOMY_CONTEXT_TOKENS if roomy else None,
            fixed_schemas=backend.hosted,
        )
