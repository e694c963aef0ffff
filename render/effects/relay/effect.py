"""Draws relay: the soft layers small, only columns and specks for the sharp ones, and the card once under both."""

from itertools import pairwise
from typing import Any, NamedTuple

import moderngl
import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box, Target
from ...media.text import Text
from ...scene.scene import Scene
from ...scene.units import Size
from ..kit.effect import Effect
from ..kit.fronts import GHOST_SCRIPT, MOST_FRONTS, Crossings, Fronts
from ..kit.noise import noise_uniforms, slide_uniforms
from .layout import Layout
from .light import COLD, WIRE_SECONDS, Dot, Front, dots_of, fronts_of, ring_texels, warmth_of, warmth_strip
from .params import RelayParams

BEST_PROGRESS = 0.62  # of a crossing: the front is clear of the label, with its trail behind it
BLOBS_A_SECOND, RING_TURNS_A_SECOND = 0.16, 0.14
# The haze's pixels along the card's short side: half the output's, within these. More would show nothing new.
HAZE_PIXELS, HAZE_LONGEST = (180, 900), 4096
SPARKS_A_SQUARE_SIDE, MOST_SPARKS = 520, 6000
WIDEST_LABEL = 0.8  # of the card
WIDEST_BEND = 0.04  # for each unit of wobble: nearly five deviations of the noise
DOT_HALO, SOCKET_RADIUS = 0.12, 0.011
CLEAR = (0.0, 0.0, 0.0, 0.0)


class State(NamedTuple):
    params: RelayParams
    layout: Layout
    uniforms: dict[str, Any]
    fronts: list[Front]
    dots: list[Dot]


