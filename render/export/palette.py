"""Chooses a GIF's palette, and the pair of palette colours with which any other colour is dithered."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

PackedColors = NDArray[np.uint32]  # 0x00BBGGRR
ColorRows = NDArray[np.float32]  # one row of red, green and blue for each colour

MAX_SAMPLES = 6000
MEDIAN_CUT_SAMPLES = 2000
FLAT_SHARE = 0.02  # a colour with this fraction of the pixels is a flat area, and is kept exactly
AREA_POWER = 0.55  # gives rare colours more weight than their area, because they are the highlights
NEIGHBOURS = 6  # the number of nearby palette colours that are considered as the second of a pair
INVISIBLE_ERROR = 3  # the squared distance of one level in each channel, which needs no dither
ERROR_SAMPLES = 1500
ROWS_PER_PRODUCT = 128  # numpy's BLAS would start threads for a larger product, which only take cores from the encoder
COLOR_BITS = np.uint32(0xFFFFFF)


def unpacked(colors: PackedColors) -> ColorRows:
    return np.ascontiguousarray(colors).view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)


def difference(a: NDArray[np.uint8], b: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The absolute difference, without wrapping around."""
    apart: NDArray[np.uint8] = np.maximum(a, b) - np.minimum(a, b)
    return apart


def squared_distance(a: PackedColors, b: PackedColors) -> NDArray[np.uint16]:
    """The squared distance between colours. Each channel's difference is capped at 100, so that the sum fits."""
    apart = difference(a.view(np.uint8), b.view(np.uint8))
    pairs = np.minimum(apart, np.full_like(apart, 100)).view(np.uint16)  # numpy is far slower with a scalar here
    low, high = pairs & 255, pairs >> 8
    halves = (low * low + high * high).view(np.uint32)  # red and green in one half, and blue in the other
    return (halves + (halves >> 16)).astype(np.uint16)


def _distances(colors: ColorRows, palette: ColorRows) -> ColorRows:
    """The squared distance from each colour to each palette entry, minus the colour's own squared length.

    For whole levels the result is exact, so it does not depend on which colours are computed together.
    """
    stacks = math.ceil(len(colors) / ROWS_PER_PRODUCT)
    with_ones = np.ones((stacks, ROWS_PER_PRODUCT, 4), np.float32)
    with_ones.reshape(-1, 4)[: len(colors), :3] = colors
    products = with_ones @ np.vstack([-2 * palette.T, np.einsum("kc,kc->k", palette, palette)])
    distances: ColorRows = products.reshape(-1, len(palette))[: len(colors)]
    return distances


def _nearest_distances(colors: ColorRows, palette: ColorRows) -> ColorRows:
    distances = _distances(colors, palette)
    nearest: ColorRows = distances[np.arange(len(colors)), distances.argmin(axis=1)]  # `min` is slower on short rows
    return nearest


def _sensitivity(colors: ColorRows) -> ColorRows:
    """How visible an error of one level is in each colour. It is most visible near black."""
    sensitivity: ColorRows = 1 + 60 / (3 + colors.max(axis=1) ** 2)
    return sensitivity


def palette_sample(pixels: PackedColors, wanted: NDArray[np.bool_]) -> PackedColors:
    """Enough of the wanted pixels to choose a palette from."""
    if np.count_nonzero(wanted) <= 20 * MAX_SAMPLES:
        return pixels[wanted]
    positions = _random_positions(len(pixels))
    return pixels.take(positions[wanted.take(positions)])


