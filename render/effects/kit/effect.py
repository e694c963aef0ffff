"""What every effect provides."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar, cast

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...media.stack import Stack
from ...scene.fields import Params, files_in
from ...scene.keyframes import Keyframes
from ...scene.scene import Scene
from ...scene.units import Size

P = TypeVar("P", bound=Params)
S = TypeVar("S")


class Effect(ABC, Generic[P, S]):
    """Turns a scene time into a state, and a state into pixels. Neither may depend on which times came before.

    The GL context is current in every method but the class methods.
    """

    # The timeline lists that it answers to, besides keyframes.
    reads: ClassVar[tuple[str, ...]] = ("pointer", "tap")

    def __init__(self, scene: Scene, gpu: Gpu, size: Size) -> None:
        """Bake here what does not change. `size` is the whole frame in samples, which need not be `scene.size`."""
        self.scene, self.gpu, self.size = scene, gpu, size
        self.clock = scene.clock
        self.params = cast(P, scene.params)
        self.pixel_scale = size.height / scene.size.height
        # A slow draw may say how far it is, from 0 to 1.
        self.progress: Callable[[float], None] = lambda _: None
        self._keyframes = Keyframes(scene.params, scene.keyframe)

    def params_at(self, time: float) -> P:
        """With reduced motion, keyframes are at their end from the start."""
        return cast(P, self._keyframes.at(math.inf if self.scene.reduced_motion else self.clock.wrap(time)))

    @abstractmethod
    def state(self, time: float) -> S:
        """Everything about this moment that all tiles share."""

    @abstractmethod
    def draw(self, state: S, canvas: Canvas) -> None:
        """Covers the whole tile. Opaque, unless `scene.transparent`, which leaves out the ground."""

    @classmethod
    def check(cls, scene: Scene) -> None:
        """Raises `InputError` for what only opening the user's files shows. Runs before any GL."""

    @classmethod
    def input_files(cls, scene: Scene) -> list[Path]:
        """Every file of the user's that the pixels depend on."""
        return list(files_in(scene.params))

    @classmethod
    def closes_loop(cls, scene: Scene) -> bool:
        """Whether with `loop` it repeats exactly, by `clock.wrap` and `clock.fit`. Otherwise it is cross-faded."""
        return False

    @classmethod
    def for_stills(cls, scene: Scene) -> Scene:
        """The scene that still files are drawn from, where a single picture can afford more than a clip's frame."""
        return scene

    def best_moment(self) -> float:
        """The scene time of a still when the user names none."""
        return 1.5

    def picture_key(self, time: float) -> object:
        """Times with equal keys and equal parameters show the same picture, which is then not drawn again."""
        return time

    def stack(self, state: S) -> Stack | None:
        """This moment as CSS box shadows, in output pixels, where the effect is made of them."""
        return None

    def soundtrack(self) -> Path | None:
        """A sound file that starts at scene time 0."""
        return None

    def report(self) -> dict[str, Any]:
        """Facts for the JSON result."""
        return {}
