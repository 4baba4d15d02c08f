"""Game days of a town on the model that the settings name, with the director and the referee.

python -m benchmarks.day [--town NAME] [--seed N] [--days N] [--keep DIR] [--review]

A town that is kept goes on from where it stopped. --review adds each line and each note, to be judged by reading.
"""

import argparse
import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path

from benchmarks.bench import bytes_in, require_model, scratch, verdict
from engine.mind.prompting.templates import render
from engine.state.events import Logged
from engine.state.records import Reply, TurnRecord
from engine.store.history.archive import Archive
from engine.turns.speak import LEFT_IT_THERE
from mohalla import History, Town, new_town


async def live(town: Town, days: float) -> None:
    """Flat out, the director would never get a turn with the model. Here it has every call that it asks for."""
    while town.engine.world.tick < days * town.engine.world.clock.ticks_a_day:
        await town.engine.step()
        town.engine.director.direct_next(town.engine.world, town.engine.town)
        while town.engine.director.is_writing:
            await asyncio.sleep(0.05)


def _share(what: str, part: int, whole: int, target: float) -> str:
    return f"{what}: {part} of {whole}, {part / max(1, whole):.0%}" + verdict(part >= target * whole)


def figures(archive: Archive, day: int) -> Iterator[str]:
    span = ((day - 1) * archive.clock.ticks_a_day + 1, day * archive.clock.ticks_a_day)
    thought = archive.rows("SELECT id FROM turns WHERE decider != 'habit' AND tick >= ?", span[0])
    since = [archive.turn(turn) for (turn,) in thought]
    turns, lines = [turn for turn in since if turn.tick <= span[1]], list(archive.events(types=["said"], ticks=span))
    paid = archive.rows("SELECT json FROM replies WHERE tick BETWEEN ? AND ?", *span)
    replies = [Reply.model_validate_json(text) for (text,) in paid]
    kinds = Counter(turn.kind for turn in turns for attempt in turn.attempts if attempt.key)
    refereed = sum("referee" in turn.context for turn in turns)
    wordless = {turn.id for turn in turns if turn.outcome == str(LEFT_IT_THERE)}
    spoken = [turn for turn in turns if turn.kind == "speak" and turn.by == "model" and turn.id not in wordless]
    choices = [turn for turn in turns if turn.kind != "night" and (turn.attempts or turn.id not in wordless)]
    firsts = [attempt for turn in turns for attempt in turn.attempts if (attempt.key or ".1").endswith(".1")]
    prompt, evaluated = (
        sum(it.prompt_tokens for it in replies),
        sum(it.prompt_tokens - it.cached_tokens for it in replies),
    )

    yield f"calls: {len(replies)}"
    yield f"  {dict(kinds)}, {refereed} of them refereed; the director's {len(replies) - kinds.total()}"
    yield f"lines by the model: {len(spoken)}"
    yield _share("scenes with a move that serves a want", *_about_a_want(archive, lines, span), 0.5)
    retries = sum(attempt.key is not None and not attempt.key.endswith(".1") for it in turns for attempt in it.attempts)
    goodbyes = wordless | {line.turn for line in lines if line.get("act") == "leave"}
    idle = retries + sum(len(turn.attempts) for turn in turns if turn.id in goodbyes)
    yield f"calls for a goodbye or a retry: {idle}" + verdict(idle < 0.05 * len(replies))
    reminder = render("unsaid.j2", unsaid=()).removesuffix(".")
    reminded = sum(reminder in turn.context.get("words", "") for turn in spoken)
    yield f"lines asked for again, because they left something out: {reminded}"
    yield _share("real choices made by the model", sum(turn.by == "model" for turn in choices), len(choices), 0.95)
    yield _share("lines said to a resident that are in their bedtime prompt", *_at_bedtime(lines, since), 0.8)
    faults = Counter(attempt.fault for attempt in firsts)
    yield _share("usable first replies", faults.pop(None, 0), len(firsts), 0.97)
    yield from (f"  {count} times: {fault}" for fault, count in faults.most_common())
    particular = {line.turn for line in lines if _has_particulars(line)}
    carried = ["subtitle" not in it.outcome for it in spoken if it.id in particular or "subtitle" in it.outcome]
    yield _share("lines with a sum, name or secret whose words hold it", sum(carried), len(carried), 0.85)
    yield f"prompt tokens: {prompt:,}, of which {evaluated:,} were not reported as cached"
    written, seconds = sum(it.completion_tokens for it in replies), sum(it.seconds for it in replies)
    yield f"completion tokens: {written:,}; seconds in calls: {seconds:,.0f}; ${sum(it.cost for it in replies):.4f}"


def _about_a_want(archive: Archive, lines: Sequence[Logged], span: tuple[int, int]) -> tuple[int, int]:
    for_a_want = {it.turn for it in archive.events(types=["move_made"], ticks=span) if it.get("ambition")}
    scenes = {line.get("conversation") for line in lines}
    return len({line.get("conversation") for line in lines if line.turn in for_a_want}), len(scenes)


def _has_particulars(line: Logged) -> bool:
    """An answer need not repeat what was put to it."""
    detail, is_an_answer = line.get("detail"), "." in (line.get("move") or "")
    return bool(detail) and not is_an_answer and (line.get("act") in ("tell", "lie") or any(map(str.isdigit, detail)))


def _at_bedtime(lines: Sequence[Logged], turns: Sequence[TurnRecord]) -> tuple[int, int]:
    """Of those lines whose listener has been to bed since."""
    found = []
    for line in lines:
        nights = (
            it for it in turns if (it.kind, it.resident) == ("night", line.get("to")) and it.id > (line.turn or 0)
        )
        found += [line.get("words") in "\n".join(night.context.values()) for night in list(nights)[:1]]
    return sum(found), len(found)


def review(history: History) -> Iterator[str]:
    for event in history.events(types=["said", "deed_done", "deed_failed"]):
        turn = history.archive.turn(event.turn or 0)
        yield f"{event.id} [{turn.by}] {turn.resident}, to {turn.choice}: “{event.get('words') or event.text}”"
    for memory in sorted(history.folder.glob("agents/*/memory.md")):
        yield f"\n{memory.parent.name}\n{memory.read_text(encoding='utf-8').removeprefix('# Memory').strip()}"


def run(
    days: float = 2, keep: Path | None = None, name: str = "gurgaon", seed: int = 1, *, with_review: bool = False
) -> Iterator[str]:
    with scratch() as spare:
        Town(new_town(spare / "unlived", name), llm="offline").close()
        folder = keep or spare / "town"
        with Town(folder if folder.exists() else new_town(folder, name), seed=seed) as town:
            yield f"on {require_model(town)}, {town.models.prompting_for(None).freedom}"
            town.wait_for(live(town, days))
        with History(folder) as history:
            for day in range(1, ceil(days) + 1):
                yield f"day {day}"
                yield from (f"  {figure}" for figure in figures(history.archive, day))
            grown = (bytes_in(folder) - bytes_in(spare / "unlived")) / days
            yield f"disk a day: {grown / 1e6:.2f} MB" + verdict(grown <= 1e6)
            yield from review(history) if with_review else ()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--town", default="gurgaon")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--days", type=float, default=2)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--review", action="store_true")
    options = parser.parse_args()
    for figure in run(options.days, options.keep, options.town, options.seed, with_review=options.review):
        print(figure, flush=True)
