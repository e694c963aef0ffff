"""Draws layers over one another, with as few passes over the frame as possible.

The lowest layer is drawn directly on the canvas, as a single effect is. Each of the others costs only its own box.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from ..gpu.canvas import Canvas
from ..gpu.target import NOWHERE, Box
from ..gpu.workspace import Workspace
from .layer_instance import LayerInstance
from .node import Node, Progress, sub_progress
from .snapshot import PRECISE, copy

BLACK, CLEAR = (0.0, 0.0, 0.0, 1.0), (0.0, 0.0, 0.0, 0.0)
# Each layer that is composited directly onto an 8-bit canvas may add a rounding error of half a level.
MAX_LAYERS_ON_EIGHT_BITS = 3
LARGE_SHARE = 0.2  # if a region covers more of its tile than this, copying the whole tile is cheaper

# Returns the layers that are present at a time, from the bottom to the top.
LayersAt = Callable[[float], Sequence[LayerInstance]]


class LayerStack(Node):
    def __init__(self, layers_at: LayersAt, frame: Box, transparent: bool, workspace: Workspace) -> None:
        self._layers_at = layers_at
        self._frame = frame
        self._transparent = transparent
        self._workspace = workspace

    def key(self, time: float) -> object:
        return [(instance.layer.name, instance.key(time)) for instance in self._visible(time)]

    def bounds(self, time: float) -> Box:
        return _union(self._visible(time), time, self._frame).within(self._frame) if self._transparent else self._frame

    def prepare(self, time: float) -> None:
        for instance in self._visible(time):
            instance.prepare(time)

    def draw(self, time: float, canvas: Canvas, progress: Progress) -> None:
        layers = self._visible(time)
        lowest = layers.pop(0) if layers and self._can_draw_directly(layers[0], time) else None
        if canvas.target.texture.dtype != "f1":
            self._draw_base(lowest, layers, time, canvas, progress)
            _composite_all(layers, time, canvas, progress)
        elif any(instance.is_filter or instance.layer.settings.blend != "normal" for instance in layers):
            # Filters and blend modes would amplify the dither of an 8-bit backdrop, so the dither is added last.
            total = self._precise(canvas, "total")
            self._draw_base(lowest, layers, time, total, progress)
            _composite_all(layers, time, total, progress)
            canvas.draw(self._workspace.gpu.program("finish/show.frag"), layer=total.target)
        else:
            self._draw_base(lowest, layers, time, canvas, progress)
            self._workspace.gpu.flush()  # the driver draws the base while Python prepares the other layers
            self._composite_on_eight_bits(layers, time, canvas, progress)

    def _visible(self, time: float) -> list[LayerInstance]:
        """Leaves out the layers beneath an opaque layer or a filter that covers the whole frame."""
        visible: list[LayerInstance] = []
        for instance in reversed(self._layers_at(time)):
            if instance.transform(time).is_visible:
                visible.insert(0, instance)
                if (instance.is_filter or not instance.layer.transparent) and instance.fills_parent(time):
                    break
        return visible

    def _can_draw_directly(self, instance: LayerInstance, time: float) -> bool:
        needs_no_ground = self._transparent or instance.is_filter or not instance.layer.transparent
        return needs_no_ground and instance.fills_parent(time)

    def _draw_base(
        self, lowest: LayerInstance | None, others: list[LayerInstance], time: float, canvas: Canvas, progress: Progress
    ) -> None:
        """Fills the canvas, and removes from `others` the layers that are then already on the canvas."""
        # A filter already has a picture of the layers beneath it, so they need not be drawn a second time.
        filters = [index for index, instance in enumerate(others) if instance.is_filter]
        if filters and (backdrop := others[filters[-1]].backdrop):
            del others[: filters[-1]]
            copy(self._workspace, backdrop.canvas(time, canvas.tile, progress), canvas)
        elif lowest:
            lowest.draw(time, canvas, sub_progress(progress, 0, 1 + len(others)))
        else:
            canvas.clear(CLEAR if self._transparent else BLACK)

    def _composite_on_eight_bits(
        self, layers: list[LayerInstance], time: float, canvas: Canvas, progress: Progress
    ) -> None:
        if all(instance.is_crisp for instance in layers) and _few_overlap(layers, time, self._frame):
            _composite_all(layers, time, canvas, progress)
            return
        # Soft light is summed in 16 bits, and then dithered and rounded once, however many layers there are.
        region = _union(layers, time, canvas.bounds).aligned(2).within(canvas.tile)
        before = canvas.on(self._workspace.scratch("before", canvas.tile.size, dtype="f1"))
        after = self._precise(canvas, "total")
        if region.area > LARGE_SHARE * canvas.tile.area:
            before.target.copy_from(canvas.target.texture)
        else:
            copy(self._workspace, canvas, before, region.grown(2))
        copy(self._workspace, canvas, after, region.grown(2))
        _composite_all(layers, time, after, progress)
        # This dither has its own seed, because repeating the base's pattern would double its amplitude.
        merge = self._workspace.gpu.program("compose/merge.frag")
        replace(canvas, seed=canvas.seed ^ 1).draw(merge, region, before=before.target, after=after.target)

    def _precise(self, canvas: Canvas, name: str) -> Canvas:
        return canvas.on(self._workspace.scratch(name, canvas.tile.size, dtype=PRECISE))


def _composite_all(layers: Sequence[LayerInstance], time: float, canvas: Canvas, progress: Progress) -> None:
    for index, instance in enumerate(layers, 1):
        instance.composite(time, canvas, sub_progress(progress, index, 1 + len(layers)))


def _few_overlap(layers: Sequence[LayerInstance], time: float, frame: Box) -> bool:
    """Whether no sample can be under more than MAX_LAYERS_ON_EIGHT_BITS of the layers."""
    if len(layers) <= MAX_LAYERS_ON_EIGHT_BITS:
        return True
    boxes = [instance.bounds(time, frame) for instance in layers]
    beneath = (sum(not box.within(lower).empty for lower in boxes[:index]) for index, box in enumerate(boxes))
    return all(count < MAX_LAYERS_ON_EIGHT_BITS for count in beneath)


def _union(layers: Sequence[LayerInstance], time: float, extent: Box) -> Box:
    return reduce(Box.joined, (instance.bounds(time, extent) for instance in layers), NOWHERE)
