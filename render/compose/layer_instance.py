"""One layer inside its parent. The layer is drawn in its own time and box, and then composited onto the parent's canvas."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import moderngl
import numpy as np

from ..arrays import Floats
from ..effects.kit.feed import BELOW, Feed
from ..gpu.blur import Patch, blurred, box_to_blur
from ..gpu.canvas import Canvas
from ..gpu.recorder import recorded_frame, recorder_of
from ..gpu.target import NOWHERE, Box
from ..gpu.workspace import Workspace
from ..scene.layer import Layer
from ..scene.units import Size
from .composite import ClipShape, composite
from .filter_input import FilterInput
from .node import BuildNode, Progress, no_feeds, no_progress
from .resolution import Resolutions
from .snapshot import PRECISE, ReplayCache, Snapshot
from .traits import is_crisp, is_filter
from .transform import (
    Transform,
    bounding_box,
    is_integral,
    scaling,
    signals_in_pixels,
    transform_at,
    translation,
    uv_from_frame,
)
from .validation import errors_named

if TYPE_CHECKING:
    from ..scene.shadows import Shadow

WIPE_SOFTNESS = 0.12  # as a fraction of the width that is wiped
# A crisp layer is cached whole, so that moving it needs no redraw, if it is no larger than both of these.
MAX_CACHED_PARENT_AREAS, MAX_CACHED_SAMPLES = 5, 4096 * 2304


class ParentFrame(NamedTuple):
    size: Size  # in output pixels
    samples: Size

    @property
    def samples_from_pixels(self) -> Floats:
        return scaling(self.samples.width / self.size.width, self.samples.height / self.size.height)


class _Nodes(NamedTuple):
    """The nodes that draw a layer at one resolution."""

    samples: Size
    picture: Snapshot
    mask: Snapshot | None
    replay: ReplayCache


class LayerInstance:
    """The GPU side of a layer. The methods take times in the parent's time, and boxes in the parent's samples."""

    def __init__(self, layer: Layer, parent: ParentFrame, workspace: Workspace, build: BuildNode) -> None:
        self.layer = layer
        self.is_filter = is_filter(layer)
        self.is_crisp = is_crisp(layer)
        self.backdrop: Snapshot | None = None  # for a filter: the layers beneath it, in the parent's frame
        self._parent = parent
        self._workspace = workspace
        self._build = build
        self._nodes_by_size: dict[Size, _Nodes] = {}
        self._blurred_shadows: dict[int, tuple[object, Patch]] = {}  # each with its cache key
        # Each frame asks for these dozens of times, at its own time and at the next frame's.
        signals = signals_in_pixels(layer, parent.size)
        self.transform = lru_cache(maxsize=2)(partial(transform_at, layer, signals, parent.size))
        self._samples = lru_cache(maxsize=2)(Resolutions(layer, *parent).at)

    def prepare(self, time: float) -> None:
        self._nodes(time).picture.node.prepare(self._own_time(time))

    def key(self, time: float) -> tuple[object, ...]:
        nodes, own_time = self._nodes(time), self._own_time(time)
        return self.transform(time), nodes.picture.key(own_time), nodes.mask and nodes.mask.key(own_time)

    def fills_parent(self, time: float) -> bool:
        """Whether the layer's frame matches its parent's sample for sample, with nothing clipped, faded or blended."""
        width, height = self._parent.size
        is_identity = self.transform(time) == Transform(width / 2, height / 2)
        same_frame = self.layer.size == self._parent.size and self._samples(time) == self._parent.samples
        is_styled = self.layer.mask or self.layer.placement.border or self.layer.placement.shadows
        return is_identity and same_frame and not is_styled and self.layer.settings.blend == "normal"

    def bounds(self, time: float, extent: Box) -> Box:
        """The samples that the layer may change. `extent` is the parent's frame, with any bleed that is being drawn."""
        content = self._into_bleed(time, self._content(time), extent)
        if content.empty:
            return NOWHERE
        for shadow in self._shadows(time):
            if not (shaded := self._shadow_box(time, shadow)).empty:
                content = content.joined(bounding_box(translation(shadow.x, shadow.y), shaded))
        box = bounding_box(self.parent_from_own(time, self._samples(time)), content)
        sigma = self._blur_sigma(time)
        return box_to_blur(box, sigma) if sigma else box

    def draw(self, time: float, canvas: Canvas, progress: Progress) -> None:
        """Draws the layer directly on the canvas, replacing its contents. Only for a layer that `fills_parent`."""
        nodes = self._nodes(time)
        source = nodes.picture.node if self.is_crisp else nodes.replay
        source.draw(self._own_time(time), canvas, progress)

    def composite(self, time: float, canvas: Canvas, progress: Progress) -> None:
        """Draws the layer over the canvas's contents."""
        region = self.bounds(time, canvas.bounds).within(canvas.tile)
        if region.empty:
            return
        blend, opacity = self.layer.settings.blend, self.transform(time).opacity
        sigma = self._blur_sigma(time)
        # A layer and its shadows are faded and blended as one picture, so that the shadows do not show through it.
        needs_grouping = (
            bool(self.layer.placement.shadows) and (opacity < 1 or blend != "normal") and not self.is_filter
        )
        if not (sigma or needs_grouping):
            self._composite_sharp(time, canvas, region, canvas.bounds, progress, blend, opacity)
            return
        box = box_to_blur(region, sigma)
        if self.layer.size == self._parent.size:  # the layer's edges are the frame's edges, which must stay solid
            box = box.within(canvas.bounds)
        alone = replace(canvas.on(self._workspace.scratch("alone", box.size, dtype=PRECISE, smooth=True)), tile=box)
        alone.clear()
        self._composite_sharp(time, alone, box, canvas.bounds, progress, "normal", 1.0)
        patch = Patch.over(alone.target.texture, box)
        if sigma:
            patch = blurred(self._workspace, "entrance", patch, sigma)
        uv_from_pixel = _uv_from_frame_of(patch)
        composite(
            self._workspace, canvas, region, patch.texture, uv_from_pixel, opacity=opacity, blend=blend, is_blurred=True
        )

    def parent_from_own(self, time: float, samples: Size) -> Floats:
        """The matrix from the layer's frame, drawn with this many samples, to its parent's samples."""
        size = self.layer.size
        pixels_from_samples = scaling(size.width / samples.width, size.height / samples.height)
        return self._parent.samples_from_pixels @ self.transform(time).parent_from_own(size) @ pixels_from_samples

    def _composite_sharp(
        self, time: float, canvas: Canvas, region: Box, extent: Box, progress: Progress, blend: str, opacity: float
    ) -> None:
        for index in reversed(range(len(self.layer.placement.shadows))):
            self._composite_shadow(index, time, canvas, region, opacity)
        matrix = self.parent_from_own(time, self._samples(time))
        settings: dict[str, Any] = {"opacity": opacity, "blend": blend, "replaces": self.is_filter}
        self._composite_picture(time, canvas, region, extent, progress, matrix, **settings)

    def _composite_shadow(self, index: int, time: float, canvas: Canvas, region: Box, opacity: float) -> None:
        """Draws one of the layer's shadows.

        It is blurred in the layer's own frame, so it turns with the layer, and moving it needs no new blur.
        """
        shadow = self._shadows(time)[index]
        samples = self._samples(time)
        parent_from_shadow = self.parent_from_own(time, samples) @ translation(shadow.x, shadow.y)
        shadow_from_parent = np.linalg.inv(parent_from_shadow).astype(np.float64)
        whole = self._shadow_box(time, shadow)
        region = region.within(bounding_box(parent_from_shadow, whole))
        needed = box_to_blur(bounding_box(shadow_from_parent, region), shadow.blur / 2).within(whole)
        if region.empty or needed.empty:
            return
        box, transform = self._box_to_draw(whole, needed), self.transform(time)
        frame_number = recorded_frame(self._workspace.gpu.context)
        key = self.key(time)[1:], samples, transform.radius, transform.wipe, box, frame_number
        if self._blurred_shadows.get(index, (None,))[0] != key:
            name = f"shadow {index}"
            target = self._workspace.scratch(name, box.size, dtype=PRECISE, smooth=True)
            silhouette = Canvas(target, samples, box)
            silhouette.clear()
            matrix, no_bleed = _spreading(samples, shadow.spread), Box(0, 0, *self._parent.samples)
            self._composite_picture(time, silhouette, box, no_bleed, no_progress, matrix, shadow.spread)
            patch = Patch.over(target.texture, box)
            soft = blurred(self._workspace, name, patch, shadow.blur / 2) if shadow.blur else patch
            self._blurred_shadows[index] = key, soft
        soft = self._blurred_shadows[index][1]
        composite(
            self._workspace,
            canvas,
            region,
            soft.texture,
            _uv_from_frame_of(soft) @ shadow_from_parent,
            opacity=opacity,
            is_blurred=True,
            tint=shadow.color.premultiplied,
        )

    def _shadows(self, time: float) -> "list[Shadow]":
        """The layer's shadows, with their lengths converted to the layer's own samples."""
        density = self._samples(time).height / self.layer.size.height
        return [shadow.scaled(density) for shadow in self.layer.placement.shadows]

    def _shadow_box(self, time: float, shadow: "Shadow") -> Box:
        """The samples that a shadow covers, before its offset."""
        samples, content = self._samples(time), self._content(time)
        if content.empty or min(samples) + 2 * shadow.spread <= 0:
            return NOWHERE
        return box_to_blur(bounding_box(_spreading(samples, shadow.spread), content), shadow.blur / 2)

    def _composite_picture(
        self,
        time: float,
        canvas: Canvas,
        region: Box,
        extent: Box,
        progress: Progress,
        parent_from_own: Floats,
        spread: float = 0,
        **settings: Any,
    ) -> None:
        """Composites a picture of the layer, or of its shadow, onto the canvas.

        `settings` are those of `composite`. For a shadow, `parent_from_own` grows the box by `spread` on each side.
        """
        nodes, own_time = self._nodes(time), self._own_time(time)
        own_from_parent = np.linalg.inv(parent_from_own).astype(np.float64)
        content = self._into_bleed(time, self._content(time), extent)
        region = region.within(bounding_box(parent_from_own, content))
        box = self._box_to_draw(content, needed=bounding_box(own_from_parent, region).grown(3).within(content))
        if region.empty or box.empty:
            return
        drawn = nodes.picture.canvas(own_time, box, progress)
        mask: moderngl.Texture | None = None
        if nodes.mask:
            mask = nodes.mask.texture(own_time, drawn.tile)
        composite(
            self._workspace,
            canvas,
            region,
            drawn.target.texture,
            uv_from_frame(drawn.tile) @ own_from_parent,
            clip=self._clip_shape(time, extent, content, parent_from_own, spread),
            mask=mask,
            **settings,
        )

    def _clip_shape(
        self, time: float, extent: Box, content: Box, parent_from_own: Floats, spread: float
    ) -> ClipShape | None:
        """The shape that clips the layer, or None if its box is a plain rectangle of whole samples."""
        transform, border = self.transform(time), self.layer.placement.border
        is_plain = transform.rotate == transform.radius == 0 and transform.wipe == (0, 1) and not border
        if is_plain and is_integral(parent_from_own):
            return None
        across, down = np.hypot(*parent_from_own[:2, :2])  # parent samples for each sample of the layer
        box = self._into_bleed(time, Box(0, 0, *self._samples(time)), extent)
        centre_x, centre_y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        box_from_own = scaling(across, down) @ translation(-centre_x, -centre_y)
        half_size = across * box.size.width / 2, down * box.size.height / 2
        if transform.wipe != (0, 1):
            content = self._content(time)  # a bleed must not move the edge of a wipe
        softness = WIPE_SOFTNESS * across * content.size.width
        left = across * (content.left - centre_x)
        distance = across * content.size.width + softness
        begin, end = transform.wipe
        shape = ClipShape(
            box_from_own @ np.linalg.inv(parent_from_own),
            half_size,
            radius=max(transform.radius * 2 * (min(half_size) - spread) + spread, 0) if transform.radius else 0,
            wipe=(left - softness + begin * distance, left + end * distance, softness),
        )
        if not border:
            return shape
        width = border.width * down * self._samples(time).height / self.layer.size.height
        return shape._replace(border_width=width, border_color=border.color.premultiplied)

    def _box_to_draw(self, content: Box, needed: Box) -> Box:
        """The part of the layer to draw: all of it if that is cheap, so that a move needs no redraw, or else the needed part."""
        affordable = 2 * needed.area
        if self.is_crisp:
            parent_area = Box(0, 0, *self._parent.samples).area
            affordable = max(affordable, min(MAX_CACHED_PARENT_AREAS * parent_area, MAX_CACHED_SAMPLES))
        if content.area <= affordable:
            return content
        if recorder_of(self._workspace.gpu.context):
            # A live scene stores every different box, so the box changes only in coarse steps as the layer moves.
            step = 2 ** max(max(needed.size).bit_length() - 2, 1)
            left, top, right, bottom = (edge / step for edge in needed)
            return Box(*(step * edge for edge in Box.around(left, top, right, bottom))).within(content)
        return needed

    def _content(self, time: float) -> Box:
        """The layer's own samples that may be visible, with a transparent border for filtered reads."""
        nodes, own_time = self._nodes(time), self._own_time(time)
        content = Box(0, 0, *nodes.samples) if self.layer.placement.border else nodes.picture.node.bounds(own_time)
        if nodes.mask:
            content = content.within(nodes.mask.node.bounds(own_time))
        return NOWHERE if content.empty else content.grown(4).within(Box(0, 0, *nodes.samples))

    def _into_bleed(self, time: float, box: Box, extent: Box) -> Box:
        """Extends a box into the bleed (the margin that a printer trims off), on each side that touches the parent's edge."""
        if extent.size == self._parent.samples or box.empty:
            return box
        transform, samples = self.transform(time), self._samples(time)
        # A tilted, rounded or bordered box keeps its shape, and the trim cuts it.
        if transform.rotate % 90 or transform.radius or self.layer.placement.border:
            return box
        own_frame = Box(0, 0, *samples)
        own_from_parent = np.linalg.inv(self.parent_from_own(time, samples)).astype(np.float64)
        # Boxes are rounded to whole pixels, so one that is meant to reach an edge may stop a pixel short of it.
        slack = self._parent.samples_from_pixels[1, 1]
        edges = bounding_box(own_from_parent, Box(0, 0, *self._parent.samples).grown(-slack))
        return box.extended(own_frame, own_frame.extended(edges, bounding_box(own_from_parent, extent).grown(3)))

    def _blur_sigma(self, time: float) -> float:
        """The blur of an entrance or exit. A filter only fades, because it cannot be blurred apart from its backdrop."""
        return 0.0 if self.is_filter else self.transform(time).blur * self._parent.samples_from_pixels[1, 1]

    def _own_time(self, time: float) -> float:
        return max(self.layer.timing.own_time(time), 0.0)

    def _nodes(self, time: float) -> _Nodes:
        samples = self._samples(time)
        if samples not in self._nodes_by_size:
            # The previous resolution is kept too, because motion blur may go back and forth between two.
            self._nodes_by_size = dict(list(self._nodes_by_size.items())[-1:])
            self._workspace.drop_parts(lambda name: name == samples or name in self._nodes_by_size)
            with errors_named(self.layer):
                self._nodes_by_size[samples] = self._build_nodes(samples)
        return self._nodes_by_size[samples]

    def _build_nodes(self, samples: Size) -> _Nodes:
        layer, workspace = self.layer, self._workspace.part(samples)
        pixel_scale = samples.height / layer.size.height
        node = self._build(layer, workspace.part("picture"), samples, self._feeds if self.is_filter else no_feeds)
        mask = None
        if layer.mask:
            mask_node = self._build(layer.mask, workspace.part("mask"), samples, no_feeds)
            mask = Snapshot(mask_node, samples, pixel_scale, workspace, "mask")
        picture = Snapshot(node, samples, pixel_scale, workspace, "picture")
        return _Nodes(samples, picture, mask, ReplayCache(node, workspace))

    def _feeds(self, samples: Size) -> Mapping[str, Feed]:
        assert self.backdrop
        parent_from_own = partial(self.parent_from_own, samples=samples)
        return {BELOW: FilterInput(self.backdrop, self.layer.timing, parent_from_own, samples, self._workspace)}


def _uv_from_frame_of(patch: Patch) -> Floats:
    left, top, width, height = patch.box
    return scaling(1 / width, 1 / height) @ translation(-left, -top)


def _spreading(size: Size, spread: float) -> Floats:
    """The matrix that stretches a box of this size by `spread` on each side."""
    return translation(-spread, -spread) @ scaling(1 + 2 * spread / size.width, 1 + 2 * spread / size.height)
