"""The finishing pass for frames with supersampling, motion blur, a cross-fade, transparency or 16 bits.

It averages the samples in linear light, and then dithers and quantises the result once.
"""

from .canvas import Canvas
from .target import Box
from .workspace import Workspace


class FinishingPass:
    """A weighted sum of pictures of one tile. Draw each picture on `samples` and `add` it; then `resolve` the sum."""

    def __init__(self, workspace: Workspace, output: Canvas, supersample: int) -> None:
        self._workspace = workspace
        self._output = output
        self._supersample = supersample
        self._light = output.on(workspace.scratch("light", output.tile.size))
        self._first = True
        tile = Box(*(edge * supersample for edge in output.tile))
        self.samples = Canvas(
            workspace.scratch("samples", tile.size),
            output.frame_size.scaled(supersample),
            tile,
            pixel_scale=supersample * output.pixel_scale,
            seed=output.seed,
        )

    def add(self, weight: float) -> None:
        program = self._workspace.gpu.program("finish/accumulate.frag", SAMPLES_ACROSS=self._supersample)
        self._light.draw(program, blend=None if self._first else "add", samples=self.samples.target, weight=weight)
        self._first = False

    def resolve(self, bits: int) -> Canvas:
        """The finished tile, in sRGB with straight alpha. It is dithered at 8 bits, but not at 16."""
        output = self._output
        if bits == 16:
            output = output.on(self._workspace.scratch("16-bit output", output.tile.size, dtype="nu2"))
        output.draw(self._workspace.gpu.program("finish/resolve.frag"), light=self._light.target)
        return output
