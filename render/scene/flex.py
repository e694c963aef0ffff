"""Solves stacks, and boxes that take their size from their content, with Taffy's implementation of CSS flexbox."""

import logging
import math
from contextlib import suppress
from typing import Any

from ..errors import InputError
from .fields import AUTO
from .film import LayerSettings
from .layout import Slot, insets_of, with_aspect
from .lengths import Css, in_pixels
from .units import LARGEST_SIDE, Size

# Importing stretchable would configure the logging of the program that uses lightrender, unless a handler exists.
logging.root.addHandler(_placeholder := logging.NullHandler())
from stretchable import Style, taffylib  # noqa: E402
from stretchable.style import AlignItems, FlexDirection, JustifyContent  # noqa: E402
from stretchable.style.geometry.length import Scale  # noqa: E402

logging.root.removeHandler(_placeholder)

DEFAULT_FONT_SIZE = Css("6vmin")  # of text that has no `font_size`, in a box that takes its size from the text
DEFAULT_MIN_FONT_SHARE = 0.5
SHRINK_STEPS = 5  # of the search for the largest font sizes that fit
TOLERANCE = 0.51  # in pixels
NARROWEST_EMS = 0.01  # text that is wrapped to this width is as wide as its longest word

# stretchable's `Node` keeps every node in one global tree for ever. Its binding, `taffylib`, lets each layout have a
# tree of its own that is freed afterwards, and takes styles as dictionaries. Its measure callbacks leak memory too,
# so a text is a node with one child, whose size is set between passes.
BASE_STYLE = Style().to_dict()
Pair = tuple[float, float]


def _points(value: float) -> dict[str, Any]:
    return {"dim": Scale.POINTS, "value": float(value)}


def _share(value: float) -> dict[str, Any]:
    return {"dim": Scale.PERCENT, "value": float(value)}


UNSET = {"dim": Scale.AUTO, "value": math.nan}


def _pair(values: list[dict[str, Any]]) -> dict[str, Any]:
    return dict(zip(("width", "height"), values, strict=True))


def solve_content(settings: LayerSettings, area: Size, available: Pair, frame: Size) -> Slot:
    """Solves the box of a layer whose size or children depend on its content.

    Fractions count from `area`, and an automatic size may grow up to `available`.
    """
    root = _Item(settings, None, area, frame)
    texts = [item for item in root.walk() if item.font_pixels]
    tree = taffylib.init()
    try:
        taffylib.disable_rounding(tree)
        root.create(tree, available)

        def arrange() -> None:
            taffylib.node_compute_layout(tree, root.node, _pair([_points(side) for side in available]))
            root.read(tree)

        def misfit_at(shrink: float) -> _Item | None:
            """Solves the layout, and returns the text that does not fit, if any.

            The widths are solved first, with each text on one line. Wrapping the texts then gives their heights.
            """
            for text in texts:
                text.shrink = shrink
                text.set_text_size(tree, math.inf)
            if root.hugs[0]:  # the layers inside can be limited to this width only once it is known
                root.set_width(tree, UNSET)
                arrange()
                root.set_width(tree, _points(root.size[0]))
            arrange()
            for text in texts:
                text.set_text_size(tree, text.inner[0])
            arrange()
            return root.misfit(available)

        if misfit_at(1):
            fitting, too_large = min(text.min_font_pixels / text.font_pixels for text in texts), 1.0
            if misfit := misfit_at(fitting):
                misfit.problem = (
                    f"the text does not fit, even at its min_font_size of {misfit.min_font_pixels:.3g} pixels. "
                    "Shorten the text, give it more room, or lower min_font_size"
                )
            else:
                for _ in range(SHRINK_STEPS):
                    middle = (fitting + too_large) / 2
                    fitting, too_large = (fitting, middle) if misfit_at(middle) else (middle, too_large)
                misfit_at(fitting)
        return root.slot((0, 0))
    finally:
        taffylib.free(tree)


