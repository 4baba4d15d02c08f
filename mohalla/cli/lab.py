"""The `replay`, `fork` and `compare` commands."""

import re
import tomllib
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.errors import TownError
from engine.lab.comparison import Comparison, as_text
from engine.lab.pages import comparison_page
from mohalla.cli.terminal import JsonOption, TownOption, progress_bar, save, say, say_json, say_table, town_folder
from mohalla.history import History

MOST_ROWS = 12


def replay(town: TownOption = None, as_json: JsonOption = False) -> None:
    """Run the history again from the record, with no model, and check that it is identical. Nothing is written."""
    with History(town_folder(town)) as history, progress_bar() as show:
        last = history.archive.tick or 0
        result = history.replay(lambda tick: show("Replaying", tick, last))
    if as_json:
        say_json(asdict(result))
    elif difference := result.difference:
        say(f"The first difference is in tick {difference.tick}: {difference.what}.")
        say(f"  recorded: {difference.recorded}\n  replayed: {difference.replayed}")
        say("A history replays only on the version of Mohalla that made it.")
    else:
        say(f"Identical: {result.ticks:,} ticks, {result.events:,} events and {result.turns:,} turns.")
    if result.difference:
        raise typer.Exit(1)


def fork(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The new town's folder.")],
    at: Annotated[
        str | None, typer.Option(metavar="TICK", help='A tick, or "Day 2, 18:30". Default: the last.')
    ] = None,
    without: Annotated[int | None, typer.Option(metavar="EVENT_ID", help="A message to leave out.")] = None,
    do: Annotated[
        list[str] | None,
        typer.Option(metavar="EFFECT", help='An intervention, like "pay(outside, rohan, 5000)"; repeatable.'),
    ] = None,
    fact: Annotated[str | None, typer.Option(metavar="WORDS", help="The text of the fact that --do refers to.")] = None,
    keys: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a key, like souls.rohan.traits.nosy=0.9."),
    ] = None,
    town: TownOption = None,
) -> None:
    """Make an independent town as this one was after a tick."""
    wanted, changed = [_intervention(typed, fact) for typed in do or ()], dict(map(_setting, keys or ()))
    with (
        History(town_folder(town)) as parent,
        History(parent.fork(folder.expanduser(), at, without, interventions=wanted, set=changed)) as made,
    ):
        tick, behind = made.archive.tick or 0, (parent.archive.tick or 0) - (made.archive.tick or 0)
        say(f"Forked at tick {tick} ({made.archive.clock.at(tick)}) into {folder}.")
        if without is not None:
            say(f"When its time comes, this will not be said: {parent.archive.event(without).text}")
        for one in wanted:
            say(f"From outside, at {one.get('at', 'its next tick')}: {one['do']}")
        if behind:
            options = " ".join([f"--headless --ticks {behind}", *_options_in(parent.archive.journal(), tick + 1)])
            say(f"Bring it level with: mohalla --town {folder} {options}")


def _intervention(typed: str, fact: str | None) -> dict[str, Any]:
    """Parses a --do option. The effect may have a time before it, as in "Day 3, 09:00: close(dhaba)"."""
    if not (timed := re.fullmatch(r"\s*(\d{1,18}|day[^(]*):\s*([^\d\s].*)", typed, re.IGNORECASE | re.DOTALL)):
        return {"do": typed, "fact": fact}
    return {"at": int(timed[1]) if timed[1].isdecimal() else timed[1], "do": timed[2], "fact": fact}


def _setting(typed: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in typed.partition("="))
    if not (key and equals):
        raise TownError(f'--set is "{typed}". Write it like souls.rohan.traits.nosy=0.9')
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key, value  # The shell has taken its quotes.


def _options_in(journal: list[dict[str, Any]], tick: int) -> list[str]:
    """The command-line options that the town was running with at a tick."""
    start, backend = (
        next(row for row in reversed(journal) if row["tick"] <= tick and field in row) for field in ("seed", "backend")
    )
    return [f"--llm {backend['backend']}", f"--seed {start['seed']}", *["--think always"] * start["think_always"]]


def compare(
    a: Annotated[Path, typer.Argument(metavar="DIR")],
    b: Annotated[Path, typer.Argument(metavar="OTHER_DIR")],
    as_json: JsonOption = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a report with charts.")] = None,
    town: Annotated[Path | None, typer.Option("--town", hidden=True)] = None,
) -> None:
    """Show where two towns' histories first differ, and what followed."""
    with History(a.expanduser()) as history:
        comparison = history.compare(b.expanduser())
    if html:
        save(html, comparison_page(comparison))
    if as_json:
        say_json(comparison.model_dump(mode="json"))
    else:
        _say_comparison(comparison)


def _say_comparison(comparison: Comparison) -> None:
    say(f"A is {comparison.a} and B is {comparison.b}, up to {comparison.time} (tick {comparison.tick}).")
    if not (parted := comparison.divergence):
        say("The two histories are identical.")
        return
    say(f"They part on {parted.time} (tick {parted.tick}):")
    for side, event in (("A", parted.a), ("B", parted.b)):
        say(f"  {side}: {f'[{event.id}] {event.text}' if event else 'Nothing more happened.'}")
    for title, changes in comparison.sections.items():
        say()
        if not changes:
            say(f"{title}: no difference.")
            continue
        say_table([title, "A", "B"], ([one.subject, as_text(one.a), as_text(one.b)] for one in changes[:MOST_ROWS]))
        if changes[MOST_ROWS:]:
            say(f"There are {len(changes) - MOST_ROWS} more, in --json and --html.")
