"""An issue of the newspaper, in memory that is set aside at boot. Loose strings would break the heap into crumbs."""

MOST_BLOCKS, MOST_BYTES = 40, 3072


class Paper:
    def __init__(self):
        self._type = memoryview(bytearray(MOST_BYTES))
        self.begin(0, "", "")

    def begin(self, pages, title, dateline):
        self.pages, self.title, self.dateline = pages, title, dateline
        self._blocks, self._used = 0, 0

    def add(self, page, top, size, is_headline, rows):
        """Five bytes of numbers, and then the rows with "|" between them."""
        text = "|".join(rows).encode()
        start, end = self._used, self._used + 5 + len(text)
        if self._blocks == MOST_BLOCKS or end > MOST_BYTES:
            raise ValueError("the paper is full")
        self._type[start:end] = bytes((page, top, size, int(is_headline), len(text))) + text
        self._blocks, self._used = self._blocks + 1, end

    def blocks_on(self, wanted):
        """Each is (top, size, is a headline, rows)."""
        at = 0
        while at < self._used:
            page, top, size, is_headline, length = self._type[at : at + 5]
            at += 5 + length
            if page == wanted:
                yield top, size, is_headline, bytes(self._type[at - length : at]).decode().split("|")


# Made on import, since compiling the larger modules leaves no piece of the heap this big.
PAPERS = [Paper(), Paper()]
"""The next issue is set in the first, while the second is being read."""
