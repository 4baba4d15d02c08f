"""Copies the firmware to a board that runs UIFlow 2, with mpremote."""

import re
import subprocess
import sys
from pathlib import Path

from engine.errors import TownError
from engine.text import one_line
from hardware.ports import open_port

FIRMWARE = Path(__file__).parent / "firmware"
BOOT_SECONDS, LONGEST_SECONDS = 2, 120

_NOT_UIFLOW, _BACKED_UP = "mohalla: not UIFlow 2", "mohalla: backed up"
_PREPARE = f"""
import os
try:
    import M5, esp32
    files = os.listdir("/flash")
except (ImportError, OSError):
    raise OSError("{_NOT_UIFLOW}")
if "main.py" in files:
    with open("/flash/main.py", "rb") as old:
        ours = b"Mohalla" in old.read(40)
    if not ours:
        backup, copies = "main_before_mohalla.py", 1
        while backup in files:
            copies += 1
            backup = "main_before_mohalla_%d.py" % copies
        os.rename("/flash/main.py", "/flash/" + backup)
        print("{_BACKED_UP} /flash/" + backup)
"""
# The factory sets this boot option to 1, which keeps the board in UIFlow's menu.
_BOOT_INTO_MAIN = 'import esp32; nvs = esp32.NVS("uiflow"); nvs.set_u8("boot_option", 0); nvs.commit()'


def firmware_files() -> list[Path]:
    """The files to copy to the board. main.py is last, so that an interrupted first install never half runs."""
    return [*sorted(FIRMWARE.glob("desk_*.*")), FIRMWARE / "main.py"]


def install(port: str) -> str | None:
    """Installs the firmware. If the board already had another main.py, returns where that file was moved to."""
    # Open the port here first, because mpremote gives the same message whatever stops it from opening one.
    open_port(port).close()
    steps = [
        ["connect", f"port:{port}"],
        # Opening the port may have reset the board. `resume` spares it a soft reset, which re-enters the menu.
        ["sleep", str(BOOT_SECONDS)],
        ["resume"],
        ["exec", _PREPARE],
        *(["cp", str(file), f":/flash/{file.name}"] for file in firmware_files()),
        ["exec", _BOOT_INTO_MAIN],
        ["reset"],
    ]
    command = [sys.executable, "-m", "mpremote", *(word for step in steps for word in (*step, "+"))]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=LONGEST_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise TownError(f"The board on {port} stopped answering. Restart it, and install again.") from error
    output = done.stdout + done.stderr
    if _NOT_UIFLOW in output or "could not enter raw repl" in output:
        raise TownError(f"The board on {port} does not answer as UIFlow 2. Burn UIFlow 2 with M5Burner, and try again.")
    if done.returncode:
        cause = one_line(output.strip().rpartition("\n")[2])
        raise TownError(f"The firmware was not copied to {port} ({cause}). Restart the board, and install again.")
    backed_up = re.search(rf"^{_BACKED_UP} (\S+)", output, re.MULTILINE)
    return backed_up[1] if backed_up else None
