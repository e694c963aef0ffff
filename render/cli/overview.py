"""The text of `lightrender --help` and `lightrender list`. They are quick, because neither loads typer or an effect."""

import shutil
import textwrap
from collections.abc import Mapping
from typing import NamedTuple

from ..effects import effects_by_group

MAX_COLUMNS = 120
OPENING = """\
Usage: lightrender EFFECT [OPTIONS]
       lightrender COMMAND [OPTIONS]

Render light effects and shaders to video, GIF and posters.
Try: lightrender fade-motion --word hello -o hello.mp4
"""
OPTIONS = {
    "-h, --help": "Show this help. Each effect and command has its own.",
    "--version": "Show the version.",
    "--debug": "Show a traceback with an error.",
}
RENDERING, INFORMATION = "Commands that render", "Commands that give information"

Sections = Mapping[str, Mapping[str, str]]  # under each title, a one-line description for each name


class Command(NamedTuple):
    module: str  # its function `NAME_command(arguments)` returns the function that typer calls
    group: str
    summary: str


COMMANDS = {
    "run": Command("render", RENDERING, "Render a preset file or a built-in preset. Flags override its keys."),
    "lab": Command("lab", RENDERING, "Edit a preset with a live preview in your browser, and record the pointer."),
    "batch": Command("batch", RENDERING, "Render many presets, skip the unchanged ones, and make a gallery."),
    "timing": Command("timing", RENDERING, "Measure how long a trail lasts, in a preset or a finished clip."),
    "list": Command("info", INFORMATION, "List the effects and the built-in presets."),
    "init": Command("info", INFORMATION, "Print or save a commented preset to start from."),
    "schema": Command("info", INFORMATION, "Print the preset format as JSON Schema, for editors."),
    "doctor": Command("info", INFORMATION, "Check GL, ffmpeg and the fonts, and explain how to fix any problem."),
}


def overview() -> str:
    sections = effects_by_group()
    for name, command in COMMANDS.items():
        sections.setdefault(command.group, {})[name] = command.summary
    return f"{OPENING}\n{_in_columns(sections | {'Options': OPTIONS})}"


def listing() -> str:
    from ..scene.presets import builtin_summaries

    groups = effects_by_group()
    # The presets follow the order of the effects, and films come last.
    by_effect: dict[str, dict[str, str]] = {name: {} for names in groups.values() for name in names}
    for name, about in builtin_summaries().items():
        by_effect.setdefault(name.partition("/")[0], {})[name] = about
    presets = {
        f"Presets of {effect}": presets_of_effect
        for effect, presets_of_effect in by_effect.items()
        if presets_of_effect
    }
    return f"{_in_columns(groups)}\n\n{_in_columns(presets)}\n\nRender one with: lightrender run PRESET"


def _in_columns(sections: Sections) -> str:
    """Lays out names and descriptions in two columns, wrapped to the terminal's width, or to 80 without a terminal."""
    indent = max(len(name) for section in sections.values() for name in section) + 4
    width = max(min(shutil.get_terminal_size().columns, MAX_COLUMNS) - indent, 20)
    blocks = []
    for title, section in sections.items():
        lines = [f"{title}:"]
        for name, about in section.items():
            parts = textwrap.wrap(about, width, break_on_hyphens=False)
            lines.append(f"  {name}".ljust(indent) + ("\n" + " " * indent).join(parts))
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
