"""One layer in its parent: drawn in its own time and box, then laid on the parent's canvas."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import moderngl
import numpy as np

from ..arrays import Floats
from ..effects.kit.feed import BELOW, Feed
from ..gpu.blur import Patch, blurred, box_to_blur
from ..gpu.canvas import Canvas
from ..gpu.target import NOWHERE, Box
from ..gpu.workspace import Workspace
from ..scene.layer import Layer
from ..scene.units import Size
from .laying import Cut, lay
from .node import Node, Progress
from .snapshot import PRECISE, Replay, Snapshot
from .stance import Stance, is_whole, mapped, moving, scaling, stance_of, uv_from_frame
from .survey import is_crisp, is_filter, is_vector, named
from .tiles import TILE

# Enlarging a layer draws it finer, up to this many samples a side.
LARGEST_SIDE = 16384
MOST_HALVINGS = 8
WIPE_SOFTNESS = 0.12  # of what is wiped

# Gives the feeds of an effect whose frame has this many samples.
Feeds = Callable[[Size], Mapping[str, Feed]]
Build = Callable[[Layer, Workspace, Size, Feeds], Node]


def no_feeds(size: Size) -> Mapping[str, Feed]:
    return {}


class Parent(NamedTuple):
    size: Size  # in output pixels
    samples: Size

    @property
    def samples_from_pixels(self) -> Floats:
        return scaling(self.samples.width / self.size.width, self.samples.height / self.size.height)


class Detail(NamedTuple):
    """The layer, made for one fineness."""

    samples: Size
    picture: Snapshot
    mask: Snapshot | None
    replay: Replay


class Placed:
    """Its times are its parent's."""

    def __init__(self, layer: Layer, parent: Parent, workspace: Workspace, build: Build) -> None:
        self.layer = layer
        self.is_filter = is_filter(layer)
        self.is_crisp = is_crisp(layer)
        self.beneath: Snapshot | None = None  # for a filter, in the parent's frame
        self._parent = parent
        self._workspace = workspace
        self._build = build
        self._details: dict[Size, Detail] = {}
        # Outlines that move by parts of a pixel would turn sharp and soft by turns, unless they are drawn finer.
        fineness = 2 if _leaves_the_grid(layer) and is_vector(layer) else 1
        # A frame asks for these dozens of times, at its own time and the next frame's.
        self.stance = lru_cache(maxsize=2)(partial(stance_of, layer, parent.size))
        self._samples = lru_cache(maxsize=2)(partial(_samples_of, layer, parent, fineness))

    def prepare(self, time: float) -> None:
        self._detail(time).picture.node.prepare(self._own(time))

    def key(self, time: float) -> object:
        detail, own_time = self._detail(time), self._own(time)
        return self.stance(time), detail.picture.key(own_time), detail.mask and detail.mask.key(own_time)

    def fills_parent(self, time: float) -> bool:
        """Whether its frame is its parent's, sample for sample, with nothing cut or faded."""
        width, height = self._parent.size
        as_it_is = self.stance(time) == Stance(width / 2, height / 2, 1, 0, 1, 0)
        same_frame = self.layer.size == self._parent.size and self._detail(time).samples == self._parent.samples
        return as_it_is and same_frame and not self.layer.mask and self.layer.placement.blend == "normal"

    def bounds(self, time: float, room: Box) -> Box:
        """In the parent's samples. `room` is the parent's frame, with any bleed that is being drawn."""
        content = self._run_on(time, self._content(time), room)
        if content.empty:
            return NOWHERE
        box = mapped(self.parent_from_own(time, self._detail(time).samples), content)
        sigma = self._sigma(time)
        return box_to_blur(box, sigma) if sigma else box

    def draw(self, time: float, canvas: Canvas, progress: Progress) -> None:
        """Straight on the canvas, in place of what is there. Only for a layer that `fills_parent`."""
        detail = self._detail(time)
        drawer = detail.picture.node if self.is_crisp else detail.replay
        drawer.draw(self._own(time), canvas, progress)

    def lay(self, time: float, canvas: Canvas, progress: Progress) -> None:
        """Over what is there."""
        region = self.bounds(time, canvas.room).within(canvas.tile)
        if region.empty:
            return
        blend = self.layer.placement.blend
        sigma = self._sigma(time)
        if not sigma:
            self._lay_sharp(time, canvas, region, canvas.room, progress, blend)
            return
        box = box_to_blur(region, sigma)
        if self.layer.size == self._parent.size:  # its edges are the frame's, and stay solid
            box = box.within(canvas.room)
        alone = replace(canvas.on(self._workspace.scratch("alone", box.size, dtype=PRECISE, smooth=True)), tile=box)
        alone.clear()
        self._lay_sharp(time, alone, box, canvas.room, progress, "normal")
        soft = blurred(self._workspace, "entrance", Patch.over(alone.target.texture, box), sigma)
        left, top, width, height = soft.box
        uv_from_pixel = scaling(1 / width, 1 / height) @ moving(-left, -top)
        lay(self._workspace, canvas, region, soft.texture, uv_from_pixel, blend=blend)

    def parent_from_own(self, time: float, samples: Size) -> Floats:
        """A matrix from samples of the layer's frame to those of its parent's."""
        size = self.layer.size
        pixels_from_samples = scaling(size.width / samples.width, size.height / samples.height)
        return self._parent.samples_from_pixels @ self.stance(time).parent_from_own(size) @ pixels_from_samples

    def _lay_sharp(self, time: float, canvas: Canvas, region: Box, room: Box, progress: Progress, blend: str) -> None:
        detail, own_time, stance = self._detail(time), self._own(time), self.stance(time)
        parent_from_own = self.parent_from_own(time, detail.samples)
        own_from_parent = np.linalg.inv(parent_from_own).astype(np.float64)
        content = self._run_on(time, self._content(time), room)
        region = region.within(mapped(parent_from_own, content))
        box = self._box_to_draw(content, needed=mapped(own_from_parent, region).grown(3).within(content))
        if region.empty or box.empty:
            return
        drawn = detail.picture.canvas(own_time, box, progress)
        mask: moderngl.Texture | None = None
        if detail.mask:
            mask = detail.mask.texture(own_time, drawn.tile)
        lay(
            self._workspace,
            canvas,
            region,
            drawn.target.texture,
            uv_from_frame(drawn.tile) @ own_from_parent,
            opacity=stance.opacity,
            cut=self._cut(time, room, content, parent_from_own),
            mask=mask,
            blend=blend,
            replaces=self.is_filter,
        )

    def _cut(self, time: float, room: Box, content: Box, parent_from_own: Floats) -> Cut | None:
        """None where the box's edges are those of whole samples."""
        stance = self.stance(time)
        on_the_grid = is_whole(parent_from_own) and stance.rotate == 0
        if on_the_grid and stance.radius == 0 and stance.wipe == (0, 1):
            return None
        across, down = np.hypot(*parent_from_own[:2, :2])  # the parent's samples for each of its own
        box = self._run_on(time, Box(0, 0, *self._detail(time).samples), room)
        centre_x, centre_y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        upright = scaling(across, down) @ moving(-centre_x, -centre_y)
        half_size = across * box.size.width / 2, down * box.size.height / 2
        if stance.wipe != (0, 1):
            content = self._content(time)  # a wipe is where it would be with no bleed
        softness = WIPE_SOFTNESS * across * content.size.width
        left = across * (content.left - centre_x)
        way = across * content.size.width + softness
        begin, end = stance.wipe
        return Cut(
            upright @ np.linalg.inv(parent_from_own),
            half_size,
            radius=stance.radius * 2 * min(half_size),
            wipe=(left - softness + begin * way, left + end * way, softness),
        )

    def _box_to_draw(self, content: Box, needed: Box) -> Box:
        """All of it where that costs little, so that it need not be drawn again when it only moves."""
        affordable = TILE.width * TILE.height if self.is_crisp else 2 * needed.area
        return content if content.area <= affordable else needed

    def _content(self, time: float) -> Box:
        """The samples of its own that may show, with a clear rim for smooth reads."""
        detail, own_time = self._detail(time), self._own(time)
        content = detail.picture.node.bounds(own_time)
        if detail.mask:
            content = content.within(detail.mask.node.bounds(own_time))
        return NOWHERE if content.empty else content.grown(4).within(Box(0, 0, *detail.samples))

    def _run_on(self, time: float, box: Box, room: Box) -> Box:
        """A box of its own samples, run on into the bleed wherever it reaches both its own edge and its parent's."""
        if room.size == self._parent.samples or box.empty:
            return box
        stance, samples = self.stance(time), self._detail(time).samples
        if stance.rotate % 90 or stance.radius:  # it is a shape on the page, which the trim may cut through
            return box
        own_frame = Box(0, 0, *samples)
        own_from_parent = np.linalg.inv(self.parent_from_own(time, samples)).astype(np.float64)
        # Boxes are whole pixels, so one that is meant to reach an edge may stop short of it.
        slack = self._parent.samples_from_pixels[1, 1]
        edges = mapped(own_from_parent, Box(0, 0, *self._parent.samples).grown(-slack))
        return box.run_on(own_frame, own_frame.run_on(edges, mapped(own_from_parent, room).grown(3)))

    def _sigma(self, time: float) -> float:
        """A filter cannot be lifted off what it redraws, so it only fades."""
        return 0.0 if self.is_filter else self.stance(time).blur * self._parent.samples_from_pixels[1, 1]

    def _own(self, time: float) -> float:
        return max(self.layer.timing.own(time), 0.0)

    def _detail(self, time: float) -> Detail:
        samples = self._samples(time)
        if samples not in self._details:
            # Motion blur may go back and forth between two.
            self._details = dict(list(self._details.items())[-1:])
            self._workspace.drop_parts(lambda name: name == samples or name in self._details)
            with named(self.layer):
                self._details[samples] = self._make_detail(samples)
        return self._details[samples]

    def _make_detail(self, samples: Size) -> Detail:
        layer, workspace = self.layer, self._workspace.part(samples)
        pixel_scale = samples.height / layer.size.height
        node = self._build(layer, workspace.part("picture"), samples, self._feeds if self.is_filter else no_feeds)
        mask = None
        if layer.mask:
            cutter = self._build(layer.mask, workspace.part("mask"), samples, no_feeds)
            mask = Snapshot(cutter, samples, pixel_scale, workspace, "mask")
        picture = Snapshot(node, samples, pixel_scale, workspace, "picture")
        return Detail(samples, picture, mask, Replay(node, workspace))

    def _feeds(self, samples: Size) -> Mapping[str, Feed]:
        return {BELOW: _Beneath(self, samples, self._parent.samples, self._workspace)}


