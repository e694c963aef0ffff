"""In WebGL an unset variable or `out` parameter is zero, as is the result of a function that runs off its end.

Short shaders rely on it, and on the desktop all three are undefined.
"""

import math
import re
from collections.abc import Iterator

from .syntax import PRECISIONS, VALUE_TYPE, Outline

# A constructor spells out every element.
LONGEST_ARRAY = 1024


def zeroings(outline: Outline) -> Iterator[tuple[int, str]]:
    """Where to insert what."""
    for function in outline.functions:
        if function.closing_brace and (zero := _zero(outline, function.type, None)):
            yield function.closing_brace, f"return {zero}; "
    for variable in outline.variables:
        qualifiers = variable.qualifiers - PRECISIONS
        parameter = variable.scope == "parameter"
        unset = (
            qualifiers == {"out"}
            if parameter
            else not (qualifiers or variable.initialised or variable.scope == "field")
        )
        if unset and (zero := _zero(outline, variable.type, variable.length)):
            yield variable.end, f" {variable.name} = {zero};" if parameter else f" = {zero}"


def _zero(outline: Outline, kind: str, length: str | None, within: tuple[str, ...] = ()) -> str | None:
    if length is not None:
        count, element = count_of(outline, length), _zero(outline, kind, None, within)
        return f"{kind}[{count}]({','.join([element] * count)})" if element and 0 < count <= LONGEST_ARRAY else None
    name = outline.resolved(kind)
    if VALUE_TYPE.fullmatch(name):
        return f"{kind}(0)"
    if name not in outline.structs or name in within:
        return None
    fields = [_zero(outline, field.type, field.length, (*within, name)) for field in outline.structs[name]]
    return f"{kind}({','.join(filter(None, fields))})" if fields and all(fields) else None


def count_of(outline: Outline, length: str, depth: int = 0) -> int:
    """An array's length, where it is a sum of products of numbers and of names that have one value. Otherwise 0."""
    terms = [[factor.strip() for factor in term.split("*")] for term in length.split("+")]
    products = [math.prod(_count_of_word(outline, factor, depth) for factor in term) for term in terms]
    return sum(products) if all(products) else 0


def _count_of_word(outline: Outline, word: str, depth: int) -> int:
    if re.fullmatch(r"[1-9]\d{0,8}", word):
        return int(word)
    if not word.isidentifier() or depth > 4:
        return 0
    values = {*outline.macros.get(word, ()), *re.findall(rf"\bconst\s[^;(]*\b{word}\s*=([^;,]*)", outline.text)}
    return count_of(outline, re.sub(r"^\((.*)\)$", r"\1", values.pop()), depth + 1) if len(values) == 1 else 0
