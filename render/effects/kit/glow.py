"""Draws strokes of light with a soft glow around them. An effect supplies a vertex shader that uses glow/stroke.glsl.

The strokes are first drawn on a small target and blurred, which gives the glow, and then drawn sharp over the frame.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ...gpu.blur import Patch, blurred
from ...gpu.canvas import Canvas
from ...gpu.program import Geometry, Program, Region
from ...gpu.recorder import ramp
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.light import GlowParams
from ...scene.units import Size
from .contrast import BLACK, WHITE, backdrop_samples, is_dark, is_readable, typical_color
from .contrast import Region as BoxPart
from .ring import RING_TURNS_PER_SECOND, ring_texture
from .tone import MIN_LIGHT_CONTRAST, Tone, tone_for

DARK_GROUND, PALE_GROUND = map(Color.parse, ("#0b0b0d", "#f5f4f1"))
HAZE_TEXELS = 384 * 216  # the greatest area of the small target
MIN_HAZE_SCALE = 0.3  # a small layer's target is no coarser than that of a 720p frame
HAZE_LINE_WIDTH = 0.012  # in short sides, as in stroke.glsl
NARROW_SHARE = 0.17  # the width of the narrow blur, relative to the wide one
NARROW_OPACITY, WIDE_OPACITY = 0.3, 0.24  # of each blur, in the middle of a long stroke of strength 1
MIN_MIXED_CHROMA = 0.3  # a mix of two colours that keeps less of their chroma looks grey
PALE_GLOW = 0.7  # a glow on a pale ground is a stain, so it is weaker


class Strokes(NamedTuple):
    vertex_shader: str
    constants: Mapping[str, bool]
    geometry: Geometry
    width: float = HAZE_LINE_WIDTH  # the typical size of the lit area across the strokes, in short sides
    edge_fade: float = 0.0  # the glow dies away over this many short sides at the frame's edge


def ground_for_light(params: GlowParams) -> Color:
    """A ground on which the light's colours show. It stays dark under a light that is merely dim."""
    shows = any(is_readable(color, DARK_GROUND, MIN_LIGHT_CONTRAST) for color in params.ring)
    return DARK_GROUND if shows else PALE_GROUND


def short_sides(size: Size) -> tuple[float, float]:
    """A frame's width and height in units of its short side."""
    return size.width / min(size), size.height / min(size)


def centred_part(size: Size, width: float, height: float) -> BoxPart:
    """The part of a layer's box that a centred rectangle covers. Its sides are in short sides."""
    across, down = np.divide((width, height), short_sides(size)).tolist()
    return 0.5 - across / 2, 0.5 - down / 2, 0.5 + across / 2, 0.5 + down / 2


def _without_grey(ring: tuple[Color, ...]) -> tuple[Color, ...]:
    """If two neighbours would mix to grey, the ring is opened between them, and its colours run back and forth."""
    colors = np.array([color.rgb for color in ring])
    previous = np.roll(colors, 1, axis=0)
    mixed_chroma = np.ptp(np.sqrt((colors**2 + previous**2) / 2), axis=1)
    spare_chroma = mixed_chroma - MIN_MIXED_CHROMA * np.minimum(np.ptp(colors, axis=1), np.ptp(previous, axis=1))
    if spare_chroma.min() >= 0:
        return ring
    first = int(spare_chroma.argmin())
    opened = ring[first:] + ring[:first]
    return opened + opened[-2:0:-1]


def _haze_size(size: Size, glow_width: float) -> Size:
    """A small layer gets no more texels than its narrow blur can use, so it costs less than a whole frame does."""
    useful = max(1 / (NARROW_SHARE * glow_width * min(size)), MIN_HAZE_SCALE)
    return size.scaled(min(math.sqrt(HAZE_TEXELS / (size.width * size.height)), useful, 1))


