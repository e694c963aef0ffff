"""Builds the typer application. Only the command that was asked for is loaded, which keeps help and start-up quick."""

import gc
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import Annotated

import typer

from ..effects import effect_names, effect_summary
from ..errors import InputError, suggestion
from .hints import explain_usage_error, may_be_a_preset
from .overview import COMMANDS


def run_app(arguments: Sequence[str], help_flags: list[str]) -> int:
    """Runs the command and returns its exit status."""
    try:
        app = _app(arguments)
        status = app(arguments, prog_name="lightrender", standalone_mode=False, help_option_names=help_flags)
    except typer.TyperException as error:
        raise InputError(explain_usage_error(error)) from error
    return status or 0


def end_loading() -> None:
    """Turns garbage collection back on, which `main` turned off. The objects loaded so far are never scanned again."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()


def _app(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"max_content_width": 120},
    )
    app.callback()(_top_level_options)
    asked = arguments[0]
    if asked.startswith("-"):
        return app
    names = [*effect_names(), *COMMANDS]
    if asked not in names:
        raise InputError(f"{asked!r} is not an effect or a command. {_hint(asked, names)}")
    summary = COMMANDS[asked].summary if asked in COMMANDS else effect_summary(asked)
    app.command(asked, help=summary)(_load(asked, arguments))
    return app


def _hint(asked: str, names: Iterable[str]) -> str:
    """Advice for a first argument that is neither an effect nor a command."""
    looks_like_a_path = "." in asked or "/" in asked
    if not looks_like_a_path:
        return suggestion(asked, names)
    command = "run" if may_be_a_preset(asked) else "shader"
    return f"Try: lightrender {command} {asked}"


def _load(name: str, arguments: Sequence[str]) -> Callable[..., None]:
    """Imports a command's module, and returns the function that typer will call."""
    if name in COMMANDS:
        module_name = COMMANDS[name].module
    else:
        module_name, name = "render", "effect"
    module = import_module(f".{module_name}", __package__)
    if module_name != "render":  # that module imports more after parsing its flags, and then calls this itself
        end_loading()
    function: Callable[..., None] = getattr(module, f"{name}_command")(arguments)
    return function


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lightrender {import_module('lightrender').__version__}")
        raise typer.Exit


def _top_level_options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_print_version)] = False,
) -> None:
    """The options that come before any command. `overview` prints the help for them."""
