"""Parses shadows as they are pasted from a stylesheet."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple, Self

import tinycss2
from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from .color import Color
from .css_math import (
    PAGE_UNITS,
    Token,
    is_numeric,
    parse_length,
    parsing_within_limits,
    quoted,
    significant,
    split_at,
    word_of,
)
from .quantities import MAX_TEXT_LENGTH

MAX_CHARACTERS = 2_000_000
PROPERTY = re.compile(r"(-\w+-)?(box-shadow|text-shadow|filter)|--.*")
# Text copied from an article or a file may hold a byte order mark, no-break spaces and typographic minus signs.
TO_ASCII = str.maketrans("\ufeff\u00a0\u2212", "  -")
CURRENT_COLOR = Color(0, 0, 0)  # the default text colour of a web page


class Shadow(NamedTuple):
    x: float
    y: float
    blur: float
    spread: float
    color: Color
    inset: bool = False

    def scaled(self, factor: float) -> "Shadow":
        return self._replace(x=self.x * factor, y=self.y * factor, blur=self.blur * factor, spread=self.spread * factor)


@dataclass(frozen=True)
class ShadowList:
    shadows: tuple[Shadow, ...]  # the first is on top
    is_chain: bool = False  # these are drop-shadow() filters, so each is also cast by the shadows before it

    @classmethod
    def parse(cls, css: Any, units: Mapping[str, float] = PAGE_UNITS) -> "ShadowList":
        """Parses a value, a declaration, a rule that holds one, or a list with one shadow in each item."""
        if isinstance(css, cls):
            return css
        if isinstance(css, list | tuple) and all(isinstance(item, str) for item in css):
            css = ", ".join(css)
        if not isinstance(css, str):
            raise ValueError(f"must be CSS text such as '0 4px 12px #0006', not {css!r:.60}")
        with parsing_within_limits(css, MAX_CHARACTERS):
            return _parse_rule(significant(tinycss2.parse_component_value_list(css.translate(TO_ASCII))), units)

    def blend(self, other: Self, amount: float) -> Self:
        """Interpolates as a CSS transition does.

        The shorter list is padded with transparent shadows. If an inset shadow would be paired with an outer one,
        the whole list switches half-way.
        """
        if amount == 0:
            return self
        shadows = []
        for mine, theirs in zip_longest(self.shadows, other.shadows):
            mine = mine or _transparent_like(theirs)
            theirs = theirs or _transparent_like(mine)
            if mine.inset != theirs.inset:
                return self if amount < 0.5 else other
            shadows.append(_blended(mine, theirs, amount))
        return type(self)(tuple(shadows), self.is_chain or other.is_chain)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        text = core_schema.str_schema()
        either = core_schema.union_schema([text, core_schema.list_schema(text)])
        return core_schema.no_info_plain_validator_function(cls.parse, json_schema_input_schema=either)


def _transparent_like(shadow: Shadow) -> Shadow:
    return Shadow(0, 0, 0, 0, Color(0, 0, 0, 0), shadow.inset)


def _blended(a: Shadow, b: Shadow, amount: float) -> Shadow:
    def mix(start: float, end: float) -> float:
        return start + (end - start) * amount

    blur = max(mix(a.blur, b.blur), 0)  # an ease may overshoot
    return Shadow(mix(a.x, b.x), mix(a.y, b.y), blur, mix(a.spread, b.spread), a.color.blend(b.color, amount), a.inset)


def length_in_pixels(length: Any) -> Any:
    """Converts a length that was typed with a unit to a number. Any other value is left for the field to check."""
    if not isinstance(length, str) or len(length) > MAX_TEXT_LENGTH:
        return length
    token = tinycss2.parse_one_component_value(length)
    return parse_length(token).pixels if token.type == "dimension" else length


def _parse_rule(tokens: list[Token], units: Mapping[str, float]) -> ShadowList:
    if rules := [token for token in tokens if token.type == "{} block"]:
        if rules != tokens[-1:]:
            raise ValueError("has more after its first }. Paste one rule, or only its value")
        tokens = significant(rules[0].content)
    # Declarations that repeat one value with different vendor prefixes count as one.
    values = {_parse_value(_value_of(declaration), units) for declaration in split_at(tokens, ";") if declaration}
    if not values:
        raise ValueError("is empty. Give shadows such as '0 4px 12px #0006', or none")
    if len(values) > 1:
        raise ValueError(f"has {len(values)} declarations, and a browser uses only the last. Join them with commas")
    return values.pop()


def _value_of(tokens: list[Token]) -> list[Token]:
    """The tokens of a declaration without its property name and `!important`."""
    if len(tokens) > 1 and tokens[0].type == "ident" and tokens[1] == ":":
        if not PROPERTY.fullmatch(tokens[0].lower_value):
            raise ValueError(
                f"{tokens[0].value!r} is not a shadow property. Leave it out; --radius and --fill style the box"
            )
        tokens = tokens[2:]
    is_important = len(tokens) > 1 and tokens[-2] == "!" and word_of(tokens[-1]) == "important"
    return tokens[:-2] if is_important else tokens


def _parse_value(tokens: list[Token], units: Mapping[str, float]) -> ShadowList:
    if len(tokens) == 1 and word_of(tokens[0]) == "none":
        return ShadowList(())
    if tokens and all(token.type == "function" and token.lower_name == "drop-shadow" for token in tokens):
        shadows = (_parse_shadow(significant(token.arguments), number, units) for number, token in enumerate(tokens, 1))
        # In a filter, the third length is the Gaussian's sigma, which is half of a box shadow's blur.
        return ShadowList(tuple(shadow._replace(blur=2 * shadow.blur) for shadow in shadows), is_chain=len(tokens) > 1)
    return ShadowList(tuple(_parse_shadow(part, number, units) for number, part in enumerate(split_at(tokens, ","), 1)))


def _parse_shadow(tokens: list[Token], number: int, units: Mapping[str, float]) -> Shadow:
    if not tokens:
        raise ValueError(f"shadow {number} is empty. Look for a stray comma")
    try:
        if variable := re.search(r"\b(var|env)\(", tinycss2.serialize(tokens), re.IGNORECASE):
            raise ValueError(
                f"{variable[1]}() has no value here. Paste the computed value from the browser's inspector"
            )
        lengths = [parse_length(token, units).pixels for token in tokens if is_numeric(token)]
        colors = [_parse_color(token) for token in tokens if not is_numeric(token) and word_of(token) != "inset"]
        if len(colors) > 1 or len(lengths) > 4:
            raise ValueError("has more than one colour or four lengths. Is a comma missing?")
        if len(lengths) < 2:
            raise ValueError("needs at least an x and a y offset")
        left_out = [0.0] * (4 - len(lengths))
        x, y, blur, spread = lengths + left_out
        if blur < 0:
            raise ValueError("the blur cannot be negative")
    except ValueError as error:
        raise ValueError(f"shadow {number}, {quoted(*tokens)}: {error}") from None
    inset = any(word_of(token) == "inset" for token in tokens)
    return Shadow(x, y, blur, spread, colors[0] if colors else CURRENT_COLOR, inset)


def _parse_color(token: Token) -> Color:
    if token.type not in ("ident", "hash", "function"):
        raise ValueError(f"{quoted(token)} is not a length, a colour or inset")
    return CURRENT_COLOR if word_of(token) == "currentcolor" else Color.parse(token)
