"""The waveform effect. Python passes the sound's spectrum to a vertex shader, which shapes the strokes."""

import math
from functools import lru_cache
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...gpu.canvas import Canvas
from ...gpu.program import Geometry
from ...gpu.recorder import ramp
from ...gpu.workspace import Workspace
from ...media.spectrum import FREQUENCIES
from ...scene.audio import LayerAudio
from ...scene.defaults import with_defaults
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.effect import Effect
from ..kit.glow import HAZE_LINE_WIDTH, Glow, Strokes, centred_part, ground_for_light, short_sides
from .params import WaveformParams

LOWEST_HZ, HIGHEST_HZ = 90, 6000  # the range that speech and most music fill
SPECTRUM_TEXELS = 256
BAND_POWER = 3  # a bar is this power mean of its bands, so that one strong note shows without hiding the others
SHARED_LEVEL = 0.25  # every bar gets this share of the mean level, so that a deep voice still moves them all
RISE_SECONDS = (0.0, 0.016, 0.032)  # the spectrum is averaged over these ages, so that a bar never jumps in one frame
PHASE_RATES = (2.5, 1.9, 3.1, 1.25)  # radians per second, of the idle motion and of the line's waves
STILL_TIME = 1.5
MIRRORED_COPIES = {"bars": 2, "line": 1, "ring": 4}  # how often the spectrum appears, with `mirror`
LINE_PARTS = 8  # as in line.vert: each wave follows this many samples of the spectrum
LINE_SEGMENTS = 240
MAX_HEIGHT = 0.36  # of a row or a line, relative to its width
BARS_LIT_WIDTH = 0.04  # in short sides. Bars light a whole area, so their glow needs less gain than a line's

State = tuple[dict[str, Any], Strokes]


class Waveform(Effect[WaveformParams, State]):
    reads = ("sound",)

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        layer = with_defaults(layer, ground=ground_for_light(layer.params_of(WaveformParams)))
        super().__init__(layer, workspace, size)
        self._glow = Glow(workspace, layer, size, [centred_part(layer.size, *self._area(self.params))])
        self._audio = None if layer.reduced_motion else layer.audio

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.audio is None and layer.signals.is_periodic(layer.clock)

    def best_moment(self) -> float:
        """With a sound, the loudest moment of the clip's first ten seconds."""
        if not (audio := self._audio):
            return STILL_TIME
        times = self.clock.start + np.arange(0, min(self.clock.span, 10), 0.1)
        return float(max(times.tolist(), key=lambda time: audio.levels(time).loudness))

    def picture_key(self, time: float) -> object:
        return None if self.layer.reduced_motion else time

    def state(self, time: float) -> State:
        params = self.params_at(time)
        assert params.ground
        lap_time = STILL_TIME if self.layer.reduced_motion else self.clock.wrap(time)
        spectrum = None
        if self._audio:
            copies = MIRRORED_COPIES[params.mode] if params.mirror else 1
            parts = LINE_PARTS * params.count if params.mode == "line" else params.count / copies
            spectrum = self.workspace.upload("spectrum", _levels(self._audio, lap_time, parts))
        uniforms = {
            **{
                name: float(getattr(params, name)) for name in ("count", "thickness", "sensitivity", "radius", "mirror")
            },
            "spectrum": spectrum,
            "phases": tuple(ramp(self.clock.fit(rate) * lap_time, math.tau) for rate in PHASE_RATES),
            "half_area": tuple(side / 2 for side in self._area(params)),
            "segments": float(LINE_SEGMENTS),
            "ground": self.ground(params.ground),
        }
        strokes = self._strokes(params)
        return self._glow.prepare(time, params, strokes, uniforms), strokes

    def draw(self, state: State, canvas: Canvas) -> None:
        uniforms, strokes = state
        self._glow.draw_ground(canvas, uniforms)
        self._glow.draw_strokes(canvas, uniforms, strokes)

    def _area(self, params: WaveformParams) -> tuple[float, float]:
        """The width and height that the strokes can reach, in short sides."""
        width, height = (side - 2 * params.margin for side in short_sides(self.layer.size))
        return (min(width, height),) * 2 if params.mode == "ring" else (width, min(height, MAX_HEIGHT * width))

    def _strokes(self, params: WaveformParams) -> Strokes:
        constants = {"HAS_SOUND": self._audio is not None, "RING": params.mode == "ring"}
        if params.mode == "line":
            strands = Geometry(moderngl.TRIANGLE_STRIP, 2 * (LINE_SEGMENTS + 1), params.count)
            return Strokes("waveform/line.vert", constants, strands, HAZE_LINE_WIDTH, params.margin)
        return Strokes("waveform/bars.vert", constants, Geometry.quads(params.count), BARS_LIT_WIDTH, params.margin)


def _levels(audio: LayerAudio, time: float, parts: float) -> NDArray[np.uint16]:
    """One row of levels from the lowest pitch to the highest, smoothed so that `parts` samples of it miss no note."""
    bands = np.mean([audio.spectrum(time - age) for age in RISE_SECONDS], axis=0)
    weights = _band_weights(parts)
    means = (weights @ bands**BAND_POWER / weights.sum(axis=1)) ** (1 / BAND_POWER)
    levels = (1 - SHARED_LEVEL) * means + SHARED_LEVEL * means.mean()
    return np.asarray(np.rint(65535 * levels[None] ** 0.75), np.uint16)


@lru_cache(maxsize=8)
def _band_weights(parts: float) -> Floats:
    """How much each band of the spectrum counts for each texel: a row for each texel, and a column for each band."""
    pitches = np.log(FREQUENCIES / LOWEST_HZ) / math.log(HIGHEST_HZ / LOWEST_HZ)
    offsets = (np.arange(SPECTRUM_TEXELS)[:, None] + 0.5) / SPECTRUM_TEXELS - pitches
    return np.asarray(np.exp(-0.5 * (offsets / max(0.55 / parts, 0.012)) ** 2))
