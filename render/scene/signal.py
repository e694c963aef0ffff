"""Signals: values that can change over time. Effects and the compositor read signals, and never inspect keyframes."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Any, NamedTuple

from .clock import LayerClock
from .easing import curve, eased
from .fields import Params, range_of
from .formula import Formula
from .timeline import Keyframe


def blend(earlier: Any, later: Any, amount: float) -> Any:
    """Interpolates numbers, objects with a `blend` method, and tuples of those. Other values jump at the later key."""
    if hasattr(earlier, "blend") and type(earlier) is type(later):
        return earlier.blend(later, amount)
    if isinstance(earlier, tuple) and isinstance(later, tuple) and len(earlier) == len(later):
        return tuple(blend(a, b, amount) for a, b in zip(earlier, later, strict=True))
    if {type(earlier), type(later)} <= {int, float}:
        value = earlier + (later - earlier) * amount
        return round(value) if isinstance(earlier, int) and isinstance(later, int) else value
    return earlier


def _value_at(value: Any, time: float) -> Any:
    return value.at(time) if isinstance(value, Formula) else value


class SignalKey(NamedTuple):
    at: float
    ease: str  # the curve that leads to this key from the previous one
    value: Any


@dataclass(frozen=True)
class Signal:
    """One value as a function of time. `Signal(value)` is a constant.

    With keys, the value starts from `initial` at time 0, eases to each key in turn, and holds after the last one.
    A key's value may be a `Formula`, which goes on moving while the signal eases to it, rests on it or leaves it.
    """

    initial: Any
    keys: tuple[SignalKey, ...] = ()
    limits: tuple[float, float] | None = None  # the allowed range, which an overshooting ease must not leave

    def at(self, time: float) -> Any:
        reached = bisect_right(self.keys, time, key=lambda key: key.at)
        since, _, value = self.keys[reached - 1] if reached else SignalKey(0.0, "hold", self.initial)
        value = _value_at(value, time)
        if reached < len(self.keys) and time >= since:
            until, ease, goal = self.keys[reached]
            value = blend(value, _value_at(goal, time), eased(ease, (time - since) / (until - since)))
        return self._clamped(value)

    @property
    def is_constant(self) -> bool:
        return all(key.value == self.initial for key in self.keys)

    @property
    def formulas(self) -> list[Formula]:
        return [key.value for key in self.keys if isinstance(key.value, Formula)]

    @property
    def is_endless(self) -> bool:
        """Whether the value may go on changing after its last breakpoint."""
        return bool(self.keys) and isinstance(self.keys[-1].value, Formula)

    def is_periodic(self, loop: LayerClock) -> bool:
        """Whether the value is the same at both ends of the loop, so that it does not jump at the seam."""
        follows_sound = any(formula.levels for formula in self.formulas)
        return not follows_sound and bool(self.at(loop.start) == self.at(loop.end))

    @property
    def range(self) -> tuple[float, float]:
        """Bounds of a numeric signal for all time, including the overshoot of its eases. A formula may not reach them."""
        ends = [one.extremes if isinstance(one, Formula) else [one] for one in self._stops]
        extremes = [value for pair in ends for value in pair]
        for (earlier, later), key in zip(pairwise(ends), self.keys, strict=True):
            amounts = curve(key.ease)[1]
            extremes += [self._clamped(blend(*one)) for one in product(earlier, later, (min(amounts), max(amounts)))]
        return min(extremes), max(extremes)

    @property
    def values(self) -> list[Any]:
        """The values that the signal interpolates between, in time order, with typical values for each formula."""
        return [value for one in self._stops for value in (one.samples if isinstance(one, Formula) else [one])]

    @property
    def resting_values(self) -> list[Any]:
        """The values at which the signal stands still for a while, or starts or ends."""
        values = self._stops
        jumps = [key.ease in ("hold", "step-end", "step-start") for key in self.keys]
        held = [pair for pair, jump in zip(pairwise(values), jumps, strict=True) if jump or pair[0] == pair[1]]
        resting = [values[0], *(value for pair in held for value in pair), values[-1]]
        return [value.settled if isinstance(value, Formula) else value for value in resting]

    @property
    def breakpoints(self) -> list[float]:
        """The times of the keys. Between two of them the signal follows one ease, between numbers or `formulas`."""
        return [key.at for key in self.keys]

    def map(self, convert: Callable[[Any], Any], convert_moving: Callable[[Any], Any] | None = None) -> "Signal":
        """The signal between converted values. A formula's results pass through `convert_moving`, if that is given.

        A conversion of numbers must be monotonic, or `range` would be wrong.
        """

        def converted(value: Any) -> Any:
            return value.then(convert_moving or convert) if isinstance(value, Formula) else convert(value)

        return Signal(convert(self.initial), tuple(key._replace(value=converted(key.value)) for key in self.keys))

    def with_fallback(self, value: Any) -> "Signal":
        """The same signal, with the value that the effect chose wherever the parameter is `auto`."""
        keys = tuple(key._replace(value=value) if key.value is None else key for key in self.keys)
        return replace(self, initial=value if self.initial is None else self.initial, keys=keys)

    def settled(self) -> "Signal":
        """The final value as a constant, for reduced motion."""
        return Signal(self.keys[-1].value.settled if self.is_endless else self.at(math.inf))

    @property
    def _stops(self) -> list[Any]:
        return [self.initial, *(key.value for key in self.keys)]

    def _clamped(self, value: Any) -> Any:
        if value is None or self.limits is None:
            return value
        return min(max(value, self.limits[0]), self.limits[1])


class ParamSignals:
    """An effect's parameters over time. `signals["name"]` is the signal of one parameter.

    A parameter that is a table, such as a shader's uniforms, has a signal for each entry instead.
    With `settled`, every signal is a constant at its final value.
    """

    def __init__(self, params: Params, keyframes: Sequence[Keyframe], settled: bool = False) -> None:
        self._params = params
        keys: dict[tuple[str, str | None], list[SignalKey]] = {}
        for keyframe in keyframes:
            for name, value in keyframe.params.items():
                entries = value if isinstance(value, dict) else {None: value}
                for entry, item in entries.items():
                    keys.setdefault((name, entry), []).append(SignalKey(keyframe.at, keyframe.ease, item))
        self._signals = {(name, entry): self._signal_of(name, entry, own) for (name, entry), own in keys.items()}
        if settled:
            self._signals = {place: signal.settled() for place, signal in self._signals.items()}

    def __getitem__(self, name: str) -> Signal:
        return self._signals.get((name, None)) or Signal(getattr(self._params, name))

    def entries(self, name: str) -> dict[str, Signal]:
        """The signals of a parameter that is a table."""
        constants = {entry: Signal(value) for entry, value in getattr(self._params, name).items()}
        return constants | {entry: signal for (key, entry), signal in self._signals.items() if key == name and entry}

    def __iter__(self) -> Iterator[Signal]:
        """The signals that have keys."""
        return iter(self._signals.values())

    def at(self, time: float) -> Params:
        changes: dict[str, Any] = {}
        for (name, entry), signal in self._signals.items():
            if entry is None:
                changes[name] = signal.at(time)
            else:
                table = changes.setdefault(name, dict(getattr(self._params, name)))
                table[entry] = signal.at(time)
        return self._params.model_copy(update=changes) if changes else self._params

    @property
    def is_constant(self) -> bool:
        return all(signal.is_constant for signal in self._signals.values())

    def is_periodic(self, loop: LayerClock) -> bool:
        return all(signal.is_periodic(loop) for signal in self._signals.values())

    @property
    def breakpoints(self) -> list[float]:
        """The breakpoints of all the parameters, in order."""
        return sorted({time for signal in self._signals.values() for time in signal.breakpoints})

    def _signal_of(self, name: str, entry: str | None, keys: list[SignalKey]) -> Signal:
        initial = getattr(self._params, name)
        if entry is not None:
            initial = initial.get(entry, _value_at(keys[0].value, 0.0))
        return Signal(initial, tuple(keys), range_of(type(self._params).model_fields[name]))
