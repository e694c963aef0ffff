"""Approximates a picture with round splats of colour. Large splats cover it, and smaller ones add its details."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from .space import Array, column

# The splats are placed in three passes. Each has a spacing relative to the first pass, a share of the splats, and a
# minimum radius in units of its spacing.
PASSES = ((1.0, 0.46, 0.72), (0.66, 0.28, 0.62), (0.44, 0.26, 0.62))
JITTER = 0.12  # in units of the spacing; more would leave holes in the first pass
ROW_HEIGHT = math.sqrt(3) / 2
MIN_OPACITY = 0.4  # relative to the picture's highest opacity; fainter pixels get no splats
VARIANTS = 16384


class Splats(NamedTuple):
    """An array for each property of the splats.

    A splat's random properties are read from tables of VARIANTS values, at the index `variant`. The variant belongs to
    the splat's lattice site. So if a rounding difference between drivers selects another site, no other splat changes.
    """

    centre: Array  # (2, n), in picture heights from the picture's centre
    radius: Array
    color: Array  # (4, n), sRGB with straight alpha
    height: Array  # from 0 to 1; a higher splat is drawn over a lower one
    variant: Array


def splats_of(pixels: Array, count: int, random: np.random.Generator) -> Splats:
    """Converts a picture to splats.

    `pixels` is (height, width, 4) with straight alpha, and must not be completely transparent.
    """
    aspect = pixels.shape[1] / pixels.shape[0]
    alpha = pixels[..., 3]
    planes = [Image.fromarray(pixels[..., channel] * alpha) for channel in range(3)] + [Image.fromarray(alpha.copy())]
    is_opaque = alpha >= MIN_OPACITY * alpha.max()
    # The area has a lower limit, because a thin logo would otherwise need a lattice with many millions of sites.
    area = aspect * max(np.count_nonzero(is_opaque) / is_opaque.size, min(1.0, count / 4e6), 0.004)
    first_spacing = math.sqrt(area / (ROW_HEIGHT * PASSES[0][1] * count))
    radius_factors, height_offsets = random.uniform(1, 1.12, VARIANTS), random.random(VARIANTS)

    passes = []
    remaining = count
    for index, (relative_spacing, share, min_radius) in enumerate(PASSES):
        spacing = first_spacing * relative_spacing
        sites = _lattice(aspect, spacing, random)
        sites = sites[:, read_at(is_opaque, sites)]
        color = _mean_color(planes, sites, spacing)
        # A site's priority is how much it differs from the coarser pass. The random factor hides the edges of the
        # regions that get finer splats.
        priority = np.abs(color - _mean_color(planes, sites, 2.2 * spacing)).sum(axis=0) + 0.01
        priority *= random.uniform(0.5, 1, len(priority))
        take = min(remaining, len(priority))
        if index == 1:  # the first pass must cover the whole picture, and the last one uses all remaining splats
            take = min(take, round(share * count))
        chosen = np.sort(np.argpartition(-priority, take - 1)[:take]) if take else np.arange(0)
        remaining -= take
        variant = random.integers(0, VARIANTS, len(priority), np.uint16)[chosen]
        radius = min_radius * spacing * radius_factors[variant]
        height = (index + height_offsets[variant]) / len(PASSES)
        passes.append((sites[:, chosen], radius, color[:, chosen], height, variant))

    *properties, variant = map(np.hstack, zip(*passes, strict=True))
    sites, radius, color, height = (np.ascontiguousarray(values, np.float32) for values in properties)
    color[:3] /= np.maximum(color[3], 1e-6)
    # A splat on an edge takes the opacity of the pixel under its centre, not the mean of its surroundings.
    color[3] = read_at(alpha, sites)
    return Splats((sites - 0.5) * column(aspect, 1), radius, color, height, variant)


def _lattice(aspect: float, spacing: float, random: np.random.Generator) -> Array:
    """Returns the (2, n) sites of a jittered hexagonal lattice, in fractions of the picture."""
    across, down = max(1, round(aspect / spacing)), max(1, round(1 / (spacing * ROW_HEIGHT)))
    rows, columns = np.divmod(np.arange(across * down, dtype=np.int32), across)
    sites = random.random((2, len(rows)), np.float32) * (2 * JITTER) - JITTER
    sites[0] = (sites[0] + columns + 0.25 + 0.5 * (rows % 2)) / across
    sites[1] = (sites[1] + rows + 0.5) / down
    return sites


def read_at(plane: Array, sites: Array) -> Array:
    """Returns the pixels at (2, n) positions, which are fractions of the plane."""
    height, width = plane.shape
    values: Array = plane[(sites[1] * height).astype(np.int32), (sites[0] * width).astype(np.int32)]
    return values


def _mean_color(planes: list[Image.Image], sites: Array, diameter: float) -> Array:
    """Returns the mean premultiplied colour around each site. `diameter` is in picture heights."""
    size = planes[0].size
    cells = [min(side, max(1, round(side / size[1] / diameter * 1.5))) for side in size]
    blurred = (plane.resize(cells, Image.Resampling.BOX).resize(size, Image.Resampling.BILINEAR) for plane in planes)
    return np.array([read_at(np.asarray(plane), sites) for plane in blurred])
