"""The command `lightrender lab [PRESET_OR_EFFECT]`."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

from ..effects import effect_names, params_class
from ..errors import InputError
from ..scene.options import Options
from ..scene.problems import flag_of
from .flags import first_positional, params_of_preset, with_flags

Subject = Annotated[
    str | None,
    typer.Argument(metavar="[PRESET_OR_EFFECT]", help="Without one, the lab starts with a gallery of presets."),
]
PortFlag = Annotated[
    int, typer.Option("--port", metavar="N", min=0, max=65535, help="The port to listen on. 0 picks a free one.")
]
NoOpenFlag = Annotated[bool, typer.Option("--no-open", help="Print the address without opening a browser.")]
UrlFlag = Annotated[bool, typer.Option("--json", help="Print the address as one line of JSON when the lab is ready.")]


def lab_command(arguments: Sequence[str]) -> Callable[..., None]:
    def command(
        subject: Subject = None,
        port: PortFlag = 0,
        no_open: NoOpenFlag = False,
        as_json: UrlFlag = False,
        **settings: Any,
    ) -> None:
        from ..lab.server import serve, session_of

        def announce(url: str) -> None:
            print(f"The lab is at {url}\nIt saves in {session.folder.path}. Ctrl-C ends it.", file=sys.stderr)
            if as_json:
                print(json.dumps({"ok": True, "url": url}), flush=True)
            if not no_open:
                threading.Thread(target=_open_browser, args=(url,), daemon=True).start()

        if settings and subject is None:
            raise InputError(f"{flag_of(next(iter(settings)))}: name the preset or effect that this flag is for")
        session = session_of(subject, settings)
        serve(session, port, announce, lambda kept: print(f"Unsaved changes are kept in {kept}", file=sys.stderr))

    name = first_positional([argument for argument in arguments if argument != "--no-open"])
    is_effect = name in effect_names()
    return with_flags(
        command, params_class(name) if name and is_effect else params_of_preset(name), Options, positional=is_effect
    )


def _open_browser(url: str) -> None:
    """Opens the browser from a short-lived process, so that the browser is not our child and survives Ctrl-C."""
    command = [sys.executable, "-P", "-m", "webbrowser", "-t", url]
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True, check=False)
