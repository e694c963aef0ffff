"""The relay effect. This module works out the state of each frame, and painter.py draws it."""

from typing import Any

import moderngl

from ...gpu.canvas import Canvas
from ...gpu.recorder import ramp
from ...gpu.target import Target
from ...gpu.workspace import Workspace
from ...scene.defaults import with_defaults
from ...scene.layer import Layer
from ...scene.sound import Sound
from ...scene.units import Size
from ..kit.contrast import WHITE
from ..kit.drift import Drift
from ..kit.effect import Effect
from ..kit.fronts import COLD, GHOST, OLDEST_SECONDS, SLOTS, Fronts, slot_age
from ..kit.noise import noise_uniforms, slide_uniforms
from ..kit.ring import RING_TURNS_PER_SECOND, ring_texture
from ..kit.shown import image_of, repeats_in_loop, sounds_of
from .colors import color_uniforms, with_auto_colors
from .face import NO_IMAGE, CardImage, aspect_of, label_of, label_uniforms
from .layout import CardLayout
from .painter import RelayPainter, RelayState
from .params import RelayParams

BEST_PROGRESS = 0.62  # at this point of a crossing, the front has passed the label and has a trail behind it
SMOKE_BLOBS_PER_SECOND = 0.16  # the smoke's speed at a drift of 1, in features of the noise
WIRE_SECONDS = 0.55
# The wires along an axis fade in with a message, and fade out this long after the last one.
WIRE_STAY_SECONDS, WIRE_FADE_SECONDS = 30.0, 0.2
LAYERS = ("line", "glow", "wobble", "trail", "smoke", "shimmer")
# The parameters that are passed to the shaders unchanged.
PLAIN_UNIFORMS = (*LAYERS, "bands", "cooling", "glow_width", "line_width", "noise_scale")


