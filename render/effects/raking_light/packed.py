"""Speeds up a software renderer by packing the form and horizon maps into one texture, and outlining what is not flat."""

from typing import NamedTuple

import moderngl
import numpy as np

from ...arrays import Floats
from ...gpu.target import Box, Target
from ...scene.units import Size
from .sheet import Sheet

MAX_PACKED_DENSITY = 1024  # enough for 1080p. Finer maps are too large to keep a second copy of
ROWS_PER_GROUP = 4  # as in packed.glsl. The outline has points for each group
BAND_PIXELS = 64  # the height of llvmpipe's tiles, which it draws fastest when they are fully covered


class PackedMaps(NamedTuple):
    texture: moderngl.Texture  # as packed.glsl reads it
    outline: Floats  # (2, n) in relief sides: points along its left and right edges


def can_pack(sheet: Sheet, forms: Target) -> bool:
    columns, rows = forms.size
    fits = columns * ROWS_PER_GROUP <= sheet.gpu.largest_texture and rows % ROWS_PER_GROUP == 0
    return fits and sheet.shown_density <= MAX_PACKED_DENSITY


def pack(sheet: Sheet, forms: Target, horizons: Target) -> PackedMaps:
    """Rows are stored in groups, column by column, so that texels which are read together lie together in memory."""
    columns, rows = forms.size
    groups = rows // ROWS_PER_GROUP
    gpu = sheet.gpu
    packed = gpu.target(Size(columns * ROWS_PER_GROUP, groups), dtype="u4")
    layout = {"packed_size": forms.size, "packed_maps": None, "sheet_size": None, "target_size": None}
    gpu.program("raking_light/pack.frag").draw(packed, forms=forms, horizons=horizons, shared=layout)

    marks = gpu.target(Size(columns, groups), components=1, dtype="f1")
    gpu.program("raking_light/carved.frag").draw(marks, packed_maps=packed, shared=layout)
    carved = marks.read()[..., 0] > 0
    (row,) = np.nonzero(carved.any(axis=1))
    left, right = carved[row].argmax(axis=1), columns - carved[row, ::-1].argmax(axis=1)
    # Filtering reaches one texel further.
    top, bottom = row * ROWS_PER_GROUP - 1, (row + 1) * ROWS_PER_GROUP + 1
    texels = np.hstack([(x, y) for x in (left - 1, right + 1) for y in (top, bottom)])
    return PackedMaps(packed.texture, (texels / [[columns], [rows]] - 0.5) * sheet.size[:, None])


def bands_around(outline: Floats, limit: Box) -> list[Box]:
    """Horizontal bands that cover an outline, which is given in pixels. The maps' texels must be no larger than pixels."""
    xs, ys = outline
    tops = np.arange(limit.top // BAND_PIXELS * BAND_PIXELS, limit.bottom, BAND_PIXELS)
    near = np.abs(ys - tops[:, None] - BAND_PIXELS / 2) < BAND_PIXELS / 2 + ROWS_PER_GROUP
    lefts = np.where(near, xs, limit.right).min(axis=1, initial=limit.right) - 2
    rights = np.where(near, xs, limit.left).max(axis=1, initial=limit.left) + 2
    bands = np.column_stack([np.floor(lefts), tops, np.ceil(rights), tops + BAND_PIXELS]).astype(int)
    return [Box(*band).within(limit) for band in bands.tolist()]
