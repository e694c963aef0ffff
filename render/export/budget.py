"""Fits a clip under `max_size`. The clip is drawn once, stored losslessly, and encoded again until a file fits."""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..arrays import NV12, Layout, Pixels
from ..errors import InputError, RenderError
from ..media.ffmpeg import run_ffmpeg, url_of
from ..scene.delivery import Delivery
from ..scene.units import Size, show_bytes
from .encoder import Encoder, EncoderSettings
from .intermediate import open_intermediate, read_intermediate

# A minute of 1080p at 30 fps. The intermediate file takes up to about 2 bytes per pixel, or 3 at 16 bits.
MAX_PIXELS = 4_000_000_000
MIN_FPS = 12
MIN_LONGER_SIDE = 96
MIN_LOSSLESS_FILL = 0.75  # the fraction of its budget that a lossless file should use
MAX_REFINEMENTS = 8
# A slow encoder first tries a few frames, and skips full quality if the whole clip would be this many times too large.
EXCERPT_FRAMES, HOPELESS_EXCESS = 9, 1.5
EXCERPT_BIAS = 1.25  # an excerpt starts with a keyframe, so its average frame is about this much larger than the clip's
AMPLE_BITS_PER_PIXEL = 1  # full quality usually fits in a budget this large, so no excerpt is tried


class Attempt(NamedTuple):
    """The result of encoding the clip once."""

    bytes: int
    encoder: Encoder


def check_budget(delivery: Delivery) -> None:
    """Raises `InputError` if the clip is too long for its intermediate file."""
    max_frames = MAX_PIXELS / (delivery.size.width * delivery.size.height)
    if delivery.clock.frames > max_frames:
        seconds = max_frames / delivery.fps
        raise InputError(
            f"max_size keeps a lossless copy on disk, which at this size and rate is limited to {seconds:.0f} s"
        )


