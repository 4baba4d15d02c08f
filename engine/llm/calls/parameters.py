"""Finds out which optional parameters a server takes, by reading its complaints."""

import re
from dataclasses import dataclass, replace
from typing import Self

from engine.llm.backends.failures import NO_ROUTE
from engine.llm.backends.prices import Listing
from engine.llm.request import Backend

LIMITS = ("max_tokens", "max_completion_tokens")
EFFORTS = ("none", "minimal", "low")
_UNKNOWN = re.compile(r"unrecognized|unknown (?:param|field|name)|not permitted|unsupported parameter")
_OF_THE_FORMAT = re.compile(
    r"response_format|json_schema|json_object|json mode|structured output|response_?(?:json_?)?schema"
)


@dataclass(frozen=True)
class Parameters:
    """The optional parameters to send. In each tuple the first is sent, and the rest are what to try next."""

    efforts: tuple[str, ...]
    """Levels of reasoning effort, the least first. With none, reasoning is not mentioned."""
    formats: tuple[str, ...] = ("json_schema", "json_object")
    """Response formats. With none, only the prompt asks for JSON."""
    limits: tuple[str, ...] = ()
    """Names for the limit on a reply. With none, litellm chooses."""
    sampling: bool = True
    """Whether to send a temperature and a seed."""
    extras: bool = True
    """Whether to send hints for the cache, and a local server's own options."""

    @classmethod
    def first(cls, backend: Backend, listing: Listing) -> Self:
        if backend.always_thinks:
            return cls(("low",))
        if backend.provider in ("ollama", "embedded") or (listing and not listing.get("supports_reasoning")):
            return cls(())
        # The list is complete for OpenAI's own models. For others, it only rules efforts out.
        unsaid = not (listing and backend.provider in ("openai", "azure"))
        return cls(tuple(e for e in EFFORTS if listing.get(f"supports_{e}_reasoning_effort", unsaid or e == "low")))

    def after(self, complaint: str, first: Self) -> Self | None:
        """The parameters to try after a `complaint`, or None if there is nothing left to give up."""
        complaint = complaint.casefold()
        if NO_ROUTE in complaint:
            return self._with_fewer_parameters(first)
        if (refused := re.search("|".join(LIMITS), complaint)) and len(self.limits) != 1:
            return replace(self, limits=self.limits[1:] or tuple(sorted(LIMITS, key=refused[0].__eq__)))
        if re.search("temperature|seed", complaint) and self.sampling:
            return replace(self, sampling=False)
        if re.search("reasoning|thinking", complaint) and self.efforts:
            return replace(self, efforts=() if _UNKNOWN.search(complaint) else self.efforts[1:])
        if _OF_THE_FORMAT.search(complaint) and self.formats:
            return replace(self, formats=self.formats[1:])
        if self.extras and re.search("cache|session|repeat|chat_template|stream_options", complaint):
            return replace(self, extras=False)
        return None

    def _with_fewer_parameters(self, first: Self) -> Self | None:
        """OpenRouter does not say which it lacks, so the least valuable goes first."""
        if self.sampling:
            return replace(self, sampling=False)
        if self.efforts:
            return replace(self, efforts=())
        return replace(self, formats=self.formats[1:], efforts=first.efforts) if self.formats else None
