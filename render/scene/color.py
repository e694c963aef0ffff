"""The colour type of parameters, and the parser of palettes."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema
from tinycss2 import parse_one_component_value

from ..errors import suggestion
from .css_color import rgba_of

MAX_COLOR_CHARACTERS = 1000


class Color(NamedTuple):
    """sRGB-encoded channels and straight alpha, each from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float = 1.0

    @classmethod
    def parse(cls, css: Any) -> Self:
        """Parses CSS text or a tinycss2 token. Raises `ValueError`, with a message for the user, if it is no colour."""
        if isinstance(css, cls):
            return css
        if isinstance(css, str) and len(css) > MAX_COLOR_CHARACTERS:
            raise ValueError(f"has {len(css)} characters; the limit for a colour is {MAX_COLOR_CHARACTERS}")
        # A shell reads an unquoted # as the start of a comment, so people leave it out.
        if isinstance(css, str) and re.fullmatch(r"[0-9a-fA-F]{6}|[0-9a-fA-F]{8}", css):
            css = f"#{css}"
        if not isinstance(css, str) and not hasattr(css, "serialize"):
            raise _not_a_color(css)
        try:
            token = parse_one_component_value(css, skip_comments=True) if isinstance(css, str) else css
            return cls(*rgba_of(token))
        except ValueError:
            raise _not_a_color(css if isinstance(css, str) else css.serialize()) from None

    @property
    def rgb(self) -> tuple[float, float, float]:
        return self.red, self.green, self.blue

    @property
    def linear(self) -> tuple[float, ...]:
        """Red, green and blue in linear light."""
        return tuple(value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in self.rgb)

    @property
    def premultiplied(self) -> tuple[float, ...]:
        return *(channel * self.alpha for channel in self.rgb), self.alpha

    @property
    def hex(self) -> str:
        channels = self.rgb if self.alpha == 1 else self
        return "#" + bytes(round(channel * 255) for channel in channels).hex()

    def blend(self, other: Self, amount: float) -> Self:
        """Interpolates premultiplied values, as a CSS transition does, so a transparent colour adds no tint."""
        amount = min(max(amount, 0.0), 1.0)
        *rgb, alpha = (a + (b - a) * amount for a, b in zip(self.premultiplied, other.premultiplied, strict=True))
        return type(self)(*(channel / (alpha or 1.0) for channel in rgb), alpha)  # type: ignore[call-arg]

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls.parse, json_schema_input_schema=core_schema.str_schema()
        )


def palette_entries(value: Any, max_count: int, min_count: int = 1, noun: str = "colours") -> list[Any]:
    """Splits a palette as users write it: a list, or text with commas or line breaks between the entries."""
    entries = _split_list(value) if isinstance(value, str) else value if type(value) in (list, tuple) else [value]
    if not min_count <= len(entries) <= max_count:
        raise ValueError(f"needs from {min_count} to {max_count} {noun} with commas between them, not {len(entries)}")
    return list(entries)


def color_or_hint(text: Any, palettes: Iterable[str]) -> Color:
    """Parses an entry that is not one of these built-in palettes. The error for a plain word suggests one of them."""
    try:
        return Color.parse(text)
    except ValueError:
        if re.search(r"[#(]", str(text)):
            raise
        raise ValueError(f"{text!r} is not a palette or a CSS colour. {suggestion(str(text), palettes)}") from None


def _split_list(text: str) -> list[str]:
    """Splits at commas and line breaks, except for those inside the brackets of a colour function."""
    items = []
    start = depth = 0
    for mark in re.finditer(r"[(),\n]", text):
        if mark[0] == "(":
            depth += 1
        elif mark[0] == ")":
            depth = max(0, depth - 1)
        elif depth == 0:
            items.append(text[start : mark.start()])
            start = mark.end()
    items.append(text[start:])
    return [item.strip() for item in items if item.strip()]


def _not_a_color(given: Any) -> ValueError:
    return ValueError(f"{given!r:.200} is not a CSS colour. Try '#ff5500', 'tomato' or 'rgb(255 85 0 / 0.5)'")
