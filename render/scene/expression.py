"""The language inside `{{ }}`: arithmetic, comparisons and a few functions, evaluated by simpleeval.

An expression sees only plain data. It has no loops and no methods, and computes with floats, so its cost is bounded by
its length. Every problem is raised as a `ValueError` with a message for the user.
"""

import ast
import math
import operator
import warnings
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import lru_cache, partial
from itertools import product
from typing import Any, NamedTuple

from simpleeval import SimpleEval

from ..errors import suggestion
from .color import Color
from .quantities import comma_hint, in_unit
from .template import CONSTANTS, as_text, is_empty, or_fallback

MAX_CHARACTERS = 500
MAX_DEPTH = 50
LARGEST = 1e100


def _number(value: Any) -> float:
    """A value as a number. Text that spells a number is accepted, because cells and `--set` give only text."""
    value = or_fallback(value)
    if is_empty(value):
        raise ValueError("computes with an empty variable. Test it first, as in 2 * price if price else ''")
    amount = in_unit(value, "%")
    if not isinstance(amount, int | float):
        raise ValueError(f"{value!r:.60} is not a number{comma_hint(value)}")
    return float(amount)


def _numeric(function: Callable[..., Any]) -> Callable[..., Any]:
    def apply(*arguments: Any) -> float:
        result = function(*map(_number, arguments))
        if not abs(result) <= LARGEST:
            raise OverflowError
        return int(result) if result % 1 == 0 and abs(result) < 1e15 else float(result)

    return apply


def _equal(first: Any, second: Any) -> bool:
    if isinstance(first, str) != isinstance(second, str):
        first, second = in_unit(first, "%"), in_unit(second, "%")
    return bool(first == second)


def _clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return min(max(value, low), high)


def _smoothstep(low: float, high: float, value: float) -> float:
    share = _clamp((value - low) / (high - low))
    return share * share * (3 - 2 * share)


def _mix(first: Any, second: Any, amount: Any) -> Any:
    """Mixes two numbers or two colours."""
    if isinstance(in_unit(or_fallback(first), "%"), int | float):
        return _numeric(lambda a, b, share: a + (b - a) * share)(first, second, amount)
    mixed = Color.parse(or_fallback(first)).blend(Color.parse(or_fallback(second)), _number(amount))
    return f"rgb({' '.join(f'{255 * channel:.4f}' for channel in mixed.rgb)} / {mixed.alpha:.6f})"


def _noise(place: float, seed: float = 0.0) -> float:
    """A smooth curve through a random value from -1 to 1 at each whole number. It is the same on every machine."""

    def random_at(index: int) -> float:
        bits = index + round(1000 * seed) * 0x9E3779B9 + 1
        for _ in range(3):
            bits = bits * 0x2C1B3C6D % 2**32
            bits ^= bits >> 15
        return bits / 2**31 - 1

    index = math.floor(place)
    return random_at(index) + (random_at(index + 1) - random_at(index)) * _smoothstep(0, 1, place - index)


def _round(value: float, digits: float = 0) -> float:
    scale = math.pow(10, digits)
    return math.floor(value * scale + 0.5) / scale


def _date(value: Any, pattern: str = "") -> str:
    """Formats an ISO date, as in `2 January 2027` or by a strftime pattern. An empty variable stays empty."""
    if is_empty(value):
        return ""
    try:
        moment = datetime.fromisoformat(as_text(value).strip())
    except ValueError:
        raise ValueError(f"{value!r:.60} is not a date such as 2027-01-31") from None
    return moment.strftime(pattern or f"{moment.day} %B %Y")


def _first_lines(text: Any, count: Any) -> str:
    """The first `count` lines of a text that are not blank."""
    filled = [line for line in as_text(text).splitlines() if line.strip()]
    return "\n".join(filled[: max(0, int(_number(count)))])


