"""The closed contours that the light follows, and the table from which outline/line.vert draws them.

A contour is an array of points x + iy, whose last point is followed by its first. Outer contours run clockwise.
"""

import math
import unicodedata
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...gpu.context import Gpu
from ...media.material import Mark

Contour = NDArray[np.complex128]

TRACED_PIXELS = 1200  # a mark is traced at this size along its longer side, whatever the frame's size
MIN_TRACED_POINTS = 12  # a shorter contour is a speck
# A contour keeps one point for each stretch of this many short sides, and one for each turn of this many radians.
SEGMENT_LENGTH, SEGMENT_TURN = 0.007, 0.25
MIN_MITRE_COSINE = 0.7  # limits the spike at a sharp corner
HELD_SHARE = 0.85  # one box holds another if it covers this much of it
TABLE_COLUMNS = 1024


class PathTable(NamedTuple):
    """Two texels for each point. The first holds the point and the line's direction there.

    The second holds the share of its contour that comes before the point, the contour's length, and the shares of all
    the contours' length that come before this contour and that belong to it.
    """

    texture: moderngl.Texture
    vertex_count: int
    length: float  # of all the contours


def border_table(gpu: Gpu, width: float, height: float, radius: float) -> PathTable:
    """A rounded rectangle about the origin, which starts in the middle of its top side."""
    radius = min(max(radius, 1e-4), width / 2 - 1e-4, height / 2 - 1e-4)
    arc = radius * np.exp(1j * np.linspace(-math.pi / 2, 0, 25))
    centre = complex(width / 2 - radius, radius - height / 2)
    centres = centre, centre.conjugate(), -centre, -centre.conjugate()
    corners = np.concatenate([[-0.5j * height], *(one + arc * 1j**turns for turns, one in enumerate(centres))])
    sides = zip(corners, np.roll(corners, -1), strict=True)
    points = [np.linspace(a, b, math.ceil(abs(b - a) / SEGMENT_LENGTH), endpoint=False) for a, b in sides]
    return _table(gpu, [np.concatenate(points)])


def mark_table(gpu: Gpu, mark: Mark, width: float) -> PathTable:
    """The contours of a mark that is `width` short sides wide, about the origin and in reading order."""
    coverage = mark.stencil(TRACED_PIXELS / max(mark.size))
    rows, columns = coverage.shape
    smooth = ((np.roll(traced, 1) + 2 * traced + np.roll(traced, -1)) / 4 for traced in trace(coverage))
    in_ems = [one.real * mark.size[0] / columns + 1j * one.imag * mark.size[1] / rows for one in smooth]
    centre, em = complex(*mark.size) / 2, width / mark.size[0]
    return _table(gpu, [_thinned((contour - centre) * em) for contour in _in_reading_order(in_ems, mark)])


