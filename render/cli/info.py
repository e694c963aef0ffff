"""The commands that give information: `list`, `init`, `schema` and `doctor`."""

import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..effects import effect_names, effect_summary, effects_by_group
from ..errors import InputError
from ..jobs.catalog import preset_schema, starter_preset
from ..scene.paths import user_path
from ..scene.presets import builtin_summaries
from .flags import JsonFlag
from .overview import listing

if TYPE_CHECKING:
    from ..jobs.doctor import Finding


def list_command(_: Sequence[str]) -> Callable[..., None]:
    def command(as_json: JsonFlag = False) -> None:
        groups = {title: list(names) for title, names in effects_by_group().items()}
        effects = {name: effect_summary(name) for name in effect_names()}
        print(
            json.dumps({"effects": effects, "presets": builtin_summaries(), "groups": groups}) if as_json else listing()
        )

    return command


def init_command(_: Sequence[str]) -> Callable[..., None]:
    def command(
        name: Annotated[str, typer.Argument(metavar="NAME", help="An effect or a built-in preset.")],
        output: Annotated[
            str | None, typer.Option("-o", "--output", metavar="FILE", help="Save the preset as this new .toml file.")
        ] = None,
    ) -> None:
        text = starter_preset(name)
        if output is None:
            print(text, end="")
        else:
            _save_new(user_path(output), text)
            print(f"Saved. Try: lightrender run {output}", file=sys.stderr)

    return command


def _save_new(path: Path, text: str) -> None:
    """Saves a starter preset. It never replaces a file, and leaves no partial file if the disk is full."""
    from ..export.scratch import Scratch
    from ..export.staging import writing

    if path.suffix.lower() != ".toml":
        raise InputError(f"-o {path}: a starter preset is TOML, so its name must end in .toml")
    if os.path.lexists(path):
        raise InputError(f"-o {path}: already exists, and was not changed. Choose another name, or delete it")
    with Scratch(path.parent, path) as scratch, writing(path):
        draft = scratch.folder / "preset.toml"
        draft.write_text(text, encoding="utf-8")
        draft.rename(path)


def schema_command(_: Sequence[str]) -> Callable[..., None]:
    return lambda: print(json.dumps(preset_schema(), indent=2))


def doctor_command(_: Sequence[str]) -> Callable[..., None]:
    def command(
        full: Annotated[
            bool, typer.Option("--full", help="Also compare every effect with its reference picture, and time it.")
        ] = False,
        as_json: JsonFlag = False,
    ) -> None:
        from ..jobs.doctor import examine

        report = _print_nothing if as_json else _print_finding
        healthy, findings = examine()
        for finding in findings:
            report(finding)
        if full and healthy:
            from ..jobs.trials import try_effects

            for finding in try_effects():
                report(finding)
                findings.append(finding)
                healthy = healthy and finding.ok
        if as_json:
            print(json.dumps({"ok": healthy, "checks": [finding._asdict() for finding in findings]}))
        raise typer.Exit(0 if healthy else 1)

    return command


def _print_finding(finding: "Finding") -> None:
    verdict = "ok" if finding.ok else "FAIL"
    print(f"{verdict:5}{finding.name:16}{finding.detail}", flush=True)
    if finding.cure:
        print(f"{'':21}{finding.cure}")


def _print_nothing(_: "Finding") -> None:
    pass
