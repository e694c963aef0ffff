"""Issues relay's draw calls.

The soft light is drawn on a small target, and the sharp light only in narrow columns and specks. One last pass
composites both over the card. The draws are the same whatever the messages: vertex shaders read the table of crossings,
place quads where there is light, and collapse the others.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import moderngl
import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.program import Geometry, Program
from ...gpu.target import NOWHERE, Box, Target
from ...gpu.workspace import Workspace
from ...scene.units import Size
from ..kit.fronts import MAX_CROSSINGS, MAX_FRONTS, SLOTS
from .layout import CardLayout
from .params import RelayParams

# The haze is drawn this many times smaller than the output. An image's card is larger, and its detail hides the smoke's.
HAZE_REDUCTION, HAZE_REDUCTION_OVER_IMAGE = 2, 3.2
MIN_HAZE_PIXELS, MAX_HAZE_PIXELS = 180, 900  # along the card's short side. More would show nothing new
MAX_HAZE_SIDE = 4096
SPARKS_PER_SQUARE_SIDE, MAX_SPARKS = 520, 6000
MAX_SPARK_WIDTH = 0.014  # in the card's short sides, as spark.vert draws it


class RelayState(NamedTuple):
    params: RelayParams
    layout: CardLayout
    uniforms: dict[str, Any]


class RelayPainter:
    """Draws relay's frames. `iridescent` light has several colours; light of one colour is stored as opacity alone."""

    def __init__(self, workspace: Workspace, pixel_scale: float, iridescent: bool, has_image: bool) -> None:
        self.workspace = workspace
        self.gpu = workspace.gpu
        self._pixel_scale = pixel_scale
        self._iridescent = iridescent
        self._channels = 4 if iridescent else 1
        self._has_image = has_image

    def draw(self, state: RelayState, canvas: Canvas) -> None:
        if not state.layout.outside.contains(canvas.tile):
            canvas.clear(state.uniforms["ground"])
        if not state.layout.outside.within(canvas.tile).empty:
            self._draw_card(state, canvas)
        if state.params.wires:
            self._draw_quads("wire", 2, state, canvas)
            self._draw_quads("dot", 2 * MAX_CROSSINGS, state, canvas)
        if state.params.strip:
            bounds = state.layout.strip_pixels(canvas.frame_size)
            program = self.gpu.program("relay/strip.frag")
            canvas.draw(program, Box.around(*bounds), blend="over", shared=state.uniforms, bounds=bounds)

    def _program(self, name: str, **constants: int) -> Program:
        return self.gpu.program(f"relay/{name}.frag", f"relay/{name}.vert", IRIDESCENT=self._iridescent, **constants)

    def _draw_quads(self, name: str, count: int, state: RelayState, canvas: Canvas) -> None:
        canvas.draw(self._program(name), blend="over", geometry=Geometry(vertices=6 * count), shared=state.uniforms)

    def _draw_card(self, state: RelayState, canvas: Canvas) -> None:
        # A software renderer pays for all of a shader at every pixel, so each region's shader has only what it needs.
        layout = state.layout
        # Pixels are shaded in blocks of 2 x 2, so the pixels just outside the card are read too.
        lit = layout.outside.grown(1).within(canvas.tile)
        target = self.workspace.scratch("sharp light", lit.size, self._channels, "nu2")
        sharp_light = replace(canvas.on(target), tile=lit)
        sharp_light.clear()
        if state.params.shimmer:
            self._draw_sparks(state, sharp_light)
        if state.params.line:
            self._draw_quads("line", MAX_FRONTS, state, sharp_light)
        inside = layout.inside if state.params.card else layout.outside
        label_size = state.uniforms["label_size"]
        label_box = layout.box(*np.divide(label_size, 2)) if label_size else NOWHERE
        unscaled = state.uniforms["image_unscaled"]

        def paint(boxes: list[Box], *, edge: bool, label: bool) -> None:
            if all(box.within(canvas.tile).empty for box in boxes):
                return
            program = self.gpu.program(
                "relay/body.frag",
                IRIDESCENT=self._iridescent,
                TEXEL_FOR_PIXEL=all(unscaled.contains(box) for box in boxes),
                WITH_EDGE=edge,
                WITH_TINT=bool(state.params.tint),
                WITH_IMAGE=self._has_image,
                WITH_LABEL=label,
                WITH_LABEL_COLORS=label and state.uniforms["label_colors"] is not None,
            )
            canvas.draw(
                program,
                boxes,
                shared=state.uniforms,
                sharp_light=sharp_light.target,
                sharp_corner=lit[:2],
                sharp_size=lit.size,
            )

        rim = [part for box in layout.outside.without(inside) for part in box.without(label_box)]
        paint(inside.without(label_box), edge=False, label=False)
        paint(rim, edge=True, label=False)
        paint([label_box], edge=True, label=True)

    def _draw_sparks(self, state: RelayState, canvas: Canvas) -> None:
        per_axis = min(round(SPARKS_PER_SQUARE_SIDE * 2 * max(state.layout.half_size)), MAX_SPARKS)
        points = MAX_SPARK_WIDTH * state.layout.side_pixels + 4 <= self.gpu.widest_point
        geometry = Geometry(moderngl.POINTS, 2 * per_axis) if points else Geometry.quads(2 * per_axis)
        canvas.draw(self._program("spark", POINTS=points), blend="over", geometry=geometry, shared=state.uniforms)

    def draw_warmth(self, uniforms: dict[str, Any]) -> Target:
        """Draws the warmth of the trails along both axes."""
        target = self.workspace.scratch("warmth", Size(SLOTS, 2), 2, smooth=True)
        self.gpu.program("relay/warmth.frag").draw(target, shared=uniforms)
        return target

    def draw_haze(self, layout: CardLayout, uniforms: dict[str, Any]) -> Target:
        """Draws the glow, trail and smoke of the whole card, which all the tiles of a frame share."""
        shown = layout.side_pixels / self._pixel_scale
        reduction = HAZE_REDUCTION_OVER_IMAGE if self._has_image else HAZE_REDUCTION
        side = min(shown, np.clip(shown / reduction, MIN_HAZE_PIXELS, MAX_HAZE_PIXELS))
        width, height = (int(np.clip(round(2 * half * side), 1, MAX_HAZE_SIDE)) for half in layout.half_size)
        target = self.workspace.scratch("haze", Size(width, height), self._channels, "nu2", smooth=True)
        for blend in (None, "over"):
            Canvas.whole(target).draw(
                self._program("haze"), blend=blend, shared=uniforms, haze_size=target.size, is_second_draw=bool(blend)
            )
        return target
