"""Parses the colours of CSS Color 4 and 5. Where Chromium departs from the standard, this follows Chromium.

tinycss2 reads names and hex colours, and coloraide converts and interpolates. The grammar of the colour functions
is here, because neither library knows calc(), color-mix() or relative colours.
"""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from tinycss2 import color4

from .css_math import DEGREES, Token, number_of, significant, split_at_commas, word_of

Rgba = tuple[float, ...]  # sRGB-encoded channels and straight alpha, each from 0 to 1

SYSTEM_COLORS = {"canvas": (1.0, 1.0, 1.0), "canvastext": (0.0, 0.0, 0.0)}


class ChannelSyntax(NamedTuple):
    """How one argument of a colour function is read. The numbers are in the units in which CSS writes the channel."""

    name: str  # the variable that holds the channel in a relative colour
    hundred_percent: float
    low: float = -math.inf
    high: float = math.inf
    scale: float = 1  # the CSS value that is 1 in coloraide


HUE = ChannelSyntax("h", 360)
ALPHA = ChannelSyntax("alpha", 1, 0, 1)
FUNCTION_CHANNELS = {
    "rgb": [ChannelSyntax(name, 255, 0, 255, scale=255) for name in "rgb"],
    "hsl": [HUE, *(ChannelSyntax(name, 100, 0, scale=100) for name in "sl")],
    "hwb": [HUE, *(ChannelSyntax(name, 100, 0, scale=100) for name in "wb")],
    "lab": [ChannelSyntax("l", 100, 0, 100), ChannelSyntax("a", 125), ChannelSyntax("b", 125)],
    "lch": [ChannelSyntax("l", 100, 0, 100), ChannelSyntax("c", 150, 0), HUE],
    "oklab": [ChannelSyntax("l", 1, 0, 1), ChannelSyntax("a", 0.4), ChannelSyntax("b", 0.4)],
    "oklch": [ChannelSyntax("l", 1, 0, 1), ChannelSyntax("c", 0.4, 0), HUE],
}
FUNCTION_ALIASES = {"rgba": "rgb", "hsla": "hsl"}
LEGACY_FUNCTIONS = ("rgb", "hsl", "hwb")  # these accept commas, and are interpolated in sRGB

# The spaces that color() can name, and those in which colours can be interpolated.
PREDEFINED_SPACES = (
    *("srgb", "srgb-linear", "display-p3", "display-p3-linear", "a98-rgb", "prophoto-rgb", "rec2020"),
    *("xyz", "xyz-d50", "xyz-d65"),
)
INTERPOLATION_SPACES = (*PREDEFINED_SPACES, "hsl", "hwb", "lab", "lch", "oklab", "oklch")
HUE_METHODS = ("shorter", "longer", "increasing", "decreasing")
COLORAIDE_NAMES = {"xyz": "xyz-d65", "rec2020": "rec2020-oetf"}  # Chromium decodes Rec. 2020 with the camera curve


class Interpolation(NamedTuple):
    """How color-mix() or a gradient blends two colours, as in `in oklch longer hue`."""

    space: str
    hue: str = "shorter"

    @classmethod
    def parse(cls, words: list[str]) -> "Interpolation":
        """Parses the words that follow `in`, such as `oklch longer hue`."""
        match words:
            case [space] if space in INTERPOLATION_SPACES:
                return cls(space)
            case [space, hue, "hue"] if HUE in FUNCTION_CHANNELS.get(space, ()) and hue in HUE_METHODS:
                return cls(space, hue)
        raise ValueError(f"cannot be mixed in {' '.join(words)!r}. Try srgb, srgb-linear, oklab or oklch")


class _SpaceColor(NamedTuple):
    """A colour in the space in which it was written. Nothing is clipped, so it may lie outside sRGB."""

    space: str
    values: tuple[float, ...]  # three channels in coloraide's units, and alpha. NaN stands for CSS's `none`

    def to_coloraide(self) -> Any:
        return _coloraide_class()(COLORAIDE_NAMES.get(self.space, self.space), self.values[:3], self.values[3])

    def numbers_in(self, space: str) -> list[float]:
        """The channels in another space, and alpha, with 0 for `none`."""
        values = self.values
        if space != self.space:
            values = self.to_coloraide().convert(COLORAIDE_NAMES.get(space, space))[:]
        return [0.0 if math.isnan(value) else value for value in values]

    def clipped(self) -> Rgba:
        """The colour in sRGB. One that lies outside is clipped channel by channel, as Chromium does on an sRGB screen."""
        return tuple(min(max(number, 0.0), 1.0) for number in self.numbers_in("srgb"))


