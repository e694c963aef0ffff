"""Draws fade-motion. The trail is summed once per frame, and one shader composites it and the word over the ground."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...errors import notice
from ...gpu.canvas import Canvas
from ...gpu.program import Program
from ...gpu.target import NOWHERE, Box
from ...gpu.workspace import Workspace
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.effect import Effect
from ..kit.inks import lost_color
from .copies import Bounds, copies_of
from .ground import GroundCache, bands_over_disc
from .layout import Composition, WordPlacement, mark_of
from .looks import LookSettings, look_uniforms
from .masks import Art, core_mask, soft_masks
from .motion import Motion, Pose
from .params import FadeMotionParams
from .trail import TrailSummer
from .wash import FRONT_SLANT, FRONT_WIDTH, LookSchedule, Wash, palette_cycle

YAW, PITCH, SHIFT = 0.2, 0.12, np.array([0.014, 0.009])
POOL_RADIUS, INNER_POOL_RADIUS, POOL_DROP = 0.52, 0.46, 0.04  # frame heights
EYE_DISTANCE = 2.2  # frame heights; sets the perspective when the word turns
SOFT_SHIFT = 0.006  # frame heights by which the glow shifts away from the pointer
TRAIL_MARGIN = 0.008  # frame heights, by which summing may widen the trail


class WashStrip(NamedTuple):
    """A part of the frame that is drawn with one set of uniforms. Outside a wash, it is the whole frame."""

    box: Box
    uniforms: dict[str, Any]
    constants: dict[str, Any]  # the constants of composite.glsl


class FadeMotionState(NamedTuple):
    time: float
    strips: list[WashStrip]
    pool: Box
    trail: Box
    word: Box
    colored: Box  # where a logo's or an emoji's own colours reach


class FadeMotion(Effect[FadeMotionParams, FadeMotionState]):
    runs_live = False
    bleeds = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._layout = Composition(layer, size.aspect)
        self._motion = Motion(layer)
        self._looks = LookSchedule(layer, self._layout.mark.logo, self._word_region())
        page = self._looks.page if layer.transparent and self.params.logo_colors else None
        self._art = Art(self._layout.mark, self.params.logo_colors, page and lost_color(self._layout.mark, page.rgb))
        self._ground = GroundCache(workspace)
        self._ever_soft = any(self.signal("softness").values)
        self._trail = TrailSummer(workspace, self._art, self._layout, size.height, self._ever_soft)

        em = self._layout.em
        core = workspace.bake(core_mask, self.gpu, self._art, em * size.height)
        soft = workspace.bake(soft_masks, self.gpu, self._art)
        self._glow_reach = soft.ems * em / 2 - self._layout.half_size
        self._baked: dict[str, Any] = {
            "core_mask": core.texture,
            "core_colors": core.colors,
            "core_size": core.ems * em,
            "soft_masks": soft.texture,
            "soft_colors": soft.colors,
            "soft_size": soft.ems * em,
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
        """A time late in the first palette, and never during a wash."""
        hold_seconds = self._looks.cycle.hold_seconds
        if self.clock.loop:
            return self.clock.start + 0.3 * hold_seconds
        return min(super().best_moment(), 0.75 * hold_seconds)

    def picture_key(self, time: float) -> object:
        return None if self.layer.reduced_motion else time

    def report(self) -> dict[str, Any]:
        wash = self._looks.at(self.clock.start, self.params_at(self.clock.start))
        return {"ground": Color(*wash.going.ground).blend(Color(*wash.coming.ground), wash.amount).hex}

    def state(self, time: float) -> FadeMotionState:
        return self._state_in(Box(0, 0, *self.size), self._trail, time)

    def _state_in(self, area: Box, summer: TrailSummer, time: float) -> FadeMotionState:
        """The state for drawing an area, which may extend into a print's bleed. The trail is summed only inside it."""
        params = self.params_at(time)
        placement = self._placement(time, params)
        centre = np.multiply(placement.centre, self.size)
        pose = self._motion.at(time, placement.centre)
        frame_from_word = _facing_pointer(pose)
        word_from_frame = np.linalg.inv(frame_from_word).astype(np.float64)
        soft_shift = -pose.lean * SOFT_SHIFT * self._layout.word_scale
        settings = LookSettings(
            params.hue_shift, params.alpha, params.grain, self._layout.exposure, self.layer.transparent
        )
        uniforms = {
            **self._baked,
            **self._pool(placement, pose),
            "fringe": params.fringe,
            "centre_pixel": centre,
            "word_from_frame": word_from_frame.T,
            "soft_shift": soft_shift,
        }

        def box_of(bounds: Bounds) -> Box:
            low, high = (centre + side * self.size.height for side in bounds.mapped(frame_from_word))
            return Box.around(*low - 2, *high + 2)

        copies = copies_of(self._layout.calmed(params), pose, placement.trail_scale, self._layout.exposure)
        if params.exact:
            uniforms |= summer.exact(copies)
            trail = area
        else:
            frame = Bounds((area[:2] - centre) / self.size.height, (area[2:] - centre) / self.size.height)
            window = copies.bounds(self._layout.bounds).within(frame.mapped(word_from_frame))
            uniforms |= summer.summed(params, copies, placement.trail_scale, window)
            trail = box_of(window.grown(TRAIL_MARGIN))

        glow_reach = self._glow_reach + np.abs(soft_shift)
        colored = NOWHERE
        if self._art.has_color:
            part = self._layout.colored
            colored = box_of(copies.bounds(part).grown(TRAIL_MARGIN).joined(part.grown(glow_reach)))
        parts = self._looks.at(time, params).parts(self.size, area)
        strips = [self._strip(box, wash, settings, uniforms) for box, wash in parts]
        pool_centre = centre + uniforms["pool_centre"] * self.size.height
        pool = Box.around(*pool_centre, *pool_centre).grown(self.size.height / uniforms["per_pool_radius"])
        word = box_of(self._layout.bounds.grown(glow_reach))
        return FadeMotionState(time, strips, pool, trail, word, colored)

    def _strip(self, box: Box, wash: Wash, settings: LookSettings, shared: dict[str, Any]) -> WashStrip:
        uniforms = {
            **shared,
            **look_uniforms("going", wash.going, settings),
            **look_uniforms("coming", wash.coming, settings),
            "wash": wash.amount,
        }
        constants = {
            "WASHING": wash.amount > 0,
            "FRONT_WIDTH": FRONT_WIDTH,
            "FRONT_SLANT": FRONT_SLANT,
            "INKING": "ink" in (wash.going.medium, wash.coming.medium),
            "PAINTING": wash.going.solid or wash.coming.solid,
            "TRANSPARENT": self.layer.transparent,
        }
        if self.params.exact:
            constants["BLURRED"] = self._ever_soft
        return WashStrip(box, uniforms, constants)

    def draw(self, state: FadeMotionState, canvas: Canvas) -> None:
        if canvas.in_bleed:  # use separate targets, so that the frame's own state stays valid
            summer = TrailSummer(
                self.workspace.part("bleed"), self._art, self._layout, self.size.height, self._ever_soft
            )
            state = self._state_in(canvas.bounds, summer, state.time)
        first, *others = state.strips
        has_ground = self._copied_ground(first, canvas)
        self._draw_strip(first, bands_over_disc(state.pool) if has_ground else [canvas.tile], state, canvas)
        for strip in others:
            self._draw_strip(strip, [canvas.tile], state, canvas)

    def _copied_ground(self, strip: WashStrip, canvas: Canvas) -> bool:
        def paint(kept: Canvas) -> None:
            program = self._program(strip, trail=False, word=False, colors=False)
            kept.draw(program, shared=strip.uniforms | {"going.pool_strength": 0.0})

        return not strip.constants["WASHING"] and self._ground.copied(canvas, strip.uniforms, paint)

    def _draw_strip(self, strip: WashStrip, bare: list[Box], state: FadeMotionState, canvas: Canvas) -> None:
        """`bare` lists the boxes in which the ground has not been drawn yet."""

        def paint(boxes: list[Box], **needs: bool) -> None:
            boxes = [box.within(strip.box) for box in boxes]
            if any(not box.empty for box in boxes):
                canvas.draw(self._program(strip, **needs), boxes, **strip.uniforms)

        # A software renderer pays for every texture read, so each region's shader has only the reads that it needs.
        paint(_without(_without(bare, state.word), state.trail), trail=False, word=False, colors=False)
        for boxes, word in ((state.trail.without(state.word), False), ([state.word], True)):
            paint(_without(boxes, state.colored), trail=True, word=word, colors=False)
            paint([box.within(state.colored) for box in boxes], trail=True, word=word, colors=True)

    def _program(self, strip: WashStrip, *, trail: bool, word: bool, colors: bool) -> Program:
        source = "fade_motion/exact.frag" if self.params.exact else "fade_motion/summed.frag"
        return self.gpu.program(source, WITH_TRAIL=trail, WITH_WORD=word, OWN_COLORS=colors, **strip.constants)

    def _word_region(self) -> tuple[float, float, float, float]:
        """The part of the frame that the word starts in, as fractions of the frame."""
        x, y = self._placement(0, self.params).centre
        half_width, half_height = self._layout.half_size / (self.size.aspect, 1)
        return x - half_width, y - half_height, x + half_width, y + half_height

    def _placement(self, time: float, params: FadeMotionParams) -> WordPlacement:
        composed = self._layout.placement(params.angle)
        x = self._coordinate("x", time, composed.centre[0])
        y = self._coordinate("y", time, composed.centre[1])
        # If the user sets x, assume that the trail fits, and do not shorten it.
        is_placed = any(value is not None for value in self.signal("x").values)
        return WordPlacement((x, y), self._layout.scale if is_placed else composed.trail_scale)

    def _coordinate(self, name: str, time: float, composed: float) -> float:
        """If the coordinate is auto, its keyframes start from the automatic position."""
        return float(self.signal(name).with_fallback(composed).at(self.clock.wrap(time)))

    def _pool(self, placement: WordPlacement, pose: Pose) -> dict[str, Any]:
        # To blend into the user's page, the pool must end inside the frame.
        radius = INNER_POOL_RADIUS * min(1, self.size.aspect) if self.params.ground else POOL_RADIUS
        radius *= math.sqrt(self._layout.scale)
        # The pool lies on the trail's side of the word, towards the frame's middle.
        drop = np.clip((0.5 - placement.centre[1]) / 2, -POOL_DROP, POOL_DROP)
        return {"pool_centre": pose.lean * 3 * SHIFT + (0, drop), "per_pool_radius": 1 / radius}


def _facing_pointer(pose: Pose) -> Floats:
    """The homography from the plane of the word and its trail, turned towards the pointer, into the frame."""
    yaw, pitch = pose.lean * (YAW, PITCH)
    turn = np.array(
        [[np.cos(yaw), 0, 0], [0, np.cos(pitch), 0], [np.sin(yaw) / EYE_DISTANCE, np.sin(pitch) / EYE_DISTANCE, 1]]
    )
    turn[:2] += np.outer(pose.lean * SHIFT, turn[2])
    return turn


def _without(boxes: list[Box], hole: Box) -> list[Box]:
    return [part for box in boxes for part in box.without(hole)]
