"""Initialises variables to zero, as WebGL does.

In WebGL, an uninitialised variable or `out` parameter is zero, and so is the result of a function that ends without
`return`. Short shaders rely on this, but on the desktop all three are undefined.
"""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Literal

from .syntax import PRECISIONS, VALUE_TYPE, WORD, SymbolTable, Variable

# A macro can hide what a declaration is for, such as a struct's field, so the compiler may refuse to zero "all".
Zeroing = Literal["all", "outside macros", "none"]

# A constructor lists every element, so its size must be limited.
MAX_ARRAY_LENGTH = 4096
MAX_CONSTRUCTOR_CHARACTERS = 200_000
MAX_STRUCT_DEPTH = 16
# Limits on the expression for an array's length, and on the constants in it that refer to other constants.
MAX_LENGTH_CHARACTERS = 200
MAX_CONSTANT_DEPTH = 6
INTEGER_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.LShift: lambda value, bits: value << min(bits, 32),
    ast.RShift: operator.rshift,
}


def zero_initialisers(symbols: SymbolTable, zeroing: Zeroing) -> Iterator[tuple[int, str]]:
    """Yields each offset in the source at which to insert code, with that code."""
    if zeroing == "none":
        return
    for function in symbols.functions:
        zero = _zero_value(symbols, function.type, None)
        if zero and function.closing_brace and (function.is_global or zeroing == "all"):
            yield function.closing_brace, f"return {zero}; "
    for variable in filter(_is_uninitialised, symbols.variables):
        if variable.in_macro and zeroing != "all":
            continue
        is_generic = variable.in_macro and variable.type in symbols.macro_parameters and variable.length is None
        zero = f"{variable.type}(0)" if is_generic else _zero_value(symbols, variable.type, variable.length)
        if zero and variable.scope == "parameter":
            yield variable.end, f" {variable.name} = {zero};"
        elif zero:
            yield variable.end, f" = {zero}"


def _is_uninitialised(variable: Variable) -> bool:
    qualifiers = variable.qualifiers - PRECISIONS
    if variable.scope == "parameter":
        return qualifiers == {"out"}
    return not (qualifiers or variable.initialised or variable.scope == "field")


@lru_cache(maxsize=256)
def _zero_value(symbols: SymbolTable, kind: str, length: str | None, depth: int = 0) -> str | None:
    """A constructor for the zero of this type, or None if none can be written."""
    name = symbols.resolved(kind)
    if length is not None:
        count = array_length(symbols, length)
        if not count or count > MAX_ARRAY_LENGTH:
            return None
        return _constructor(f"{kind}[{count}]", [_zero_value(symbols, kind, None, depth)] * count)
    if VALUE_TYPE.fullmatch(name):
        return f"{kind}(0)"
    if name not in symbols.structs or depth > MAX_STRUCT_DEPTH:
        return None
    fields = symbols.structs[name]
    return _constructor(kind, [_zero_value(symbols, field.type, field.length, depth + 1) for field in fields])


def _constructor(kind: str, parts: list[str | None]) -> str | None:
    known = [part for part in parts if part]
    if not known or len(known) < len(parts) or sum(map(len, known)) > MAX_CONSTRUCTOR_CHARACTERS:
        return None
    return f"{kind}({','.join(known)})"


def array_length(symbols: SymbolTable, expression: str) -> int | None:
    """Evaluates integer arithmetic on numbers and on constants that have one definition. Otherwise returns None."""

    def definition(word: re.Match[str]) -> str:
        values = symbols.constants.get(word[0], set())
        return next(iter(values))[: MAX_LENGTH_CHARACTERS + 1] if len(values) == 1 else word[0]

    for _ in range(MAX_CONSTANT_DEPTH):
        expression = WORD.sub(definition, expression)
        if len(expression) > MAX_LENGTH_CHARACTERS:
            return None
    if not re.fullmatch(r"([\d\s+*/%<>()-]|(?<=\d)u)+", expression, re.ASCII):
        return None
    try:
        length = _evaluate(ast.parse(" ".join(expression.replace("u", "").split()), mode="eval").body)
    except (SyntaxError, ValueError, ZeroDivisionError):
        return None
    return length if length > 0 else None


def _evaluate(node: ast.expr) -> int:
    match node:
        case ast.Constant(value=int() as number):
            return number
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in INTEGER_OPERATORS:
            return INTEGER_OPERATORS[type(sign)](_evaluate(left), _evaluate(right))
    raise ValueError("not integer arithmetic")
