"""A CSS colour or gradient, as pasted from a stylesheet."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import tinycss2
from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from ...scene.color import Color
from ...scene.color_spaces import SPACES
from ...scene.css_color import is_legacy
from ...scene.css_math import significant, split_at_commas, word_of
from ...scene.signal import blend

Token = Any  # one of tinycss2's nodes

MOST_CHARACTERS, MOST_STOPS, LARGEST_NUMBER = 10_000, 256, 1e6
KINDS = ("linear-gradient", "radial-gradient", "repeating-linear-gradient", "repeating-radial-gradient")
DEGREES_A_UNIT = {"deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}
SIDES = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}
EXTENTS = ("closest-side", "closest-corner", "farthest-side", "farthest-corner")


class Length(NamedTuple):
    share: float = 0.0
    pixels: float = 0.0

    def of(self, whole: float) -> float:
        return self.share * whole + self.pixels

    def blend(self, other: "Length", amount: float) -> "Length":
        return Length(*(a + (b - a) * amount for a, b in zip(self, other, strict=True)))


class Stop(NamedTuple):
    color: Color | None  # None for a hint: the place where its neighbours are mixed evenly
    place: Length | None

    def blend(self, other: "Stop", amount: float) -> "Stop":
        return Stop(blend(self.color, other.color, amount), blend(self.place, other.place, amount))


MIDDLE = Length(0.5)


@dataclass(frozen=True)
class Paint:
    """A plain colour is a gradient with one stop."""

    stops: tuple[Stop, ...]
    radial: bool = False
    repeating: bool = False
    space: str = "srgb"
    angle: float = 180.0  # degrees clockwise from upwards
    corner: tuple[int, int] | None = None  # that it runs to, in place of an angle
    circle: bool = False
    extent: str = "farthest-corner"
    radii: tuple[Length, ...] = ()  # in place of an extent
    centre: tuple[Length, Length] = (MIDDLE, MIDDLE)

    @classmethod
    def parse(cls, css: Any) -> "Paint":
        if isinstance(css, Paint):
            return css
        if not isinstance(css, str) or "gradient(" not in css.lower():
            return cls((Stop(Color.parse(css), None),))
        if len(css) > MOST_CHARACTERS:
            raise ValueError(f"has {len(css)} characters; the limit is {MOST_CHARACTERS}")
        tokens = [token for token in significant(tinycss2.parse_component_value_list(css)) if token != ";"]
        if len(tokens) > 2 and word_of(tokens[0]) in ("background", "background-image") and tokens[1] == ":":
            tokens = tokens[2:]
        if len(tokens) != 1 or tokens[0].type != "function" or tokens[0].lower_name not in KINDS:
            raise ValueError("must be one linear-gradient() or radial-gradient(). For several, give each a layer")
        try:
            return _gradient(tokens[0])
        except RecursionError:
            raise ValueError("has brackets nested too deeply") from None

    def blend(self, other: Self, amount: float) -> Self:
        """Gradients of one kind with as many stops blend, and a plain colour with any. Others change at their key."""
        if len(self.stops) == 1 < len(other.stops):
            return other.blend(self, 1 - amount)
        if len(other.stops) == 1:
            other = replace(self, stops=tuple(stop._replace(color=other.stops[0].color) for stop in self.stops))
        if self.radial != other.radial or len(self.stops) != len(other.stops):
            return self
        moving = ("stops", "angle", "radii", "centre")
        return replace(self, **{name: blend(getattr(self, name), getattr(other, name), amount) for name in moving})

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls.parse, json_schema_input_schema=core_schema.str_schema()
        )


def _gradient(function: Token) -> Paint:
    parts = split_at_commas(function.arguments)
    if not all(parts):
        raise ValueError("has an empty part. Look for a stray comma")
    opening = parts.pop(0) if _is_opening(parts[0]) else []
    stops = tuple(stop for part in parts for stop in _stops(part))
    if not 2 <= len(stops) <= MOST_STOPS:
        raise ValueError(f"needs from 2 to {MOST_STOPS} colours")
    hints = [index for index, stop in enumerate(stops) if stop.color is None]
    if any(index in (0, len(stops) - 1) or index + 1 in hints for index in hints):
        raise ValueError("has a place with no colour, which may stand only between two colours")

    # With a colour in any newer notation, browsers mix in Oklab.
    modern = not all(is_legacy(token) for part in parts for token in part if not _is_numeric(token))
    opening, space = _without_space(opening, default="oklab" if modern else "srgb")
    paint = Paint(stops, "radial" in function.lower_name, function.lower_name.startswith("repeating"), space)
    return _with_shape(paint, opening) if paint.radial else _with_direction(paint, opening)


def _is_opening(tokens: list[Token]) -> bool:
    return _is_numeric(tokens[0]) or word_of(tokens[0]) in ("to", "in", "at", "circle", "ellipse", *EXTENTS)


def _stops(tokens: list[Token]) -> list[Stop]:
    places = [_length(token) for token in tokens if _is_numeric(token)]
    colors = [Color.parse(token) for token in tokens if not _is_numeric(token)]
    if len(colors) > 1 or len(places) > (2 if colors else 1):
        raise ValueError(f"{_shown(tokens)} is not a colour and its place. Is a comma missing?")
    color = colors[0] if colors else None
    return [Stop(color, place) for place in places] or [Stop(color, None)]


def _without_space(tokens: list[Token], default: str) -> tuple[list[Token], str]:
    words = [word_of(token) for token in tokens]
    if "in" not in words:
        return tokens, default
    at = words.index("in")
    space = words[at + 1] if at + 1 < len(words) else ""
    if space not in SPACES:
        raise ValueError(f"cannot be mixed in {space!r}. Try srgb, srgb-linear, oklab or oklch")
    return tokens[:at] + tokens[at + 2 :], space


def _with_direction(paint: Paint, tokens: list[Token]) -> Paint:
    words = [word_of(token) for token in tokens]
    if not tokens:
        return paint
    if len(tokens) == 1 and tokens[0].type == "number" and tokens[0].value == 0:
        return replace(paint, angle=0.0)
    if len(tokens) == 1 and tokens[0].type == "dimension" and tokens[0].lower_unit in DEGREES_A_UNIT:
        return replace(paint, angle=_number(tokens[0]) * DEGREES_A_UNIT[tokens[0].lower_unit])
    if words[0] == "to" and len(words) in (2, 3) and set(words[1:]) <= SIDES.keys():
        across = sum(SIDES[word][0] for word in words[1:])
        down = sum(SIDES[word][1] for word in words[1:])
        if len(words) == 2:
            return replace(paint, angle=math.degrees(math.atan2(across, -down)) % 360)
        if abs(across) == abs(down) == 1:
            return replace(paint, corner=(across, down))
    raise ValueError(f"{_shown(tokens)} is not a direction, such as 45deg or to bottom right")


def _with_shape(paint: Paint, tokens: list[Token]) -> Paint:
    words = [word_of(token) for token in tokens]
    if "at" in words:
        at = words.index("at")
        paint = replace(paint, centre=_position(tokens[at + 1 :]))
        tokens, words = tokens[:at], words[:at]
    radii = tuple(_length(token) for token in tokens if _is_numeric(token))
    names = [word for token, word in zip(tokens, words, strict=True) if not _is_numeric(token)]
    circle = "circle" in names or len(radii) == 1
    is_known = set(names) <= {"circle", "ellipse", *EXTENTS} and len(radii) <= (1 if circle else 2)
    if not is_known or any(min(radius) < 0 for radius in radii) or (circle and radii and radii[0].share):
        raise ValueError(f"{_shown(tokens)} is not a shape, such as circle, 60% 40% or closest-side")
    extent = next((name for name in names if name in EXTENTS), paint.extent)
    return replace(paint, circle=circle, extent=extent, radii=radii)


def _position(tokens: list[Token]) -> tuple[Length, Length]:
    if not 1 <= len(tokens) <= 2:
        raise ValueError(f"at {_shown(tokens)}: give one or two places, such as at 30% 20% or at top left")
    words = [word_of(token) for token in tokens]
    places = [*map(_place, tokens), MIDDLE][:2]
    down_first = words[0] in ("top", "bottom") or (len(words) == 2 and words[1] in ("left", "right"))
    return (places[1], places[0]) if down_first else (places[0], places[1])


def _place(token: Token) -> Length:
    shares = {"left": 0.0, "top": 0.0, "center": 0.5, "right": 1.0, "bottom": 1.0}
    return Length(shares[word_of(token)]) if word_of(token) in shares else _length(token)


def _length(token: Token) -> Length:
    if token.type == "percentage":
        return Length(share=_number(token) / 100)
    if (token.type == "dimension" and token.lower_unit == "px") or (token.type == "number" and token.value == 0):
        return Length(pixels=_number(token))
    raise ValueError(f"{_shown([token])} is not a length in % or px")


def _number(token: Token) -> float:
    if not abs(token.value) <= LARGEST_NUMBER:
        raise ValueError(f"{_shown([token])} is past the limit of {LARGEST_NUMBER:.0f}")
    return float(token.value)


def _is_numeric(token: Token) -> bool:
    return token.type in ("number", "percentage", "dimension")


def _shown(tokens: list[Token]) -> str:
    return repr(" ".join(token.serialize() for token in tokens if token.type != "error")[:80])