class _Beneath:
    """What lies under a filter, in the filter's own time and box."""

    def __init__(self, filter: Placed, samples: Size, parents_samples: Size, workspace: Workspace) -> None:
        self._filter = filter
        self._samples = samples
        self._parents_frame = Box(0, 0, *parents_samples)
        self._workspace = workspace

    def key(self, time: float) -> object:
        assert self._filter.beneath
        parents_time = self._filter.layer.timing.parents(time)
        return self._filter.beneath.key(parents_time), self._filter.stance(parents_time)

    def texture(self, time: float, box: Box) -> moderngl.Texture:
        assert self._filter.beneath
        parents_time = self._filter.layer.timing.parents(time)
        parent_from_own = self._filter.parent_from_own(parents_time, self._samples)
        room = self._parents_frame
        if not Box(0, 0, *self._samples).holds(box):  # in a print's bleed
            room = room.joined(mapped(parent_from_own, box))
        if np.allclose(parent_from_own, np.eye(3)) and room.holds(box):
            return self._filter.beneath.texture(parents_time, box)
        canvas = Canvas(self._workspace.scratch("beneath", box.size, dtype=PRECISE, smooth=True), self._samples, box)
        under = mapped(parent_from_own, box).grown(2).within(room)
        if under.empty:
            canvas.clear()
        else:
            drawn = self._filter.beneath.canvas(parents_time, under)
            uv_from_pixel = uv_from_frame(drawn.tile) @ parent_from_own
            program = self._workspace.gpu.program("compose/resample.frag")
            canvas.draw(program, source=drawn.target, uv_from_pixel=uv_from_pixel.T)
        return canvas.target.texture


def _samples_of(layer: Layer, parent: Parent, fineness: int, time: float) -> Size:
    """As fine as its largest scale needs, or that halved as often as its present scale allows."""
    scales = layer.placement.track("scale")
    largest = max(*scales.values, 1e-3)
    scale = max(scales.at(max(layer.timing.own(time), 0.0)), 1e-6)
    halvings = min(int(math.log2(max(largest / scale, 1))), MOST_HALVINGS)
    density = fineness * largest / 2**halvings
    width = layer.size.width * parent.samples.width / parent.size.width
    height = layer.size.height * parent.samples.height / parent.size.height
    density = min(density, max(1, LARGEST_SIDE / max(width, height)))
    return Size(max(1, round(width * density)), max(1, round(height * density)))


def _leaves_the_grid(layer: Layer) -> bool:
    placement = layer.placement
    if any(placement.track(name).keys for name in ("x", "y", "scale", "rotate")):
        return True
    manners = {entrance.manner for entrance in (placement.enter, placement.exit) if entrance}
    return (
        bool(manners & {"rise", "zoom"})
        or placement.track("rotate").initial != 0
        or placement.track("scale").initial != 1
    )
