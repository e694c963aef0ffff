"""Frames from a scene."""

import threading
import weakref
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..arrays import Layout, Pixels, without_alpha
from ..compose.frame_renderer import TILE, FrameRenderer, Pictures
from ..compose.node import Progress, no_progress, sub_progress
from ..compose.render_graph import RenderGraph
from ..compose.stopwatch import Stopwatch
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


class _Studio(NamedTuple):
    """All that is made for a scene. The next scene takes over the workspace."""

    workspace: Workspace
    graph: RenderGraph
    frames: FrameRenderer


class Renderer:
    """Draws a scene at any time, in any order. It owns a GL context: close it, or use it in a `with` block.

    Calls from several threads take turns. With `still`, it draws as for a still file, which some effects refine further.
    With `pixels`, it draws a draft: the same picture at that size, even where the scene counts in pixels.
    """

    def __init__(
        self, scene: Scene, *, tile: tuple[int, int] = TILE, still: bool = False, pixels: Size | None = None
    ) -> None:
        self.scene = scene
        self.seconds_spent = Stopwatch()
        self._tile = tile
        self._turn = threading.RLock()
        # In a list, which a finalizer can empty without keeping this renderer alive.
        self._studios: list[_Studio] = []
        self._close = weakref.finalize(self, _close_all, self._studios)
        self._close.atexit = False
        self.update(scene, still=still, pixels=pixels)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._turn:
            self._close()

    def update(self, scene: Scene, *, still: bool = False, pixels: Size | None = None) -> None:
        """Draws this scene from now on, and redoes only what the change touches. If it fails, the old scene stays."""
        with self._turn:
            if not self._close.alive:
                raise RenderError("this renderer is closed")
            tree = scene.tree(still=still)
            frame = replace(scene.frame, size=pixels or scene.size)
            inputs = SceneInputs.of(scene)
            check_layers(tree)
            same_device = bool(self._studios) and scene.device == self.scene.device
            workspace = self._studio.workspace if same_device else Workspace(Gpu(scene.device))
            try:
                with workspace.gpu.rebuilding():
                    graph = RenderGraph(tree, frame, workspace, self.seconds_spent)
            except BaseException:
                if not same_device:
                    _close_workspace(workspace)
                raise
            if not same_device:
                _close_all(self._studios)
            self._studios[:] = [
                _Studio(workspace, graph, FrameRenderer(graph, self._tile, workspace, self.seconds_spent))
            ]
            self.scene = scene
            self._inputs = inputs
            self.cross_fades = graph.cross_fades
            self.device = workspace.gpu.name
            self.software = workspace.gpu.software

    @property
    def still_time(self) -> float:
        """The scene's `at`, or the effect's best moment."""
        with self._drawing() as studio:
            return studio.graph.still_time

    @property
    def makes_nv12(self) -> bool:
        """Whether `clip_pictures` should be asked for that layout, where an encoder takes it."""
        return self._studio.frames.makes_nv12

    @property
    def effect(self) -> Effect[Any, Any] | None:
        """The scene's own. A film of shots and layers alone has none."""
        return self._studio.graph.root.effect

    def report(self) -> dict[str, Any]:
        """That effect's facts, for the JSON result."""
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
                self._check_inputs()
                publish([Move(mixed, real(path), path)])
        return has_sound

    def mix_sound(self, path: Path) -> bool:
        """Like `write_sound`, for a temporary file that needs no protection."""
        with self._drawing() as studio:
            tracks = studio.graph.tracks()
            if tracks:
                mix(tracks, float(self.scene.clock.frames / self.scene.fps), path)
        return bool(tracks)

    def frame(self, time: float | None = None, *, bits: int = 8) -> Pixels:
        """A still, with its bleed: (height, width, 3) of sRGB, or 4 with straight alpha if the scene is transparent."""
        with self._turn:
            time = self.still_time if time is None else float(time)
            if not 0 <= time <= 10 * LATEST_SECONDS or bits not in (8, 16):
                raise InputError(f"a frame needs a time from 0 seconds and 8 or 16 bits, not {time} and {bits}")
            return self._as_frame(self.pictures(time, [bits], bleed=self.scene.delivery.bleed_pixels)[bits])

    def frames(self) -> Iterator[Pixels]:
        """Each frame of the clip in turn."""
        return (self._as_frame(pictures[8]) for pictures in self.clip_pictures(range(self.scene.clock.frames), [8]))

    def clip_pictures(
        self, frames: range, depths: Collection[Layout], progress: Progress = no_progress
    ) -> Iterator[Pictures]:
        """As `pictures`, for a stretch of the clip. Each frame is begun before the one before it is handed out."""
        clock = self.scene.clock
        for done, frame in enumerate(frames):
            then = clock.time_of(frames[done + 1]) if done + 1 < len(frames) else None
            with self._drawing() as studio:
                pictures = studio.frames.pictures(
                    clock.time_of(frame), depths, sub_progress(progress, done, len(frames)), then
                )
            yield pictures

    def pictures(
        self, time: float, depths: Collection[Layout], progress: Progress = no_progress, bleed: int = 0
    ) -> Pictures:
        """One drawing as RGBA at each bit depth. The arrays may be handed out again, so they must not be changed.

        `bleed` is how many pixels it runs on past each edge of the frame.
        """
        with self._drawing() as studio:
            if bleed:
                return studio.frames.with_bleed(time, depths, progress, bleed)
            return studio.frames.pictures(time, depths, progress)

    def region(self, time: float, box: Box) -> Pixels:
        """A small part of the frame as 8-bit RGBA, without drawing the rest."""
        with self._drawing() as studio:
            return studio.frames.region(time, box)

    def stack(self, time: float) -> Stack:
        """The picture as box shadows: the effect's own, or else a grid of dots."""
        with self._drawing() as studio:
            return studio.graph.stack(time)

    def _as_frame(self, rgba: Pixels) -> Pixels:
        """A copy that the caller may change."""
        self._check_inputs()
        return rgba.copy() if self.scene.transparent else without_alpha(rgba)

    def _check_inputs(self) -> None:
        # A program may delete its temporary files once they are loaded. That cannot mix two versions of a file.
        self._inputs.check_unchanged(allow_deleted=True)

    @property
    def _studio(self) -> _Studio:
        if not self._studios:
            raise RenderError("this renderer is closed")
        return self._studios[0]

    @contextmanager
    def _drawing(self) -> Iterator[_Studio]:
        with self._turn, self._studio.workspace.gpu:
            yield self._studio


def _close_all(studios: list[_Studio]) -> None:
    while studios:
        _close_workspace(studios.pop().workspace)


def _close_workspace(workspace: Workspace) -> None:
    with workspace.gpu:
        workspace.close()
    workspace.gpu.close()
