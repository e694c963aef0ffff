"""The film's mixed sound, as formulas and effects read it. media/analysis.py does the work."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from ..arrays import Floats


class Levels(NamedTuple):
    """Smoothed levels from 0 (silence) to 1 (the peaks of loud music)."""

    loudness: float
    bass: float
    mid: float
    treble: float


LEVELS = Levels._fields


class AudioAnalysis(Protocol):
    """A sound at any time. No result depends on which times were read before."""

    def levels(self, time: float) -> Levels: ...

    def spectrum(self, time: float) -> "Floats": ...

    def samples(self, begin: float, end: float) -> "Floats": ...


@dataclass(frozen=True)
class LayerAudio:
    """The whole film's sound in one layer's own time."""

    film: AudioAnalysis
    zero: float  # the scene time at which the layer's own time is 0
    speed: float  # the layer's seconds per second of scene time

    def levels(self, time: float) -> Levels:
        return self.film.levels(self._scene_time(time))

    def spectrum(self, time: float) -> "Floats":
        """A smoothed level from 0 to 1 for each of `media.spectrum.FREQUENCIES`."""
        return self.film.spectrum(self._scene_time(time))

    def samples(self, begin: float, end: float) -> "Floats":
        """The stereo samples between two times, with the shape (n, 2) and full scale at 1."""
        return self.film.samples(self._scene_time(begin), self._scene_time(end))

    def _scene_time(self, time: float) -> float:
        return self.zero + time / self.speed
