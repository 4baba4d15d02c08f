"""Tells a server that is failing from one that fails on a single prompt."""

from dataclasses import replace

from engine.llm.request import Ask, Failure, Priority, Request
from engine.state.records import Reply

_SCHEMA = {
    "type": "object",
    "properties": {"ok": {"type": "boolean"}},
    "required": ["ok"],
    "additionalProperties": False,
}
_PROMPT, _TOKENS = 'Reply with {"ok": true}', 20


def simplest_like(request: Request) -> Request:
    """A request that any working server can answer, sent the same way as `request`."""
    return replace(request, system=_PROMPT, user=_PROMPT, schema=_SCHEMA, max_tokens=_TOKENS, on_text=None)


class SecondOpinion:
    """When the retries end in a server's error, it tries the simplest of prompts, and then this one a last time."""

    def __init__(self, ask: Ask, ask_once: Ask) -> None:
        self._ask, self._ask_once, self._was_answering = ask, ask_once, False

    async def ask(self, request: Request) -> Reply:
        try:
            reply = await self._ask(request)
        except Failure as failure:
            is_in_doubt = failure.kind == "server" and not failure.retry_after and self._was_answering
            if not is_in_doubt or request.priority == Priority.BACKGROUND:
                raise
            return await self._ask_after_the_simplest(request)
        self._was_answering = True
        return reply

    async def _ask_after_the_simplest(self, request: Request) -> Reply:
        await self._ask_once(simplest_like(request))
        try:
            return await self._ask_once(request)
        except Failure as failure:
            raise Failure("prompt", str(failure)) if failure.kind == "server" else failure from None
