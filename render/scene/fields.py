"""The functions that declare a setting. Flags, help, validation, the schema and the docs all use these declarations."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator
from pydantic.fields import FieldInfo
from pydantic_core import PydanticCustomError

from ..errors import suggestion
from .paths import is_readable_file, user_path
from .quantities import SUFFIXES, comma_hint, in_unit
from .sequence import sequence_files

REQUIRED: Any = ...
# Stands in for the effect's name in a preset that has only shots and layers.
FILM = "film"


class Auto(StrEnum):
    """The default of a setting whose value depends on something else, such as the mode or the ground.

    Typing "auto" is the same as leaving the setting out. The validated model holds None, unless the model works the
    value out itself (see `ModeParams`). Free text cannot be auto, because "auto" is also a word that users may draw.
    """

    AUTO = "auto"


AUTO = Auto.AUTO


class Model(BaseModel):
    """An immutable table of settings, in which an unknown key is an error."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        validate_default=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        if not data.keys() <= cls.model_fields.keys():
            key = next(key for key in data if key not in cls.model_fields)
            context = {"key": key, "hint": suggestion(str(key), cls.model_fields)}
            raise PydanticCustomError("unknown_key", "unknown key. {hint}", context)
        return cls.without_auto(data)

    @classmethod
    def without_auto(cls, table: Mapping[str, Any]) -> dict[str, Any]:
        """Returns `table` without the settings that only spell out their default of auto."""
        return {name: value for name, value in table.items() if not cls._is_auto(name, value)}

    @classmethod
    def _is_auto(cls, name: str, value: Any) -> bool:
        says_auto = value is None or (isinstance(value, str) and value.strip().lower() == AUTO)
        return says_auto and name in cls.model_fields and use_of(cls.model_fields[name]).auto


class Params(Model):
    """Base class for every effect's parameters."""

    staggers: ClassVar[bool] = False  # whether the effect can enter word by word, or letter by letter
    played: ClassVar[tuple[str, ...]] = ()  # the parameters whose footage or sound sets the default length of a clip
    # For the lab: the titles of the panel's sections, each with its parameters' names separated by spaces.
    subjects: ClassVar[Mapping[str, str]] = MappingProxyType({})
    brand_color: ClassVar[str] = ""  # the parameter that takes the brand colour from the lab's presets' page

    @property
    def played_paths(self) -> list[Path]:
        """The paths in the parameters that are `played`."""
        return [path for name in self.played for path in paths_in(getattr(self, name))]


@dataclass(frozen=True)
class Use:
    """The parts of a setting's declaration other than its type, default and range."""

    unit: str = ""
    metavar: str = ""
    auto: bool = False  # the default is AUTO
    keyframes: bool = False  # it can change over time
    flag: bool = True  # it has a command-line flag
    repeatable: bool = False  # the flag can be given several times
    positional: bool = False  # it can be given as an argument, without the flag
    # The rest is for the lab's controls.
    main: bool = False  # one of the few settings that are shown first
    useful: tuple[float, float] | None = None  # the part of the range that a slider spans
    examples: tuple[str, ...] = ()  # values to suggest for a setting that accepts any text
    part: bool = False  # it is the strength of one part of the picture, and 0 turns that part off
    label: str = ""  # shown instead of the label that is made from the name
    swatches: tuple[tuple[str, ...], ...] = ()  # the CSS colours that represent each of the `examples`
    # The control is shown only while all of these conditions, separated by spaces, hold for the other settings:
    # `logo` (it is set or on), `word|logo` (either is), `fit=cover`, `fit!=cover`, or `image:footage`.
    needs: str = ""


def use_of(field: FieldInfo) -> Use:
    return next((item for item in field.metadata if isinstance(item, Use)), Use(flag=False))


def range_of(field: FieldInfo) -> tuple[float, float] | None:
    bounds = [getattr(item, side) for side in ("ge", "le") for item in field.metadata if hasattr(item, side)]
    return (bounds[0], bounds[1]) if len(bounds) == 2 else None


