"""What `mohalla` does with no command: it runs the town, for viewers or headless."""

from contextlib import ExitStack
from typing import Annotated

import typer

from engine.errors import TownError
from engine.llm.guards.health import FEWEST_TO_JUDGE
from mohalla.cli.terminal import LlmOption, TownOption, complain, progress_bar, say, town_folder
from mohalla.town import Think, Town
from viewer.stage.playout import FASTEST, MOST_TICKS_AHEAD, SLOWEST


def run(
    context: typer.Context,
    town: TownOption = None,
    llm: LlmOption = None,
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, max=2**63 - 1, help="The random seed.")] = None,
    speed: Annotated[float | None, typer.Option(metavar="X", min=SLOWEST, max=FASTEST, help="Playback speed.")] = None,
    ahead: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=MOST_TICKS_AHEAD, help="Compute exactly this many ticks ahead of the picture."
        ),
    ] = None,
    think: Annotated[Think, typer.Option(help="Ask the model when there is a choice, or every tick.")] = "needed",
    host: Annotated[str, typer.Option(help="Where the page is served. 127.0.0.1 keeps it off the LAN.")] = "0.0.0.0",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The page's port. 0 takes a free one.")] = 8000,
    no_window: Annotated[bool, typer.Option("--no-window", help="Serve the page only.")] = False,
    fullscreen: Annotated[bool, typer.Option("--fullscreen", help="Open the window fullscreen.")] = False,
    serial: Annotated[
        str | None, typer.Option(metavar="PORT", help="The desk device's port, or a pyserial URL.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Keep the souls, back up the rest and start afresh.")] = False,
    headless: Annotated[bool, typer.Option("--headless", help="Run at full speed, with no window or server.")] = False,
    ticks: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="With --headless: this many more ticks.")
    ] = None,
    days: Annotated[int | None, typer.Option(metavar="N", min=0, help="With --headless: this many more days.")] = None,
) -> None:
    """A town of language-model residents that you watch like a television show.

    With no command, it opens the window and serves the page.
    """
    if command := context.invoked_subcommand:
        if town or llm:
            raise TownError(f"Options go after the command's name, as in: mohalla {command} --town DIR")
        flags = {"seed": seed, "speed": speed, "ticks": ticks, "days": days, "reset": reset, "headless": headless}
        for name in (name for name, value in flags.items() if value):
            complain(f"--{name} before a command's name does nothing, so it is ignored.")
        return
    if headless != (ticks is not None or days is not None):
        raise TownError("--headless and a length of time go together, as in: mohalla --headless --days 1")
    if headless and serial:
        raise TownError("--headless shows nothing, on the desk device either. Use --no-window with --serial.")
    with ExitStack() as running:
        if not headless:
            from viewer.web.listener import Listener

            listener = running.enter_context(Listener(host, port))
        opened = running.enter_context(
            Town(
                town_folder(town),
                llm=llm,
                seed=seed,
                think=think,
                reset=reset,
                on_notice=complain,
                patient=not headless,
            )
        )
        if opened.store.backup:
            say(f"The old history and diaries are in {opened.store.backup}.")
        if headless:
            _flat_out(opened, (ticks or 0) + (days or 0) * opened.engine.world.clock.ticks_a_day)
        else:
            from mohalla.cli.watch import Screens, watch

            watch(opened, Screens(listener, speed, ahead, window=not no_window, fullscreen=fullscreen, serial=serial))


def _flat_out(town: Town, ticks: int) -> None:
    models, clock = town.models, town.engine.world.clock
    say(
        f"Thinking on {models.client.backend}."
        if models.client
        else f"No language model: instinct only. {models.why_offline}".strip()
    )
    with progress_bar() as show:
        first, warned = town.tick, list[str]()
        show(str(clock.at(first)), 0, ticks)

        def advance(tick: int) -> None:
            show(str(clock.at(tick)), tick - first, ticks)
            if (client := models.client) and client.last_failure:
                town.tell(f"{client.last_failure} Instinct stands in meanwhile.")
            elif models.health_warning and not warned:
                warned.append(models.health_warning)
                town.tell(models.health_warning)

        try:
            town.run(ticks, on_tick=advance, mirrored=False)
        except KeyboardInterrupt:
            say(f"Stopped. The town is saved at tick {town.tick}.")
            raise typer.Exit(130) from None
    if ending := town.engine.world.ending:
        say(f"The story is over. {ending} Start it afresh with --reset.")
    used = town.store.usage
    say(
        f"{clock.at(town.tick)} (tick {town.tick}). "
        f"In all so far: {used.calls:,} calls, {used.tokens:,} tokens, ${used.cost:.4f}."
    )
    if models.client and (health := models.client.monitor.health).recent:
        say(str(health))
        if models.fail_fast and health.recent >= FEWEST_TO_JUDGE and not models.client.monitor.has_been_used:
            raise TownError(f"No reply from {models.client.backend} could be used, so instinct made every choice.")
