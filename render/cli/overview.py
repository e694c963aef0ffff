"""`lightrender --help` and `lightrender list`. They load no parser and no effect's parameters, and so answer at once."""

import shutil
import textwrap
from collections.abc import Mapping
from typing import NamedTuple

from ..effects import effects_by_group

WIDEST = 120
OPENING = """\
Usage: lightrender EFFECT [OPTIONS]
       lightrender COMMAND [OPTIONS]

Render light effects and shaders to video, GIF and posters.
Try: lightrender fade-motion --word hello -o hello.mp4
"""
OPTIONS = {
    "-h, --help": "Show this. Each effect and command has its own.",
    "--version": "Show the version.",
    "--debug": "Show a traceback with an error.",
}
WORKING, FINDING_OUT = "Commands that render", "Commands that tell"

Sections = Mapping[str, Mapping[str, str]]  # under each title, names with a line about each


class Command(NamedTuple):
    module: str  # whose function `NAME_command(arguments)` gives the function to run
    group: str
    summary: str


COMMANDS = {
    "run": Command("render", WORKING, "Render a preset file or a built-in one. Flags win over it."),
    "lab": Command("lab", WORKING, "Find a look on a local page, perform the pointer, and save."),
    "batch": Command("batch", WORKING, "Render many presets, skip what is unchanged, make a gallery."),
    "timing": Command("timing", WORKING, "Measure how long a trail lasts, in a preset or a finished clip."),
    "list": Command("info", FINDING_OUT, "List the effects and the built-in presets."),
    "init": Command("info", FINDING_OUT, "Print or save a commented preset to start from."),
    "schema": Command("info", FINDING_OUT, "Print the preset format as JSON Schema, for editors."),
    "doctor": Command("info", FINDING_OUT, "Try GL, ffmpeg and the fonts, and say how to cure what fails."),
}


def overview() -> str:
    sections = effects_by_group()
    for name, command in COMMANDS.items():
        sections.setdefault(command.group, {})[name] = command.summary
    return f"{OPENING}\n{_in_columns(sections | {'Options': OPTIONS})}"


def listing() -> str:
    from ..scene.presets import builtin_summaries

    groups = effects_by_group()
    # In the order of the effects above them, and then films.
    shelves: dict[str, dict[str, str]] = {name: {} for names in groups.values() for name in names}
    for name, about in builtin_summaries().items():
        shelves.setdefault(name.partition("/")[0], {})[name] = about
    presets = {f"Presets of {effect}": shelf for effect, shelf in shelves.items() if shelf}
    return f"{_in_columns(groups)}\n\n{_in_columns(presets)}\n\nRender one with: lightrender run PRESET"


def _in_columns(sections: Sections) -> str:
    """Wrapped to the terminal, or to 80 columns where there is none."""
    indent = max(len(name) for section in sections.values() for name in section) + 4
    room = max(min(shutil.get_terminal_size().columns, WIDEST) - indent, 20)
    blocks = []
    for title, section in sections.items():
        lines = [f"{title}:"]
        for name, about in section.items():
            parts = textwrap.wrap(about, room, break_on_hyphens=False)
            lines.append(f"  {name}".ljust(indent) + ("\n" + " " * indent).join(parts))
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
