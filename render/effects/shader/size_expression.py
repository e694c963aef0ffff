"""The width or height of an ISF pass, such as `floor($WIDTH / 3.0)`. It is parsed and evaluated, never executed."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...errors import InputError, suggestion

MAX_CHARACTERS = 200
MAX_SIDE = 16384
VARIABLE = re.compile(r"\$(\w+)")
VARIABLE_PREFIX = "variable_"  # so that Python does not take a name such as `in` for a keyword
PLAIN_CHARACTERS = re.compile(r"[\w\s$.,()+*/%^-]+", re.ASCII)

OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: math.fmod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + 0.5),
    "abs": abs,
    "sqrt": math.sqrt,
    "pow": math.pow,
    "min": min,
    "max": max,
}


@dataclass(frozen=True)
class SizeExpression:
    text: str
    where: str = field(compare=False)  # the file and line

    def check(self, names: Collection[str]) -> None:
        for name in VARIABLE.findall(self.text):
            if name not in names:
                raise self._error(f"${name} is not a numeric input. {suggestion(name, names)}")
        self._evaluate(self._parsed(), dict.fromkeys(names, 1.0))

    def pixels(self, values: Mapping[str, Any]) -> int:
        """The size in pixels. It is at least 1, even if an input at the end of its range causes a division by zero."""
        side = self._evaluate(self._parsed(), values)
        if side >= MAX_SIDE + 1:
            raise self._error(f"comes to {side:.6g} pixels; the limit is {MAX_SIDE}")
        return math.floor(side) if side > 1 else 1

    def _parsed(self) -> ast.expr:
        if len(self.text) > MAX_CHARACTERS or not PLAIN_CHARACTERS.fullmatch(self.text):
            raise self._not_arithmetic()
        text = VARIABLE.sub(rf"{VARIABLE_PREFIX}\1", " ".join(self.text.split()))
        try:
            with warnings.catch_warnings(action="error"):  # Python only warns about text such as `1if`
                return ast.parse(text.replace("^", "**"), mode="eval").body
        except SyntaxError:
            raise self._not_arithmetic() from None

    def _evaluate(self, node: ast.expr, values: Mapping[str, Any]) -> float:
        match node:
            case ast.Constant(value=int() | float() as number):
                return float(number)
            case ast.Name(id=name) if name.startswith(VARIABLE_PREFIX) and name[len(VARIABLE_PREFIX) :] in values:
                value = values[name.removeprefix(VARIABLE_PREFIX)]
                return 0.0 if isinstance(value, str) else float(value)
            case ast.UnaryOp(op=sign, operand=operand) if type(sign) in OPERATORS:
                return _apply(OPERATORS[type(sign)], self._evaluate(operand, values))
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in OPERATORS:
                return _apply(OPERATORS[type(sign)], self._evaluate(left, values), self._evaluate(right, values))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
                numbers = [self._evaluate(argument, values) for argument in arguments]
                try:
                    return _apply(FUNCTIONS[name], *numbers)
                except TypeError:
                    raise self._error(f"gives {name} the wrong number of arguments") from None
        raise self._not_arithmetic()

    def _not_arithmetic(self) -> InputError:
        return self._error(
            f"is not arithmetic. Use numbers, $WIDTH, $HEIGHT, inputs, + - * / and {', '.join(FUNCTIONS)}"
        )

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self.where}: the size {self.text!r:.80} {problem}")


def _apply(function: Callable[..., float], *numbers: float) -> float:
    try:
        return float(function(*numbers))
    except OverflowError:
        return math.inf
    except (ZeroDivisionError, ValueError):
        return math.nan
