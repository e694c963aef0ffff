"""Interprets a user's artwork as a relief.

A word or logo becomes a rounded shape. Colours that meet inside a logo, such as the letters on a badge, stand at
different levels. A picture with continuous tones is a height map.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...media.logo import MAX_SIDE, SAME_GROUND, find_ground
from ...media.material import Mark, StillImage
from ...media.planes import LUMA, Plane, dilate, erode, luma_over_black
from .params import ReliefKind

SHARP_STEP = 0.25  # two colours meet if they differ by this much across two pixels
TONES, FLAT_TONES = 32, 6  # a logo's flat colours fill at most FLAT_TONES bins of a histogram with TONES bins
WORD_LEVEL = 0.65  # a word beside a logo with levels stands as high as a word alone
PREVIEW_SIDE = 512
WEIGHT_STEPS = 3  # a level's weight need not be precise, and a JPEG's noise in it would bloat a live scene
MIN_SOLID_ALPHA = 0.85  # parts of a logo with under half of this alpha, such as a drop shadow, are not carved


class HeightMap(NamedTuple):
    heights: Plane  # 0 at the darkest pixel
    step: float  # the smallest difference between two heights that the file can store
    is_photo: bool


@lru_cache(maxsize=8)
def is_height_map(picture: StillImage, kind: ReliefKind | None) -> bool:
    """Whether a `relief` is a height map. Otherwise it is a logo, and is treated exactly like `logo`."""
    if kind == "mark" or (kind is None and not _has_continuous_tones(picture.preview)):
        return False
    if np.ptp(luma_over_black(picture.preview)) == 0:
        raise InputError(f"{picture.path}: is blank, so nothing would rise from the wall")
    return True


def mark_planes(mark: Mark, em_pixels: float) -> Plane:
    """The mark's coverage. If colours meet inside its logo, two more planes follow: level times weight, and weight."""
    coverage = _coverage(mark, em_pixels)
    if not mark.layout.logo:
        return coverage[..., None]
    preview_em_pixels = PREVIEW_SIDE / max(mark.layout.logo[2:])
    preview = np.pad(np.divide(mark.colors(preview_em_pixels), 255, dtype=np.float32), ((4, 4), (4, 4), (0, 0)))
    levels = _levels(preview, preview[..., 3])
    if levels is None:
        return coverage[..., None]
    colors = np.divide(mark.colors(em_pixels), 255, dtype=np.float32)
    level = np.where(colors[..., 3] > 0, _level_of(colors, levels), np.float32(WORD_LEVEL))
    solid = np.rint(_solid(coverage) * WEIGHT_STEPS) / WEIGHT_STEPS
    return np.dstack([coverage, level * solid, solid])


def _coverage(mark: Mark, em_pixels: float) -> Plane:
    """The logo as a solid shape.

    Plaster cannot be translucent, so alpha is measured against the strongest alpha nearby, and sharpened.
    """
    alpha = np.divide(mark.mask(em_pixels), 255, dtype=np.float32)
    if not mark.logo:
        return alpha
    return np.asarray(np.clip((alpha / np.maximum(dilate(alpha, 3), MIN_SOLID_ALPHA) - 0.5) * 1.2 + 0.5, 0, 1))


def height_map_of(picture: StillImage, longest_side: float) -> HeightMap:
    pixels = picture.pixels(min(MAX_SIDE, math.ceil(longest_side)))
    heights = luma_over_black(pixels)
    levels = pixels[..., 0] * 255
    has_eight_bits = np.abs(levels - np.rint(levels)).max() < 1e-3
    step = 1 / 255 if has_eight_bits else 1 / 65535
    return HeightMap(heights - heights.min(), step, is_photo=not _is_grey(pixels[::4, ::4]))


def _is_grey(pixels: Plane) -> bool:
    return bool(np.abs(np.diff(pixels[..., :3])).mean() < 0.005)


def _has_continuous_tones(pixels: Plane) -> bool:
    """Whether a picture has the smooth tones of a height map.

    A logo with a gradient does not count, and is recognised by being coloured or by lying on a light background.
    """
    ground = find_ground(pixels)
    tones = luma_over_black(pixels)
    span = float(np.ptp(tones))
    if ground.color is None or span < 1e-5:
        return False
    ground_tone = ground.color @ LUMA
    if ground.is_plain and span > SAME_GROUND and not (_is_grey(pixels) and ground_tone < 0.6):
        return False
    smooth = dilate(tones, 1) - erode(tones, 1) < 0.2 * span
    raised = smooth & (np.abs(tones - ground_tone) > 0.04 * span)
    if np.count_nonzero(raised) <= 0.02 * raised.size:
        return False
    counts, _ = np.histogram(tones[raised].astype(float), TONES, (float(tones.min()), float(tones.max())))
    in_flat_tones = np.sort(counts)[-FLAT_TONES:].sum()
    return bool(in_flat_tones < 0.8 * counts.sum())


def _solid(covered: Plane) -> Plane:
    """The coverage without its edge, where the mark's colours are mixed with the ground's."""
    covered = np.pad(covered, 1)
    return erode(covered, 2)[1:-1, 1:-1]


def _level_of(pixels: Plane, levels: Plane) -> Plane:
    level: Plane = np.clip(pixels[..., :3] @ levels[:3] + levels[3], 0, 1)
    return level


def _levels(pixels: Plane, covered: Plane) -> Plane | None:
    """Returns four weights whose dot product with (red, green, blue, 1) is a colour's level, from 0 to 1.

    The level rises along the axis in colour space on which adjacent colours differ most, and the colour along the
    mark's edge is the lower one. Returns None if no colours meet, as in a gradient or in separate coloured letters.
    """
    colors, solid = pixels[..., :3], _solid(covered) > 0.95
    steps, middles = [], []
    for lines, inner in ((colors, solid), (colors.swapaxes(0, 1), solid.T)):
        step = lines[2:] - lines[:-2]
        sharp = inner[2:] & inner[:-2] & (np.einsum("...c,...c", step, step) > SHARP_STEP**2)
        steps.append(step[sharp])
        middles.append(lines[1:-1][sharp])
    step, rim = np.concatenate(steps), solid & (dilate(1 - covered, 3) > 0.05)
    if len(step) <= 0.05 * np.count_nonzero(rim) or not rim.any():
        return None
    axis = np.linalg.eigh(step.T @ step)[1][:, -1]
    if (np.concatenate(middles).mean(axis=0) - colors[rim].mean(axis=0)) @ axis < 0:
        axis = -axis
    along = colors[solid] @ axis
    return np.array([*axis, -along.min()] / np.ptp(along), np.float32)
