"""Converts CSS values to forms that resvg reads. Each converter raises ValueError for a value that has no such form.

A value that resvg can already read keeps its original text, so that it is not rounded.
"""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote, unquote

import tinycss2

from ...scene.css_color import Rgba, rgba_of
from ...scene.css_math import DEGREES, PIXELS, Token, number_of, significant, split_at_commas, word_of

RESVG_UNITS = ("px", "in", "cm", "mm", "pt", "pc", "em", "ex")
RESVG_COLOR = re.compile(
    r"""rgba?\( (\s*\d+\s*,){2} \s*\d+\s* (,\s*[\d.]+\s*)? \)
      | rgba?\( (\s*[\d.]+%\s*,){2} \s*[\d.]+%\s* (,\s*[\d.]+\s*)? \)
      | hsla?\( \s*[\d.]+\s* (,\s*(100|\d?\d(\.\d+)?)%\s*){2} (,\s*[\d.]+\s*)? \)""",
    re.VERBOSE,
)
COLOR_FILTERS = ("brightness", "contrast", "grayscale", "invert", "opacity", "saturate", "sepia")


class ValueReferences(NamedTuple):
    """The things that a value may be relative to: currentColor, the viewport and the root font size."""

    color: Rgba = (0.0, 0.0, 0.0, 1.0)
    viewport: tuple[float, float] | None = None
    rem: float | None = 16.0

    def units(self, whole: float | None = None) -> dict[str, float]:
        """The size of each unit in pixels. `whole` is the length of 100%, if it is known."""
        units = dict(PIXELS)
        if self.rem is not None:
            units["rem"] = self.rem
        if whole is not None:
            units["%"] = whole / 100
        return units


ValueConverter = Callable[[list[Token], ValueReferences], str]


def tokens_of(text: str) -> list[Token]:
    return significant(tinycss2.parse_component_value_list(text))


def keyword(*names: str, **aliases: str) -> ValueConverter:
    known = {name.lower(): name for name in names} | aliases

    def convert(tokens: list[Token], references: ValueReferences) -> str:
        (token,) = tokens
        if word_of(token) not in known:
            raise ValueError("unknown keyword")
        return known[word_of(token)]

    return convert


def keywords(*names: str) -> ValueConverter:
    """A converter for a space-separated list of these keywords."""
    convert = keyword(*names)
    return lambda tokens, references: " ".join(convert([token], references) for token in tokens)


def either(first: ValueConverter, second: ValueConverter) -> ValueConverter:
    def convert(tokens: list[Token], references: ValueReferences) -> str:
        try:
            return first(tokens, references)
        except ValueError:
            return second(tokens, references)

    return convert


def number(tokens: list[Token], references: ValueReferences) -> str:
    (token,) = tokens
    return str(token.representation) if token.type == "number" else repr(number_of(token, {"%": 0.01}))


def length(tokens: list[Token], references: ValueReferences, whole: float | None = None) -> str:
    (token,) = tokens
    if token.type in ("number", "percentage"):
        return str(token.serialize())
    if token.type == "dimension" and token.lower_unit in RESVG_UNITS:
        return f"{token.representation}{token.lower_unit}"
    return repr(number_of(token, references.units(whole)))


def horizontal_length(tokens: list[Token], references: ValueReferences) -> str:
    return length(tokens, references, references.viewport[0] if references.viewport else None)


def vertical_length(tokens: list[Token], references: ValueReferences) -> str:
    return length(tokens, references, references.viewport[1] if references.viewport else None)


def lengths(tokens: list[Token], references: ValueReferences) -> str:
    return " ".join(length([token], references) for token in tokens if token != ",")


def non_negative_length(tokens: list[Token], references: ValueReferences) -> str:
    converted = length(tokens, references)
    if converted.startswith("-"):
        raise ValueError("must not be negative")
    return converted


def hex_of(rgba: Rgba) -> str:
    return "#" + bytes(int(channel * 255 + 0.5) for channel in rgba).hex()


def color(tokens: list[Token], references: ValueReferences) -> str:
    (token,) = tokens
    rgba = rgba_of(token, references.color)
    text = str(token.serialize())
    return text if RESVG_COLOR.fullmatch(text) else hex_of(rgba)


def paint(tokens: list[Token], references: ValueReferences) -> str:
    """A colour, or a link with a fallback colour. currentColor is left for resvg to resolve on the painted element."""
    plain = either(keyword("none", "currentColor", "context-fill", "context-stroke"), color)
    if not _is_url(tokens[0]):
        return plain(tokens, references)
    fallback = f" {plain(tokens[1:], references)}" if tokens[1:] else ""
    return link(tokens[:1], references) + fallback


def link(tokens: list[Token], references: ValueReferences) -> str:
    """A url() that points to an element of this file, or `none`."""
    (token,) = tokens
    if word_of(token) == "none":
        return "none"
    if not _is_url(token):
        raise ValueError("not a link")
    (address,) = [token] if token.type == "url" else significant(token.arguments)
    if address.type not in ("url", "string") or not address.value.startswith("#"):
        raise ValueError("outside the file")
    return f"url(#{safe_id(unquote(address.value[1:]))})"


def safe_id(name: str) -> str:
    """Escapes an id, because resvg cannot follow a link that contains a space or a bracket."""
    return quote(name, safe="")


def filters(tokens: list[Token], references: ValueReferences) -> str:
    return " ".join(_filter(token, references) for token in tokens)


def path(tokens: list[Token], references: ValueReferences) -> str:
    (token,) = tokens
    if word_of(token) == "none":
        return ""
    if token.type != "function" or token.lower_name != "path":
        raise ValueError("not a path")
    ((data,),) = split_at_commas(token.arguments)
    if data.type != "string":
        raise ValueError("not a path")
    return str(data.value)


def _is_url(token: Token) -> bool:
    return bool(token.type == "url" or (token.type == "function" and token.lower_name == "url"))


def _filter(token: Token, references: ValueReferences) -> str:
    if token.type != "function" or _is_url(token):
        return link([token], references)
    name, arguments = token.lower_name, significant(token.arguments)
    if name == "drop-shadow":
        converted = _shadow(arguments, references)
    elif name == "blur":
        converted = " ".join(str(number_of(argument, references.units())) for argument in arguments) or "0"
    elif name == "hue-rotate":
        converted = "".join(f"{number_of(argument, DEGREES)}deg" for argument in arguments)
    elif name in COLOR_FILTERS:
        converted = number(arguments, references) if arguments else ""
    else:
        raise ValueError("unknown filter")
    return f"{name}({converted})"


def _shadow(arguments: list[Token], references: ValueReferences) -> str:
    """The arguments of drop-shadow() with all four written out: x, y, blur and a hex colour."""
    sizes = []
    rgba = references.color
    for argument in arguments:
        try:
            sizes.append(number_of(argument, references.units()))
        except ValueError:
            rgba = rgba_of(argument, references.color)
    across, down, blur = sizes if len(sizes) == 3 else (*sizes, 0.0)
    return f"{across} {down} {blur} {hex_of(rgba)}"
