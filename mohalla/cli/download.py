"""The one command that fetches a model."""

from typing import Annotated

import typer

from engine.errors import TownError
from engine.llm.backends import weights
from engine.llm.request import Failure
from mohalla.cli.terminal import progress_bar, say
from mohalla.settings import load_settings

MEGABYTE = 1_000_000


def download(
    model: Annotated[
        str | None, typer.Argument(metavar="MODEL", help="A hub name like owner/repository:Q4_0, or EMBEDDED_MODEL.")
    ] = None,
) -> None:
    """Download the embedded model. The default is 2.8 GB."""
    name = load_settings(embedded_model=model).embedded_model
    try:
        try:
            weights.on_disk(name)
        except weights.NotDownloaded as missing:
            _fetch(weights.look_up(missing.wanted))
        say(f"The model is at {weights.on_disk(name)}")
    except Failure as failure:
        raise TownError(str(failure)) from failure


def _fetch(wanted: weights.HubFile) -> None:
    say(f"Downloading {wanted}. Ctrl-C stops it, and the same command goes on from there.")
    with progress_bar() as show:
        weights.download(wanted, lambda done, total: show("MB", done // MEGABYTE, total // MEGABYTE))
