"""`Renderer`, which draws the frames of a scene as arrays."""

import threading
import weakref
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..arrays import Layout, Pixels, without_alpha
from ..compose.frame_renderer import TILE, FrameRenderer, Pictures
from ..compose.node import Progress, Stopwatch, no_progress, sub_progress
from ..compose.render_graph import RenderGraph
from ..compose.validation import check_layers
from ..effects.kit.effect import Effect
from ..errors import InputError, RenderError
from ..export.scratch import Scratch
from ..export.staging import Move, publish, writing
from ..gpu.context import Gpu
from ..gpu.target import Box
from ..gpu.workspace import Workspace
from ..media.mix import mix
from ..media.stack import Stack
from ..scene.clock import LATEST_SECONDS
from ..scene.paths import PathLike, real, user_path
from ..scene.scene import Scene
from ..scene.units import Size
from .inputs import SceneInputs
from .outputs import check_places


class _LoadedScene(NamedTuple):
    """The GL objects of one scene. The next scene reuses the workspace, with the resources that it has cached."""

    workspace: Workspace
    graph: RenderGraph
    frames: FrameRenderer


class Renderer:
    """Draws a scene at any time, in any order. It owns a GL context, so close it or use it in a `with` block.

    Calls from several threads take turns. With `still`, it draws at the quality of a still file, which some effects
    refine further. With `pixels`, it draws a draft: the same picture at that size, even if the scene has lengths in
    pixels. A caller that has already collected the scene's `inputs` may pass them.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        tile: tuple[int, int] = TILE,
        still: bool = False,
        pixels: Size | None = None,
        inputs: SceneInputs | None = None,
    ) -> None:
        self.scene = scene
        self.seconds_spent = Stopwatch()
        self._tile = tile
        self._lock = threading.RLock()
        # Holds at most one item. The finalizer can empty a list without keeping this renderer alive.
        self._loaded_scenes: list[_LoadedScene] = []
        self._close = weakref.finalize(self, _close_all, self._loaded_scenes)
        self._close.atexit = False
        self.update(scene, still=still, pixels=pixels, inputs=inputs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._close()

    def update(
        self, scene: Scene, *, still: bool = False, pixels: Size | None = None, inputs: SceneInputs | None = None
    ) -> None:
        """Switches to this scene, and recomputes only what the change affects. If that fails, the old scene stays."""
        with self._lock:
            if not self._close.alive:
                raise RenderError("this renderer is closed")
            tree = scene.tree(still=still)
            frame = replace(scene.frame, size=pixels or scene.size)
            inputs = inputs or SceneInputs.of(scene)
            check_layers(tree)
            same_device = bool(self._loaded_scenes) and scene.device == self.scene.device
            workspace = self._loaded.workspace if same_device else Workspace(Gpu(scene.device))
            try:
                with workspace.gpu.rebuilding():
                    graph = RenderGraph(tree, frame, workspace, self.seconds_spent)
            except BaseException:
                if not same_device:
                    _close_workspace(workspace)
                raise
            if not same_device:
                _close_all(self._loaded_scenes)
            self._loaded_scenes[:] = [
                _LoadedScene(workspace, graph, FrameRenderer(graph, self._tile, workspace, self.seconds_spent))
            ]
            self.scene = scene
            self._inputs = inputs
            self.cross_fades = graph.cross_fades
            self.device = workspace.gpu.name
            self.software = workspace.gpu.software

    @property
    def still_time(self) -> float:
        """The time of a still: the scene's `at`, or else the effect's best moment."""
        with self._drawing() as loaded:
            return loaded.graph.still_time

    @property
    def makes_yuv(self) -> bool:
        """Whether it is faster to ask `clip_pictures` for a YUV layout than for RGBA, if the encoder accepts it."""
        return self._loaded.frames.makes_yuv

    @property
    def cuts(self) -> tuple[float, ...]:
        """Where a shot or a layer appears or disappears abruptly, as fractions of the clip's length."""
        clock = self.scene.clock
        start, end = clock.time_of(0), clock.time_of(clock.frames)
        return tuple((cut - start) / (end - start) for cut in self._loaded.graph.cuts if start < cut < end)

    @property
    def effect(self) -> Effect[Any, Any] | None:
        """The scene's top-level effect, or None for a film that has only shots and layers."""
        return self._loaded.graph.root.effect

    def shown_values(self, time: float) -> dict[str, dict[str, Any]]:
        """`Effect.shown_values` of each layer that has been drawn, by the layer's name."""
        with self._drawing() as loaded:
            return loaded.graph.shown_values(time)

    def report(self) -> dict[str, Any]:
        """The figures that the top-level effect adds to the JSON result."""
        return self.effect.report() if self.effect else {}

    def write_sound(self, path: PathLike) -> bool:
        """Saves the clip's sound as a WAV file. Returns False, and writes nothing, if the scene has no sound.

        As with any output, the file is written whole or not at all, and never over one of the scene's inputs.
        """
        path = user_path(path)
        check_places([path], self._inputs.all)
        with Scratch(real(path).parent, path) as scratch:
            mixed = scratch.folder / "sound.wav"
            with writing(path):
                has_sound = self.mix_sound(mixed)
            if has_sound:
                self._inputs.check_unchanged(allow_deleted=True)
                publish([Move(mixed, real(path), path)])
        return has_sound

    def mix_sound(self, path: Path) -> bool:
        """Like `write_sound`, for a temporary file that needs no protection."""
        with self._drawing() as loaded:
            tracks = loaded.graph.tracks()
            if tracks:
                mix(tracks, float(self.scene.clock.frames / self.scene.fps), path)
        return bool(tracks)

    def frame(self, time: float | None = None, *, bits: int = 8) -> Pixels:
        """Draws one frame, including any bleed, as an sRGB array of shape (height, width, 3).

        A transparent scene has a fourth channel of straight alpha. The default time is `still_time`.
        """
        with self._lock:
            time = self.still_time if time is None else float(time)
            if not 0 <= time <= 10 * LATEST_SECONDS or bits not in (8, 16):
                raise InputError(f"a frame needs a time from 0 seconds and 8 or 16 bits, not {time} and {bits}")
            pictures = self.pictures(time, [bits], bleed=self.scene.delivery.bleed_pixels)
            self._inputs.check_unchanged(allow_deleted=True)
            return pictures[bits].copy() if self.scene.transparent else without_alpha(pictures[bits])

    def frames(self) -> Iterator[Pixels]:
        """Yields each frame of the clip, in the same form as `frame`."""
        inputs = self._inputs
        check = inputs.frequent_check(allow_deleted=True)
        for time, next_time in self._times(range(self.scene.clock.frames)):
            with self._drawing() as loaded:
                frame = loaded.frames.owned_frame(time, next_time)
            if inputs is self._inputs:  # otherwise the caller has loaded new versions on purpose, with `update`
                check()
            yield frame
        self._inputs.check_unchanged(allow_deleted=True)

    def clip_pictures(
        self, frames: range, depths: Collection[Layout], progress: Progress = no_progress
    ) -> Iterator[Pictures]:
        """Like `pictures`, for a range of the clip's frames.

        Drawing of each frame starts before the previous one is yielded.
        """
        for done, (time, next_time) in enumerate(self._times(frames)):
            with self._drawing() as loaded:
                pictures = loaded.frames.pictures(time, depths, sub_progress(progress, done, len(frames)), next_time)
            yield pictures

    def pictures(
        self, time: float, depths: Collection[Layout], progress: Progress = no_progress, bleed: int = 0
    ) -> Pictures:
        """Draws one frame, and returns it as RGBA at each of the bit depths.

        The arrays may be returned again, so the caller must not change them. `bleed` is the number of extra pixels
        beyond each edge of the frame.
        """
        with self._drawing() as loaded:
            if bleed:
                return loaded.frames.with_bleed(time, depths, progress, bleed)
            return loaded.frames.pictures(time, depths, progress)

    def region(self, time: float, box: Box) -> Pixels:
        """Draws only a part of the frame, as 8-bit RGBA."""
        with self._drawing() as loaded:
            return loaded.frames.region(time, box)

    def stack(self, time: float) -> Stack:
        """The picture as CSS box shadows: the effect's own if it has any, or else a grid of dots."""
        with self._drawing() as loaded:
            return loaded.graph.stack(time)

    def _times(self, frames: range) -> Iterator[tuple[float, float | None]]:
        """The time of each frame, with that of the next one."""
        time_of = self.scene.clock.time_of
        return zip_longest(map(time_of, frames), map(time_of, frames[1:]))

    @property
    def _loaded(self) -> _LoadedScene:
        if not self._loaded_scenes:
            raise RenderError("this renderer is closed")
        return self._loaded_scenes[0]

    @contextmanager
    def _drawing(self) -> Iterator[_LoadedScene]:
        with self._lock, self._loaded.workspace.gpu:
            yield self._loaded


def _close_all(loaded_scenes: list[_LoadedScene]) -> None:
    while loaded_scenes:
        _close_workspace(loaded_scenes.pop().workspace)


def _close_workspace(workspace: Workspace) -> None:
    with workspace.gpu:
        workspace.close()
    workspace.gpu.close()
