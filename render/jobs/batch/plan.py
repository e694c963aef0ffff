"""From presets to checked jobs, each with files of its own inside the output folder. Nothing here writes."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from ...errors import InputError, notice
from ...export.formats import Output
from ...export.stills import numbered
from ...scene.files import read_table
from ...scene.paths import is_inside, real, user_path
from ...scene.problems import Origin
from ...scene.scene import Scene
from ..inputs import SceneInputs
from ..outputs import default_suffix, plan_formats
from ..scenes import scene_from
from .matrix import Variant, expand
from .names import shown
from .rows import MatrixRow
from .sources import GALLERY, MANIFEST, OWN_FOLDER, PresetSource, find_sources

MOST_PROBLEMS_SHOWN = 20
MOST_FILES = 1_000_000


@dataclass(frozen=True)
class Job:
    name: str
    preset: Path
    matrix: dict[str, Any]
    scene: Scene
    outputs: tuple[Output, ...]  # their paths count from the output folder
    inputs: SceneInputs
    timed_seconds: float | None  # the length that `[[expect]]` is measured over, if it is
    variant: str = ""  # which of its preset's jobs it is, as errors tell

    @property
    def posters(self) -> list[Path]:
        return [output.path for output in self.outputs if output.is_poster]

    @property
    def all_files(self) -> list[Path]:
        return [path for output in self.outputs for path in self.files(output)]

    def files(self, output: Output) -> list[Path]:
        if not output.sequence:
            return [output.path]
        return [output.path.with_name(numbered(output.path.name, frame)) for frame in range(self.scene.clock.frames)]


class Shard(NamedTuple):
    number: int
    of: int

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r" *(\d{1,9}) */ *(\d{1,9}) *", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise InputError(f"--shard: must be I/N with I from 1 to N, such as 1/4, not {text!r}")
        return cls(int(match[1]), int(match[2]))

    def holds(self, job: Job) -> bool:
        """By the name alone, so a new preset moves no other job away from the cache of its shard."""
        return int(name_digest(job), 16) % self.of == self.number - 1

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"


class Problems:
    """Gathers bad input, so that one run tells of every preset that needs mending."""

    def __init__(self) -> None:
        self._found: dict[tuple[Path, str], str] = {}  # the first of each preset, and one for each of its rows

    @contextmanager
    def of(self, preset: Path, variant: str = "", row: MatrixRow | None = None) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if row and (blamed := row.error_in_cell(str(error))):
                self._found.setdefault((preset, row.place), blamed)
            else:
                self.add(preset, variant, str(error))
        except Exception as error:  # whatever it is, the user needs to know which preset it came from
            self.add(preset, variant, f"cannot be read: {type(error).__name__}: {error}")

    def add(self, preset: Path, variant: str, text: str) -> None:
        if not text.startswith("--"):  # a flag is no preset's fault
            text = f"{preset}: {text.removeprefix(f'{preset}: ')}{variant}"
        self._found.setdefault((preset, ""), text)

    def forget(self, real_paths: set[Path]) -> None:
        self._found = {key: text for key, text in self._found.items() if real(key[0]) not in real_paths}

    def refuse(self) -> None:
        lines = list(dict.fromkeys(self._found.values()))
        if len(lines) > MOST_PROBLEMS_SHOWN:
            lines[MOST_PROBLEMS_SHOWN:] = [f"and {len(lines) - MOST_PROBLEMS_SHOWN} more"]
        if lines:
            raise InputError("\n".join(lines))


def name_digest(job: Job) -> str:
    return hashlib.sha256(os.fsencode(job.name)).hexdigest()[:24]


def plan_jobs(paths: Sequence[str], out: Path, overrides: Mapping[str, Any], expect: bool) -> list[Job]:
    jobs: list[Job] = []
    problems, others = Problems(), []
    for source in find_sources(paths, out):
        origin = Origin(source.path, as_flags=True)
        with problems.of(source.path):
            table = read_table(source.path)
            if not source.is_preset(table):
                others.append(source.path)
                continue
            own = []
            for variant in expand(table, origin):
                with problems.of(source.path, _told(variant), variant.row):
                    own.append(_job(source, variant, out, overrides, origin, expect))
            _check_file_count(own)
            jobs += own
    # A timeline or a shader's export that a preset reads is no preset itself, even if a shell's glob named it.
    read = {real(path) for job in jobs for path in job.inputs.all if path != job.preset}
    problems.forget(read - {real(job.preset) for job in jobs})
    _find_clashes(jobs, out, problems)
    problems.refuse()
    for path in others:
        if real(path) not in read:
            notice(f"{path}: left out, as it names no effect")
    if not jobs:
        raise InputError(f"{' '.join(paths)}: no preset is there")
    return jobs


def _job(
    source: PresetSource, variant: Variant, out: Path, overrides: Mapping[str, Any], origin: Origin, expect: bool
) -> Job:
    scene = scene_from(variant.table, overrides, origin)
    if variant.row and variant.row.file:
        # Not among the inputs, whose contents are hashed: an edit to one row must not redraw the others.
        scene = scene.model_copy(update={"included": (*scene.included, variant.row.file)})
    name = source.name + variant.suffix
    stem = name.replace("%", "_")  # or 100%dark would be a sequence
    paths = [Path(source.name).parent / user_path(variant.output(text, origin)) for text in scene.outputs]
    paths = [Path(os.path.normpath(path)) for path in paths]
    paths = paths or [Path(stem + default_suffix(scene)), Path(f"{stem}.png")]
    for path in paths:
        if path.anchor or path.parts[:1] == ("..",):
            raise InputError(f"outputs: {path} is outside the output folder. Give a relative name that stays in it")
        if path.as_posix().casefold().partition("/")[0] in (OWN_FOLDER, MANIFEST.name, GALLERY.name):
            raise InputError(f"outputs: {path} is a name that the batch itself uses. Choose another")
    outputs = _plan_inside(out, paths, scene)
    if not any(output.is_poster for output in outputs):
        outputs += _plan_inside(out, [Path(OWN_FOLDER, "posters", f"{stem}.png")], scene.replace(profile=None))
    timed_seconds = None
    if expect and scene.expect:
        # A smoke run's short clip would end before the trail has faded.
        own = {key: value for key, value in overrides.items() if key != "seconds"}
        timed_seconds = scene_from(variant.table, own, origin).seconds
    return Job(name, source.path, variant.values, scene, outputs, SceneInputs.of(scene), timed_seconds, _told(variant))


def _check_file_count(jobs: Sequence[Job]) -> None:
    count = sum(job.scene.clock.frames if output.sequence else 1 for job in jobs for output in job.outputs)
    if count > MOST_FILES:
        raise InputError(f"makes {count:,} files; the limit for one preset is {MOST_FILES:,}")


def _plan_inside(out: Path, paths: Iterable[Path], scene: Scene) -> tuple[Output, ...]:
    planned = plan_formats(scene, [user_path(out / path) for path in paths])
    for output in planned:
        if not (is_inside(output.path, out) and is_inside(output.path.parent, out)):
            raise InputError(f"{output.path}: a link leads it out of the output folder")
    return tuple(replace(output, path=output.path.relative_to(out)) for output in planned)


def _find_clashes(jobs: Sequence[Job], out: Path, problems: Problems) -> None:
    """Letter case is ignored, as it is on the disks of macOS and Windows."""
    real_folder = cache(real)

    def key_of(path: Path) -> str:
        """A link that is written to is replaced, and not followed."""
        return str(real_folder(path.parent) / path.name).casefold()

    inputs = {key_of(name): job for job in jobs for path in job.inputs.all for name in (path, real(path))}
    writers: dict[str, Job] = {}
    names: dict[str, Job] = {}
    for job in jobs:
        with problems.of(job.preset, job.variant):
            for path in job.all_files:
                key = key_of(out / path)
                if other := inputs.get(key):
                    raise InputError(f"would overwrite {out / path}, which {other.preset} reads")
                if other := writers.get(key):
                    raise InputError(f"would write {out / path}, and so would {other.preset}{other.variant}")
                writers[key] = job
            if (other := names.setdefault(job.name.casefold(), job)) is not job:
                raise InputError(f"makes a job named {job.name}, and so does {other.preset}. Rename one")


def _told(variant: Variant) -> str:
    values = ", ".join(f"{key} = {shown(value):.60}" for key, value in variant.values.items())
    if variant.row:
        return f" ({variant.row.place}, with {values})"
    return f" (with {values})" if values else ""
