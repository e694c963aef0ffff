"""Plays a sound file at another sample rate and speed, with ffmpeg's resampler."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

from .sound_file import SoundDecoder, Stereo

MAX_AUDIBLE_SPEED = 1200  # at this speed even 20 Hz rises above the highest frequency that the mix can hold
FILTER_RADIUS = 24  # samples at the lower of the two rates; the resampler reads 17 on each side


def nearest_sample(seconds: float, rate: int) -> int:
    """Rounds to a whole sample.

    The threshold is not exactly a half, where floating-point error would decide the result for common times.
    """
    return math.floor(seconds * rate + 0.501)


class Playback:
    """Random access to a sound as it plays at `rate` samples a second, from the file's second `start`.

    A speed changes the pitch too, as on tape. Every sample depends only on its position, never on what was read
    before, so any stretch equals that stretch of the whole. For this the output is cut into fixed blocks. Each block
    is resampled by itself from a whole number of the file's samples, with their neighbours as context. Rounding
    the ends of the blocks moves them by at most half a sample, and the error does not add up.
    """

    def __init__(
        self, decoder: SoundDecoder, rate: int, *, start: float = 0, speed: float = 1, repeat: bool = False
    ) -> None:
        self._decoder, self._repeat = decoder, repeat
        self._is_audible = 0 < speed <= MAX_AUDIBLE_SPEED
        self._first = nearest_sample(start, decoder.file.rate)
        self._step = Fraction(speed) * decoder.file.rate / rate  # of the file's samples, for each output sample
        # A block lasts up to a second, and less if it would span many samples of the file. Its length is chosen
        # to span a whole number of them as nearly as possible, so that usual rates and speeds need no rounding.
        longest = max(rate // max(math.ceil(self._step / 4), 1), 64)
        unit = self._step.limit_denominator(longest).denominator
        self._block_size = longest // unit * unit
        self._block = lru_cache(maxsize=4)(self._resample_block)

    def read(self, first: int, count: int) -> Stereo:
        """Returns `count` samples from the position `first`, which may be negative."""
        samples = np.zeros((count, 2), np.float32)
        size = self._block_size
        for index in range(first // size, (first + count - 1) // size + 1) if self._is_audible else ():
            begin, end = max(index * size, first), min((index + 1) * size, first + count)
            samples[begin - first : end - first] = self._block(index)[begin - index * size : end - index * size]
        return samples

    def _resample_block(self, index: int) -> Stereo:
        import av

        size = self._block_size
        first, end = (self._first + round(edge * size * self._step) for edge in (index, index + 1))
        if end - first == size:
            return self._decoder.read(first, size, repeat=self._repeat)
        if end == first:  # so slow that the block lies between two samples
            return self._decoder.read(first, 1, repeat=self._repeat).repeat(size, axis=0)
        ratio = Fraction(end - first, size)
        # The context before the block must be a whole number of samples at both rates.
        filter_scale = max(float(ratio), 1.0)
        radius = math.ceil(FILTER_RADIUS * filter_scale)
        units_before = math.ceil(radius / ratio.numerator)
        before = units_before * ratio.numerator
        source = self._decoder.read(first - before, before + end - first + radius, repeat=self._repeat)

        frame = av.AudioFrame.from_ndarray(source.reshape(1, -1), format="flt", layout="stereo")
        frame.sample_rate = end - first  # only the ratio of the two rates matters
        # A long filter, for a high speed, changes little between phases. Fewer phases make it much quicker to build.
        phase_bits = max(10 - int(math.log2(filter_scale)), 1)
        resampler = av.AudioResampler(rate=size, options={"phase_shift": str(phase_bits)})
        frames = [*resampler.resample(frame), *resampler.resample(None)]
        resampled = np.concatenate([one.to_ndarray().reshape(-1, 2) for one in frames], dtype=np.float32)
        return resampled[units_before * ratio.denominator :][:size]
