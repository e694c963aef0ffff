"""Values that contain `{{ expression }}`. The expression language is imported only when a value has one."""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

CONSTANTS = {"pi": math.pi, "tau": math.tau, "true": True, "false": False}
OPENING = "{{"
EXPRESSION = re.compile(r"""\{\{((?:[^'"}]++|'[^']*+'|"[^"]*+")*+)\}\}""")


class Data(str):
    """Text from a variable, a cell or a flag. It is never searched for expressions."""

    folder: Path | None = None  # where the text counts from, if it is used as a path
    fallback: Any = None  # for empty text: the variable's earlier value, which settings that cannot be empty use


def as_data(value: Any, folder: Path | None = None) -> Any:
    """Marks all the text inside a value as `Data`. None becomes empty text, and a date becomes its ISO text."""
    if isinstance(value, Data | int | float):
        return value
    if isinstance(value, Mapping):
        return {key: as_data(item, folder) for key, item in value.items()}
    if type(value) in (list, tuple):
        return [as_data(item, folder) for item in value]
    text = Data("" if value is None else getattr(value, "hex", value) if isinstance(value, tuple) else value)
    text.folder = folder
    return text


def is_empty(value: Any) -> bool:
    return isinstance(value, str) and not value.strip()


def or_fallback(value: Any) -> Any:
    return value.fallback if isinstance(value, Data) and value.fallback is not None else value


def is_template(value: Any) -> bool:
    return isinstance(value, str) and OPENING in value and not isinstance(value, Data)


def split(text: str) -> Iterator[tuple[str, str | None]]:
    """Yields each piece of plain text with the expression that follows it. The last piece has none."""
    done = 0
    while (opening := text.find(OPENING, done)) >= 0:
        if not (match := EXPRESSION.match(text, opening)):
            raise ValueError(f"{text[opening:]!r:.60} has no closing }}}}. To print two braces, write {{{{ '{{{{' }}}}")
        yield text[done:opening], match[1]
        done = match.end()
    yield text[done:], None


def lone_expression(value: Any) -> str | None:
    """The expression, if the value is nothing else."""
    match = EXPRESSION.fullmatch(value.strip()) if is_template(value) else None
    return match[1] if match else None


def expressions_in(value: Any) -> Iterator[str]:
    """Every expression anywhere inside a value."""
    if is_template(value):
        yield from (source for _, source in split(value) if source is not None)
    elif isinstance(value, dict) or type(value) in (list, tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from expressions_in(item)


def names_of(source: str) -> tuple[str, ...]:
    """The names that one expression reads."""
    from .expression import parse

    try:
        return parse(source).names
    except ValueError as error:
        raise ValueError(f"{quoted(source)}: {error}") from None


def names_in(value: Any) -> set[str]:
    """The names that the expressions anywhere inside a value read. Raises `ValueError` for a malformed expression."""
    return {name for source in expressions_in(value) for name in names_of(source)}


def quoted(source: str) -> str:
    return f"{{{{ {repr(source.strip())[1:-1]:.60} }}}}"


def render(value: Any, values: Mapping[str, Any], *, keep_empty: bool = False) -> Any:
    """Replaces the expressions anywhere inside a value. A value that is only an expression takes the result's type.

    Text that begins with a variable counts from that variable's folder. Unless `keep_empty` is set, an empty variable
    gives its fallback.
    """
    if isinstance(value, dict):
        return {key: render(item, values, keep_empty=keep_empty) for key, item in value.items()}
    if type(value) in (list, tuple):
        return [render(item, values, keep_empty=keep_empty) for item in value]
    if not is_template(value):
        return value
    from .expression import evaluate

    is_lone = lone_expression(value) is not None
    pieces = []
    for plain, source in split(value):
        pieces += [plain] if plain else []
        if source is not None:
            try:
                result = evaluate(source, values)
                result = result if keep_empty else or_fallback(result)
                if is_lone:
                    return result if isinstance(result, Data) or not isinstance(result, str) else Data(result)
                pieces.append(as_text(result))
            except ValueError as error:
                raise ValueError(f"{quoted(source)}: {error}") from None
    text = Data("".join(pieces))
    text.folder = getattr(pieces[0], "folder", None)
    return text


def as_text(value: Any) -> str:
    if isinstance(value, dict):
        raise ValueError("is a table, which cannot be printed. Name one of its keys, as in brand.name")
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return value if isinstance(value, str) else str(value).lower()
