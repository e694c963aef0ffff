"""Buffers A to D. They are never flipped: row 0 is the bottom of the picture, as their code expects."""

from collections.abc import Callable, Iterable

import moderngl

from ...gpu.context import Gpu
from ...gpu.target import Target
from ...scene.units import Size

BYTES_A_PIXEL = 2 * 4 * 4  # two targets of four floats
# A GPU takes work far faster than it does it, and progress should be true.
STEPS_A_REPORT = 32


class Buffers:
    """Each has two targets, which take turns: one is read while the other is drawn."""

    def __init__(self, gpu: Gpu, names: Iterable[str], size: Size) -> None:
        self._gpu = gpu
        self._pairs = {name: [gpu.target(size), gpu.target(size)] for name in names}
        self._next_step = 0
        self._saved: tuple[int, list[bytes]] | None = None
        self._clear()

    def latest(self, name: str) -> moderngl.Texture:
        return self._pairs[name][0].texture

    def spare(self, name: str) -> Target:
        return self._pairs[name][1]

    def swap(self, name: str) -> None:
        self._pairs[name].reverse()

    def step_to(self, last: int, step: Callable[[int], None], progress: Callable[[float], None]) -> None:
        """Going back means starting again. Tiles with motion blur go back in every frame, so that place is saved."""
        going_back = last + 1 < self._next_step
        if going_back and self._saved and self._saved[0] <= last + 1:
            self._next_step = self._saved[0]
            for target, pixels in zip(self._targets(), self._saved[1], strict=True):
                target.texture.write(pixels)
        elif going_back:
            self._clear()
        steps = range(self._next_step, last + 1)
        for done, number in enumerate(steps, 1):
            step(number)
            self._next_step = number + 1
            if done % STEPS_A_REPORT == 0:
                self._gpu.context.finish()
                self._gpu.context.gc()
                progress(done / len(steps))
        if going_back:
            self._saved = self._next_step, [target.texture.read() for target in self._targets()]

    def _targets(self) -> list[Target]:
        return [target for pair in self._pairs.values() for target in pair]

    def _clear(self) -> None:
        self._next_step = 0
        for target in self._targets():
            target.clear()
