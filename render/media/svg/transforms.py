"""Converts CSS transforms to the syntax of SVG's `transform` attribute."""

import math
from xml.etree.ElementTree import Element

from ...scene.css_math import DEGREES, Token, number_of, split_at_commas, word_of
from .geometry import Rect, bounds_of
from .values import ValueReferences, tokens_of

SIDES = {"left": 0.0, "top": 0.0, "center": 0.5, "right": 1.0, "bottom": 1.0}
PERCENT = {"%": 0.01}


class TransformConverter:
    """Converts the transforms of one element. The methods raise ValueError for a transform that cannot be drawn."""

    def __init__(self, element: Element, transform_box: str, references: ValueReferences) -> None:
        self._element = element
        self._transform_box = transform_box
        self._references = references

    def functions(self, value: str) -> str:
        """Converts a value of the `transform` property."""
        tokens = tokens_of(value)
        if [word_of(token) for token in tokens] == ["none"]:
            return ""
        if any(token.type != "function" for token in tokens):
            raise ValueError("not a transform")
        steps = []
        for token in tokens:
            arguments = [argument for (argument,) in split_at_commas(token.arguments)]
            steps.append(self._step(token.lower_name, arguments))
        return " ".join(steps)

    def single(self, name: str, value: str) -> str:
        """Converts a value of the `translate`, `rotate` or `scale` property."""
        return "" if value.lower() == "none" else self._step(name, tokens_of(value))

    def about_origin(self, transform: str, origin: str) -> str:
        tokens = tokens_of(origin)[:2]
        if len(tokens) == 1:
            tokens += tokens_of("center")
        across, down = tokens
        if word_of(across) in ("top", "bottom") or word_of(down) in ("left", "right"):
            across, down = down, across
        x, y = self._offset(across, "width"), self._offset(down, "height")
        if self._transform_box != "view-box":
            x, y = x + self._box().x, y + self._box().y
        return f"translate({x} {y}) {transform} translate({-x} {-y})" if x or y else transform

    def _step(self, name: str, arguments: list[Token]) -> str:
        match name, arguments:
            case ("translate" | "translatex", [x]):
                return f"translate({self._offset(x, 'width')})"
            case ("translatey", [y]):
                return f"translate(0 {self._offset(y, 'height')})"
            case ("translate", [x, y]) | ("translate3d", [x, y, _]):
                return f"translate({self._offset(x, 'width')} {self._offset(y, 'height')})"
            case ("translatez", [_]):
                return ""
            case ("scale", [both]):
                return f"scale({number_of(both, PERCENT)})"
            case ("scalex", [x]):
                return f"scale({number_of(x, PERCENT)} 1)"
            case ("scaley", [y]):
                return f"scale(1 {number_of(y, PERCENT)})"
            case ("scale", [x, y]) | ("scale3d", [x, y, _]):
                return f"scale({number_of(x, PERCENT)} {number_of(y, PERCENT)})"
            case ("rotate" | "rotatez", [angle]):
                return f"rotate({_degrees(angle)})"
            case ("skew" | "skewx", [x]):
                return f"skewX({_degrees(x)})"
            case ("skewy", [y]):
                return f"skewY({_degrees(y)})"
            case ("skew", [x, y]):
                across, down = (math.tan(math.radians(_degrees(angle))) for angle in (x, y))
                return f"matrix(1 {down} {across} 1 0 0)"
            case ("matrix", [_, _, _, _, _, _]):
                return f"matrix({' '.join(str(number_of(argument, {})) for argument in arguments)})"
        raise ValueError("not a 2D transform")

    def _offset(self, token: Token, side: str) -> float:
        if token.type in ("number", "dimension"):
            return number_of(token, self._references.units())
        whole: float = getattr(self._box(), side)
        if word_of(token) in SIDES:
            return SIDES[word_of(token)] * whole
        return number_of(token, self._references.units(whole))

    def _box(self) -> Rect:
        if self._transform_box in ("fill-box", "content-box"):
            return bounds_of(self._element)
        if self._transform_box != "view-box" or not self._references.viewport:
            raise ValueError("the reference box is unknown")
        return Rect(0, 0, *self._references.viewport)


def _degrees(token: Token) -> float:
    if token.type == "number" and token.value:
        raise ValueError("an angle needs a unit")
    return number_of(token, DEGREES)
