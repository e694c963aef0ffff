"""Measures the colours beneath a transparent layer, so that its effect can choose colours that show there.

When an effect first asks, the layers beneath it are rendered at a tiny fixed size and at a few fixed times. Neither
depends on the output's size, frame rate or time range, so every frame of every render gets the same answer.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..gpu.canvas import Canvas
from ..gpu.recorder import not_recording
from ..gpu.workspace import Workspace
from ..media.identify import identify
from ..scene.fields import files_in
from ..scene.image import ImageParams
from ..scene.layer import Layer
from ..scene.paths import file_version
from ..scene.units import Size
from .node import BuildNode, no_feeds, no_progress
from .traits import is_filter

RENDERED_SIDE = 128  # pixels along the longer side of the parent's frame
GRID = 64  # the result has this many points across and down the layer's box
EVEN_TIMES, MAX_TIMES = 6, 16
MIN_OPEN_SECONDS = 10  # a layer with no end of its own is measured for at least this long
SETTLING_SECONDS = 0.5  # and until this long after the last change beneath it
# These blend modes can only darken, so a layer needs the colours that it would have on white. The others need light ones.
DARKENING_BLENDS = ("multiply", "darken", "color-burn")


def with_backdrops(
    group: Layer, workspace: Workspace, build: BuildNode, outer: "MeasuredBackdrop | None" = None
) -> Layer:
    """Returns the tree with a `backdrop` on each transparent layer. Nothing is measured yet."""
    children: list[Layer] = []
    for child in group.layers:
        backdrop = MeasuredBackdrop(child, group, children, outer, workspace, build)
        child_with_backdrops = with_backdrops(child, workspace, build, backdrop)
        children.append(replace(child_with_backdrops, backdrop=backdrop if child.transparent else None))
    return replace(group, layers=tuple(children))


class MeasuredBackdrop:
    """Implements `Backdrop` for one layer. Times are the parent's. `outer` is the backdrop of the parent."""

    def __init__(
        self,
        layer: Layer,
        parent: Layer,
        lower_siblings: Sequence[Layer],
        outer: "MeasuredBackdrop | None",
        workspace: Workspace,
        build: BuildNode,
    ) -> None:
        self._layer = layer
        self._parent = parent
        self._siblings = lower_siblings
        self._sibling_count = 0 if layer.is_shot else len(lower_siblings)  # earlier shots are not beneath a shot
        self._outer = outer
        self._workspace = workspace
        self._build = build

    def frames(self) -> NDArray[np.float16]:
        blend = self._layer.settings.blend
        if blend != "normal":
            level = float(blend in DARKENING_BLENDS)
            return np.array([[[(level, level, level, 1)]]], np.float16)
        return self._frames

    @property
    def has_footage(self) -> bool:
        return any(_footage_seconds(layer) for level in self._levels() for layer in level._beneath.walk())

    @cached_property
    def _frames(self) -> NDArray[np.float16]:
        """The measured pictures. They are cached, so that editing the layer's own parameters does not measure again."""
        inputs = [level._inputs() for level in self._levels()]
        kept = self._workspace.part(self._layer.name).keep(_empty_list, inputs)
        if not kept:
            with not_recording(self._workspace.gpu.context), closing(Workspace(self._workspace.gpu)) as scratch:
                kept.append(self._measure(scratch))
        return kept[0]

    def _levels(self) -> list["MeasuredBackdrop"]:
        """This backdrop, followed by those of the ancestors through which something further down can be seen."""
        return [self, *(self._outer._levels() if self._outer and self._beneath.transparent else ())]

    def _inputs(self) -> object:
        files = [file for layer in self._beneath.walk() for file in files_in(layer.params)]
        layer = self._layer
        box = layer.transform, layer.size, layer.placement
        return self._beneath, list(map(file_version, files)), layer.timing, box, self._span

    @cached_property
    def _span(self) -> tuple[float, float]:
        """When the layer is visible. The end is infinite if only the length of the render would end it."""
        timing = self._layer.timing
        end = timing.end if self._layer.is_shot or self._layer.settings.seconds is not None else math.inf
        if self._outer:
            end = min(end, self._parent.timing.own_time(self._outer._span[1]))
        return timing.at, max(end, timing.at)

    @cached_property
    def _beneath(self) -> Layer:
        """The parent, with only those of its children that may be seen through this layer."""
        siblings = self._siblings[: self._sibling_count]
        layers = tuple(one for one in siblings if one.is_shot or not _are_apart(one, self._layer, self._parent.size))
        parent = replace(self._parent, layers=layers, mask=None, backdrop=self._outer)
        if is_filter(self._parent):  # a filter looks much like whatever lies beneath it
            parent = parent.empty_group()
            return replace(parent, layers=layers)
        return parent.with_settings(dots=None, cursor=False, shot=(), layer=())

    def _changes(self) -> Iterator[float]:
        """The times at which the backdrop may change abruptly, or the layer moves elsewhere."""
        yield from _changes_in(self._beneath)
        yield from map(self._layer.timing.parent_time, self._layer.transform_breakpoints)
        if self._outer and self._beneath.transparent:
            yield from map(self._parent.timing.own_time, self._outer._changes())

    def _times(self) -> list[float]:
        """Evenly spaced times, plus one in each interval between two changes that these would miss."""
        begin, end = self._span
        changes = sorted({time for time in self._changes() if begin < time < end})
        if end == math.inf:
            end = max(begin + MIN_OPEN_SECONDS, max(changes, default=begin) + SETTLING_SECONDS)
        even = [begin + (index + 0.5) / EVEN_TIMES * (end - begin) for index in range(EVEN_TIMES)]
        intervals = pairwise([begin, *changes, end])
        missed = [(early + late) / 2 for early, late in intervals if not any(early <= time < late for time in even)]
        return sorted(even + missed[:: math.ceil(len(missed) / (MAX_TIMES - EVEN_TIMES)) or 1])

    def _measure(self, scratch: Workspace) -> NDArray[np.float16]:
        renderers = [(level, level._tiny_renderer(scratch.part(depth))) for depth, level in enumerate(self._levels())]
        centres = (np.arange(GRID) + 0.5) / GRID
        frames = []
        for first_time in self._times():
            time, points, colors = first_time, centres + 1j * centres[:, None], np.zeros((GRID, GRID, 4))
            for level, render in renderers:
                points = _in_parent(level._layer, level._parent.size, points, time)
                colors += (1 - colors[..., 3:]) * _looked_up(render(time), points)
                time = level._parent.timing.parent_time(time)
            frames.append(colors)
        return np.array(frames, np.float16)

    def _tiny_renderer(self, workspace: Workspace) -> Callable[[float], Floats]:
        """Returns a function that renders the layers beneath at a given time."""
        size = self._parent.size
        samples = size.scaled(RENDERED_SIDE / max(size))
        node = self._build(self._beneath, workspace, samples, no_feeds)
        canvas = Canvas.whole(workspace.scratch("backdrop", samples), samples.height / size.height)

        def render(time: float) -> Floats:
            node.draw(time, canvas, no_progress)
            return np.asarray(canvas.target.read(), float).clip(0, 1)

        return render


