"""Finds and opens serial ports, and says in plain words why one will not open."""

import errno
import sys
from dataclasses import dataclass
from pathlib import Path

import serial
from serial.tools.list_ports import comports

from engine.errors import TownError
from hardware.protocol import BAUD

M5GO_BRIDGES = {(0x10C4, 0xEA60): "CP210x", (0x1A86, 0x55D4): "CH9102"}
READ_SECONDS, WRITE_SECONDS = 0.03, 1


@dataclass(frozen=True)
class UsbPort:
    name: str
    usb_id: str
    description: str
    bridge: str | None
    """The name of the USB chip, if it is one that the M5GO uses. Many other devices use the same chips."""


def usb_ports() -> list[UsbPort]:
    """Lists USB ports, the likely ones first. None is opened, since opening a port can reset whatever is on it."""
    ports = [
        UsbPort(port.device, f"{port.vid:04X}:{port.pid:04X}", port.description, M5GO_BRIDGES.get((port.vid, port.pid)))
        for port in comports()
        if port.vid is not None and port.pid is not None
    ]
    return sorted(ports, key=lambda port: (port.bridge is None, port.name))


def open_port(name: str) -> serial.Serial:
    """Opens a serial port, given its device name or a pyserial URL."""
    # pyserial refuses a write timeout for RFC 2217, whose socket has one of its own.
    write_seconds = None if name.lower().startswith("rfc2217://") else WRITE_SECONDS
    try:
        return serial.serial_for_url(name, BAUD, timeout=READ_SECONDS, write_timeout=write_seconds, exclusive=True)
    except Exception as error:  # pyserial lets through termios.error, and whatever a URL's handler raises
        raise TownError(_why_not(name, error)) from error


def _why_not(name: str, error: Exception) -> str:
    if "://" in name:
        if isinstance(error.__context__, OSError):
            return f"Nothing answers at {name}. Check the address, and that the serial server is running."
        return f"{name} is not a pyserial URL. Write it like socket://HOST:PORT or rfc2217://HOST:PORT."
    # On Windows, pyserial gives the cause only as text, and a port that is in use counts as forbidden.
    code = getattr(error, "errno", None)
    if code in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in str(error):
        return f"There is no port {name}. Plug the device in, or find its port with: mohalla device list"
    if code in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return f"{name} is in use. Close the other town or serial monitor that has it open."
    if code in (errno.EACCES, errno.EPERM):
        return f"You may not open {name}. Run `sudo usermod -aG {_group_of(name)} $USER`, then log in again."
    return f"{name} does not work as a serial port. Find the device's port with: mohalla device list"


def _group_of(name: str) -> str:
    """The group that a user must join to open a port. Arch calls it uucp, and root's group is never suggested."""
    try:
        group = Path(name).group() if sys.platform != "win32" else "root"
    except (OSError, KeyError, NotImplementedError):
        group = "root"
    return "dialout" if group in ("root", "wheel") else group
