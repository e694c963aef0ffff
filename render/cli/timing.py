"""`lightrender timing PRESET_OR_CLIP`."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ..effects import effect_names, params_class
from ..errors import InputError, notice
from ..jobs.scenes import effect_of, load_scene, scene_from
from ..scene.fields import Params
from ..scene.files import read_table
from ..scene.options import Options
from ..scene.paths import confined_to, user_path
from ..scene.presets import find_preset
from ..scene.problems import Origin, flag_of
from ..scene.scene import Scene
from ..scene.units import parse_rate
from .console import Console
from .flags import JsonFlag, QuietFlag, RootFlag, first_positional, option, root_among, with_flags
from .hints import may_be_a_preset

if TYPE_CHECKING:
    from ..jobs.timing import Report


class Preset(NamedTuple):
    table: dict[str, Any]
    origin: Origin


def timing_command(arguments: Sequence[str]) -> Callable[..., None]:
    def command(
        subject: Annotated[
            str, typer.Argument(metavar="PRESET_OR_CLIP", help="A preset, an effect, a video or a GIF.")
        ],
        probe: Annotated[
            str | None, option("--probe", "X,Y", "The place to watch. [default: the expected, or 0.5,0.5]")
        ] = None,
        fps: Annotated[str | None, option("--fps", "RATES", "The rates to render at. [default: 24,30,60]")] = None,
        expect: Annotated[
            str | None, option("--expect", "PRESET", "Hold a clip to this preset's [[expect]] entries.")
        ] = None,
        plot: Annotated[
            str | None, option("--plot", "FILE", "Draw the signal against seconds, as .png or .jpg.")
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
            if preset := _preset(subject):
                scene = scene_from(preset.table, settings, preset.origin)
            write_plot = None
            if plot:
                inputs = inputs_of(scene) if scene else [user_path(name) for name in (subject, expect) if name]
                write_plot = resources.enter_context(plot_file(user_path(plot), inputs))
            if scene:
                report = _measure_scene(scene, _probe(probe), fps, expect, console)
            else:
                given = list(settings) if fps is None else [*settings, "fps"]
                report = _measure_clip(subject, _probe(probe), given, expect)
            if _is_still(report):
                notice("nothing changes at the probe. Give --probe X,Y a place that the trail passes")
            if write_plot:
                title = Path(subject).name if Path(subject).suffix else subject
                write_plot(report, title)
        if as_json:
            print(json.dumps(report.as_json() | {"notices": console.notices}))
        else:
            if not quiet:
                print(_table(report))
            for failure in report.failures:
                print(f"failed: {failure}")
        if not report.ok:
            raise typer.Exit(1)

    with confined_to(root_among(arguments)):
        name = first_positional(arguments)
        preset = _preset(name)
    kind = params_class(effect_of(preset.table, preset.origin)) if preset else Params
    return with_flags(command, kind, Options, positional=name in effect_names(), without=("fps", "at"))


def _is_still(report: "Report") -> bool:
    at_first_probe = next(iter(report.figures.values()))
    return all(figures.peak_at is None for figures in at_first_probe.values())


def _preset(subject: str | None) -> Preset | None:
    """None for a clip."""
    if subject in effect_names():
        return Preset({"effect": subject}, Origin(as_flags=True))
    if subject is None or not may_be_a_preset(subject):
        return None
    path = find_preset(subject)
    return Preset(read_table(path), Origin(path, as_flags=True))


def _measure_scene(
    scene: Scene, probe: tuple[float, float] | None, fps: str | None, expect: str | None, console: Console
) -> "Report":
    from ..jobs.timing.scene import RATES, check_timing

    if expect:
        raise InputError("--expect: is for a finished clip. A preset is held to its own [[expect]] entries")
    return check_timing(scene, RATES if fps is None else _rates(fps), probe, progress=console.progress)


def _measure_clip(subject: str, probe: tuple[float, float] | None, given: list[str], expect: str | None) -> "Report":
    from ..jobs.timing import check_clip_timing

    if given:
        raise InputError(f"{flag_of(given[0])}: is for a preset. {subject} is measured as it is")
    expected = load_scene(expect).expect if expect else ()
    if expect and not expected:
        raise InputError(f"--expect: {expect} has no [[expect]] entries")
    return check_clip_timing(subject, probe, expected)


def _probe(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise InputError(f"--probe: must be X,Y in fractions of the frame, such as 0.5,0.5, not {text!r}") from None
    return x, y


def _rates(text: str) -> list[Fraction]:
    try:
        return [parse_rate(rate) for rate in text.split(",")]
    except ValueError as error:
        raise InputError(f"--fps: each rate {error}") from None


def _table(report: "Report") -> str:
    from ..jobs.timing.report import shown_probe, shown_rate, shown_seconds

    rows = [("probe", "fps", "peak at", "half-life", "fade")]
    for probe, rates in report.figures.items():
        for rate, figures in rates.items():
            peak_at, half_life, fade = map(shown_seconds, figures)
            rows.append((shown_probe(probe), str(shown_rate(rate)), peak_at, half_life, fade))
    width = max(len(row[0]) for row in rows)
    lines = []
    for first, *others in rows:
        lines.append(first.ljust(width) + "".join(cell.rjust(11) for cell in others))
    return "\n".join(lines)
