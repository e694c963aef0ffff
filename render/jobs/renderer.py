"""Frames from a scene."""

import time as wall
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np

from ..effects import effect_class
from ..effects.kit.cursor import Cursor
from ..effects.kit.dots import Dots
from ..effects.kit.effect import Effect
from ..errors import InputError, RenderError
from ..export.encoder import Pixels
from ..gpu.canvas import Canvas
from ..gpu.context import Gpu
from ..gpu.finish import Exposure
from ..gpu.target import Box
from ..media.stack import Stack
from ..scene.options import LATEST_SECONDS
from ..scene.scene import Scene
from ..scene.smooth import smoothstep
from ..scene.units import Size

Moment = tuple[Effect[Any, Any], float, float]  # who draws, the scene time, and its share of the frame

# In samples. A 4K frame is one tile; a poster is many, which bounds memory and the work of one draw.
TILE = Size(4096, 2304)
DITHER_LEVELS = {"draft": 0.0, "standard": 2.0, "best": 2.0}
CROSS_FADE_SECONDS = 0.8
DOTS_FOR_A_PAGE = 80


class Stopwatch(Counter[str]):
    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        began = wall.perf_counter()
        yield
        self[stage] += wall.perf_counter() - began  # type: ignore[assignment]


class Renderer:
    """Draws a scene at any time, in any order. It owns a GL context: close it, or use it in a `with` block."""

    def __init__(self, scene: Scene, *, tile: tuple[int, int] = TILE) -> None:
        self.scene = scene
        self.seconds_spent = Stopwatch()
        self._kind = effect_class(scene.effect)
        self._kind.check(scene)
        # Even sides keep the driver's 2 x 2 blocks, and so the dither, where they are in an untiled frame.
        self._tile = Size(*(max(2, side // scene.supersample // 2 * 2) for side in tile))
        self._cursor = Cursor(scene) if scene.cursor else None
        self._last_state: tuple[object, float, Any] | None = None
        self._last_pictures: tuple[object, dict[int, Pixels]] | None = None
        self.cross_fades = scene.loop and not self._kind.closes_loop(scene)
        self._cross_fade_seconds = min(CROSS_FADE_SECONDS * scene.speed, scene.clock.span / 3)
        self._gpu = Gpu(scene.device)
        self.device, self.software = self._gpu.name, self._gpu.software
        try:
            with self._gpu:
                # A cross-fade runs the effect twice, a period apart, so that neither has to rewind.
                self._effects = [self._make_effect(scene.dots) for _ in range(2 if self.cross_fades else 1)]
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._effects, self._last_state, self._last_pictures = [], None, None
        self._gpu.close()

    @property
    def still_time(self) -> float:
        """The scene's `at`, or the effect's best moment."""
        if self.scene.at is not None:
            return self.scene.at
        best = self.effect.best_moment()
        # A still from inside a cross-fade would be a double exposure.
        return (
            max(self.scene.clock.wrap(best), self.scene.start + self._cross_fade_seconds) if self.cross_fades else best
        )

    @property
    def effect(self) -> Effect[Any, Any]:
        if not self._effects:
            raise RenderError("this renderer is closed")
        return self._effects[0]

    def frame(self, time: float | None = None, *, bits: int = 8) -> Pixels:
        """The picture at a scene time: (height, width, 3) of sRGB, or 4 with straight alpha if the scene is transparent."""
        time = self.still_time if time is None else float(time)
        if not 0 <= time <= 10 * LATEST_SECONDS or bits not in (8, 16):
            raise InputError(f"a frame needs a time from 0 seconds and 8 or 16 bits, not {time} and {bits}")
        return np.array(self.pictures(time, [bits])[bits][..., : 4 if self.scene.transparent else 3])

    def frames(self) -> Iterator[Pixels]:
        """Each frame of the clip in turn."""
        clock = self.scene.clock
        return (self.frame(clock.time_of(index)) for index in range(clock.frames))

    def pictures(
        self, time: float, depths: Collection[int], progress: Callable[[float], None] = lambda _: None
    ) -> dict[int, Pixels]:
        """One drawing as RGBA at each bit depth. The arrays may be handed out again, so they must not be changed."""
        with self._gpu:
            moments = self._moments(time)
            key = [sorted(depths), *(self._key(*moment) for moment in moments)]
            if self._last_pictures is None or self._last_pictures[0] != key:
                self._last_pictures = None
                self._last_pictures = key, self._draw_tiles(moments, depths, progress)
        return self._last_pictures[1]

    def region(self, time: float, box: Box) -> Pixels:
        """A small part of the frame as 8-bit RGBA, without drawing the rest."""
        left, top = box.left // 2 * 2, box.top // 2 * 2
        with self._gpu:
            drawn = self._draw_tile(box._replace(left=left, top=top), self._moments(time), [8], lambda _: None)
        return drawn[8][box.top - top :, box.left - left :]

    def stack(self, time: float) -> Stack:
        """The picture as box shadows: the effect's own, or else a grid of dots."""
        self._last_state = None
        with self._gpu:
            if stack := self.effect.stack(self.effect.state(time)):
                return stack
            dots = self._make_effect(DOTS_FOR_A_PAGE)
            assert isinstance(dots, Dots)
            return dots.stack(dots.state(time))

    def _make_effect(self, dots: int | None) -> Effect[Any, Any]:
        scene = self.scene.replace(loop=False) if self.cross_fades else self.scene
        size = scene.size.scaled(scene.supersample)
        return Dots(self._kind, scene, self._gpu, size, dots) if dots else self._kind(scene, self._gpu, size)

    def _moments(self, time: float) -> list[Moment]:
        scene, clock, count = self.scene, self.scene.clock, self.scene.motion_blur
        open_seconds = scene.shutter / 360 * float(clock.speed / clock.fps)
        moments = []
        for index in range(count):
            moment = max(clock.wrap(time + open_seconds * ((index + 0.5) / count - 0.5)), 0.0)
            share = 1.0
            if self.cross_fades:
                # The clip opens on what would have followed its end, and dissolves into its own beginning.
                share = float(smoothstep((moment - scene.start) / self._cross_fade_seconds))
                moments.append((self._effects[1], moment + clock.span, (1 - share) / count))
            moments.append((self._effects[0], moment, share / count))
        return [moment for moment in moments if moment[2] > 0]

    def _key(self, effect: Effect[Any, Any], time: float, share: float) -> object:
        return effect.picture_key(time), effect.params_at(time), share, self._cursor and self._cursor.marks(time)

    def _draw_tiles(
        self, moments: list[Moment], depths: Collection[int], progress: Callable[[float], None]
    ) -> dict[int, Pixels]:
        (width, height), (across, down) = self.scene.size, self._tile
        tiles = [
            Box(left, top, min(left + across, width), min(top + down, height))
            for top in range(0, height, down)
            for left in range(0, width, across)
        ]
        if len(tiles) == 1:
            return self._draw_tile(tiles[0], moments, depths, progress)
        whole = {bits: np.empty((height, width, 4), f"uint{bits}") for bits in depths}
        for done, tile in enumerate(tiles):
            drawn = self._draw_tile(tile, moments, depths, _part_of(progress, done, len(tiles)))
            for bits, pixels in drawn.items():
                whole[bits][tile.top : tile.bottom, tile.left : tile.right] = pixels
            progress((done + 1) / len(tiles))
        return whole

    def _draw_tile(
        self, tile: Box, moments: list[Moment], depths: Collection[int], progress: Callable[[float], None]
    ) -> dict[int, Pixels]:
        scene, gpu = self.scene, self._gpu
        target = gpu.scratch("output", tile.size, dtype="f1")
        output = Canvas(gpu, target, scene.size, tile, 1.0, DITHER_LEVELS[scene.quality], scene.seed)
        plain = len(moments) == scene.supersample == 1 and not scene.transparent
        finished = {}
        # Even beside a 16-bit picture, so that the 8-bit one does not depend on what else is asked for.
        if plain and 8 in depths:
            self._draw_moment(moments[0], output, progress)
            finished[8] = output
        if missing := set(depths) - finished.keys():
            exposure = Exposure(output, scene.supersample)
            for done, moment in enumerate(moments):
                self._draw_moment(moment, exposure.samples, _part_of(progress, done, len(moments)))
                exposure.add(moment[2])
            finished |= {bits: exposure.develop(bits) for bits in missing}
        with self.seconds_spent.timing("draw"):
            gpu.context.finish()
        gpu.check()
        with self.seconds_spent.timing("readback"):
            return {bits: canvas.target.read() for bits, canvas in finished.items()}

    def _draw_moment(self, moment: Moment, canvas: Canvas, progress: Callable[[float], None]) -> None:
        effect, time, _ = moment
        effect.progress = progress
        if self._last_state is None or self._last_state[:2] != (effect, time):
            with self.seconds_spent.timing("state"):
                self._last_state = effect, time, effect.state(time)
        with self.seconds_spent.timing("draw"):
            effect.draw(self._last_state[2], canvas)
            if self._cursor:
                self._cursor.draw(time, canvas)


def _part_of(progress: Callable[[float], None], done: int, parts: int) -> Callable[[float], None]:
    return lambda fraction: progress((done + fraction) / parts)
