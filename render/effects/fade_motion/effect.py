"""Draws fade-motion in four steps: the pose, the sums of the trail's copies, their colours, and the frame."""

import math
from functools import partial
from typing import Any, NamedTuple

from ...errors import notice
from ...gpu.canvas import Canvas
from ...gpu.program import Geometry
from ...gpu.recorder import recorder_of
from ...gpu.workspace import Workspace
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.effect import Effect
from ..kit.inks import lost_color
from .brushes import REACH
from .copies import copy_uniforms
from .ground import GroundCache
from .layout import Composition, WordPlacement, mark_of
from .looks import LookSettings, look_table
from .masks import Art, core_mask, soft_masks
from .motion import TAP_SECONDS, Motion
from .palettes import rgb_of
from .params import FadeMotionParams
from .sampling import Sampling
from .trail import SUM_RANGE, TrailPainter
from .wash import LOOK_SLOTS, LookSchedule, palette_cycle

POOL_RADIUS, INNER_POOL_RADIUS, POOL_DROP = 0.52, 0.46, 0.04  # frame heights
GLOW_SHIFT = 0.006  # frame heights by which the glow shifts away from the pointer
STATE_SIZE = Size(20, 1)  # see pose.glsl


class FadeMotionState(NamedTuple):
    uniforms: dict[str, Any]  # for all the programs
    is_washing: bool
    ground_key: object  # outside a wash, the ground depends on nothing else


