"""Turns pydantic's validation errors into one-line messages that name the file, the key or flag, and the problem."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ..errors import InputError, suggestion

M = TypeVar("M", bound=BaseModel)
Location = tuple[str | int, ...]


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Origin:
    """Where settings came from: a file, in which some keys may be overridden by flags or by a program's keywords."""

    file: Path | None = None
    overridden: Collection[str] = ()
    as_flags: bool = False
    entry: str = ""  # the position in a film, such as "shot 2, layer 1"
    preset_side: int | None = None  # the short side of the preset file's own size, which `px` counts from

    def inside(self, entry: str) -> "Origin":
        """The `Origin` for the errors of a shot, layer or mask that is nested in these settings."""
        return Origin(self.file, entry=f"{self.entry}, {entry}" if self.entry else entry, preset_side=self.preset_side)

    def name(self, within: Location, location: Location) -> str:
        """How a message refers to the key at `location`, which is inside the table at `within`: as a flag, or by file
        and key.
        """
        if location and location[0] in self.overridden:
            first = flag_of(str(location[0])) if self.as_flags else location[0]
            return _path((first, *location[1:]))
        return ": ".join(str(part) for part in (self.file, self.entry, _path((*within, *location))) if part)


def validate(kind: type[M], data: Any, origin: Origin | None = None, within: Location = ()) -> M:
    """Builds a model from a user's data, or raises `InputError` for the first problem.

    Relative paths start from `origin`.
    """
    origin = origin or Origin()
    context = {"folder": origin.file.parent if origin.file else Path(), "overridden": origin.overridden}
    context["preset_side"] = origin.preset_side
    try:
        return kind.model_validate(data, context=context)
    except ValidationError as error:
        # A union gives an error for each of its types. The deepest error is for the type that the user meant.
        first = error.errors()[0]["loc"][:1]
        problem = max((e for e in error.errors() if e["loc"][:1] == first), key=lambda e: len(e["loc"]))
        location = tuple(part for part in problem["loc"] if not re.search(r"[\[(]", str(part)))
        if problem["type"] == "unknown_key":
            location = (*location, problem["ctx"]["key"])
        place = origin.name(within, location)
        raise InputError(f"{place and place + ': '}{explain(problem)}") from None


def _path(location: Location) -> str:
    """Formats a location as `pointer entry 3, x`. Entries count from 1."""
    text = "".join(f" entry {part + 1}, " if isinstance(part, int) else f".{part}" for part in location)
    return text.replace(", .", ", ").strip("., ")


def explain(problem: ErrorDetails) -> str:
    """The part of the message that follows the place."""
    given = problem["input"]
    match problem["type"]:
        case "value_error":
            return str(problem["ctx"]["error"])
        case "unknown_key":
            return problem["msg"]
        case "missing":
            return "is missing"
        case "literal_error" if isinstance(given, str) and "'" in problem["ctx"]["expected"]:
            choices = re.findall(r"'([^']*)'", problem["ctx"]["expected"])
            return f"{given!r} is not a choice. {suggestion(given, choices)}"
        case "literal_error":
            return f"must be {problem['ctx']['expected']}, not {given!r:.60}"
        case "tuple_type" if isinstance(given, dict):
            return "must be a list of entries: in TOML, write its header in [[double brackets]]"
        case "tuple_type":
            return f"must be a list, not {given!r:.60}"
        case "model_type" | "dict_type":
            return f"must be a table, not {given!r:.60}"
    return f"{problem['msg'].replace('Input should', 'must').split(', ')[0]}, not {given!r:.60}"
