"""Measures the film's mixed sound at any time, for values and effects that move to it."""

import math
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats
from ..scene.audio import Levels
from ..scene.clock import LayerClock
from .mix import Track, TrackSum
from .spectrum import HOP, HOPS_PER_BLOCK, LOOK_AHEAD, RATE, Spectrum

WINDOW = 1024
# For each of `Levels`: its lowest and highest frequency, and the RMS in dBFS at which the level reaches 1.
BANDS = np.array([(20, 16000, -8), (20, 250, -9), (250, 4000, -13), (4000, 16000, -22)])
LOUDNESS_EXPONENT = 0.3  # perceived loudness grows with this power of the sound's energy
NOISE_FLOOR = 0.03  # the level below which a quiet room counts as silence
RELEASE_SECONDS, RISE_HOPS = 0.35, 4


class MixAnalysis:
    """Implements `AudioAnalysis`. The sound is measured on a fixed grid of scene time, a block at a time when needed.

    The scale is fixed instead of fitted to the sound, so a level does not depend on the part that is rendered.
    """

    def __init__(self, tracks: tuple[Track, ...], _versions: object = None) -> None:
        """`_versions` makes a workspace measure edited files again."""
        self._sound = TrackSum(tracks, RATE)
        self._spectrum = Spectrum(self._sound, RELEASE_SECONDS, LayerClock(0, math.inf, loop=False))
        self._block = lru_cache(maxsize=64)(self._measure_block)

    def levels(self, time: float) -> Levels:
        hop, share = divmod(time * RATE / HOP, 1)
        block, index = divmod(int(hop), HOPS_PER_BLOCK)
        before, after = self._block(block)[index : index + 2]
        return Levels(*(before + share * (after - before)).tolist())

    def spectrum(self, time: float) -> Floats:
        return self._spectrum.levels(time)

    def samples(self, begin: float, end: float) -> Floats:
        first = round(begin * RATE)
        return self._sound.read(first, max(round(end * RATE) - first, 0)).astype(float)

    def _measure_block(self, block: int) -> Floats:
        """The levels at each hop of the block and at the first hop of the next one."""
        release_hops = round(RELEASE_SECONDS * RATE / HOP)
        earlier_hops = release_hops + RISE_HOPS - 2
        first = (block * HOPS_PER_BLOCK - earlier_hops) * HOP + LOOK_AHEAD - WINDOW
        samples = self._sound.read(first, (earlier_hops + HOPS_PER_BLOCK) * HOP + WINDOW)
        window = np.hanning(WINDOW)
        pieces = sliding_window_view(samples.T, WINDOW, axis=1)[:, ::HOP] * window
        power = (np.abs(np.fft.rfft(pieces)) ** 2).mean(axis=0) * 2 / (WINDOW * (window**2).sum())
        frequencies = np.fft.rfftfreq(WINDOW, 1 / RATE)
        energies = [power[:, (frequencies >= low) & (frequencies < high)].sum(axis=1) for low, high, _ in BANDS]
        loudness = (np.stack(energies, axis=1) / 10 ** (BANDS[:, 2] / 10)) ** LOUDNESS_EXPONENT
        levels = np.clip((loudness - NOISE_FLOOR) / (1 - NOISE_FLOOR), 0, 1)
        # A level rises within a few hops, and falls slowly.
        fading = np.linspace(0, 1, release_hops) ** 2
        held = (sliding_window_view(levels, release_hops, axis=0) * fading).max(axis=2)
        smoothed: Floats = sliding_window_view(held, RISE_HOPS, axis=0).mean(axis=2)
        return smoothed
