"""Adds a hint to the error for a command line that cannot be parsed."""

from collections.abc import Collection
from pathlib import Path

import typer

from ..errors import nearest_name

# The names that users guess for each group of flags. The first flag of the group that the command has is suggested.
SYNONYMS = {
    ("--word", "--label"): "text title name string word label",
    ("--palette", "--colors", "--wall"): "color colour colors colours tint brand palette",
    ("--ground", "--wall"): "background background-color bg ground",
    ("--relief", "--image", "--channel0"): "logo image img photo picture svg input texture",
    ("--seconds",): "duration length time frames",
    ("--size",): "width height resolution res aspect portrait",
    ("--fps",): "rate framerate frame-rate",
    ("--transparent",): "alpha transparency",
    ("--timeline",): "mouse pointer trace script events message messages tap csv",
    ("--output", "--out"): "o out output poster format file gif mp4",
    ("--max-size",): "budget filesize file-size",
}
SUBJECT_FLAGS = (
    "--relief",
    "--image",
    "--word",
    "--label",
)  # a value without a flag was probably meant for one of these


def may_be_a_preset(name: str) -> bool:
    return Path(name).suffix.lower() in ("", ".toml", ".json")


def explain_usage_error(error: typer.TyperException) -> str:
    message = error.format_message()
    flags = _flags_of_command(error)
    if message.startswith("No such option"):
        typed = getattr(error, "option_name", "")
        return f"no such option: {typed}. {_flag_hint(typed, flags)}"
    if "requires an argument" in message:
        return f"{message} A shell treats # as the start of a comment, so quote a colour: '#ff5500'"
    if "unexpected extra argument" in message:
        likely = " or ".join(flag for flag in SUBJECT_FLAGS if flag in flags)
        example = f", such as {likely}" if likely else ""
        return f"{message}. A value needs its flag{example}, and quotes if it has spaces"
    return message


def _flags_of_command(error: typer.TyperException) -> list[str]:
    context = getattr(error, "ctx", None)
    if context is None:
        return []
    return [flag for parameter in context.command.params for flag in parameter.opts]


def _flag_hint(typed: str, flags: Collection[str]) -> str:
    if typed == "--preset":
        return "Use `lightrender run PRESET`; `lightrender list` shows the presets"
    nearest = []
    for meant, synonyms in SYNONYMS.items():
        if typed.lstrip("-") in synonyms.split():
            nearest += [flag for flag in meant if flag in flags]
    flag = nearest[0] if nearest else nearest_name(typed, flags)
    return f"Did you mean {flag}?" if flag else "--help lists the options"