@cache
def _coloraide_class() -> Any:
    """coloraide's colour class. It is slow to load, so it is imported only for a colour not written in sRGB."""
    import coloraide
    from coloraide.spaces.prophoto_rgb import ProPhotoRGB
    from coloraide.spaces.rec2020_oetf import Rec2020OETF

    class ChromiumProPhoto(ProPhotoRGB):
        """ProPhoto RGB as in Chromium: a pure power curve, without the standard's straight part near black."""

        def to_base(self, coords: list[float]) -> list[float]:
            return [coloraide.algebra.spow(value, 1.8) for value in coords]

        def from_base(self, coords: list[float]) -> list[float]:
            return [coloraide.algebra.spow(value, 1 / 1.8) for value in coords]

    class ChromiumColor(coloraide.Color):
        """A subclass, so that the spaces below do not change coloraide for the program that imports us."""

    ChromiumColor.register([ChromiumProPhoto(), Rec2020OETF()], overwrite=True)
    return ChromiumColor


def rgba_of(token: Token, current: Rgba | None = None) -> Rgba:
    """Parses a colour. `current` is the value of currentColor. Raises `ValueError` if the token is not a colour."""
    try:
        return _parse(token, current).clipped()
    except (ArithmeticError, LookupError, RecursionError) as error:
        raise ValueError("not a colour") from error


def interpolate(first: Rgba, second: Rgba, amounts: Iterable[float], method: Interpolation) -> list[Rgba]:
    """The colours at these fractions of the way from `first` to `second`, as in a CSS gradient."""
    ends = _SpaceColor("srgb", tuple(first)), _SpaceColor("srgb", tuple(second))
    return [color.clipped() for color in _interpolate(*ends, amounts, method)]


def is_legacy(token: Token) -> bool:
    """Whether the colour's notation is older than CSS Color 4. Gradients blend those in sRGB, and others in Oklab."""
    if token.type != "function":
        return True
    first = significant(token.arguments)[0]
    if token.lower_name == "light-dark":
        return is_legacy(first)
    return FUNCTION_ALIASES.get(token.lower_name, token.lower_name) in LEGACY_FUNCTIONS and word_of(first) != "from"


def _parse(token: Token, current: Rgba | None) -> _SpaceColor:
    if token.type != "function":
        return _parse_name_or_hex(token, current)
    name = FUNCTION_ALIASES.get(token.lower_name, token.lower_name)
    if name == "color-mix":
        return _parse_mix(split_at_commas(token.arguments), current)
    if name == "light-dark":
        (light,), (_dark,) = split_at_commas(token.arguments)
        return _parse(light, current)
    if name == "contrast-color":
        (argument,) = significant(token.arguments)
        ground = _coloraide_class()("srgb", rgba_of(argument, current)[:3])
        level = float(ground.contrast("white") > ground.contrast("black"))
        return _SpaceColor("srgb", (level, level, level, 1.0))
    return _parse_function(name, significant(token.arguments), current)


def _parse_name_or_hex(token: Token, current: Rgba | None) -> _SpaceColor:
    word = word_of(token)
    if word == "currentcolor" and current:
        return _SpaceColor("srgb", current)
    if word in SYSTEM_COLORS:
        return _SpaceColor("srgb", (*SYSTEM_COLORS[word], 1.0))
    parsed = color4.parse_color(token)
    if not isinstance(parsed, color4.Color):
        raise ValueError("not a colour")
    return _SpaceColor("srgb", tuple(parsed))


