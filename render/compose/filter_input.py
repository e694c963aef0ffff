"""The picture that a filter redraws: the layers beneath it, converted to the filter's own time and box."""

from collections.abc import Callable

import moderngl
import numpy as np

from ..arrays import Floats
from ..gpu.canvas import Canvas
from ..gpu.target import Box
from ..gpu.workspace import Workspace
from ..scene.layer import Timing
from ..scene.units import Size
from .snapshot import PRECISE, Snapshot
from .transform import bounding_box, uv_from_frame


class FilterInput:
    """Implements `Feed`. `backdrop` and `parent_from_own` take the parent's time."""

    def __init__(
        self,
        backdrop: Snapshot,
        timing: Timing,
        parent_from_own: Callable[[float], Floats],
        samples: Size,
        workspace: Workspace,
    ) -> None:
        self._backdrop = backdrop
        self._timing = timing
        self._parent_from_own = parent_from_own
        self._samples = samples
        self._workspace = workspace

    def key(self, time: float) -> object:
        parent_time = self._timing.parent_time(time)
        return self._backdrop.key(parent_time), self._parent_from_own(parent_time).tobytes()

    def texture(self, time: float, box: Box) -> moderngl.Texture:
        parent_time = self._timing.parent_time(time)
        parent_from_own = self._parent_from_own(parent_time)
        available = Box(0, 0, *self._backdrop.size)
        if not Box(0, 0, *self._samples).contains(box):  # the box reaches into a print's bleed
            available = available.joined(bounding_box(parent_from_own, box))
        if np.allclose(parent_from_own, np.eye(3)) and available.contains(box):
            return self._backdrop.texture(parent_time, box)
        canvas = Canvas(self._workspace.scratch("beneath", box.size, dtype=PRECISE, smooth=True), self._samples, box)
        needed = bounding_box(parent_from_own, box).grown(2).within(available)
        if needed.empty:
            canvas.clear()
        else:
            drawn = self._backdrop.canvas(parent_time, needed)
            uv_from_pixel = uv_from_frame(drawn.tile) @ parent_from_own
            program = self._workspace.gpu.program("compose/resample.frag")
            canvas.draw(program, source=drawn.target, uv_from_pixel=uv_from_pixel.T)
        return canvas.target.texture