def _empty_list(_inputs: object) -> list[NDArray[np.float16]]:
    """A holder that the workspace keeps while the inputs are equal. The caller puts the measurement into it."""
    return []


def _footage_seconds(layer: Layer) -> float:
    image = layer.params.image if isinstance(layer.params, ImageParams) else None
    footage = identify(image, layer.sequence_rate).footage if image else None
    return footage.seconds if footage else 0.0


def _changes_in(layer: Layer) -> Iterator[float]:
    """Keyframes, cuts and the ends of footage within a layer, in its own time."""
    yield from layer.signals.breakpoints
    yield _footage_seconds(layer)
    for child in layer.layers:
        yield child.timing.at
        if child.is_shot or child.settings.seconds is not None:
            yield child.timing.end
        yield from map(child.timing.parent_time, [*child.transform_breakpoints, *_changes_in(child)])


def _in_parent(layer: Layer, parent_size: Size, points: NDArray[np.complex128], time: float) -> NDArray[np.complex128]:
    """Maps points from the layer's box to its parent's. Both are x + iy, as fractions of the box.

    An entrance or exit is ignored, because it is over too soon to matter.
    """
    pixels = layer.to_parent(points, layer.timing.own_time(time))
    return np.asarray(pixels.real / parent_size.width + 1j * pixels.imag / parent_size.height)


def _looked_up(picture: Floats, points: NDArray[np.complex128]) -> Floats:
    """The nearest pixel to each point. Points outside the picture are transparent."""
    padded = np.pad(picture, ((1, 1), (1, 1), (0, 0)))
    rows, columns = picture.shape[:2]
    row = np.clip(np.floor(points.imag * rows) + 1, 0, rows + 1).astype(int)
    column = np.clip(np.floor(points.real * columns) + 1, 0, columns + 1).astype(int)
    return np.asarray(padded[row, column])


def _are_apart(one: Layer, other: Layer, parent_size: Size) -> bool:
    """Whether two sibling layers never overlap, either in time or because they stand still in separate places."""
    pairs = ((one, other), (other, one))
    if any(first.settings.seconds is not None and first.timing.end <= second.timing.at for first, second in pairs):
        return True
    if not (one.stands_still and other.stands_still):
        return False
    corners = np.array([0, 1, 1j, 1 + 1j])
    boxes = [_in_parent(layer, parent_size, corners, 0) for layer in (one, other)]
    return any(a.real.max() <= b.real.min() or a.imag.max() <= b.imag.min() for a, b in (boxes, boxes[::-1]))
