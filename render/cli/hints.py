"""What was meant by a command line that does not parse."""

import difflib
from collections.abc import Collection

import typer

# What people guess, by the flags that they may mean. The first that the command has is offered.
GUESSES = {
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
PLAIN_WORDS = ("--relief", "--image", "--word", "--label")  # what a bare argument may have been meant for


def explained(error: typer.TyperException) -> str:
    message, context = error.format_message(), getattr(error, "ctx", None)
    flags = [flag for one in (context.command.params if context else ()) for flag in one.opts]
    typed = getattr(error, "option_name", "")
    if message.startswith("No such option"):
        return f"no such option: {typed}. {_nearest(typed, flags)}"
    if "requires an argument" in message:
        return f"{message} A shell takes # for a comment, so quote a colour: '#ff5500'"
    if "unexpected extra argument" in message:
        likely = " or ".join(flag for flag in PLAIN_WORDS if flag in flags)
        return f"{message}. A value needs its flag{likely and ', such as ' + likely}, and quotes if it has spaces"
    return message


def _nearest(typed: str, flags: Collection[str]) -> str:
    if typed == "--preset":
        return "Give it as `lightrender run PRESET`; `lightrender list` names them"
    guessed = [flag for meant, guesses in GUESSES.items() if typed.lstrip("-") in guesses.split() for flag in meant]
    nearest = [flag for flag in guessed if flag in flags] or difflib.get_close_matches(typed, flags, 1, cutoff=0.75)
    return f"Did you mean {nearest[0]}?" if nearest else "--help lists them"