class FadeMotion(Effect[FadeMotionParams, FadeMotionState]):
    bleeds = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._layout = layout = Composition(layer, size.aspect)
        self._motion = Motion(layer, workspace, self._placement(0, self.params_at(0)).centre)
        self._looks = LookSchedule(layer, layout.mark.logo, self._word_region())
        page = self._looks.page if layer.transparent and self.params.logo_colors else None
        self._art = Art(layout.mark, self.params.logo_colors, page and lost_color(layout.mark, page.rgb))
        self._constants: dict[str, Any] = {"OWN_COLORS": self._art.has_color, "TRANSPARENT": layer.transparent}
        self._ground = GroundCache(workspace)
        self._sampling = sampling = Sampling(layer, layout, size, self.gpu.largest_texture)
        self._trail = TrailPainter(layer, workspace, self._art, layout, sampling)

        core = workspace.bake(core_mask, self.gpu, self._art, layout.em * size.height)
        soft = workspace.bake(soft_masks, self.gpu, self._art)
        glow_shift = GLOW_SHIFT * layout.word_scale
        # To blend into the user's page, the pool must end inside the frame.
        pool_radius = INNER_POOL_RADIUS * min(1, size.aspect) if self.params.ground else POOL_RADIUS
        pool_radius *= math.sqrt(layout.scale)
        self._fixed: dict[str, Any] = {
            "core_mask": core.texture,
            "core_colors": core.colors,
            "core_size": tuple(core.ems * layout.em),
            "soft_masks": soft.texture,
            "soft_colors": soft.colors,
            "soft_size": tuple(soft.ems * layout.em),
            "mark_reach": tuple(layout.half_size),
            "glow_reach": tuple(soft.ems * layout.em / 2 + glow_shift),
            "glow_shift": glow_shift,
            "trail_margin": 2 * sampling.cell_length + REACH * sampling.smear,  # the grid and the brush widen the trail
            "pool_radius": pool_radius,
            "per_pool_radius": 1 / pool_radius,
            "aspect": layer.size.aspect,
            "has_ground": False,
            "fills_canvas": self.params.exact,
        }

    @classmethod
    def check(cls, layer: Layer) -> None:
        mark_of(layer)
        count = len(layer.params_of(FadeMotionParams).palette or ())
        if count and not layer.reduced_motion and (turns := palette_cycle(layer, count).turns) < count:
            hold = layer.clock.span / count
            notice(
                f"this loop only has time for {turns} of the {count} palettes. "
                f"To show them all, set palette_seconds to {hold:.3g}"
            )

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_periodic(layer.clock)

    def best_moment(self) -> float:
        """A time late in the first palette, and never during the wipe to the next one."""
        hold_seconds = self._looks.cycle.hold_seconds
        if self.clock.loop:
            return self.clock.start + 0.3 * hold_seconds
        return min(super().best_moment(), 0.75 * hold_seconds)

    def picture_key(self, time: float) -> object:
        return None if self.layer.reduced_motion else time

    def report(self) -> dict[str, Any]:
        wash = self._looks.at(self.clock.start, self.params_at(self.clock.start))
        amount = 1 if wash.amount is None else wash.amount
        return {"ground": Color(*wash.going.ground).blend(Color(*wash.coming.ground), amount).hex}

    def state(self, time: float) -> FadeMotionState:
        params = self.params_at(time)
        (x, y), trail_scale = self._placement(time, params)
        wash = self._looks.at(time, params)
        settings = LookSettings(
            params.hue_shift, params.alpha, params.grain, self._layout.exposure, self.layer.transparent
        )
        uniforms = {
            **self._fixed,
            **self._motion.uniforms(time, (x, y)),
            **copy_uniforms(params, self._layout, trail_scale),
            **wash.uniforms,
            "looks": look_table(wash.looks, settings),
            "fringe": float(params.fringe),
            "centre_pixel": (x * self.size.width, y * self.size.height),
            # The pool lies on the trail's side of the word, towards the frame's middle.
            "pool_drop": min(max((0.5 - y) / 2, -POOL_DROP), POOL_DROP),
        }
        look = wash.coming
        ground_key = look.ground, look.vignette, look.medium, look.on_paper, params.grain
        return FadeMotionState(uniforms, wash.amount is not None, ground_key)

    def draw(self, state: FadeMotionState, canvas: Canvas) -> None:
        target = self.workspace.scratch("state", STATE_SIZE)
        program = self.gpu.program("fade_motion/state.frag", LOOK_SLOTS=LOOK_SLOTS, TAP_SECONDS=TAP_SECONDS)
        program.draw(target, shared=state.uniforms)
        uniforms = state.uniforms | {"state": target}
        # A live scene has the same draws in every frame, so it is always ready for a wash.
        is_washing = state.is_washing or recorder_of(self.gpu.context) is not None
        uniforms |= self._draw_light(canvas, uniforms, is_washing)

        def composite(onto: Canvas, *, light: bool = False, core: bool = False, **settings: Any) -> None:
            files = "fade_motion/composite.frag", "fade_motion/composite.vert"
            program = self.gpu.program(*files, WITH_LIGHT=light, WITH_CORE=core, WASHING=is_washing, **self._constants)
            onto.draw(program, shared=uniforms, geometry=Geometry.quads(4), **settings)

        if not self.params.exact:
            draw_bare_ground = partial(composite, fills_canvas=True, per_pool_radius=1e9)
            has_ground = not is_washing and self._ground.copied(canvas, state.ground_key, draw_bare_ground)
            composite(canvas, has_ground=has_ground)
            composite(canvas, light=True)
        composite(canvas, light=True, core=True)

    def _draw_light(self, canvas: Canvas, uniforms: dict[str, Any], is_washing: bool) -> dict[str, Any]:
        """Adds up the trail and colours it. Returns the uniforms with which the result is read."""
        sums, colors = self._trail.draw(canvas, uniforms)
        grid = self._sampling.grid(canvas, self._sampling.light_cell)
        light = self.workspace.scratch("light", grid.cells.size, dtype="nu2", smooth=True)
        files = "fade_motion/light.frag", "fade_motion/light.vert"
        program = self.gpu.program(*files, SUM_RANGE=SUM_RANGE, **self._constants)
        for is_second_look in (False, True) if is_washing else (False,):
            program.draw(
                light,
                grid.texels_for(canvas.tile),
                blend="add" if is_second_look else None,
                geometry=Geometry.quads(1),
                shared=uniforms | canvas.uniforms,
                is_second_look=is_second_look,
                sums=sums.target,
                sums_from_pixel=sums.grid.from_pixel,
                cell=grid.cell,
                first_cell=grid.cells[:2],
                grid_from_pixel=grid.from_pixel,
                color_sums=colors.target if colors else None,
                color_sums_from_pixel=colors.grid.from_pixel if colors else None,
            )
        return {"light": light, "grid_from_pixel": grid.from_pixel}

    def _word_region(self) -> tuple[float, float, float, float]:
        """The part of the frame that the word starts in, as fractions of the frame."""
        x, y = self._placement(0, self.params).centre
        half_width, half_height = self._layout.half_size / (self.size.aspect, 1)
        return x - half_width, y - half_height, x + half_width, y + half_height

    def shown_values(self, time: float) -> dict[str, Any]:
        params = self.params_at(time)
        x, y = self._placement(time, params).centre
        look = self._looks.at(time, params).coming
        colors = {"word_color": look.core, "trail_color": rgb_of(look.head), "ground": look.ground}
        return (
            super().shown_values(time)
            | {"x": x, "y": y, "palette_seconds": self._looks.cycle.hold_seconds}
            | {name: Color(*rgb) for name, rgb in colors.items()}
        )

    def _placement(self, time: float, params: FadeMotionParams) -> WordPlacement:
        composed = self._layout.placement(params.angle)
        x = self._coordinate("x", time, composed.centre[0])
        y = self._coordinate("y", time, composed.centre[1])
        # If the user sets x, assume that the trail fits, and do not shorten it.
        is_placed = any(value is not None for value in self.signal("x").values)
        return WordPlacement((x, y), self._layout.scale if is_placed else composed.trail_scale)

    def _coordinate(self, name: str, time: float, composed: float) -> float:
        """The word's x or y at a time. If it is auto, its keyframes start from the automatic position."""
        return float(self.signal(name).with_fallback(composed).at(self.clock.wrap(time)))
