"""One render: a scene into files."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..effects import effect_class
from ..errors import InputError, RenderError, notice
from ..export.encoder import Clip
from ..export.formats import Output, plan_output
from ..export.page import write_page
from ..export.staging import Staged
from ..scene.scene import Scene
from .renderer import Renderer

# Told what is being done, and how much of it is, from 0 to 1.
Progress = Callable[[str, float], None]
PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Written:
    path: str
    format: str
    bytes: int
    frames: int


@dataclass(frozen=True)
class Result:
    effect: str
    size: str
    fps: str
    frames: int  # of the clip; 1 when only stills were asked for
    seconds: float
    outputs: list[Written]
    renderer: str
    software: bool
    elapsed_seconds: float
    stage_seconds: dict[str, float]  # state, draw, readback, and waiting for encoders
    details: dict[str, Any]  # the effect's own

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        return {"ok": True, **fields.pop("details"), **fields}


def render(scene: Scene, outputs: PathLike | Iterable[PathLike] = (), *, progress: Progress | None = None) -> Result:
    """Draws once for all outputs: those given, or else the scene's own, or else `out/EFFECT.mp4`.

    If anything fails, no output is touched.
    """
    began = time.perf_counter()
    planned = plan_outputs(scene, outputs)
    progress = progress or (lambda *_: None)
    with ExitStack() as resources:
        renderer = resources.enter_context(Renderer(scene))
        staged = [resources.enter_context(Staged(output)) for output in planned]
        for unread in {"pointer", "tap", "message"} - {*effect_class(scene.effect).reads}:
            if getattr(scene, unread) and not (scene.cursor and unread != "message"):
                notice(f"{scene.effect} does not answer to the timeline's {unread} entries")
        if clips := [one for one in staged if one.output.animated]:
            times = map(scene.clock.time_of, range(scene.clock.frames))
            _encode(renderer, clips, times, scene.clock.frames, lambda done: progress("frames", done))
        if stills := [one for one in staged if not one.output.animated and one.output.format.encoder]:
            _encode(renderer, stills, [renderer.still_time], 1, lambda done: progress("still", done))
        for page in (one for one in staged if not one.output.format.encoder):
            with _blamed_on(page):
                write_page(page.path, renderer.stack(renderer.still_time), page.output.path.stem)

        frames = scene.clock.frames if clips else 1
        return Result(
            effect=scene.effect,
            size=str(scene.size),
            fps=str(scene.fps),
            frames=frames,
            seconds=float(frames / scene.fps) if clips else 0.0,
            details=renderer.effect.report(),
            outputs=[_publish(one, frames if one.output.animated else 1) for one in staged],
            renderer=renderer.device,
            software=renderer.software,
            elapsed_seconds=round(time.perf_counter() - began, 3),
            stage_seconds={stage: round(spent, 3) for stage, spent in renderer.seconds_spent.items()},
        )


def plan_outputs(scene: Scene, outputs: PathLike | Iterable[PathLike] = ()) -> list[Output]:
    """Checks that the scene can go into these files, and touches nothing."""
    paths = [Path(outputs)] if isinstance(outputs, str | os.PathLike) else [Path(path) for path in outputs]
    folder = scene.source.parent if scene.source else Path()
    paths = (
        paths or [folder / Path(name).expanduser() for name in scene.outputs] or [Path("out", f"{scene.effect}.mp4")]
    )
    inputs = {path.resolve() for path in effect_class(scene.effect).input_files(scene)}
    planned = {}
    for path in paths:
        if "\0" in str(path):
            raise InputError(f"{str(path)!r}: a file's name cannot hold a null character")
        if (real := Path(os.path.realpath(path))) in inputs:
            raise InputError(f"{path}: is an input of this scene, and would be overwritten")
        planned[real] = plan_output(path, scene)
    return list(planned.values())


def _encode(
    renderer: Renderer, staged: Sequence[Staged], times: Iterable[float], count: int, progress: Callable[[float], None]
) -> None:
    scene = renderer.scene
    clip = Clip(scene, renderer.effect.soundtrack())
    with ExitStack() as resources:
        encoders = []
        for one in staged:
            assert one.output.format.encoder
            with _blamed_on(one):
                encoders.append(resources.enter_context(one.output.format.encoder(one.path, clip)))
        depths = {encoder.bits(scene) for encoder in encoders}
        for done, moment in enumerate(times):
            pictures = renderer.pictures(moment, depths, lambda part: progress((done + part) / count))  # noqa: B023
            for one, encoder in zip(staged, encoders, strict=True):
                with _blamed_on(one), renderer.seconds_spent.timing("encode"):
                    encoder.write(pictures[encoder.bits(scene)])
            progress((done + 1) / count)
        for one, encoder in zip(staged, encoders, strict=True):
            with _blamed_on(one), renderer.seconds_spent.timing("encode"):
                encoder.finish()


def _publish(staged: Staged, frames: int) -> Written:
    with _blamed_on(staged):
        return Written(str(staged.output.path), staged.output.format.name, staged.publish(frames), frames)


@contextmanager
def _blamed_on(staged: Staged) -> Iterator[None]:
    try:
        yield
    except (OSError, RenderError) as error:
        raise RenderError(f"{staged.output.path}: not written: {getattr(error, 'strerror', None) or error}") from error
