"""Parses numbers with units as people type them, such as `500ms`, `1:30`, `0.25turn`, `16px`, `50%`."""

import datetime
import math
import re
from fractions import Fraction
from typing import Any

MAX_TEXT_LENGTH = 60
# Replaces the typographic signs that a word processor inserts with plain ones.
TO_PLAIN_SIGNS = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{MASCULINE ORDINAL INDICATOR}", "--\N{DEGREE SIGN}")
TO_PLAIN_SIGNS |= {
    0xFEE0 + code: code for code in range(0x21, 0x7F)
}  # the full-width characters of a Japanese keyboard
# Matches only a comma that is surely a decimal one. In 1,250 it could also separate thousands.
DECIMAL_COMMA = re.compile(r"(?<=\d),(?!\d{3}(?!\d))(?=\d)|(?<=\b0),(?=\d)")
DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
WITH_SUFFIX = re.compile(rf"([+-]?{DECIMAL}(?:e[+-]?\d\d?)?) ?(\D*)")
CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]\d(?:\.\d+)?)")  # 1:30 and 0:01:30.5
TIME_PART = re.compile(rf"({DECIMAL}) ?([a-z]+) ?")  # 1m30s has two such parts
WITH_FRACTION = re.compile(r"(?:(\d+) )?(\d+/[1-9]\d*) ?(\D+)")  # 1/8in and 8 1/2 in

Factors = dict[str, Fraction]


def _suffixes(factor: Fraction | float, spellings: str) -> Factors:
    """Maps each of these space-separated spellings of a unit to its factor."""
    return dict.fromkeys(spellings.split(), Fraction(factor))


SECONDS = (
    _suffixes(Fraction(1, 1000), "ms msec millisecond milliseconds")
    | _suffixes(1, "s sec secs second seconds")
    | _suffixes(60, "m min mins minute minutes")
    | _suffixes(3600, "h hr hrs hour hours")
)
DEGREES = (
    _suffixes(1, "\N{DEGREE SIGN} deg degree degrees")
    | _suffixes(180 / math.pi, "rad radian radians")
    | _suffixes(Fraction(9, 10), "grad")
    | _suffixes(360, "turn turns")
)
PIXELS = _suffixes(1, "px pixel pixels")
INCH = Fraction("25.4")
MILLIMETRES = (
    _suffixes(1, "mm millimetre millimetres millimeter millimeters")
    | _suffixes(10, "cm centimetre centimetres centimeter centimeters")
    | _suffixes(1000, "m")
    | _suffixes(INCH, "in inch inches \" '' \N{RIGHT DOUBLE QUOTATION MARK} \N{DOUBLE PRIME}")
    | _suffixes(INCH / 72, "pt")
)
PERCENT = _suffixes(Fraction(1, 100), "%")
RELATIVE_UNITS = (
    "%",
    "frame heights",
    "frame widths",
    "short sides",
    "box heights",
    "parent's heights",
    "parent's widths",
)
# For the unit in which a setting is declared: the other suffixes that it accepts, and their conversion factors.
SUFFIXES: dict[str, Factors] = {
    "s": SECONDS,
    "degrees": DEGREES,
    "degrees/s": {f"{name}/s": factor for name, factor in DEGREES.items()} | _suffixes(6, "rpm"),
    "mm": MILLIMETRES,
    "px": PIXELS,
    "card px": PIXELS,
    "ems": _suffixes(1, "em") | PERCENT,
    "stops": _suffixes(1, "stop ev"),
    "a second": _suffixes(1, "/s hz"),
    "1/s": _suffixes(1, "/s"),
    "dB": _suffixes(1, "db"),
} | dict.fromkeys(RELATIVE_UNITS, PERCENT)


def normalize_text(value: Any) -> str:
    """The value as text in lower case, with single spaces, plain signs, and a point for a decimal comma."""
    text = " ".join(str(value).lower().translate(TO_PLAIN_SIGNS).split())
    return DECIMAL_COMMA.sub(".", text)


def comma_hint(value: Any) -> str:
    """A sentence to append to the error if the value is not a number because its comma is ambiguous."""
    if isinstance(value, str) and re.match(r"\s*[+-]?[1-9]\d{0,2},\d{3}(?!\d)", value):
        return ". The comma could mark decimals or thousands. Write decimals with a point, and thousands with no comma"
    return ""


def in_unit(value: Any, unit: str) -> Any:
    """Converts typed text to a number in this unit. Any other value is returned unchanged, for the caller to check."""
    if unit == "s" and isinstance(value, datetime.time):  # TOML parses 00:01:30 as a time of day
        value = value.isoformat()
    if not isinstance(value, str) or len(value) > MAX_TEXT_LENGTH:
        return value
    text = normalize_text(value)
    amount = _with_suffix(text, unit)
    if amount is None and unit == "s":
        amount = _clock_time(text) or _sum_of_times(text)
    if amount is None and unit == "mm":
        amount = _fractional_length(text)
    return value if amount is None else float(amount)


def _with_suffix(text: str, unit: str) -> Fraction | None:
    factors = dict.fromkeys(("", unit.lower()), Fraction(1)) | SUFFIXES.get(unit, {})
    match = WITH_SUFFIX.fullmatch(text)
    if match is None or match[2] not in factors:
        return None
    return Fraction(match[1]) * factors[match[2]]


def _fractional_length(text: str) -> Fraction | None:
    match = WITH_FRACTION.fullmatch(text)
    if match is None or match[3] not in MILLIMETRES:
        return None
    return (int(match[1] or 0) + Fraction(match[2])) * MILLIMETRES[match[3]]


def _clock_time(text: str) -> Fraction | None:
    if (match := CLOCK.fullmatch(text)) is None:
        return None
    hours, minutes, seconds = map(Fraction, match.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


def _sum_of_times(text: str) -> Fraction | None:
    parts = TIME_PART.findall(text)
    has_nothing_else = not TIME_PART.sub("", text)
    if parts and has_nothing_else and all(suffix in SECONDS for _, suffix in parts):
        return sum((Fraction(count) * SECONDS[suffix] for count, suffix in parts), Fraction(0))
    return None
