"""The relay effect. This module works out the state of each frame, and painter.py draws it."""

from typing import Any

import moderngl
import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.workspace import Workspace
from ...scene.color import Color
from ...scene.defaults import with_defaults
from ...scene.layer import Layer
from ...scene.smooth import smoothstep
from ...scene.sound import Sound
from ...scene.units import Size
from ..kit.contrast import WHITE
from ..kit.effect import Effect
from ..kit.fronts import GHOST, MAX_FRONTS, OLDEST_SECONDS, SLOTS, Crossings, Fronts
from ..kit.noise import noise_uniforms
from ..kit.shown import repeats_in_loop, sounds_of
from .colors import color_uniforms, ring_texels, with_auto_colors
from .face import NO_IMAGE, CardImage, aspect_of, image_of, label_of, label_uniforms
from .layout import CardLayout
from .light import COLD, WIRE_SECONDS, Front, SmokeDrift, dots_of, fronts_of, warmth_of, warmth_strip
from .painter import AxisLight, RelayPainter, RelayState
from .params import RelayParams

BEST_PROGRESS = 0.62  # at this point of a crossing, the front has passed the label and has a trail behind it
RING_TURNS_PER_SECOND = 0.14
WIRE_FADE_SECONDS = 0.2
# The parameters that are passed to the shaders unchanged.
PLAIN_UNIFORMS = ("bands", "glow", "glow_width", "line_width", "noise_scale", "shimmer", "smoke", "trail", "wobble")


class Relay(Effect[RelayParams, RelayState]):
    runs_live = False
    reads = ("tap", "message")

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        image = image_of(layer)
        self._image_aspect = aspect_of(image)
        layer, self._behind_label = with_auto_colors(layer, image)
        super().__init__(_with_starting_size(layer, self._image_aspect), workspace, size)
        self._fronts = workspace.keep(Fronts, layer.input, _wire_seconds(self.params))
        self._label = label_of(layer, self._image_aspect)
        self._image = None
        if image:
            times = [0.0, *layer.signals.breakpoints]
            layouts = [self._layout(self.params_at(time)) for time in times]
            self._image = CardImage(workspace, layer, image, layouts)
        # Wires, and light without a card, end at the frame's edge, so a print's bleed has to mirror them.
        self.bleeds = self.params.card and not self.params.wires
        colors = self.params.ring
        iridescent = len(colors) > 1 or self.params.look == "siri"
        self._painter = RelayPainter(workspace, self.pixel_scale, iridescent, has_image=image is not None)
        self._baked = workspace.bake(noise_uniforms, self.gpu, layer.seed) | {
            "ring": workspace.bake(_ring_texture, self.gpu, colors),
            "ring_step": 1 / len(colors),
            "light_color": (WHITE if iridescent else colors[0]).rgb,
        }
        self._drift = SmokeDrift(self.signal("drift"), self.clock)

    @classmethod
    def check(cls, layer: Layer) -> None:
        label_of(layer, aspect_of(image_of(layer)))

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        signals = layer.signals
        return signals.is_periodic(layer.clock) and signals["drift"].is_constant and repeats_in_loop(layer)

    @classmethod
    def sounds(cls, layer: Layer) -> list[Sound]:
        return sounds_of(layer.params_of(RelayParams))

    @classmethod
    def reading(cls, layer: Layer, time: float, x: float, y: float) -> str | None:
        params, size = layer.params_of(RelayParams), layer.size
        left, top, right, bottom = CardLayout.of(params, size, aspect_of(image_of(layer))).strip_pixels(size)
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

    def state(self, time: float) -> RelayState:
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
            **color_uniforms(params, self.layer.transparent),
            **label_uniforms(self.workspace, self._label, self._behind_label.at(lap_time), params, layout),
            **(self._image.uniforms(time, params, layout) if self._image else NO_IMAGE),
            **self._drift.uniforms(lap_time),
            "ring_turn": self.clock.fit(RING_TURNS_PER_SECOND, 1) * lap_time % 1,
        }
        lights = [
            self._light(crossings.along(vertical), params, layout.along(vertical), uniforms, wire_opacity)
            for vertical, wire_opacity in sorted(axes.items())
        ]
        uniforms["haze"] = self._painter.draw_haze(layout, lights)
        if params.strip:
            slots = warmth_of(crossings.strip, params.cooling)[None].astype(np.float32)
            uniforms["slots"] = self.workspace.upload("slots", slots, smooth=False)
        return RelayState(params, layout, uniforms, lights)

    def draw(self, state: RelayState, canvas: Canvas) -> None:
        self._painter.draw(state, canvas)

    def _layout(self, params: RelayParams) -> CardLayout:
        return CardLayout.of(params, self.size, self._image_aspect)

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
        self, crossings: Crossings, params: RelayParams, layout: CardLayout, shared: dict[str, Any], wire_opacity: float
    ) -> AxisLight:
        fronts = fronts_of(crossings, layout, params.wires)
        dots = dots_of(crossings, layout) if params.wires else []
        uniforms = {
            **shared,
            **layout.uniforms,
            **_front_uniforms(fronts),
            "border_color": tuple(wire_opacity * level for level in shared["border_color"]),
            "strip": self.workspace.upload(("strip", layout.vertical), warmth_strip(crossings, params.cooling)),
        }
        return AxisLight(layout, uniforms, fronts, dots)


def _with_starting_size(layer: Layer, image_aspect: float | None) -> Layer:
    """If the card's width or height is auto but keyframed, its keyframes start from the size that the image gives it."""
    params = layer.params_of(RelayParams)
    width, height = CardLayout.of(params, layer.size, image_aspect).card_pixels
    sides = {"card_width": width / layer.size.width, "card_height": height / layer.size.height}
    keyframed = {name: side for name, side in sides.items() if not layer.signals[name].is_constant}
    return with_defaults(layer, **keyframed)


def _wire_seconds(params: RelayParams) -> float:
    """The time that a message spends as a dot on the wire before its front enters the card."""
    return WIRE_SECONDS if params.wires else 0.0


def _ring_texture(gpu: Gpu, colors: tuple[Color, ...]) -> moderngl.Texture:
    ring = gpu.texture(ring_texels(colors))
    ring.repeat_x = True
    return ring


def _frozen_crossing(vertical: bool) -> Crossings:
    """The single message that reduced motion shows, frozen at its best moment."""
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
    """Each uniform is a vector with one component per front."""
    unlit = Front(place_x=0, direction=1, strength=0, reach=1)
    padded = fronts + [unlit] * (MAX_FRONTS - len(fronts))
    x, direction, strength, reach = zip(*padded, strict=True)
    return {"front_x": x, "front_direction": direction, "front_strength": strength, "front_reach": reach}