@lru_cache(maxsize=1)
def _random_positions(pixels: int) -> NDArray[np.intp]:
    # They are random, because a regular stride could line up with the picture's columns.
    return np.sort(np.random.default_rng(0).integers(pixels, size=max(20 * MAX_SAMPLES, pixels // 16)))


def error_sample(colors: PackedColors) -> PackedColors:
    """Enough of the colours to measure a palette's error."""
    if len(colors) <= ERROR_SAMPLES:
        return colors
    return colors[np.random.default_rng(0).integers(len(colors), size=ERROR_SAMPLES)]


class GifPalette:
    """Up to `max_colors` colours that are chosen for the given pixels, and one transparent entry."""

    def __init__(self, pixels: PackedColors, max_colors: int) -> None:
        colors, counts = np.unique(pixels, return_counts=True)
        self._colors = unpacked(colors) if len(colors) <= max_colors else _cluster(colors, counts, max_colors)
        self.rgb = self._colors.astype(np.uint8)
        self.table = self.rgb.tobytes() + bytes(3)  # the GIF colour table, whose last entry is transparent
        self.transparent_index = len(self.rgb)
        self.packed: PackedColors = np.pad(self.rgb, ((0, 0), (0, 1))).view(np.uint32).ravel()
        # These two have a column for each palette colour: its nearest neighbours, and their squared distances.
        apart = _distances(self._colors, self._colors) + (self._colors**2).sum(axis=1, keepdims=True)
        self._neighbours = np.argsort(apart, axis=1)[:, min(1, len(apart) - 1) : NEIGHBOURS + 1].T.copy()
        self._lengths = np.take_along_axis(apart.T, self._neighbours, axis=0)
        # A cache for each 24-bit colour, of four bytes: two palette indices, the share of the second, and the step
        # between the two, which is never 0. Only touched pages take memory.
        self._mixes = np.zeros(0, np.uint32)
        self._cached: list[PackedColors] = []
        self.first_error = self.error(error_sample(pixels))

    def fits(self, error: float) -> bool:
        """Whether pixels with this error are represented nearly as well as the ones that the palette was made for."""
        return error <= 1.1 * self.first_error + 0.25

    def take_over(self, previous: "GifPalette | None") -> None:
        """Prepares for `indices`. The previous palette's cache is emptied and reused, as a new one is slow to touch.

        Several threads may then fill the cache at once, since they all compute the same values.
        """
        self._mixes = previous._mixes if previous else np.zeros(1 << 24, np.uint32)
        while previous and previous._cached:
            self._mixes[previous._cached.pop()] = 0

    def indices(
        self, pixels: PackedColors, thresholds: NDArray[np.uint8], slopes: NDArray[np.uint8]
    ) -> NDArray[np.uint8]:
        """Dithers pixels. A pixel gets its second colour if its threshold is below that colour's share, out of 255.

        `slopes` is the change of colour around each pixel, in levels. Where that reaches the step between the two
        colours, the steps of the gradient are too narrow to see, and dither would only add noise and bytes.
        """
        mixes = self._mixes.take(pixels)
        if (missing := np.flatnonzero(mixes == 0)).size:
            unknown = pixels.take(missing)
            new = np.sort(unknown)
            new = new[np.append(True, new[1:] != new[:-1])]
            self._cached.append(new)
            for start in range(0, len(new), 1024):
                self._find_mixes(new[start : start + 1024])
            mixes[missing] = self._mixes.take(unknown)
        first, second, share, step = ((mixes >> shift).astype(np.uint8) for shift in (0, 8, 16, 24))
        takes_second = (thresholds < share) & (step > slopes)
        chosen: NDArray[np.uint8] = first + (second - first) * takes_second.view(np.uint8)  # faster than `np.where`
        return chosen

    def _find_mixes(self, packed: PackedColors) -> None:
        colors, count = unpacked(packed), len(packed)
        distances = _distances(colors, self._colors)
        first, row_starts = distances.argmin(axis=1), np.arange(count) * len(self._colors)
        nearest = distances.take(row_starts + first)
        others, lengths = self._neighbours.take(first, axis=1), self._lengths.take(first, axis=1)
        # By the law of cosines: the dot product of the error with the direction to each neighbour.
        along = (lengths + nearest - distances.take(row_starts + others)) / 2
        shares = np.clip(along / np.maximum(lengths, 1), 0, 0.5)
        # The gain is the reduction in error, minus a penalty for noise, because distant colours would show as speckle.
        gains = shares * (2 * along - (0.1 + 0.9 * shares) * lengths)
        best = gains.argmax(axis=0) * count + np.arange(count)
        worth_mixing = (gains.take(best) > 0) & (nearest + np.einsum("nc,nc->n", colors, colors) > INVISIBLE_ERROR)
        step = np.maximum(np.sqrt(lengths.take(best) / 3).round(), 1)
        fields = first, others.take(best), 255 * shares.take(best) * worth_mixing, step
        self._mixes[packed] = np.stack(fields, axis=1).astype(np.uint8).view(np.uint32).ravel()

    def error(self, sample: PackedColors) -> float:
        colors = unpacked(sample)
        errors = np.maximum(_nearest_distances(colors, self._colors) + (colors**2).sum(axis=1), 0)
        return float(np.sqrt(np.average(errors, weights=_sensitivity(colors))))


def _cluster(packed: PackedColors, counts: NDArray[np.intp], max_colors: int) -> ColorRows:
    """Median cut, refined by Lloyd's k-means."""
    flat = unpacked(packed[counts > FLAT_SHARE * counts.sum()])[: max_colors // 8]
    weights = counts**AREA_POWER * _sensitivity(unpacked(packed))
    drawn = np.random.default_rng(0).choice(packed, MAX_SAMPLES, p=weights / weights.sum())
    if len(packed) > MAX_SAMPLES:
        packed, weights = np.unique(drawn, return_counts=True)
    colors = unpacked(packed)
    cut = Image.fromarray(unpacked(drawn[:MEDIAN_CUT_SAMPLES]).astype(np.uint8)[None]).quantize(
        max_colors - len(flat), Image.Quantize.MEDIANCUT
    )
    palette = np.vstack([flat, np.reshape(cut.getpalette() or [], (-1, 3))]).astype(np.float32)[:max_colors]
    for _ in range(5):
        nearest = _distances(colors, palette).argmin(axis=1)
        members = np.bincount(nearest, weights, len(palette))
        sums = np.array([np.bincount(nearest, weights * channel, len(palette)) for channel in colors.T]).T
        moved = (members > 0) & (np.arange(len(palette)) >= len(flat))
        palette[moved] = sums[moved] / members[moved, None]
    used = palette[np.unique(nearest)]
    return _fill_free_entries(np.unique(used.round(), axis=0), colors, weights, max_colors)


def _fill_free_entries(palette: ColorRows, colors: ColorRows, weights: NDArray[Any], max_colors: int) -> ColorRows:
    """Rounding merges some palette colours. This gives each free entry to the colour with the largest error."""
    errors = _nearest_distances(colors, palette) + (colors**2).sum(axis=1)
    while len(palette) < max_colors and errors.max() > 0:
        worst = colors[(weights * errors).argmax()]
        palette = np.vstack([palette, worst])
        errors = np.minimum(errors, ((colors - worst) ** 2).sum(axis=1))
    return palette
