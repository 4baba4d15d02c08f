"""Plays every face, every sound and a newspaper on a device, with no town."""

import time
from collections import deque
from collections.abc import Callable, Iterator

from engine.errors import TownError
from engine.state.show import Cue, Edition, Item
from hardware.cues import for_device, sounds
from hardware.link import SerialLink
from hardware.newspaper import typeset
from hardware.protocol import message

SCENES = (
    ("happy", "chime", 2, "The chai is hot, and somebody else is paying."),
    ("sad", "sigh", 4, "Nobody came. The samosas have gone cold."),
    ("sick", None, 5, "The fourth plate of golgappe was a mistake."),
    ("angry", "alert", 7, "Thief! ₹200 is gone from the tin."),
    (
        "shocked",
        "sting",
        9,
        "The whole street knew. The whole street has known since Tuesday, and not one said a word.",
    ),
    ("skeleton", "funeral", 10, "Gone, and still owing three weeks' rent."),
)
STORIES = (
    (
        "Small screen joins the street",
        "It has six faces and no secrets. “We will see how long that lasts,” said a neighbour.",
    ),
    ("Buttons found to work", "The left and right ones turn the pages. The middle one mutes, to the relief of many."),
    ("Will anyone plug in a town?", "Start one with --serial and this port, and the director takes over from here."),
)
PAPER = Edition(
    day=1,
    edition="evening",
    tick=0,
    title="The Desk Chronicle",
    stories=[Item(headline=headline, text=text, events=[], tick=0, residents=[]) for headline, text in STORIES],
)


class _Script:
    """A source that sends its messages in the order given, and never delays or drops one."""

    def __init__(self) -> None:
        self._messages: deque[str] = deque()
        self._starts = 0

    def take(self) -> str | None:
        return self._messages.popleft() if self._messages else None

    def start_over(self) -> None:
        self._starts += 1

    def play(self, link: SerialLink, *messages: str) -> None:
        """Sends the messages, and returns once the device has acknowledged them all."""
        # The link takes the ping only when the message before it has been answered.
        self._messages.extend((*messages, "ping"))
        while self._messages and link.state.kind != "error":
            time.sleep(0.02)
        if link.state.kind == "error":
            raise TownError(link.state.sentence)
        if self._starts > 1:
            raise TownError("The device restarted during the test. Try another cable or USB socket.")
        if link.refused:
            raise TownError(f'The device refused "{link.refused}". Update it with: mohalla device install')


def cues() -> Iterator[Cue]:
    others = sorted(set(sounds()) - {sound for _, sound, _, _ in SCENES})
    for face, sound, drama, caption in (*(("happy", name, 1, f'This sound is "{name}".') for name in others), *SCENES):
        yield Cue(face=face, sound=sound, caption=caption, resident=None, name=face.title(), drama=drama, event=None)


def rehearse(port: str, seconds: float, say: Callable[[str], None]) -> None:
    """Runs the device test. Each step lasts `seconds` and until its tune ends. With 0, it only waits for the device."""
    script = _Script()
    with SerialLink(port, script) as link:
        script.play(link)
        say(link.state.sentence)
        for cue in cues():
            due = for_device(cue)
            say(f"Face: {cue.face}" + (f", with the sound {cue.sound}" if cue.sound else ""))
            script.play(link, *filter(None, (due.face, due.tune)))
            time.sleep(max(seconds, due.tune_seconds) if seconds else 0)
        script.play(link, *typeset(PAPER))
        for page in range(1, len(STORIES) + 1):
            say(f"Newspaper: page {page} of {len(STORIES)}")
            script.play(link, message("page", page))
            time.sleep(seconds)
