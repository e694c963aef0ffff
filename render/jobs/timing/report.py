"""What was measured, and whether it is what was expected."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from ...errors import InputError
from ...scene.timeline import Expect
from .signal import Figures, Probe, Signal

CENTRE = (0.5, 0.5)
DECIMALS = 3


@dataclass(frozen=True)
class Report:
    signals: dict[Probe, dict[Fraction, Signal]]  # at each probe, at each rate
    expect: Sequence[Expect]

    @cached_property
    def figures(self) -> dict[Probe, dict[Fraction, Figures]]:
        return {
            probe: {rate: _rounded(signal.figures()) for rate, signal in rates.items()}
            for probe, rates in self.signals.items()
        }

    @property
    def failures(self) -> list[str]:
        return [*self._unmet(), *self._disagreements()]

    @property
    def ok(self) -> bool:
        return not self.failures

    def as_json(self) -> dict[str, Any]:
        """`probe` and `rates` at the top are those of the first of `probes`."""
        probes = [
            {"probe": list(probe), "rates": [{"fps": shown_rate(rate), **own._asdict()} for rate, own in rates.items()]}
            for probe, rates in self.figures.items()
        ]
        return {"ok": self.ok, **probes[0], "probes": probes, "failures": self.failures}

    def _unmet(self) -> Iterator[str]:
        for number, expect in enumerate(self.expect, 1):
            rates = self.figures[expect.probe]
            for name in Figures._fields:
                if not (bounds := getattr(expect, name)):
                    continue
                found = {rate: getattr(own, name) for rate, own in rates.items()}
                wrong = {rate: at for rate, at in found.items() if at is None or not bounds[0] <= at <= bounds[1]}
                if wrong:
                    still = all(own.peak_at is None for own in rates.values())
                    seen = f"nothing changes at {shown_probe(expect.probe)}" if still else f"it is {_listed(wrong)}"
                    yield f"expect entry {number}: {name} should be from {bounds[0]:g} to {bounds[1]:g}, but {seen}"

    def _disagreements(self) -> Iterator[str]:
        for probe, rates in self.figures.items():
            slowest = min(rates)
            for name in Figures._fields:
                found = {rate: getattr(own, name) for rate, own in rates.items()}
                # What never happens might have, just after the last frame.
                spans = [
                    self.signals[probe][rate].times[-1] - (rates[rate].peak_at or 0) if at is None else at
                    for rate, at in found.items()
                ]
                if set(found.values()) != {None} and max(spans) - min(spans) > 1 / slowest + 10**-DECIMALS:
                    yield (
                        f"{name} at {shown_probe(probe)} differs by more than a frame of {shown_rate(slowest)} fps: "
                        f"it is {_listed(found)}"
                    )


def probes_of(probe: Probe | None, expect: Sequence[Expect]) -> list[Probe]:
    """The probe asked for, then those that are expected of; with neither, the centre."""
    if probe and not all(0 <= place <= 1 for place in probe):
        raise InputError(
            f"the probe {shown_probe(probe)} is outside the frame. Give fractions: 0 to 1 from the top left"
        )
    asked = [(probe[0], probe[1])] if probe else []
    return list(dict.fromkeys([*asked, *(one.probe for one in expect)])) or [CENTRE]


def shown_rate(rate: Fraction) -> float:
    return int(rate) if rate.denominator == 1 else round(float(rate), DECIMALS)


def shown_probe(probe: Probe) -> str:
    return f"{probe[0]:g},{probe[1]:g}"


def shown_seconds(seconds: float | None) -> str:
    return "never" if seconds is None else f"{seconds:.{DECIMALS}f} s"


def _rounded(figures: Figures) -> Figures:
    return Figures(*(None if seconds is None else round(seconds, DECIMALS) for seconds in figures))


def _listed(found: dict[Fraction, float | None]) -> str:
    return ", ".join(f"{shown_seconds(seconds)} at {shown_rate(rate)} fps" for rate, seconds in found.items())
