"""The lines that pass between the town and a desk device. See docs/reference/device-protocol.md."""

import re
from binascii import crc_hqx
from dataclasses import dataclass

VERSION = 1
BAUD = 115200
LINE_END = b"\r\n"
LONGEST_LINE = 199
"""The longest line in bytes, with its ending. The board buffers 260 bytes, and silently drops any more."""
LAST_NUMBER = 9999
LONGEST_MESSAGE = LONGEST_LINE - len(f"#{LAST_NUMBER}||0000") - len(LINE_END)

FACES = ("happy", "sad", "shocked", "angry", "sick", "skeleton")
BREAKING_DRAMA = 7
"""A cue with at least this much drama takes the screen from the newspaper."""

_REPLY = re.compile(rb"!(\d{1,4}\|[ \"-~]+)\|([0-9a-f]{4})$")
_MESSAGE = re.compile(rf"[ !\"$-~]{{1,{LONGEST_MESSAGE}}}")


@dataclass(frozen=True)
class DeviceReply:
    number: int
    verb: str
    fields: list[str]


def message(verb: str, *fields: object) -> str:
    return "|".join(map(str, (verb, *fields)))


def checksum(body: bytes) -> int:
    """Computes CRC-16/CCITT-FALSE. A plain sum would miss two flipped bits that cancel out."""
    return crc_hqx(body, 0xFFFF)


def line(number: int, message: str) -> str:
    """Encodes a message as a line. It starts with "#", so a board at the Python prompt reads it as a comment."""
    if not _MESSAGE.fullmatch(message):
        raise ValueError(f"{message!r} cannot be sent to a desk device.")
    body = f"{number}|{message}"
    return f"#{body}|{checksum(body.encode()):04x}"


def number_after(number: int) -> int:
    """The next line number. It is never 0, which is reserved for the handshake."""
    return number % LAST_NUMBER + 1


def read_reply(received: bytes) -> DeviceReply | None:
    """Parses a reply from the device. Returns None for boot noise, an echo or a damaged reply."""
    found = _REPLY.search(received.rstrip())
    if not found or checksum(found[1]) != int(found[2], 16):
        return None
    number, verb, *fields = found[1].decode().split("|")
    return DeviceReply(int(number), verb, fields)
