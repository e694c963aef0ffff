"""A picture as dabs of paint: broad ones cover it, and finer ones go on top where it has detail."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from .space import Array, column

# Each coat's spacing against the first's, its share of the dabs, and their least radius in spacings.
COATS = ((1.0, 0.46, 0.72), (0.66, 0.28, 0.62), (0.44, 0.26, 0.62))
JITTER = 0.12  # in spacings; more would leave pinholes in the first coat
ROW_HEIGHT = math.sqrt(3) / 2
OPAQUE_ENOUGH = 0.4


class Dabs(NamedTuple):
    centre: Array  # (2, n), in picture heights from its centre
    radius: Array
    color: Array  # (4, n), straight sRGB
    height: Array  # from 0 to 1; a higher dab lies on a lower


def dabs_of(pixels: Array, count: int, random: np.random.Generator) -> Dabs:
    """`pixels` is (height, width, 4) with straight alpha, and not wholly clear."""
    aspect = pixels.shape[1] / pixels.shape[0]
    alpha = pixels[..., 3]
    planes = [Image.fromarray(pixels[..., channel] * alpha) for channel in range(3)] + [Image.fromarray(alpha.copy())]
    painted = alpha >= OPAQUE_ENOUGH * alpha.max()
    # A thin logo would need a lattice of millions for its few dabs.
    area = aspect * max(np.count_nonzero(painted) / painted.size, min(1.0, count / 4e6), 0.004)
    broadest = math.sqrt(area / (ROW_HEIGHT * COATS[0][1] * count))

    wheres, radii, heights, colors = [], [], [], []
    left = count
    for index, (fineness, share, girth) in enumerate(COATS):
        spacing = broadest * fineness
        where = _lattice(aspect, spacing, random)
        where = where[:, read_at(painted, where)]
        color = _mean(planes, where, spacing)
        # A dab is wanted by how much it differs from the coat under it. Chance frays the border of what is chosen.
        want = np.abs(color - _mean(planes, where, 2.2 * spacing)).sum(axis=0) + 0.01
        want *= random.uniform(0.5, 1, len(want))
        take = min(left, len(want))
        if index == 1:  # the first coat must cover all, and the last takes what is left
            take = min(take, round(share * count))
        chosen = np.sort(np.argpartition(-want, take - 1)[:take]) if take else np.arange(0)
        left -= take
        wheres.append(where[:, chosen])
        radii.append(girth * spacing * random.uniform(1, 1.12, take))
        heights.append((index + random.random(take)) / len(COATS))
        colors.append(color[:, chosen])

    where, radius, height, color = (
        np.ascontiguousarray(np.hstack(coats), np.float32) for coats in (wheres, radii, heights, colors)
    )
    color[:3] /= np.maximum(color[3], 1e-6)
    # A dab on an edge is as solid as the pixel under it.
    color[3] = read_at(alpha, where)
    return Dabs((where - 0.5) * column(aspect, 1), radius, color, height)


def _lattice(aspect: float, spacing: float, random: np.random.Generator) -> Array:
    """A shaken honeycomb, in fractions of the picture."""
    across, down = max(1, round(aspect / spacing)), max(1, round(1 / (spacing * ROW_HEIGHT)))
    rows, columns = np.divmod(np.arange(across * down, dtype=np.int32), across)
    where = random.random((2, len(rows)), np.float32) * (2 * JITTER) - JITTER
    where[0] = (where[0] + columns + 0.25 + 0.5 * (rows % 2)) / across
    where[1] = (where[1] + rows + 0.5) / down
    return where


def read_at(plane: Array, where: Array) -> Array:
    height, width = plane.shape
    values: Array = plane[(where[1] * height).astype(np.int32), (where[0] * width).astype(np.int32)]
    return values


def _mean(planes: list[Image.Image], where: Array, across: float) -> Array:
    """The premultiplied colour of a patch that many picture heights across, at each place."""
    size = planes[0].size
    cells = [min(side, max(1, round(side / size[1] / across * 1.5))) for side in size]
    blurred = (plane.resize(cells, Image.Resampling.BOX).resize(size, Image.Resampling.BILINEAR) for plane in planes)
    return np.array([read_at(np.asarray(plane), where) for plane in blurred])
