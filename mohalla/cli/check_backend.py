"""The half of `check` that is about the settings and the backend."""

import asyncio
from collections.abc import Iterator
from typing import Literal

from engine.errors import TownError
from engine.llm import catalogue
from engine.llm.request import Failure
from mohalla.settings import load_settings, settings_file

Finding = tuple[Literal["ok", "note", "FAULT"], str]


def backend_findings(llm: str | None) -> Iterator[Finding]:
    if (file := settings_file()).is_file():
        yield "ok", f"Settings are read from {file.resolve()}."
    try:
        settings = load_settings(llm_primary=llm)
        backend = asyncio.run(catalogue.primary(settings))
    except (TownError, Failure) as error:
        yield "note", f"No language model is ready. {error}"
    else:
        yield "ok", f"Backend: {backend or 'offline, which is instinct with no language model'}."
        if backend and (listed := len(backend.addresses)) > 1:
            faults = asyncio.run(catalogue.unusable_servers(backend, settings))
            yield "ok", f"{listed - len(faults)} of its {listed} servers are ready."
            yield from (("note", fault) for fault in faults)
