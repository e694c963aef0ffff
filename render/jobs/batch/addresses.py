"""Finds the variable or setting that a key of `[matrix]` refers to, such as `size`, `word` or `shot.2.layer.1.word`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...effects import params_class
from ...errors import InputError, suggestion
from ...scene.fields import use_of
from ...scene.film import LayerSettings, own_keys
from ...scene.options import Options
from ...scene.problems import Origin
from ...scene.variables import VARS, declared_variables, variable_names
from ..scenes import effect_of

TablePath = tuple[str | int, ...]
CHILD_LISTS = ("shot", "layer")


class Address(NamedTuple):
    """The location of one setting in a preset's table."""

    path: TablePath
    place: str  # how the scene's error messages refer to the setting
    metavar: str  # the placeholder for its value in the help, such as N, FILE or TEXT

    @property
    def variable(self) -> str | None:
        return str(self.path[1]) if self.path[0] == VARS else None


class Addresses:
    """Resolves the keys of one preset's matrix. A key that names both a variable and a setting means the variable."""

    def __init__(self, table: Mapping[str, Any], origin: Origin) -> None:
        self.origin = origin
        self.variables = variable_names(table, origin)
        self._declared = declared_variables(table, origin)
        self._table = table

    def has(self, key: str) -> bool:
        try:
            return bool(self.of(key, ""))
        except InputError:
            return False

    def of(self, key: str, place: str) -> Address:
        """The location that a key refers to. `place` is the prefix for error messages."""
        if key.partition(".")[0] in self.variables:
            is_number = type(self._declared.get(key)) in (int, float)
            return Address((VARS, key), self.origin.name((VARS,), (key,)), "N" if is_number else "")
        try:
            return _setting_address(key, self._table, self.origin, place)
        except InputError:
            if not self.variables or "." in key:
                raise
            raise InputError(
                f"{place}: is not a variable or a setting. {suggestion(key, sorted(self.variables))}"
            ) from None


def flatten_dotted_keys(matrix: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads `layer.1.word = [...]` as nested tables. This joins their keys into one dotted key again."""
    flat: dict[str, Any] = {}
    for key, value in matrix.items():
        last = key.rpartition(".")[2]
        # Any other table is the value of one setting, such as a shader's uniforms.
        holds_settings = last in (*CHILD_LISTS, "mask", "params") or last.isdigit()
        if isinstance(value, dict) and holds_settings and (prefix or key.partition(".")[0] in CHILD_LISTS):
            flat |= flatten_dotted_keys(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def _setting_address(key: str, table: Mapping[str, Any], origin: Origin, place: str) -> Address:
    """Finds a setting in a preset's table.

    Shots and layers count from 1, as they do in error messages. If a layer's own key and a parameter of its effect have
    the same name, the layer's key is meant.
    """
    words = key.split(".")
    path: list[str | int] = []
    fields = Options.model_fields
    entry = Origin(origin.file)
    while len(words) > 1 and words[0] in (*CHILD_LISTS, "mask"):
        kind = words.pop(0)
        inner = table.get(kind)
        path.append(kind)
        if kind in CHILD_LISTS:
            count = len(inner) if isinstance(inner, list) else 0
            number = words.pop(0)
            if number not in map(str, range(1, count + 1)):
                raise InputError(f"{place}: there is no {kind} {number}. They count from 1, and there are {count}")
            path.append(int(number) - 1)
            inner = table[kind][int(number) - 1]
            entry = entry.inside(f"{kind} {number}")
        else:
            entry = entry.inside(kind)
        if not isinstance(inner, dict):
            raise InputError(f"{place}: there is no such {kind}")
        table = inner
        fields = {name: LayerSettings.model_fields[name] for name in own_keys(kind)}

    name = ".".join(words)
    if name in fields:
        return Address((*path, name), entry.name((), (name,)), use_of(fields[name]).metavar)
    if name == "params" and not path:
        raise InputError(f"{place}: parameters go straight under [matrix], beside the options")
    effect = effect_of(table, origin)
    parameters = params_class(effect).model_fields
    name = name.removeprefix("params.")
    if name in parameters:
        return Address((*path, "params", name), entry.name(("params",), (name,)), use_of(parameters[name]).metavar)
    hint = suggestion(name, [*parameters, *sorted(fields)])
    if table.keys() & set(CHILD_LISTS):
        hint = "A layer's setting is written as layer.1.word, or shot.2.layer.1.word"
    raise InputError(f"{place}: is not an option or a parameter of {effect}. {hint}")


def with_value(table: Any, path: TablePath, value: Any) -> Any:
    """Returns a copy of the table with the value set at `path`.

    If the path leads through something that is not a table, that part stays as it is, and building the scene reports
    it.
    """
    if not path:
        return value
    first, rest = path[0], path[1:]
    if isinstance(first, int):
        return [with_value(item, rest, value) if index == first else item for index, item in enumerate(table)]
    if not isinstance(table, dict):
        return table
    return table | {first: with_value(table.get(first, {}), rest, value)}
