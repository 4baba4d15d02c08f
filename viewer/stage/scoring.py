"""The parts of a frame that show a game: the score, a haggle, graves and the end. Any ruleset may have them."""

from collections.abc import Callable
from itertools import cycle

from engine.director.director import DirectedTick
from engine.director.script import ends_the_story, moment_of
from engine.state.board import Board, Chart
from engine.state.events import Logged
from viewer.art.floorplan import grave_plot
from viewer.art.plots import plots
from viewer.stage.frame import Bid, Bulletin, Closing, Haggle, Headstone, Plot, Score, Series

When = Callable[[Logged], float]
INKS = ("#6fd6c8", "#ff8a76", "#ffcf5a", "#8fd06f", "#c9a0ff", "#7fb2ff", "#ff9fd0", "#e8e0d0", "#ffab52", "#b0b8c8")
"""The colours of a chart's series, chosen to be told apart on a dark panel."""
MOST_SERIES, FEWEST_TURNS, CLOSING_AT = 12, 10, 0.97


def score_of(directed: DirectedTick, when: When) -> Score | None:
    if not (board := directed.world.board):
        return None
    charted = [name for chart in board.charts[:1] for name in chart.lines]
    inks = dict(zip(dict.fromkeys([*charted, *sorted(row.id for row in board.standings)]), cycle(INKS)))
    return Score(
        heading=f"Turn {board.turn} · {board.phase}" if board.turn else "Before the first turn",
        goal=board.goal,
        notice=board.notice,
        before=(directed.board_before or board).standings,
        after=board.standings,
        at=max((when(event) for event in directed.events), default=0),
        inks=inks,
        plots=[_plot(directed, board, chart, inks) for chart in board.charts],
    )


def _plot(directed: DirectedTick, board: Board, chart: Chart, inks: dict[str, str]) -> Plot:
    spare = cycle(INKS)
    series = [
        Series(label=directed.world.name(name), ink=inks.get(name) or next(spare), points=sorted(points.items()))
        for name, points in list(chart.lines.items())[:MOST_SERIES]
        if points
    ]
    first = min((one.points[0][0] for one in series), default=0)
    of_people = not inks.keys().isdisjoint(chart.lines)
    top = max([board.goal if of_people else 1, *(value for one in series for _, value in one.points)])
    last = max(board.turn, first + FEWEST_TURNS)
    return Plot(title=chart.title, first=first, last=last, top=top, legend=not of_people, lines=series)


def haggle_of(directed: DirectedTick, when: When) -> Haggle | None:
    """The tick's haggle, or its last if it had several."""
    bids = [event for event in directed.events if event.type == "bid"]
    if not bids:
        return None
    bids, name, money = bids[-bids[-1].get("round") :], directed.world.name, directed.town.money
    seller, first = bids[0].get("seller"), bids[0]
    buyer = first.get("to") if first.actor == seller else first.get("actor")
    end = next((e for e in directed.events if e.id > first.id and e.type in ("traded", "haggle_failed")), bids[-1])
    return Haggle(
        title=f"{name(seller)} sells {name(buyer)} {first.get('wares')}",
        rounds=first.get("rounds"),
        bids=[
            Bid(name=name(bid.get("actor")), price=money(bid.get("coins")), selling=bid.actor == seller, at=when(bid))
            for bid in bids
        ],
        agreed=end.type == "traded",
        at=when(end),
    )


def headstones_of(directed: DirectedTick) -> list[Headstone]:
    graves, places = directed.world.board.graves if directed.world.board else [], plots(directed.town)
    return [
        Headstone(id=grave.id, spot=grave_plot(places[grave.place], number))
        for number, grave in enumerate(graves)
        if grave.place in places
    ]


def bulletins_of(events: list[Logged], when: When = lambda event: 0) -> list[Bulletin]:
    """The bulletins for some events, timed so that they are sent in the order of the history."""
    bulletins, at = [], 0.0
    for event in events:
        if message := "game_over" if ends_the_story(event) else moment_of(event).message:
            at = max(at, when(event))
            bulletins.append(Bulletin(type=message, at=at, event=event))
    return bulletins


def closing_of(directed: DirectedTick) -> Closing | None:
    if not (ending := directed.world.ending):
        return None
    board = directed.world.board
    winner = next((row for row in board.standings if row.status == "won"), None) if board else None
    title = f"{winner.name} wins" if winner else "The end"
    return Closing(title=title, text=ending, winner=winner.id if winner else None, at=CLOSING_AT)
