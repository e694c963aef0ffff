"""Parses a CSS colour or gradient, as pasted from a stylesheet."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import tinycss2
from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from .color import Color
from .css_color import Interpolation, is_legacy
from .css_math import (
    DEGREES,
    Length,
    Token,
    is_numeric,
    number_of,
    parse_length,
    parsing_within_limits,
    quoted,
    significant,
    split_at_commas,
    word_of,
)
from .signal import blend

MAX_CHARACTERS, MAX_STOPS = 10_000, 256
FUNCTIONS = ("linear-gradient", "radial-gradient", "repeating-linear-gradient", "repeating-radial-gradient")
SIDES = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}
EXTENTS = ("closest-side", "closest-corner", "farthest-side", "farthest-corner")


class ColorStop(NamedTuple):
    color: Color | None  # None for a hint, which marks where the neighbouring colours are mixed half and half
    position: Length | None

    def blend(self, other: "ColorStop", amount: float) -> "ColorStop":
        return ColorStop(blend(self.color, other.color, amount), blend(self.position, other.position, amount))


CENTRE = Length(0.5)
IN_SRGB = Interpolation("srgb")


@dataclass(frozen=True)
class CssGradient:
    """A linear or radial gradient. A plain colour is stored as a gradient with one stop."""

    stops: tuple[ColorStop, ...]
    radial: bool = False
    repeating: bool = False
    interpolation: Interpolation = IN_SRGB
    angle: float = 180.0  # degrees clockwise from upwards
    corner: tuple[int, int] | None = None  # the corner that the gradient points to, which overrides the angle
    circle: bool = False
    extent: str = "farthest-corner"
    radii: tuple[Length, ...] = ()  # if given, these override the extent
    centre: tuple[Length, Length] = (CENTRE, CENTRE)

    @classmethod
    def parse(cls, css: Any) -> "CssGradient":
        if isinstance(css, CssGradient):
            return css
        if not isinstance(css, str) or "gradient(" not in css.lower():
            return cls((ColorStop(Color.parse(css), None),))
        with parsing_within_limits(css, MAX_CHARACTERS):
            return _parse_gradient(_only_function(css))

    def blend(self, other: Self, amount: float) -> Self:
        """Interpolates between two keyframes.

        Gradients of the same kind and number of stops blend, and a plain colour blends with any gradient. Any other
        pair switches at the later keyframe.
        """
        if len(self.stops) == 1 < len(other.stops):
            return other.blend(self, 1 - amount)
        if len(other.stops) == 1:
            other = replace(self, stops=tuple(stop._replace(color=other.stops[0].color) for stop in self.stops))
        if self.radial != other.radial or len(self.stops) != len(other.stops):
            return self
        blended = ("stops", "angle", "radii", "centre")
        return replace(self, **{name: blend(getattr(self, name), getattr(other, name), amount) for name in blended})

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls.parse, json_schema_input_schema=core_schema.str_schema()
        )


def _only_function(css: str) -> Token:
    """The gradient function in a value or a declaration."""
    tokens = [token for token in significant(tinycss2.parse_component_value_list(css)) if token != ";"]
    if len(tokens) > 2 and word_of(tokens[0]) in ("background", "background-image") and tokens[1] == ":":
        tokens = tokens[2:]
    if len(tokens) != 1 or tokens[0].type != "function" or tokens[0].lower_name not in FUNCTIONS:
        raise ValueError(
            "must be one linear-gradient() or radial-gradient(). To combine several, put each in its own layer"
        )
    return tokens[0]


def _parse_gradient(function: Token) -> CssGradient:
    parts = split_at_commas(function.arguments)
    if not all(parts):
        raise ValueError("has an empty argument. Look for a stray comma")
    geometry = parts.pop(0) if _is_geometry(parts[0]) else []
    stops = tuple(stop for part in parts for stop in _parse_stops(part))
    if not 2 <= len(stops) <= MAX_STOPS:
        raise ValueError(f"needs from 2 to {MAX_STOPS} colours")
    hints = [index for index, stop in enumerate(stops) if stop.color is None]
    if any(index in (0, len(stops) - 1) or index + 1 in hints for index in hints):
        raise ValueError("has a position with no colour, which is allowed only between two colours")

    # If any colour uses a modern notation, browsers interpolate in Oklab.
    modern = not all(is_legacy(token) for part in parts for token in part if not is_numeric(token))
    geometry, interpolation = _split_interpolation(geometry, default_space="oklab" if modern else "srgb")
    gradient = CssGradient(
        stops, "radial" in function.lower_name, function.lower_name.startswith("repeating"), interpolation
    )
    return _with_shape(gradient, geometry) if gradient.radial else _with_direction(gradient, geometry)


def _is_geometry(tokens: list[Token]) -> bool:
    """Whether a gradient's first argument gives its direction, shape or colour space instead of a stop."""
    return is_numeric(tokens[0]) or word_of(tokens[0]) in ("to", "in", "at", "circle", "ellipse", *EXTENTS)


