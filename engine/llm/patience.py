"""What becomes of a resident's call that fails: instinct takes the turn, or the town waits for the backend."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from engine.llm.client import BackendClient
from engine.llm.request import Failure, Priority, Request
from engine.llm.second_opinion import simplest_like
from engine.state.records import Reply

FAILURES_UNTIL_SUSPECT = 2
_MAY_BE_THE_PROMPTS = ("timeout", "server", "request")


def cost_one_turn(failure: Failure) -> str:
    return f"{failure} Instinct takes such a turn, and the others go on."


@dataclass(frozen=True)
class Patience:
    waits: bool
    fail_fast: bool
    """Do not wait for a backend that has never answered."""
    tell: Callable[[str], None]

    async def ask(self, client: BackendClient, request: Request, *, is_the_towns: bool) -> Reply:
        failures = 0
        while True:
            try:
                return await (client.ask(request) if failures < FAILURES_UNTIL_SUSPECT else _retest(client, request))
            except Failure as failure:
                if request.priority != Priority.RESIDENT:
                    raise
                if failure.kind == "prompt":
                    client.monitor.judge(str(failure), of_the_prompt=True)
                    self.tell(cost_one_turn(failure))
                    raise
                if client.down and not is_the_towns:
                    self.tell(f'A resident\'s own model, "{request.backend}", is down. {failure}')
                if not self.waits or (self.fail_fast and client.down and not client.has_answered):
                    raise
                failures += failure.kind in _MAY_BE_THE_PROMPTS
                await asyncio.sleep(client.seconds_until_retry())


async def _retest(client: BackendClient, request: Request) -> Reply:
    """A prompt that fails just after the simplest was answered is itself at fault, so waiting would never end."""
    await client.ask(simplest_like(request))
    try:
        return await client.ask(request)
    except Failure as failure:
        if failure.kind in _MAY_BE_THE_PROMPTS and not failure.retry_after:
            raise Failure("prompt", str(failure)) from None
        raise