def number(
    default: float | Auto | None,
    least: float,
    most: float,
    help: str,
    *,
    unit: str = "",
    fixed: bool = False,
    spellings: list[dict[str, Any]] | None = None,
    **use: Any,
) -> Any:
    """Declares a number in a range. It can be keyframed unless it is `fixed`. `use` takes the fields of `Use`.

    Make a number `fixed` if the effect reads it only once, for example to bake a texture.
    """

    # A number from 0 to 1 with no unit is a fraction, which users may also type as a percentage.
    is_share = not unit and least >= -1 and most <= 1
    typed_unit = "%" if is_share else unit

    def check(value: Any) -> Any:
        if value is None:
            return None
        amount = in_unit(value, typed_unit)
        if not _is_number_between(amount, least, most):
            allowed = f"{least:.10g} to {most:.10g} {unit}".strip()
            raise ValueError(f"must be a number from {allowed}, not {value!r:.60}{comma_hint(value)}")
        return amount

    # Editors that validate against the schema should accept "500ms" too. The range applies only to plain numbers.
    with_unit = [{"type": "string", "pattern": "[0-9]"}] if typed_unit in SUFFIXES else []
    field = _declare(
        default,
        help,
        spellings or with_unit,
        dict(unit=unit, metavar="N", keyframes=not fixed, **use),
        ge=least,
        le=most,
    )
    field.metadata.append(BeforeValidator(check))
    return field


def _is_number_between(value: Any, least: float, most: float) -> bool:
    try:
        return not isinstance(value, bool) and least <= float(value) <= most
    except (TypeError, ValueError, OverflowError):
        return False


def color(default: str | Auto | None, help: str, *, fixed: bool = False, **use: Any) -> Any:
    """Declares a CSS colour, for a field of type `Color`. It can be keyframed unless it is `fixed`."""
    return setting(default, help, metavar="COLOR", keyframes=not fixed, **use)


def setting(default: Any, help: str, **use: Any) -> Any:
    """Declares any other setting: a switch, a choice, text, a file or a table. `use` takes the fields of `Use`."""
    return _declare(default, help, [], use)


def _declare(default: Any, help: str, spellings: list[dict[str, Any]], use: dict[str, Any], **bounds: Any) -> Any:
    """Makes the pydantic field. `spellings` are JSON schemas of input that is accepted besides the field's type."""
    is_auto = default is AUTO
    if is_auto:
        spellings = [*spellings, {"const": AUTO.value}]

    def extend_schema(schema: dict[str, Any]) -> None:
        own = schema.get("anyOf") or [{key: schema.pop(key) for key in ("type", "enum", "$ref") if key in schema}]
        schema["anyOf"] = [*own, *spellings]
        if is_auto:
            schema["default"] = AUTO.value

    extra = extend_schema if spellings else None
    field = Field(None if is_auto else default, description=help, json_schema_extra=extra, **bounds)
    field.metadata.append(Use(auto=is_auto, **use))
    return field


def find_file(path: Path, info: ValidationInfo) -> Path:
    """Resolves a path in a preset against the preset's folder, and one from a flag or Python against the working folder."""
    context = info.context or {}
    folder = Path() if info.field_name in context.get("overridden", ()) else context.get("folder", Path())
    found: Path = (folder / user_path(path)).absolute()
    if not is_readable_file(found) and not sequence_files(found):
        raise ValueError(f"no such file: {found}")
    return found


InputFile = Annotated[Path, AfterValidator(find_file)]


PLAIN_TYPES = frozenset([type(None), bool, int, float, str])


def paths_in(value: Any) -> Iterator[Path]:
    """Every path anywhere inside validated settings. A frame sequence appears as its pattern."""
    if isinstance(value, Path):
        yield value
    elif isinstance(value, dict):
        yield from paths_in(tuple(value.values()))
    elif isinstance(value, tuple | list):
        if value and not getattr(value[0], "may_hold_paths", True):
            return
        for item in value:
            if type(item) not in PLAIN_TYPES:  # most values are, and a batch searches thousands of scenes
                yield from paths_in(item)
    elif isinstance(value, BaseModel):
        yield from paths_in(dict(value))


def files_in(value: Any) -> Iterator[Path]:
    """The same as `paths_in`, with each frame sequence replaced by the files of its frames."""
    for path in paths_in(value):
        yield from sequence_files(path).values() or [path]
