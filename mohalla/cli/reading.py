"""The `log`, `why` and `report` commands."""

import textwrap
import time
from typing import Annotated

import typer

from engine.errors import TownError, suggestion
from engine.lab.why import Why
from engine.llm.guards.health import ModelHealth
from engine.state.basics.clock import Clock
from engine.state.events import event_types
from mohalla.cli.terminal import JsonOption, TownOption, event_line, say, say_json, say_table, town_folder
from mohalla.history import History

FOLLOW_SECONDS = 0.25
FOLLOW_BACKLOG = 20


def log(
    town: TownOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
    who: Annotated[str | None, typer.Option(metavar="NAME", help="Only what happened to this resident.")] = None,
    types: Annotated[
        list[str] | None, typer.Option("--type", metavar="TYPE", help="Only this type; repeatable.")
    ] = None,
    last: Annotated[int | None, typer.Option(metavar="N", min=0, max=10**9, help="Only the last N.")] = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep printing as the town runs.")] = False,
) -> None:
    """List what has happened."""
    with History(town_folder(town)) as history:
        known = sorted(event_types() | set(history.archive.event_types())) if types else []
        for unknown in set(types or ()) - set(known):
            raise TownError(f'"{unknown}" is not a type of event. {suggestion(unknown, known)}')
        after, last = 0, FOLLOW_BACKLOG if follow and last is None else last
        while True:
            for event in history.events(who, types or (), after, last):
                after = event.id
                if as_json:
                    say_json(event.model_dump(), indent=None)
                else:
                    say(event_line(event, history.archive.clock))
            if not follow:
                return
            if last == 0:
                after = history.world().last_event
            last = None
            time.sleep(FOLLOW_SECONDS)


def why(
    event: Annotated[int, typer.Argument(metavar="EVENT_ID", help="An event's number, from log.")],
    town: TownOption = None,
    as_json: JsonOption = False,
) -> None:
    """Explain an event: its causes, trigger, exact context, menu and raw reply."""
    with History(town_folder(town)) as history:
        receipt = history.why(event)
        if as_json:
            say_json(receipt.model_dump(mode="json"))
        else:
            _say_why(receipt, history.archive.clock)


def _say_why(receipt: Why, clock: Clock) -> None:
    def section(title: str, text: str) -> None:
        say(f"\n{title}\n{textwrap.indent(text, '  ')}")

    say(event_line(receipt.event, clock).strip())
    section("Witnesses", ", ".join(receipt.event.witnesses) or "nobody")
    section("Causes", "\n".join(event_line(cause, clock) for cause in receipt.causes) or "none")
    turn = receipt.turn
    if receipt.pruned:
        say("\nThe rest of this receipt has been pruned, by keep_days in world/town.toml.")
        return
    if turn is None:
        say("\nNobody decided this: the rules brought it about.")
        return
    whose = "Decided" if turn.id == receipt.event.turn else "It follows from a decision"
    section(f"{whose} by {turn.by}", f"{turn.resident}'s turn on {clock.at(turn.tick)}; {turn.outcome}")
    section("Trigger", "\n".join(filter(None, (turn.trigger, turn.floor))))
    if ruling := receipt.ruling:
        section("Proposal", ruling.proposal)
        section(f"Verdict: it {'happened' if ruling.happened else 'failed'}", ruling.verdict)
        section("Effects", "\n".join(event_line(effect, clock) for effect in ruling.effects) or "none")
    sent = "exactly as sent" if turn.attempts else "as gathered; no model was asked"
    section(f"Context ({sent})", "\n\n".join(turn.context.values()))
    if turn.menu:
        rows = [f"{'>' if label == turn.choice else ' '} {score:5.2f}  {label}" for label, score in turn.menu]
        section("Menu, with instinct's scores", "\n".join(rows))
    for asking in receipt.askings:
        if reply := asking.reply:
            cost = f"{reply.prompt_tokens} + {reply.completion_tokens} tokens, {reply.seconds:.1f} s"
            section(f"Raw reply from {reply.backend} ({reply.model}; {cost})", reply.text or "(nothing)")
        if asking.fault:
            section("Not used" if reply else "No reply", asking.fault)


def report(town: TownOption = None, as_json: JsonOption = False) -> None:
    """Show calls, tokens, cost and the town's measures."""
    with History(town_folder(town)) as history:
        figures = history.report()
    if as_json:
        say_json(figures)
        return
    say(f"{figures['time']} (tick {figures['tick']})")
    say(
        f"Calls: {figures['calls']:,}, with {figures['prompt_tokens']:,} prompt tokens ({figures['cached_tokens']:,} "
        f"cached) and {figures['completion_tokens']:,} completion tokens, in {figures['seconds']:.0f} s, "
        f"costing ${figures['cost']:.4f}"
        + (f", and {figures['reused_replies']:,} reused" if figures.get("reused_replies") else "")
    )
    if first := figures["first_tick"]:
        say(f"Decisions, replies, actions, lines and screen time count from tick {first}, as earlier days are pruned.")
    for title in ("decisions", "replies"):
        say(f"{title.title()}: {', '.join(f'{count} {kind}' for kind, count in figures[title].items())}")
    if (health := ModelHealth(**figures["health"])).recent:
        say(f"Health: {health.warning or health}")
    residents, weeks, show = figures["residents"], figures["weeks"][-8:], figures["show"]
    busy_days, closed = sum(count >= 2 for count in show["open_threads_by_day"]), show["closed_threads_by_day"]
    say(f"Threads: two or more open at noon on {busy_days} of {len(closed)} days")
    say(f"Closed: {', '.join(f'{count} {kind}' for kind, count in show['closed_threads_by_kind'].items()) or 'none'}")
    say(f"Closed in each ten days: {', '.join(str(sum(closed[day : day + 10])) for day in range(0, len(closed), 10))}")
    say(f"Director: {show['incidents']} incidents; at most {show['most_director_calls_a_day']} calls a day")
    _say_rows(
        [{"resident": who, **row, "screen_time": f"{show['screen_time'][who]:.0%}"} for who, row in residents.items()]
    )
    # If the ruleset defines measures, they are shown instead of the standard ones.
    for name, measured in figures["measures"].items():
        if isinstance(measured, list):
            _say_rows(measured, f"{_spaced(name).capitalize()}:")
        else:
            say(
                f"\n{_spaced(name).capitalize()}: " + ", ".join(f"{_spaced(k)} {_cell(v)}" for k, v in measured.items())
            )
    if not figures["measures"]:
        say()
        say_table(
            ["week", *(str(week["week"]) for week in weeks)],
            ([_spaced(measure), *(_cell(week[measure]) for week in weeks)] for measure in list(weeks[0])[1:]),
        )


def _say_rows(rows: list[dict[str, object]], title: str = "") -> None:
    if rows:
        say(f"\n{title}" if title else "")
        say_table([_spaced(column) for column in rows[0]], ([_cell(value) for value in row.values()] for row in rows))


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _cell(value: object) -> object:
    return ", ".join(value) or "nobody" if isinstance(value, list) else "none" if value is None else value
