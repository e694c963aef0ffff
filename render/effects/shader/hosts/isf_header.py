"""Parses the JSON comment at the top of an ISF file, in version 1 or 2. Every error names its line."""

import json
import math
import re
from pathlib import Path
from typing import Any, NamedTuple

from ....errors import InputError, suggestion
from ..bindings import Kind
from ..params import MAX_FLOAT, TAPS, Value
from ..size_expression import SizeExpression
from ..uniform_spec import UniformSpec

HEADER = re.compile(r"/\*+\s*(?=\{)")
MAX_PASSES = 64
MAX_INPUTS = 256
VALUE_TYPES = {"float": "float", "long": "int", "bool": "bool", "event": "bool", "point2D": "vec2", "color": "vec4"}
IMAGE_TYPES: dict[str, Kind] = {"image": "picture", "cube": "cube", "audio": "wave", "audioFFT": "spectrum"}
MAX_COLUMNS = 2048
Vector = tuple[float, ...]

# ISF hosts accept more than strict JSON: trailing commas, comments, and numbers such as `.5` and `1.`.
JSON_TOKEN = re.compile(
    r'(?P<text>"(?:[^"\\]|\\.)*+"?)(?P<colon>\s*:)?'
    r"|(?P<spare>,(?=(?:\s|//[^\n]*+)*+[]}])|//[^\n]*)"
    r"|(?P<number>-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)",
    re.DOTALL,
)


class JsonObject:
    """A JSON object that knows the line of each key."""

    def __init__(self, path: Path, pairs: list[tuple[str, Any]], line: int = 1) -> None:
        self._path = path
        self.values: dict[str, Any] = {}
        self._lines: dict[str, int] = {}
        for numbered_key, value in pairs:
            number, _, key = numbered_key.partition(":")
            self.values[key] = value
            self._lines[key] = int(number)
        self._line = min(self._lines.values(), default=line)

    def line(self, key: str) -> int:
        return self._lines.get(key, self._line)

    def where(self, key: str) -> str:
        return f"{self._path}:{self.line(key)}"

    def error(self, key: str, problem: str) -> InputError:
        return InputError(f"{self.where(key)}: {key} {problem}")

    def text(self, key: str) -> str:
        value = self.values.get(key)
        if not isinstance(value, str):
            raise self.error(key, "is missing" if value is None else "must be text in quotes")
        return value

    def name(self, key: str) -> str:
        return self.checked_name(key, self.text(key).strip())

    def checked_name(self, key: str, name: object) -> str:
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            raise self.error(key, f"must be a name that GLSL can use, not {name!r:.60}")
        return name

    def items(self, key: str) -> list[Any]:
        value = self.values.get(key) or []
        if not isinstance(value, list):
            raise self.error(key, "must be a list in [ ]")
        return value

    def tables(self, key: str, maximum: int) -> list["JsonObject"]:
        entries = self.items(key)
        if not all(isinstance(entry, JsonObject) for entry in entries):
            raise self.error(key, "must be a list of objects in { }")
        if len(entries) > maximum:
            raise self.error(key, f"has {len(entries)} entries; the limit is {maximum}")
        return entries

    def numbers(self, key: str) -> Vector:
        """Reads one number or a list of them. Files also write numbers in quotes, and as true or false."""
        value = self.values.get(key)
        if value is None:
            return ()
        try:
            numbers = tuple(_number(item) for item in (value if isinstance(value, list) else [value]))
        except (TypeError, ValueError):
            numbers = (math.nan,)
        if not all(abs(number) <= MAX_FLOAT for number in numbers):
            raise self.error(key, "must be a number, or a list of numbers")
        return numbers

    def is_on(self, key: str) -> bool:
        return any(self.numbers(key))


class IsfImage(NamedTuple):
    name: str
    kind: Kind
    line: int
    columns: int = 512  # the width of an audio texture
    files: tuple[str, ...] = ()  # the file of an imported image, or the six files of a cube map


