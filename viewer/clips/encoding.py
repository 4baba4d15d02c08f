"""Writes H.264 and AAC in an MP4, in the form that phones' chat apps take."""

import io
import wave
from array import array
from collections.abc import Iterable
from pathlib import Path

import av

from viewer.desktop.chime import RATE, chime
from viewer.stage.film import Film

SIZE, PICTURES_A_SECOND = (1280, 720), 24
VIDEO = {"preset": "veryfast", "crf": "22", "profile": "main", "maxrate": "1600k", "bufsize": "3200k"}
"""The encoder's settings. The maximum bit rate keeps 70 seconds under 15 MB, however busy the picture is."""
AUDIO_RATE, AUDIO_BITS_A_SECOND, BT_601 = 44100, 48_000, 6


def write_mp4(file: Path, film: Film, pictures: Iterable[bytes]) -> None:
    """Encodes a film. Each of the `pictures` is RGBA, from the bottom row up."""
    # With its index at the front, a video starts to play before all of it has downloaded.
    with av.open(str(file), "w", format="mp4", options={"movflags": "+faststart"}) as container:
        video = container.add_stream("libx264", PICTURES_A_SECOND, options=VIDEO)
        assert isinstance(video, av.VideoStream)
        (video.width, video.height), video.pix_fmt = SIZE, "yuv420p"
        # The conversion from RGB uses this matrix, and a player would guess another for a picture of this size.
        video.codec_context.colorspace = BT_601
        audio = container.add_stream("aac", AUDIO_RATE, layout="mono")
        audio.bit_rate = AUDIO_BITS_A_SECOND
        container.mux([*audio.encode(_soundtrack(film)), *audio.encode(None)])
        for picture in pictures:
            container.mux(video.encode(av.VideoFrame.from_bytes(picture, *SIZE, "rgba", flip_vertical=True)))
        container.mux(video.encode(None))


def _soundtrack(film: Film) -> av.AudioFrame:
    """Mixes the director's cues into a soundtrack. Some chat apps would loop a silent clip as a GIF."""
    samples, began = array("h", bytes(2 * int(film.seconds * RATE))), 0.0
    for cut in film.cuts:
        if cut.frame.notes and not cut.slate and cut.frame.cue_at < cut.end:
            with wave.open(io.BytesIO(chime(tuple(cut.frame.notes)))) as sound:
                cue = array("h", sound.readframes(sound.getnframes()))
            at = int((began + max(0, cut.frame.cue_at - cut.start) * cut.frame.seconds) * RATE)
            samples[at : at + len(cue)] = cue[: max(0, len(samples) - at)]
        began += cut.seconds
    track = av.AudioFrame("s16", "mono", len(samples))
    track.planes[0].update(samples.tobytes())
    track.sample_rate, track.pts = RATE, 0
    return track
