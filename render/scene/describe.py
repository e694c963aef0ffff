"""Describes the declared settings of a model, for help, starter presets, the lab and the docs' tables."""

import inspect
import json
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from .fields import AUTO, Use, range_of, use_of


class Described(NamedTuple):
    """One setting."""

    name: str
    help: str
    default: Any  # None when there is none; "auto" when it depends on something else
    allowed: str  # the range with its unit, or the choices
    switch: bool  # whether it is true or false
    use: Use

    @property
    def shown_default(self) -> str:
        """The default as users would type it, or "" if there is none."""
        if self.default is None or self.default in ((), {}, []):
            return ""
        return self.default if isinstance(self.default, str) else as_toml(self.default)


def describe(kind: type[BaseModel]) -> Iterator[Described]:
    for name in _in_written_order(kind):
        field = kind.model_fields[name]
        default = AUTO.value if use_of(field).auto else None if field.is_required() else field.default
        yield Described(
            name,
            field.description or "",
            default,
            _allowed(field),
            field.annotation in (bool, bool | None),
            use_of(field),
        )


def _in_written_order(kind: type[BaseModel]) -> list[str]:
    """The settings' names in reading order.

    Pydantic lists inherited settings first. If the class redeclares one of them, such as `font`, the inherited settings
    are listed after that one instead.
    """
    own = [name for name in inspect.get_annotations(kind) if name in kind.model_fields]
    inherited = [name for name in kind.model_fields if name not in own]
    redeclared = [name for name in own if any(name in getattr(base, "model_fields", ()) for base in kind.__bases__)]
    place = own.index(redeclared[0]) + 1 if redeclared else 0
    return [*own[:place], *inherited, *own[place:]]


def as_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {as_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _allowed(field: FieldInfo) -> str:
    if bounds := range_of(field):
        return f"{bounds[0]:.10g} to {bounds[1]:.10g} {use_of(field).unit}".strip()
    literals = [kind for kind in (field.annotation, *get_args(field.annotation)) if get_origin(kind) is Literal]
    return ", ".join(str(choice) for literal in literals for choice in get_args(literal))
