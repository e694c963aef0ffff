"""The commands that tell: `list`, `init`, `schema` and `doctor`."""

import json
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from ..jobs.catalog import catalog, preset_schema, starter_preset
from .flags import JsonFlag


def list_command(_: Sequence[str]) -> Callable[..., None]:
    def command(as_json: JsonFlag = False) -> None:
        sections = catalog()._asdict()
        if as_json:
            print(json.dumps(sections))
            return
        width = max(len(name) for section in sections.values() for name in section)
        for title, section in sections.items():
            print(title.title(), *(f"  {name:{width}}  {about}" for name, about in section.items()), sep="\n")

    return command


def init_command(_: Sequence[str]) -> Callable[..., None]:
    def command(name: Annotated[str, typer.Argument(metavar="NAME", help="An effect or a built-in preset.")]) -> None:
        print(starter_preset(name), end="")

    return command


def schema_command(_: Sequence[str]) -> Callable[..., None]:
    return lambda: print(json.dumps(preset_schema(), indent=2))


def doctor_command(_: Sequence[str]) -> Callable[..., None]:
    def command(as_json: JsonFlag = False) -> None:
        from ..jobs.doctor import examine

        healthy, findings = examine()
        if as_json:
            print(json.dumps({"ok": healthy, "checks": [finding._asdict() for finding in findings]}))
        else:
            for finding in findings:
                print(f"{'ok' if finding.ok else 'FAIL':5}{finding.name:16}{finding.detail}")
                if finding.cure:
                    print(f"{'':21}{finding.cure}")
        raise typer.Exit(0 if healthy else 1)

    return command
