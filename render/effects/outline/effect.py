"""The outline effect. This module works out the timing, and outline/line.vert computes the light along the path."""

import math
from typing import Any

import moderngl

from ...arrays import smoothstep
from ...gpu.canvas import Canvas
from ...gpu.program import Geometry
from ...gpu.recorder import ramp
from ...gpu.workspace import Workspace
from ...media.material import Footage, StillImage
from ...scene.color import Color
from ...scene.defaults import with_defaults
from ...scene.ghost import Ghost
from ...scene.layer import Layer
from ...scene.sound import Sound
from ...scene.units import Size
from ..kit.contrast import DARK_TEXT, WHITE, contrasting
from ..kit.effect import Effect
from ..kit.fronts import COLD, Fronts
from ..kit.glow import DARK_GROUND, HAZE_LINE_WIDTH, PALE_GROUND, Glow, Strokes, ground_for_light
from ..kit.inks import ground_for_image
from ..kit.shown import image_of, repeats_in_loop, sounds_of
from .params import OutlineParams
from .subject import ImageSubject, MarkSubject, OutlineSubject, area_of, ink_on, margin_of, mark_of

# In a loop, a mark is drawn and filled within this share of the lap, and fades out over this last share of it.
MAX_ENTRANCE_SHARE, FADE_OUT_SHARE = 0.65, 0.12
FILL_LEAD = 0.12  # the fill begins this share of draw_seconds early, while the pen is slowing down
STILL_LAP_TURN = 0.2  # where the steady lights stand with reduced motion
LINE_WIDTH, GLOW_WIDTH, MAX_WIDTH_SCALE = 0.004, 0.05, 4.0
PLAIN_UNIFORMS = ("base", "trail", "cooling", "overlap", "fill")

State = dict[str, Any]


