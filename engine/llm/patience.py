"""What becomes of a resident's call that fails: instinct takes the turn, or the town waits for the backend."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from engine.llm.client import BackendClient
from engine.llm.request import Failure, Priority, Request
from engine.state.records import Reply


def cost_one_turn(failure: Failure) -> str:
    return f"{failure} Instinct takes such a turn, and the others go on."


@dataclass(frozen=True)
class Patience:
    waits: bool
    fail_fast: bool
    """Do not wait for a backend that has never answered."""
    tell: Callable[[str], None]

    async def ask(self, client: BackendClient, request: Request, *, is_the_towns: bool) -> Reply:
        while True:
            try:
                return await client.ask(request)
            except Failure as failure:
                if request.priority != Priority.RESIDENT:
                    raise
                if failure.kind == "prompt":
                    client.fitness.judge(str(failure), of_the_prompt=True)
                    self.tell(cost_one_turn(failure))
                    raise
                if client.down and not is_the_towns:
                    self.tell(f'A resident\'s own model, "{request.backend}", is down. {failure}')
                if not self.waits or (self.fail_fast and client.down and not client.has_answered):
                    raise
                await asyncio.sleep(client.seconds_until_retry())
