"""Draws fade-motion: the trail is summed once a frame, and one shader lays it and the word on the ground."""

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
from .bounds import Bounds
from .copies import copies_of
from .ground import Ground, bands_over_disc
from .layout import Layout, Placing, mark_of
from .looks import Setting, look_uniforms
from .masks import Art, core_mask, soft_masks
from .motion import Motion, Pose
from .params import FadeMotionParams
from .trail import Trail
from .wash import FRONT_SLANT, FRONT_WIDTH, Looks, Wash

YAW, PITCH, SHIFT = 0.2, 0.12, np.array([0.014, 0.009])
POOL_RADIUS, INNER_POOL_RADIUS, POOL_DROP = 0.52, 0.46, 0.04  # frame heights
EYE_DISTANCE = 2.2  # frame heights, for the word's turn
SOFT_SHIFT = 0.006  # frame heights, away from the pointer
TRAIL_MARGIN = 0.008  # frame heights, by which summing may widen the trail


class Strip(NamedTuple):
    """All of the frame, or during a wash a part of it."""

    box: Box
    uniforms: dict[str, Any]
    constants: dict[str, Any]  # of composite.glsl


class State(NamedTuple):
    time: float
    strips: list[Strip]
    pool: Box
    trail: Box
    word: Box
    colored: Box  # where a logo's or an emoji's own colours reach


