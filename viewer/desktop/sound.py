"""Plays the cues' sounds, if there is an audio device."""

import io
from concurrent.futures import Executor, Future

from pyglet import media

from viewer.desktop.chime import Notes, chime


class SoundPlayer:
    def __init__(self, maker: Executor) -> None:
        self.muted = False
        self.works = True
        self._maker = maker
        self._making: Future[bytes] | None = None
        self._player: media.Player | None = None

    def play(self, notes: Notes) -> None:
        if notes and self.works and not self.muted:
            self._making = self._maker.submit(chime, notes)

    def keep_up(self) -> None:
        if self._making and self._making.done():
            sound, self._making = self._making.result(), None
            try:
                self.hush()
                self._player = media.load("cue.wav", io.BytesIO(sound), streaming=False).play()
            except Exception:  # Each audio driver fails in its own way, and silence is not an error.
                self.works = False

    def hush(self) -> None:
        player, self._player = self._player, None
        if player:
            player.delete()
