"""The base class of all effects. "Adding an effect" in docs/architecture.md shows how to write one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar, cast

from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...scene.color import Color
from ...scene.fields import Params, files_in
from ...scene.layer import Layer
from ...scene.signal import Signal
from ...scene.sound import Sound
from ...scene.type import MarkParams, TypeParams
from ...scene.units import Size
from .feed import Feed

P = TypeVar("P", bound=Params)
S = TypeVar("S")


class Effect(ABC, Generic[P, S]):
    """Turns a time into a state, and a state into pixels. Neither step may depend on which times were drawn before.

    A subclass must define `state` and `draw`. Everything else has a safe default, and capabilities.py has rarer options.
    An effect is created again whenever its scene changes, so it caches expensive resources in its `workspace`.
    The GL context is current in every method except the class methods.
    """

    # The timeline lists that the effect responds to, besides keyframes. Users get a notice about any others.
    # With "sound" among them, `layer.audio` gives the levels, spectrum and samples of the film's mixed sound, if any.
    reads: ClassVar[tuple[str, ...]] = ("pointer", "tap")

    # Whether the effect is one cheap pass that makes no soft gradients, and so needs neither floats nor dither.
    crisp: ClassVar[bool] = False

    # Whether `draw` can fill a tile outside the frame, for a print's bleed. Otherwise the frame is mirrored there.
    bleeds = False

    # Whether a web page can run the effect. Set it to False if the effect computes its response to input in Python.
    runs_live: ClassVar[bool] = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        """`size` is the whole frame in samples. It differs from `layer.size` in drafts and when supersampling."""
        self.layer = layer
        self.params = cast(P, layer.params)
        self.input = layer.input
        self.clock = layer.clock
        self.workspace = workspace
        self.gpu = workspace.gpu
        self.size = size
        self.pixel_scale = size.height / layer.size.height
        # A slow draw may call this with its progress, from 0 to 1.
        self.progress: Callable[[float], None] = lambda _: None
        # The compositor sets these after creating the effect: BELOW for a filter, and FROM and TO for a transition.
        self.feeds: Mapping[str, Feed] = {}

    def params_at(self, time: float) -> P:
        """The value of every parameter at this time."""
        return cast(P, self.layer.signals.at(self.clock.wrap(time)))

    def shown_values(self, time: float) -> dict[str, Any]:
        """The parameters at this time, for the lab's controls. Override it to fill in any that are still None for auto."""
        params = self.params_at(time)
        if isinstance(params, MarkParams) and params.drawn_text and params.line_height is None:
            from ...media.text import TextBlock  # slow to import, and only text needs it

            return dict(params) | {"line_height": TextBlock(params.drawn_text, params.type_style).line_height}
        return dict(params)

    def signal(self, name: str) -> Signal:
        """One parameter as a function of time. Signals can be compared, so one can be an input of a bake."""
        return self.layer.signals[name]

    def ground(self, color: Color) -> tuple[float, ...]:
        """The premultiplied background: this colour over black, or transparent if the layer is."""
        return (0.0, 0.0, 0.0, 0.0) if self.layer.transparent else (*color.premultiplied[:3], 1.0)

    # Drawing

    @abstractmethod
    def state(self, time: float) -> S:
        """Computes everything about this moment that all the tiles share. Only the latest state is ever drawn."""

    @abstractmethod
    def draw(self, state: S, canvas: Canvas) -> None:
        """Replaces every sample of the canvas's tile. The result is opaque, unless `layer.transparent` is set."""

    def bounds(self, time: float) -> Box:
        """The picture is transparent outside this box. Sides that reach the frame's edge continue into a bleed."""
        return Box(0, 0, *self.size)

    def picture_key(self, time: float) -> object:
        """The cache key. A frame is not drawn again if its key and its parameters equal the previous frame's."""
        return time

    def best_moment(self) -> float:
        """The time that a still shows if the user does not choose one."""
        return 1.5

    def report(self) -> dict[str, Any]:
        """The effect's own fields in the JSON result."""
        return {}

    # Questions about a layer, which are asked before any OpenGL work

    @classmethod
    def check(cls, layer: Layer) -> None:
        """Opens the user's files, and raises `InputError` if one of them cannot be used."""

    @classmethod
    def input_files(cls, layer: Layer) -> list[Path]:
        """All the user's files that the pixels depend on, including the installed fonts that draw the text."""
        files = list(files_in(layer.params))
        if isinstance(layer.params, TypeParams) and layer.params.drawn_text:
            from ...media.text import users_font_files  # the type engine is slow to import

            files += users_font_files(layer.params.drawn_text, layer.params.type_style)
        return list(dict.fromkeys(files))

    @classmethod
    def sounds(cls, layer: Layer) -> list[Sound]:
        """The sounds that belong to the picture, such as the sound of footage, in the layer's own time."""
        return []

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        """Whether the effect repeats exactly in a loop, by using `clock.wrap` and `clock.fit`. If not, it is cross-faded."""
        return False

    @classmethod
    def live_obstacle(cls, layer: Layer) -> str | None:
        """Names the part of this layer that a web page cannot run, such as "a Cubemap pass", if there is one."""
        return None if cls.runs_live else layer.effect

    @classmethod
    def splits_well(cls, layer: Layer) -> bool:
        """Whether several processes, each drawing its own chunks, would finish a clip sooner than one.

        They would not if each had to step through all the earlier frames, or if one alone keeps every core busy.
        """
        return True

    @classmethod
    def is_filter(cls, layer: Layer) -> bool:
        """Whether the effect redraws the layers beneath it, which it reads from `feeds[BELOW]`."""
        return False

    @classmethod
    def native_scale(cls, layer: Layer) -> float:
        """The scale past which enlarging the layer shows no more detail. Only a bitmap has such a limit."""
        return math.inf
