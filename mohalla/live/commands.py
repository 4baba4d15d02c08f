"""Carries out a viewer's command, and answers it in a sentence."""

from collections.abc import Callable

from engine.llm.backends.weights import NotDownloaded
from engine.llm.request import Failure
from engine.llm.settings import PROVIDERS
from mohalla.town import Town
from viewer.stage.playout import Playout
from viewer.stage.studio import Command


class Commands:
    """Carries out commands.

    `when_it_shows` gives the words that follow "It shows", or None for a change that shows at once.
    """

    def __init__(self, town: Town, playout: Playout, when_it_shows: Callable[[], str | None]) -> None:
        self.spread = town.settings.spread_allowance
        self._models, self._playout, self._when_it_shows = town.models, playout, when_it_shows

    async def carry_out(self, command: Command, *, is_metered: bool) -> str:
        """Carries out a command and returns its answer, or raises a Failure that says why it cannot."""
        playout, value = self._playout, command.value
        match command.name:
            case "pause":
                playout.pause(not playout.playhead.paused if value is None else bool(value))
                return "Paused." if playout.playhead.paused else "Playing."
            case "speed" | "faster" | "slower":
                factor = {"faster": 2, "slower": 0.5}.get(command.name)
                playout.set_speed((playout.speed or 1) * factor if factor else None if value is None else float(value))
                if playout.speed:
                    return f"Speed {playout.speed:g}x. Press 0 to hand it back."
                return "The director sets the pace."
            case "backend" | "offer_backend" | "next_backend" | "answer":
                return await self._switch(command)
            case "download":
                return self._models.accept_download()
            case "spread":
                self.spread = (self.spread != is_metered) if value is None else bool(value)
                if not is_metered:
                    return "Nothing is being paid for, so the pace stays as it is."
                return "Today's allowance is spread until midnight." if self.spread else "The allowance is not spread."

    async def _switch(self, command: Command) -> str:
        models, before = self._models, self._models.client
        if command.name == "next_backend":
            answer = await models.switch_to_next()
        elif command.name == "answer":
            answer = await models.answer(bool(command.value))
        elif command.value in PROVIDERS:
            provider = PROVIDERS[PROVIDERS.index(command.value)]
            try:
                answer = await models.switch(provider, ask_first=command.name == "offer_backend")
            except NotDownloaded as missing:
                if command.name == "backend":
                    raise
                answer = f"{missing.wanted} is not downloaded yet, so it waits for a yes."
        else:
            raise Failure("setup", f'"{command.value}" is not a backend. Choose from: {", ".join(PROVIDERS)}.')
        when = self._when_it_shows() if models.client is not before else None
        return f"{answer} It shows {when}." if when else answer
