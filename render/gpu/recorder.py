"""Records drawing commands, so that a browser can run them again (see `lightrender.live`).

While a context has a `Recorder`, a frame's draws are recorded and not executed. Draws inside a bake are executed as
usual, and are also kept as the commands that set up the scene.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple

import moderngl

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from .program import Geometry, Program
    from .target import Box, Target


class FloatRamp(float):
    unwrapped: float
    period: float


class IntRamp(int):
    unwrapped: float
    period: float


def ramp(value: float, period: float = math.inf, *, whole: bool = False) -> Any:
    """A uniform's value that grows steadily with time: `value` modulo `period`, rounded down to an int if `whole`.

    The result is an ordinary number, which also remembers how it was made. A live scene can therefore continue it for
    days in double precision. Pass the result to the draw unchanged, alone or in a tuple: arithmetic drops the memory.
    """
    wrapped = value % period if period < math.inf else value
    number: FloatRamp | IntRamp = IntRamp(math.floor(wrapped)) if whole else FloatRamp(wrapped)
    number.unwrapped, number.period = float(value), period
    return number


class Draw(NamedTuple):
    program: "Program"
    target: "Target"
    boxes: Sequence["Box"]
    blend: str | None
    geometry: "Geometry"
    uniforms: Mapping[str, Any]


class Clear(NamedTuple):
    target: "Target"
    color: tuple[float, ...]


class Copy(NamedTuple):
    target: "Target"
    source: moderngl.Texture


class Upload(NamedTuple):
    """Says that a texture's contents have been replaced."""

    texture: moderngl.Texture


# Receives a command, and whether it is part of a bake.
Listener = Callable[[Any, bool], None]


class Recorder:
    """Records GL commands. A listener gets each one at once, because its textures may soon be overwritten or freed."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._baking = False
        self._paused = False
        self.frame_number = 0

    def intercepts(self, command: Any) -> bool:
        """Records a command. Returns True if the caller must not execute it."""
        if self._paused:
            return False
        self._listener(command, self._baking)
        return not self._baking

    @contextmanager
    def baking(self) -> Iterator[None]:
        before, self._baking = self._baking, True
        try:
            yield
        finally:
            self._baking = before

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Draws in this block are executed and not recorded. Use it for pictures that only Python reads."""
        before, self._paused = self._paused, True
        try:
            yield
        finally:
            self._paused = before


def recorder_of(context: moderngl.Context) -> Recorder | None:
    recorder: Recorder | None = context.extra
    return recorder


def is_intercepted(context: moderngl.Context, command: Any) -> bool:
    recorder = recorder_of(context)
    return recorder is not None and recorder.intercepts(command)


def recorded_frame(context: moderngl.Context) -> int | None:
    """Identifies the frame being recorded. Cache keys include it, so that each frame records all of its own commands."""
    recorder = recorder_of(context)
    return recorder.frame_number if recorder else None


def not_recording(context: moderngl.Context) -> "AbstractContextManager[None]":
    recorder = recorder_of(context)
    return recorder.paused() if recorder else nullcontext()


def baking(context: moderngl.Context) -> "AbstractContextManager[None]":
    recorder = recorder_of(context)
    return recorder.baking() if recorder else nullcontext()
