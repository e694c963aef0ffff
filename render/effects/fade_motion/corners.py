"""Sums all the copies of a word, at a cost that does not depend on the area that they cover.

A mask made of rectangles is the running sum, across and down, of +1 and -1 at its corners. Copies are only moved and
scaled, so their sum is the running sum of all their corners. Spreading each corner over the four nearest cells makes
that the exact area coverage of every cell.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...media.material import Mark
from .copies import CellGrid, Copies

MAX_CORNERS_AT_ONCE = 32_000  # keeps the working arrays in cache
MIN_EDGE_WEIGHT = 1e-3  # the leading edge skips the last copies, whose weights total less than this
MAX_SUM = 2**30  # half of what an int32 holds, which leaves room for rounding
# The resolution of the outline that the trail is summed from, and the pixels by which an edge may be off.
OUTLINE_EM_PIXELS, OUTLINE_TOLERANCE = 1000, 6


class Corners(NamedTuple):
    places: NDArray[np.float32]  # (2, n), from -1 to 1 across the mask
    signs: NDArray[np.float32]


class WordOutline:
    """The word approximated by rectangles, in bands that lie across the trail's direction."""

    def __init__(self, mark: Mark) -> None:
        self._mark = mark
        self._corners: dict[bool, Corners] = {}

    def corners(self, sideways: bool) -> Corners:
        if sideways not in self._corners:
            em_pixels = min(OUTLINE_EM_PIXELS, 8000 / max(self._mark.size))
            self._corners[sideways] = corners_of(self._mark.mask(em_pixels), OUTLINE_TOLERANCE, sideways)
        return self._corners[sideways]


def corners_of(mask: NDArray[np.uint8], tolerance: float, along_rows: bool) -> Corners:
    """Cuts the mask into bands in which no edge is off by over about `tolerance` pixels. A pixel font is exact."""
    ink = (mask.T if along_rows else mask) > 127
    starts = _band_starts(ink, tolerance)
    cuts = np.array([*starts, len(ink)])
    inked_rows = np.add.reduceat(ink, starts, axis=0, dtype=np.int32)
    bands = inked_rows > np.diff(cuts)[:, None] / 2
    padded = np.pad(bands.astype(np.int8), 1)
    signs = np.diff(np.diff(padded, axis=0), axis=1)
    band, column = np.nonzero(signs)
    places = np.array([column / ink.shape[1], cuts[band] / ink.shape[0]], np.float32) * 2 - 1
    return Corners(places[::-1] if along_rows else places, signs[band, column].astype(np.float32))


def _band_starts(ink: NDArray[np.bool_], tolerance: float) -> list[int]:
    edges = np.count_nonzero(np.diff(ink, axis=1, prepend=False, append=False), axis=1)
    starts = [0]
    changed_rows = np.flatnonzero((ink[1:] != ink[:-1]).any(axis=1)) + 1
    for row in changed_rows.tolist():
        start = starts[-1]
        strays = _run_lengths(ink[row] != ink[start])
        all_stray = strays.sum() > tolerance * min(edges[row], edges[start])
        one_strays_far = strays.max(initial=0) > 4 * tolerance
        if all_stray or one_strays_far:
            starts.append(row)
    return starts


def _run_lengths(row: NDArray[np.bool_]) -> NDArray[np.intp]:
    changes = np.flatnonzero(np.diff(row, prepend=False, append=False))
    return np.diff(changes)[::2]


def sum_corners(corners: Corners, half_size: Floats, copies: Copies, field: CellGrid) -> NDArray[np.float32]:
    """Returns the sums of the first three weights as (rows, columns, 4), since four channels are faster to sample."""
    columns, rows = field.columns, field.rows
    sums = np.zeros((rows + 2, columns + 2, 4), np.float32)
    centres = (copies.centres / field.cell - field.first).astype(np.float32)
    reaches = (copies.scales * half_size / field.cell).astype(np.float32)
    # Use fixed point, because a running sum of integers takes a third as long as one of floats.
    unit = max(copies.weights.sum(axis=0).max(), 1) / MAX_SUM
    weights = (copies.weights / unit).astype(np.float32)
    # numpy adds a complex number as fast as a real one, so channels go in pairs.
    densities, edges = weights.view(np.complex64)[:, :1], weights[:, 2:3]
    density_sums, edge_sums = sums.view(np.complex64).ravel()[::2], sums.ravel()[2::4]
    with_edges = np.count_nonzero(edges[::-1].cumsum() > MIN_EDGE_WEIGHT / unit)

    batch = max(1, MAX_CORNERS_AT_ONCE // max(1, len(corners.signs)))
    for start in range(0, len(edges), batch):
        some = slice(start, start + batch)
        x = np.clip(centres[some, :1] + reaches[some, :1] * corners.places[0], 0, columns)
        y = np.clip(centres[some, 1:] + reaches[some, 1:] * corners.places[1], 0, rows)
        cells, shares = _spread(x, y, corners.signs, stride=columns + 2)
        leading = slice(max(with_edges - start, 0))
        for offset, share in shares.items():
            np.add.at(density_sums[offset:], cells.ravel(), (share * densities[some]).ravel())
            np.add.at(edge_sums[offset:], cells[leading].ravel(), (share[leading] * edges[some][leading]).ravel())

    for above, row in pairwise(sums[:rows]):  # several times faster than cumsum down an axis
        row += above
    whole = sums[:rows, :columns].astype(np.int32)
    np.cumsum(whole[..., :3], axis=1, out=whole[..., :3])
    return np.multiply(whole, unit, dtype=np.float32)


def _spread(
    x: NDArray[np.float32], y: NDArray[np.float32], signs: NDArray[np.float32], stride: int
) -> tuple[NDArray[np.intp], dict[int, NDArray[np.float32]]]:
    """Returns the top left of the four cells around each corner, and each cell's weight, keyed by its offset."""
    left, top = np.floor(x), np.floor(y)
    top_left = (top.astype(np.int32) * stride + left.astype(np.int32)).astype(np.intp)
    on_right = (x - left) * signs
    on_left = signs - on_right
    below = y - top
    below_left, below_right = on_left * below, on_right * below
    return top_left, {0: on_left - below_left, 1: on_right - below_right, stride: below_left, stride + 1: below_right}
