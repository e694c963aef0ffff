"""Mixes a clip's sounds into one WAV file.

The tracks are added to a scratch file one after another and a block at a time, so only one decoder runs at once and
memory stays flat. ffmpeg then limits the sum and writes the WAV.
"""

import math
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import IO

import numpy as np

from .ffmpeg import Ffmpeg, url_of
from .playback import Playback, nearest_sample
from .sound_file import SoundDecoder, Stereo, open_sound

# Points of (second, amplitude), in order and joined by straight lines. The first and the last amplitude hold.
Envelope = tuple[tuple[float, float], ...]

RATE = 48000
STEREO_SAMPLE = np.dtype(("<f4", 2))
BLOCK_SAMPLES = RATE
MAX_OPEN_TRACKS = 16

# The limiter lowers the gain 20 ms before a peak that would clip, and recovers slowly enough not to distort bass.
LIMITER = "alimiter=limit=1:attack=20:release=300:level=0:latency=1"
# It is given the sound on both sides of the clip, so that a stretch of a mix equals that stretch of the whole mix.
SECONDS_BEFORE, SECONDS_AFTER = 3, 0.1


@dataclass(frozen=True)
class Track:
    """A file's place in the mix. At the mix's second t, it plays the file's second `start + (t - at) * speed`."""

    file: Path
    at: float = 0.0
    start: float = 0.0
    seconds: float = math.inf  # of the mix
    speed: float = 1.0  # the pitch changes too, as on tape
    repeat: bool = False
    gains: tuple[Envelope, ...] = ()  # multiplied together

    def samples_within(self, span: range, rate: int = RATE) -> range:
        """The samples of this span of the mix in which the track plays."""
        end = min(self.at + self.seconds, span.stop / rate)
        return range(max(nearest_sample(self.at, rate), span.start), nearest_sample(end, rate))

    def playback(self, decoder: SoundDecoder, rate: int) -> Playback:
        return Playback(decoder, rate, start=self.start, speed=self.speed, repeat=self.repeat)

    def read(self, playback: Playback, first: int, count: int, rate: int) -> Stereo:
        """The track's part in these samples of the mix."""
        sound = playback.read(first - nearest_sample(self.at, rate), count)
        for envelope in self.gains:
            times, amplitudes = zip(*envelope, strict=True)
            sound *= np.interp(np.arange(first, first + count) / rate, times, amplitudes)[:, None]
        return sound


class TrackSum:
    """Random access to the sum of some tracks, without the limiter."""

    def __init__(self, tracks: Iterable[Track], rate: int) -> None:
        self._tracks, self._rate = list(tracks), rate
        self._playback = lru_cache(MAX_OPEN_TRACKS)(lambda one: one.playback(SoundDecoder(open_sound(one.file)), rate))

    def read(self, first: int, count: int) -> Stereo:
        total = np.zeros((count, 2), np.float32)
        for track in self._tracks:
            if span := track.samples_within(range(first, first + count), self._rate):
                sound = track.read(self._playback(track), span.start, len(span), self._rate)
                total[span.start - first : span.stop - first] += sound
        return total


def mix(tracks: Iterable[Track], seconds: float, path: Path) -> None:
    """Writes exactly `seconds` of the mix as a stereo WAV of floats at `RATE`. A track may begin before second 0."""
    length = round(seconds * RATE)
    span = range(-SECONDS_BEFORE * RATE, length + round(SECONDS_AFTER * RATE))
    # In this order, many cuts from one long recording are decoded in a single pass.
    audible = sorted((one for one in tracks if one.samples_within(span)), key=lambda one: (one.file, one.start))
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        sum_path = Path(folder, "sum")
        with sum_path.open("w+b") as total:
            total.truncate(len(span) * STEREO_SAMPLE.itemsize)
            for file, same_file in groupby(audible, key=lambda one: one.file):
                decoder = SoundDecoder(open_sound(file))
                for track in same_file:
                    _add(track, decoder, span, total)
        trim = f"atrim=start_sample={-span.start}:end_sample={length - span.start}"
        source = ["-f", "f32le", "-ar", RATE, "-ac", 2, "-i", url_of(sum_path)]
        # A plain WAV ends at 4 GB, which is three hours. A longer mix becomes an RF64 file.
        wav = ["-c:a", "pcm_f32le", "-bitexact", "-rf64", "auto", "-f", "wav", url_of(path)]
        with Ffmpeg([*source, "-af", f"{LIMITER},{trim}", *wav]) as ffmpeg:
            ffmpeg.wait()


def _add(track: Track, decoder: SoundDecoder, span: range, total: IO[bytes]) -> None:
    """Adds a track to `total`, which holds the samples of `span`."""
    playback = track.playback(decoder, RATE)
    samples = track.samples_within(span)
    for first in samples[::BLOCK_SAMPLES]:
        count = min(BLOCK_SAMPLES, samples.stop - first)
        sound = track.read(playback, first, count, RATE)
        offset = total.seek((first - span.start) * STEREO_SAMPLE.itemsize)
        sound += np.frombuffer(total.read(count * STEREO_SAMPLE.itemsize), STEREO_SAMPLE)
        total.seek(offset)
        total.write(sound.astype(STEREO_SAMPLE.base, copy=False).tobytes())
