"""The part of `check` that covers the settings and the backend."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from engine.errors import TownError
from engine.llm.backends import catalogue, machine
from engine.llm.client import BackendClient
from engine.llm.prompting import Prompting
from engine.llm.request import Backend, Failure
from engine.store.authored.folder import TownFolder
from engine.text import listed
from mohalla import backend_trial
from mohalla.settings import Settings, folders_file, load_settings, users_file

Finding = tuple[Literal["ok", "note", "ERROR", ""], str]
WATCHABLE_SECONDS_A_DAY = 1800
"""If a day's model calls take longer than this, the picture spends most of the day waiting for them."""


def backend_findings(root: Path, llm: str | None, trial: bool = False) -> Iterator[Finding]:
    """Checks the settings and the backend. A backend that is not ready is an error only in a `trial`."""
    if files := [str(file.resolve()) for file in (users_file(), folders_file()) if file and file.is_file()]:
        yield "ok", f"Settings are read from {listed(files)}."
    settings, backend = None, None
    try:
        settings = load_settings(llm_primary=llm)
        yield from (("note", notice) for notice in settings.notices)
        backend = asyncio.run(catalogue.primary(settings))
        yield from _about(backend, settings)
    except (TownError, Failure) as error:
        yield "ERROR" if trial else "note", f"No language model is ready. {error}"
        trial = False
    if settings:
        yield from _souls_models(root, backend, settings)
    if trial and settings and backend:
        try:
            yield from _tried(backend_trial.try_out(root, settings), settings)
        except (TownError, Failure) as error:
            yield "ERROR", f"The trial could not be run. {str(error).splitlines()[0]}"
    elif trial:
        yield "ERROR", "There is no model to try. Choose a backend with --llm."


def _about(backend: Backend | None, settings: Settings) -> Iterator[Finding]:
    if backend is None:
        yield "ok", "Backend: offline, which is instinct with no language model."
        return
    yield "ok", f"Backend: {backend}."
    freedom, cap = Prompting.of(backend, settings).freedom, settings.for_provider(backend.provider).daily_cap_usd
    money = f"hosted, with a cap of ${cap:g} a day" if backend.hosted else "local, and costs nothing"
    yield "ok", f"It counts as {money}. Residents are {freedom} (LLM_FREEDOM)."
    if backend.hosted:
        price = asyncio.run(BackendClient(backend, settings, lambda notice: None).price())
        yield "note" if price.source == "guessed" else "ok", price.describe(backend)
    if (servers := len(backend.addresses)) > 1:
        problems = asyncio.run(catalogue.unusable_servers(backend, settings))
        yield "ok", f"{servers - len(problems)} of its {servers} servers are ready."
        yield from (("note", problem) for problem in problems)


def _souls_models(root: Path, towns: Backend | None, settings: Settings) -> Iterator[Finding]:
    asking = defaultdict(list)
    # Errors in the town's files are reported by another part of `check`.
    with suppress(TownError):
        for soul in TownFolder(root).blueprint().souls.values():
            if soul.front.model and soul.front.model.casefold() != "offline":
                asking[soul.front.model].append(f"agents/{soul.id}/soul.md")
    for own, files in asking.items():
        asks = f'{listed(files)}: the model "{own}"'
        try:
            backend = asyncio.run(catalogue.for_soul(own, towns, settings))
        except Failure as failure:
            yield "note", f"{asks} is not used. {failure}"
        else:
            yield ("note", f"{asks} may cost money, within the cap.") if backend.hosted else ("ok", f"{asks} is ready.")


def _tried(trial: backend_trial.BackendTrial, settings: Settings) -> Iterator[Finding]:
    health, pace = trial.health, trial.pace
    if trial.failure:
        yield "note" if pace and trial.failure.kind == "cap" else "ERROR", f"The trial stopped. {trial.failure}"
    if health.is_poor:
        yield "ERROR", f"Trial: {health} {health.fix}".strip()
    elif health.recent:
        yield "ok", f"Trial: {health}"
    if pace is None:
        return
    a_day = pace.seconds_a_call * pace.calls_a_day
    timing = (
        f"A call takes {pace.seconds_a_call:.1f} s. At about {pace.calls_a_day} calls a game day, one at a time, "
        f"that is {a_day / pace.ticks_a_day:.1f} s a tick and {a_day / 60:.0f} min a day."
    )
    faster = "Try a faster model." if trial.backend.hosted else "Try a smaller model, a graphics card or a hosted one."
    yield ("ok", timing) if a_day <= WATCHABLE_SECONDS_A_DAY else ("note", f"{timing} That is slow to watch. {faster}")
    if trial.backend.provider == "embedded":
        card = machine.graphics_card()
        no_card = "The CPU did the work: this build of xllamacpp sees no graphics card. See docs/backends.md."
        yield (
            ("ok", f"A graphics card did the work, as far as the model fits on it: {card}.")
            if card
            else ("note", no_card)
        )
    if pace.spent:
        days = settings.for_provider(trial.backend.provider).daily_cap_usd / pace.cost_a_day
        cost = f"The trial cost ${pace.spent:.4f}. A game day would cost about ${pace.cost_a_day:.2f}"
        yield "ok" if days >= 1 else "note", f"{cost}, so DAILY_CAP_USD pays for {days:.1f} of them."
    else:
        yield "ok", "A game day would cost nothing."