class IsfTarget(NamedTuple):
    name: str
    line: int
    is_persistent: bool
    is_float: bool
    sides: tuple[SizeExpression, SizeExpression] | None


class IsfHeader:
    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._table = table = _parse(path, text)
        self.uniforms: list[UniformSpec] = []
        self.images: list[IsfImage] = []
        self.lines: dict[str, int] = {}  # the line number of each input's name
        for entry in table.tables("INPUTS", MAX_INPUTS):
            self._add_input(entry)
        self.imported = [self._imported(name, entry) for name, entry in self._by_name("IMPORTED").items()]
        self._persistent = self._by_name("PERSISTENT_BUFFERS")  # version 1
        entries = table.tables("PASSES", MAX_PASSES)
        # The target of each pass, or None for the output.
        self.passes = [self._target(entry) for entry in entries] or [None]

    def _add_input(self, entry: JsonObject) -> None:
        name, kind = entry.name("NAME"), entry.text("TYPE")
        if name in self.lines:
            raise entry.error("NAME", f"{name!r} is given twice")
        self.lines[name] = entry.line("NAME")
        if kind in VALUE_TYPES:
            self.uniforms.append(_uniform(entry, name, kind))
        elif kind in IMAGE_TYPES:
            columns = int(min(max(entry.numbers("MAX"), default=0), MAX_COLUMNS))
            image = IsfImage(name, IMAGE_TYPES[kind], entry.line("NAME"))
            self.images.append(image._replace(columns=columns) if columns > 0 else image)
        else:
            raise entry.error("TYPE", f"{kind!r:.60} is unknown. {suggestion(kind, [*VALUE_TYPES, *IMAGE_TYPES])}")

    def _by_name(self, key: str) -> dict[str, JsonObject]:
        """Reads named entries, written as an object of objects, a list of objects with a NAME, or a list of names."""
        table = self._table
        value = table.values.get(key)
        if isinstance(value, JsonObject):
            pairs = list(value.values.items())
        else:
            pairs = [(item.name("NAME") if isinstance(item, JsonObject) else item, item) for item in table.items(key)]
        empty = JsonObject(self._path, [], table.line(key))
        return {table.checked_name(key, name): item if isinstance(item, JsonObject) else empty for name, item in pairs}

    def _imported(self, name: str, entry: JsonObject) -> IsfImage:
        paths = entry.values.get("PATH")
        if not isinstance(paths, list):
            return IsfImage(name, "picture", entry.line("PATH"), files=(entry.text("PATH"),))
        if len(paths) != 6 or not all(isinstance(path, str) for path in paths):
            raise entry.error("PATH", "must be a file, or the six files of a cube map")
        return IsfImage(name, "cube", entry.line("PATH"), files=tuple(paths))

    def _target(self, entry: JsonObject) -> IsfTarget | None:
        if not entry.values.get("TARGET"):
            return None
        name = entry.name("TARGET")
        tables = [entry, self._persistent[name]] if name in self._persistent else [entry]
        is_persistent = name in self._persistent or entry.is_on("PERSISTENT") or entry.is_on("persistent")
        is_float = any(table.is_on("FLOAT") for table in tables)
        sides = None
        if any(table.values.keys() & {"WIDTH", "HEIGHT"} for table in tables):
            sides = self._side("WIDTH", tables), self._side("HEIGHT", tables)
        return IsfTarget(name, entry.line("TARGET"), is_persistent, is_float, sides)

    def _side(self, key: str, tables: list[JsonObject]) -> SizeExpression:
        table = next((table for table in tables if key in table.values), tables[0])
        side = SizeExpression(str(table.values.get(key) or f"${key}"), table.where(key))
        side.check(["WIDTH", "HEIGHT", *(uniform.name for uniform in self.uniforms if uniform.width == 1)])
        return side