class Outline(Effect[OutlineParams, State]):
    reads = ("tap", "message")

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        mark, image = mark_of(layer), image_of(layer)
        layer = _with_auto_widths(_with_auto_ground(layer, image))
        super().__init__(layer, workspace, size)
        self._fronts = Fronts(workspace, layer, COLD / self.signal("cooling").range[0], ghost=Ghost())
        self._subject: OutlineSubject
        if mark:
            self._subject = MarkSubject(workspace, layer, size, mark)
        elif image:
            self._subject = ImageSubject(workspace, layer, size, image)
        else:
            self._subject = OutlineSubject(workspace, layer, area_of(layer))
        self._glow = Glow(workspace, layer, size, self._subject.covered)
        geometry = Geometry(moderngl.TRIANGLE_STRIP, self._subject.table.vertex_count)
        # Small letters have both more lines and more pens close together, and their glow would drown them.
        lit_width = HAZE_LINE_WIDTH * self._subject.crowding**2
        self._strokes = Strokes("outline/line.vert", {}, geometry, lit_width, edge_fade=0.8 * margin_of(layer))

        params, clock = self.params, self.clock
        self._is_mark = mark is not None
        self._start = clock.origin
        entrance = params.draw_seconds + params.fill_seconds if mark and not layer.reduced_motion else 0.0
        self._fades_out = clock.loop and entrance > 0
        haste = min(MAX_ENTRANCE_SHARE * clock.span / entrance, 1) if self._fades_out else float(entrance > 0)
        # Times of 0 become tiny ones, because the shaders divide by them.
        self._draw_seconds, self._fill_seconds = (
            max(haste * one, 1e-6) for one in (params.draw_seconds, params.fill_seconds)
        )
        self._rests_from = self._start + haste * entrance + 0.1 * self._draw_seconds if entrance else -1.0
        self._laps_per_second = clock.fit(1 / params.lap_seconds, 1 / params.lights) if params.lap_seconds else 0.0

    @classmethod
    def check(cls, layer: Layer) -> None:
        mark_of(layer)
        image_of(layer)

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_periodic(layer.clock) and repeats_in_loop(layer)

    @classmethod
    def sounds(cls, layer: Layer) -> list[Sound]:
        return sounds_of(layer.params_of(OutlineParams))

    def best_moment(self) -> float:
        """A mark is shown complete, and a border with its first message on the way."""
        if self._is_mark:
            return max(self._rests_from, self._start)
        if self.input.messages:
            return self.input.messages[0].at + 0.55 * self.input.messages[0].duration
        return self._start + STILL_LAP_TURN / (self._laps_per_second or 1)

    def picture_key(self, time: float) -> object:
        if self.layer.reduced_motion:
            return None
        params, lap_time = self.params_at(time), self.clock.wrap(time)
        sent, duration, _, _ = self._fronts.scripted(time).T
        is_entering = lap_time < self._rests_from + (COLD / params.cooling if params.fill < 1 else 0)
        is_lit = params.base > 0 and not (self._is_mark and params.fill == 1)
        moves = (
            self._laps_per_second
            or (self._is_mark and is_entering)
            or (is_lit and len(params.ring) > 1)
            or self._presence(lap_time) < 1
            or (sent + duration > -COLD / params.cooling).any()
        )
        return time if moves else ("at rest", self._subject.key(time))

    def shown_values(self, time: float) -> dict[str, Any]:
        params = self.params_at(time)
        values = super().shown_values(time) | {"margin": margin_of(self.layer), "fill_color": self._fill_color(params)}
        return values | {"radius": 0.0 if self._is_mark else self._subject.radius}

    def _fill_color(self, params: OutlineParams) -> Color:
        assert params.ground
        return params.fill_color or ink_on(self._glow.seen_against(params.ground))

    def state(self, time: float) -> State:
        params, is_still = self.params_at(time), self.layer.reduced_motion
        assert params.ground
        assert params.line_width
        lap_time = self.clock.wrap(time)
        seconds = lap_time - self._start if self._rests_from >= 0 else 1e4
        filled = min(max(seconds - (1 - FILL_LEAD) * self._draw_seconds, 0) / self._fill_seconds, 1)
        behind = self._glow.seen_against(params.ground)
        laps = STILL_LAP_TURN if is_still else self._laps_per_second * (lap_time - self._start)
        uniforms = {
            **{name: getattr(params, name) for name in PLAIN_UNIFORMS},
            **self._subject.uniforms(time, params, behind),
            "path": self._subject.table.texture,
            "shape_width": self._subject.width,
            # In a small frame, the line is widened to about one output pixel.
            "line_width": math.hypot(params.line_width, min(1.2 / min(self.layer.size), 4 * params.line_width)),
            "crossings": self._fronts.none() if is_still else self._fronts.crossings(time),
            "seconds": ramp(seconds),
            "draw_seconds": self._draw_seconds if self._is_mark else 0.0,
            "filled": float(filled),
            "presence": self._presence(lap_time),
            "opacity": params.fill * self._presence(lap_time),
            "lap_seconds": 1 / self._laps_per_second if self._laps_per_second else 0.0,
            "lap_turn": ramp(laps, 1),
            "lights": float(params.lights),
            "fill_color": self._fill_color(params).premultiplied,
            "ground": self.ground(params.ground),
        }
        return self._glow.prepare(time, params, self._strokes, uniforms)

    def draw(self, state: State, canvas: Canvas) -> None:
        subject = self._subject
        self._glow.draw_ground(canvas, state, canvas.tile.without(subject.box))
        if subject.program:
            canvas.draw(subject.program, subject.box, shared=state)
        self._glow.draw_strokes(canvas, state, self._strokes)

    def _presence(self, lap_time: float) -> float:
        """1, except that a mark fades out at the end of a loop, so that it can be drawn again."""
        if not self._fades_out:
            return 1.0
        return float(smoothstep((self.clock.end - lap_time) / (FADE_OUT_SHARE * self.clock.span)))


def _with_auto_widths(layer: Layer) -> Layer:
    """The light shrinks much less than its layer does, so that it still shows round a button."""
    shrinkage = min(layer.placement.reference or layer.size) / min(layer.size)
    scale = min(max(shrinkage, 1) ** 0.8, MAX_WIDTH_SCALE)
    return with_defaults(layer, line_width=LINE_WIDTH * scale, glow_width=GLOW_WIDTH * scale)


def _with_auto_ground(layer: Layer, image: StillImage | Footage | None) -> Layer:
    params = layer.params_of(OutlineParams)
    usual = ground_for_light(params)
    other = PALE_GROUND if usual == DARK_GROUND else DARK_GROUND
    if image:
        return with_defaults(layer, ground=ground_for_image(image, usual, other))
    layer = with_defaults(
        layer, ground=contrasting(layer.signals["fill_color"], usual, other) if params.word else usual
    )
    if not layer.signals["fill_color"].is_constant:
        layer = with_defaults(layer, fill_color=contrasting(layer.signals["ground"], WHITE, DARK_TEXT))
    return layer
