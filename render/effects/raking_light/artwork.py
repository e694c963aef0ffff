"""What a user's picture means as a relief.

A mark is whatever differs from the picture's ground: its transparency, or else the colour of its border. A second
colour inside the mark, such as the letters on a badge, stands on the first. Continuous tones are heights.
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
FAINTEST_INK = 0.2  # of the strongest: less is paper, a drop shadow or JPEG noise
TONES, FLAT_TONES = 32, 6  # a mark's flat colours fill no more than this many of the tones


class Reading(NamedTuple):
    """Decided on a small copy, so that it is the same for every size of frame."""

    is_mark: bool
    ground: Plane | None  # a colour, or none where it is transparent
    contrast: float
    second: tuple[Plane, float] | None  # the body's colour, and how far from it the details on it begin
    crop: tuple[float, float, float, float]  # left, top, right, bottom, as parts of the picture
    size: tuple[float, float]


class Artwork:
    def __init__(self, path: Path, kind: ReliefKind) -> None:
        self._path, self._reading = path, _study(path, kind, path.stat().st_mtime_ns)
        self.is_mark, self.size = self._reading.is_mark, self._reading.size

    def layers(self, longest_side: float) -> Plane:
        """(height, width, 2): how much of each pixel the mark covers, and the details on it."""
        pixels = self._cropped(longest_side)
        body = _coverage(_ink(pixels, self._reading.ground), self._reading.contrast)
        details = np.zeros_like(body)
        if self._reading.second:
            color, begin = self._reading.second
            details = _details(pixels, body, color, begin)
        layers = np.dstack([body, details])
        if not ((layers > 0.1) & (layers < 0.9)).any():
            layers = _softened(layers)  # edges of whole pixels would show as ribs
        return layers

    def heights(self, longest_side: float) -> tuple[Plane, float]:
        """From 0 at the darkest, and the least step between them."""
        heights = _tones(self._cropped(longest_side))
        return heights - heights.min(), 1 / 255

    def _cropped(self, longest_side: float) -> Plane:
        left, top, right, bottom = self._reading.crop
        pixels = read_image(self._path, min(LARGEST_SIDE, math.ceil(longest_side / max(self.size))))
        height, width = pixels.shape[:2]
        return pixels[int(top * height) : math.ceil(bottom * height), int(left * width) : math.ceil(right * width)]


@lru_cache(maxsize=8)
def _study(path: Path, kind: ReliefKind, modified: int) -> Reading:
    pixels = read_image(path, STUDY_SIDE)
    height, width = pixels.shape[:2]
    ground, plain = (None, True) if (pixels[..., 3] < 0.5).mean() > 0.002 else _border_color(pixels)
    ink = _ink(pixels, ground)
    contrast = float(ink.max())
    whole = np.array([width, height]) / max(width, height)
    if kind == "heights" or (kind == "auto" and ground is not None and _is_height_map(pixels, ground, plain)):
        if np.ptp(_tones(pixels)) > 0:
            return Reading(False, None, 1.0, None, (0, 0, 1, 1), tuple(whole))
    elif contrast >= LEAST_CONTRAST:
        body = _coverage(ink, contrast)
        across, down = (np.flatnonzero((body > 0.2).any(axis=axis)) for axis in (0, 1))
        least = np.maximum(np.array([across[0], down[0]]) - 1, 0) / (width, height)
        most = np.minimum(np.array([across[-1], down[-1]]) + 2, (width, height)) / (width, height)
        return Reading(
            True, ground, contrast, _second_color(pixels, body), (*least, *most), tuple((most - least) * whole)
        )
    raise InputError(f"{path}: is blank, so nothing would rise from the wall. Give a picture with a mark on it")


def _tones(pixels: Plane) -> Plane:
    return (pixels[..., :3] @ LUMA) * pixels[..., 3]


def _difference(pixels: Plane, color: Plane) -> Plane:
    red, green, blue = (np.abs(pixels[..., channel] - color[channel]) for channel in range(3))
    return np.maximum(np.maximum(red, green), blue)


def _ink(pixels: Plane, ground: Plane | None) -> Plane:
    return pixels[..., 3] if ground is None else _difference(pixels, ground) * pixels[..., 3]


def _nearby_most(plane: Plane, reach: int) -> Plane:
    most = plane.copy()
    for lines in (most, most.T):
        for _ in range(reach):
            lines[1:] = np.maximum(lines[1:], lines[:-1])
            lines[:-1] = np.maximum(lines[1:], lines[:-1])
    return most


def _softened(layers: Plane) -> Plane:
    for lines in (layers, layers.swapaxes(0, 1)):
        lines[1:-1] = (lines[:-2] + 2 * lines[1:-1] + lines[2:]) / 4
    return layers


def _coverage(ink: Plane, contrast: float) -> Plane:
    """Against the strongest ink nearby, so that pale and dark colours rise alike and keep their smooth edges."""
    share = ink / np.maximum(_nearby_most(ink, 3), FAINTEST_INK * contrast)
    return np.clip((share - 0.5) * 1.5 + 0.5, 0, 1)


def _border_color(pixels: Plane) -> tuple[Plane, bool]:
    """And whether the border is all of that colour. Where a mark is cropped so tightly that it is not, white is paper."""
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    color = border[np.argsort(_tones(border))[len(border) // 2], :3]
    plain = bool((_difference(border, color) < 0.06).mean() > 0.9)
    white = np.ones(3, np.float32)
    return white if not plain and (_difference(border, white) < 0.06).mean() > 0.15 else color, plain


def _is_height_map(pixels: Plane, ground: Plane, plain: bool) -> bool:
    """A mark with a gradient has continuous tones too, but it is coloured or on a light ground."""
    grey = np.ptp(pixels[..., :3], axis=2).mean() < 0.02
    if plain and not (grey and ground @ LUMA < 0.6) and np.ptp(_tones(pixels)) > 0.06:
        return False
    tones = _tones(pixels)
    span = float(np.ptp(tones))
    smooth = _nearby_most(tones, 1) + _nearby_most(-tones, 1) < 0.2 * span
    raised = smooth & (np.abs(tones - ground @ LUMA) > 0.04 * span)
    counts = np.sort(np.histogram(tones[raised], TONES, (tones.min(), tones.min() + span + 1e-6))[0])
    return bool(raised.mean() > 0.02 and counts[-FLAT_TONES:].sum() < 0.8 * counts.sum())


def _second_color(pixels: Plane, body: Plane) -> tuple[Plane, float] | None:
    """Only where colours meet along a sharp edge: a gradient, or letters of different colours, stay one layer."""
    solid = _nearby_most(1 - body, 2) < 0.05
    rim = solid & (_nearby_most(1 - body, 3) > 0.5)
    if not rim.any():
        return None
    color = np.median(pixels[rim][:, :3], axis=0)
    difference = _difference(pixels, color)
    most, least = _nearby_most(difference, 1), -_nearby_most(-difference, 1)
    sharp = solid & (most - least > 0.15)
    if sharp.sum() < 0.1 * rim.sum():
        return None
    return color, float(np.median((most + least)[sharp]) / 2)


def _details(pixels: Plane, body: Plane, color: Plane, begin: float) -> Plane:
    # The body's own edge is a blend with the ground, which is no second colour.
    solid = 1 - _nearby_most(1 - body, 2)
    return np.clip((_difference(pixels, color) / begin - 1) * 0.75 + 0.5, 0, 1) * solid
