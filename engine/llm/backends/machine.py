"""Asks llama.cpp what this machine offers the embedded model."""

from pathlib import Path
from typing import Any

from engine.llm.settings import ModelSettings

MOST_REPLIES_AT_ONCE = 4
SHARE_OF_MEMORY = 0.6
SLOT_BYTES_A_TOKEN = 120_000
"""A slot's attention cache, for a model of 3B to 8B."""


def graphics_card() -> str | None:
    """The name of the card that llama.cpp will use. Only some builds of xllamacpp can see any."""
    return next((str(device["description"]) for device in _devices() if _is_a_card(device)), None)


def replies_at_once(model_file: str, settings: ModelSettings) -> int:
    """How many slots fit in memory. Replies that are written together share one reading of the weights."""
    devices = _devices()
    cards = [device["memory_total"] for device in devices if _is_a_card(device)]
    memory = max(cards or [device["memory_total"] - settings.embedded_cache_mib * 2**20 for device in devices])
    spare = memory * (1 if cards else SHARE_OF_MEMORY) - Path(model_file).stat().st_size
    return max(1, min(MOST_REPLIES_AT_ONCE, int(spare / (settings.llm_context_tokens * SLOT_BYTES_A_TOKEN))))


def _devices() -> list[dict[str, Any]]:
    import xllamacpp

    return list(xllamacpp.get_device_info())


def _is_a_card(device: dict[str, Any]) -> bool:
    return bool(device["type"].name.endswith("GPU"))
