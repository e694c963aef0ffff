"""Parses CSS numbers and lengths: a value with a unit, or a formula such as calc() or clamp()."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

Token = Any  # a component value from tinycss2

DEGREES = {"deg": 1.0, "grad": 0.9, "rad": 180 / math.pi, "turn": 360.0}
PIXELS = {"px": 1.0, "in": 96.0, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6, "pt": 96 / 72, "pc": 16.0}
FONT_PIXELS = {"rem": 16.0, "em": 16.0}  # at a browser's default font size
PAGE_UNITS = PIXELS | FONT_PIXELS
MAX_PIXELS = 1_000_000

CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "calc": lambda value: value,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "clamp": lambda low, value, high: max(low, min(value, high)),
    "abs": abs,
    "sign": lambda value: math.copysign(1, value) if value else 0,
    "mod": lambda value, step: value % step,
    "pow": math.pow,
    "sqrt": math.sqrt,
}


class Length(NamedTuple):
    """A CSS length: a fraction of some reference length, plus a number of CSS pixels."""

    fraction: float = 0.0
    pixels: float = 0.0

    def resolve(self, reference: float) -> float:
        return self.fraction * reference + self.pixels

    def blend(self, other: "Length", amount: float) -> "Length":
        return Length(*(a + (b - a) * amount for a, b in zip(self, other, strict=True)))


@contextmanager
def parsing_within_limits(css: str, max_characters: int) -> Iterator[None]:
    """Raises `ValueError` if the text is too long, or if its brackets are too deep for the parser in this block."""
    if len(css) > max_characters:
        raise ValueError(f"has {len(css)} characters; the limit is {max_characters}")
    try:
        yield
    except RecursionError:
        raise ValueError("has brackets nested too deeply") from None


def significant(tokens: Iterable[Token]) -> list[Token]:
    """The tokens that are not white space or comments."""
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def split_at(tokens: Iterable[Token], separator: str) -> list[list[Token]]:
    """The significant tokens between each separator and the next."""
    parts: list[list[Token]] = [[]]
    for token in significant(tokens):
        if token == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def split_at_commas(tokens: Iterable[Token]) -> list[list[Token]]:
    return split_at(tokens, ",")


def word_of(token: Token) -> str:
    """A keyword in lower case, or an empty string for any other token."""
    return str(token.lower_value) if token.type == "ident" else ""


def quoted(*tokens: Token) -> str:
    """The tokens as an error message shows them."""
    return repr(" ".join(token.serialize() for token in tokens)[:80])


def is_numeric(token: Token) -> bool:
    """Whether the token is a number, with or without a unit, or a formula."""
    is_formula = token.type == "function" and token.lower_name in FUNCTIONS
    return is_formula or token.type in ("number", "percentage", "dimension")


def parse_length(token: Token, units: Mapping[str, float] = PAGE_UNITS, *, allow_percent: bool = False) -> Length:
    """Raises `ValueError`, with a message for the user, if the token is not a length."""
    if token.type == "number" and token.value:
        raise ValueError(f"{quoted(token)} needs a unit: {token.representation}px")
    try:
        # Evaluating at several reference lengths separates the percentage from the pixels.
        at_zero, at_one, at_many = (
            number_of(token, {**units, "%": reference / 100} if allow_percent else units)
            for reference in (0, 1, 10_000)
        )
    except ValueError:
        names = [*units, "%"] if allow_percent else units
        raise ValueError(f"{quoted(token)} is not a length in one of {', '.join(names)}") from None
    length = Length(at_one - at_zero, at_zero)
    if max(abs(length.pixels), abs(100 * length.fraction)) > MAX_PIXELS:
        raise ValueError(f"{quoted(token)} is past the limit of {MAX_PIXELS}")
    if not math.isclose(length.resolve(10_000), at_many, abs_tol=1e-3):
        raise ValueError(f"{quoted(token)} compares a percentage with pixels. Paste its computed value instead")
    return length


def number_of(token: Token, units: Mapping[str, float]) -> float:
    """Evaluates a number or a formula. `units` holds the value of each allowed unit, of "%", and of any variable.

    Raises `ValueError` for any other token, and for a result that is not finite.
    """
    try:
        value = _evaluate(token, units)
    except (KeyError, TypeError, IndexError, ArithmeticError, RecursionError) as error:
        raise ValueError("not a number") from error
    if not math.isfinite(value):
        raise ValueError("not a finite number")
    return value


def _evaluate(token: Token, units: Mapping[str, float]) -> float:
    match token.type:
        case "number":
            return float(token.value)
        case "percentage":
            return float(token.value * units["%"])
        case "dimension":
            return float(token.value * units[token.lower_unit])
        case "ident":
            return {**CONSTANTS, **units}[token.lower_value]
        case "() block":
            return _evaluate_expression(significant(token.content), units)
        case "function":
            arguments = [_evaluate_expression(part, units) for part in split_at_commas(token.arguments)]
            return FUNCTIONS[token.lower_name](*arguments)
    raise ValueError("not a number")


def _evaluate_expression(tokens: list[Token], units: Mapping[str, float]) -> float:
    terms = [_evaluate(tokens[0], units)]
    for operator, operand in zip(tokens[1::2], tokens[2::2], strict=True):
        value = _evaluate(operand, units)
        if operator == "+":
            terms.append(value)
        elif operator == "-":
            terms.append(-value)
        elif operator == "*":
            terms[-1] *= value
        elif operator == "/":
            terms[-1] /= value
        else:
            raise ValueError("not an operator")
    return sum(terms)
