"""Draws fade-motion: the trail is summed once a frame, and one shader lays it and the word on the ground."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from ...errors import notice
from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box
from ...media.text import Text
from ...scene.pointer import Floats
from ...scene.scene import Scene
from ...scene.units import Size
from ..kit.effect import Effect
from .copies import Copies, copies_of
from .field import Corners, corners_of, sum_copies
from .motion import CENTRE, Motion, Pose
from .params import CARD_PIXELS, FadeMotionParams
from .wash import palette_uniforms, palettes_at, turns_in_a_loop

WIDEST, TALLEST = 0.72, 0.6  # of the frame
YAW, PITCH, SHIFT = 0.2, 0.12, np.array([0.014, 0.009])
POOL_RADIUS, INNER_POOL_RADIUS = 0.52, 0.46  # frame heights
EYE_DISTANCE = 2.2  # frame heights, for the word's turn
# The bleed and the halo: scale, and blur in ems. Unblurred, they would be two more ghosts.
SOFT_LAYERS = ((1.055, 0.05), (1.018, 0.014))
SOFT_SHIFT = 0.006  # frame heights, away from the pointer
SOFT_EM_PIXELS = 240
# The outline that the trail is summed from: its pixels an em, and how many of them an edge may stray.
OUTLINE_EM_PIXELS, OUTLINE_TOLERANCE = 1000, 6
# Finer cells than this would only bring out the single copies.
FINEST_CELLS = 1440
SMOOTH_CELL = 2.5 / CARD_PIXELS


class State(NamedTuple):
    uniforms: dict[str, Any]
    washing: bool
    trail: Box
    word: Box


class FadeMotion(Effect[FadeMotionParams, State]):
    def __init__(self, scene: Scene, gpu: Gpu, size: Size) -> None:
        super().__init__(scene, gpu, size)
        self._text = text = Text(self.params.word, self.params.font)
        self._motion = Motion(scene)
        em = min(self.params.font_size, WIDEST * size.aspect / text.size[0], TALLEST / text.size[1])
        self._half_size = np.array(text.size) * em / 2
        self._centre = CENTRE * size
        self._corners: dict[bool, Corners] = {}

        core = text.mask(min(em * size.height, (gpu.largest_texture - 4) / max(text.size)))
        soft, soft_ems = _soft_layers(text)
        self._soft_half_size = soft_ems * em / 2
        self._baked: dict[str, Any] = {
            "core_mask": gpu.mask(core),
            "core_size": 2 * self._half_size * (1 + 2 / np.array(core.shape[::-1])),
            "soft_masks": gpu.mask(soft[1:-1, 1:-1]),
            "soft_size": 2 * self._soft_half_size,
            "centre_pixel": self._centre,
            "transparent": float(scene.transparent),
            # On a page's own colour, the pool must end inside the frame.
            "per_pool_radius": 1 / (INNER_POOL_RADIUS * min(1, size.aspect)) if self.params.ground else 1 / POOL_RADIUS,
        }

    @classmethod
    def check(cls, scene: Scene) -> None:
        params = scene.params_of(FadeMotionParams)
        Text(params.word, params.font)
        if scene.loop and "palette" in params.model_fields_set:
            turns, count = turns_in_a_loop(scene, params), len(params.palette)
            if turns < count and not scene.reduced_motion:
                hold = scene.clock.span / count
                notice(
                    f"this loop has time for {turns} of the {count} palettes. For all, set palette_seconds to {hold:.3g}"
                )

    @classmethod
    def closes_loop(cls, scene: Scene) -> bool:
        return not scene.keyframe

    def best_moment(self) -> float:
        """Late in the first palette, and never in a wash."""
        if self.clock.loop:
            return self.scene.start + 0.3 * min(self.params.palette_seconds, self.clock.span)
        return min(super().best_moment(), 0.75 * self.params.palette_seconds)

    def picture_key(self, time: float) -> object:
        return None if self.scene.reduced_motion else time

    def report(self) -> dict[str, Any]:
        going, coming, wash = palettes_at(self.scene, self.params, self.scene.start)
        return {"ground": going.ground.blend(coming.ground, wash).hex}

    def state(self, time: float) -> State:
        params, pose = self.params_at(time), self._motion.at(time)
        copies = copies_of(params, pose)
        going, coming, wash = palettes_at(self.scene, params, time)
        frame_from_word = _turned(pose)
        word_from_frame = np.linalg.inv(frame_from_word).astype(np.float64)
        uniforms = {
            **self._baked,
            **palette_uniforms("going", going, params, self.scene.transparent),
            **palette_uniforms("coming", coming, params, self.scene.transparent),
            "wash": wash,
            "fringe": params.fringe,
            "word_from_frame": word_from_frame.T,
            "pool_centre": pose.lean * 3 * SHIFT + (0, 0.04),
            "soft_shift": -pose.lean * SOFT_SHIFT,
        }
        least, most = copies.bounds(self._half_size)
        if params.exact:
            table = np.stack([np.c_[copies.centres, copies.scales], np.c_[copies.weights, np.zeros(params.echoes)]])
            uniforms["copies"] = self.gpu.texture(table.astype(np.float32), smooth=False)
            trail = Box(0, 0, *self.size)
        else:
            frame = (-self._centre / self.size.height, (self.size - self._centre) / self.size.height)
            seen = _mapped_bounds(word_from_frame, *frame)
            uniforms |= self._summed(params, copies, (np.maximum(least, seen[0]), np.minimum(most, seen[1])))
            margin = 2 * SMOOTH_CELL
            trail = self._box(frame_from_word, np.maximum(least, seen[0]) - margin, np.minimum(most, seen[1]) + margin)
        reach = self._soft_half_size + np.abs(pose.lean) * SOFT_SHIFT
        return State(uniforms, wash > 0, trail, self._box(frame_from_word, -reach, reach))

    def draw(self, state: State, canvas: Canvas) -> None:
        # A software renderer pays for every read in a shader, needed or not, so each region gets only its own.
        ground = [part for outside in canvas.tile.without(state.word) for part in outside.without(state.trail)]
        regions = ((False, False, ground), (True, False, state.trail.without(state.word)), (True, True, [state.word]))
        for with_trail, with_word, boxes in regions:
            source = "fade_motion/exact.frag" if self.params.exact else "fade_motion/summed.frag"
            shader = self.gpu.shader(source, WITH_TRAIL=with_trail, WITH_WORD=with_word, WASHING=state.washing)
            shader.set(**state.uniforms)
            for box in boxes:
                canvas.draw(shader, box)

    def _summed(self, params: FadeMotionParams, copies: Copies, window: tuple[Floats, Floats]) -> dict[str, Any]:
        heading = np.abs([np.cos(np.radians(params.angle)), np.sin(np.radians(params.angle))])
        sideways = bool(heading[0] > heading[1])
        if sideways not in self._corners:
            em_pixels = min(OUTLINE_EM_PIXELS, 8000 / max(self._text.size))
            self._corners[sideways] = corners_of(self._text.mask(em_pixels), OUTLINE_TOLERANCE, sideways)
        # Faint copies close together make a trail that is smooth along its way, and coarser cells lose nothing there.
        smooth = params.alpha <= 0.04 and 0.5 <= params.step <= 2 and params.echoes >= 30
        cell = np.maximum(SMOOTH_CELL * heading**4 * smooth, 1 / min(self.size.height, FINEST_CELLS))
        field = sum_copies(self._corners[sideways], self._half_size, copies, window, cell)
        return {"field": self.gpu.texture(field.sums), "field_origin": field.origin, "field_size": field.size}

    def _box(self, frame_from_word: Floats, least: Floats, most: Floats) -> Box:
        least, most = (self._centre + side * self.size.height for side in _mapped_bounds(frame_from_word, least, most))
        return Box.around(*least - 2, *most + 2)


def _soft_layers(text: Text) -> tuple[NDArray[np.uint8], Floats]:
    """Bleed and halo as two channels of one picture, and its size in ems."""
    em_pixels = min(SOFT_EM_PIXELS, 4096 / max(text.size))
    widest_scale, widest_blur = SOFT_LAYERS[0]
    ems = np.array(text.size) * widest_scale + 5 * widest_blur
    width, height = (ems * em_pixels).astype(int).tolist()
    margin = int(max(ems - text.size) * em_pixels) + 2
    ink = text.mask(em_pixels)
    padded = Image.fromarray(np.pad(ink, margin))
    layers = []
    for scale, blur in SOFT_LAYERS:
        reach = ems / scale / text.size * ink.shape[::-1] / 2
        middle = np.array(padded.size) / 2
        layer = padded.resize((width, height), Image.Resampling.BILINEAR, box=(*middle - reach, *middle + reach))
        layers.append(np.asarray(layer.filter(ImageFilter.GaussianBlur(blur * em_pixels))))
    return np.dstack(layers), ems


def _turned(pose: Pose) -> Floats:
    """The plane of the word and its trail, facing the pointer, as a homography into the frame."""
    yaw, pitch = pose.lean * (YAW, PITCH)
    turn = np.array(
        [[np.cos(yaw), 0, 0], [0, np.cos(pitch), 0], [np.sin(yaw) / EYE_DISTANCE, np.sin(pitch) / EYE_DISTANCE, 1]]
    )
    turn[:2] += np.outer(pose.lean * SHIFT, turn[2])
    return turn


def _mapped_bounds(homography: Floats, least: Floats, most: Floats) -> tuple[Floats, Floats]:
    corners = homography @ np.array([(x, y, 1) for x in (least[0], most[0]) for y in (least[1], most[1])]).T
    places = corners[:2] / np.maximum(corners[2], 0.25)  # a very wide frame reaches the plane's horizon
    return places.min(axis=1), places.max(axis=1)
