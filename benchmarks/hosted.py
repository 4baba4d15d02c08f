"""What a day on a hosted model would cost on Gemini, and how much of it each provider's rules would cache.

python -m benchmarks.hosted [--town NAME] [--seed N] [--days N] [--keep DIR]

Set up the `openai` backend, with a model that takes breakpoints. Tokens are counted here, by litellm's default
tokeniser, and a reply's schema counts as the start of its prompt. Nothing is taken to expire within the day.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import accumulate
from os.path import commonprefix
from pathlib import Path
from typing import Any

from benchmarks.bench import require_model, scratch, verdict
from benchmarks.day import live
from engine.llm.settings import ModelSettings
from mohalla import Town, new_town

litellm = import_module("engine.llm.calls.transport").litellm
"""The transport sets it up to stay offline."""
OPENAI_LEAST, OPENAI_STEP, GEMINI_LEAST, BREAKPOINTS_SAVED = 1024, 128, 4096, 4
TARGET_SHARE, TARGET_DOLLARS = 0.7, 0.08


@dataclass(frozen=True)
class Call:
    prefixes: list[str]
    """The prompt up to each breakpoint, and last the whole of it."""
    reply: str

    @classmethod
    def of(cls, sent: dict[str, Any], reply: str) -> "Call":
        parts = [part["text"] for message in sent["messages"] for part in message["content"]]
        schema = json.dumps(sent["optional_params"]["response_format"], separators=(",", ":"))
        return cls(list(accumulate(parts, initial=schema))[1:], reply)


def tokens(text: str) -> int:
    return int(litellm.token_counter(text=text))


def cached_at_breakpoints(calls: list[Call]) -> int:
    saved, cached = set[str](), 0
    for call in calls:
        found = tokens(max((it for it in call.prefixes if it in saved), key=len, default=""))
        cached += found * (found >= OPENAI_LEAST)
        saved.update(call.prefixes[:-1][-BREAKPOINTS_SAVED:])
    return cached


def shared_with_an_earlier(calls: list[Call]) -> list[int]:
    """For each prompt, the tokens of the longest start that it has in common with one before it."""
    prompts = [call.prefixes[-1] for call in calls]
    starts = ((commonprefix([it, earlier]) for earlier in prompts[:at]) for at, it in enumerate(prompts))  # noqa: RUF071
    return [tokens(max(found, key=len, default="")) for found in starts]


def figures(calls: list[Call]) -> Iterator[str]:
    read, written = sum(tokens(it.prefixes[-1]) for it in calls), sum(tokens(it.reply) for it in calls)
    yield f"{len(calls)} calls, {read:,} tokens read and {written:,} written"
    shared = shared_with_an_earlier(calls)
    on_gemini = sum(it for it in shared if it >= GEMINI_LEAST)
    for rules, cached in {
        "OpenAI's breakpoints": cached_at_breakpoints(calls),
        "OpenAI's older models": sum(it - it % OPENAI_STEP for it in shared if it >= OPENAI_LEAST),
        "Gemini": on_gemini,
    }.items():
        yield f"cached by the rules of {rules}: {cached / read:.0%}" + verdict(cached >= TARGET_SHARE * read)
    model = f"gemini/{ModelSettings.model_fields['gemini_model'].default}"
    dollars = sum(litellm.cost_per_token(model, read, written, cache_read_input_tokens=on_gemini))
    yield f"at the list prices of {model}: ${dollars:.3f}" + verdict(dollars <= TARGET_DOLLARS)


def run(name: str = "gurgaon", seed: int = 1, days: int = 1, keep: Path | None = None) -> Iterator[str]:
    calls: list[Call] = []

    async def note(sent: dict[str, Any], response: Any, *times: object) -> None:
        calls.append(Call.of(sent, response.choices[0].message.content or ""))

    litellm.success_callback.append(note)
    with scratch() as spare, Town(new_town(keep or spare / "town", name), seed=seed) as town:
        yield f"on {require_model(town)}"
        for day in range(1, days + 1):
            calls.clear()
            town.wait_for(live(town, day))
            yield from (f"day {day}: {figure}" for figure in figures(calls))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--town", default="gurgaon")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--days", type=int, default=1)
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    for figure in run(options.town, options.seed, options.days, options.keep):
        print(figure, flush=True)
