"""Puts the backend's state into words: why it is down, what would be faster, and how long the allowance will last."""

import time
from datetime import datetime, timedelta

from engine.llm.client import BackendClient
from engine.llm.guards.spending import Charge
from engine.llm.request import Failure
from mohalla.town import Town

SLOW_BY = 2
"""A model is called slow when thinking takes this many times as long as showing."""
REREAD_SECONDS = 2


class BackendStatus:
    def __init__(self, town: Town) -> None:
        self._town, self._models = town, town.models
        self._began, self._ticks = time.monotonic(), 0
        self._spent, self._read_at = Charge(), -float("inf")

    def count_tick(self) -> None:
        self._ticks += 1

    def banner(self) -> str | None:
        models = self._models
        client, waits = models.client, models.settings.llm_when_down == "wait"
        if client and client.last_failure:
            doing = (
                "The town is waiting" if waits else "Residents are on instinct" if client.down else "Instinct stood in"
            )
            return f"{doing}. {client.last_failure}"
        if models.download and models.download.failure:
            return models.download.failure
        if models.why_offline and not (models.download and models.download.started):
            return (
                f"{'The town is waiting' if models.is_awaited else 'Residents are on instinct'}. {models.why_offline}"
            )
        return models.health_warning

    def hint(self, thinking_seconds: float, showing_seconds: float) -> str | None:
        client = self._models.client
        if client is None or client.down or thinking_seconds < max(SLOW_BY * showing_seconds, 6):
            return None
        faster = (
            "A smaller model or a hosted one"
            if not client.backend.hosted
            else "A higher LLM_PARALLEL or LLM_CALLS_PER_MINUTE"
        )
        also = ", as would leaving out --think always" if self._town.think == "always" else ""
        return f"A tick takes {thinking_seconds:.0f} s to think. {faster} would be faster{also}."

    def allowance(self, spread: bool) -> str | None:
        client = self._models.client
        if client is None or not client.backend.hosted:
            return None
        left, cap, used, in_tokens = self._figures(client)
        words = f"{left:,.0f} of {cap:,.0f} tokens left today" if in_tokens else f"${left:.2f} of ${cap:.2f} left today"
        if spread:
            return f"{words}, spread until midnight"
        if not used or not left:
            return words
        lasts = left / used * (time.monotonic() - self._began)
        if lasts >= _seconds_until_midnight():
            return f"{words}: enough until midnight"
        length = f"{lasts / 3600:.1f} h" if lasts >= 5400 else f"{max(1, lasts / 60):.0f} min"
        return f"{words}: about {length} at this pace (P spreads it)"

    def seconds_a_tick_to_last(self) -> float:
        """The seconds that each tick must last for the remaining allowance to run out at midnight."""
        client = self._models.client
        if client is None or not client.backend.hosted or not self._ticks:
            return 0
        left, _, used, _ = self._figures(client)
        return _seconds_until_midnight() * min(1, used / self._ticks / left) if left else 0

    def _figures(self, client: BackendClient) -> tuple[float, float, float, bool]:
        """Returns what is left, the cap, what this run has used, and whether these are tokens rather than dollars."""
        spending, charged = client.spending, client.spending.charged
        if time.monotonic() - self._read_at > REREAD_SECONDS:
            self._read_at = time.monotonic()
            try:
                self._spent = spending.today()
            except Failure:
                self._spent = spending.cap
        # If the model counts against both caps, report the one that will run out first.
        if charged.tokens * spending.cap.dollars > charged.dollars * spending.cap.tokens or (
            charged.tokens and not charged.dollars
        ):
            return max(0, spending.cap.tokens - self._spent.tokens), spending.cap.tokens, charged.tokens, True
        return max(0, spending.cap.dollars - self._spent.dollars), spending.cap.dollars, charged.dollars, False


def _seconds_until_midnight() -> float:
    now = datetime.now()
    return (now.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1) - now).total_seconds()
