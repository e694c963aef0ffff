"""Renders a scene to its output files."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..arrays import Layout
from ..compose.frame_renderer import Pictures
from ..export.encoder import Encoder, EncoderSettings
from ..export.html import write_page
from ..export.pipeline import EncoderThread
from ..export.staging import Staged, publish, writing
from ..export.threads import CpuMeter
from ..scene.film import shot_spans
from ..scene.scene import Scene
from .inputs import SceneInputs
from .outputs import Paths, plan_outputs
from .renderer import Renderer
from .seam import Seam, SeamMeter
from .unused import note_early_still, note_unused_settings
from .workers import Jobs, workers_for

__all__ = ["Pictures", "Result", "StageProgress", "Written", "plan_outputs", "render"]

# Called with the name of the current stage and its progress, from 0 to 1.
StageProgress = Callable[[str, float], None]
# Takes the arguments of `Renderer`, and returns a context manager that gives a renderer for them.
OpenRenderer = Callable[..., AbstractContextManager[Renderer]]


@dataclass(frozen=True)
class Written:
    """One output that a render wrote."""

    path: str
    format: str
    bytes: int
    frames: int
    traded: str = ""  # describes the quality, frame rate or size that was given up to fit `max_size`


@dataclass(frozen=True)
class ShotTimes:
    """When one shot of a film plays, in seconds of scene time."""

    shot: int  # counting from 1
    effect: str
    at: float
    seconds: float
    end: float
    transition_seconds: float


@dataclass(frozen=True)
class Result:
    """The summary of a finished render. `--json` prints it."""

    effect: str
    size: str
    fps: str
    frames: int  # in the clip, or 1 if all outputs are stills
    seconds: float
    outputs: list[Written]
    seam: Seam | None
    renderer: str
    software: bool
    elapsed_seconds: float
    stage_seconds: dict[str, float]  # time spent on state, drawing, readback and waiting for encoders
    cpu_seconds: dict[str, float]  # after the first frame: of the drawing thread, and of serial and parallel encoding
    details: dict[str, Any]  # statistics that the effect reports
    shots: list[ShotTimes] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        return {"ok": True, **fields.pop("details"), **fields}


def render(
    scene: Scene,
    outputs: Paths = (),
    *,
    progress: StageProgress | None = None,
    frames: Iterable[Pictures] | None = None,
    jobs: Jobs = 1,
    inputs: SceneInputs | None = None,
    open_renderer: OpenRenderer = Renderer,
) -> Result:
    """Draws the scene once and writes it to every output.

    Without `outputs`, it writes those that the scene lists, or else `out/EFFECT.mp4`. If anything fails, no output
    is changed. `frames` supplies the clip's frames if they were drawn elsewhere, such as in a cluster.
    `jobs` is the largest number of processes that may draw the clip.

    A batch passes the `inputs` that it has already collected, and uses `open_renderer` to share a renderer among jobs.
    """
    began = time.perf_counter()
    inputs = inputs or SceneInputs.of(scene)
    planned = plan_outputs(scene, outputs, inputs)
    with inputs.watching(progress) as progress, ExitStack() as resources:
        has_clip = any(output.animated for output in planned)
        # A contact sheet is only for choosing a time, so it does not need the extra quality of a still.
        fine_stills = not scene.sheet
        renderer = resources.enter_context(open_renderer(scene, still=fine_stills and not has_clip, inputs=inputs))
        staged = [resources.enter_context(Staged(output)) for output in planned]
        note_unused_settings(scene, planned)
        writer = _OutputWriter(renderer, progress)
        clips = [file for file in staged if file.output.animated]
        workers_report: dict[str, Any] = {}
        if clips and frames is None and (workers := workers_for(renderer, jobs)) > 1:
            from .parallel import draw_in_parallel  # imported late, because it loads multiprocessing

            frames = resources.enter_context(closing(draw_in_parallel(renderer, clips, workers, workers_report)))
        seam = writer.write_clips(clips, frames) if clips else None
        clip_details = renderer.report() | workers_report
        if clips and clips != staged:
            renderer.update(scene, still=fine_stills, inputs=inputs)
        if not clips and not all(output.is_live for output in planned):
            note_early_still(scene, renderer.still_time)
        if stills := [file for file in staged if file.output.still]:
            writer.write_stills(stills)
        for page in (file for file in staged if not file.output.format.encoder):
            with writing(page.output.path):
                if page.output.is_live:
                    from ..live.script import write_script

                    write_script(page.path, page.output.path.stem, scene)
                else:
                    write_page(page.path, renderer.stack(renderer.still_time), page.output.path.stem)

        inputs.check_unchanged()
        count = scene.clock.frames if clips else 1
        return Result(
            effect=scene.effect,
            size=str(scene.size),
            fps=str(scene.fps),
            frames=count,
            seconds=float(count / scene.fps) if clips else 0.0,
            details=clip_details if clips else renderer.report(),
            outputs=writer.publish(staged),
            seam=seam,
            renderer=renderer.device,
            software=renderer.software,
            elapsed_seconds=round(time.perf_counter() - began, 3),
            stage_seconds={stage: round(spent, 3) for stage, spent in renderer.seconds_spent.items()},
            cpu_seconds={threads: round(meter.seconds, 3) for threads, meter in writer.cpu.items()},
            shots=shot_times(scene),
        )


def shot_times(scene: Scene) -> list[ShotTimes]:
    return [
        ShotTimes(number, shot.effect, float(at), float(end - at), float(end), float(shot.overlap))
        for number, shot, at, end in shot_spans(scene.shot)
    ]


class _OutputWriter:
    """Feeds a renderer's frames to the encoders, and publishes the finished files."""

    def __init__(self, renderer: Renderer, progress: StageProgress) -> None:
        self._renderer = renderer
        self._scene = renderer.scene
        self._delivery = renderer.scene.delivery
        self._progress = progress
        self._finished: dict[Staged, Encoder] = {}
        self.cpu = {threads: CpuMeter() for threads in ("drawing", "serial", "parallel")}

    def write_clips(self, staged: Sequence[Staged], frames: Iterable[Pictures] | None) -> Seam | None:
        clock, meter = self._scene.clock, SeamMeter()
        layouts = self._layouts(staged, yuv=frames is None and self._renderer.makes_yuv)
        seam_depth = min(file.output.bits(self._delivery) for file in staged)
        needed = {*layouts.values(), seam_depth} if clock.loop else set(layouts.values())
        furthest = 0.0

        def report_progress(done: float) -> None:
            # Both drawing and encoding report here. Drawing is a frame ahead, and progress must not go backwards.
            nonlocal furthest
            furthest = max(furthest, done)
            self._progress("frames", furthest)

        drawn = self._renderer.clip_pictures(range(clock.frames), needed, report_progress)
        with self._encoding(layouts) as write:
            for done, pictures in zip(range(clock.frames), drawn if frames is None else frames, strict=True):
                write(pictures)
                if clock.loop:
                    meter.add(pictures[seam_depth])
                report_progress((done + 1) / clock.frames)
        return meter.result(self._renderer.cross_fades) if clock.loop else None

    def write_stills(self, staged: Sequence[Staged]) -> None:
        renderer = self._renderer
        layouts, report_progress = self._layouts(staged, yuv=False), partial(self._progress, "still")
        depths = set(layouts.values())
        with self._encoding(layouts) as write:
            if self._scene.sheet:
                from .sheet import contact_sheet  # imported late, because its captions load the font libraries

                write(dict.fromkeys(depths, contact_sheet(renderer, self._scene.sheet, report_progress)))
            else:
                write(renderer.pictures(renderer.still_time, depths, report_progress, self._delivery.bleed_pixels))

    def publish(self, staged: Sequence[Staged]) -> list[Written]:
        written, moves = [], []
        for file in staged:
            encoder = self._finished.get(file)  # an HTML page has no encoder
            frames = encoder.frames if encoder else 1
            traded = encoder.traded if encoder else ""
            with writing(file.output.path):
                own = file.moves(frames)
                size = sum(move.source.stat().st_size for move in own)
            written.append(Written(str(file.output.path), file.output.format.name, size, frames, traded))
            moves += own
        publish(moves)
        return written

    def _mixed_sound(self, staged: Sequence[Staged]) -> Path | None:
        """Mixes the sound once for all outputs that can hold it. Returns None if there is no sound or no such output."""
        first = next((file for file in staged if file.output.format.has_sound), None)
        if first is None:
            return None
        path = first.path.with_name("sound.wav")
        with writing(first.output.path):
            return path if self._renderer.mix_sound(path) else None

    def _layouts(self, staged: Sequence[Staged], *, yuv: bool) -> dict[Staged, Layout]:
        """The layout in which each output receives its frames. `yuv` says whether the renderer can supply YUV."""
        delivery = self._delivery
        return {file: (yuv and file.output.yuv_layout(delivery)) or file.output.bits(delivery) for file in staged}

    @contextmanager
    def _encoding(self, layouts: Mapping[Staged, Layout]) -> Iterator[Callable[[Pictures], None]]:
        """Opens the encoders, yields a function that queues one frame for all of them, and then finishes the files."""
        sound = self._mixed_sound(list(layouts))
        settings = EncoderSettings(self._delivery, sound, cuts=self._renderer.cuts, parallel_cpu=self.cpu["parallel"])
        timing = self._renderer.seconds_spent.timing
        threads: dict[Staged, EncoderThread] = {}
        first_frame_cpu: float | None = None

        def write(pictures: Pictures) -> None:
            nonlocal first_frame_cpu
            first_frame_cpu = first_frame_cpu or time.thread_time()
            for file, thread in threads.items():
                with writing(file.output.path), timing("encode"):
                    thread.write(pictures[layouts[file]])

        with ExitStack() as resources:
            for file, layout in layouts.items():
                yuv = layout if isinstance(layout, str) else None
                with writing(file.output.path):
                    encoder = file.output.open(file.path, replace(settings, yuv=yuv))
                    threads[file] = resources.enter_context(EncoderThread(encoder, self.cpu["serial"]))
            yield write
            self.cpu["drawing"].seconds += time.thread_time() - (first_frame_cpu or 0)
            for file, thread in threads.items():
                with writing(file.output.path), timing("encode"):
                    self.cpu["serial"].call(thread.end_input)
            for file, thread in threads.items():
                with writing(file.output.path), timing("encode"):
                    progress = partial(self._progress, f"fitting {file.output.path.name}")
                    self.cpu["serial"].call(thread.encoder.finish, progress)
        self._finished |= {file: thread.encoder for file, thread in threads.items()}