def _takes_space(settings: LayerSettings) -> bool:
    """Whether a layer takes up space. A stack with no layers left does not, unless it has its own size or effect."""
    is_wrapper = settings.stack and AUTO in (settings.width, settings.height) and not dict(settings.params)
    return not settings.hidden and (not is_wrapper or bool(settings.shot) or any(map(_takes_space, settings.layer)))


class _Item:
    """A layer as a flex item. Axis 0 is horizontal, and lengths are in output pixels."""

    def __init__(self, settings: LayerSettings, parent: "_Item | None", area: Pair, frame: Size) -> None:
        """`area` is the parent's content box, or an estimate if the layout has yet to find its size."""
        self.settings, self.parent, self._area, self._frame = settings, parent, area, frame
        self.insets = insets_of(settings, frame)
        self.node, self.shrink, self.problem = 0, 1.0, ""
        self.corner: Pair = (0, 0)
        self.size: Pair = (0, 0)
        self._sizes: dict[float | None, Pair] = {}  # of the text, which Taffy asks for many times
        self.sides = settings.width, settings.height
        params = settings.params
        is_text = hasattr(params, "size_in_ems") and not settings.stack
        self.aspect = settings.aspect
        self._natural: Pair | None = None
        if AUTO in self.sides and hasattr(params, "natural_size") and not (self.aspect or settings.stack):
            with suppress(InputError):  # the renderer reports the error, with the name of the layer
                self._natural = params.natural_size()
                self.aspect = self._natural[0] / self._natural[1]
        # A stack that is fitted into its slot afterwards is solved on its own, once its size is known.
        self.is_stack = bool(settings.stack and not (parent and self.aspect))
        self.axis = int(settings.stack == "column")
        has_content = (is_text or self.is_stack) and not self.aspect
        # For each axis, whether the box hugs its content: that is, takes its length from the content.
        # Along the stack, "all of the parent" means nothing if the parent fits its content, so the layer fits its own.
        self.hugs: list[bool] = [
            has_content and (side is AUTO or (side == 1 and parent is not None and parent.hugs[axis]))
            for axis, side in enumerate(self.sides)
        ]
        self.estimate = self._estimated_size()
        self.font_pixels = self.min_font_pixels = 0.0
        if is_text and not parent and not any(self.hugs):  # only `min_font_size` is checked, so the margin stays
            params = params.model_copy(update={"margin": params.margin_share})
        self._params = params
        if is_text and (params.font_size or params.min_font_size or any(self.hugs)):
            height = self.estimate[1] - self.insets.sums[1]
            self.font_pixels = max(in_pixels(params.font_size or DEFAULT_FONT_SIZE, frame, height), 1e-3)
            least = params.min_font_size and in_pixels(params.min_font_size, frame, height)
            if not params.font_size and not any(self.hugs):  # as large as fits, so only the minimum needs checking
                self.font_pixels = least
            self.min_font_pixels = min(least or DEFAULT_MIN_FONT_SHARE * self.font_pixels, self.font_pixels)
        inner = self.estimate[0] - self.insets.sums[0], self.estimate[1] - self.insets.sums[1]
        layers = enumerate(settings.layer if self.is_stack else ())
        self.children = {index: _Item(one, self, inner, frame) for index, one in layers if _takes_space(one)}

    def walk(self) -> "list[_Item]":
        return [self, *(item for child in self.children.values() for item in child.walk())]

    def _estimated_size(self) -> Pair:
        """A first guess at the size, exact for the outermost layer and for units.

        An automatic side counts as the parent's.
        """
        width, height = (
            whole if side is AUTO else in_pixels(side, self._frame, whole)
            for side, whole in zip(self.sides, self._area, strict=True)
        )
        if self._natural and self.sides == (AUTO, AUTO):
            width = min(width, self._natural[0] + self.insets.sums[0])
        if not self.aspect:
            return width, height
        # A picture's own ratio holds inside the padding, and `aspect` holds for the whole box.
        across, down = self.insets.sums if self._natural else (0, 0)
        width, height = with_aspect(self.settings, self.aspect, max(width - across, 1), max(height - down, 1))
        self.aspect = (width + across) / (height + down)
        return width + across, height + down

    def create(self, tree: int, available: Pair) -> None:
        settings = self.settings
        gap = _points(in_pixels(settings.gap, self._frame, min(self._frame)))
        style = BASE_STYLE | {
            "padding": {side: _points(value) for side, value in self.insets._asdict().items()},
            "min_size": _pair([_points(0)] * 2),
            "flex_direction": FlexDirection.COLUMN if self.axis else FlexDirection.ROW,
            "gap": _pair([gap, gap]),
            "align_items": AlignItems[settings.align_items.upper()],
            "justify_content": JustifyContent[settings.justify.upper().replace("-", "_")],
        }
        if self.parent:
            style |= self._style_in(self.parent)
        else:
            style["size"] = _pair([UNSET if self.hugs[axis] else _points(self.estimate[axis]) for axis in (0, 1)])
            style["max_size"] = _pair([_points(available[0]) if self.hugs[0] else UNSET, UNSET])
        self._style = style
        self.node = taffylib.node_create(tree, style)
        if self.font_pixels:
            self._text_node = taffylib.node_create(tree, BASE_STYLE)
            taffylib.node_add_child(tree, self.node, self._text_node)
        for child in self.children.values():
            child.create(tree, available)
            taffylib.node_add_child(tree, self.node, child.node)

    def _style_in(self, parent: "_Item") -> dict[str, Any]:
        main, cross = parent.axis, 1 - parent.axis
        is_free = [side is AUTO or side == 1 for side in self.sides]
        sizes = [
            UNSET
            if is_free[axis]
            else _points(self.estimate[axis])
            if isinstance(side, Css) or parent.hugs[axis]
            else _share(side)  # type: ignore[arg-type]
            for axis, side in enumerate(self.sides)
        ]
        style: dict[str, Any] = {"flex_shrink": 0.0}
        takes_the_rest = {"flex_grow": 1.0, "flex_basis": UNSET if parent.hugs[main] else _points(0)}
        if not self.aspect:
            if is_free[cross] and not (self.hugs[cross] and self.sides[cross] is AUTO):
                style["align_self"] = AlignItems.STRETCH
            if self.hugs[0]:
                style["max_size"] = _pair([_share(1), UNSET])
            if self.hugs[main]:
                style["flex_shrink"] = float(main == 0)  # in a row, text wraps to make room
            elif is_free[main]:
                style |= takes_the_rest
            elif not isinstance(self.sides[main], Css):
                # Fractions make room for the gaps. They do not make room for text, which shrinks instead.
                style["flex_shrink"] = float(not any(child.hugs[main] for child in parent.children.values()))
        elif self.sides[main] == 1 and is_free[cross] and not parent.hugs[main]:
            style |= takes_the_rest | {"align_self": AlignItems.STRETCH}  # `slot` fits the box into that space
        elif Scale.PERCENT in (size["dim"] for size in sizes) and any(is_free):
            style["aspect_ratio"] = self.aspect
        elif self.sides[cross] == 1 and is_free[main] and not parent.hugs[cross]:
            sizes[cross], style["aspect_ratio"] = _share(1), self.aspect
        else:
            sizes = [_points(side) for side in self.estimate]
        return style | {"size": _pair(sizes)}

    def set_width(self, tree: int, width: dict[str, Any]) -> None:
        self._style["size"]["width"] = width
        taffylib.node_set_style(tree, self.node, self._style)

    def set_text_size(self, tree: int, width: float) -> None:
        """Gives Taffy the text's size: the width of one line, and the height that it has when it is wrapped at `width`."""
        font = self._font_now
        size = math.ceil(self._text_at(math.inf, font)[1]), self._text_at(width, font)[2]
        style = {"size": _pair([_points(side) for side in size]), "min_size": _pair([_points(0)] * 2)}
        taffylib.node_set_style(tree, self._text_node, BASE_STYLE | style)
        if self.hugs[0] and self.parent and self.parent.axis == 0:  # a row cannot squeeze it below its longest word
            longest_word = math.ceil(self._size_in_ems(NARROWEST_EMS)[0] * font)
            self._style["min_size"]["width"] = _points(longest_word + self.insets.sums[0])
            taffylib.node_set_style(tree, self.node, self._style)

    @property
    def _font_now(self) -> float:
        return max(self.shrink * self.font_pixels, self.min_font_pixels)

    def _text_at(self, width: float, font: float) -> tuple[float, float, float]:
        """The font size, width and height of the text wrapped at `width`. The font shrinks if one word is wider than that."""
        limit = max(width / font, NARROWEST_EMS)
        ems = self._size_in_ems(None)
        if ems[0] > limit:
            ems = self._size_in_ems(limit)
        if ems[0] > limit + TOLERANCE / font:
            font *= limit / ems[0]
            ems = self._size_in_ems(ems[0] * 1.001)
        return font, ems[0] * font, ems[1] * font

    def _size_in_ems(self, width: float | None) -> Pair:
        if width not in self._sizes:
            self._sizes[width] = 0, 0
            with suppress(InputError):  # the renderer reports the error, with the name of the layer
                self._sizes[width] = self._params.size_in_ems(width)
        return self._sizes[width]

    def read(self, tree: int) -> None:
        layout = taffylib.PyLayout()
        taffylib.node_get_layout(tree, self.node, layout)
        self.corner, self.size = (layout.x, layout.y), (layout.width, layout.height)
        for child in self.children.values():
            child.read(tree)

    @property
    def inner(self) -> Pair:
        """The size inside the border and the padding."""
        width, height = self._fitted
        return width - self.insets.sums[0], height - self.insets.sums[1]

    @property
    def _fitted(self) -> Pair:
        width, height = self.size
        return (min(width, height * self.aspect), min(height, width / self.aspect)) if self.aspect else self.size

    def misfit(self, available: Pair) -> "_Item | None":
        """The text to blame, if some text does not fit its box or makes this layer overflow `available`."""
        texts = [item for item in self.walk() if item.font_pixels]
        if self.font_pixels:
            # In a box whose height is given, the effect shrinks its own text, and the other texts keep their size.
            font, _, height = self._text_at(self.inner[0], self._font_now if self.hugs[1] else self.min_font_pixels)
            if font < 0.999 * self.min_font_pixels or height > self.inner[1] + TOLERANCE:
                return self
        overflows = any(self.hugs[axis] and self.size[axis] > available[axis] + TOLERANCE for axis in (0, 1))
        for child in self.children.values():
            if misfit := child.misfit(self.inner):
                return misfit
            start = (self.insets.left, self.insets.top)[self.axis]
            before = child.corner[self.axis] - start
            overflows |= min(before, self.inner[self.axis] - before - child.size[self.axis]) < -TOLERANCE
        return max(texts, key=lambda text: text.size[0] * text.size[1]) if overflows and texts else None

    def slot(self, parent_corner: Pair) -> Slot:
        """The solved box. As in a browser, edges are rounded within the outermost box, so that errors do not add up."""
        corner, size = [], []
        for axis, side in enumerate(self._fitted):
            across = self.parent.settings.align_items if self.parent and axis != self.parent.axis else "center"
            spare = (self.size[axis] - side) * {"start": 0, "end": 1}.get(across, 0.5)
            corner.append(parent_corner[axis] + self.corner[axis] + spare)
            exact = side if self.aspect else _snap(corner[axis] + side) - _snap(corner[axis])
            size.append(min(max(1, _snap(exact)), 4 * LARGEST_SIDE))
        left, top = (_snap(own) - _snap(outer) for own, outer in zip(corner, parent_corner, strict=True))
        is_measured = self.font_pixels and ((self.parent and self._params.font_size) or any(self.hugs))
        return Slot(
            Size(*size),
            (left, top) if self.parent else None,
            self._text_at(self.inner[0], self._font_now)[0] if is_measured else None,
            {index: child.slot((corner[0], corner[1])) for index, child in self.children.items()},
            self.problem,
            self.min_font_pixels,
        )


def _snap(position: float) -> int:
    return math.floor(position + 0.5)
