"""Draws text, either whole or piece by piece while it enters or leaves by words or letters."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...media import material
from ...media.text import PixelGrid, TextPiece
from ...scene.defaults import with_defaults
from ...scene.entrance import STAGGERED, EntranceState
from ...scene.layer import Layer
from ...scene.type import VERTICAL_FRACTIONS
from ...scene.units import Size
from ..kit.effect import Effect
from ..kit.lettering import GlyphTextures, can_keep_whole, coarse_mask, draw_glyph_textures, rasterize
from .colors import MAX_OUTLINE_EM_TEXELS, OUTLINE_REACH_EMS, outline_of, with_readable_colors
from .params import SMALLEST_FONT_SIZE, TextParams

# Without `font_size`, a line counts as at least this tall, so that words in equal boxes get equal font sizes.
MIN_LINE_EMS = 0.92
# Entering pieces rise by as much as the box has space for, within these limits.
MIN_RISE_EMS, MAX_RISE_EMS = 0.1, 0.35
PIECE_DURATION = 0.55  # as a fraction of the entrance; the pieces' start times are spread over the rest
MAX_PIECES = 200  # each piece is a draw, so in a longer text several neighbours enter together


class TextPart(NamedTuple):
    """The glyphs of one colour in one of the pieces that enter separately."""

    piece: TextPiece
    order: int  # the piece's index
    is_accent: bool


class Text(Effect[TextParams, float]):
    """Draws text. The state of a frame is simply its time."""

    reads = ()
    bleeds = True
    crisp = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._text = text = _text_of(layer)
        place = _place_by_metrics if self.params.font_share else _place_by_ink
        self._grid = grid = place(text, self.params, size)
        self._ink = Box(*grid.pixel_box(text.whole.box))
        space = min(grid.y, size.height - self._ink.bottom)
        self._max_rise = float(np.clip(space, MIN_RISE_EMS * grid.scale_y, MAX_RISE_EMS * grid.scale_y))
        self.layer, self._outline = with_readable_colors(layer, tuple(np.divide(self._ink, size * 2)))
        self._has_accent = any(self.signal("accent").values)
        if self._has_accent:
            self.layer = with_defaults(self.layer, accent=self.signal("color"))

    @classmethod
    def check(cls, layer: Layer) -> None:
        params = layer.params_of(TextParams)
        material.check_word(params.word, params.type_style)

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_periodic(layer.clock)

    def shown_values(self, time: float) -> dict[str, Any]:
        sizes = {"font_size": self._grid.scale_y / self.size.height, "line_height": self._text.line_height}
        # Only layout sets an automatic minimum. Any other text shrinks as far as it must.
        sizes |= {} if self.params.min_font_size else {"min_font_size": SMALLEST_FONT_SIZE}
        values = super().shown_values(time) | sizes
        return values | {"margin": self.params.margin_share, "accent": values["accent"] or values["color"]}

    def picture_key(self, time: float) -> object:
        return self._entrance(time)

    def bounds(self, time: float) -> Box:
        if not self.layer.transparent:
            return super().bounds(time)
        left, top, right, bottom = (
            self._ink.grown(OUTLINE_REACH_EMS * self._grid.scale_y + 2) if self._outline else self._ink
        )
        rise = self._max_rise if self._entrance(time) else 0
        return Box.around(left, top - rise, right, bottom + rise)

    def state(self, time: float) -> float:
        return time

    def draw(self, state: float, canvas: Canvas) -> None:
        params, entrance = self.params_at(state), self._entrance(state)
        assert params.ground
        assert params.color
        canvas.clear(self.ground(params.ground))
        unit: Any = entrance.kind if entrance else None
        split = self._text, unit, self._has_accent
        parts = self.workspace.keep(_parts, *split)
        count = parts[-1].order + 1
        duration = PIECE_DURATION if count > 1 else 1.0
        poses = [(1.0, 0.0)] * count  # the opacity and rise of each piece
        if entrance:
            progress = np.clip((entrance.progress - np.linspace(0, 1 - duration, count)) / duration, 0, 1)
            states = [entrance._replace(progress=own) for own in progress.tolist()]
            poses = [(own.opacity, self._max_rise * own.offset) for own in states]
        if self._outline:
            outlines = self.workspace.bake(_outline_all, self.gpu, *split, self._grid)
            for textures, part in zip(outlines, parts, strict=True):
                draw_glyph_textures(self.gpu, canvas, textures, self._outline, *poses[part.order])
        for index, part in enumerate(parts):
            opacity, rise = poses[part.order]
            if can_keep_whole(self.gpu, self._ink, canvas):
                textures = self.workspace.bake(_rasterize_all, self.gpu, *split, self._grid)[index]
            else:
                tile = canvas.tile
                needed = Box.around(tile.left, tile.top + rise, tile.right, tile.bottom + rise).grown(1)
                needed = needed.within(Box(*self._grid.pixel_box(part.piece.box)))
                if needed.empty:
                    continue
                textures = self.workspace.keep(rasterize, self.gpu, part.piece, self._grid, needed)
            color = params.accent if part.is_accent and params.accent else params.color
            draw_glyph_textures(self.gpu, canvas, textures, color, opacity, rise)

    def _entrance(self, time: float) -> EntranceState | None:
        entrances = self.layer.entrances(self.layer.timing.parent_time(time))
        staggered = [entrance for entrance in entrances if entrance.kind in STAGGERED]
        return staggered[-1] if staggered else None


def _text_of(layer: Layer) -> material.TextBlock:
    params = layer.params_of(TextParams)
    if not params.font_share:
        return material.read_word(params.word, params.type_style, layer.size.aspect)
    width_ems = layer.size.aspect * (1 - 2 * params.margin_share) / params.font_share
    return material.read_word(params.word, params.type_style, layer.size.aspect, width_ems)


def _place_by_ink(text: material.TextBlock, params: TextParams, size: Size) -> PixelGrid:
    """Makes the ink as large as fits inside the margins. Its edges lie on whole samples, which keeps them sharp."""
    inner = np.array(size) * (1 - 2 * params.margin_share)
    grid, ink = text.fitted_grid(min(inner[0] / text.size[0], inner[1] / max(text.size[1], MIN_LINE_EMS)))
    x, y = np.array(size) * params.margin_share + (inner - ink[2:]) * (
        text.align_fraction,
        VERTICAL_FRACTIONS[params.valign],
    )
    return grid._replace(x=round(x), y=round(y))


def _place_by_metrics(text: material.TextBlock, params: TextParams, size: Size) -> PixelGrid:
    """Places the text by its advances and its font's metrics, so that the baselines do not depend on the letters."""
    assert params.font_share
    frame, ink_size, box = np.array(size), np.array(text.size), np.array(text.metric_box)
    inner = frame * (1 - 2 * params.margin_share)
    box_size = np.maximum(box[2:] - box[:2], 1e-6)  # a lone accent has no advance
    em = float(min(params.font_share * size.height, *inner / box_size, *frame / ink_size))
    corner = frame * params.margin_share + (inner - em * box_size) * (text.align_fraction, 0.5) - em * box[:2]
    # As in CSS, the top and the bottom of a text are those of its lines, which include half of the leading.
    lines_height = em * max(len(text.lines) * text.line_height, box_size[1])
    corner[1] += max(inner[1] - lines_height, 0) * (VERTICAL_FRACTIONS[params.valign] - 0.5)
    # An origin on a whole sample keeps the baseline sharp. The threshold avoids 0.5, where centred text often lands.
    origin = em * np.array(text.origin)
    corner = np.floor(corner + origin + 0.499) - origin
    # Unusually tall or overhanging ink may reach into the margins, but is moved if it would be cut off.
    x, y = np.clip(corner, 0, frame - em * ink_size).tolist()
    return PixelGrid(em, em, x, y)


