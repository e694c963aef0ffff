"""The commands `lightrender EFFECT` and `lightrender run PRESET`."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..effects import params_class
from ..errors import counted
from ..jobs.scenes import scene_from
from ..scene.files import read_table
from ..scene.options import Options
from ..scene.paths import confined_to
from ..scene.presets import find_preset
from ..scene.problems import Origin
from ..scene.scene import Scene
from ..scene.units import show_bytes
from .app import end_loading
from .console import Console
from .flags import (
    MAX_PROCESSES,
    JsonFlag,
    QuietFlag,
    RootFlag,
    first_positional,
    option,
    params_of_preset,
    root_among,
    with_flags,
)

if TYPE_CHECKING:
    from ..jobs.render import Result

OutputFlag = Annotated[
    list[str] | None,
    typer.Option(
        "-o",
        "--output",
        metavar="FILE",
        help="The extension picks the format; frames/%04d.png is a sequence. Repeatable. [default: out/EFFECT.mp4]",
    ),
]
JobsFlag = Annotated[
    int | None,
    option(
        "--jobs",
        "N",
        "Draw a clip in at most N processes. By default, as many as are likely to help.",
        min=1,
        max=MAX_PROCESSES,
    ),
]


def effect_command(arguments: Sequence[str]) -> Callable[..., None]:
    effect = arguments[0]

    def command(
        output: OutputFlag = None,
        jobs: JobsFlag = None,
        as_json: JsonFlag = False,
        quiet: QuietFlag = False,
        **settings: Any,
    ) -> None:
        _render(scene_from({"effect": effect}, settings, Origin(as_flags=True)), output, jobs, as_json, quiet)

    return with_flags(command, params_class(effect), Options, positional=True)


def run_command(arguments: Sequence[str]) -> Callable[..., None]:
    read_once = cache(read_table)  # the preset is also read to find its flags, and it may be long

    def command(
        preset: Annotated[str, typer.Argument(metavar="PRESET", help="A .toml or .json file, or a name from `list`.")],
        output: OutputFlag = None,
        jobs: JobsFlag = None,
        root: RootFlag = None,
        as_json: JsonFlag = False,
        quiet: QuietFlag = False,
        **settings: Any,
    ) -> None:
        with confined_to(root):
            path = find_preset(preset)
            _render(scene_from(read_once(path), settings, Origin(path, as_flags=True)), output, jobs, as_json, quiet)

    with confined_to(root_among(arguments)):
        return with_flags(command, params_of_preset(first_positional(arguments), read_once), Options)


def _render(scene: Scene, outputs: list[str] | None, jobs: int | None, as_json: bool, quiet: bool) -> None:
    from ..jobs.render import render

    end_loading()
    with Console(quiet) as console:
        result = render(scene, outputs or (), progress=console.progress, jobs=jobs or "auto")
    console.say(_summary(result))
    if as_json:
        print(json.dumps(result.as_json() | {"notices": console.notices}))


def _summary(result: "Result") -> str:
    lines = []
    for output in result.outputs:
        traded = f"  to fit: {output.traded}" if output.traded else ""
        lines.append(f"{output.path}  {show_bytes(output.bytes)}{traded}")
    lines += [f"shot {one.shot}  {one.at:g} to {one.end:g} s  {one.effect}" for one in result.shots]
    if seam := result.seam:
        how = "cross-faded" if seam.cross_faded else "closed exactly"
        lines.append(f"loop {how}: the seam's step is {seam.ratio:.2f} times its neighbours'")
    frames = counted(result.frames, "frame")
    drawn = f"{frames} of {result.size}, {result.seconds:.2f} s," if result.seconds else result.size
    kind = "software renderer" if result.software else "GPU"
    lines.append(f"{drawn} in {result.elapsed_seconds:.1f} s on {result.renderer} ({kind})")
    return "\n".join(lines)
