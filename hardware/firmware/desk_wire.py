"""The board's end of the line protocol: framing and checksums."""

import select
import sys

LONGEST_LINE = 200
OPENER, RETURN, NEWLINE = 35, 13, 10


class Damaged(Exception):
    pass


class Wire:
    def __init__(self):
        self._poller = select.poll()
        self._poller.register(sys.stdin, select.POLLIN)
        self._line, self._byte = bytearray(LONGEST_LINE), bytearray(1)
        self._length = None
        """None between lines."""

    def receive(self):
        """The number, verb and fields of a line once it is whole, else None. It never waits."""
        # The bound keeps the face moving under a flood of noise.
        for _ in range(2 * LONGEST_LINE):
            if not self._poller.poll(0) or not sys.stdin.buffer.readinto(self._byte):
                break
            byte = self._byte[0]
            if byte == OPENER:
                self._length = 0
            elif self._length is None:
                continue
            elif byte in (RETURN, NEWLINE) or self._length == LONGEST_LINE:
                length, self._length = self._length, None
                return parse(bytes(self._line[:length]))
            else:
                self._line[self._length] = byte
                self._length += 1
        return None

    def reply(self, *fields):
        body = "|".join(str(field) for field in fields)
        print(f"!{body}|{checksum(body.encode()):04x}")


def checksum(body):
    """CRC-16/CCITT-FALSE, a byte at a time and with no table."""
    crc = 0xFFFF
    for byte in body:
        top = crc >> 8 ^ byte
        top ^= top >> 4
        crc = (crc << 8 ^ top << 12 ^ top << 5 ^ top) & 0xFFFF
    return crc


def parse(line):
    body = line[:-5]
    if not body or min(line) < 32 or max(line) > 126 or line[-5:] != f"|{checksum(body):04x}".encode():
        raise Damaged
    fields = body.decode().split("|")
    if len(fields) < 2 or not fields[0].isdigit():
        raise Damaged
    return int(fields[0]), fields[1], fields[2:]
