"""How the show is directed on instinct: leads on the first day, turns over a season, and words that recur."""

import re
from collections import Counter
from collections.abc import Iterator

from benchmarks.bench import scratch, verdict
from engine.director.freshness import FRESH_DAYS
from engine.store.history.director_store import DirectorStore
from mohalla import History, Town, new_town

AFTERNOON, MOST_LEADS = 15 * 60 + 30, 4
FIRST_DAYS, SEASONS, SEASON_DAYS = range(11, 21), (11, 12), 30
_DATED = re.compile(r"\w+day(, \d\d:\d\d)?: ")


def run() -> Iterator[str]:
    with scratch() as folder:
        leads = []
        for seed in FIRST_DAYS:
            with Town(new_town(folder / str(seed)), llm="offline", seed=seed) as town:
                town.run(town.history.archive.clock.tick_of(AFTERNOON))
                leads.append(len(DirectorStore(town.history.archive).screen_seconds()))
        yield f"leads to 15:30 on day 1, on {len(leads)} seeds: {min(leads)} to {max(leads)}" + verdict(
            max(leads) <= MOST_LEADS
        )
        for seed in SEASONS:
            with Town(folder / str(seed), llm="offline") as town:
                town.run(days=SEASON_DAYS)
                yield f"seed {seed}: " + "; ".join(f"{what}: {figure}" for what, figure in measure(town.history))


def measure(history: History) -> Iterator[tuple[str, object]]:
    archive, book = history.archive, DirectorStore(history.archive)
    clock = archive.clock
    directions = list(filter(None, map(book.direction, range(1, (archive.tick or 0) + 1))))
    titles = [insert for it in directions for insert in it.inserts if insert.kind == "title"]
    turns = Counter(lead for title in titles for lead in title.residents)
    founders = [turns[who] for who in archive.world(0).residents if who in history.world().residents]
    yield "episodes led by each who stayed", f"{min(founders)} to {max(founders)}"
    written, last_at, again = sorted(set(book.words_since(0))), dict[str, int](), 0
    for tick, text in written:
        again += text in last_at and tick - last_at[text] <= FRESH_DAYS * clock.ticks_a_day
        last_at[text] = tick
    yield "headlines and narrations", len(written)
    yield "that recur within a week", again
    yield "told apart only by a date", sum(bool(_DATED.match(text)) for _, text in written)
    seconds = archive.rows("SELECT sum(seconds) FROM directions")[0][0]
    yield "minutes an episode", round(seconds / 60 / max(1, len(titles)), 1)
