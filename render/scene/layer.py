"""A layer in the scene's tree. This is all that an effect knows about the scene."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from .audio import LayerAudio
from .box_style import Pivot
from .clock import INSTANT, LayerClock
from .entrance import EntranceState
from .fields import FILM, Params
from .film import LayerSettings
from .formula import Formula
from .input import Input
from .layout import Placement
from .signal import ParamSignals, Signal, SignalKey
from .timeline import POSE_KEYS, POSE_RANGES
from .units import Quality, Size

P = TypeVar("P", bound=Params)


@dataclass(frozen=True)
class Timing:
    """When a layer is visible, and how its own time relates to its parent's. `at` and `end` are in the parent's time."""

    at: float = 0.0
    end: float = math.inf
    holds: bool = True  # the layer lasts until its parent ends, so it stays visible past `end`
    start: float = 0.0
    speed: float = 1.0

    def is_visible(self, parent_time: float, margin: float = 0.0) -> bool:
        has_begun = parent_time >= self.at - margin - INSTANT
        return has_begun and (self.holds or parent_time < self.end + margin - INSTANT)

    def own_time(self, parent_time: float) -> float:
        return self.start + (parent_time - self.at) * self.speed

    def parent_time(self, own_time: float) -> float:
        return self.at + (own_time - self.start) / self.speed

    @property
    def own_end(self) -> float:
        return self.own_time(self.end)


class Transition(NamedTuple):
    kind: str  # a plain transition such as "fade", or an `EffectTransitionKind`
    seconds: float
    layer: "Layer | None" = None  # the effect that draws the transition, if it is not a plain one


class Backdrop(Protocol):
    """Whatever lies beneath a transparent layer. Effects read it through effects/kit/contrast.py."""

    @property
    def has_footage(self) -> bool:
        """Whether measuring the backdrop would have to decode footage."""

    def frames(self) -> NDArray[np.float16]:
        """Tiny pictures of the layer's box at a few fixed times: (times, rows, columns, 4), premultiplied."""


