"""Renders Shadertoy's Sound pass into a WAV file."""

import math
import wave
from pathlib import Path

import numpy as np

from ...gpu.context import Gpu
from ...scene.units import Size
from .inputs.analyser import SAMPLE_RATE
from .runner import PassRunner

BLOCK = Size(256, 256)  # each draw computes one sample for every pixel of this size
EXTRA_SECONDS = 0.25  # drawn past the end of the clip, because the mixer's limiter looks ahead


def write_sound_pass(gpu: Gpu, runner: PassRunner, seconds: float, path: Path) -> None:
    target = gpu.target(BLOCK)
    count = math.ceil((seconds + EXTRA_SECONDS) * SAMPLE_RATE)
    with wave.open(str(path), "wb") as file:
        file.setnchannels(2)
        file.setsampwidth(2)
        file.setframerate(SAMPLE_RATE)
        for first in range(0, count, BLOCK.width * BLOCK.height):
            runner.draw_sound(target, first)
            samples = target.read().reshape(-1, 4)[: count - first, :2]
            levels = np.clip(np.nan_to_num(samples), -1, 1)
            file.writeframes(np.rint(32767 * levels).astype("<i2").tobytes())
