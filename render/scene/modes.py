"""Defaults that depend on an effect's mode."""

from collections.abc import Callable, Mapping
from typing import Any, Self

from pydantic import model_validator

from .fields import Params


class ModeParams(Params):
    """A parameter whose default depends on the mode is declared with the default AUTO.

    What `defaults_for` fills in does not count as given, so it follows a later change of mode.
    """

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """Values as a user would type them. `given` is not checked yet."""
        raise NotImplementedError

    @model_validator(mode="wrap")
    @classmethod
    def _with_the_modes_defaults(cls, table: Any, check: Callable[[Any], Self]) -> Self:
        if not isinstance(table, dict):
            return check(table)
        table = cls.without_auto(table)
        given = {name: value for name, value in table.items() if value is not None}
        unset = {name: value for name, value in cls.defaults_for(given).items() if name not in given}
        checked = check(table | unset)
        return cls.model_construct(set(table), **dict(checked))