def _parse_stops(tokens: list[Token]) -> list[ColorStop]:
    positions = [_length(token) for token in tokens if is_numeric(token)]
    colors = [Color.parse(token) for token in tokens if not is_numeric(token)]
    if len(colors) > 1 or len(positions) > (2 if colors else 1):
        raise ValueError(f"{quoted(*tokens)} is not a colour and its position. Is a comma missing?")
    color = colors[0] if colors else None
    return [ColorStop(color, position) for position in positions] or [ColorStop(color, None)]


def _split_interpolation(tokens: list[Token], default_space: str) -> tuple[list[Token], Interpolation]:
    """Separates a clause such as `in oklch longer hue` from the other tokens of the gradient's first argument."""
    words = [word_of(token) for token in tokens]
    if "in" not in words:
        return tokens, Interpolation(default_space)
    start = words.index("in")
    end = start + (4 if words[start + 3 : start + 4] == ["hue"] else 2)
    return tokens[:start] + tokens[end:], Interpolation.parse(words[start + 1 : end])


def _with_direction(gradient: CssGradient, tokens: list[Token]) -> CssGradient:
    words = [word_of(token) for token in tokens]
    if not tokens:
        return gradient
    if len(tokens) == 1 and is_numeric(tokens[0]) and (tokens[0].type != "number" or tokens[0].value == 0):
        with suppress(ValueError):
            return replace(gradient, angle=number_of(tokens[0], DEGREES))
    if words[0] == "to" and len(words) in (2, 3) and set(words[1:]) <= SIDES.keys():
        x = sum(SIDES[word][0] for word in words[1:])
        y = sum(SIDES[word][1] for word in words[1:])
        if len(words) == 2:
            return replace(gradient, angle=math.degrees(math.atan2(x, -y)) % 360)
        if abs(x) == abs(y) == 1:
            return replace(gradient, corner=(x, y))
    raise ValueError(f"{quoted(*tokens)} is not a direction, such as 45deg or to bottom right")


def _with_shape(gradient: CssGradient, tokens: list[Token]) -> CssGradient:
    words = [word_of(token) for token in tokens]
    if "at" in words:
        at = words.index("at")
        gradient = replace(gradient, centre=_parse_centre(tokens[at + 1 :]))
        tokens, words = tokens[:at], words[:at]
    radii = tuple(_length(token) for token in tokens if is_numeric(token))
    names = [word for token, word in zip(tokens, words, strict=True) if not is_numeric(token)]
    circle = "circle" in names or len(radii) == 1
    is_known = set(names) <= {"circle", "ellipse", *EXTENTS} and len(radii) <= (1 if circle else 2)
    if not is_known or any(min(radius) < 0 for radius in radii) or (circle and radii and radii[0].fraction):
        raise ValueError(f"{quoted(*tokens)} is not a shape, such as circle, 60% 40% or closest-side")
    extent = next((name for name in names if name in EXTENTS), gradient.extent)
    return replace(gradient, circle=circle, extent=extent, radii=radii)


def _parse_centre(tokens: list[Token]) -> tuple[Length, Length]:
    if not 1 <= len(tokens) <= 2:
        raise ValueError(f"at {quoted(*tokens)}: give one or two positions, such as at 30% 20% or at top left")
    words = [word_of(token) for token in tokens]
    positions = [*map(_coordinate, tokens), CENTRE][:2]
    is_y_first = words[0] in ("top", "bottom") or (len(words) == 2 and words[1] in ("left", "right"))
    return (positions[1], positions[0]) if is_y_first else (positions[0], positions[1])


def _coordinate(token: Token) -> Length:
    fractions = {"left": 0.0, "top": 0.0, "center": 0.5, "right": 1.0, "bottom": 1.0}
    return Length(fractions[word_of(token)]) if word_of(token) in fractions else _length(token)


def _length(token: Token) -> Length:
    return parse_length(token, allow_percent=True)