_ARITHMETIC: dict[Any, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_TESTS: dict[Any, Callable[..., Any]] = {
    ast.Eq: _equal,
    ast.NotEq: lambda first, second: not _equal(first, second),
    ast.Lt: lambda first, second: _number(first) < _number(second),
    ast.LtE: lambda first, second: _number(first) <= _number(second),
    ast.Gt: lambda first, second: _number(first) > _number(second),
    ast.GtE: lambda first, second: _number(first) >= _number(second),
    ast.Not: operator.not_,
}
_MATH: dict[str, Callable[..., Any]] = {
    "sin": math.sin,
    "cos": math.cos,
    "min": min,
    "max": max,
    "clamp": _clamp,
    "smoothstep": _smoothstep,
    "noise": _noise,
    "abs": abs,
    "floor": math.floor,
    "round": _round,
    "sqrt": math.sqrt,
    "exp": math.exp,
}
OPERATORS = {kind: _numeric(function) for kind, function in _ARITHMETIC.items()} | _TESTS
FUNCTIONS = {name: _numeric(function) for name, function in _MATH.items()}
FUNCTIONS |= {"mix": _mix, "date": _date, "first_lines": _first_lines}
SYNTAX: tuple[type, ...] = (ast.Name, ast.Load, ast.Constant, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.And, ast.Or)
SYNTAX += (ast.Compare, ast.IfExp, ast.Call, ast.Subscript, ast.Attribute)
MAX_ARGUMENTS = 4


class Expression(NamedTuple):
    tree: ast.expr
    names: tuple[str, ...]  # of the values that it reads, once for each use


@lru_cache(maxsize=1024)
def parse(source: str) -> Expression:
    if len(source) > MAX_CHARACTERS:
        raise ValueError(f"has {len(source):,} characters; the limit for an expression is {MAX_CHARACTERS}")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.replace("\n", " ").strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError("is not a valid expression") from None
    names: list[str] = []
    return Expression(_checked(tree, names, 0), tuple(names))


def _checked(node: Any, names: list[str], depth: int) -> Any:
    """Refuses any syntax outside the language, and collects the names.

    `a.b` becomes `a["b"]`, so that no attribute of a Python object is ever read.
    """
    if depth > MAX_DEPTH:
        raise ValueError(f"is nested deeper than the limit of {MAX_DEPTH} levels")
    is_odd_constant = isinstance(node, ast.Constant) and not isinstance(node.value, str | int | float)
    if is_odd_constant or not (isinstance(node, SYNTAX) or type(node) in OPERATORS):
        raise ValueError("may use only variables, numbers, quoted text, + - * / % **, comparisons, if and functions")
    if isinstance(node, ast.Attribute):
        node = ast.Subscript(node.value, ast.Constant(node.attr), ast.Load())
    if isinstance(node, ast.Name):
        names.append(node.id)
    if isinstance(node, ast.Call):
        if not isinstance(node.func, ast.Name) or node.func.id not in FUNCTIONS:
            name = getattr(node.func, "id", getattr(node.func, "attr", ""))
            raise ValueError(f"{name!r} is not a function. {suggestion(name, FUNCTIONS)}")
        if len(node.args) > MAX_ARGUMENTS:
            raise ValueError(f"a function takes at most {MAX_ARGUMENTS} arguments")
    for name, child in ast.iter_fields(node):
        if isinstance(child, list):
            setattr(node, name, [_checked(item, names, depth + 1) for item in child])
        elif isinstance(child, ast.AST) and name != "func":
            setattr(node, name, _checked(child, names, depth + 1))
    return node


def evaluate(source: str, values: Mapping[str, Any]) -> Any:
    """Evaluates an expression. `values` must have every name that it reads, apart from `CONSTANTS`."""
    try:
        result = SimpleEval(OPERATORS, FUNCTIONS, {**CONSTANTS, **values}).eval(source, parse(source).tree)
    except ZeroDivisionError:
        raise ValueError("divides by zero") from None
    except OverflowError:
        raise ValueError("gives a number that is too large") from None
    except KeyError as error:
        raise ValueError(f"the table has no key {error}") from None
    except IndexError:
        raise ValueError("the list has no such item. Items count from 0") from None
    except TypeError:
        raise ValueError("has the wrong number of arguments, or looks inside a value that has no such part") from None
    except ValueError as error:
        raise ValueError("has no real result") if "math domain" in str(error) else error from None
    # Rounding makes 0.1 + 0.2 print as 0.3.
    return float(f"{result:.15g}") if isinstance(result, float) else result


class Interval(NamedTuple):
    """Stands for any number from `low` to `high`."""

    low: float
    high: float


UNBOUNDED = Interval(-LARGEST, LARGEST)
_FIXED_RANGES = dict.fromkeys(("sin", "cos", "noise"), Interval(-1, 1)) | {"smoothstep": Interval(0, 1)}


def bounds(source: str, values: Mapping[str, Any]) -> Interval:
    """An interval that contains every result of a numeric expression. Some of the `values` are intervals."""
    operators: dict[Any, Any] = {kind: partial(_at_extremes, function) for kind, function in OPERATORS.items()}
    operators[ast.Mod] = lambda _, divisor: _union(0, divisor)
    operators[ast.Not] = lambda _: Interval(0, 1)
    functions: dict[str, Any] = {name: partial(_at_extremes, function) for name, function in FUNCTIONS.items()}
    functions |= {name: lambda *_, fixed=fixed: fixed for name, fixed in _FIXED_RANGES.items()}
    evaluator = SimpleEval(operators, functions, {**CONSTANTS, **values})

    def any_of(*branches: ast.expr) -> Interval:
        return _union(*(evaluator.eval(source, branch) for branch in branches))

    evaluator.nodes[ast.Compare] = lambda _: Interval(0, 1)
    evaluator.nodes[ast.BoolOp] = lambda node: any_of(*node.values)
    evaluator.nodes[ast.IfExp] = lambda node: any_of(node.body, node.orelse)
    try:
        return any_of(parse(source).tree)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return UNBOUNDED


def _union(*values: Any) -> Interval:
    ends = [end for value in values for end in (value if isinstance(value, Interval) else [_number(value)])]
    return Interval(min(ends), max(ends))


def _at_extremes(function: Callable[..., Any], *arguments: Any) -> Interval:
    """The range of a function that is monotonic in each argument, on either side of zero."""
    candidates = [{low, high, _clamp(0, low, high)} for low, high in map(_union, arguments)]
    try:
        return _union(*(function(*point) for point in product(*candidates)))
    except (ArithmeticError, ValueError):
        return UNBOUNDED
