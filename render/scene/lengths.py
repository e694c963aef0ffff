"""CSS values whose lengths count from the output frame, such as `5vmin`. They become pixels when the tree is built."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

import tinycss2
from pydantic import BeforeValidator, ValidationInfo, ValidatorFunctionWrapHandler, WrapValidator

from .css_math import FONT_PIXELS, PIXELS, Token, number_of, parsing_within_limits, quoted, significant
from .fields import AUTO, Auto, number
from .quantities import DECIMAL, MAX_TEXT_LENGTH, normalize_text
from .units import LARGEST_SIDE, Size

MAX_CHARACTERS = 2000
# A value is checked in a frame of this size, because the real size may be changed later.
TRIAL_FRAME = Size(1280, 720)
WITH_DIGITS = {"type": "string", "pattern": "[0-9]"}  # a JSON schema
HAS_UNIT = re.compile(r"(?<=[\d.]) ?(px|vmin|vmax|vw|vh|rem|pt)\b")
RATIO = re.compile(rf"({DECIMAL}) ?[/:] ?({DECIMAL})")


@dataclass(frozen=True)
class Css:
    """A value as the user typed it. Without a `preset_side`, one `px` is one pixel of the output."""

    text: str
    preset_side: int | None = None  # the short side of the size that the value's preset file has

    @classmethod
    def checked(cls, text: Any, info: ValidationInfo, resolve: Callable[["Css", Size], object]) -> "Css":
        """Raises `ValueError` if `resolve` cannot use the value."""
        if isinstance(text, cls):
            return text
        if not isinstance(text, str):
            raise ValueError(f"must be CSS text, not {text!r:.60}")
        css = cls(text, (info.context or {}).get("preset_side"))
        with parsing_within_limits(text, MAX_CHARACTERS):
            resolve(css, TRIAL_FRAME)
        return css

    def __str__(self) -> str:
        return self.text

    @property
    def tokens(self) -> list[Token]:
        return _tokens(self.text)

    def units(self, frame: Size) -> dict[str, float]:
        """The output pixels in each unit."""
        px = min(frame) / (self.preset_side or min(frame))
        relative = {"vw": frame.width, "vh": frame.height, "vmin": min(frame), "vmax": max(frame)}
        absolute = PIXELS | {"rem": FONT_PIXELS["rem"]}
        return {name: side / 100 for name, side in relative.items()} | {name: px * n for name, n in absolute.items()}

    def pixels(self, frame: Size, reference: float, token: Token = None) -> float:
        """The length in output pixels, of the whole value or of one of its tokens. `reference` is the length of 100%."""
        tokens = self.tokens if token is None else [token]
        if len(tokens) == 1 and tokens[0].type == "number" and tokens[0].value:
            raise ValueError(f"{quoted(*tokens)} needs a unit, such as px or vmin")
        try:
            [only] = tokens
            pixels = number_of(only, self.units(frame) | {"%": reference / 100})
        except ValueError:
            raise ValueError(f"{quoted(*tokens)} is not a length in px, vmin, vmax, vw, vh or %") from None
        if frame is TRIAL_FRAME and abs(pixels) > LARGEST_SIDE:
            raise ValueError(f"{quoted(*tokens)} is past the limit of {LARGEST_SIDE} pixels")
        return pixels


@lru_cache(maxsize=256)
def _tokens(text: str) -> list[Token]:
    return [token for token in significant(tinycss2.parse_component_value_list(text)) if token != ";"]


# To pydantic a length is a number with a range. The validator of `length` lets the other kinds of value past it.
if TYPE_CHECKING:
    NumberOrLength: TypeAlias = float | Css
    BoxSide: TypeAlias = float | Css | Auto
else:
    NumberOrLength = BoxSide = float


def length(default: Any, least: float, most: float, help: str, *, fits_content: bool = False, **keys: Any) -> Any:
    """Declares a `number` that may also be a CSS length. With `fits_content`, "auto" is a value and not the default.

    An effect never sees such a parameter as a length, because the tree converts it to a fraction of the box's height.
    """

    def check_sign(css: Css, frame: Size) -> None:
        pixels = css.pixels(frame, min(frame))
        if pixels < 0 <= least or pixels == 0 < least:
            raise ValueError(f"must be {'more than' if least else 'at least'} 0, not {css.text!r:.60}")

    def check(value: Any, as_number: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        text = normalize_text(value) if isinstance(value, str) and "{{" not in value else ""
        if fits_content and text == AUTO:
            return AUTO
        if HAS_UNIT.search(text):
            return Css.checked(HAS_UNIT.sub(r"\1", text), info, check_sign)
        return value if isinstance(value, Css) else as_number(value)

    spellings = [{"const": AUTO.value}] if fits_content else []
    field = number(default, least, most, help, spellings=[WITH_DIGITS, *spellings], **keys)
    field.metadata.append(WrapValidator(check))
    return field


def ratio(help: str) -> Any:
    """Declares an optional ratio of width to height, which may also be typed as 16/9 or 16:9."""

    def divide(value: Any) -> Any:
        match = RATIO.fullmatch(value.strip()) if isinstance(value, str) and len(value) <= MAX_TEXT_LENGTH else None
        return float(match[1]) / float(match[2]) if match and float(match[2]) else value

    field = number(None, 0.001, 1000, help, fixed=True, useful=(0.5, 2), spellings=[WITH_DIGITS])
    field.metadata.append(BeforeValidator(divide))
    return field


def in_pixels(value: "NumberOrLength", frame: Size, reference: float) -> float:
    """A plain number is a fraction of `reference`."""
    return value.pixels(frame, reference) if isinstance(value, Css) else value * reference