def trace(coverage: NDArray[np.uint8]) -> list[Contour]:
    """Finds where the coverage is half of its highest, by marching squares. Points are in pixels from the top left."""
    field = np.pad(coverage, 1).astype(np.float32) - (int(coverage.max()) // 2 + 0.5)
    columns = field.shape[1]
    values, inside = field.ravel(), field.ravel() > 0
    steps = np.array([0, 1, columns + 1, columns])  # to a cell's four corners, clockwise
    inside_counts = sum(inside[step : step + len(inside) - columns - 1].astype(np.uint8) for step in steps)
    corners = np.flatnonzero(inside_counts % 4)[:, None] + steps
    following = np.roll(corners, -1, axis=1)
    # A contour enters a cell through a side that goes from inside to outside, and leaves through the next crossed side.
    cell, side = np.nonzero(inside[corners] & ~inside[following])
    later = (side[:, None] + (1, 2, 3)) % 4
    exit_side = later[np.arange(len(cell)), inside[following[cell[:, None], later]].argmax(axis=1)]
    names = 2 * np.minimum(corners, following) + (np.abs(corners - following) > 1)  # the same in both cells of a side
    entries = names[cell, side]
    order = entries.argsort()
    successors = order[entries[order].searchsorted(names[cell, exit_side])].tolist()

    first, second = corners[cell, side], following[cell, side]
    near, far = (one % columns + 1j * (one // columns) for one in (first, second))
    points = near + (far - near) * values[first] / (values[first] - values[second]) - (0.5 + 0.5j)
    contours = []
    for start in range(len(successors)):
        indexes, index = [], start
        while successors[index] >= 0:
            indexes.append(index)
            successors[index], index = -1, successors[index]
        if len(indexes) >= MIN_TRACED_POINTS:
            contours.append(points[indexes])
    return contours


def _thinned(contour: Contour) -> Contour:
    """Drops most points where the contour is straight."""
    ahead, behind = np.roll(contour, -2) - contour, contour - np.roll(contour, 2)
    costs = np.abs(ahead) / (2 * SEGMENT_LENGTH) + np.abs(np.angle(ahead * behind.conj())) / (2 * SEGMENT_TURN)
    kept: Contour = contour[np.diff(np.floor(costs.cumsum()), prepend=-1) > 0]
    return kept


def _in_reading_order(contours: list[Contour], mark: Mark) -> list[Contour]:
    """The logo's contours, and then each letter's in the order in which the letters are read. Points are in ems."""
    letters = mark.text.pieces("letters") if mark.text else []
    word, logo = mark.layout.word, mark.layout.logo
    boxes = [np.add(letter.box, word[:2] * 2) for letter in letters] if word else []
    if logo:
        boxes.insert(0, np.array([logo.left, logo.top, logo.left + logo.width, logo.top + logo.height]))
    parts: list[list[Contour]] = [[] for _ in boxes]
    table = np.array(boxes)
    for contour in contours:
        parts[_owner(contour, table)].append(contour)
    ordered = [_from_top_corner(contour, 1) for contour in _in_rows(parts.pop(0))] if logo else []
    for letter, own in zip(letters, parts, strict=True):
        # A run of joined Arabic letters is one part, with many dots and holes.
        heading = -1 if any(unicodedata.bidirectional(one) in ("R", "AL") for one in letter.text) else 1
        own.sort(key=lambda contour: (heading * contour.real).min())
        ordered += [_from_top_corner(contour, heading) for contour in own]
    return ordered


def _owner(contour: Contour, boxes: Floats) -> int:
    """The index of the first box that holds the contour or, where letters touch, that the contour holds."""
    own = np.array([contour.real.min(), contour.imag.min(), contour.real.max(), contour.imag.max()])
    shared = (np.minimum(boxes[:, 2:], own[2:]) - np.maximum(boxes[:, :2], own[:2])).clip(0).prod(axis=1)
    smaller = np.minimum((boxes[:, 2:] - boxes[:, :2]).prod(axis=1), (own[2:] - own[:2]).prod())
    return int(np.minimum(shared / np.maximum(smaller, 1e-12), HELD_SHARE).argmax())


def _from_top_corner(contour: Contour, heading: int) -> Contour:
    """Starts a contour at its top left if `heading` is 1, and at its top right if it is -1."""
    return np.roll(contour, -int((heading * contour.real + contour.imag).argmin()))


def _in_rows(contours: list[Contour]) -> list[Contour]:
    """Contours whose heights overlap form a row. Rows go from top to bottom, and each from left to right."""
    keyed, row, bottom = [], 0, -math.inf
    for contour in sorted(contours, key=lambda contour: contour.imag.min()):
        row += contour.imag.min() > bottom
        bottom = max(bottom, contour.imag.max())
        keyed.append(((row, contour.real.min()), contour))
    return [contour for _, contour in sorted(keyed, key=lambda pair: pair[0])]


def _table(gpu: Gpu, contours: list[Contour]) -> PathTable:
    segments = [np.roll(contour, -1) - contour for contour in contours]
    total = sum(np.abs(one).sum() for one in segments)
    parts, before = [np.zeros((0, 8))], 0.0
    for contour, ahead in zip(contours, segments, strict=True):
        distances = np.append(0, np.abs(ahead).cumsum())
        length = distances[-1]
        heading = np.exp(1j * np.angle(ahead))
        middle = heading + np.roll(heading, 1)
        direction = np.exp(1j * np.angle(middle)) / np.maximum(np.abs(middle) / 2, MIN_MITRE_COSINE)
        points = np.column_stack([contour.real, contour.imag, direction.real, direction.imag])
        shares = np.tile((length, before / total, length / total), (len(distances), 1))
        rows = np.column_stack([np.vstack([points, points[:1]]), distances / length, shares])
        # At each end is a point with no direction, and so no width. The strip joins contours invisibly through these.
        rows = np.pad(rows, ((1, 1), (0, 0)), "edge")
        rows[[0, -1], 2:4] = 0
        parts.append(rows)
        before += length
    texels = np.concatenate(parts).reshape(-1, 4).astype(np.float32)
    padded = np.pad(texels, ((0, TABLE_COLUMNS - len(texels) % TABLE_COLUMNS), (0, 0)))
    return PathTable(gpu.texture(padded.reshape(-1, TABLE_COLUMNS, 4), smooth=False), len(texels), float(total))
