"""Copies the firmware's faces to the page's virtual device: python -m tests.fake_m5.copy_faces"""

from hardware.install import FIRMWARE
from tests.support import ROOT

PAGE_COPY = ROOT / "viewer/web/static/device-faces.js"


def as_module():
    """One part to a line, with ";" between its steps."""
    parts = (FIRMWARE / "desk_faces.txt").read_text().split("\n[")[1:]
    entries = [part.strip().replace("]\n", ': "').replace("\n", ";") for part in parts]
    return (
        "// Made from hardware/firmware/desk_faces.txt by: python -m tests.fake_m5.copy_faces\n\n"
        "/** @type {Record<string, string>} */\n"
        "// prettier-ignore\n"
        "export const PARTS = {\n" + "".join(f'  {entry}",\n' for entry in entries) + "};\n"
    )


if __name__ == "__main__":
    PAGE_COPY.write_text(as_module())
