"""Defaults that depend on an effect's mode, or on its other parameters."""

from collections.abc import Callable, Mapping
from typing import Any, Self

from pydantic import model_validator

from .fields import Params


class ModeParams(Params):
    """Base class for parameters that are declared AUTO and get their values from `defaults_for` when they are built.

    Those values are not recorded as set by the user. So if `Scene.replace`, a nested preset or the lab changes the
    mode later, they are worked out again.
    """

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """Returns default values, written as a user would type them. `given` has the user's values, not yet validated."""
        raise NotImplementedError

    @model_validator(mode="wrap")
    @classmethod
    def _fill_in_defaults(cls, table: Any, check: Callable[[Any], Self]) -> Self:
        if not isinstance(table, dict):
            return check(table)
        table = cls.without_auto(table)
        given = {name: value for name, value in table.items() if value is not None}
        unset = {name: value for name, value in cls.defaults_for(given).items() if name not in given}
        checked = check(table | unset)
        return cls.model_construct(set(table), **dict(checked))
