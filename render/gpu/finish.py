"""The finishing pass for frames that are more than one plain draw: average in linear light, dither, quantise once."""

from dataclasses import replace

from .canvas import Canvas
from .target import Box

DTYPE_OF_BITS = {8: "f1", 16: "nu2"}


class Exposure:
    """Collects one tile's moments, each drawn on `samples`, as film would."""

    def __init__(self, output: Canvas, supersample: int) -> None:
        self._output = output
        self._supersample = supersample
        self._light = output.layer("light")
        self._first = True
        tile = Box(*(edge * supersample for edge in output.tile))
        self.samples = replace(
            output, frame_size=output.frame_size.scaled(supersample), tile=tile, pixel_scale=supersample
        ).layer("samples")

    def add(self, weight: float) -> None:
        shader = self._output.gpu.shader("finish/gather.frag", SAMPLES_ACROSS=self._supersample)
        self._light.draw(shader, blend=None if self._first else "add", samples=self.samples.target, weight=weight)
        self._first = False

    def develop(self, bits: int) -> Canvas:
        """Straight alpha. Sixteen bits need no dither."""
        output = self._output if bits == 8 else self._output.layer("deep", dtype=DTYPE_OF_BITS[bits])
        output.draw(output.gpu.shader("finish/develop.frag"), light=self._light.target)
        return output
