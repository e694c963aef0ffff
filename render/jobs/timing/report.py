"""The result of a timing check: the measured figures, and the expectations that they fail."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from ...errors import InputError
from ...scene.timeline import Expect
from .curve import Probe, ProbeCurve, TimingFigures

CENTRE = (0.5, 0.5)
DECIMALS = 3


class Recording(NamedTuple):
    """One of several clips that are compared with each other. Two of them may have the same frame rate."""

    name: str
    rate: Fraction


# What one curve was measured from: a frame rate of the only scene or clip, or one of several clips.
Series = Fraction | Recording


@dataclass(frozen=True)
class TimingReport:
    curves: dict[Probe, dict[Series, ProbeCurve]]
    expect: Sequence[Expect]
    advice: str = ""  # appended to the message when frame rates disagree

    @cached_property
    def figures(self) -> dict[Probe, dict[Series, TimingFigures]]:
        return {
            probe: {rate: _rounded(curve.figures()) for rate, curve in by_rate.items()}
            for probe, by_rate in self.curves.items()
        }

    @property
    def failures(self) -> list[str]:
        disagreements = list(self._disagreements())
        if disagreements and self.advice:
            disagreements[-1] += f". {self.advice}"
        return [*self._unmet_expectations(), *disagreements]

    @property
    def ok(self) -> bool:
        return not self.failures

    def as_json(self) -> dict[str, Any]:
        """The report as `--json` prints it. The top-level keys `probe` and `rates` repeat the first entry of `probes`."""
        probes = [
            {
                "probe": list(probe),
                "rates": [_series_as_json(rate) | figures._asdict() for rate, figures in by_rate.items()],
            }
            for probe, by_rate in self.figures.items()
        ]
        return {"ok": self.ok, **probes[0], "probes": probes, "failures": self.failures}

    def _unmet_expectations(self) -> Iterator[str]:
        for number, expect in enumerate(self.expect, 1):
            by_rate = self.figures[expect.probe]
            for name in TimingFigures._fields:
                if not (bounds := getattr(expect, name)):
                    continue
                low, high = bounds
                found = {rate: getattr(figures, name) for rate, figures in by_rate.items()}
                wrong = {rate: value for rate, value in found.items() if value is None or not low <= value <= high}
                if wrong:
                    still = all(figures.peak_at is None for figures in by_rate.values())
                    seen = f"nothing changes at {format_probe(expect.probe)}" if still else f"it is {_listed(wrong)}"
                    yield f"expect entry {number}: {name} should be from {low:g} to {high:g}, but {seen}"

    def _disagreements(self) -> Iterator[str]:
        for probe, by_rate in self.figures.items():
            slowest = min(map(rate_of, by_rate))
            # Separate recordings do not start at the same moment, so only their durations can be compared.
            starts_together = not any(isinstance(series, Recording) for series in by_rate)
            spread = self._spread if starts_together else self._spread_of_recordings
            for name in TimingFigures._fields[0 if starts_together else 1 :]:
                found = {rate: getattr(figures, name) for rate, figures in by_rate.items()}
                if set(found.values()) != {None} and spread(probe, name) > 1 / slowest + 10**-DECIMALS:
                    yield (
                        f"{name} at {format_probe(probe)} differs by more than a frame of {format_rate(slowest)} fps: "
                        f"it is {_listed(found)}"
                    )

    def _spread(self, probe: Probe, name: str) -> float:
        """How many seconds apart the frame rates put one figure.

        Each end of a duration can be a frame off, so durations also agree if they end at the same time.
        """
        durations, ends = [], []
        for rate, figures in self.figures[probe].items():
            start = 0 if name == "peak_at" else figures.peak_at or 0
            duration = getattr(figures, name)
            # An event that did not happen might have happened just after the last frame.
            ends.append(float(self.curves[probe][rate].times[-1]) if duration is None else start + duration)
            durations.append(ends[-1] - start)
        return min(max(values) - min(values) for values in (durations, ends))

    def _spread_of_recordings(self, probe: Probe, name: str) -> float:
        """How many seconds apart the recordings put one duration, beyond the difference that encoder noise can explain."""
        shortest, longest = zip(*(curve.duration_range(name) for curve in self.curves[probe].values()), strict=True)
        return float(max(shortest) - min(longest))


def probes_to_measure(probe: Probe | None, expect: Sequence[Expect]) -> list[Probe]:
    """The requested probe, followed by those of the expectations. With neither, the centre of the frame."""
    if probe and not all(0 <= coordinate <= 1 for coordinate in probe):
        raise InputError(
            f"the probe {format_probe(probe)} is outside the frame. Give fractions from 0 to 1, from the top left"
        )
    requested = [(probe[0], probe[1])] if probe else []
    return list(dict.fromkeys([*requested, *(entry.probe for entry in expect)])) or [CENTRE]


def rate_of(series: Series) -> Fraction:
    return series.rate if isinstance(series, Recording) else series


def format_rate(series: Series) -> float:
    rate = rate_of(series)
    return int(rate) if rate.denominator == 1 else round(float(rate), DECIMALS)


def format_probe(probe: Probe) -> str:
    return f"{probe[0]:g},{probe[1]:g}"


def format_seconds(seconds: float | None) -> str:
    return "never" if seconds is None else f"{seconds:.{DECIMALS}f} s"


def _rounded(figures: TimingFigures) -> TimingFigures:
    return TimingFigures(*(None if seconds is None else round(seconds, DECIMALS) for seconds in figures))


def _series_as_json(series: Series) -> dict[str, Any]:
    return ({"clip": series.name} if isinstance(series, Recording) else {}) | {"fps": format_rate(series)}


def _listed(found: dict[Series, float | None]) -> str:
    def where(series: Series) -> str:
        return f"{f'in {series.name} ' if isinstance(series, Recording) else ''}at {format_rate(series)} fps"

    return ", ".join(f"{format_seconds(seconds)} {where(series)}" for series, seconds in found.items())
