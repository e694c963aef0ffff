"""The effects, found by name.

The effect `some-name` is the folder `some_name`. Its `__init__.py` has a one-line summary and its `GROUP`, `params.py`
defines `SomeNameParams`, and `effect.py` defines `SomeName`. Each file is imported only when it is needed, so that help
never waits for OpenGL.
"""

import pkgutil
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ..errors import InputError, suggestion

if TYPE_CHECKING:
    from ..scene.fields import Params
    from .kit.effect import Effect


class Group(Enum):
    """The headings that effects are listed under, in order."""

    LIGHT = "Light effects"
    OTHER = "Other effects"
    PLAIN = "Plain layers, for films"
    FILTER = "Filters, of an --image or the layers beneath"


class TransitionEffect(NamedTuple):
    """An effect's package sets `TRANSITION` to this if the effect can draw a transition between shots."""

    kind: Literal["mix", "light"]  # it mixes the two shots itself, or draws light over a wipe between them
    # For a light: the effect's parameters in a transition of this many seconds.
    params_for: Callable[[float], Mapping[str, Any]] = lambda seconds: {}


def effect_names() -> list[str]:
    return list(_names_in(*__path__))


@cache
def _names_in(*folders: str) -> list[str]:
    return sorted(found.name.replace("_", "-") for found in pkgutil.iter_modules(folders) if found.name != "kit")


def effect_summary(name: str) -> str:
    return _load(name, "").__doc__ or ""


def effects_by_group() -> dict[str, dict[str, str]]:
    """For each heading, the effects' names and summaries."""
    groups: dict[str, dict[str, str]] = {group.value: {} for group in Group}
    for name in effect_names():
        group = getattr(_load(name, ""), "GROUP", Group.OTHER)
        groups[group.value][name] = effect_summary(name)
    return groups


def transition_effects() -> dict[str, TransitionEffect]:
    return {name: found for name in effect_names() if (found := getattr(_load(name, ""), "TRANSITION", None))}


def params_class(name: str) -> "type[Params]":
    """The class of an effect's parameters. A film with no effect gets the base class, which has none."""
    from ..scene.fields import FILM, Params

    if name == FILM:
        return Params
    return getattr(_load(name, ".params"), _class_name(name) + "Params")  # type: ignore[no-any-return]


def effect_class(name: str) -> "type[Effect[Any, Any]]":
    return getattr(_load(name, ".effect"), _class_name(name))  # type: ignore[no-any-return]


def _load(name: str, part: str) -> object:
    if name not in effect_names():
        raise InputError(f"unknown effect {name!r}. {suggestion(name, effect_names())}")
    return import_module(f".{name.replace('-', '_')}{part}", __name__)


def _class_name(name: str) -> str:
    return name.title().replace("-", "")
