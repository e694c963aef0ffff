"""The values of the keys that style and anchor a layer's box: padding, border, shadow, background, anchor and origin."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self, get_args

from pydantic import PlainValidator, ValidationInfo

from .color import Color
from .css_math import is_numeric, quoted, word_of
from .lengths import HAS_UNIT, Css
from .quantities import in_unit, normalize_text
from .template import is_empty
from .units import Size

if TYPE_CHECKING:
    from .shadows import Shadow

MAX_SHADOWS = 8
BORDER_WIDTHS = {"thin": 1, "medium": 3, "thick": 5}  # in px
OTHER_BORDER_STYLES = ("dotted", "dashed", "double", "groove", "ridge", "inset", "outset")

Anchor = Literal["top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right"]
# Each anchor's point, in fractions of the box.
ANCHORS = {name: (index % 3 / 2, index // 3 / 2) for index, name in enumerate(get_args(Anchor))}


class Sides(NamedTuple):
    """A length in pixels for each side of a box, in CSS's order."""

    top: float = 0
    right: float = 0
    bottom: float = 0
    left: float = 0

    @property
    def sums(self) -> tuple[float, float]:
        """The total width and the total height that the sides take."""
        return self.left + self.right, self.top + self.bottom


class Border(NamedTuple):
    width: int
    color: Color


def padding_in(padding: Css, frame: Size) -> Sides:
    """The padding in pixels. A plain number or a percentage is a fraction of the frame's short side."""
    lengths = [
        token.value * min(frame)
        if token.type == "number" and abs(token.value) < 1
        else padding.pixels(frame, min(frame), token)
        for token in padding.tokens
    ]
    if not 1 <= len(lengths) <= 4 or min(lengths) < 0:
        raise ValueError(f"must be from one to four lengths of at least 0, not {padding.text!r:.60}")
    top, right, bottom = (lengths * 3)[:3]
    return Sides(top, right, bottom, lengths[3] if len(lengths) == 4 else right)


def border_in(border: Css, frame: Size) -> Border | None:
    """The border in pixels. As in a browser, its width is rounded down, but a hairline stays visible."""
    px = border.units(frame)["px"]
    widths, colors = [], []
    for token in border.tokens:
        word = word_of(token)
        if word in ("none", "hidden"):
            return None
        if word in OTHER_BORDER_STYLES:
            raise ValueError(f"{quoted(token)} is not supported. A border is solid")
        if word in BORDER_WIDTHS or is_numeric(token):
            widths.append(BORDER_WIDTHS[word] * px if word else border.pixels(frame, min(frame), token))
        elif word != "solid":
            colors.append(Color.parse(token))
    [width, *more] = widths or [BORDER_WIDTHS["medium"] * px]
    if width == 0:
        return None
    if more or width < 0 or len(colors) != 1:
        raise ValueError(f"must be a width and a colour, such as '2px solid white', not {border.text!r:.60}")
    return Border(max(1, math.floor(width + 1e-6)), colors[0])


def shadows_in(shadow: Css, frame: Size) -> "tuple[Shadow, ...]":
    from .shadows import ShadowList  # help and most presets do not need this parser

    shadows = ShadowList.parse(shadow.text, shadow.units(frame)).shadows
    if any(one.inset for one in shadows):
        raise ValueError("cannot be inset, because it follows the layer's alpha")
    if len(shadows) > MAX_SHADOWS:
        raise ValueError(f"lists {len(shadows)} shadows; the limit is {MAX_SHADOWS}")
    return shadows


@dataclass(frozen=True)
class Pivot:
    """The value of `origin`: a point in fractions of the box, the pointer, or a mix of the two between keyframes."""

    x: float = 0.5
    y: float = 0.5
    pointer: float = 0.0  # the weight of the pointer's position, which is added to x and y

    @classmethod
    def parse(cls, value: Any) -> Self:
        if isinstance(value, cls):
            return value
        parts = list(value) if isinstance(value, list | tuple) else str(value).lower().replace(",", " ").split()
        if parts == ["pointer"]:
            return cls(0, 0, 1)
        words = [word for part in parts for word in str(part).split("-")]
        for order in (words, words[::-1]):
            if point := ANCHORS.get("-".join(word for word in order if word != "center") or "center"):
                return cls(*point)
        numbers = [in_unit(part, "%") for part in parts]
        if len(numbers) != 2 or not all(type(one) in (int, float) and -10 <= one <= 10 for one in numbers):
            raise ValueError(
                f"must be pointer, an anchor such as top-left, or two fractions such as [0.3, 0.6], not {value!r:.60}"
            )
        return cls(*map(float, numbers))

    def blend(self, other: Self, amount: float) -> Self:
        pairs = (self.x, other.x), (self.y, other.y), (self.pointer, other.pointer)
        return type(self)(*(a + (b - a) * amount for a, b in pairs))

    def __str__(self) -> str:
        return "pointer" if self.pointer > 0.5 else f"{self.x:g} {self.y:g}"


def _is_blank(value: Any) -> bool:
    """Whether a value is empty, as it is when an empty variable switches the key off."""
    return value is None or is_empty(value)


def _css_validator(resolve: Callable[[Css, Size], object]) -> PlainValidator:
    def check(value: Any, info: ValidationInfo) -> Css | None:
        return None if _is_blank(value) else Css.checked(value, info, resolve)

    return PlainValidator(check, json_schema_input_type=str)


def _check_padding(value: Any, info: ValidationInfo) -> Css | None:
    if _is_blank(value) or isinstance(value, Css):
        return value or None
    text = " ".join(map(normalize_text, value if isinstance(value, list | tuple) else [value]))
    return Css.checked(HAS_UNIT.sub(r"\1", text), info, padding_in)


def _check_background(value: Any) -> Any:
    if _is_blank(value) or value == "none":
        return None
    from .gradient import CssGradient  # help and most presets do not need this parser

    return CssGradient.parse(value)


Padding = Annotated[Css | None, PlainValidator(_check_padding, json_schema_input_type=float | str | list[float | str])]
BorderCss = Annotated[Css | None, _css_validator(border_in)]
ShadowCss = Annotated[Css | None, _css_validator(shadows_in)]
Background = Annotated[Any, PlainValidator(_check_background, json_schema_input_type=str)]  # a `CssGradient`, or None
PivotValue = Annotated[Pivot, PlainValidator(Pivot.parse, json_schema_input_type=str | list[float | str])]