def _parse_function(name: str, tokens: list[Token], current: Rgba | None) -> _SpaceColor:
    """Parses the arguments of rgb(), oklch(), color() and the like, including relative colours."""
    origin = None
    if word_of(tokens[0]) == "from":
        origin = _parse(tokens[1], current)
        tokens = tokens[2:]
    if name == "alpha" and origin:
        slash, token = tokens
        if slash != "/":
            raise ValueError("no alpha")
        alpha = _parse_channel(token, ALPHA, {"alpha": origin.numbers_in(origin.space)[3]})
        return _SpaceColor(origin.space, (*origin.values[:3], alpha))

    if name == "color":
        space = word_of(tokens.pop(0))
        if space not in PREDEFINED_SPACES:
            raise ValueError("not a colour space")
        channels = [ChannelSyntax(letter, 1) for letter in ("xyz" if space.startswith("xyz") else "rgb")]
    else:
        space = "srgb" if name == "rgb" else name
        channels = list(FUNCTION_CHANNELS[name])

    variables = {}
    if origin:
        numbers = zip([*channels, ALPHA], origin.numbers_in(space), strict=True)
        variables = {channel.name: number * channel.scale for channel, number in numbers}
    given = _without_separators(tokens, allow_commas=name in LEGACY_FUNCTIONS)
    alpha = _parse_channel(given[3], ALPHA, variables) if len(given) == 4 else variables.get("alpha", 1.0)
    if origin and name in LEGACY_FUNCTIONS:  # a relative colour is not clamped to sRGB
        channels = [channel._replace(low=-math.inf, high=math.inf) for channel in channels]
    elif name == "hsl" and given[1].type == "percentage":
        channels[1] = channels[1]._replace(high=100)
    values = [_parse_channel(token, channel, variables) for token, channel in zip(given[:3], channels, strict=True)]
    return _SpaceColor(space, (*values, alpha))


def _without_separators(tokens: list[Token], *, allow_commas: bool) -> list[Token]:
    """The tokens of the three channels, and of alpha if it is given."""
    if len(tokens) == 3:
        return tokens
    if len(tokens) == 5 and tokens[3] == "/":
        return [*tokens[:3], tokens[4]]
    if allow_commas and len(tokens) in (5, 7) and all(token == "," for token in tokens[1::2]):
        return tokens[::2]
    raise ValueError("not three channels")


def _parse_channel(token: Token, channel: ChannelSyntax, variables: dict[str, float]) -> float:
    """The clamped value in coloraide's units, or NaN for `none`."""
    if word_of(token) == "none":
        return math.nan
    if channel == HUE:
        return number_of(token, variables | DEGREES) % 360
    if token.type == "percentage":  # in this order of operations, 50% is exactly one half
        value = number_of(token, {"%": 1}) / 100 * (channel.hundred_percent / channel.scale)
    else:
        value = number_of(token, variables | {"%": channel.hundred_percent / 100}) / channel.scale
    return min(max(value, channel.low / channel.scale), channel.high / channel.scale)


def _parse_mix(arguments: list[list[Token]], current: Rgba | None) -> _SpaceColor:
    method = Interpolation("oklab")
    if word_of(arguments[0][0]) == "in":
        method = Interpolation.parse([word_of(token) for token in arguments.pop(0)[1:]])
    (first, first_weight), (second, second_weight) = (_parse_weighted(tokens, current) for tokens in arguments)
    if first_weight is None:
        first_weight = 0.5 if second_weight is None else 1 - second_weight
    if second_weight is None:
        second_weight = 1 - first_weight
    total = first_weight + second_weight
    ((space, (*channels, alpha)),) = _interpolate(first, second, [second_weight / total], method)
    return _SpaceColor(space, (*channels, alpha * min(total, 1)))


def _parse_weighted(tokens: list[Token], current: Rgba | None) -> tuple[_SpaceColor, float | None]:
    """One argument of color-mix(): a colour, and its weight from 0 to 1 if a percentage is given."""
    if len(tokens) == 1:
        return _parse(tokens[0], current), None
    color, percentage = tokens
    if color.type == "percentage":
        color, percentage = percentage, color
    weight = number_of(percentage, {"%": 0.01})
    if percentage.type == "number" or not 0 <= weight <= 1:
        raise ValueError("not a percentage from 0 to 100")
    return _parse(color, current), weight


def _interpolate(
    first: _SpaceColor, second: _SpaceColor, amounts: Iterable[float], method: Interpolation
) -> list[_SpaceColor]:
    space = COLORAIDE_NAMES.get(method.space, method.space)
    color_at = _coloraide_class().interpolate(
        [first.to_coloraide(), second.to_coloraide()], space=space, hue=method.hue
    )
    return [_SpaceColor(method.space, tuple(color_at(amount)[:])) for amount in amounts]
