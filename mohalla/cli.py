"""The command line. Each command lives in mohalla/commands."""

import os
import sys

import typer

from engine.errors import TownError
from mohalla.commands import check, device, making, reading, run, society
from mohalla.commands.terminal import complain

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(run.run)
for command in (
    *(making.new, making.add, making.export, check.check),
    *(reading.log, reading.why, reading.report),
    *(society.ask, society.rumour, society.ties),
):
    app.command()(command)
app.add_typer(device.app, name="device")


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        # Piped output is UTF-8 everywhere; a console that lacks the rupee sign must not end the run.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace", **({} if stream.isatty() else {"encoding": "utf-8"}))
    try:
        app(arguments, prog_name="mohalla")
    except TownError as error:
        complain(str(error))
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
