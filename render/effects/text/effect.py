"""Draws text: whole, or piece by piece while it enters or leaves by words or letters."""

import unicodedata
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...media import material
from ...scene.entrance import STAGGERED, EntranceState
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.effect import Effect
from .params import TextParams

# A line counts as at least this tall, so that captions in like boxes are set alike, whichever letters they have.
LEAST_LINE_EMS = 0.92
# Pieces rise by as much as the box has room for, within these.
LEAST_RISE_EMS, MOST_RISE_EMS = 0.1, 0.35
OWN_SHARE = 0.55  # of an entrance, that each piece takes. Their beginnings are spread over the rest.
LARGEST_MASK = 16000


class Stamp(NamedTuple):
    """Some of the text, in texels of the whole text's mask."""

    mask: moderngl.Texture
    colors: moderngl.Texture | None  # of emoji, premultiplied
    box: Box


class Text(Effect[TextParams, float]):
    """Its state is just the time."""

    reads = ()
    bleeds = True
    crisp = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        params = self.params
        self._text = text = _text_of(layer)
        room = np.array(size) * (1 - 2 * params.margin)
        width, height = text.size
        self._em = min(
            room[0] / width, room[1] / max(height, LEAST_LINE_EMS), (params.font_size or np.inf) * size.height
        )
        self._em_texels = min(self._em, min(LARGEST_MASK, self.gpu.largest_texture - 2) / max(text.size))
        self._whole = workspace.bake(_whole_stamp, self.gpu, text, self._em_texels)
        self._samples_a_texel = self._em / self._em_texels
        spare = room - np.array(self._whole.box.size) * self._samples_a_texel
        # On whole samples, which keeps it crisp.
        self._corner = np.round(np.array(size) * params.margin + spare * (_side_share(params), 0.5))
        self._rise = float(np.clip(self._corner[1], LEAST_RISE_EMS * self._em, MOST_RISE_EMS * self._em))

    @classmethod
    def check(cls, layer: Layer) -> None:
        _text_of(layer)

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_periodic(layer.clock)

    def picture_key(self, time: float) -> object:
        return self._entrance(time)

    def bounds(self, time: float) -> Box:
        if not self.layer.transparent:
            return super().bounds(time)
        left, top, width, height = self._place(self._whole.box)
        rise = self._rise if self._entrance(time) else 0
        return Box.around(left, top - rise, left + width, top + height + rise)

    def state(self, time: float) -> float:
        return time

    def draw(self, state: float, canvas: Canvas) -> None:
        params, entrance = self.params_at(state), self._entrance(state)
        canvas.clear(self.ground(params.ground))
        if not entrance:
            self._stamp(self._whole, params, canvas)
            return
        pieces = self.workspace.bake(_piece_stamps, self.gpu, self._text, self._em_texels, entrance.kind)
        share = OWN_SHARE if len(pieces) > 1 else 1.0
        for piece, begins in zip(pieces, np.linspace(0, 1 - share, len(pieces)), strict=True):
            own = entrance._replace(progress=min(max((entrance.progress - begins) / share, 0), 1))
            self._stamp(piece, params, canvas, opacity=own.opacity, rise=self._rise * own.offset)

    def _stamp(self, stamp: Stamp, params: TextParams, canvas: Canvas, opacity: float = 1, rise: float = 0) -> None:
        left, top, width, height = self._place(stamp.box.grown(1))  # its textures have a clear rim
        top -= rise
        canvas.draw(
            self.gpu.program("text/stamp.frag", WITH_COLORS=stamp.colors is not None),
            Box.around(left, top, left + width, top + height),
            blend="over",
            mask=stamp.mask,
            colors=stamp.colors,
            box=(left, top, width, height),
            tint=params.color.rgb,
            opacity=opacity * params.color.alpha,
        )

    def _place(self, texels: Box) -> tuple[float, float, float, float]:
        """Corner and size, in samples."""
        left, top = self._corner + np.array(texels[:2]) * self._samples_a_texel
        width, height = np.array(texels.size) * self._samples_a_texel
        return left, top, width, height

    def _entrance(self, time: float) -> EntranceState | None:
        entrances = self.layer.entrances(self.layer.timing.parent_time(time))
        staggered = [entrance for entrance in entrances if entrance.kind in STAGGERED]
        return staggered[-1] if staggered else None


def _text_of(layer: Layer) -> material.Text:
    params = layer.params_of(TextParams)
    room_width = None
    if params.font_size:
        room_width = layer.size.aspect * (1 - 2 * params.margin) / params.font_size
    return material.read_word(params.word, params.type_style, layer.size.aspect, room_width)


def _side_share(params: TextParams) -> float:
    """How much of the spare width lies to its left."""
    directions = (unicodedata.bidirectional(character) for character in params.word)
    left_to_right = next((one for one in directions if one in ("L", "R", "AL")), "L") == "L"
    start, end = (0.0, 1.0) if left_to_right else (1.0, 0.0)
    return {"left": 0.0, "center": 0.5, "right": 1.0, "start": start, "end": end}[params.align]


def _whole_stamp(gpu: Gpu, text: material.Text, em_texels: float) -> Stamp:
    mask = text.mask(em_texels)
    return _stamp_of(gpu, mask, text.colors(em_texels) if text.has_color else None, Box(0, 0, *mask.shape[::-1]))


def _piece_stamps(gpu: Gpu, text: material.Text, em_texels: float, unit: Any) -> list[Stamp]:
    stamps = []
    for piece in text.pieces(unit):
        colors = piece.colors(em_texels) if piece.has_color else None
        stamps.append(_stamp_of(gpu, piece.mask(em_texels), colors, Box(*piece.pixel_box(em_texels))))
    return stamps


def _stamp_of(gpu: Gpu, mask: NDArray[np.uint8], colors: NDArray[np.uint8] | None, box: Box) -> Stamp:
    if colors is None:
        return Stamp(gpu.padded_texture(mask), None, box)
    premultiplied = np.dstack([np.rint(colors[..., :3] * (colors[..., 3:] / 255)), colors[..., 3]]).astype(np.uint8)
    return Stamp(gpu.padded_texture(mask), gpu.padded_texture(premultiplied), box)
