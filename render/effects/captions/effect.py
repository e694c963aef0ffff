"""Draws the current page of captions, with an outline that keeps it readable over any footage."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...media import material
from ...media.subtitles import Subtitles, read_subtitles
from ...media.text import PixelGrid, TextBlock
from ...scene.color import Color
from ...scene.defaults import with_defaults
from ...scene.layer import Layer
from ...scene.type import VERTICAL_FRACTIONS, TypeStyle
from ...scene.units import Size
from ..kit.contrast import BLACK, WHITE, contrasting
from ..kit.effect import Effect
from ..kit.lettering import GlyphTextures, can_keep_whole, coarse_mask, draw_glyph_textures, rasterize
from .pages import Page, Pager, pieces_of
from .params import CaptionsParams

YELLOW, CRIMSON = Color(1.0, 0.84, 0.04), Color(0.85, 0.05, 0.25)
SIMILAR_COLOR_DISTANCE = 0.4  # in sRGB; a highlight this close to the text's colour would go unnoticed
# The margins for `auto`. Phone apps lay their own text and buttons over the top and the bottom of a tall video.
MARGIN, TALL_MARGIN, TALL_ASPECT = 0.07, 0.24, 0.7
LINE_EMS = 1.2  # the default line height of text that has a font size
OUTLINE_EMS, MAX_OUTLINE_TEXELS = 0.075, 8
SHADOW_BLUR_EMS, SHADOW_DROP_EMS, SHADOW_OPACITY = 0.09, 0.06, 0.55
REACH_EMS = OUTLINE_EMS + SHADOW_DROP_EMS + 2.5 * SHADOW_BLUR_EMS
MAX_LIVE_SECONDS = 15  # a live scene stores a picture of every word, about 50 kB for each second of speech
TIME_ROUNDING = 1e-6  # a frame that falls exactly on a word's time shows that word

# Each page on screen, with the index of its highlighted word.
State = tuple[float, tuple[tuple[Page, int | None], ...]]


class PageTextures(NamedTuple):
    outline: GlyphTextures
    words: dict[int, GlyphTextures]


class Captions(Effect[CaptionsParams, State]):
    reads = ()
    bleeds = True
    crisp = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        color = layer.signals["color"]
        layer = with_defaults(layer, outline=contrasting(color, BLACK, WHITE))
        is_yellow = any(math.dist(value.rgb, YELLOW.rgb) < SIMILAR_COLOR_DISTANCE for value in color.values)
        highlight = contrasting(layer.signals["outline"], WHITE if is_yellow else YELLOW, CRIMSON)
        layer = with_defaults(layer, highlight=highlight)
        super().__init__(layer, workspace, size)
        params = self.params
        self._font_size = cast(float, params.font_size)  # the tree has converted any length to box heights
        self._margins = np.full(2, params.margin if params.margin is not None else MARGIN)
        if params.margin is None and layer.size.aspect < TALL_ASPECT:
            self._margins[1] = TALL_MARGIN
        # These come from the layer's own size, so that a draft or an enlarged layer has the same pages.
        width, height = (np.array([layer.size.aspect, 1]) * (1 - 2 * self._margins) / self._font_size).tolist()
        fitting_lines = max(1, math.floor(height / (params.line_height or LINE_EMS) + 0.01))
        lines = min(params.lines if params.wrap else 1, fitting_lines)
        subtitles = read_subtitles(params.file)
        self._pager = workspace.keep(Pager, subtitles, _style_of(params), width, lines)

    @classmethod
    def check(cls, layer: Layer) -> None:
        _style_of(layer.params_of(CaptionsParams))

    @classmethod
    def input_files(cls, layer: Layer) -> list[Path]:
        fonts = _style_of(layer.params_of(CaptionsParams)).installed or ()
        return list(dict.fromkeys([*super().input_files(layer), *fonts]))

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_periodic(layer.clock)

    @classmethod
    def live_obstacle(cls, layer: Layer) -> str | None:
        subtitles = read_subtitles(layer.params_of(CaptionsParams).file)
        return f"captions that end after {MAX_LIVE_SECONDS} s" if subtitles.end > MAX_LIVE_SECONDS else None

    def best_moment(self) -> float:
        """The usual moment if a caption shows then, or else the middle of the first cue in the clip."""
        usual = super().best_moment()
        cues = (cue for cue in read_subtitles(self.params.file).cues if cue.end > self.clock.start)
        return usual if self._pager.pages_at(usual) else next(((cue.start + cue.end) / 2 for cue in cues), usual)

    def picture_key(self, time: float) -> object:
        return [(page.start, page.words, word) for page, word in self.state(time)[1]]

    def bounds(self, time: float) -> Box:
        if not self.layer.transparent:
            return super().bounds(time)
        texts = [page.text for page, _ in self.state(time)[1]]
        boxes = [
            Box(*grid.pixel_box(text.whole.box)).grown(REACH_EMS * grid.scale_y + 2)
            for text, grid in zip(texts, self._grids(texts), strict=True)
        ]
        return (
            Box(*np.min(boxes, axis=0)[:2].tolist(), *np.max(boxes, axis=0)[2:].tolist()) if boxes else Box(0, 0, 0, 0)
        )

    def shown_values(self, time: float) -> dict[str, Any]:
        spacing = {"margin": float(self._margins[0]), "line_height": self.params.line_height or LINE_EMS}
        return super().shown_values(time) | spacing

    def state(self, time: float) -> State:
        moment = self.clock.wrap(time) + TIME_ROUNDING
        pages = self._pager.pages_at(moment)
        return time, tuple((page, None if self.layer.reduced_motion else page.word_at(moment)) for page in pages)

    def draw(self, state: State, canvas: Canvas) -> None:
        time, shown = state
        params = self.params_at(time)
        assert params.outline
        assert params.highlight
        canvas.clear(self.ground(params.ground))
        pages = tuple(page for page, _ in shown)
        grids = tuple(self._grids([page.text for page in pages]))
        inks = (Box(*grid.pixel_box(page.text.whole.box)) for page, grid in zip(pages, grids, strict=True))
        clip = None if all(can_keep_whole(self.gpu, ink, canvas) for ink in inks) else canvas.tile
        textures = self.workspace.keep(_rasterize_pages, self.gpu, pages, grids, clip)
        for own in textures:
            draw_glyph_textures(self.gpu, canvas, own.outline, params.outline)
        for own, (_, spoken) in zip(textures, shown, strict=True):
            for index, word in own.words.items():
                draw_glyph_textures(self.gpu, canvas, word, params.highlight if index == spoken else params.color)

    def _grids(self, texts: list[TextBlock]) -> Iterator[PixelGrid]:
        """Stacks the pages inside the margins. They shrink only if one word is too wide, or if they are too many."""
        if not texts:
            return
        corner, inner = np.array(self.size) * self._margins, np.array(self.size) * (1 - 2 * self._margins)
        boxes = np.array([text.metric_box for text in texts])
        widths = boxes[:, 2] - boxes[:, 0]
        heights = [len(text.lines) * text.line_height for text in texts]
        em = float(min(self._font_size * self.size.height, *inner / (max(*widths, 1e-6), sum(heights))))
        top = corner[1] + (inner[1] - em * sum(heights)) * VERTICAL_FRACTIONS[self.params.valign]
        for text, box, width, height in zip(texts, boxes, widths, heights, strict=True):
            x = corner[0] + (inner[0] - em * width) * text.align_fraction - em * box[0]
            y = top + em * (height - box[1] - box[3]) / 2
            baseline = em * text.origin[1]  # on a whole sample, so that it is sharp
            yield PixelGrid(em, em, float(x), round(y + baseline) - baseline)
            top += em * height


def _style_of(params: CaptionsParams) -> TypeStyle:
    """Chooses the fallback fonts once for the whole file, so that all its pages match. Raises `InputError`."""
    style = params.type_style
    return replace(style, installed=tuple(material.read_fonts(_vocabulary(read_subtitles(params.file)), style)))


def _vocabulary(subtitles: Subtitles) -> str:
    return " ".join(dict.fromkeys(word.text.strip() for cue in subtitles.cues for word in cue.words))


def _rasterize_pages(
    gpu: Gpu, pages: tuple[Page, ...], grids: tuple[PixelGrid, ...], clip: Box | None
) -> list[PageTextures]:
    textures = []
    for page, grid in zip(pages, grids, strict=True):
        # The outline is drawn at a resolution at which its width is a whole number of texels.
        radius = min(math.ceil(OUTLINE_EMS * grid.scale_y), MAX_OUTLINE_TEXELS)
        outline = coarse_mask(gpu, page.text.whole, grid, radius / OUTLINE_EMS, REACH_EMS, _outline_and_shadow)
        words = {}
        for index, piece in enumerate(pieces_of(page)):
            box = Box(*grid.pixel_box(piece.box))
            box = box.within(clip) if clip else box
            if piece.glyphs and not box.empty:
                words[index] = rasterize(gpu, piece, grid, box)
        textures.append(PageTextures(outline, words))
    return textures


def _outline_and_shadow(coverage: NDArray[np.uint8], em_texels: float) -> NDArray[np.uint8]:
    """Grows the letters by a disc, one row of the disc at a time, and adds a soft shadow below them."""
    radius = round(OUTLINE_EMS * em_texels)
    widened = [coverage]
    for distance in range(1, radius + 1):
        sides = np.maximum(np.roll(coverage, distance, axis=1), np.roll(coverage, -distance, axis=1))
        widened.append(np.maximum(widened[-1], sides))
    outline = coverage
    for row in range(-radius, radius + 1):
        outline = np.maximum(outline, np.roll(widened[int(math.sqrt((radius + 0.4) ** 2 - row**2))], row, axis=0))
    dropped = Image.fromarray(np.roll(outline, round(SHADOW_DROP_EMS * em_texels), axis=0))
    shadow = np.asarray(dropped.filter(ImageFilter.GaussianBlur(SHADOW_BLUR_EMS * em_texels)), np.float32)
    return np.asarray(outline + np.rint(shadow * (SHADOW_OPACITY / 255) * (255 - outline)), np.uint8)