class Relay(Effect[RelayParams, RelayState]):
    reads = ("tap", "message")

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        image = image_of(layer)
        self._image_aspect = aspect_of(image)
        layer, self._behind_label = with_auto_colors(layer, image)
        super().__init__(_with_starting_size(layer, self._image_aspect), workspace, size)
        self._wire_seconds = _wire_seconds(self.params)
        # In a loop, the wires of every message stay for the whole lap.
        self._wire_stay_seconds = max(WIRE_STAY_SECONDS, self.clock.span + 1 if self.clock.loop else 0.0)
        trail_seconds = max(COLD / self.signal("cooling").range[0], self._wire_stay_seconds if self.params.wires else 0)
        self._fronts = Fronts(workspace, layer, trail_seconds, self._wire_seconds)
        self._label = label_of(layer, self._image_aspect)
        self._image = None
        if image:
            times = [0.0, *layer.signals.breakpoints]
            layouts = [self._layout(self.params_at(time)) for time in times]
            sides = {name: self.signal(name) for name in ("card_width", "card_height")}
            if largest := {name: side.range[1] for name, side in sides.items() if side.formulas}:
                layouts.append(self._layout(self.params.model_copy(update=largest)))
            self._image = CardImage(workspace, layer, image, layouts)
        # Wires, and light without a card, end at the frame's edge, so a print's bleed has to mirror them.
        self.bleeds = self.params.card and not self.params.wires
        colors = self.params.ring
        iridescent = len(colors) > 1 or self.params.look == "siri"
        self._painter = RelayPainter(workspace, self.pixel_scale, iridescent, has_image=image is not None)
        self._constants = workspace.bake(noise_uniforms, self.gpu, layer.seed) | {
            "ring": workspace.bake(ring_texture, self.gpu, colors),
            "ring_step": 1 / len(colors),
            "light_color": (WHITE if iridescent else colors[0]).rgb,
            "wire_seconds": self._wire_seconds,
            "wire_stay_seconds": self._wire_stay_seconds,
            "wire_fade_seconds": WIRE_FADE_SECONDS,
        }
        self._drift = Drift(self.signal("drift"), self.clock)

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
        age = slot_age(layer, time - _wire_seconds(params), slot)
        if age >= OLDEST_SECONDS:
            return f"Slot {slot + 1}: no message has crossed"
        return f"Slot {slot + 1}: {age:.2f} s since a message crossed"

    def best_moment(self) -> float:
        first = GHOST.messages[0]
        sent = first.at + self.clock.origin
        if self.input.messages:
            first = self.input.messages[0]
            sent = first.at
        elif self.input.taps:
            sent = self.input.taps[0].at
        return sent + self._wire_seconds + BEST_PROGRESS * first.duration

    def shown_values(self, time: float) -> dict[str, Any]:
        return super().shown_values(time) | _card_sides(self.params_at(time), self.layer.size, self._image_aspect)

    def picture_key(self, time: float) -> object:
        if self.layer.reduced_motion:
            return None
        sent, duration, _, vertical = self._fronts.scripted(time).T
        lingering = max(COLD / self.params_at(time).cooling, self._wire_seconds)
        if (sent + self._wire_seconds + duration > -lingering).any():
            return time
        wired_axes = set()
        if self.params.wires:
            left = sent + self._wire_stay_seconds
            wired_axes = set(vertical[left > 0].tolist())
            if 1 in wired_axes and ((left > 0) & (left < WIRE_FADE_SECONDS)).any():
                return time
        return self._image and self._image.key(time), wired_axes if 1 in wired_axes else None

    def state(self, time: float) -> RelayState:
        crossings: Target | moderngl.Texture
        if self.layer.reduced_motion:
            time = 0.0
            is_vertical = any(message.direction in ("down", "up") for message in self.input.messages[:1])
            crossings = self._fronts.frozen(BEST_PROGRESS, is_vertical)
        else:
            crossings = self._fronts.crossings(time)
        params = self.params_at(time)
        layout = self._layout(params)
        lap_time = self.clock.wrap(time)
        uniforms = {
            **{name: getattr(params, name) for name in PLAIN_UNIFORMS},
            **self._constants,
            **layout.uniforms,
            **color_uniforms(params, self.layer.transparent),
            **label_uniforms(self.workspace, self._label, self._behind_label.at(lap_time), params, layout),
            **(self._image.uniforms(time, params, layout) if self._image else NO_IMAGE),
            **slide_uniforms(*(SMOKE_BLOBS_PER_SECOND * one for one in self._drift.distances(lap_time))),
            "ring_turn": ramp(self.clock.fit(RING_TURNS_PER_SECOND, 1) * lap_time, 1),
            "crossings": crossings,
        }
        uniforms["strip"] = self._painter.draw_warmth(uniforms)
        uniforms["haze"] = self._painter.draw_haze(layout, uniforms)
        if params.strip:
            uniforms["slots"] = self._fronts.strip(crossings)
        return RelayState(params, layout, uniforms)

    def draw(self, state: RelayState, canvas: Canvas) -> None:
        self._painter.draw(state, canvas)

    def _layout(self, params: RelayParams) -> CardLayout:
        return CardLayout.of(params, self.size, self._image_aspect)


def _card_sides(params: RelayParams, frame: Size, image_aspect: float | None) -> dict[str, float]:
    """`card_width` and `card_height` as they are drawn, also if they are auto."""
    width, height = CardLayout.of(params, frame, image_aspect).card_pixels
    return {"card_width": width / frame.width, "card_height": height / frame.height}


def _with_starting_size(layer: Layer, image_aspect: float | None) -> Layer:
    """Gives a card width or height that is auto but keyframed a starting value, from the image's shape."""
    sides = _card_sides(layer.params_of(RelayParams), layer.size, image_aspect)
    keyframed = {name: side for name, side in sides.items() if not layer.signals[name].is_constant}
    return with_defaults(layer, **keyframed)


def _wire_seconds(params: RelayParams) -> float:
    """The time that a message spends as a dot on the wire before its front enters the card."""
    return WIRE_SECONDS if params.wires else 0.0
