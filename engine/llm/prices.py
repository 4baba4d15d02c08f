"""What a hosted model costs. Every one has a price: the user's, the listed one, or a cautious guess."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from engine.llm.request import Backend
from engine.llm.settings import ModelSettings, names_of

MILLION = 1_000_000
Listing = Mapping[str, Any]
"""A model's entry in litellm's list."""


@dataclass(frozen=True)
class Price:
    """Dollars for a million tokens."""

    source: Literal["local", "set", "listed", "guessed"]
    prompt: float = 0
    completion: float = 0
    cached: float | None = None

    def cost(self, prompt_tokens: int, completion_tokens: int, cached_tokens: int = 0) -> float:
        cached_tokens = 0 if self.cached is None else min(cached_tokens, prompt_tokens)
        reading = (prompt_tokens - cached_tokens) * self.prompt + cached_tokens * (self.cached or 0)
        return (reading + completion_tokens * self.completion) / MILLION

    def describe(self, backend: Backend) -> str:
        rates = f"${self.prompt:g} for a million tokens read and ${self.completion:g} for a million written"
        setting = names_of(backend.provider).price.upper()
        if self.source != "guessed":
            return f"{backend} costs {rates}, {f'by {setting}' if self.source == 'set' else 'at list price'}."
        or_local = ", or OPENAI_IS_LOCAL=true for a server of your own" if backend.provider == "openai" else ""
        return (
            f"{backend} has no listed price. A reply that does not report its cost is booked at a cautious guess: "
            f"{rates}. Set {setting}=READ,WRITTEN to the true ones{or_local}."
        )


GUESS = Price("guessed", 5, 30)
"""Dearer than about nine in ten of the hosted chat models that litellm lists."""


def listing_of(backend: Backend, listings: Mapping[str, Listing]) -> Listing:
    """An Azure deployment is found if it is named after its model, and OpenRouter passes on the maker's price."""
    names = [backend.route] if backend.provider == "ollama" else [backend.route, backend.model]
    if backend.provider == "openrouter":
        names += [backend.model.replace("google/", "gemini/", 1), backend.model.removeprefix("openai/")]
    return next((listings[name] for name in names if name in listings), {})


def price_of(backend: Backend, listing: Listing, settings: ModelSettings) -> Price:
    if not backend.hosted:
        return Price("local")
    names = names_of(backend.provider)
    # A soul may name a dearer model than the one that the price was set for.
    if (own := getattr(settings, names.price)) and getattr(settings, names.model) in (backend.model, backend.route):
        return Price("set", *own)
    if backend.provider == "openrouter" and backend.model.endswith(":free"):
        return Price("listed")
    prompt, written_to_cache, completion, cached = (
        (listing.get(name) or 0) * MILLION
        for name in (
            *("input_cost_per_token", "cache_creation_input_token_cost"),
            *("output_cost_per_token", "cache_read_input_token_cost"),
        )
    )
    return Price("listed", max(prompt, written_to_cache), completion, cached or None) if completion else GUESS


def reported_cost(usage: Any) -> float | None:
    """OpenRouter's own figure. With a key of the user's behind it, that is only its fee."""
    cost, details = getattr(usage, "cost", None), getattr(usage, "cost_details", None)
    upstream = details.get("upstream_inference_cost") if isinstance(details, dict) else None
    parts = [cost, upstream or 0] if getattr(usage, "is_byok", False) else [cost]
    amounts = [part for part in parts if isinstance(part, int | float) and 0 <= part < MILLION]
    return sum(amounts) if len(amounts) == len(parts) else None
