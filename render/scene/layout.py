"""Sizes a layer's box and places it in its parent. Boxes that depend on their content are solved in `flex.py`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from .box_style import ANCHORS, Border, Sides, border_in, padding_in, shadows_in
from .fields import AUTO
from .film import LayerSettings
from .formula import Formula
from .lengths import Css, in_pixels
from .units import LARGEST_SIDE, Size

if TYPE_CHECKING:
    from .shadows import Shadow


class Slot(NamedTuple):
    """The solved box of a layer, in output pixels."""

    size: Size
    corner: tuple[int, int] | None = None  # the top left in the parent, if the parent is a stack
    font_pixels: float | None = None  # of text that was measured
    children: Mapping[int, "Slot"] = {}  # by the index in a stack's `layer` list
    problem: str = ""  # why the layer's text does not fit
    min_font_pixels: float = 0.0  # the size to which measured text was allowed to shrink


class Placement(NamedTuple):
    """How a layer lies in its parent, and how its box is styled. Lengths are in output pixels.

    The centre of the box is at `offset + (x, y) * reference`. The default is a plain box as large as its parent.
    """

    reference: Size | None = None
    offset: tuple[float, float] = (0.0, 0.0)
    in_stack: bool = False
    insets: Sides = Sides()  # the border and the padding, in whole pixels
    border: Border | None = None
    shadows: "tuple[Shadow, ...]" = ()
    overflow: int = 0  # the layer's size includes this margin around its box, for children that reach outside it
    problem: str = ""

    def content_size(self, size: Size) -> Size:
        across, down = self.insets.sums
        return Size(max(1, round(size.width - across)), max(1, round(size.height - down)))


def insets_of(settings: LayerSettings, frame: Size) -> Sides:
    border = settings.border and border_in(settings.border, frame)
    padding = padding_in(settings.padding, frame) if settings.padding else Sides()
    return Sides(*(side + (border.width if border else 0) for side in padding))


def with_aspect(settings: LayerSettings, aspect: float, width: float, height: float) -> tuple[float, float]:
    """A side that is auto or 1 follows the other. Otherwise the box is the largest that fits in both sides."""
    # The side with the higher rank gives way: auto ranks above 1, and 1 above any other length.
    free_width, free_height = (2 if side is AUTO else side == 1 for side in (settings.width, settings.height))
    if free_width > free_height:
        return height * aspect, height
    if free_height > free_width:
        return width, width / aspect
    return min(width, height * aspect), min(height, width / aspect)


def solve(settings: LayerSettings, area: Size, frame: Size) -> Slot:
    """The box of a layer that is not in a stack. `area` is the size of its parent, without border and padding."""
    sides = settings.width, settings.height
    if settings.stack or AUTO in sides or getattr(settings.params, "min_font_size", None):
        from .flex import solve_content  # the layout engine is slow to import

        return solve_content(
            settings, area, (_max_length(settings, 0, area, frame), _max_length(settings, 1, area, frame)), frame
        )
    width, height = (in_pixels(side, frame, whole) for side, whole in zip(sides, area, strict=True))  # type: ignore[arg-type]
    if settings.aspect:
        width, height = with_aspect(settings, settings.aspect, width, height)
    return Slot(Size(max(1, round(width)), max(1, round(height))))


def _max_length(settings: LayerSettings, axis: int, area: Size, frame: Size) -> float:
    """How long a box can grow from its anchor before it leaves its parent. Content that only scrolls past has no limit."""
    name, anchor, side = "xy"[axis], ANCHORS[settings.anchor][axis], area[axis]
    values = [
        getattr(settings, name),
        *(keyframe.pose[name] for keyframe in settings.keyframe if name in keyframe.pose),
    ]
    limits = []
    for value in values:
        position = in_pixels(value, frame, side) if isinstance(value, int | float | Css) else side * anchor
        shares = (position, anchor), (side - position, 1 - anchor)
        limit = min(distance / share for distance, share in shares if share)
        if limit > 0 and 0 <= position <= side:
            limits.append(limit)
    return max(limits, default=LARGEST_SIDE)


@dataclass(frozen=True)
class _AsFraction:
    """Converts a length, or the lengths that a formula gives. Unlike a closure, it keeps equal layers equal."""

    frame: Size
    reference: int  # the pixels in 100%
    start: float

    def __call__(self, value: Any) -> Any:
        if isinstance(value, Formula):
            return value.then(self)
        return (
            self.start + value.pixels(self.frame, self.reference) / self.reference if isinstance(value, Css) else value
        )


def place(
    settings: LayerSettings, slot: Slot, area: Size, insets: Sides, frame: Size
) -> tuple[LayerSettings, Placement]:
    """Returns the settings with plain numbers in place of lengths, and the placement. `insets` are the parent's."""
    size = slot.size
    if slot.corner:  # x and y move the layer from its slot, and 0.5 leaves it there
        offset = [corner + (side - whole) / 2 for corner, side, whole in zip(slot.corner, size, area, strict=True)]
    else:
        starts = zip((insets.left, insets.top), ANCHORS[settings.anchor], size, strict=True)
        offset = [start + (0.5 - anchor) * side for start, anchor, side in starts]
    placement = Placement(
        area,
        (offset[0], offset[1]),
        in_stack=slot.corner is not None,
        insets=Sides(*map(round, insets_of(settings, frame))),
        border=border_in(settings.border, frame) if settings.border else None,
        shadows=shadows_in(settings.shadow, frame) if settings.shadow else (),
        problem=slot.problem,
    )

    def as_fractions(values: Any) -> dict[str, Any]:
        rest = 0.5 if slot.corner else 0
        references = {"x": (area.width, rest), "y": (area.height, rest), "radius": (min(size), 0)}
        return {
            name: _AsFraction(frame, reference, start)(value)
            for name, (reference, start) in references.items()
            if isinstance(value := getattr(values, name), Css | Formula)
        }

    changes = as_fractions(settings)
    if any(map(as_fractions, settings.keyframe)):
        changes["keyframe"] = tuple(one.model_copy(update=as_fractions(one)) for one in settings.keyframe)
    height = size.height if settings.stack else placement.content_size(size).height
    params = settings.params
    lengths = {name: value.pixels(frame, height) / height for name, value in params if isinstance(value, Css)}
    if slot.font_pixels:
        lengths |= {"font_size": slot.font_pixels / height, "margin": params.margin or 0}
        lengths["min_font_size"] = slot.min_font_pixels / height
    if lengths:
        changes["params"] = params.model_copy(update=lengths)
    return settings.model_copy(update=changes) if changes else settings, placement
