"""What a hosted model costs. Every one has a price: the user's, the listed one, or a cautious guess."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from engine.llm.backends.addresses import host_of
from engine.llm.request import Backend
from engine.llm.settings import ModelSettings, names_of

MILLION = 1_000_000
Listing = Mapping[str, Any]
"""A model's entry in litellm's list."""
ANY_TIER = "any"
OPENROUTER_HEADROOM, OPENROUTER_FEE = 1.5, 0.001
"""OpenRouter's providers charge differently for one model. It may use any that asks up to this many times the maker's
highest price, and up to these dollars for a call."""
OPENROUTER_SURCHARGE = 1.25 * 1.05
"""What OpenRouter may add for writing to a cache, and for a key of the user's own. Its price limit counts neither."""
_READING = "input_cost_per_token|cache_creation_input_token_cost"
_WRITING = "output_cost_per_token|output_cost_per_reasoning_token"
_TERMS = r"(?P<long_cache>_above_\d+hr)?(?:_above_(?P<thousands>\d+)k_tokens)?(?:_(?P<tier>[a-z]+))?"


@dataclass(frozen=True)
class Price:
    """Dollars for a million tokens."""

    source: Literal["local", "set", "listed", "guessed"]
    prompt: float = 0
    completion: float = 0
    cached: float | None = None
    fee: float = 0
    """Dollars for each call."""

    def cost(self, prompt_tokens: int, completion_tokens: int, cached_tokens: int = 0) -> float:
        cached_tokens = 0 if self.cached is None else min(cached_tokens, prompt_tokens)
        reading = (prompt_tokens - cached_tokens) * self.prompt + cached_tokens * (self.cached or 0)
        return (reading + completion_tokens * self.completion) / MILLION + self.fee

    def describe(self, backend: Backend) -> str:
        rates = f"${self.prompt:g} for a million tokens read and ${self.completion:g} for a million written"
        setting = names_of(backend.provider).price.upper()
        if self.source != "guessed":
            return f"{backend} costs {rates}, {f'by {setting}' if self.source == 'set' else 'at list price'}."
        or_local = ", or OPENAI_IS_LOCAL=true for a server of your own" if backend.provider == "openai" else ""
        return (
            f"{backend} has no listed price. A reply that names neither its cost nor a listed model is booked at a "
            f"cautious guess: {rates}. Set {setting}=READ,WRITTEN to the true ones{or_local}."
        )


GUESS = Price("guessed", 5, 30)
"""The price of an unlisted model. It is dearer than about nine in ten of the hosted chat models that litellm lists."""


def listing_of(backend: Backend, listings: Mapping[str, Listing]) -> Listing:
    """Finds a model in litellm's list. An Azure deployment must bear its model's name. OpenRouter's go by the maker."""
    names = [backend.route] if backend.provider == "ollama" else [backend.route, backend.model]
    if backend.provider == "openrouter":
        names += [backend.model.replace("google/", "gemini/", 1), backend.model.removeprefix("openai/")]
        names += [backend.model.replace("x-ai/", "xai/", 1)]
    listing = next((listings[name] for name in names if name in listings), {})
    zones = [listings.get(f"azure/{zone}/{backend.model}", {}) for zone in ("eu", "us") if backend.provider == "azure"]
    # An Azure deployment's name does not say which zone it is in, so the dearest counts.
    return {**listing, **max([listing, *zones], key=lambda one: one.get("output_cost_per_token") or 0)}


def price_of(
    backend: Backend, listing: Listing, settings: ModelSettings, prompt_tokens: int = 0, tier: str | None = None
) -> Price:
    """The price of a call with a prompt of that length, served in that tier."""
    if not backend.hosted:
        return Price("local")
    names = names_of(backend.provider)
    # A soul may name a dearer model than the one that the price was set for.
    if (own := getattr(settings, names.price)) and getattr(settings, names.model) in (backend.model, backend.route):
        return Price("set", *own)
    if backend.provider == "openrouter" and backend.model.endswith(":free"):
        return Price("listed")
    is_regional = host_of(backend.address).endswith(".api.openai.com")
    uplift = max([1, *(value for name, value in listing.items() if is_regional and "uplift_multiplier" in name)])
    prompt, completion, cached = (
        _highest_rate(listing, kind, prompt_tokens, tier) * uplift * MILLION
        for kind in (_READING, _WRITING, "cache_read_input_token_cost")
    )
    return Price("listed", prompt, completion, cached or None) if completion else GUESS


def ceiling_of(backend: Backend, listing: Listing, settings: ModelSettings, prompt_tokens: int) -> Price:
    """The highest price that a call may be billed at. An account's own settings can choose a dearer tier."""
    price = price_of(backend, listing, settings, prompt_tokens, ANY_TIER)
    if backend.provider != "openrouter" or not price.completion:
        return price
    prompt, completion = (round(rate * OPENROUTER_HEADROOM, 6) for rate in (price.prompt, price.completion))
    return replace(price, prompt=prompt, completion=completion, fee=OPENROUTER_FEE)


def thinking_past_the_limit(backend: Backend, listing: Listing) -> int:
    """The tokens that a model may bill beyond a reply's limit, which at xAI counts only those that are shown."""
    thinks_freely = "grok" in backend.model.casefold() and (not listing or listing.get("supports_reasoning"))
    return int(listing.get("max_output_tokens", MILLION)) if thinks_freely else 0


def _highest_rate(listing: Listing, kind: str, prompt_tokens: int, tier: str | None) -> float:
    rates = [0.0]
    for name, rate in listing.items():
        terms = re.fullmatch(f"(?:{kind}){_TERMS}", name)
        in_tier = terms and (tier == ANY_TIER or (terms["tier"] in (None, tier) and not terms["long_cache"]))
        if terms and in_tier and prompt_tokens >= 1000 * int(terms["thousands"] or 0):
            rates.append(rate or 0)
    return max(rates)


def reported_cost(usage: Any) -> float | None:
    """The cost that OpenRouter reports. With the user's own provider key, the provider's charge is added to it."""
    cost, details = getattr(usage, "cost", None), getattr(usage, "cost_details", None)
    upstream = details.get("upstream_inference_cost") if isinstance(details, dict) else None
    parts = [cost, upstream or 0] if getattr(usage, "is_byok", False) else [cost]
    amounts = [part for part in parts if isinstance(part, int | float) and 0 <= part < MILLION]
    return sum(amounts) if len(amounts) == len(parts) else None
