"""What a user's picture means as a relief.

A mark is whatever differs from the picture's ground: its transparency, or else the colour of its border. Colours
that meet inside the mark, such as the letters on a badge, stand at different levels. Continuous tones are heights.
"""

import math
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...media.image import read_image
from .params import ReliefKind

Plane = NDArray[np.float32]

STUDY_SIDE, LARGEST_SIDE = 512, 4096
LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)
LEAST_CONTRAST = 0.02
# Of the strongest ink. What has under half of this is paper, JPEG noise or a drop shadow.
FAINTEST_COLOR, FAINTEST_ALPHA = 0.24, 0.7
BORDER_SPREAD = 0.06  # colours this close are the same ground
SHARP_STEP = 0.25  # between two colours, across two pixels
TONES, FLAT_TONES = 32, 6  # a mark's flat colours fill no more than this many of the tones


class Reading(NamedTuple):
    """Decided on a small copy, so that it is the same for every size of frame."""

    is_mark: bool
    ground: Plane | None  # a colour, or none where it is transparent
    faintest: float
    levels: Plane | None  # red, green, blue and 1, times these, is the level of a colour from 0 to 1
    crop: tuple[float, float, float, float]  # left, top, right, bottom, as parts of the picture
    size: tuple[float, float]


class HeightMap(NamedTuple):
    heights: Plane  # from 0 at the darkest
    step: float  # the least that two heights can differ by
    is_photo: bool


class Artwork:
    def __init__(self, path: Path, kind: ReliefKind) -> None:
        self._path, self._reading = path, _study(path, kind, path.stat().st_mtime_ns)
        self.is_mark, self.size = self._reading.is_mark, self._reading.size

    def mark(self, longest_side: float) -> Plane:
        """How much of each pixel it covers. Where its colours meet, two more planes: their level, times a weight."""
        pixels = self._cropped(longest_side)
        covered = _coverage(_ink(pixels, self._reading.ground), self._reading.faintest)
        planes = [covered]
        if (levels := self._reading.levels) is not None:
            solid = _solid(covered)
            planes += [np.clip(pixels[..., :3] @ levels[:3] + levels[3], 0, 1) * solid, solid]
        return np.dstack(planes)

    def heights(self, longest_side: float) -> HeightMap:
        pixels = self._cropped(longest_side)
        heights, levels = _tones(pixels), pixels[..., 0] * 255
        coarse = np.abs(levels - np.rint(levels)).max() < 1e-3
        return HeightMap(heights - heights.min(), 1 / 255 if coarse else 1 / 65535, not _is_grey(pixels[::4, ::4]))

    def _cropped(self, longest_side: float) -> Plane:
        left, top, right, bottom = self._reading.crop
        pixels = read_image(self._path, min(LARGEST_SIDE, math.ceil(longest_side / max(self.size))))
        height, width = pixels.shape[:2]
        return pixels[int(top * height) : math.ceil(bottom * height), int(left * width) : math.ceil(right * width)]


@lru_cache(maxsize=8)
def _study(path: Path, kind: ReliefKind, modified: int) -> Reading:
    pixels = read_image(path, STUDY_SIDE)
    height, width = pixels.shape[:2]
    # Not the outermost pixels, which an SVG's own background may cover only in part.
    has_holes = np.count_nonzero(pixels[1:-1, 1:-1, 3] < 0.5) > 0.002 * width * height
    ground, plain = (None, True) if has_holes else _border_color(pixels)
    ink = _ink(pixels, ground)
    contrast = float(ink.max())
    whole = np.array([width, height]) / max(width, height)
    if kind == "heights" or (kind == "auto" and ground is not None and _is_height_map(pixels, ground, plain)):
        if np.ptp(_tones(pixels)) > 0:
            return Reading(False, None, 1.0, None, (0, 0, 1, 1), tuple(whole))
    elif contrast >= LEAST_CONTRAST:
        faintest = contrast * (FAINTEST_ALPHA if ground is None else FAINTEST_COLOR)
        body = _coverage(ink, faintest)
        across, down = (np.flatnonzero((ink > 0.12 * contrast).any(axis=axis)) for axis in (0, 1))
        least = np.maximum(np.array([across[0], down[0]]) - 1, 0) / (width, height)
        most = np.minimum(np.array([across[-1], down[-1]]) + 2, (width, height)) / (width, height)
        return Reading(True, ground, faintest, _levels(pixels, body), (*least, *most), tuple((most - least) * whole))
    raise InputError(f"{path}: is blank, so nothing would rise from the wall. Give a picture with a mark on it")


