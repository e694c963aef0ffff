"""Where in a preset a key of its `[matrix]` points: `size`, `word`, or `shot.2.layer.1.word`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...effects import params_class
from ...errors import InputError, suggestion
from ...scene.fields import use_of
from ...scene.film import LayerSettings, own_keys
from ...scene.options import Options
from ...scene.problems import Origin
from ..scenes import effect_of

TablePath = tuple[str | int, ...]
ENTRIES = ("shot", "layer")


class Address(NamedTuple):
    path: TablePath
    place: str  # as a scene's errors name it
    metavar: str  # what its help shows for a value: N, FILE, TEXT


def dotted(matrix: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads `layer.1.word = [...]` as tables in tables. They are one key again here."""
    flat: dict[str, Any] = {}
    for key, value in matrix.items():
        last = key.rpartition(".")[2]
        holds_settings = last in (*ENTRIES, "mask", "params") or last.isdigit()  # and is no setting's own table
        if isinstance(value, dict) and holds_settings and (prefix or key.partition(".")[0] in ENTRIES):
            flat |= dotted(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def address_of(key: str, table: Mapping[str, Any], origin: Origin, place: str) -> Address:
    """Shots and layers count from 1, as errors name them. A layer's own key goes before a parameter of that name."""
    words = key.split(".")
    path: list[str | int] = []
    fields = Options.model_fields
    entry = Origin(origin.file)
    while len(words) > 1 and words[0] in (*ENTRIES, "mask"):
        kind = words.pop(0)
        inner = table.get(kind)
        path.append(kind)
        if kind in ENTRIES:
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
    if table.keys() & set(ENTRIES):
        hint = "A layer's is written as layer.1.word, or shot.2.layer.1.word"
    raise InputError(f"{place}: is not an option or a parameter of {effect}. {hint}")


def with_value(table: Any, path: TablePath, value: Any) -> Any:
    """A copy. What is not a table where one should be is left, to be refused with the scene."""
    if not path:
        return value
    first, rest = path[0], path[1:]
    if isinstance(first, int):
        return [with_value(item, rest, value) if index == first else item for index, item in enumerate(table)]
    if not isinstance(table, dict):
        return table
    return table | {first: with_value(table.get(first, {}), rest, value)}
