"""Turns presets into validated jobs, each with its own files inside the output folder. Nothing is written here."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from ...errors import InputError, notice
from ...export.formats import Output
from ...scene.files import read_table
from ...scene.paths import is_inside, real, user_path
from ...scene.problems import Origin
from ...scene.scene import Scene
from ...scene.sequence import numbered
from ...scene.variables import VARS, as_sources, refuse_unknown_variables, variable_names
from ..inputs import SceneInputs
from ..outputs import default_suffix, plan_formats
from ..pool import Pool
from ..scenes import scene_from
from .matrix import Variant, expand
from .names import show_value
from .rows import MatrixRow
from .sources import GALLERY, INTERNAL_FOLDER, MANIFEST, PresetSource, find_sources

MAX_PROBLEMS_SHOWN = 20
MAX_FILES = 1_000_000
MIN_VARIANTS_FOR_WORKERS = 100  # fewer are planned sooner than the workers can start


@dataclass(frozen=True)
class Job:
    """One scene to render: a preset, or one variant of a preset that has a matrix."""

    name: str
    preset: Path
    matrix: dict[str, Any]
    scene: Scene
    outputs: tuple[Output, ...]  # with paths relative to the output folder
    inputs: SceneInputs
    timed_seconds: float | None  # the length over which `[[expect]]` is measured, or None for no check
    variant: str = ""  # identifies the job among those of its preset, in error messages

    @property
    def posters(self) -> list[Path]:
        return [output.path for output in self.outputs if output.is_poster]

    @property
    def all_files(self) -> list[Path]:
        return [path for output in self.outputs for path in self.files(output)]

    def files(self, output: Output) -> list[Path]:
        """The files of one output: its path, or every frame of a sequence."""
        if not output.sequence:
            return [output.path]
        return [output.path.with_name(numbered(output.path.name, frame)) for frame in range(self.scene.clock.frames)]


class Shard(NamedTuple):
    """Part `number` of a batch that is divided into `of` parts."""

    number: int
    of: int

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r" *(\d{1,9}) */ *(\d{1,9}) *", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise InputError(f"--shard: must be I/N with I from 1 to N, such as 1/4, not {text!r}")
        return cls(int(match[1]), int(match[2]))

    def includes(self, job: Job) -> bool:
        """Whether a job is in this shard. Only its name decides, so adding a preset never moves a job away from its cache."""
        return int(name_digest(job), 16) % self.of == self.number - 1

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"


class ProblemList:
    """Collects input errors, so that one run reports every preset that needs to be fixed."""

    def __init__(self) -> None:
        self._found: dict[tuple[Path, str], str] = {}  # the first problem of each preset, and of each row

    @contextmanager
    def of(self, preset: Path, variant: str = "", row: MatrixRow | None = None) -> Iterator[None]:
        """Records any error in the block as a problem of this preset, or of this row."""
        try:
            yield
        except InputError as error:
            if row and (about_cell := row.error_in_cell(str(error))):
                self._found.setdefault((preset, row.place), about_cell)
            else:
                self.add(preset, variant, str(error))
        except Exception as error:  # even for an unexpected error, the user needs to know the preset
            self.add(preset, variant, f"cannot be read: {type(error).__name__}: {error}")

    def add(self, preset: Path, variant: str, text: str) -> None:
        if not text.startswith("--"):  # an error in a flag is reported once, without a preset's name
            text = f"{preset}: {text.removeprefix(f'{preset}: ')}{variant}"
        self._found.setdefault((preset, ""), text)

    def forget(self, real_paths: set[Path]) -> None:
        """Drops the problems of files that turned out not to be presets."""
        self._found = {key: text for key, text in self._found.items() if real(key[0]) not in real_paths}

    def raise_if_any(self) -> None:
        lines = list(dict.fromkeys(self._found.values()))
        if len(lines) > MAX_PROBLEMS_SHOWN:
            lines[MAX_PROBLEMS_SHOWN:] = [f"and {len(lines) - MAX_PROBLEMS_SHOWN} more"]
        if lines:
            raise InputError("\n".join(lines))


def name_digest(job: Job) -> str:
    return hashlib.sha256(os.fsencode(job.name)).hexdigest()[:24]


def plan_jobs(
    paths: Sequence[str], out: Path, overrides: Mapping[str, Any], expect: bool, pool: Pool | None = None
) -> list[Job]:
    """Plans the jobs of all the presets, or raises one `InputError` with all their problems.

    `expect` enables timing checks.
    """
    jobs: list[Job] = []
    problems, not_presets = ProblemList(), []
    variables: set[str] = set()
    for source in find_sources(paths, out):
        origin = Origin(source.path, as_flags=True)
        with problems.of(source.path):
            table = read_table(source.path)
            if not source.is_preset(table):
                not_presets.append(source.path)
                continue
            own, own_overrides = [], overrides
            if VARS in overrides:  # --set applies to the presets that have the variable
                names = variable_names(table, origin)
                variables |= names
                own_overrides = {
                    **overrides,
                    VARS: [one for one in as_sources(overrides[VARS]) if names.issuperset(one)],
                }
            plan = partial(_job, source, out=out, overrides=own_overrides, origin=origin, expect=expect)
            variants = list(expand(table, origin))
            planned = {}
            if pool and pool.size > 1 and len(variants) >= MIN_VARIANTS_FOR_WORKERS:
                planned = pool.successes(plan, variants)
            for index, variant in enumerate(variants):
                with problems.of(source.path, _describe(variant), variant.row):
                    own.append(planned.get(index) or plan(variant))
            _check_file_count(own)
            jobs += own
    # A timeline or a Shadertoy export that a preset reads is not a preset itself, even if a shell's glob matched it.
    read = {real(path) for job in jobs for path in job.inputs.all if path != job.preset}
    problems.forget(read - {real(job.preset) for job in jobs})
    _find_clashes(jobs, out, problems)
    problems.raise_if_any()
    refuse_unknown_variables(overrides.get(VARS, []), variables, as_flags=True)
    for path in not_presets:
        if real(path) not in read:
            notice(f"{path}: skipped, because it does not look like a preset")
    if not jobs:
        raise InputError(f"{' '.join(paths)}: no presets found")
    return jobs


def _job(
    source: PresetSource, variant: Variant, out: Path, overrides: Mapping[str, Any], origin: Origin, expect: bool
) -> Job:
    scene = scene_from(variant.table, overrides, origin)
    if variant.row and variant.row.file:
        # This protects the file of rows without hashing it, so that editing one row does not redraw the others.
        scene = scene.model_copy(update={"included": (*scene.included, variant.row.file)})
    name = source.name + variant.suffix
    stem = name.replace("%", "_")  # otherwise a name such as 100%dark would be a sequence pattern
    paths = [Path(source.name).parent / user_path(variant.output(text, origin)) for text in scene.outputs]
    paths = [Path(os.path.normpath(path)) for path in paths]
    paths = paths or [Path(stem + default_suffix(scene)), Path(f"{stem}.png")]
    for path in paths:
        if path.anchor or path.parts[:1] == ("..",):
            raise InputError(f"outputs: {path} is outside the output folder. Give a relative name that stays in it")
        if path.as_posix().casefold().partition("/")[0] in (INTERNAL_FOLDER, MANIFEST.name, GALLERY.name):
            raise InputError(f"outputs: {path} is a name that the batch itself uses. Choose another")
    outputs = _plan_inside(out, paths, scene)
    if not any(output.is_poster for output in outputs):
        outputs += _plan_inside(out, [Path(INTERNAL_FOLDER, "posters", f"{stem}.png")], scene.replace(profile=None))
    timed_seconds = None
    if expect and scene.expect:
        # --seconds is ignored here, because the short clip of a smoke run would end before the trail has faded.
        own = {key: value for key, value in overrides.items() if key != "seconds"}
        timed_seconds = scene_from(variant.table, own, origin).seconds
    return Job(
        name, source.path, variant.values, scene, outputs, SceneInputs.of(scene), timed_seconds, _describe(variant)
    )


def _check_file_count(jobs: Sequence[Job]) -> None:
    count = sum(job.scene.clock.frames if output.sequence else 1 for job in jobs for output in job.outputs)
    if count > MAX_FILES:
        raise InputError(f"makes {count:,} files; the limit for one preset is {MAX_FILES:,}")


def _plan_inside(out: Path, paths: Iterable[Path], scene: Scene) -> tuple[Output, ...]:
    """Plans the outputs at these relative paths, and checks that no link leads them out of the output folder."""
    planned = plan_formats(scene, [user_path(out / path) for path in paths])
    for output in planned:
        if not (is_inside(output.path, out) and is_inside(output.path.parent, out)):
            raise InputError(f"{output.path}: a link leads it out of the output folder")
    return tuple(replace(output, path=output.path.relative_to(out)) for output in planned)


def _find_clashes(jobs: Sequence[Job], out: Path, problems: ProblemList) -> None:
    """Finds jobs that share a name or an output, or that would overwrite an input of any job.

    Letter case is ignored, as it is by the file systems of macOS and Windows.
    """
    real_folder = cache(real)

    def key_of(path: Path) -> str:
        """A path's identity. Only its folder is resolved, because a batch replaces a link instead of writing through it."""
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


def _describe(variant: Variant) -> str:
    """The suffix that identifies a variant in an error message."""
    values = ", ".join(f"{key} = {show_value(value):.60}" for key, value in variant.values.items())
    if variant.row:
        return f" ({variant.row.place}, with {values})"
    return f" (with {values})" if values else ""
