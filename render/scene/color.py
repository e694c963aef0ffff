"""CSS colours."""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema
from tinycss2 import color4

from ..errors import suggestion


class Color(NamedTuple):
    """sRGB-encoded channels and straight alpha, each from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float = 1.0

    @classmethod
    def parse(cls, css: Any) -> Self:
        """From CSS text or a tinycss2 token."""
        if isinstance(css, cls):
            return css
        # A shell takes an unquoted # for a comment, so people leave it out.
        if isinstance(css, str) and re.fullmatch(r"[0-9a-fA-F]{6}|[0-9a-fA-F]{8}", css):
            css = f"#{css}"
        parsed = color4.parse_color(css) if isinstance(css, str) or hasattr(css, "serialize") else None
        shown = css.serialize() if hasattr(css, "serialize") else css
        if not isinstance(parsed, color4.Color):
            raise ValueError(f"{shown!r} is not a CSS colour. Try '#ff5500', 'tomato' or 'rgb(255 85 0 / 0.5)'")
        coordinates = [coordinate or 0.0 for coordinate in parsed.coordinates]
        if parsed.space == "oklch":
            lightness, chroma, hue = coordinates
            rgb = _srgb_from_oklab(
                lightness, chroma * math.cos(math.radians(hue)), chroma * math.sin(math.radians(hue))
            )
        elif parsed.space == "oklab":
            rgb = _srgb_from_oklab(*coordinates)
        elif parsed.space in ("srgb", "hsl", "hwb"):
            rgb = [channel or 0.0 for channel in parsed.to("srgb").coordinates]
        else:
            raise ValueError(f"{shown!r} is in {parsed.space}; give it as hex, rgb(), hsl(), hwb(), oklab() or oklch()")
        return cls(*(min(max(channel, 0.0), 1.0) for channel in (*rgb, parsed.alpha)))

    @property
    def rgb(self) -> tuple[float, float, float]:
        return self.red, self.green, self.blue

    @property
    def linear(self) -> tuple[float, ...]:
        return tuple(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in self.rgb)

    @property
    def premultiplied(self) -> tuple[float, ...]:
        return *(channel * self.alpha for channel in self.rgb), self.alpha

    @property
    def hex(self) -> str:
        return "#" + bytes(round(channel * 255) for channel in (self.rgb if self.alpha == 1 else self)).hex()

    def blend(self, other: Self, amount: float) -> Self:
        """As a CSS transition does: premultiplied, so a transparent end lends no colour."""
        amount = min(max(amount, 0.0), 1.0)
        *rgb, alpha = (a + (b - a) * amount for a, b in zip(self.premultiplied, other.premultiplied, strict=True))
        return type(self)(*(channel / (alpha or 1.0) for channel in rgb), alpha)  # type: ignore[call-arg]

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls.parse, json_schema_input_schema=core_schema.str_schema()
        )


def color_or_hint(text: Any, palettes: Iterable[str]) -> Color:
    """Where a palette's name could have stood too, a plain word that is neither gets the nearest name."""
    try:
        return Color.parse(text)
    except ValueError:
        if re.search(r"[#(]", str(text)):
            raise
        raise ValueError(f"{text!r} is not a palette or a CSS colour. {suggestion(str(text), palettes)}") from None


def _srgb_from_oklab(lightness: float, a: float, b: float) -> list[float]:
    """Björn Ottosson's matrices."""
    long = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3
    medium = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3
    short = (lightness - 0.0894841775 * a - 1.2914855480 * b) ** 3
    linear = (
        4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short,
        -1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short,
        -0.0041960863 * long - 0.7034186147 * medium + 1.7076147010 * short,
    )
    return [12.92 * c if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in linear]