class FadeMotion(Effect[FadeMotionParams, State]):
    bleeds = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._layout = Layout(layer, size.aspect)
        self._art = Art(self._layout.mark, self.params.logo_colors)
        self._motion = Motion(layer)
        self._looks = Looks(layer, self._layout.mark)
        self._ground = Ground(workspace)
        self._ever_soft = any(self.signal("softness").values)
        self._trail = Trail(workspace, self._art, self._layout, size.height, self._ever_soft)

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
        params = layer.params_of(FadeMotionParams)
        turns = Looks(layer, mark_of(layer)).cycle.turns
        count = len(params.palette)
        if "palette" in params.model_fields_set and not layer.reduced_motion and turns < count:
            hold = layer.clock.span / count
            notice(
                f"this loop has time for {turns} of the {count} palettes. For all, set palette_seconds to {hold:.3g}"
            )

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_constant

    def best_moment(self) -> float:
        """Late in the first palette, and never in a wash."""
        if self.clock.loop:
            return self.layer.clock.start + 0.3 * min(self.params.palette_seconds, self.clock.span)
        return min(super().best_moment(), 0.75 * self.params.palette_seconds)

    def picture_key(self, time: float) -> object:
        return None if self.layer.reduced_motion else time

    def report(self) -> dict[str, Any]:
        wash = self._looks.at(self.clock.start, self.params_at(self.clock.start))
        return {"ground": Color(*wash.going.ground).blend(Color(*wash.coming.ground), wash.amount).hex}

    def state(self, time: float) -> State:
        return self._state_in(Box(0, 0, *self.size), self._trail, time)

    def _state_in(self, room: Box, summer: Trail, time: float) -> State:
        """The trail is summed only as far as the room."""
        params = self.params_at(time)
        placing = self._placing(time, params)
        centre = np.multiply(placing.centre, self.size)
        pose = self._motion.at(time, placing.centre)
        frame_from_word = _turned(pose)
        word_from_frame = np.linalg.inv(frame_from_word).astype(np.float64)
        soft_shift = -pose.lean * SOFT_SHIFT * self._layout.word_scale
        setting = Setting(params.hue_shift, params.alpha, params.grain, self._layout.exposure, self.layer.transparent)
        uniforms = {
            **self._baked,
            **self._pool(placing, pose),
            "fringe": params.fringe,
            "centre_pixel": centre,
            "word_from_frame": word_from_frame.T,
            "soft_shift": soft_shift,
        }

        def box_of(bounds: Bounds) -> Box:
            least, most = (centre + side * self.size.height for side in bounds.mapped(frame_from_word))
            return Box.around(*least - 2, *most + 2)

        copies = copies_of(self._layout.calmed(params), pose, placing.trail_scale, self._layout.exposure)
        if params.exact:
            uniforms |= summer.exact(copies)
            trail = room
        else:
            frame = Bounds((room[:2] - centre) / self.size.height, (room[2:] - centre) / self.size.height)
            window = copies.bounds(self._layout.bounds).within(frame.mapped(word_from_frame))
            uniforms |= summer.summed(params, copies, placing.trail_scale, window)
            trail = box_of(window.grown(TRAIL_MARGIN))

        glow_reach = self._glow_reach + np.abs(soft_shift)
        colored = NOWHERE
        if self._art.has_color:
            part = self._layout.colored
            colored = box_of(copies.bounds(part).grown(TRAIL_MARGIN).joined(part.grown(glow_reach)))
        parts = self._looks.at(time, params).parts(self.size, room)
        strips = [self._strip(box, wash, setting, uniforms) for box, wash in parts]
        pool_centre = centre + uniforms["pool_centre"] * self.size.height
        pool = Box.around(*pool_centre, *pool_centre).grown(self.size.height / uniforms["per_pool_radius"])
        word = box_of(self._layout.bounds.grown(glow_reach))
        return State(time, strips, pool, trail, word, colored)

    def _strip(self, box: Box, wash: Wash, setting: Setting, shared: dict[str, Any]) -> Strip:
        uniforms = {
            **shared,
            **look_uniforms("going", wash.going, setting),
            **look_uniforms("coming", wash.coming, setting),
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
        return Strip(box, uniforms, constants)

    def draw(self, state: State, canvas: Canvas) -> None:
        if canvas.in_bleed:  # in targets of its own, which leaves the frame's state as it is
            summer = Trail(self.workspace.part("bleed"), self._art, self._layout, self.size.height, self._ever_soft)
            state = self._state_in(canvas.room, summer, state.time)
        first, *others = state.strips
        has_ground = self._copied_ground(first, canvas)
        self._draw_strip(first, bands_over_disc(state.pool) if has_ground else [canvas.tile], state, canvas)
        for strip in others:
            self._draw_strip(strip, [canvas.tile], state, canvas)

    def _copied_ground(self, strip: Strip, canvas: Canvas) -> bool:
        def paint(kept: Canvas) -> None:
            program = self._program(strip, trail=False, word=False, colors=False)
            kept.draw(program, shared=strip.uniforms | {"going.pool_strength": 0.0})

        return not strip.constants["WASHING"] and self._ground.copied(canvas, strip.uniforms, paint)

    def _draw_strip(self, strip: Strip, bare: list[Box], state: State, canvas: Canvas) -> None:
        """`bare` is where the canvas has no ground yet."""

        def paint(boxes: list[Box], **needs: bool) -> None:
            boxes = [box.within(strip.box) for box in boxes]
            if any(not box.empty for box in boxes):
                canvas.draw(self._program(strip, **needs), boxes, **strip.uniforms)

        # A software renderer pays for every read in a shader, needed or not, so each region gets only its own.
        paint(_without(_without(bare, state.word), state.trail), trail=False, word=False, colors=False)
        for boxes, word in ((state.trail.without(state.word), False), ([state.word], True)):
            paint(_without(boxes, state.colored), trail=True, word=word, colors=False)
            paint([box.within(state.colored) for box in boxes], trail=True, word=word, colors=True)

    def _program(self, strip: Strip, *, trail: bool, word: bool, colors: bool) -> Program:
        source = "fade_motion/exact.frag" if self.params.exact else "fade_motion/summed.frag"
        return self.gpu.program(source, WITH_TRAIL=trail, WITH_WORD=word, OWN_COLORS=colors, **strip.constants)

    def _placing(self, time: float, params: FadeMotionParams) -> Placing:
        composed = self._layout.placing(params.angle)
        x = self._coordinate("x", time, composed.centre[0])
        y = self._coordinate("y", time, composed.centre[1])
        # Who places the word has made room for its trail.
        is_placed = any(value is not None for value in self.signal("x").values)
        return Placing((x, y), self._layout.scale if is_placed else composed.trail_scale)

    def _coordinate(self, name: str, time: float, composed: float) -> float:
        """Keyframes of an unset coordinate start from where the word would be."""
        return float(self.signal(name).with_fallback(composed).at(self.clock.wrap(time)))

    def _pool(self, placing: Placing, pose: Pose) -> dict[str, Any]:
        # On a page's own colour, the pool must end inside the frame.
        radius = INNER_POOL_RADIUS * min(1, self.size.aspect) if self.params.ground else POOL_RADIUS
        radius *= math.sqrt(self._layout.scale)
        # It lies on the trail's side of the word, towards the frame's middle.
        drop = np.clip((0.5 - placing.centre[1]) / 2, -POOL_DROP, POOL_DROP)
        return {"pool_centre": pose.lean * 3 * SHIFT + (0, drop), "per_pool_radius": 1 / radius}


def _turned(pose: Pose) -> Floats:
    """The plane of the word and its trail, facing the pointer, as a homography into the frame."""
    yaw, pitch = pose.lean * (YAW, PITCH)
    turn = np.array(
        [[np.cos(yaw), 0, 0], [0, np.cos(pitch), 0], [np.sin(yaw) / EYE_DISTANCE, np.sin(pitch) / EYE_DISTANCE, 1]]
    )
    turn[:2] += np.outer(pose.lean * SHIFT, turn[2])
    return turn


def _without(boxes: list[Box], hole: Box) -> list[Box]:
    return [part for box in boxes for part in box.without(hole)]