@dataclass(frozen=True)
class Layer:
    """The user's settings for the whole scene, a shot, a layer or a mask, together with their place in the tree.

    A layer says nothing about frame rates, output files or codecs. In `settings`, the keys that default to the
    parent's value are already filled in.
    """

    settings: LayerSettings
    size: Size  # of the layer's box, in output pixels
    input: Input
    quality: Quality = "standard"
    still: bool = False  # the output is a single picture, which can afford more work than the frames of a clip
    still_time: float | None = None  # the user's choice, if any
    sequence_rate: float = 30  # only for playing a sequence of image files, which has no frame rate of its own

    name: str = ""  # for error messages, such as "shot 2, layer 1". It is empty for the whole scene
    placement: Placement = field(default_factory=Placement)
    followed: Input | None = None  # the input as the box would get it without scale and rotate, if `origin` follows it
    timing: Timing = field(default_factory=Timing)
    layers: tuple["Layer", ...] = ()  # the shots and then the layers, from the bottom to the top
    mask: "Layer | None" = None  # a group that fills this layer's box and shares its time
    is_shot: bool = False
    transition: Transition | None = None  # from the previous shot into this one
    is_transition: bool = False  # the effect mixes the two shots of a transition
    follows_loop: bool = False  # the layer repeats with its parent's loop
    backdrop: Backdrop | None = field(default=None, compare=False)  # the compositor sets it on transparent layers
    audio: LayerAudio | None = None  # the compositor sets it if the film has sound, and "sound" is in `Effect.reads`

    @property
    def effect(self) -> str | None:
        """The effect's name. A group of shots and layers may have none."""
        return None if self.settings.effect == FILM else self.settings.effect

    @property
    def params(self) -> Params:
        """The effect's parameters at time 0."""
        params: Params = self.settings.params
        return params

    def params_of(self, kind: type[P]) -> P:
        """`params`, narrowed to the effect's own class for the type checker."""
        assert isinstance(self.params, kind)
        return self.params

    @property
    def seed(self) -> int:
        return self.settings.seed or 0

    @property
    def transparent(self) -> bool:
        return bool(self.settings.transparent)

    @property
    def reduced_motion(self) -> bool:
        return self.settings.reduced_motion

    @property
    def clock(self) -> LayerClock:
        return self.input.clock

    @cached_property
    def signals(self) -> ParamSignals:
        """The effect's parameters over time. With reduced motion, each stays at its final value."""
        return ParamSignals(self.params, self.settings.keyframe, settled=self.reduced_motion)

    @cached_property
    def transform(self) -> dict[str, Signal]:
        """The signals of x, y, scale, rotate, opacity, radius and origin, in the layer's own time."""
        signals = {}
        for name in POSE_KEYS:
            keyframes = [keyframe for keyframe in self.settings.keyframe if name in keyframe.pose]
            keys = tuple(SignalKey(keyframe.at, keyframe.ease, keyframe.pose[name]) for keyframe in keyframes)
            initial = getattr(self.settings, name)
            signal = Signal(Pivot.parse(initial) if name == "origin" else initial, keys, POSE_RANGES.get(name))
            signals[name] = signal.settled() if self.reduced_motion else signal
        return signals

    @property
    def transform_breakpoints(self) -> list[float]:
        """The times of the keys that move, turn or fade the box, in the layer's own time."""
        return [time for signal in self.transform.values() for time in signal.breakpoints]

    @property
    def formulas(self) -> list[Formula]:
        """The expressions of time or sound among the layer's own parameters and transform."""
        return [formula for signal in (*self.signals, *self.transform.values()) for formula in signal.formulas]

    @property
    def box(self) -> tuple[int, int, int, int]:
        """The left, top, width and height of the box in the parent's pixels: at time 0, before scale and rotate."""
        corner = self.centre_at(0) - complex(*self.size) / 2
        return math.floor(corner.real + 0.5), math.floor(corner.imag + 0.5), *self.size

    def centre_at(self, time: float) -> complex:
        """The centre of the box as x + iy in the parent's pixels, before scale and rotate."""
        width, height = self.placement.reference or self.size
        position = complex(self.transform["x"].at(time) * width, self.transform["y"].at(time) * height)
        return position + complex(*self.placement.offset)

    def pivot_at(self, time: float) -> complex:
        """The `origin`, in pixels from the centre of the box."""
        origin: Pivot = self.transform["origin"].at(time)
        point = complex(origin.x, origin.y) - (0.5 + 0.5j)
        if origin.pointer:
            followed = self.followed or self.input
            point += origin.pointer * followed.focus(followed.focus_span[1] if self.reduced_motion else time)
        width, height = (side - 2 * self.placement.overflow for side in self.size)
        return complex(point.real * width, point.imag * height)

    def to_parent(self, points: Any, time: float) -> Any:
        """Maps x + iy, or an array of them, from fractions of the box to the parent's pixels. Entrances are ignored."""
        pivot = self.pivot_at(time)
        pixels = (points.real - 0.5) * self.size.width + 1j * (points.imag - 0.5) * self.size.height
        return self.centre_at(time) + pivot + (pixels - pivot) * self._turn_at(time)

    def from_parent(self, pixel: complex, time: float, *, turned: bool = True) -> complex:
        """The inverse of `to_parent`. Unless `turned`, scale and rotate are ignored."""
        pixel -= self.centre_at(time)
        if turned:
            pivot = self.pivot_at(time)
            pixel = pivot + (pixel - pivot) / self._turn_at(time)
        return complex(0.5 + pixel.real / self.size.width, 0.5 + pixel.imag / self.size.height)

    def _turn_at(self, time: float) -> complex:
        scale, rotate = self.transform["scale"].at(time), self.transform["rotate"].at(time)
        return cmath.rect(max(scale, 1e-3), math.radians(rotate))

    @property
    def follows_pointer(self) -> bool:
        return any(origin.pointer for origin in self.transform["origin"].values)

    @property
    def stands_still(self) -> bool:
        """Whether the box never moves, apart from its entrance and exit."""
        names = "x", "y", "scale", "rotate", "origin"
        return all(self.transform[name].is_constant for name in names) and not self.follows_pointer

    def entrances(self, parent_time: float) -> list[EntranceState]:
        """The entrance and the exit, if they are in progress at this time."""
        settings, timing = self.settings, self.timing
        states = []
        if settings.enter and parent_time < timing.at + settings.enter_seconds:
            progress = max(parent_time - timing.at, 0) / settings.enter_seconds
            states.append(EntranceState(settings.enter, progress, is_exit=False))
        if settings.exit and parent_time > timing.end - settings.exit_seconds:
            progress = 1 - max(timing.end - parent_time, 0) / settings.exit_seconds
            states.append(EntranceState(settings.exit, progress, is_exit=True))
        return states

    def walk(self, *, transitions: bool = True) -> Iterator["Layer"]:
        """This layer and all its descendants, including masks and, by default, the layers that draw transitions."""
        yield self
        transition = self.transition.layer if transitions and self.transition else None
        for layer in (*self.layers, self.mask, transition):
            if layer:
                yield from layer.walk(transitions=transitions)

    def with_settings(self, **changes: Any) -> "Layer":
        """A copy with other settings, which are not validated."""
        return replace(self, settings=self.settings.model_copy(update=changes))

    def unlooped(self) -> "Layer":
        """A copy that runs on past the end of its loop instead of repeating."""
        return replace(
            self,
            input=replace(self.input, clock=replace(self.clock, loop=False)),
            layers=tuple(layer.unlooped() if layer.follows_loop else layer for layer in self.layers),
            mask=self.mask and self.mask.unlooped(),
            follows_loop=False,
        )

    def empty_group(self) -> "Layer":
        """A transparent layer with no effect, which fills this layer's box and shares its time."""
        settings = LayerSettings.model_construct(params=Params.model_construct(), seed=self.seed, transparent=True)
        return Layer(settings, self.size, self.input, name=self.name)
