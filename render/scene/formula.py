"""Formulas: values whose expressions read the time or the film's sound. A `Signal` evaluates them."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError

from ..errors import InputError
from .audio import LEVELS, LayerAudio
from .fields import Model, range_of, use_of
from .problems import explain
from .quantities import in_unit
from .template import lone_expression, names_in, render

TIME = "t"
MOVING_NAMES = (TIME, *LEVELS)
LATEST_TIME = 1e7  # a day at the highest speed
# Results are rounded, so that sin(tau * t) is exactly the same at both ends of a loop.
DECIMALS = 10
SAMPLE_TIMES = tuple(0.137 * step**1.5 for step in range(32))  # uneven, so that no period hides between them


@dataclass(frozen=True)
class Formula:
    """The value of one setting as a function of its layer's time."""

    template: Any  # as the user wrote it: text, or a list such as the components of a vector
    variables: dict[str, Any]  # only those that the template reads
    model: type[Model]  # the class that declares the setting
    name: str
    entry: str | None  # for a setting that is a table, such as a shader's uniforms
    place: str = field(repr=False, compare=False)  # for error messages
    preset_side: int | None  # see `Css`
    audio: LayerAudio | None = None  # until the compositor sets this, the film counts as silent
    conversions: tuple[Callable[[Any], Any], ...] = ()  # see `then`

    def __hash__(self) -> int:
        return hash(repr(self.template))

    @cached_property
    def levels(self) -> frozenset[str]:
        """The names of the sound levels that the formula reads."""
        return frozenset(names_in(self.template) & set(LEVELS) - self.variables.keys())

    def at(self, time: float) -> Any:
        levels = self.audio.levels(time)._asdict() if self.audio and self.levels else dict.fromkeys(LEVELS, 0.0)
        return self._value(time, levels)

    def then(self, convert: Callable[[Any], Any]) -> "Formula":
        """The formula whose results pass through this function."""
        return replace(self, conversions=(*self.conversions, convert))

    @property
    def written_at_start(self) -> Any:
        """The value at time 0 and in silence, in the form in which a user would write it."""
        return self._written(0.0, dict.fromkeys(LEVELS, 0.0))

    @property
    def settled(self) -> Any:
        """The value in silence at which the formula comes to rest. If it never does, the value at time 0."""
        silent = replace(self, audio=None)
        with suppress(InputError):
            if (late := silent.at(600.0)) == silent.at(600 + math.e) == silent.at(900 + math.sqrt(2)):
                return late
        return silent.at(0.0)

    @cached_property
    def samples(self) -> list[Any]:
        """Typical values, which include both ends of a limited range. They do not depend on the clip or its sound."""
        samples = []
        for index, time in enumerate(SAMPLE_TIMES):
            with suppress(InputError):  # the clip may never show this time
                samples.append(self._value(time, dict.fromkeys(LEVELS, index % 4 / 3)))
        return [*samples, *self.extremes] if self._limits else samples

    @cached_property
    def extremes(self) -> list[Any]:
        """Two values of a numeric formula between which it stays for all time, whatever the sound."""
        from .expression import UNBOUNDED, Interval, bounds

        ranges = {TIME: Interval(0, LATEST_TIME)} | dict.fromkeys(LEVELS, Interval(0, 1))
        source = lone_expression(self.template)
        ends = UNBOUNDED if source is None else bounds(source, ranges | self.variables)
        if self.entry:  # these have no declared range to clamp them
            return list(ends)
        if self._limits and self._turns and not self._limits[0] <= ends.low <= ends.high <= self._limits[1]:
            ends = Interval(*self._limits)
        return [self._converted(self._validated(self._clamped(end), 0)) for end in ends]

    @property
    def is_angle(self) -> bool:
        return use_of(self.model.model_fields[self.name]).unit == "degrees"

    @property
    def _turns(self) -> bool:
        """Whether the setting is a direction, whose range covers a whole turn either way."""
        return self.is_angle and self._limits is not None and self._limits[0] <= -180 and self._limits[1] >= 180

    @cached_property
    def _limits(self) -> tuple[float, float] | None:
        return range_of(self.model.model_fields[self.name])

    def _value(self, time: float, levels: dict[str, float]) -> Any:
        return self._converted(self._validated(self._written(time, levels), time))

    def _written(self, time: float, levels: dict[str, float]) -> Any:
        try:
            return self._clamped(render(self.template, {TIME: time, **levels, **self.variables}))
        except ValueError as error:
            raise InputError(f"{self.place}: {error}, at t = {time:g}") from None

    def _clamped(self, value: Any) -> Any:
        """Keeps a number in the setting's range, as with a keyframe that overshoots. A direction keeps turning."""
        declared = self.model.model_fields[self.name]
        if self._limits:
            value = in_unit(value, use_of(declared).unit or "%")
        if isinstance(value, list):
            return list(map(self._clamped, value))
        if not isinstance(value, int | float) or (isinstance(value, bool) and not self._limits):
            return value
        low, high = self._limits or (-math.inf, math.inf)
        if self._turns and not low <= value <= high:
            value = math.remainder(value, 360)
        is_whole = declared.annotation in (int, int | None)
        return min(max(round(value) if is_whole else round(float(value), DECIMALS), low), high)

    def _validated(self, value: Any, time: float) -> Any:
        validate = partial(_adapter(self.model, self.name).validate_python, context={"preset_side": self.preset_side})
        try:
            return validate({self.entry: value})[self.entry] if self.entry else validate(value)
        except ValidationError as error:
            raise InputError(f"{self.place}: {explain(error.errors()[0])}, at t = {time:g}") from None

    def _converted(self, value: Any) -> Any:
        for convert in self.conversions:
            value = convert(value)
        return value


@cache
def _adapter(model: type[Model], name: str) -> TypeAdapter[Any]:
    declared = model.model_fields[name]
    annotated: Any = Annotated[declared.annotation, *declared.metadata]
    return TypeAdapter(annotated)


def map_formulas(value: Any, convert: Callable[[Formula], Any]) -> Any:
    """Replaces a formula, or the formulas anywhere inside a table."""
    if isinstance(value, dict):
        return {key: map_formulas(item, convert) for key, item in value.items()}
    return convert(value) if isinstance(value, Formula) else value


def at_start(value: Any) -> Any:
    """Replaces formulas with their values at time 0, so that the settings can be validated."""
    return map_formulas(value, lambda formula: formula.written_at_start)


def with_formulas_of(given: Any, validated: Any) -> Any:
    """Puts back the formulas that `at_start` replaced."""
    if isinstance(given, dict) and isinstance(validated, dict):
        return {key: with_formulas_of(given.get(key), value) for key, value in validated.items()}
    return given if isinstance(given, Formula) else validated
