"""Choosing a GIF's colours, and the two of them to mix for any other."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Packed = NDArray[np.uint32]  # 0x00BBGGRR
Floats = NDArray[np.float32]

MOST_SAMPLES = 6000
FLAT_SHARE = 0.02  # a colour this common is a flat area, and is kept exactly
NEIGHBOURS = 6
KNOWN = np.uint32(1 << 24)


def unpacked(colors: Packed) -> Floats:
    return np.ascontiguousarray(colors).view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)


def _distances(colors: Floats, palette: Floats) -> Floats:
    """Squared, less a constant for each row."""
    distances: Floats = colors @ (-2 * palette.T)
    distances += (palette**2).sum(axis=1)
    return distances


def _sample(colors: Packed, count: int) -> Packed:
    # At random, since a stride could fall in step with the picture's columns.
    return colors if len(colors) <= count else colors[np.random.default_rng(0).integers(len(colors), size=count)]


class Palette:
    def __init__(self, pixels: Packed, most: int) -> None:
        colors, counts = np.unique(_sample(pixels, 20 * MOST_SAMPLES), return_counts=True)
        self._colors = unpacked(colors) if len(colors) <= most else _cluster(colors, counts, most)
        self.rgb = self._colors.astype(np.uint8)
        self.packed: Packed = np.pad(self.rgb, ((0, 0), (0, 1))).view(np.uint32).ravel()
        self._neighbours = np.argsort(_distances(self._colors, self._colors), axis=1)[:, : NEIGHBOURS + 1]
        self._mixes = np.zeros(1 << 24, np.uint32)  # by colour; only the pages that are touched take memory
        self._first_error = self._error(pixels)

    def suits(self, pixels: Packed) -> bool:
        return self._error(pixels) <= 1.25 * self._first_error + 0.25

    def indices(self, pixels: Packed, thresholds: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Each pixel takes its second colour where its threshold is under that colour's share, out of 255."""
        mixes = self._mixes[pixels]
        if (new := np.unique(pixels[mixes == 0])).size:
            for start in range(0, len(new), 4096):
                self._learn(new[start : start + 4096])
            mixes = self._mixes[pixels]
        first, second, share, _ = mixes.view(np.uint8).reshape(-1, 4).T
        return np.where(thresholds < share, second, first)

    def _learn(self, packed: Packed) -> None:
        colors = unpacked(packed)
        first = _distances(colors, self._colors).argmin(axis=1)
        others = self._neighbours[first]
        miss, ways = colors - self._colors[first], self._colors[others] - self._colors[first, None]
        along, length = np.einsum("nc,nkc->nk", miss, ways), np.einsum("nkc,nkc->nk", ways, ways)
        shares = np.clip(along / np.maximum(length, 1), 0, 0.5)
        # What mixing takes off the error, less a little for the noise that it adds: far colours would show as speckle.
        gains = shares * (2 * along - shares * length) - 0.1 * shares * (1 - shares) * length
        best = (np.arange(len(colors)), gains.argmax(axis=1))
        share = (255 * shares[best] * (gains[best] > 0)).astype(np.uint32)
        self._mixes[packed] = KNOWN | share << 16 | others[best].astype(np.uint32) << 8 | first.astype(np.uint32)

    def _error(self, pixels: Packed) -> float:
        colors = unpacked(_sample(pixels, 1500))
        return float(np.sqrt(max((_distances(colors, self._colors).min(axis=1) + (colors**2).sum(axis=1)).mean(), 0)))


def _cluster(packed: Packed, counts: NDArray[np.intp], most: int) -> Floats:
    """Median cut, refined by Lloyd's k-means. Rare colours count for more than their area: they are the highlights."""
    flat = unpacked(packed[counts > FLAT_SHARE * counts.sum()])[: most // 8]
    weights = np.sqrt(counts)
    colors = unpacked(np.random.default_rng(0).choice(packed, MOST_SAMPLES, p=weights / weights.sum()))
    cut = Image.fromarray(colors.astype(np.uint8)[None]).quantize(most - len(flat), Image.Quantize.MEDIANCUT)
    palette = np.vstack([flat, np.reshape(cut.getpalette() or [], (-1, 3))]).astype(np.float32)[:most]
    for _ in range(5):
        nearest = _distances(colors, palette).argmin(axis=1)
        members = np.bincount(nearest, minlength=len(palette))
        sums = np.array([np.bincount(nearest, channel, len(palette)) for channel in colors.T]).T
        moved = (members > 0) & (np.arange(len(palette)) >= len(flat))
        palette[moved] = sums[moved] / members[moved, None]
    return np.unique(palette.round(), axis=0)
