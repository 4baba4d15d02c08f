"""The `device` commands. Each imports `hardware` itself, so that other commands start faster."""

from typing import Annotated

import typer

from engine.errors import TownError
from mohalla.cli.terminal import TownOption, say, say_table

app = typer.Typer(help="Set up the desk device, an M5GO.", no_args_is_help=True, rich_markup_mode=None)

SerialOption = Annotated[
    str | None,
    typer.Option("--serial", metavar="PORT", help="A serial port or a pyserial URL. Default: the setting SERIAL_PORT."),
]


@app.command("list")
def list_ports(town: TownOption = None) -> None:
    """Show the USB serial ports, without opening any."""
    from hardware.ports import usb_ports

    ports = usb_ports()
    if not ports:
        say("No USB serial port was found. Plug the M5GO in with a cable that carries data, and switch it on.")
        say("Windows and macOS may need the CP210x or CH9102 driver.")
        return
    say_table(
        ("Port", "USB id", "Description", "An M5GO?"),
        ((p.name, p.usb_id, p.description, f"likely ({p.bridge})" if p.bridge else "unlikely") for p in ports),
    )
    if ports[0].bridge:
        say("Other devices use the same chips. To be sure, unplug the M5GO and see which port goes.")
        say(f"Then: mohalla device install --serial {ports[0].name}")


@app.command()
def install(serial: SerialOption = None, town: TownOption = None) -> None:
    """Copy the firmware to an M5GO that runs UIFlow 2."""
    from hardware.install import install

    port = _port(serial)
    say(f"Copying the firmware to {port}.")
    if backup := install(port):
        say(f"The board's own main.py is kept as {backup}.")
    say(f"Installed. Try it with: mohalla device test --serial {port}")


@app.command()
def test(
    serial: SerialOption = None,
    seconds: Annotated[float, typer.Option(min=0, max=60, metavar="N", help="How long each step stays.")] = 3,
    town: TownOption = None,
) -> None:
    """Play every face, every sound and a newspaper."""
    from hardware.rehearsal import rehearse

    port = _port(serial)
    rehearse(port, seconds, say)
    say(f"The device took every line. Watch a town on it with: mohalla --serial {port}")


def _port(given: str | None) -> str:
    from mohalla.settings import load_settings

    if port := given or load_settings().serial_port:
        return port
    raise TownError("No port is given. Pass --serial PORT, or set SERIAL_PORT. Find it with: mohalla device list")