class Glow:
    """Draws one layer's strokes and their glow. The effect must have filled in an `auto` ground and glow width."""

    def __init__(self, workspace: Workspace, layer: Layer, size: Size, covered: Iterable[BoxPart]) -> None:
        """`covered` are the parts of the layer's box in which the strokes lie."""
        self._workspace, self._layer = workspace, layer
        self._haze_size = _haze_size(size, layer.signals["glow_width"].range[0])
        self._ring = workspace.bake(ring_texture, workspace.gpu, _without_grey(layer.params_of(GlowParams).ring))
        self._samples = [colors for part in covered for colors in backdrop_samples(layer, part)]
        self._backdrop = typical_color(self._samples)
        self._tones: dict[bool, Tone] = {}

    def seen_against(self, ground: Color) -> Color:
        """The opaque colour behind the light."""
        return self._backdrop or BLACK.blend(ground._replace(alpha=1.0), ground.alpha)

    def _tone(self, ground: Color) -> Tone:
        """A keyframed ground has one tone for all its dark colours and one for its pale ones, so the light switches once."""
        side = is_dark(self.seen_against(ground))
        if side not in self._tones:
            grounds = map(self.seen_against, self._layer.signals["ground"].values)
            # Two keyframes may pass through a side that neither is on.
            own = [one.rgb for one in grounds if is_dark(one) == side] or [(BLACK if side else WHITE).rgb]
            behind = np.concatenate(self._samples) if self._samples else np.array(own)
            self._tones[side] = tone_for(self._layer.params_of(GlowParams), behind)
        return self._tones[side]

    def prepare(self, time: float, params: GlowParams, strokes: Strokes, own: Mapping[str, Any]) -> dict[str, Any]:
        """Draws the glow, and returns all the uniforms for `draw_ground` and `draw_strokes`, including the effect's `own`."""
        assert params.ground
        layer, workspace, size = self._layer, self._workspace, self._haze_size
        tone = self._tone(params.ground)
        turns = 0.0 if layer.reduced_motion else layer.clock.fit(RING_TURNS_PER_SECOND, 1) * layer.clock.wrap(time)
        uniforms = {
            **own,
            "ring": self._ring,
            "ring_turn": ramp(turns, 1),
            "bands": params.bands,
            "deepening": tone.deepening,
            "luma_range": tone.luma_range,
            "glow_brightness": tone.glow_brightness,
            "on_pale": float(tone.on_pale),
            "frame_sides": short_sides(layer.size),
        }
        # The target has an empty margin, because a blur repeats the texels at its edge.
        sigma = params.glow_width * min(size)
        box = Box(0, 0, *size).grown(layer.signals["glow_width"].range[1] * min(size) + 2)
        emitted = workspace.scratch("emitted", box.size, dtype="nu2", smooth=True)
        emitted.clear()
        program = self._program(strokes, is_haze=True)
        Canvas(emitted, size, box).draw(program, shared=uniforms, geometry=strokes.geometry, blend="add")
        narrow = blurred(workspace, "narrow", Patch.over(emitted.texture, box), NARROW_SHARE * sigma)
        wide = blurred(workspace, "wide", narrow, sigma * narrow.texture.width / narrow.box[2])

        def gain(opacity: float, blur_width: float) -> float:
            """The factor that gives a blurred stroke this opacity, although a blur dims a thin stroke."""
            dimming = math.hypot(1, math.sqrt(math.tau) * blur_width / strokes.width)
            return params.glow * opacity * dimming * (PALE_GLOW if tone.on_pale else 1)

        haze = workspace.scratch("haze", size, dtype="nu2", smooth=True)
        workspace.gpu.program("glow/haze.frag").draw(
            haze,
            narrow=narrow.texture,
            narrow_box=narrow.box,
            wide=wide.texture,
            wide_box=wide.box,
            gains=(gain(NARROW_OPACITY, NARROW_SHARE * params.glow_width), gain(WIDE_OPACITY, params.glow_width)),
            haze_size=size,
            edge_fade=strokes.edge_fade * min(size),
        )
        return uniforms | {"haze": haze}

    def draw_ground(self, canvas: Canvas, uniforms: Mapping[str, Any], region: Region = None) -> None:
        canvas.draw(self._workspace.gpu.program("glow/ground.frag"), region, shared=uniforms)

    def draw_strokes(self, canvas: Canvas, uniforms: Mapping[str, Any], strokes: Strokes) -> None:
        canvas.draw(self._program(strokes, is_haze=False), shared=uniforms, geometry=strokes.geometry, blend="over")

    def _program(self, strokes: Strokes, is_haze: bool) -> Program:
        return self._workspace.gpu.program("glow/stroke.frag", strokes.vertex_shader, HAZE=is_haze, **strokes.constants)