def _tones(pixels: Plane) -> Plane:
    return np.asarray(pixels[..., :3] @ LUMA * pixels[..., 3])


def _is_grey(pixels: Plane) -> bool:
    return bool(np.abs(np.diff(pixels[..., :3])).mean() < 0.005)


def _difference(pixels: Plane, color: Plane) -> Plane:
    """Hue counts for less than lightness, since a JPEG keeps it coarsely."""
    change = pixels[..., :3] - color
    light = change @ LUMA
    hue = (change[..., 0] - light) ** 2 + (change[..., 2] - light) ** 2
    return np.asarray(np.sqrt(light**2 + 0.1 * hue))


def _ink(pixels: Plane, ground: Plane | None) -> Plane:
    return pixels[..., 3] if ground is None else _difference(pixels, ground) * pixels[..., 3]


def _nearby_most(plane: Plane, reach: int) -> Plane:
    most = plane.copy()
    for lines in (most, most.T):
        for _ in range(reach):
            lines[1:] = np.maximum(lines[1:], lines[:-1])
            lines[:-1] = np.maximum(lines[1:], lines[:-1])
    return most


def _coverage(ink: Plane, faintest: float) -> Plane:
    """Against the strongest ink nearby, so that pale and dark colours rise alike and keep their smooth edges."""
    share = ink / np.maximum(_nearby_most(ink, 3), faintest)
    # Where a pale colour meets a dark one there is no edge, since no ground is near.
    surrounded = _nearby_most(-ink, 2) < -faintest
    return np.maximum(np.clip((share - 0.5) * 1.2 + 0.5, 0, 1), surrounded)


def _border_color(pixels: Plane) -> tuple[Plane, bool]:
    """And whether the border is all of that colour. Where a mark is cropped so tightly that it is not, white is paper."""
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    color = border[np.argsort(_tones(border))[len(border) // 2], :3]
    plain = bool((_difference(border, color) < BORDER_SPREAD).mean() > 0.9)
    white = np.ones(3, np.float32)
    return white if not plain and (_difference(border, white) < BORDER_SPREAD).mean() > 0.15 else color, plain


def _is_height_map(pixels: Plane, ground: Plane, plain: bool) -> bool:
    """A mark with a gradient has continuous tones too, but it is coloured or on a light ground."""
    tones = _tones(pixels)
    span = float(np.ptp(tones))
    if span < 1e-5:
        return False
    if plain and span > BORDER_SPREAD and not (_is_grey(pixels) and ground @ LUMA < 0.6):
        return False
    smooth = _nearby_most(tones, 1) + _nearby_most(-tones, 1) < 0.2 * span
    raised = smooth & (np.abs(tones - ground @ LUMA) > 0.04 * span)
    counts = np.sort(np.histogram(tones[raised].astype(float), TONES, (float(tones.min()), float(tones.max())))[0])
    return bool(raised.mean() > 0.02 and counts[-FLAT_TONES:].sum() < 0.8 * counts.sum())


def _solid(covered: Plane) -> Plane:
    """Without the edge, where the mark's colours are mixed with the ground's."""
    return 1 - _nearby_most(1 - covered, 2)


def _levels(pixels: Plane, covered: Plane) -> Plane | None:
    """Along the direction in which colours differ most where they meet. A gradient, or letters that each have their
    own colour, meet nowhere and stay level. The colour along the mark's edge is the lower one."""
    colors, solid = pixels[..., :3], _solid(covered) > 0.95
    steps, middles = [], []
    for lines, inner in ((colors, solid), (colors.swapaxes(0, 1), solid.T)):
        step = lines[2:] - lines[:-2]
        sharp = inner[2:] & inner[:-2] & (np.einsum("...c,...c", step, step) > SHARP_STEP**2)
        steps.append(step[sharp])
        middles.append(lines[1:-1][sharp])
    step, rim = np.concatenate(steps), solid & (_nearby_most(1 - covered, 3) > 0.05)
    if len(step) <= 0.05 * rim.sum() or not rim.any():
        return None
    way = np.linalg.eigh(step.T @ step)[1][:, -1]
    if (np.concatenate(middles).mean(axis=0) - colors[rim].mean(axis=0)) @ way < 0:
        way = -way
    along = colors[solid] @ way
    return np.array([*way, -along.min()] / np.ptp(along), np.float32)
