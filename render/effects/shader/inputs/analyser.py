"""Computes the rows of Shadertoy's sound texture: the output of Web Audio's AnalyserNode with its default settings.

A browser reads the analyser once for each frame that it shows. Here the reads are on a fixed tick, and are numbered.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....media.playback import Playback
from ....media.sound_file import SoundDecoder, SoundFile

SAMPLE_RATE = 44100
READS_PER_SECOND = 60
FFT_SIZE = 2048
COLUMNS = 512
MIN_DB, MAX_DB = -100, -30
SMOOTHING = 0.8  # the weight of the previous spectrum in each read
SMOOTHED_READS = 56  # after this many reads, even a full-scale tone has decayed below MIN_DB

# Takes the position of the first sample and a count, and returns that many mono samples from -1 to 1.
Samples = Callable[[int, int], NDArray[Any]]


def samples_of(file: SoundFile, *, repeat: bool) -> Samples:
    """A sound file mixed down to mono at `SAMPLE_RATE`, as the analyser takes it."""
    playback = Playback(SoundDecoder(file), SAMPLE_RATE, repeat=repeat)
    return lambda first, count: playback.read(first, count).mean(axis=1)


class Analyser:
    """Computes a sound's spectrum. It smooths by a weighted sum of recent reads, so reads may come in any order."""

    def __init__(self, samples: Samples) -> None:
        self._samples = samples
        self._window = np.blackman(FFT_SIZE + 1)[:-1]
        self._magnitudes = lru_cache(maxsize=2 * SMOOTHED_READS)(self._analyse)

    def spectrum(self, read: int) -> NDArray[np.uint8]:
        """The levels of the lower half of the FFT, which reaches 11 kHz."""
        ages = range(SMOOTHED_READS)
        smoothed = sum((1 - SMOOTHING) * SMOOTHING**age * self._magnitudes(read - age) for age in ages)
        decibels = 20 * np.log10(np.maximum(smoothed, 1e-10))
        return _bytes(255 * (decibels - MIN_DB) / (MAX_DB - MIN_DB))

    def wave(self, read: int) -> NDArray[np.uint8]:
        return _bytes(128 * (1 + self._latest(read)[:COLUMNS]))

    def _latest(self, read: int) -> NDArray[Any]:
        return self._samples(read * SAMPLE_RATE // READS_PER_SECOND - FFT_SIZE, FFT_SIZE)

    def _analyse(self, read: int) -> NDArray[Any]:
        magnitudes: NDArray[Any] = np.abs(np.fft.rfft(self._window * self._latest(read))) / FFT_SIZE
        return magnitudes[:COLUMNS]


def read_at(time: float) -> int:
    """The number of the last read at or before a time."""
    return math.floor(time * READS_PER_SECOND + 1e-6)


def _bytes(levels: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(np.clip(levels, 0, 255), np.uint8)
