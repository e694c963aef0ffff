"""Issues relay's draw calls.

The soft light is drawn on a small target, and the sharp light only in narrow columns and specks. One last pass
composites both over the card.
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
from ..kit.fronts import MAX_FRONTS
from .layout import CardLayout
from .light import Front, WireDot
from .params import RelayParams

# The haze is drawn this many times smaller than the output. An image's card is larger, and its detail hides the smoke's.
HAZE_REDUCTION, HAZE_REDUCTION_OVER_IMAGE = 2, 3.2
MIN_HAZE_PIXELS, MAX_HAZE_PIXELS = 180, 900  # along the card's short side. More would show nothing new
MAX_HAZE_SIDE = 4096
SPARKS_PER_SQUARE_SIDE, MAX_SPARKS = 520, 6000
MAX_SPARK_WIDTH = 0.014  # in the card's short sides, as spark.vert draws it
MAX_BEND = 0.04  # per unit of wobble: nearly five standard deviations of the noise
DOT_HALO, SOCKET_RADIUS = 0.12, 0.011


class AxisLight(NamedTuple):
    """The light of the horizontal messages, or of the vertical ones."""

    layout: CardLayout
    uniforms: dict[str, Any]
    fronts: list[Front]
    dots: list[WireDot]


class RelayState(NamedTuple):
    params: RelayParams
    layout: CardLayout
    uniforms: dict[str, Any]
    lights: list[AxisLight]


class RelayPainter:
    """`iridescent` means that the light has several colours. Light of one colour is stored as opacity alone."""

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
            for light in state.lights:
                self._draw_wires(light, canvas)
        if state.params.strip:
            bounds = state.layout.strip_pixels(canvas.frame_size)
            program = self.gpu.program("relay/strip.frag")
            canvas.draw(program, Box.around(*bounds), blend="over", slots=state.uniforms["slots"], bounds=bounds)

    def _program(self, light: AxisLight, fragment: str, vertex: str | None = None, **constants: int) -> Program:
        vertical = light.layout.vertical
        return self.gpu.program(fragment, vertex, VERTICAL=vertical, IRIDESCENT=self._iridescent, **constants)

    def _draw_card(self, state: RelayState, canvas: Canvas) -> None:
        # A software renderer pays for all of a shader at every pixel, so each region's shader has only what it needs.
        layout = state.layout
        # Pixels are shaded in blocks of 2 x 2, so the pixels just outside the card are read too.
        lit = layout.outside.grown(1).within(canvas.tile)
        target = self.workspace.scratch("sharp light", lit.size, self._channels, "nu2")
        sharp_light = replace(canvas.on(target), tile=lit)
        sharp_light.clear()
        for light in state.lights:
            self._draw_sharp_light(light, state.params, sharp_light)
        inside = layout.inside if state.params.card else layout.outside
        label_size = state.uniforms["label_size"]
        label_box = layout.box(*np.divide(label_size, 2)) if label_size else NOWHERE
        unscaled = state.uniforms["image_unscaled"]

        def paint(boxes: list[Box], *, edge: bool, label: bool) -> None:
            if all(box.within(canvas.tile).empty for box in boxes):
                return
            program = self.gpu.program(
                "relay/body.frag",
                VERTICAL=False,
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

    def _draw_sharp_light(self, light: AxisLight, params: RelayParams, canvas: Canvas) -> None:
        layout = light.layout
        if params.shimmer:
            count = min(round(SPARKS_PER_SQUARE_SIDE * 2 * max(layout.half_size)), MAX_SPARKS)
            points = MAX_SPARK_WIDTH * layout.side_pixels + 4 <= self.gpu.widest_point
            geometry = Geometry(moderngl.POINTS, count) if points else Geometry.quads(count)
            sparks = self._program(light, "relay/spark.frag", "relay/spark.vert", POINTS=points)
            canvas.draw(sparks, blend="over", geometry=geometry, shared=light.uniforms)
        if params.line:
            halo = 0.022 + 2.5 * params.line_width
            for front in light.fronts:
                canvas.draw(
                    self._program(light, "relay/line.frag"),
                    layout.box(halo + MAX_BEND * params.wobble, layout.half_size[1], front.place_x),
                    blend="over",
                    shared=light.uniforms,
                    place_x=front.place_x,
                    strength=front.strength * params.line,
                    reach=front.reach,
                    halo_reach=halo,
                )

    def _draw_wires(self, light: AxisLight, canvas: Canvas) -> None:
        layout = light.layout
        canvas.draw(
            self._program(light, "relay/wire.frag"),
            layout.box(layout.centre_pixel[0] / layout.side_pixels, SOCKET_RADIUS + layout.border_width),
            blend="over",
            shared=light.uniforms,
            wire_length=layout.wire_length,
            socket_radius=SOCKET_RADIUS,
        )
        for dot in light.dots:
            box = layout.box(DOT_HALO + abs(dot.tail) / 2, DOT_HALO, dot.place_x + dot.tail / 2)
            program = self._program(light, "relay/dot.frag")
            canvas.draw(program, box, blend="over", shared=light.uniforms, halo_reach=DOT_HALO, **dot._asdict())

    def draw_haze(self, layout: CardLayout, lights: list[AxisLight]) -> Target:
        """Draws the glow, trail and smoke of the whole card, which all the tiles of a frame share."""
        shown = layout.side_pixels / self._pixel_scale
        reduction = HAZE_REDUCTION_OVER_IMAGE if self._has_image else HAZE_REDUCTION
        side = min(shown, np.clip(shown / reduction, MIN_HAZE_PIXELS, MAX_HAZE_PIXELS))
        width, height = (int(np.clip(round(2 * half * side), 1, MAX_HAZE_SIDE)) for half in layout.half_size)
        target = self.workspace.scratch("haze", Size(width, height), self._channels, "nu2", smooth=True)
        for light in lights:
            program = self._program(light, "relay/haze.frag", FRONTS=MAX_FRONTS if len(light.fronts) > 1 else 1)
            blend = None if light is lights[0] else "over"
            Canvas.whole(target).draw(program, blend=blend, shared=light.uniforms, haze_size=target.size)
        return target
