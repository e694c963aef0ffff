"""What every effect provides."""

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
from ...scene.type import TypeParams
from ...scene.units import Size
from .feed import Feed

P = TypeVar("P", bound=Params)
S = TypeVar("S")


class Effect(ABC, Generic[P, S]):
    """Turns a time into a state, and a state into pixels. Neither may depend on which times came before.

    It is made anew whenever its scene changes, so whatever takes time to make goes through its workspace.
    The GL context is current in every method but the class methods.
    """

    # The timeline lists that it answers to, besides keyframes.
    reads: ClassVar[tuple[str, ...]] = ("pointer", "tap")

    # Whether it is one cheap pass with no soft gradient of its own making, which so needs no floats and no dither.
    crisp: ClassVar[bool] = False

    # Whether it can draw a tile that lies past its frame, in a print's bleed. Otherwise the frame is mirrored there.
    bleeds = False

    # Whether the effect reads its input only in shaders, so that a web page can run it. See docs/new-effect.md.
    runs_live: ClassVar[bool] = True

    # The keys of its report that count work, and so add up where several processes draw a clip.
    totals: ClassVar[tuple[str, ...]] = ()

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        """`size` is the whole frame in samples, which need not be `layer.size`."""
        self.layer = layer
        self.params = cast(P, layer.params)
        self.input = layer.input
        self.clock = layer.clock
        self.workspace = workspace
        self.gpu = workspace.gpu
        self.size = size
        self.pixel_scale = size.height / layer.size.height
        # A slow draw may say how far it is, from 0 to 1.
        self.progress: Callable[[float], None] = lambda _: None
        # The stage fills these in once the effect is made: BELOW for a filter, FROM and TO for a transition.
        self.feeds: Mapping[str, Feed] = {}

    def params_at(self, time: float) -> P:
        """The value of every parameter at this time."""
        return cast(P, self.layer.signals.at(self.clock.wrap(time)))

    def signal(self, name: str) -> Signal:
        """One parameter over time, as a value that the workspace can compare."""
        return self.layer.signals[name]

    def ground(self, color: Color) -> tuple[float, ...]:
        """Premultiplied: nothing in a transparent layer, and otherwise this colour over black."""
        return (0.0, 0.0, 0.0, 0.0) if self.layer.transparent else (*color.premultiplied[:3], 1.0)

    @abstractmethod
    def state(self, time: float) -> S:
        """Everything about this moment that all tiles share. Only the latest state is ever drawn."""

    @abstractmethod
    def draw(self, state: S, canvas: Canvas) -> None:
        """Covers the whole tile. Opaque, unless `layer.transparent`, which leaves out the ground."""

    @classmethod
    def check(cls, layer: Layer) -> None:
        """Raises `InputError` for what only opening the user's files shows. Runs before any GL."""

    @classmethod
    def input_files(cls, layer: Layer) -> list[Path]:
        """Every file of the user's that the pixels depend on, with the installed fonts that draw its text."""
        files = list(files_in(layer.params))
        if isinstance(layer.params, TypeParams) and layer.params.drawn_text:
            from ...media.text import users_font_files  # the type engine loads only for text

            files += users_font_files(layer.params.drawn_text, layer.params.type_style)
        return list(dict.fromkeys(files))

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        """Whether in a loop it repeats exactly, by `clock.wrap` and `clock.fit`. Otherwise it is cross-faded."""
        return False

    @classmethod
    def splits_well(cls, layer: Layer) -> bool:
        """Whether a clip is likely to be done sooner by several processes, each of which jumps to its own stretches.

        It is not if each would have to step through all that came before, or if one alone keeps every core busy.
        """
        return True

    @classmethod
    def is_filter(cls, layer: Layer) -> bool:
        """Whether it redraws what lies beneath it, which it reads from `feeds[BELOW]`."""
        return False

    @classmethod
    def reading(cls, layer: Layer, time: float, x: float, y: float) -> str | None:
        """What there is to know of a place, in a few words. The lab shows it beside the pointer."""
        return None

    @classmethod
    def native_scale(cls, layer: Layer) -> float:
        """The scale past which enlarging the layer shows no more detail. Only a bitmap has such a limit."""
        return math.inf

    @classmethod
    def sounds(cls, layer: Layer) -> list[Sound]:
        """Those that belong to its picture, in its own time."""
        return []

    @classmethod
    def makes_soundtrack(cls, layer: Layer) -> bool:
        """Whether it has a sound that only `soundtrack` can give."""
        return False

    def bounds(self, time: float) -> Box:
        """It draws nothing outside these samples, but for a bleed past the sides that reach the frame's."""
        return Box(0, 0, *self.size)

    def best_moment(self) -> float:
        """The time of a still when the user names none."""
        return 1.5

    def picture_key(self, time: float) -> object:
        """Times with equal keys and equal parameters show the same picture, which is then not drawn again."""
        return time

    def soundtrack(self) -> Path | None:
        """A sound file of its own making, which starts at time 0. The file need not outlive the effect."""
        return None

    def report(self) -> dict[str, Any]:
        """Facts for the JSON result."""
        return {}
