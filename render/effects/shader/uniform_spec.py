"""Describes the uniforms that a user can set: their types and ranges, and how a value is converted for GL."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, counted
from ...scene.color import Color
from .glsl.dialect import UserSource
from .glsl.syntax import VALUE_TYPE, Variable
from .glsl.zeroing import array_length
from .params import POINTER, TAPS, Value

COLOR_NAME = re.compile(r"colou?r|tint", re.IGNORECASE)
INITIALISER = re.compile(r"\s*=\s*(\w+\s*\([^()]*\)|[^,;()]+)\s*[,;]")
SCALARS = {"i": np.int64, "u": np.int64, "b": np.bool_}
INPUT_TYPES = {POINTER: "vec2", TAPS: "bool"}  # the type of uniform that can follow each input


class UniformSpec(NamedTuple):
    """A uniform that the `uniform` parameter can set. `minimum` and `maximum` have one number for each component."""

    name: str
    type: str  # the GLSL type, such as float, int, bool or vec2
    where: str  # the file and line
    default: Value | None = None  # None if the file gives no default that can be read without compiling
    minimum: tuple[float, ...] | None = None
    maximum: tuple[float, ...] | None = None
    choices: Mapping[str, int] = {}  # the allowed values, by label
    label: str = ""
    is_color: bool = False
    rows: int | None = 1  # an array's length, or None if the length cannot be evaluated
    is_unset: bool = False  # whether the code reads it although the file gives it no value

    @property
    def width(self) -> int:
        """How many numbers one element holds."""
        sides = [int(digit) for digit in re.findall(r"\d", self.type)] or [1]
        return sides[0] * sides[-1] if self.type.startswith("mat") else sides[0]

    @property
    def initial_value(self) -> Value | None:
        """The value that the shader sees if the user sets none, or None if only the compiler can tell."""
        if not self.is_unset or not self.rows:
            return self.default
        count = self.width * self.rows
        return (0.0,) * count if count > 1 else (False if self.type == "bool" else 0.0)

    def check(self, value: Value) -> None:
        """Raises `InputError` if the value has the wrong type, length or range."""
        if isinstance(value, str) and value in INPUT_TYPES and self._choice(value) is None:
            if self.type != INPUT_TYPES[value] or self.rows != 1:
                raise self._error(f"cannot follow the {value}: only a {INPUT_TYPES[value]} can")
            return
        numbers = self._numbers(value)
        if self.type[0] in "iu":
            self._check_whole(numbers)
        if self.choices and numbers.item() not in self.choices.values():
            raise self._error(f"takes {self._listed_choices()}, not {_format_numbers(numbers.flat)}")
        minimum = self.minimum or (-math.inf,)
        maximum = self.maximum or (math.inf,)
        if not self.choices and ((numbers < minimum).any() or (numbers > maximum).any()):
            raise self._error(
                f"must be from {_format_numbers(minimum)} to {_format_numbers(maximum)}, not {_format_numbers(numbers.flat)}"
            )

    def gl_value(self, value: Value) -> NDArray[Any]:
        """The value as rows for `Program.draw`. Integers are rounded only here, so that keyframes can ease them."""
        numbers = self._numbers(value)
        if self.type[0] in "iu":
            numbers = np.rint(numbers)
        return numbers.astype(SCALARS.get(self.type[0], np.float64))

    def resolved(self, value: Value) -> Value:
        """Replaces the label of a choice by its number. Other values are returned unchanged."""
        choice = self._choice(value) if isinstance(value, str) else None
        return value if choice is None else choice

    def _choice(self, label: str) -> int | None:
        return {known.casefold(): number for known, number in self.choices.items()}.get(label.casefold())

    def _numbers(self, value: Value) -> NDArray[np.float64]:
        value = self.resolved(value)
        if isinstance(value, str):
            wanted = self._listed_choices() or "a number, a list of them, true, false or a CSS colour"
            raise self._error(f"must be {wanted}, not {value!r:.60}")
        is_color = isinstance(value, Color)
        if isinstance(value, Color) and self.width == 3:
            value = value[:3]
        numbers = np.array(value, np.float64).ravel()
        if self.is_color and self.minimum and len(numbers) == 3:
            numbers = np.append(numbers, 1)
        rows = self.rows or max(len(numbers) // self.width, 1)
        if len(numbers) != rows * self.width:
            given = "a colour" if is_color else len(numbers)
            raise self._error(f"takes {counted(rows * self.width, 'number')}, not {given}")
        return numbers.reshape(rows, self.width)

    def _check_whole(self, numbers: NDArray[np.float64]) -> None:
        limits = np.iinfo(np.int32 if self.type[0] == "i" else np.uint32)
        if numbers.min() < limits.min or numbers.max() > limits.max:
            raise self._error(f"must be from {limits.min} to {limits.max}")
        if (numbers != np.rint(numbers)).any():
            raise self._error("takes whole numbers")

    def _listed_choices(self) -> str:
        return ", ".join(f"{number} ({label})" for label, number in self.choices.items())

    def _error(self, problem: str) -> InputError:
        return InputError(f"uniform {self.name}: the {self.type} at {self.where} {problem}")


def declared_uniforms(source: UserSource, built_ins: Collection[str] = ()) -> list[UniformSpec]:
    """Reads the uniforms from the source text, because a compiler drops the ones that are unused."""
    uniforms = (_describe(source, variable, built_ins) for variable in source.uniforms.values())
    return [uniform for uniform in uniforms if VALUE_TYPE.fullmatch(uniform.type)]


def parse_literal(text: str, uniform: UniformSpec) -> Value | None:
    """Parses a GLSL literal such as `0.2`, `true` or `vec2(0.5)`. Returns None for any other expression."""
    inside = re.fullmatch(r"\s*\w+\s*\((.*)\)\s*", text, re.DOTALL)
    words = (inside[1] if inside else text).split(",")
    try:
        numbers = tuple(_number(word.strip()) for word in words)
    except ValueError:
        return None
    if len(numbers) == 1 and "vec" in uniform.type:
        numbers *= uniform.width
    if len(numbers) != uniform.width or uniform.rows != 1 or not all(map(math.isfinite, numbers)):
        return None
    if uniform.type == "bool":
        return bool(numbers[0])
    return numbers if len(numbers) > 1 else numbers[0]


def _describe(source: UserSource, variable: Variable, built_ins: Collection[str]) -> UniformSpec:
    symbols = source.symbols
    kind = symbols.resolved(variable.type)
    is_read = symbols.counts[variable.name] > 1
    uniform = UniformSpec(
        variable.name,
        kind,
        source.where(variable.start),
        is_color=kind in ("vec3", "vec4") and bool(COLOR_NAME.search(variable.name)),
        rows=1 if variable.length is None else array_length(symbols, variable.length),
        is_unset=is_read and not variable.initialised and variable.name not in built_ins,
    )
    initialiser = INITIALISER.match(symbols.text, variable.end)
    return uniform._replace(default=parse_literal(initialiser[1], uniform)) if initialiser else uniform


def _number(word: str) -> float:
    truths = {"true": 1.0, "false": 0.0}
    return truths[word] if word in truths else float(word.rstrip("fu"))


def _format_numbers(numbers: Iterable[float]) -> str:
    return ",".join(f"{number:g}" for number in numbers)
