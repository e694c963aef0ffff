"""Parses frame sizes, frame rates and file sizes as people type them."""

import math
import re
from fractions import Fraction
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import GetCoreSchemaHandler, PlainSerializer, PlainValidator
from pydantic_core import CoreSchema, core_schema

from .quantities import normalize_text

LARGEST_SIDE = 32768
NAMED_SIZES = {
    "360p": (640, 360),
    "720p": (1280, 720),
    "1080p": (1920, 1080),
    "1440p": (2560, 1440),
    "4k": (3840, 2160),
    "8k": (7680, 4320),
    "square": (1080, 1080),
    "story": (1080, 1920),
    "portrait": (1080, 1920),
    "og": (1200, 630),
}
# These names are accepted too, although the help does not list them.
SIZE_ALIASES = {"2160p": "4k", "uhd": "4k", "4320p": "8k", "fhd": "1080p", "full hd": "1080p", "qhd": "1440p"}
WIDTH_BY_HEIGHT = re.compile(r"(\d{1,9}) ?(?:px)? ?(?:[x*,\N{MULTIPLICATION SIGN}]|by) ?(\d{1,9}) ?(?:px|pixels)?")
SIZE_NAMES = f"{', '.join(NAMED_SIZES)}; or paper: 420x594mm, 8.5x11in, a0 to a6, letter, a2-landscape"
BYTE_UNITS = {
    "": 1,
    "b": 1,
    "bytes": 1,
    "k": 10**3,
    "kb": 10**3,
    "m": 10**6,
    "mb": 10**6,
    "g": 10**9,
    "gb": 10**9,
    "kib": 2**10,
    "mib": 2**20,
    "gib": 2**30,
}
# The usual abbreviations of the NTSC rates, each of which is exactly 1000/1001 of a whole number.
NTSC_RATES = {"23.976": 24, "23.98": 24, "29.97": 30, "47.952": 48, "59.94": 60, "119.88": 120}

Quality = Literal["draft", "standard", "best"]


class Size(NamedTuple):
    width: int
    height: int

    @classmethod
    def parse(cls, value: Any) -> Self:
        text = "x".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
        text = " ".join(text.lower().split())
        if named := NAMED_SIZES.get(SIZE_ALIASES.get(text, text)):
            return cls(*named)
        if not (match := WIDTH_BY_HEIGHT.fullmatch(text)):
            raise ValueError(f"{value!r:.60} is not a size. Give pixels as 1080x1920, or one of {SIZE_NAMES}")
        size = value if isinstance(value, cls) else cls(int(match[1]), int(match[2]))  # a `PaperSize` keeps its type
        if min(size) < 1 or max(size) > LARGEST_SIDE:
            raise ValueError(f"each side must be from 1 to {LARGEST_SIDE} pixels, not {size}")
        return size

    @property
    def aspect(self) -> float:
        return self.width / self.height

    def scaled(self, factor: float) -> "Size":
        return Size(max(1, round(self.width * factor)), max(1, round(self.height * factor)))

    def within_area(self, most_pixels: int) -> "Size":
        """A size of the same shape that is reduced, if necessary, to about this many pixels."""
        return self.scaled(min(1, math.sqrt(most_pixels / (self.width * self.height))))

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls.parse, json_schema_input_schema=core_schema.str_schema()
        )


def parse_bytes(value: Any) -> int:
    match = re.fullmatch(r"(\d{1,20}(?:\.\d{1,20})?|\.\d{1,20}) ?([a-z]*)", normalize_text(value))
    if not match or match[2] not in BYTE_UNITS:
        raise ValueError(f"{value!r:.60} is not a file size. Give one such as 5MB or 500kB")
    count = int(Fraction(match[1]) * BYTE_UNITS[match[2]])
    if not 10**3 <= count <= 10**12:
        raise ValueError(f"must be from 1kB to 1000GB, and {value!r} is {count} bytes")
    return count


def show_bytes(count: int) -> str:
    return f"{count / 1e6:.2f} MB" if count >= 10**6 else f"{count / 1e3:.1f} kB"


def parse_rate(value: Any) -> Fraction:
    text = re.sub(r" ?(fps|hz)$", "", normalize_text(value))
    if text in NTSC_RATES:
        return Fraction(NTSC_RATES[text] * 1000, 1001)
    is_decimal_or_fraction = re.fullmatch(r"\d{1,20}(\.\d{0,20}|/0{0,9}[1-9]\d{0,20})?", text)
    rate = Fraction(text) if is_decimal_or_fraction else None
    if rate is None or not 1 <= rate <= 240:
        raise ValueError(f"must be from 1 to 240 frames a second, such as 30, 29.97 or 30000/1001, not {value!r:.60}")
    return rate.limit_denominator(100_000)


Rate = Annotated[Fraction, PlainValidator(parse_rate, json_schema_input_type=float | str), PlainSerializer(str)]
Bytes = Annotated[int, PlainValidator(parse_bytes, json_schema_input_type=int | str)]