def _parse(path: Path, text: str) -> JsonObject:
    opening = HEADER.search(text)
    assert opening
    first_line = text.count("\n", 0, opening.end()) + 1
    header, closed, _ = text[opening.end() :].partition("*/")
    if not closed:
        raise InputError(f"{path}:{first_line}: the header's comment is never closed. Close it with */")
    strict = _as_strict_json(header, first_line)
    try:
        table: JsonObject = json.loads(
            strict, strict=False, object_pairs_hook=lambda pairs: JsonObject(path, pairs, first_line)
        )
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{first_line + error.lineno - 1}: the header is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{path}:{first_line}: the header is nested too deeply") from None
    return table


def _as_strict_json(header: str, line: int) -> str:
    """Rewrites the header as strict JSON. Each key is prefixed with its line number, as in "12:NAME"."""
    reached = 0

    def replacement(token: re.Match[str]) -> str:
        nonlocal line, reached
        line += header.count("\n", reached, token.start())
        reached = token.start()
        if token["colon"]:
            return f'"{line}:{token[0][1:]}'
        if token["number"]:
            return json.dumps(float(token[0]))
        return "" if token["spare"] else token[0]

    return JSON_TOKEN.sub(replacement, header)


def _number(value: Any) -> float:
    if isinstance(value, str):
        value = {"true": 1, "yes": 1, "false": 0, "no": 0}.get(value.lower(), value)
    return float(value)


def _uniform(entry: JsonObject, name: str, kind: str) -> UniformSpec:
    """Converts an ISF input to a uniform.

    Without a DEFAULT, a bool is true and a number is in the middle of its range, as in ISF's reference host.
    """
    label = entry.values.get("LABEL")
    uniform = UniformSpec(name, VALUE_TYPES[kind], entry.where("NAME"), label=label if isinstance(label, str) else "")
    if kind == "event":
        return uniform._replace(default=TAPS)
    if kind == "bool":
        return uniform._replace(default=entry.is_on("DEFAULT") or not entry.numbers("DEFAULT"))

    minimum, maximum, default = (_vector(entry, key, uniform.width) for key in ("MIN", "MAX", "DEFAULT"))
    if kind == "color":
        return uniform._replace(default=default or (0.0,) * 4, minimum=(0.0,) * 4, is_color=True)
    if minimum and maximum:
        minimum, maximum = tuple(map(min, minimum, maximum)), tuple(map(max, minimum, maximum))
    choices = _choices(entry) if kind == "long" else {}
    if not default and choices:
        default = (next(iter(choices.values())),)
    elif not default and minimum and maximum:
        middle = tuple((low + high) / 2 for low, high in zip(minimum, maximum, strict=True))
        default = (math.floor(middle[0]),) if kind == "long" else middle
    elif not default:
        # A float without a full range is taken to run from 0 to 1.
        default = _clamped((0.5 if kind == "float" else 0.0,) * uniform.width, minimum, maximum)
    # Some files have a default outside their own range, so the range is widened to allow it.
    minimum = minimum and tuple(map(min, minimum, default))
    maximum = maximum and tuple(map(max, maximum, default))
    value: Value = default if len(default) > 1 else default[0]
    return uniform._replace(default=value, minimum=minimum, maximum=maximum, choices=choices)


def _vector(entry: JsonObject, key: str, width: int) -> Vector | None:
    numbers = entry.numbers(key)
    if len(numbers) == 1:
        numbers *= width
    if width == 4 and len(numbers) == 3:
        numbers += (1.0,)  # a colour with no alpha
    if 0 < len(numbers) < width:
        raise entry.error(key, f"must be {width} numbers")
    return numbers[:width] or None


def _choices(entry: JsonObject) -> dict[str, int]:
    values = [round(value) for value in entry.numbers("VALUES")]
    labels = [f"{label:g}" if isinstance(label, float) else str(label) for label in entry.items("LABELS")]
    choices: dict[str, int] = {}
    for index, value in enumerate(values):
        has_label = index < len(labels) and labels[index] not in choices
        choices[labels[index] if has_label else str(value)] = value
    return choices


def _clamped(value: Vector, minimum: Vector | None, maximum: Vector | None) -> Vector:
    raised = tuple(map(max, value, minimum or value))
    return tuple(map(min, raised, maximum or raised))
