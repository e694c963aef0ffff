"""One render: a scene into files."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from ..arrays import NV12, Layout, Pixels
from ..export.encoder import Encoder, EncoderSettings
from ..export.html import write_page
from ..export.staging import Staged, publish, writing
from ..scene.film import shot_spans
from ..scene.scene import Scene
from .inputs import SceneInputs
from .outputs import Paths, plan_outputs
from .renderer import Renderer
from .seam import Seam, SeamWatch
from .unused import note_early_still, note_unused_settings
from .workers import Jobs, workers_for

__all__ = ["Progress", "Result", "Written", "plan_outputs", "render"]

# Told what is being done, and how much of it is, from 0 to 1.
Progress = Callable[[str, float], None]
Pictures = Mapping[Layout, Pixels]  # one frame


@dataclass(frozen=True)
class Written:
    path: str
    format: str
    bytes: int
    frames: int
    traded: str = ""  # what was given up to fit `max_size`


@dataclass(frozen=True)
class ShotTimes:
    """In scene seconds."""

    shot: int  # counting from 1
    effect: str
    at: float
    seconds: float
    end: float
    transition_seconds: float


@dataclass(frozen=True)
class Result:
    effect: str
    size: str
    fps: str
    frames: int  # of the clip; 1 when only stills were asked for
    seconds: float
    outputs: list[Written]
    seam: Seam | None
    renderer: str
    software: bool
    elapsed_seconds: float
    stage_seconds: dict[str, float]  # state, draw, readback, and waiting for encoders
    details: dict[str, Any]  # the effect's own
    shots: list[ShotTimes] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        return {"ok": True, **fields.pop("details"), **fields}


def render(
    scene: Scene,
    outputs: Paths = (),
    *,
    progress: Progress | None = None,
    frames: Iterable[Pictures] | None = None,
    jobs: Jobs = 1,
) -> Result:
    """Draws once for all outputs: those given, or else the scene's own, or else `out/EFFECT.mp4`.

    If anything fails, no output is touched. `frames` gives the clip's pictures when they were drawn elsewhere.
    `jobs` is how many processes draw the clip; any but 1 needs the program's main guard.
    """
    began = time.perf_counter()
    inputs = SceneInputs.of(scene)
    planned = plan_outputs(scene, outputs, inputs)
    with inputs.watching(progress) as progress, ExitStack() as resources:
        has_clip = any(output.animated for output in planned)
        # A contact sheet is for choosing a moment, and need be no finer than a clip.
        fine_stills = not scene.sheet
        renderer = resources.enter_context(Renderer(scene, still=fine_stills and not has_clip))
        staged = [resources.enter_context(Staged(output)) for output in planned]
        note_unused_settings(scene, planned)
        job = _Job(renderer, progress)
        clips = [one for one in staged if one.output.animated]
        workers_report: dict[str, Any] = {}
        if clips and frames is None and (workers := workers_for(renderer, jobs)) > 1:
            from .side_by_side import draw_side_by_side  # multiprocessing loads only for this

            frames = resources.enter_context(closing(draw_side_by_side(renderer, clips, workers, workers_report)))
        seam = job.write_clips(clips, frames) if clips else None
        clip_details = renderer.report() | workers_report
        if clips and clips != staged:
            renderer.update(scene, still=fine_stills)
        if not clips:
            note_early_still(scene, renderer.still_time)
        if stills := [one for one in staged if one.output.still]:
            job.write_stills(stills)
        for page in (one for one in staged if not one.output.format.encoder):
            with writing(page.output.path):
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
            outputs=job.publish(staged),
            seam=seam,
            renderer=renderer.device,
            software=renderer.software,
            elapsed_seconds=round(time.perf_counter() - began, 3),
            stage_seconds={stage: round(spent, 3) for stage, spent in renderer.seconds_spent.items()},
            shots=shot_times(scene),
        )


def shot_times(scene: Scene) -> list[ShotTimes]:
    return [
        ShotTimes(number, shot.effect, float(at), float(end - at), float(end), float(shot.overlap))
        for number, shot, at, end in shot_spans(scene.shot)
    ]


class _Job:
    def __init__(self, renderer: Renderer, progress: Progress) -> None:
        self._renderer = renderer
        self._scene = renderer.scene
        self._delivery = renderer.scene.delivery
        self._progress = progress
        self._finished: dict[Staged, Encoder] = {}

    def write_clips(self, staged: Sequence[Staged], frames: Iterable[Pictures] | None) -> Seam | None:
        clock, watch = self._scene.clock, SeamWatch()
        layouts = self._layouts(staged, nv12=frames is None and self._renderer.makes_nv12)
        seam_depth = min(one.output.bits(self._delivery) for one in staged)
        needed = {*layouts.values(), seam_depth} if clock.loop else set(layouts.values())
        furthest = 0.0

        def tell(done: float) -> None:
            # Drawing runs a frame ahead of encoding.
            nonlocal furthest
            furthest = max(furthest, done)
            self._progress("frames", furthest)

        drawn = self._renderer.clip_pictures(range(clock.frames), needed, tell)
        with self._encoding(layouts) as write:
            for done, pictures in zip(range(clock.frames), drawn if frames is None else frames, strict=True):
                write(pictures)
                if clock.loop:
                    watch.see(pictures[seam_depth])
                tell((done + 1) / clock.frames)
        return watch.seam(self._renderer.cross_fades) if clock.loop else None

    def write_stills(self, staged: Sequence[Staged]) -> None:
        renderer = self._renderer
        layouts, tell = self._layouts(staged, nv12=False), partial(self._progress, "still")
        depths = set(layouts.values())
        with self._encoding(layouts) as write:
            if self._scene.sheet:
                from .sheet import contact_sheet  # its captions load the type engine

                write(dict.fromkeys(depths, contact_sheet(renderer, self._scene.sheet, tell)))
            else:
                write(renderer.pictures(renderer.still_time, depths, tell, self._delivery.bleed_pixels))

    def publish(self, staged: Sequence[Staged]) -> list[Written]:
        written, moves = [], []
        for one in staged:
            encoder = self._finished.get(one)  # a page has none
            frames = encoder.frames if encoder else 1
            traded = encoder.traded if encoder else ""
            with writing(one.output.path):
                own = one.moves(frames)
                size = sum(move.source.stat().st_size for move in own)
            written.append(Written(str(one.output.path), one.output.format.name, size, frames, traded))
            moves += own
        publish(moves)
        return written

    def _mixed_sound(self, staged: Sequence[Staged]) -> Path | None:
        """Once for all outputs that can hold it, in the scratch folder of the first."""
        first = next((one for one in staged if one.output.format.has_sound), None)
        if first is None:
            return None
        path = first.path.with_name("sound.wav")
        with writing(first.output.path):
            return path if self._renderer.mix_sound(path) else None

    def _layouts(self, staged: Sequence[Staged], *, nv12: bool) -> dict[Staged, Layout]:
        """How each output gets its frames. `nv12` says whether that is on offer."""
        delivery = self._delivery
        return {one: NV12 if nv12 and one.output.takes_nv12(delivery) else one.output.bits(delivery) for one in staged}

    @contextmanager
    def _encoding(self, layouts: Mapping[Staged, Layout]) -> Iterator[Callable[[Pictures], None]]:
        sound = self._mixed_sound(list(layouts))
        timing = self._renderer.seconds_spent.timing
        encoders: dict[Staged, Encoder] = {}

        def write(pictures: Pictures) -> None:
            for one, encoder in encoders.items():
                with writing(one.output.path), timing("encode"):
                    encoder.write(pictures[layouts[one]])

        with ExitStack() as resources:
            for one, layout in layouts.items():
                settings = EncoderSettings(self._delivery, sound, nv12=layout == NV12)
                with writing(one.output.path):
                    encoders[one] = resources.enter_context(one.output.open(one.path, settings))
            yield write
            for one, encoder in encoders.items():
                with writing(one.output.path), timing("encode"):
                    encoder.end_input()
            for one, encoder in encoders.items():
                with writing(one.output.path), timing("encode"):
                    encoder.finish(partial(self._progress, f"fitting {one.output.path.name}"))
        self._finished |= encoders