class BudgetEncoder(Encoder):
    """Wraps another encoder to keep its file within `budget` bytes.

    It lowers the quality first, then the frame rate, and only then the size of the frames. Each attempt is identified
    by a compression level, a stride (every n-th frame is kept) and a frame size.
    """

    def __init__(self, encoder_class: type[Encoder], path: Path, settings: EncoderSettings, budget: int) -> None:
        super().__init__(path, settings)
        self._encoder_class = encoder_class
        self._budget = budget
        bits = encoder_class.bits(self.delivery)
        self._layout: Layout = NV12 if encoder_class.yuv_layout(self.delivery) == NV12 else bits
        self._steps = encoder_class.compression_steps(self.delivery)
        self._attempts: dict[tuple[float, int, Size], Attempt] = {}
        self._best: Attempt | None = None
        self._target_bytes = (0.6 + 0.4 * encoder_class.budget_fill) * budget  # inside the range that ends the search
        self._attempt_path = path.with_stem("attempt")
        self._writers: list[Encoder] = []
        if self._layout not in settings.intermediates:  # otherwise another output is already storing the frames
            own = settings.intermediates[self._layout] = path.with_name("intermediate")
            self._writers.append(self.resources.enter_context(open_intermediate(own, settings, self._layout)))
        self._intermediate = settings.intermediates[self._layout]
        self._estimate = 0  # of the bytes at full quality, if that attempt was skipped
        self._excerpt = self._choose_excerpt()
        if not self._excerpt:  # the first attempt is at full quality, and is encoded while the clip is being drawn
            self._full_quality = self.resources.enter_context(encoder_class.open(self._attempt_path, settings))
            self._writers.append(self._full_quality)

    def write(self, frame: Pixels) -> None:
        for writer in self._writers:
            writer.write(frame)

    def end_input(self) -> None:
        while self._writers:
            self._writers.pop(0).finish()

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        progress(0)
        self._progress = progress
        self.end_input()
        if self._excerpt:
            self._estimate_full_quality(self._excerpt)
        else:
            self._record((0, 1, self.delivery.size), self._full_quality)
        if self._attempt(0, 1, self.delivery.size) > self._budget:
            self._search()
        if self._best and self._estimate_may_be_wrong(self._best):
            self._estimate = 0
            self._attempt(0, 1, self.delivery.size)
        if self._best is None:
            raise RenderError(self._why_nothing_fits())
        self.traded = self._describe_trade(self._best.encoder)
        self.frames = self._best.encoder.frames

    def _choose_excerpt(self) -> range | None:
        """The frames from which the file's size is estimated, or None if it is quicker to encode the whole clip."""
        bits_per_pixel = 8 * self._budget / (self.frames * math.prod(self.delivery.size))
        is_worthwhile = bits_per_pixel < AMPLE_BITS_PER_PIXEL and self.frames >= 6 * EXCERPT_FRAMES
        if not (is_worthwhile and self._encoder_class.is_slow(self.delivery)):
            return None
        return range(self.frames // 2, self.frames)[:EXCERPT_FRAMES]

    def _estimate_full_quality(self, excerpt: range) -> None:
        delivery = replace(self.delivery, clock=replace(self.delivery.clock, frames=len(excerpt)))
        settings = replace(self.settings, delivery=delivery, sound=None, cuts=())
        self._full_quality = self._encode(settings, excerpt, lambda _: self._progress(0))
        estimate = round(self._attempt_path.stat().st_size * self.frames / len(excerpt) / EXCERPT_BIAS)
        self._estimate = estimate if estimate > HOPELESS_EXCESS * self._budget else 0

    def _estimate_may_be_wrong(self, best: Attempt) -> bool:
        """Whether full quality might fit after all, since the budget is not used up and no attempt has exceeded it."""
        has_room = best.bytes < self._encoder_class.budget_fill * self._budget
        return bool(self._estimate) and has_room and all(one.bytes <= self._budget for one in self._attempts.values())

    def _search(self) -> None:
        size = self.delivery.size
        too_large, fits = self._bracket_compression()
        if fits < 1:
            self._refine(partial(self._attempt, stride=1, size=size), too_large, fits, self._steps)
            return
        max_compression = 1.0 if self._encoder_class.is_lossy else 0.0
        max_stride = min(int(self.delivery.fps / MIN_FPS), self.frames)
        stride = 1
        while self._attempt(max_compression, stride, size) > self._budget and stride < max_stride:
            stride += 1
        reached = self._attempt(max_compression, stride, size)
        if reached > self._budget:
            self._scale_down(max_compression, stride)
        elif self._encoder_class.is_lossy:
            self._refine(
                partial(self._attempt, stride=stride, size=size), too_large if stride == 1 else 0.0, 1.0, self._steps
            )
        elif reached < MIN_LOSSLESS_FILL * self._budget:
            # A lossless format cannot spend the rest of the budget on quality, so try more frames at a smaller size.
            self._scale_down(max_compression, stride - 1)

    def _bracket_compression(self) -> tuple[float, float]:
        """Returns a compression level whose file is too large, and a higher one that fits, or 1 if none was found.

        The levels are estimated from the format's typical compression ratio, so a near miss takes one more attempt.
        """
        size, too_large = self.delivery.size, 0.0
        if ratio := self._encoder_class.typical_compression_ratio(self.delivery):
            for overshoot in (1, 2, 4):
                excess = self._attempt(too_large, 1, size) / self._target_bytes
                compression = _on_step(too_large + overshoot * math.log(excess, ratio), self._steps, too_large, 2)
                if compression >= 1:
                    break
                if self._attempt(compression, 1, size) <= self._budget:
                    return too_large, compression
                too_large = compression
        return too_large, 1.0

    def _scale_down(self, compression: float, stride: int) -> None:
        """Searches for the largest frame size that fits."""
        min_side = self._encoder_class.min_side(self.delivery)

        def bytes_at(amount: float) -> int:
            return self._attempt(compression, stride, _scaled_down(self.delivery.size, amount, min_side))

        if bytes_at(1) <= self._budget:
            self._refine(bytes_at)

    def _refine(
        self, bytes_at: Callable[[float], int], too_large: float = 0.0, fits: float = 1.0, steps: int | None = None
    ) -> None:
        """Narrows the range of one setting, between a value whose file is too large and one whose file fits.

        `bytes_at` encodes the clip at a value, and is assumed to fall roughly exponentially over the range. With
        `steps`, only that many equally spaced values from 0 to 1 give different files.
        """
        if bytes_at(too_large) <= self._budget:
            return
        for _ in range(MAX_REFINEMENTS):
            are_neighbours = steps and round((fits - too_large) * steps) <= 1
            if are_neighbours or bytes_at(fits) >= self._encoder_class.budget_fill * self._budget:
                return
            guess = math.log(bytes_at(too_large) / self._target_bytes) / math.log(bytes_at(too_large) / bytes_at(fits))
            value = _on_step(too_large + (fits - too_large) * min(max(guess, 0.1), 0.9), steps, too_large, fits)
            if bytes_at(value) <= self._budget:
                fits = value
            else:
                too_large = value

    def _attempt(self, compression: float, stride: int, size: Size) -> int:
        """The size in bytes of the file with these settings. No combination is encoded twice."""
        key = (compression, stride, size)
        if self._estimate and key == (0, 1, self.delivery.size):
            return self._estimate
        if key not in self._attempts:
            frames = range(0, self.delivery.clock.frames, stride)
            delivery = replace(self.delivery.with_frames(len(frames)), size=size)
            settings = replace(self.settings, delivery=delivery, compression=compression)
            self._record(key, self._encode(settings, frames, self._report_attempt))
        return self._attempts[key].bytes

    def _report_attempt(self, done: float) -> None:
        """The number of attempts is not known in advance, so each covers 30% of the remaining progress."""
        self._progress(1 - 0.7 ** (len(self._attempts) + done))

    def _record(self, key: tuple[float, int, Size], encoder: Encoder) -> None:
        """Notes an attempt's size, and keeps its file if it is the largest so far that fits."""
        attempt = self._attempts[key] = Attempt(self._attempt_path.stat().st_size, encoder)
        best_bytes = self._best.bytes if self._best else 0
        if best_bytes < attempt.bytes <= self._budget:
            self._best = attempt
            self._attempt_path.replace(self.path)

    def _encode(self, settings: EncoderSettings, wanted: range, progress: Callable[[float], None]) -> Encoder:
        """Encodes these frames of the intermediate file."""
        settings, size = replace(settings, yuv=NV12 if self._layout == NV12 else None), settings.delivery.size
        frames = read_intermediate(self._intermediate, size, self._layout, resize=size != self.delivery.size)
        with self._encoder_class.open(self._attempt_path, settings) as encoder, closing(frames):
            for index, frame in enumerate(islice(frames, wanted.start, wanted.stop, wanted.step)):
                encoder.write(frame)
                progress(index / len(wanted))
            encoder.finish()
        return encoder

    def _describe_trade(self, encoder: Encoder) -> str:
        changes = zip(_tradeable_settings(encoder), _tradeable_settings(self._full_quality), strict=True)
        return ", ".join(f"{after} instead of {before}" for after, before in changes if after != before)

    def _why_nothing_fits(self) -> str:
        smallest = min(self._attempts.values(), key=lambda attempt: attempt.bytes)
        problem = f"the clip cannot fit in {show_bytes(self._budget)}."
        trade = self._describe_trade(smallest.encoder) or "nothing to trade"
        reached = f"The smallest reached was {show_bytes(smallest.bytes)}, with {trade}"
        if not (self.settings.sound and self._encoder_class.has_sound):
            return f"{problem} {reached}"
        # The last attempt was at the highest compression, so its sound has the lowest bit rate.
        packets, _ = run_ffmpeg(["-i", url_of(self._attempt_path), "-map", "0:a", "-c", "copy", "-f", "data", "-"])
        return (
            f"{problem} Its sound alone takes {show_bytes(len(packets))} at the lowest bit rate. {reached}. "
            "Raise max_size, shorten the clip or leave out the sound"
        )


def _on_step(value: float, steps: int | None, above: float, below: float) -> float:
    """Rounds a value to the nearest multiple of 1 / `steps` that lies strictly between the two limits."""
    if not steps:
        return value
    return min(max(round(value * steps), round(above * steps) + 1), round(below * steps) - 1) / steps


def _scaled_down(size: Size, amount: float, min_side: int) -> Size:
    """A size of the same shape and with even sides, from `size` itself at `amount` 0 to the smallest allowed at 1."""
    scale = max(MIN_LONGER_SIDE / max(size), min_side / min(size)) ** amount
    if scale >= 1:
        return size
    return Size(*(2 * round(side * scale / 2) for side in size))


def _tradeable_settings(encoder: Encoder) -> tuple[str, ...]:
    """The quality, frame rate and frame size of an attempt, in words."""
    return encoder.quality_label, f"{float(encoder.delivery.fps):.4g} fps", str(encoder.delivery.size)
