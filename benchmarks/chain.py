"""The first tick of a town whose 200 places are joined in one chain, so that every way is a long one."""

import json
import time
from collections.abc import Iterator
from random import Random

from benchmarks.bench import scratch
from engine.state.places.map import MAX_PLACES
from mohalla import Town

RESIDENTS, ROW = 10, 15


def run() -> Iterator[str]:
    plots = [(number % ROW * 17, number // ROW * 17) for number in range(MAX_PLACES)]
    for label, order in (("in rows", plots), ("scattered", Random(1).sample(plots, len(plots)))):
        places = [
            {"name": f"p{number}", "tiles": [[x, y], [x + 5, y + 4]], "connections": [f"p{max(0, number - 1)}"]}
            | {"meal": {"dishes": ["soup"]}, "pastime": "sit"}
            for number, (x, y) in enumerate(order)
        ]
        with scratch() as folder:
            files = {f"agents/r{n}/soul.md": f"---\nhome: p{n * 20}\n---\nYou walk." for n in range(RESIDENTS)}
            for file, text in (files | {"world/map.json": json.dumps({"locations": places})}).items():
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (folder / file).write_text(text, encoding="utf-8")
            with Town(folder, llm="offline") as town:
                began = time.process_time()
                town.run(1)
                yield f"{label}: {time.process_time() - began:.1f} s of CPU"
