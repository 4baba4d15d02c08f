"""Chooses among the models that an Ollama has installed."""

import re
from dataclasses import replace
from typing import Any

from engine.llm.request import Backend, Failure

SUGGESTED = "gemma4:e4b"
_BEST_BILLIONS = 4
# By name and family, for an Ollama too old to list capabilities.
_UNSUITABLE = re.compile(r"embed|bert|rerank|guard|ocr|whisper|flux|z-?image|diffusion|[:-]base\b", re.IGNORECASE)
Installed = dict[str, Any]
"""One entry of /api/tags."""


def is_in_the_cloud(name: str) -> bool:
    """Ollama runs such a model on its own machines, on the account that the local one is signed in to."""
    return bool(re.search(r"[:-]cloud(?::|$)", name.strip(), re.IGNORECASE))


def always_thinks(name: str) -> bool:
    return bool(re.search(r"gpt-?oss", name, re.IGNORECASE))


def choose(backend: Backend, installed: dict[str, Installed]) -> Backend:
    """Picks the model that is named, or else the free chat model nearest to the best size."""
    name = backend.model
    if name:
        by_fold = {known.casefold(): model for known, model in installed.items()}
        model = by_fold.get(name.casefold()) or by_fold.get(f"{name}:latest".casefold())
        if model is None:
            raise Failure("model", f'ollama has no model "{name}". Fetch it with: ollama pull {name}')
        if not _can_chat(model):
            raise Failure("model", f'"{name}" is not a chat model. Set OLLAMA_MODEL to one, such as {SUGGESTED}.')
    else:
        suitable = [known for known, model in installed.items() if _suits(model) and not backend.hosted]
        if not suitable:
            fix = "Name one in OLLAMA_MODEL." if backend.hosted else f"Fetch one with: ollama pull {SUGGESTED}"
            raise Failure("model", f"ollama has no chat model that is free to run. {fix}")
        name = min(suitable, key=lambda known: (known != SUGGESTED, _misfit(installed[known]), known))
        model = installed[name]
    thinks = always_thinks(f"{name} {_detail(model, 'family')}")
    return replace(backend, model=name, hosted=backend.hosted or _is_remote(model), always_thinks=thinks)


def _can_chat(model: Installed) -> bool:
    return "completion" in (model.get("capabilities") or ["completion"])


def _is_remote(model: Installed) -> bool:
    return bool(model.get("remote_host")) or is_in_the_cloud(model["name"])


def _suits(model: Installed) -> bool:
    described = f"{model['name']} {_detail(model, 'family')}"
    return _can_chat(model) and not _is_remote(model) and not _UNSUITABLE.search(described)


def _misfit(model: Installed) -> float:
    """How many times too small or too large it is for a town on a laptop."""
    size = re.fullmatch(r"(\d+(?:\.\d+)?)([MB])", _detail(model, "parameter_size"))
    billions = max(0.001, float(size[1]) / (1000 if size[2] == "M" else 1)) if size else 1
    return max(billions / _BEST_BILLIONS, _BEST_BILLIONS / billions)


def _detail(model: Installed, name: str) -> str:
    return str((model.get("details") or {}).get(name, ""))
