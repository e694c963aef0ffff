"""A four-bar loop of drums, bass and chords for shaders that react to music. It is analysed, but never played."""

from functools import cache

import numpy as np

from ..inputs.analyser import SAMPLE_RATE
from .noise import Texels, random_bytes

BEAT_SECONDS = 0.5
ROOTS = (55.0, 43.65, 65.41, 49.0)  # the root note of each bar, in hertz: A, F, C and G
MELODY = (8, 12, 16, 12, 18, 16, 12, 9)  # eighth notes, as multiples of the root


def silence(first: int, count: int) -> Texels:
    return np.zeros(count, np.float32)


def samples(first: int, count: int) -> Texels:
    return _loop().take(np.arange(first, first + count), mode="wrap")


@cache
def _loop() -> Texels:
    time = np.arange(round(4 * len(ROOTS) * BEAT_SECONDS * SAMPLE_RATE)) / SAMPLE_RATE
    beat, since_beat = np.divmod(time, BEAT_SECONDS)
    eighth, since_eighth = np.divmod(time, BEAT_SECONDS / 2)
    root = np.take(ROOTS, beat.astype(int) // 4)
    hiss = random_bytes(time.shape, 5) / 127.5 - 1

    kick = np.sin(2 * np.pi * (48 * since_beat - 3 * np.exp(-35 * since_beat))) * np.exp(-9 * since_beat)
    snare = np.where(beat % 2 == 1, hiss, 0) * np.exp(-18 * since_beat)
    hat = np.gradient(hiss) * np.exp(-50 * since_eighth)
    bass = _saw(root * time) * np.exp(-4 * since_eighth)
    chord = sum(_saw(root * multiple * time) for multiple in (4, 6, 8.02))
    note = root * np.take(MELODY, eighth.astype(int), mode="wrap")
    lead = _saw(note * time) * np.exp(-7 * since_eighth)
    mixed: Texels = 0.45 * kick + 0.2 * snare + 0.08 * hat + 0.14 * bass + 0.035 * chord + 0.1 * lead
    return mixed.astype(np.float32)


def _saw(turns: Texels) -> Texels:
    return np.asarray(2 * (turns % 1) - 1)
