"""Chooses a GIF's palette, and the pair of palette colours with which any other colour is dithered."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

PackedColors = NDArray[np.uint32]  # 0x00BBGGRR
ColorRows = NDArray[np.float32]  # one row of red, green and blue for each colour

MAX_SAMPLES = 6000
FLAT_SHARE = 0.02  # a colour with this fraction of the pixels is a flat area, and is kept exactly
AREA_POWER = 0.55  # gives rare colours more weight than their area, because they are the highlights
NEIGHBOURS = 6  # the number of nearby palette colours that are considered as the second of a pair
INVISIBLE_ERROR = 3  # the squared distance of one level in each channel, which needs no dither
CACHED = np.uint32(1 << 24)  # marks an entry of the table of mixes as filled


def unpacked(colors: PackedColors) -> ColorRows:
    return np.ascontiguousarray(colors).view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)


def squared_distance(a: PackedColors, b: PackedColors) -> NDArray[np.uint16]:
    """The squared distance between colours. Each channel's difference is capped at 100, so that the sum fits."""
    first, second = a.view(np.uint8), b.view(np.uint8)
    apart = (np.maximum(first, second) - np.minimum(first, second)).view(np.uint32)
    distances = np.zeros(apart.shape, np.uint16)
    for shift in (0, 8, 16):
        channel = (apart >> shift).astype(np.uint8)
        distances += np.minimum(channel.astype(np.uint16), 100) ** 2
    return distances


def _distances(colors: ColorRows, palette: ColorRows) -> ColorRows:
    """The squared distance from each colour to each palette entry, minus the colour's own squared length."""
    distances: ColorRows = colors @ (-2 * palette.T)
    distances += (palette**2).sum(axis=1)
    return distances


def _sensitivity(colors: ColorRows) -> ColorRows:
    """How visible an error of one level is in each colour. It is most visible near black."""
    sensitivity: ColorRows = 1 + 60 / (3 + colors.max(axis=1) ** 2)
    return sensitivity


def _sample(colors: PackedColors, count: int) -> PackedColors:
    # The sample is random, because a regular stride could line up with the picture's columns.
    return colors if len(colors) <= count else colors[np.random.default_rng(0).integers(len(colors), size=count)]


class GifPalette:
    """Up to `max_colors` colours that are chosen for the given pixels, and one transparent entry."""

    def __init__(self, pixels: PackedColors, max_colors: int) -> None:
        colors, counts = np.unique(_sample(pixels, 20 * MAX_SAMPLES), return_counts=True)
        self._colors = unpacked(colors) if len(colors) <= max_colors else _cluster(colors, counts, max_colors)
        self.rgb = self._colors.astype(np.uint8)
        self.table = self.rgb.tobytes() + bytes(3)  # the GIF colour table, whose last entry is transparent
        self.transparent_index = len(self.rgb)
        self.packed: PackedColors = np.pad(self.rgb, ((0, 0), (0, 1))).view(np.uint32).ravel()
        self._neighbours = np.argsort(_distances(self._colors, self._colors), axis=1)[:, : NEIGHBOURS + 1]
        # For each 24-bit colour: two palette indices and the share of the second. Only touched pages take memory.
        self._mixes = np.zeros(1 << 24, np.uint32)
        self._first_error = self._error(pixels)

    def fits(self, pixels: PackedColors) -> bool:
        """Whether the palette represents these pixels nearly as well as the ones it was made for."""
        return self._error(pixels) <= 1.25 * self._first_error + 0.25

    def is_clearly_better(self, other: "GifPalette", pixels: PackedColors) -> bool:
        return 1.25 * self._error(pixels) + 0.03 < other._error(pixels)

    def indices(self, pixels: PackedColors, thresholds: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Dithers pixels. A pixel gets its second colour if its threshold is below that colour's share, out of 255."""
        mixes = self._mixes[pixels]
        if (new := np.unique(pixels[mixes == 0])).size:
            for start in range(0, len(new), 4096):
                self._find_mixes(new[start : start + 4096])
            mixes = self._mixes[pixels]
        first, second, share, _ = mixes.view(np.uint8).reshape(-1, 4).T
        return np.where(thresholds < share, second, first)

    def _find_mixes(self, packed: PackedColors) -> None:
        colors = unpacked(packed)
        first = _distances(colors, self._colors).argmin(axis=1)
        others = self._neighbours[first]
        error = colors - self._colors[first]
        directions = self._colors[others] - self._colors[first, None]
        along = np.einsum("nc,nkc->nk", error, directions)
        length = np.einsum("nkc,nkc->nk", directions, directions)  # squared
        shares = np.clip(along / np.maximum(length, 1), 0, 0.5)
        # The gain is the reduction in error, minus a penalty for noise, because distant colours would show as speckle.
        gains = shares * (2 * along - shares * length) - 0.1 * shares * (1 - shares) * length
        best = (np.arange(len(colors)), gains.argmax(axis=1))
        worth_mixing = (gains[best] > 0) & ((error**2).sum(axis=1) > INVISIBLE_ERROR)
        share = np.where(worth_mixing, 255 * shares[best], 0).astype(np.uint32)
        second = others[best].astype(np.uint32)
        self._mixes[packed] = CACHED | share << 16 | second << 8 | first.astype(np.uint32)

    def _error(self, pixels: PackedColors) -> float:
        colors = unpacked(_sample(pixels, 1500))
        errors = np.maximum(_distances(colors, self._colors).min(axis=1) + (colors**2).sum(axis=1), 0)
        return float(np.sqrt(np.average(errors, weights=_sensitivity(colors))))


def _cluster(packed: PackedColors, counts: NDArray[np.intp], max_colors: int) -> ColorRows:
    """Median cut, refined by Lloyd's k-means."""
    flat = unpacked(packed[counts > FLAT_SHARE * counts.sum()])[: max_colors // 8]
    weights = counts**AREA_POWER * _sensitivity(unpacked(packed))
    drawn = np.random.default_rng(0).choice(packed, MAX_SAMPLES, p=weights / weights.sum())
    if len(packed) > MAX_SAMPLES:
        packed, weights = np.unique(drawn, return_counts=True)
    colors = unpacked(packed)
    cut = Image.fromarray(unpacked(drawn).astype(np.uint8)[None]).quantize(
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
    errors = _distances(colors, palette).min(axis=1) + (colors**2).sum(axis=1)
    while len(palette) < max_colors and errors.max() > 0:
        worst = colors[(weights * errors).argmax()]
        palette = np.vstack([palette, worst])
        errors = np.minimum(errors, ((colors - worst) ** 2).sum(axis=1))
    return palette
