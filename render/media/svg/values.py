"""CSS values, spelled as resvg reads them. Each function raises ValueError for what has no such spelling.

A value that resvg reads already keeps its text, so that no rounding comes between the file and the picture.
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


class Setting(NamedTuple):
    """What a value may refer to."""

    color: Rgba = (0.0, 0.0, 0.0, 1.0)
    viewport: tuple[float, float] | None = None
    rem: float | None = 16.0

    def units(self, whole: float | None = None) -> dict[str, float]:
        """`whole` is what 100% is."""
        units = dict(PIXELS)
        if self.rem is not None:
            units["rem"] = self.rem
        if whole is not None:
            units["%"] = whole / 100
        return units


Speller = Callable[[list[Token], Setting], str]


def tokens_of(text: str) -> list[Token]:
    return significant(tinycss2.parse_component_value_list(text))


def keyword(*names: str, **aliases: str) -> Speller:
    known = {name.lower(): name for name in names} | aliases

    def spell(tokens: list[Token], setting: Setting) -> str:
        (token,) = tokens
        if word_of(token) not in known:
            raise ValueError("unknown keyword")
        return known[word_of(token)]

    return spell


def keywords(*names: str) -> Speller:
    """Any number of them."""
    spell = keyword(*names)
    return lambda tokens, setting: " ".join(spell([token], setting) for token in tokens)


def either(first: Speller, second: Speller) -> Speller:
    def spell(tokens: list[Token], setting: Setting) -> str:
        try:
            return first(tokens, setting)
        except ValueError:
            return second(tokens, setting)

    return spell


def number(tokens: list[Token], setting: Setting) -> str:
    (token,) = tokens
    return str(token.representation) if token.type == "number" else repr(number_of(token, {"%": 0.01}))


def length(tokens: list[Token], setting: Setting, whole: float | None = None) -> str:
    (token,) = tokens
    if token.type in ("number", "percentage"):
        return str(token.serialize())
    if token.type == "dimension" and token.lower_unit in RESVG_UNITS:
        return f"{token.representation}{token.lower_unit}"
    return repr(number_of(token, setting.units(whole)))


def length_across(tokens: list[Token], setting: Setting) -> str:
    return length(tokens, setting, setting.viewport[0] if setting.viewport else None)


def length_down(tokens: list[Token], setting: Setting) -> str:
    return length(tokens, setting, setting.viewport[1] if setting.viewport else None)


def lengths(tokens: list[Token], setting: Setting) -> str:
    return " ".join(length([token], setting) for token in tokens if token != ",")


def thickness(tokens: list[Token], setting: Setting) -> str:
    spelled = length(tokens, setting)
    if spelled.startswith("-"):
        raise ValueError("negative")
    return spelled


def hex_of(rgba: Rgba) -> str:
    return "#" + bytes(int(channel * 255 + 0.5) for channel in rgba).hex()


def color(tokens: list[Token], setting: Setting) -> str:
    (token,) = tokens
    rgba = rgba_of(token, setting.color)
    text = str(token.serialize())
    return text if RESVG_COLOR.fullmatch(text) else hex_of(rgba)


def paint(tokens: list[Token], setting: Setting) -> str:
    """A colour, or a link with a colour to fall back on. currentColor is that of the element that is painted."""
    plain = either(keyword("none", "currentColor", "context-fill", "context-stroke"), color)
    if not _is_url(tokens[0]):
        return plain(tokens, setting)
    fallback = f" {plain(tokens[1:], setting)}" if tokens[1:] else ""
    return link(tokens[:1], setting) + fallback


def link(tokens: list[Token], setting: Setting) -> str:
    """To an element of this file."""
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
    """resvg cannot follow a link with a space or a bracket in it."""
    return quote(name, safe="")


def filters(tokens: list[Token], setting: Setting) -> str:
    return " ".join(_filter(token, setting) for token in tokens)


def path(tokens: list[Token], setting: Setting) -> str:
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


def _filter(token: Token, setting: Setting) -> str:
    if token.type != "function" or _is_url(token):
        return link([token], setting)
    name, arguments = token.lower_name, significant(token.arguments)
    if name == "drop-shadow":
        spelled = _shadow(arguments, setting)
    elif name == "blur":
        spelled = " ".join(str(number_of(argument, setting.units())) for argument in arguments) or "0"
    elif name == "hue-rotate":
        spelled = "".join(f"{number_of(argument, DEGREES)}deg" for argument in arguments)
    elif name in COLOR_FILTERS:
        spelled = number(arguments, setting) if arguments else ""
    else:
        raise ValueError("unknown filter")
    return f"{name}({spelled})"


def _shadow(arguments: list[Token], setting: Setting) -> str:
    """Always in full: across, down, blur and a hex colour."""
    sizes = []
    rgba = setting.color
    for argument in arguments:
        try:
            sizes.append(number_of(argument, setting.units()))
        except ValueError:
            rgba = rgba_of(argument, setting.color)
    across, down, blur = sizes if len(sizes) == 3 else (*sizes, 0.0)
    return f"{across} {down} {blur} {hex_of(rgba)}"