def _parts(text: material.TextBlock, unit: Any, has_accent: bool) -> list[TextPart]:
    pieces = text.pieces(unit) if unit else [text.whole]
    step = math.ceil(len(pieces) / MAX_PIECES)
    accented = text.bold_graphemes if has_accent else frozenset()
    parts = []
    for order, start in enumerate(range(0, len(pieces), step)):
        glyphs = [glyph for piece in pieces[start : start + step] for glyph in piece.glyphs]
        for is_accent in (False, True):
            if own := tuple(glyph for glyph in glyphs if (glyph.grapheme in accented) == is_accent):
                parts.append(TextPart(pieces[start]._replace(glyphs=own), order, is_accent))
    return parts


def _rasterize_all(
    gpu: Gpu, text: material.TextBlock, unit: Any, has_accent: bool, grid: PixelGrid
) -> list[GlyphTextures]:
    return [rasterize(gpu, part.piece, grid) for part in _parts(text, unit, has_accent)]


def _outline_all(
    gpu: Gpu, text: material.TextBlock, unit: Any, has_accent: bool, grid: PixelGrid
) -> list[GlyphTextures]:
    em_texels = min(grid.scale_y, MAX_OUTLINE_EM_TEXELS)
    parts = _parts(text, unit, has_accent)
    return [coarse_mask(gpu, part.piece, grid, em_texels, OUTLINE_REACH_EMS, outline_of) for part in parts]
