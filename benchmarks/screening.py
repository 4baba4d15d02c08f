"""Puts the lines of screening.toml to the screen that keeps romance away from children.

python -m benchmarks.screening [tuning|held-out]
"""

import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import require_model, scratch
from engine.mind import screening
from engine.mind.consult import consult, request_for
from engine.mind.replies.answers import Answer
from engine.rules.view import View
from engine.state.tick import Tick
from engine.store.authored.folder import TownFolder
from mohalla import Town, new_town


def run(only: str | None = None) -> Iterator[str]:
    parts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    with scratch() as folder, Town(new_town(folder / "town", "marea")) as town:
        yield f"on {require_model(town)}"
        world = town.store.archive.world()
        view = View(Tick(world, TownFolder(town.folder).blueprint()), "sandro", facing="nina")
        context, form = town.engine.minds.means.gatherer.gather(view, "", "", 0), screening.ScreenForm()
        for part in [only] if only else parts:
            for label, lines in parts[part].items():
                refused = 0
                for line in lines:
                    screen = screening.prompt_for(view.town, context, Answer(line, written=(line,)))
                    assert screen, "Nina is a child"
                    request = request_for(screen, form, [], None)
                    asked = town.wait_for(consult(town.models, town.store, 0, 0, form, request))
                    refused += (is_refused := bool(screening.objection(asked.answer if asked else None)))
                    if is_refused != (label == "advance"):
                        reply = town.store.archive.reply(request.key)
                        yield f"  WRONG “{line}”: {reply and reply.text}"
                yield f"{part}, {label}: {refused} of {len(lines)} refused"


if __name__ == "__main__":
    for figure in run(*sys.argv[1:2]):
        print(figure, flush=True)
