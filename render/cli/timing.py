"""The command `lightrender timing PRESET_OR_CLIP`."""

import inspect
import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ..effects import effect_names, params_class
from ..errors import InputError, as_text, notice
from ..jobs.scenes import effect_of, load_scene, scene_from
from ..scene.fields import Params
from ..scene.files import read_table
from ..scene.options import Options
from ..scene.paths import confined_to, user_path
from ..scene.presets import find_preset
from ..scene.problems import Origin, flag_of, validate
from ..scene.scene import Scene
from ..scene.timeline import Expect
from ..scene.units import parse_rate
from .console import Console
from .flags import JsonFlag, QuietFlag, RootFlag, first_positional, option, root_among, with_flags
from .hints import may_be_a_preset

if TYPE_CHECKING:
    from ..jobs.timing import TimingReport


class PresetTable(NamedTuple):
    """The unvalidated contents of a preset, and where they came from."""

    table: dict[str, Any]
    origin: Origin


def timing_command(arguments: Sequence[str]) -> Callable[..., None]:
    def command(
        subject: Annotated[
            str,
            typer.Argument(metavar="PRESET_OR_CLIP", help="A preset, an effect, a video, a GIF or a frame sequence."),
        ],
        others: Annotated[
            list[str] | None, typer.Argument(metavar="[CLIP...]", help="More clips, to compare with the first.")
        ] = None,
        probe: Annotated[
            str | None, option("--probe", "X,Y", "The point to measure. [default: those of [[expect]], or 0.5,0.5]")
        ] = None,
        fps: Annotated[
            str | None,
            option("--fps", "RATES", "The rates to render at [default: 24,30,60], or those of the frame sequences."),
        ] = None,
        expect: Annotated[
            str | None, option("--expect", "FILE", "Check a clip against the [[expect]] entries of this file.")
        ] = None,
        plot: Annotated[
            str | None, option("--plot", "FILE", "Plot the measured level over time, as .png or .jpg.")
        ] = None,
        root: RootFlag = None,
        as_json: JsonFlag = False,
        quiet: QuietFlag = False,
        **settings: Any,
    ) -> None:
        from ..jobs.outputs import inputs_of
        from ..jobs.timing.plot import plot_file

        with ExitStack() as resources:
            resources.enter_context(confined_to(root))
            console = resources.enter_context(Console(quiet))
            scene = None
            if preset := _read_preset(subject):
                scene = scene_from(preset.table, settings, preset.origin)
            clips = [subject, *(others or ())]
            write_plot = None
            if plot:
                inputs = inputs_of(scene) if scene else [user_path(name) for name in (*clips, expect) if name]
                write_plot = resources.enter_context(plot_file(user_path(plot), inputs))
            if scene:
                report = _measure_scene(scene, _parse_probe(probe), fps, expect, console)
            else:
                report = _measure_clips(clips, _parse_probe(probe), list(settings), fps, expect)
            if _is_still(report):
                notice("nothing changes at the probe. Set --probe X,Y to a point that the trail passes")
            if write_plot:
                title = Path(subject).name if Path(subject).suffix else subject
                write_plot(report, title)
        if as_json:
            print(json.dumps(report.as_json() | {"notices": console.notices}))
        else:
            if not quiet:
                print(_table(report))
            for failure in report.failures:
                print(as_text(f"failed: {failure}"))
        if not report.ok:
            raise typer.Exit(1)

    with confined_to(root_among(arguments)):
        name = first_positional(arguments)
        preset = _read_preset(name)
    kind = params_class(effect_of(preset.table, preset.origin)) if preset else Params
    if preset:  # only clips are compared with each other, and an effect may have an argument of its own
        parameters = inspect.signature(command).parameters.values()
        command.__signature__ = inspect.Signature([one for one in parameters if one.name != "others"])  # type: ignore[attr-defined]
    return with_flags(command, kind, Options, positional=name in effect_names(), without=("fps", "at"))


def _is_still(report: "TimingReport") -> bool:
    at_first_probe = next(iter(report.figures.values()))
    return all(figures.peak_at is None for figures in at_first_probe.values())


def _read_preset(subject: str | None) -> PresetTable | None:
    """Reads the preset or effect that `subject` names. Returns None if it names a clip."""
    if subject in effect_names():
        return PresetTable({"effect": subject}, Origin(as_flags=True))
    if subject is None or not may_be_a_preset(subject):
        return None
    path = find_preset(subject)
    return PresetTable(read_table(path), Origin(path, as_flags=True))


def _measure_scene(
    scene: Scene, probe: tuple[float, float] | None, fps: str | None, expect: str | None, console: Console
) -> "TimingReport":
    from ..jobs.timing.scene import DEFAULT_RATES, check_timing

    if expect:
        raise InputError("--expect: is for a finished clip. A preset is checked against its own [[expect]] entries")
    return check_timing(scene, DEFAULT_RATES if fps is None else _parse_rates(fps), probe, progress=console.progress)


def _measure_clips(
    clips: list[str], probe: tuple[float, float] | None, given: list[str], fps: str | None, expect: str | None
) -> "TimingReport":
    from ..jobs.timing import check_clip_timing

    if given:
        raise InputError(
            f"{flag_of(given[0])}: is for a preset. {clips[0]} is a finished clip, and is measured as it is"
        )
    return check_clip_timing(
        clips, probe, _read_expectations(expect) if expect else (), _parse_rates(fps) if fps else ()
    )


def _read_expectations(name: str) -> Sequence[Expect]:
    """Reads the [[expect]] entries of a file, which may be a whole preset or hold nothing else."""
    path = find_preset(name)
    table = read_table(path)
    entries = table.get("expect")
    if entries is None and "preset" in table:  # the entries may be inherited
        entries = load_scene(path).expect
    if not entries or not isinstance(entries, list | tuple):
        raise InputError(f"--expect: {name} has no [[expect]] entries")
    return [validate(Expect, entry, Origin(path), ("expect", index)) for index, entry in enumerate(entries)]


def _parse_probe(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise InputError(f"--probe: must be X,Y in fractions of the frame, such as 0.5,0.5, not {text!r}") from None
    return x, y


def _parse_rates(text: str) -> list[Fraction]:
    try:
        return [parse_rate(rate) for rate in text.split(",")]
    except ValueError as error:
        raise InputError(f"--fps: each rate {error}") from None


def _table(report: "TimingReport") -> str:
    from ..jobs.timing.report import Recording, format_probe, format_rate, format_seconds

    rows = [("probe", "fps", "peak at", "half-life", "fade")]
    for probe, rates in report.figures.items():
        for rate, figures in rates.items():
            peak_at, half_life, fade = map(format_seconds, figures)
            clip = f" in {rate.name}" if isinstance(rate, Recording) else ""
            rows.append((format_probe(probe) + as_text(clip), str(format_rate(rate)), peak_at, half_life, fade))
    width = max(len(row[0]) for row in rows)
    lines = []
    for first, *others in rows:
        lines.append(first.ljust(width) + "".join(cell.rjust(11) for cell in others))
    return "\n".join(lines)
