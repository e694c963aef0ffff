"""The spectrum of a sound file at any time, for effects that move to music."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..scene.clock import LayerClock
from .mix import TrackSum
from .playback import Playback
from .sound_file import SoundDecoder, SoundFile

Array = NDArray[Any]

RATE = 32000
HOP, HOPS_PER_BLOCK = 256, 125  # a spectrum is taken every HOP samples, and a block of them is computed at once

BANDS = 96
FREQUENCIES = np.geomspace(40, 14000, BANDS)
# Each band is a Gaussian. These are its standard deviation in octaves, and the minimum of that in FFT bins.
BAND_OCTAVES, MIN_BAND_BINS = 0.09, 0.6
# FFT window lengths, and the frequency up to which each is used. Low notes need a long window, and clicks a short one.
WINDOWS = ((2048, 350), (1024, 1400), (512, np.inf))
# Every window ends this many samples after its time, so nothing is seen more than 12 ms before it is heard.
LOOK_AHEAD = 384
# Levels run from 0 to 1 between these, in dB relative to a full-scale sine.
MIN_DB, MAX_DB = -52.0, -10.0
TREBLE_LIFT_DB_PER_OCTAVE = 2.0  # music has less energy towards the treble


class Spectrum:
    """A sound's levels in bands of equal musical width. A band rises at once, and takes `release_seconds` to fall."""

    def __init__(self, sound: SoundFile | TrackSum, release_seconds: float, clock: LayerClock) -> None:
        self._playback = sound if isinstance(sound, TrackSum) else Playback(SoundDecoder(sound), RATE)
        self._release_seconds, self._clock = release_seconds, clock
        self._block = lru_cache(maxsize=16)(self._analyse_block)
        self._filters = []
        lowest = 0.0
        for size, highest in WINDOWS:
            centres = FREQUENCIES[(lowest < FREQUENCIES) & (highest >= FREQUENCIES), None]
            widths = np.maximum(centres * BAND_OCTAVES * np.log(2), MIN_BAND_BINS * RATE / size)
            weights = np.exp(-0.5 * ((np.fft.rfftfreq(size, 1 / RATE) - centres) / widths) ** 2)
            weights[weights < 1e-9] = 0
            window = np.hanning(size)
            self._filters.append(((2 * window / window.sum()).astype(np.float32), weights.astype(np.float32)))
            lowest = highest

    def levels(self, time: float, gain_db: float = 0.0) -> Array:
        """A level from 0 to 1 for each of `FREQUENCIES`. In a loop, the end of the clip decays into its beginning."""
        hop_seconds = HOP / RATE
        hops = np.arange(np.floor((time - self._release_seconds) / hop_seconds), np.floor(time / hop_seconds) + 2)
        ages = time - hops * hop_seconds
        envelope = np.clip(np.minimum(1 + ages / hop_seconds, 1 - ages / self._release_seconds), 0, 1)
        wrapped = np.round(self._clock.wrap(hops * hop_seconds) / hop_seconds).astype(int)
        decibels = np.array([self._block(hop // HOPS_PER_BLOCK)[hop % HOPS_PER_BLOCK] for hop in wrapped.tolist()])
        loudness = np.clip((decibels + gain_db - MIN_DB) / (MAX_DB - MIN_DB), 0, 1)
        levels: Array = (loudness * envelope[:, None]).max(axis=0) ** 2
        return levels

    def _analyse_block(self, block: int) -> Array:
        """The level of each band in dB, with the shape (hops, bands)."""
        longest = WINDOWS[0][0]
        first = block * HOPS_PER_BLOCK * HOP + LOOK_AHEAD - longest
        samples = self._playback.read(first, (HOPS_PER_BLOCK - 1) * HOP + longest)
        pieces = sliding_window_view(np.ascontiguousarray(samples.T), longest, axis=1)[:, ::HOP]
        bands = []
        for window, weights in self._filters:
            # The channels are averaged as power. Averaged as samples, sounds in opposite phase would cancel.
            power = (np.abs(np.fft.rfft(pieces[..., -len(window) :] * window)) ** 2).mean(axis=0)
            bands.append(np.einsum("hf,bf->hb", power, weights))
        lift = TREBLE_LIFT_DB_PER_OCTAVE * np.log2(FREQUENCIES / 1000)
        decibels: Array = 10 * np.log10(np.hstack(bands) + 1e-14) + lift
        return decibels