class Relay(Effect[RelayParams, State]):
    reads = ("tap", "message")

    def __init__(self, scene: Scene, gpu: Gpu, size: Size) -> None:
        super().__init__(scene, gpu, size)
        self._fronts = Fronts(scene)
        self._label = _label_of(self.params)
        self._label_mask: tuple[float, moderngl.Texture] | None = None
        self._haze: tuple[State, Target] | None = None
        colors = self.params.ring
        ring = gpu.texture(ring_texels(colors))
        ring.repeat_x = True
        self._baked = noise_uniforms(gpu, scene.seed) | {
            "ring": ring,
            "ring_step": 1 / len(colors),
            "iridescent": float(len(colors) > 1 or self.params.look == "siri"),
        }
        # Drift is a speed, so keyframes of it are summed into a distance; otherwise a change would fling the smoke.
        keys = sorted({0.0, *(key.at for key in scene.keyframe if "drift" in key.params)})
        self._drift_times = np.unique([0.0, *(t for span in pairwise(keys) for t in np.linspace(*span, 33))])
        drifts = [self.params_at((early + late) / 2).drift for early, late in pairwise(self._drift_times)]
        self._drifted = np.r_[0, np.cumsum(np.diff(self._drift_times) * drifts)]

    @classmethod
    def check(cls, scene: Scene) -> None:
        _label_of(scene.params_of(RelayParams))

    @classmethod
    def closes_loop(cls, scene: Scene) -> bool:
        return not scene.keyframe

    def best_moment(self) -> float:
        if self.scene.message:
            return self.scene.message[0].at + BEST_PROGRESS * self.scene.message[0].duration
        ghost = GHOST_SCRIPT[0].at + self.scene.start * self.scene.loop
        return (self.scene.tap[0].at if self.scene.tap else ghost) + BEST_PROGRESS * GHOST_SCRIPT[0].duration

    def picture_key(self, time: float) -> object:
        if self.scene.reduced_motion:
            return None
        crossings, params = self._fronts.at(time), self.params_at(time)
        lead = WIRE_SECONDS * params.wires
        return time if np.any((crossings.sent <= lead) & (crossings.gone > -max(COLD / params.cooling, lead))) else None

    def state(self, time: float) -> State:
        if self.scene.reduced_motion:
            duration = np.array([GHOST_SCRIPT[0].duration])
            time, crossings = (
                0.0,
                Crossings(-BEST_PROGRESS * duration, duration, np.ones(1), (1 - BEST_PROGRESS) * duration),
            )
        else:
            time, crossings = self.clock.wrap(time), self._fronts.at(time)
        params = self.params_at(time)
        layout = Layout.of(params, self.size)
        fronts = fronts_of(crossings, layout, params.wires)
        padded = fronts + [Front(0, 1, 0, 1)] * (MOST_FRONTS - len(fronts))
        names = ("front_x", "front_direction", "front_strength", "front_reach")
        travel = np.interp(time, self._drift_times, self._drifted) + params.drift * max(time - self._drift_times[-1], 0)
        uniforms = {
            **{name: value for name, value in params if isinstance(value, float | int)},
            **self._baked,
            **layout.uniforms,
            **self._colors(params),
            **self._label_uniforms(params, layout),
            **dict(zip(names, zip(*padded, strict=True), strict=True)),
            **slide_uniforms(
                BLOBS_A_SECOND * travel, BLOBS_A_SECOND * params.drift * self.clock.span * self.clock.loop
            ),
            "ring_turn": self.clock.fit(RING_TURNS_A_SECOND, 1) * time % 1,
            "strip": self.gpu.texture(warmth_strip(crossings, params.cooling)),
        }
        if params.strip:
            slots = warmth_of(crossings.strip, params.cooling)[None].astype(np.float32)
            uniforms["slots"] = self.gpu.texture(slots, smooth=False)
        return State(params, layout, uniforms, fronts, dots_of(crossings, layout) if params.wires else [])

    def draw(self, state: State, canvas: Canvas) -> None:
        params, layout, uniforms, _, _ = state
        canvas.clear(uniforms["ground"])
        if not layout.outside.within(canvas.tile).empty:
            self._draw_card(state, canvas)
        if params.wires:
            self._draw_wires(state, canvas)
        if params.strip:
            bounds = layout.strip_pixels(self.size)
            shader = self.gpu.shader("relay/strip.frag")
            canvas.draw(shader, Box.around(*bounds), blend="over", slots=uniforms["slots"], bounds=bounds)

    def _draw_card(self, state: State, canvas: Canvas) -> None:
        # A software renderer pays for all of a shader at every pixel, so each region gets only what it needs.
        layout, haze, sharp_light = state.layout, self._haze_of(state), self._sharp_light_of(state, canvas)
        inside = layout.inside if state.params.card else layout.outside
        regions = [(False, False, [inside]), (True, False, layout.outside.without(inside))]
        if self._label:
            label = layout.box(*np.divide(state.uniforms["label_size"], 2))
            regions = [
                (edge, False, [part for box in boxes for part in box.without(label)]) for edge, _, boxes in regions
            ]
            regions.append((True, True, [label]))
        for with_edge, with_label, boxes in regions:
            if boxes := [box for box in boxes if not box.within(canvas.tile).empty]:
                shader = self.gpu.shader("relay/body.frag", WITH_EDGE=with_edge, WITH_LABEL=with_label)
                shader.set(**state.uniforms, haze=haze, sharp_light=sharp_light)
                for box in boxes:
                    canvas.draw(shader, box)

    def _sharp_light_of(self, state: State, tile: Canvas) -> Target:
        params, layout, uniforms, fronts, _ = state
        canvas = tile.layer("relay", dtype="nu2")
        canvas.clear()
        if params.shimmer:
            count = min(round(SPARKS_A_SQUARE_SIDE * 2 * max(layout.half_size)), MOST_SPARKS)
            sparks = self.gpu.shader("relay/spark.frag", "relay/spark.vert")
            canvas.draw(sparks, blend="over", mode=moderngl.TRIANGLE_STRIP, vertices=4, instances=count, **uniforms)
        halo = 0.022 + 2.5 * params.line_width
        for front in fronts if params.line else ():
            column = layout.box(halo + WIDEST_BEND * params.wobble, layout.half_size[1], front.place_x)
            own = front._replace(strength=front.strength * params.line)._asdict()
            canvas.draw(self.gpu.shader("relay/line.frag"), column, blend="over", halo_reach=halo, **uniforms, **own)
        return canvas.target

    def _draw_wires(self, state: State, canvas: Canvas) -> None:
        _, layout, uniforms, _, dots = state
        row = layout.box(layout.centre_pixel[0] / layout.side_pixels, SOCKET_RADIUS + layout.border_width)
        wire = {"wire_length": layout.wire_length, "socket_radius": SOCKET_RADIUS}
        canvas.draw(self.gpu.shader("relay/wire.frag"), row, blend="over", **wire, **uniforms)
        for dot in dots:
            box = layout.box(DOT_HALO + abs(dot.tail) / 2, DOT_HALO, dot.place_x + dot.tail / 2)
            own = dot._asdict()
            canvas.draw(self.gpu.shader("relay/dot.frag"), box, blend="over", halo_reach=DOT_HALO, **uniforms, **own)

    def _haze_of(self, state: State) -> Target:
        """Drawn once for all of a frame's tiles."""
        if self._haze is None or self._haze[0] is not state:
            shown = state.layout.side_pixels / self.pixel_scale
            side = min(max(shown / 2, min(shown, HAZE_PIXELS[0])), HAZE_PIXELS[1])
            size = Size(*(min(max(round(2 * half * side), 1), HAZE_LONGEST) for half in state.layout.half_size))
            reusable = self._haze and self._haze[1].size == size
            target = self._haze[1] if self._haze and reusable else self.gpu.target(size, 4, "nu2", smooth=True)
            self.gpu.shader("relay/haze.frag").draw(target, haze_size=size, **state.uniforms)
            self._haze = state, target
        return self._haze[1]

    def _colors(self, params: RelayParams) -> dict[str, Any]:
        return {
            "ground": CLEAR if self.scene.transparent else (*params.ground.premultiplied[:3], 1.0),
            "card_color": params.card_color.premultiplied if params.card else CLEAR,
            "border_color": params.border_color.premultiplied,
            "label_color": params.label_color.premultiplied,
        }

    def _label_uniforms(self, params: RelayParams, layout: Layout) -> dict[str, Any]:
        if not self._label:
            return {}
        ems = np.array(self._label.size)
        em = min(params.font_size, *(2 * WIDEST_LABEL * np.array(layout.half_size) / ems))
        em_pixels = min(em * layout.side_pixels, (self.gpu.largest_texture - 4) / ems.max())
        if self._label_mask is None or self._label_mask[0] != em_pixels:
            self._label_mask = em_pixels, self.gpu.mask(self._label.mask(em_pixels))
        padded = np.array(self._label_mask[1].size)
        return {"label_mask": self._label_mask[1], "label_size": tuple(ems * em * padded / (padded - 2))}


def _label_of(params: RelayParams) -> Text | None:
    return Text(params.label, params.font) if params.card and params.label else None
