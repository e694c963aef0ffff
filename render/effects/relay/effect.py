"""Draws relay: the soft layers small, only columns and specks for the sharp ones, and the card once under both."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import moderngl
import numpy as np

from ...arrays import Floats, distinct
from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.program import Geometry, Program
from ...gpu.target import NOWHERE, Box, Target
from ...gpu.workspace import Workspace
from ...media.stack import CLEAR
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.smooth import smoothstep
from ...scene.sound import Sound
from ...scene.units import Size
from ..kit.effect import Effect
from ..kit.fronts import GHOST, MAX_FRONTS, OLDEST_SECONDS, SLOTS, Crossings, Fronts
from ..kit.noise import noise_uniforms, slide_uniforms
from ..kit.shown import repeats_in_loop, sounds_of
from .face import CardImage, aspect_of, image_of, label_of, label_uniforms
from .layout import Layout
from .light import (
    COLD,
    WIRE_SECONDS,
    Dot,
    Front,
    dots_of,
    fronts_of,
    ring_texels,
    tint_uniforms,
    warmth_of,
    warmth_strip,
)
from .params import RelayParams

BEST_PROGRESS = 0.62  # of a crossing: the front is clear of the label, with its trail behind it
BLOBS_A_SECOND, RING_TURNS_A_SECOND = 0.16, 0.14
# The haze is drawn this many times smaller than the output. An image's card is larger, and its detail hides the smoke's.
HAZE_REDUCTION, HAZE_REDUCTION_OVER_IMAGE = 2, 3.2
# Its pixels along the card's short side stay within these. More would show nothing new.
FEWEST_HAZE_PIXELS, MOST_HAZE_PIXELS = 180, 900
LONGEST_HAZE = 4096
SPARKS_A_SQUARE_SIDE, MOST_SPARKS = 520, 6000
WIDEST_SPARK = 0.014  # of the card's short side, as spark.vert draws it
WIDEST_BEND = 0.04  # for each unit of wobble: nearly five deviations of the noise
DOT_HALO, SOCKET_RADIUS = 0.12, 0.011
WIRE_FADE_SECONDS = 0.2
WHITE = (1.0, 1.0, 1.0)
DARK, PALE = 0.25, 0.7  # between them, a channel of the card needs all of the dither
NO_IMAGE = {"image": None, "image_corner": None, "image_size": None, "image_unscaled": NOWHERE}
# The parameters that the shaders read as they are.
PLAIN_UNIFORMS = ("bands", "glow", "glow_width", "line_width", "noise_scale", "shimmer", "smoke", "trail", "wobble")


class Light(NamedTuple):
    """That of the messages that go across, or of those that go up and down."""

    layout: Layout
    uniforms: dict[str, Any]
    fronts: list[Front]
    dots: list[Dot]


class State(NamedTuple):
    params: RelayParams
    layout: Layout
    uniforms: dict[str, Any]
    lights: list[Light]


class Relay(Effect[RelayParams, State]):
    reads = ("tap", "message")

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        image = image_of(layer)
        self._image_aspect = aspect_of(image)
        super().__init__(_with_sides_to_ease_from(layer, self._image_aspect), workspace, size)
        self._fronts = workspace.keep(Fronts, layer.input, _wire_seconds(self.params))
        self._label = label_of(layer, self._image_aspect)
        self._image = None
        if image:
            times = [0.0, *layer.signals.breakpoints]
            layouts = [self._layout(self.params_at(time)) for time in times]
            self._image = CardImage(workspace, layer, image, layouts)
        # Light without a card ends at the frame, and so do wires.
        self.bleeds = self.params.card and not self.params.wires
        colors = self.params.ring
        self._iridescent = len(colors) > 1 or self.params.look == "siri"
        self._channels = 4 if self._iridescent else 1  # of the light, as body.frag reads it
        self._baked = workspace.bake(noise_uniforms, self.gpu, layer.seed) | {
            "ring": workspace.bake(_ring_texture, self.gpu, colors),
            "ring_step": 1 / len(colors),
            "light_color": WHITE if self._iridescent else colors[0].rgb,
        }
        self._drift_times, self._drifted = self._drift_table()

    @classmethod
    def check(cls, layer: Layer) -> None:
        label_of(layer, aspect_of(image_of(layer)))

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_constant and repeats_in_loop(layer)

    @classmethod
    def sounds(cls, layer: Layer) -> list[Sound]:
        return sounds_of(layer.params_of(RelayParams))

    @classmethod
    def reading(cls, layer: Layer, time: float, x: float, y: float) -> str | None:
        params, size = layer.params_of(RelayParams), layer.size
        left, top, right, bottom = Layout.of(params, size, aspect_of(image_of(layer))).strip_pixels(size)
        if not (params.strip and left <= x * size.width < right and top <= y * size.height <= bottom):
            return None
        slot = int(SLOTS * (x * size.width - left) / (right - left))
        age = Fronts(layer.input, _wire_seconds(params)).at(time).strip[slot]
        if age >= OLDEST_SECONDS:
            return f"Slot {slot + 1}: no message has crossed"
        return f"Slot {slot + 1}: {age:.2f} s since a message crossed"

    def best_moment(self) -> float:
        first = GHOST.messages[0]
        sent = first.at + (self.clock.start if self.clock.loop else 0.0)
        if self.input.messages:
            first = self.input.messages[0]
            sent = first.at
        elif self.input.taps:
            sent = self.input.taps[0].at
        return sent + _wire_seconds(self.params) + BEST_PROGRESS * first.duration

    def picture_key(self, time: float) -> object:
        if self.layer.reduced_motion:
            return None
        crossings, params = self._fronts.at(time), self.params_at(time)
        if (crossings.gone > -max(COLD / params.cooling, _wire_seconds(params))).any():
            return time
        return ("image", self._image.key(time)) if self._image else None

    def state(self, time: float) -> State:
        if self.layer.reduced_motion:
            time = 0.0
            is_vertical = any(message.direction in ("down", "up") for message in self.input.messages[:1])
            crossings, axes = _frozen_crossing(is_vertical), {is_vertical: 1.0}
        else:
            crossings, axes = self._fronts.at(time), self._axes_at(time)
        params = self.params_at(time)
        layout = self._layout(params)
        lap_time = self.clock.wrap(time)
        uniforms = {
            **{name: getattr(params, name) for name in PLAIN_UNIFORMS},
            **self._baked,
            **layout.uniforms,
            **self._colors(params),
            **tint_uniforms(params.ring, params.tint or 0),
            **label_uniforms(self.workspace, self._label, params, layout),
            **(self._image.uniforms(time, params, layout) if self._image else NO_IMAGE),
            **self._slide_uniforms(lap_time, params),
            "ring_turn": self.clock.fit(RING_TURNS_A_SECOND, 1) * lap_time % 1,
        }
        lights = [
            self._light(crossings.along(vertical), params, layout.along(vertical), uniforms, wire_opacity)
            for vertical, wire_opacity in sorted(axes.items())
        ]
        uniforms["haze"] = self._haze(layout, lights)
        if params.strip:
            slots = warmth_of(crossings.strip, params.cooling)[None].astype(np.float32)
            uniforms["slots"] = self.workspace.upload("slots", slots, smooth=False)
        return State(params, layout, uniforms, lights)

    def draw(self, state: State, canvas: Canvas) -> None:
        if not state.layout.outside.holds(canvas.tile):
            canvas.clear(state.uniforms["ground"])
        if not state.layout.outside.within(canvas.tile).empty:
            self._draw_card(state, canvas)
        if state.params.wires:
            for light in state.lights:
                self._draw_wires(light, canvas)
        if state.params.strip:
            bounds = state.layout.strip_pixels(self.size)
            program = self.gpu.program("relay/strip.frag")
            canvas.draw(program, Box.around(*bounds), blend="over", slots=state.uniforms["slots"], bounds=bounds)

    def _layout(self, params: RelayParams) -> Layout:
        return Layout.of(params, self.size, self._image_aspect)

    def _axes_at(self, time: float) -> dict[bool, float]:
        """For each value of `vertical` that a message has used by `time`, the opacity of the wires along that axis.

        The wires are horizontal until the first message is sent. Wires along a new axis fade in with its first message.
        """
        axes = {
            vertical: 1.0 if first <= 0 else float(smoothstep((time - first) / WIRE_FADE_SECONDS))
            for vertical, first in self._fronts.first_sent.items()
            if first <= time
        }
        # The idle horizontal wires fade out if the first message is vertical.
        horizontal = max(axes.get(False, 0.0), 1 - axes[True]) if next(iter(axes), False) else 1.0
        if horizontal or False in axes:
            axes[False] = horizontal
        return axes

    def _light(
        self, crossings: Crossings, params: RelayParams, layout: Layout, shared: dict[str, Any], wire_opacity: float
    ) -> Light:
        fronts = fronts_of(crossings, layout, params.wires)
        dots = dots_of(crossings, layout) if params.wires else []
        uniforms = {
            **shared,
            **layout.uniforms,
            **_front_uniforms(fronts),
            "border_color": tuple(wire_opacity * level for level in shared["border_color"]),
            "strip": self.workspace.upload(("strip", layout.vertical), warmth_strip(crossings, params.cooling)),
        }
        return Light(layout, uniforms, fronts, dots)

    def _program(self, light: Light, fragment: str, vertex: str | None = None, **constants: int) -> Program:
        vertical = light.layout.vertical
        return self.gpu.program(fragment, vertex, VERTICAL=vertical, IRIDESCENT=self._iridescent, **constants)

    def _draw_card(self, state: State, canvas: Canvas) -> None:
        # A software renderer pays for all of a shader at every pixel, so each region gets only what it needs.
        layout = state.layout
        # Pixels are shaded in blocks of 2 x 2, and those beside the card are read too.
        lit = layout.outside.grown(1).within(canvas.tile)
        target = self.workspace.scratch("sharp light", lit.size, self._channels, "nu2")
        sharp_light = replace(canvas.on(target), tile=lit)
        sharp_light.clear()
        for light in state.lights:
            self._draw_sharp_light(light, state.params, sharp_light)
        inside = layout.inside if state.params.card else layout.outside
        label_box = layout.box(*np.divide(state.uniforms["label_size"], 2)) if self._label else NOWHERE
        unscaled = state.uniforms["image_unscaled"]

        def paint(boxes: list[Box], *, edge: bool, label: bool) -> None:
            if all(box.within(canvas.tile).empty for box in boxes):
                return
            program = self.gpu.program(
                "relay/body.frag",
                VERTICAL=False,
                IRIDESCENT=self._iridescent,
                TEXEL_FOR_PIXEL=all(unscaled.holds(box) for box in boxes),
                WITH_EDGE=edge,
                WITH_TINT=bool(state.params.tint),
                WITH_IMAGE=self._image is not None,
                WITH_LABEL=label,
                WITH_LABEL_COLORS=label and state.uniforms["label_colors"] is not None,
            )
            canvas.draw(
                program,
                boxes,
                shared=state.uniforms,
                sharp_light=sharp_light.target,
                sharp_corner=lit[:2],
                sharp_size=lit.size,
            )

        rim = [part for box in layout.outside.without(inside) for part in box.without(label_box)]
        paint(inside.without(label_box), edge=False, label=False)
        paint(rim, edge=True, label=False)
        paint([label_box], edge=True, label=True)

    def _draw_sharp_light(self, light: Light, params: RelayParams, canvas: Canvas) -> None:
        layout = light.layout
        if params.shimmer:
            count = min(round(SPARKS_A_SQUARE_SIDE * 2 * max(layout.half_size)), MOST_SPARKS)
            points = WIDEST_SPARK * layout.side_pixels + 4 <= self.gpu.widest_point
            geometry = Geometry(moderngl.POINTS, count) if points else Geometry.quads(count)
            sparks = self._program(light, "relay/spark.frag", "relay/spark.vert", POINTS=points)
            canvas.draw(sparks, blend="over", geometry=geometry, shared=light.uniforms)
        if params.line:
            halo = 0.022 + 2.5 * params.line_width
            for front in light.fronts:
                canvas.draw(
                    self._program(light, "relay/line.frag"),
                    layout.box(halo + WIDEST_BEND * params.wobble, layout.half_size[1], front.place_x),
                    blend="over",
                    shared=light.uniforms,
                    place_x=front.place_x,
                    strength=front.strength * params.line,
                    reach=front.reach,
                    halo_reach=halo,
                )

    def _draw_wires(self, light: Light, canvas: Canvas) -> None:
        layout = light.layout
        canvas.draw(
            self._program(light, "relay/wire.frag"),
            layout.box(layout.centre_pixel[0] / layout.side_pixels, SOCKET_RADIUS + layout.border_width),
            blend="over",
            shared=light.uniforms,
            wire_length=layout.wire_length,
            socket_radius=SOCKET_RADIUS,
        )
        for dot in light.dots:
            box = layout.box(DOT_HALO + abs(dot.tail) / 2, DOT_HALO, dot.place_x + dot.tail / 2)
            program = self._program(light, "relay/dot.frag")
            canvas.draw(program, box, blend="over", shared=light.uniforms, halo_reach=DOT_HALO, **dot._asdict())

    def _haze(self, layout: Layout, lights: list[Light]) -> Target:
        shown = layout.side_pixels / self.pixel_scale
        reduction = HAZE_REDUCTION_OVER_IMAGE if self._image else HAZE_REDUCTION
        side = min(shown, np.clip(shown / reduction, FEWEST_HAZE_PIXELS, MOST_HAZE_PIXELS))
        width, height = (int(np.clip(round(2 * half * side), 1, LONGEST_HAZE)) for half in layout.half_size)
        target = self.workspace.scratch("haze", Size(width, height), self._channels, "nu2", smooth=True)
        for light in lights:
            program = self._program(light, "relay/haze.frag", FRONTS=MAX_FRONTS if len(light.fronts) > 1 else 1)
            blend = None if light is lights[0] else "over"
            Canvas.whole(target).draw(program, blend=blend, shared=light.uniforms, haze_size=target.size)
        return target

    def _drift_table(self) -> tuple[Floats, Floats]:
        """Times, and how far the smoke has drifted by each. Drift is a speed: unsummed, a change would fling it."""
        keys = sorted({0.0, *self.signal("drift").breakpoints})
        steps = [time for early, late in pairwise(keys) for time in np.linspace(early, late, 33)]
        times = distinct([0.0, *steps])
        speeds = [self.params_at((early + late) / 2).drift for early, late in pairwise(times)]
        distances = np.cumsum(np.diff(times) * speeds)
        return times, np.insert(distances, 0, 0)

    def _slide_uniforms(self, time: float, params: RelayParams) -> dict[str, Any]:
        keyed = np.interp(time, self._drift_times, self._drifted)
        since_last_key = params.drift * max(time - self._drift_times[-1], 0)
        loop_travel = params.drift * self.clock.span if self.clock.loop else 0.0
        return slide_uniforms(BLOBS_A_SECOND * (keyed + since_last_key), BLOBS_A_SECOND * loop_travel)

    def _colors(self, params: RelayParams) -> dict[str, Any]:
        ground = CLEAR if self.layer.transparent else (*params.ground.premultiplied[:3], 1.0)
        card = params.card_color.premultiplied if params.card else CLEAR
        bare_card = tuple(above + below * (1 - card[3]) for above, below in zip(card, ground, strict=True))
        return {
            "ground": ground,
            "card_color": card,
            "bare_card": bare_card,
            "mid_tone": tuple(level if DARK <= level < PALE else 0.0 for level in bare_card[:3]),
            "border_color": params.border_color.premultiplied,
            "label_color": params.label_color.premultiplied,
        }


def _with_sides_to_ease_from(layer: Layer, image_aspect: float | None) -> Layer:
    """A keyframed side of the card that is unset starts as the image's shape has it."""
    params = layer.params_of(RelayParams)
    width, height = Layout.of(params, layer.size, image_aspect).card_pixels
    sides = {"card_width": width / layer.size.width, "card_height": height / layer.size.height}
    changing = [name for name in sides if not layer.signals[name].is_constant]
    unset = {name: sides[name] for name in changing if getattr(params, name) is None}
    return layer.with_settings(params=params.model_copy(update=unset))


def _wire_seconds(params: RelayParams) -> float:
    """The time that a message spends as a dot on the wire before its front enters the card."""
    return WIRE_SECONDS if params.wires else 0.0


def _ring_texture(gpu: Gpu, colors: tuple[Color, ...]) -> moderngl.Texture:
    ring = gpu.texture(ring_texels(colors))
    ring.repeat_x = True
    return ring


def _frozen_crossing(vertical: bool) -> Crossings:
    """For reduced motion: one message, at its best moment."""
    duration = np.array([GHOST.messages[0].duration])
    return Crossings(
        sent=-BEST_PROGRESS * duration,
        duration=duration,
        direction=np.ones(1),
        vertical=np.array([vertical]),
        shown=-BEST_PROGRESS * duration,
        gone=(1 - BEST_PROGRESS) * duration,
    )


def _front_uniforms(fronts: list[Front]) -> dict[str, Any]:
    """Each has a component for every front."""
    unlit = Front(place_x=0, direction=1, strength=0, reach=1)
    padded = fronts + [unlit] * (MAX_FRONTS - len(fronts))
    x, direction, strength, reach = zip(*padded, strict=True)
    return {"front_x": x, "front_direction": direction, "front_strength": strength, "front_reach": reach}
