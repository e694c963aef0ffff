"""Reads cube maps and volume textures from the layouts in which they are usually saved."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError
from ....scene.paths import is_readable_file, readable

# For each face, in GL's order: the direction along a row, the direction down a column, and the face's centre.
FACES = np.array(
    [
        [(0, 0, -1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, 1), (0, -1, 0), (-1, 0, 0)],
        [(1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ],
    float,
)
MAX_FACE_SIDE = 2048
MAX_VOLUME_SIDE = 256
# The header of Shadertoy's .bin files: signature, width, height, depth, channel count, layout and data type.
VOLUME_HEADER = struct.Struct("<4s3IBBH")
VOLUME_TYPES = {0: "u1", 10: "<f4"}

Pixels = NDArray[Any]


def face_files(first: Path) -> list[Path]:
    """A cube map's six files, named as on Shadertoy (`sky.jpg`, `sky_1.jpg` ... `sky_5.jpg`), or else just `first`."""
    others = [first.with_stem(f"{first.stem}_{index}") for index in range(1, len(FACES))]
    missing = [path for path in others if not is_readable_file(path)]
    if len(missing) == len(others):
        return [first]
    if missing:
        raise InputError(f"{missing[0]}: no such file. The cube map {first.name} needs all six faces")
    return [first, *others]


def faces_of(pictures: list[Pixels], path: Path) -> Pixels:
    """Makes (6, side, side, 4) faces from six pictures, from a row or column of six squares, or from a panorama."""
    height, width = pictures[0].shape[:2]
    if len(pictures) > 1:
        if height != width or any(picture.shape != pictures[0].shape for picture in pictures):
            raise InputError(f"{path}: the six faces of a cube map must be squares of one size")
        return np.stack(pictures)
    if max(width, height) == len(FACES) * min(width, height):
        return slices_of(pictures[0], path)
    return _from_panorama(pictures[0], min(max(width // 4, 1), MAX_FACE_SIDE))


def slices_of(picture: Pixels, path: Path) -> Pixels:
    """Splits a picture that is a row or a column of squares into those squares."""
    height, width = picture.shape[:2]
    count, left_over = divmod(max(width, height), min(width, height))
    if left_over:
        raise InputError(f"{path}: is {width}x{height}. A volume is a .bin file, or a row or column of square slices")
    return np.stack(np.split(picture, count, axis=1 if width > height else 0))


def directions(side: int) -> Pixels:
    """The unit vector to each texel of a cube map, as (6, side, side, 3)."""
    steps = (2 * np.arange(side, dtype=np.float32) + 1) / side - 1
    columns, rows = np.meshgrid(steps, steps)
    places = np.stack([columns, rows, np.ones_like(rows)], axis=-1)
    vectors = np.einsum("yxa,fac->fyxc", places, FACES.astype(np.float32))
    units: Pixels = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return units


def read_volume(path: Path) -> Pixels:
    """Reads a Shadertoy .bin file as (depth, height, width, channels)."""
    damaged = InputError(f"{path}: is not a Shadertoy volume, or is cut short")
    with readable(path).open("rb") as file:
        header = file.read(VOLUME_HEADER.size)
        if len(header) < VOLUME_HEADER.size:
            raise damaged
        signature, width, height, depth, channels, _, kind = VOLUME_HEADER.unpack(header)
        shape = (depth, height, width, channels)
        if not signature.startswith(b"BIN") or kind not in VOLUME_TYPES or min(shape) < 1 or channels > 4:
            raise damaged
        if max(shape) > MAX_VOLUME_SIDE:
            raise InputError(f"{path}: is {width}x{height}x{depth}; the limit is {MAX_VOLUME_SIDE} a side")
        texels = np.fromfile(file, VOLUME_TYPES[kind], np.prod(shape))
    if texels.size < np.prod(shape):
        raise damaged
    return texels.reshape(shape)


def _from_panorama(picture: Pixels, side: int) -> Pixels:
    """Resamples an equirectangular panorama, which has -z in the middle and straight up in the top row."""
    height, width = picture.shape[:2]
    faces = np.zeros((len(FACES), side, side, picture.shape[2]), np.float32)
    for face, units in zip(faces, directions(side), strict=True):
        x, y, z = np.moveaxis(units, -1, 0)
        column = (np.arctan2(x, -z) / (2 * np.pi) + 0.5) * width - 0.5
        row = np.clip(np.arccos(y) / np.pi * height - 0.5, 0, height - 1)
        for near_row in (np.floor(row), np.floor(row) + 1):
            for near_column in (np.floor(column), np.floor(column) + 1):
                weight = (1 - np.abs(near_row - row)) * (1 - np.abs(near_column - column))
                texels = picture[np.minimum(near_row, height - 1).astype(int), near_column.astype(int) % width]
                face += weight[..., None] * texels
    return faces
