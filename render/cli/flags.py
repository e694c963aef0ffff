"""Generates flags from the declarations of settings.

The values stay text here, and are validated by the same code as a preset's keys.
"""

import inspect
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import BaseModel

from ..effects import effect_names, params_class
from ..errors import InputError
from ..scene.describe import Described, describe
from ..scene.fields import Params
from ..scene.files import read_table
from ..scene.options import Options
from ..scene.presets import find_preset
from ..scene.problems import Origin, flag_of
from ..scene.variables import VARS, nested_table

MAX_PROCESSES = 256

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON result on standard output.")]
QuietFlag = Annotated[bool, typer.Option("--quiet", help="Show no progress and no summary.")]
RootFlag = Annotated[
    str | None, typer.Option("--root", metavar="DIR", help="Read and write nothing outside this folder.")
]
SetFlag = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set a variable of the preset. Repeatable.")
]


def option(flag: str, metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, **more)


def with_flags(
    command: Callable[..., None], *kinds: type[BaseModel], positional: bool = False, without: Collection[str] = ()
) -> Callable[..., None]:
    """Wraps a command so that it has a flag for each setting of these models.

    The command's `**settings` receives only the flags that the user gave. With `positional`, a setting that is declared
    positional can be given either as an argument or with its flag.
    """
    own = inspect.signature(command).parameters.values()
    parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in own if one.kind is not one.VAR_KEYWORD]
    fields = [field for field in _fields_of(kinds) if field.use.flag and field.name not in without]
    arguments = [field for field in fields if positional and field.use.positional]
    parameters += [*map(_argument, arguments), *map(_option, fields)]
    settings = {field.name for field in fields}
    if Options in kinds:
        parameters.append(inspect.Parameter(VARS, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=SetFlag))

    def wrapper(**values: Any) -> None:
        for field in arguments:
            if (argument := values.pop(f"{field.name}_argument")) is not None:
                if values[field.name] is not None:
                    raise InputError(f"{flag_of(field.name)}: is also given as the argument {argument!r}. Give it once")
                values[field.name] = argument
        if assignments := values.pop(VARS, None):
            values[VARS] = list(map(_variable, assignments))
        not_given = {name for name in settings if values[name] in (None, [])}
        command(**{name: value for name, value in values.items() if name not in not_given})

    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def _variable(assignment: str) -> dict[str, Any]:
    """Parses one `--set name=value` into a table of variables."""
    name, equals, value = assignment.partition("=")
    if not equals:
        raise InputError(f"--set: must be name=value, not {assignment!r:.60}")
    return nested_table(name.strip(), value)


def _fields_of(kinds: Iterable[type[BaseModel]]) -> list[Described]:
    return [field for kind in kinds for field in describe(kind)]


def _help(field: Described) -> str:
    facts = [field.allowed] if field.allowed else []
    if field.shown_default:
        facts.append(f"default: {field.shown_default}")
    return f"{field.help} [{'; '.join(facts)}]" if facts else field.help


def _type_of(field: Described) -> Any:
    if field.switch:
        return bool
    return list[str] if field.use.repeatable else str


def _argument(field: Described) -> inspect.Parameter:
    declared = typer.Argument(help=f"The same as {flag_of(field.name)}.", metavar=field.use.metavar, show_default=False)
    annotation = Annotated[str | None, declared]
    name = f"{field.name}_argument"
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _option(field: Described) -> inspect.Parameter:
    text = _help(field)
    flag = flag_of(field.name)
    if field.switch:
        declared = typer.Option(f"{flag}/--no-{flag[2:]}", help=text, show_default=False)
    else:
        declared = typer.Option(flag, help=text, metavar=field.use.metavar or "NAME", show_default=False)
    kind: Any = _type_of(field)
    annotation = Annotated[kind | None, declared]
    return inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def first_positional(arguments: Sequence[str]) -> str | None:
    """The command's first argument that is not a flag.

    This is needed before parsing, because the preset's effect decides which flags exist.
    """
    rest = iter(arguments[1:])
    for argument in rest:
        if not argument.startswith("-"):
            return argument
        if _takes_next_argument(argument):
            next(rest, None)
    return None


def _takes_next_argument(flag: str) -> bool:
    has_its_value = "=" in flag or re.match(r"-o.", flag)
    if has_its_value or flag in ("--json", "--quiet", "--help", "-h", "--"):
        return False
    fields = _fields_of([Options, *map(params_class, effect_names())])
    switches = {flag_of(field.name) for field in fields if field.switch}
    return flag.replace("--no-", "--") not in switches


def root_among(arguments: Sequence[str]) -> str | None:
    """The value of `--root`. This is needed before parsing, because reading the preset must already obey it."""
    root = None
    for argument, following in pairwise([*arguments, None]):
        if argument == "--root":
            root = following
        elif argument and argument.startswith("--root="):
            root = argument.removeprefix("--root=")
    return root


def params_of_preset(preset: str | None, read: Callable[[Path], dict[str, Any]] = read_table) -> type[Params]:
    """The class of the parameters of a preset's effect."""
    from ..jobs.scenes import effect_of

    if preset is None:
        return Params
    path = find_preset(preset)
    return params_class(effect_of(read(path), Origin(path)))
