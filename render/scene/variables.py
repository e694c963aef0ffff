"""Reads `vars`, and fills in the expressions of a preset's values before they are validated."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic.fields import FieldInfo

from ..errors import InputError, suggestion
from .fields import Model, use_of
from .files import read_table
from .film import MAX_DEPTH, LayerSettings
from .formula import MOVING_NAMES, Formula
from .paths import file_version, is_readable_file, is_readable_folder, user_path
from .presets import find_preset
from .problems import Location, Origin
from .quantities import in_unit
from .template import (
    CONSTANTS,
    Data,
    as_data,
    as_text,
    expressions_in,
    is_empty,
    is_template,
    names_of,
    or_fallback,
    quoted,
    render,
)

VARS = "vars"
MAX_SOURCES = 100
# Bounds the time and memory that all of a scene's expressions take. One unit is about one value visited.
MAX_WORK = 400_000
WORK_PER_EXPRESSION, WORK_PER_EXPRESSION_CHARACTER, TEXT_CHARACTERS_PER_WORK = 40, 3, 20

BUILT_IN_NAMES = {*MOVING_NAMES, *CONSTANTS}
CHILD_KEYS = ("shot", "layer", "mask")
FILE_METAVARS = ("FILE", "IMAGE", "FONT", "SOURCE", "DIR")  # of the settings that can name a file
FILE_EXTENSION = re.compile(r"\.[a-z]\w*$", re.IGNORECASE)
LIST_ITEM = re.compile(r"[^,=\s][^,=]*")  # in text such as `Own.ttf, sans` or `a.frag,channel1=photo.jpg`
SWITCH_WORDS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


@dataclass
class Usage:
    """The work that one scene's expressions have cost so far, and the files of variables that were read."""

    work: int = 0
    files: list[Path] = field(default_factory=list)

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise ValueError("the scene's expressions, with the variables that they read, are past the size limit")

    def names_of(self, source: str) -> tuple[str, ...]:
        """Parses an expression, and counts that as work."""
        self.spend(WORK_PER_EXPRESSION + WORK_PER_EXPRESSION_CHARACTER * len(source))
        return names_of(source)

    def spend_on(self, value: Any) -> None:
        self.spend(1 + (len(value) // TEXT_CHARACTERS_PER_WORK if isinstance(value, str) else 0))
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                self.spend_on(item)


@dataclass(frozen=True)
class Scope:
    """The variables that the values of one preset, shot or layer can read."""

    usage: Usage = field(default_factory=Usage)
    values: dict[str, Any] = field(default_factory=dict)
    fills_text: bool = False  # without `vars`, only numbers and values that can be keyframed hold expressions

    def for_preset(self, table: Mapping[str, Any], origin: Origin) -> "Scope":
        """The scope of a preset. This scope's values, from flags or from the including layer, win over its own."""
        if VARS not in table:
            return self
        own = replace(self, values={}).extended(table[VARS], origin, self.values)
        return replace(own, values=_merged(own.values, self.values, origin))

    def for_layer(self, table: Mapping[str, Any], origin: Origin) -> "Scope":
        """The scope inside a shot or layer. Its `vars` may be expressions of this scope's variables."""
        if VARS not in table:
            return self
        with _errors_at(origin, (VARS,)):
            given = self.rendered(table[VARS], keep_empty=True) if self.fills_text else table[VARS]
        return self.extended(given, origin)

    def extended(self, given: Any, origin: Origin, overrides: Mapping[str, Any] | None = None) -> "Scope":
        """Adds the value of a `vars` key. The name of a file can read the tables beside it, and `overrides`."""
        sources = as_sources(given)
        folder = _folder_of(origin)
        values = self.values
        with _errors_at(origin, (VARS,)):
            if len(sources) > MAX_SOURCES or not all(isinstance(one, str | Path | Mapping) for one in sources):
                raise ValueError(f"must be a table, a TOML or JSON file, or a list of up to {MAX_SOURCES} of those")
            for source in sources:
                if isinstance(source, Mapping):
                    values = _merged(values, as_data(source, folder), origin)
                    continue
                if is_template(source):
                    beside = {key: item for one in sources if isinstance(one, Mapping) for key, item in one.items()}
                    source = replace(self, values=values | beside | dict(overrides or {})).rendered(source)
                path = ((getattr(source, "folder", None) or folder) / user_path(str(source))).absolute()
                if not is_readable_file(path):
                    raise ValueError(f"no such file: {path}")
                self.usage.files.append(path)
                values = _merged(values, _read_variables(path, file_version(path)), origin)
        return replace(self, values=values, fills_text=True)

    def fill(
        self, table: Mapping[str, Any], model: type[Model], origin: Origin, within: Location = (), *, moves: bool = True
    ) -> dict[str, Any]:
        """Fills in the settings that `model` declares, apart from those that are tables of other settings.

        A value that reads the time or the sound becomes a `Formula`, if it can be keyframed and `moves` is set.
        A setting that cannot be empty is left out if its variable is.
        """
        filled = dict(table)
        for name, value in table.items():
            declared = model.model_fields.get(name)
            if declared is None or name in (VARS, "matrix", "params", "keyframe", *CHILD_KEYS):
                continue
            use = use_of(declared)
            if not (self.fills_text or use.keyframes or use.metavar == "N"):
                continue
            with _errors_at(origin, (name,), within):
                if next(expressions_in(value), None) is None:
                    continue
                if moves and use.keyframes:
                    filled[name] = self._moving(value, model, name, origin.name(within, (name,)), origin)
                else:
                    filled[name] = self._static(value, name, declared, origin)
            if is_empty(filled[name]) and not needs_content(declared):
                del filled[name]
        return filled

    def fill_keyframes(self, table: Mapping[str, Any], kind: type[Model], origin: Origin) -> dict[str, Any]:
        """Fills in a table's list of keyframes, whose parameters are those of `kind`."""
        if not isinstance(keyframes := table.get("keyframe"), list | tuple):
            return dict(table)
        filled = []
        for index, keyframe in enumerate(keyframes):
            if isinstance(keyframe, Mapping):
                within = ("keyframe", index)
                keyframe = self.fill(keyframe, LayerSettings, origin, within)
                if self.fills_text and "ease" in keyframe:
                    with _errors_at(origin, ("ease",), within):
                        keyframe["ease"] = self.rendered(keyframe["ease"])
                if isinstance(keyframe.get("params"), Mapping):
                    keyframe["params"] = self.fill(keyframe["params"], kind, origin, (*within, "params"))
            filled.append(keyframe)
        return {**table, "keyframe": filled}

    def _static(self, value: Any, name: str, declared: FieldInfo, origin: Origin) -> Any:
        """Fills in a setting that has one value for all time."""
        metavar = use_of(declared).metavar
        if metavar == "TEXT":  # never print a number that was computed from the sample that an empty cell replaced
            names = self._checked_names(value, ()) & self.values.keys()
            values = {name: Data() if is_empty(self.values[name]) else self.values[name] for name in names}
            return Data(as_text(render(value, values, keep_empty=True)))
        result = self.rendered(value, keep_empty=metavar in ("FILE", "IMAGE"))
        if name == "sound" and isinstance(result, list):
            result = [one for one in result if not is_empty(one.get("file") if isinstance(one, dict) else one)]
        if takes_files(name, metavar):
            return _with_paths_from(Path().absolute() if name in origin.overridden else _folder_of(origin), result)
        return result

    def _moving(
        self, value: Any, model: type[Model], name: str, place: str, origin: Origin, entry: str | None = None
    ) -> Any:
        """Fills in a setting that can be keyframed. The result is a `Formula` if it reads the time or the sound."""
        if entries := not entry and entries_of(value):
            return {
                key: self._moving(item, model, name, f"{place}.{key}", origin, key) for key, item in entries.items()
            }
        names = self._checked_names(value, MOVING_NAMES)
        if not names.intersection(MOVING_NAMES) - self.values.keys():
            return render(value, self.values)
        variables = {key: or_fallback(self.values[key]) for key in sorted(names & self.values.keys())}
        return Formula(value, variables, model, name, entry, place, origin.preset_side)

    def rendered(self, value: Any, *, keep_empty: bool = False) -> Any:
        """Replaces the expressions inside a value that cannot change over time. Raises `ValueError` for a mistake."""
        self._checked_names(value, ())
        return render(value, self.values, keep_empty=keep_empty)

    def _checked_names(self, value: Any, built_in: tuple[str, ...]) -> set[str]:
        """The names that a value reads. Each must be known, and the work of reading them must be within the limit."""
        names: set[str] = set()
        for source in expressions_in(value):
            own = self.usage.names_of(source)
            for name in own:
                if name in self.values:
                    self.usage.spend_on([self.values[name], or_fallback(self.values[name])])
                elif name in MOVING_NAMES and not built_in:
                    raise ValueError(f"{quoted(source)}: {name} changes over time, but this value cannot be keyframed")
                elif name not in (*built_in, *CONSTANTS):
                    known = [*self.values, *built_in]
                    hint = suggestion(name, known) if known else f"Give it a value under {VARS}"
                    raise ValueError(f"{quoted(source)}: unknown variable {name}. {hint}")
            names.update(own)
        return names


def as_sources(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def nested_table(name: str, value: Any) -> dict[str, Any]:
    """The table that sets one variable. A name such as `colors.accent` sets a key inside a table."""
    first, *inner = name.split(".", MAX_DEPTH)
    for key in reversed(inner):
        value = {key: value}
    return {first: value}


def entries_of(value: Any) -> dict[str, Any]:
    """The entries of a setting that is a table, which flags give as `name=value`. Empty for any other value."""
    if isinstance(value, Mapping):
        return dict(value)
    pairs = [re.fullmatch(r"\s*(\w+)\s*=(.*)", item) if isinstance(item, str) else None for item in as_sources(value)]
    return {pair[1]: pair[2] for pair in pairs if pair} if all(pairs) else {}


def needs_content(declared: FieldInfo) -> bool:
    """Whether the setting is the text or the file without which its effect has nothing to draw."""
    return declared.is_required() or (use_of(declared).metavar == "TEXT" and declared.default is not None)


def takes_files(name: str, metavar: str) -> bool:
    return metavar in FILE_METAVARS or name in ("transition", "preset")


def paths_from(text: str, folder: Path, preset_folder: Path) -> str:
    """Rewrites paths that count from `folder` to count from the preset's. Names such as `sans` are left alone."""

    def exists(item: str) -> bool:
        path = preset_folder / folder / user_path(item)
        return is_readable_file(path) or is_readable_folder(path)

    def rewritten(item: str) -> str:
        return (folder / user_path(item)).as_posix() if exists(item) or FILE_EXTENSION.search(item) else item

    return rewritten(text) if exists(text) else LIST_ITEM.sub(lambda item: rewritten(item[0].strip(" '\"")), text)


def declared_variables(table: Mapping[str, Any], origin: Origin) -> dict[str, Any]:
    """The values in a preset's own `vars`, apart from files whose names are not known yet."""
    sources = as_sources(table.get(VARS, []))
    with suppress(InputError):
        return Scope().extended(sources, origin).values
    return Scope().extended([one for one in sources if not is_template(one)], origin).values


def variable_names(table: Mapping[str, Any], origin: Origin) -> set[str]:
    """The names that `--set` and a matrix can set: those that a preset or its nested presets declare or read."""
    names = set(declared_variables(table, origin))
    visited: set[Path] = set()
    usage = Usage()

    def visit(content: Any, origin: Origin, has_vars: bool, depth: int) -> None:
        if not isinstance(content, Mapping) or depth > 3 * MAX_DEPTH:
            return
        has_vars = has_vars or VARS in content
        for key, value in content.items():
            # Building the scene reports any mistake, with its place.
            with suppress(InputError, ValueError):
                if key in CHILD_KEYS:
                    for child in as_sources(value):
                        visit(child, origin, has_vars, depth + 1)
                elif has_vars:
                    names.update(
                        {name for one in expressions_in(value) for name in usage.names_of(one)} - BUILT_IN_NAMES
                    )
                if key == "preset" and (path := find_preset(str(value), _folder_of(origin))) not in visited:
                    visited.add(path)
                    nested = read_table(path)
                    names.update(declared_variables(nested, Origin(path)))
                    visit(nested, Origin(path), VARS in content, depth + 1)

    visit(table, origin, False, 0)
    with _errors_at(origin, ()):
        usage.spend(0)
    return names


def refuse_unknown_variables(given: Any, known: Collection[str], as_flags: bool) -> None:
    """Refuses an override of a variable that the preset never uses.

    A file of variables is not checked, because a brand kit serves many presets.
    """
    for name in (name for source in as_sources(given) if isinstance(source, Mapping) for name in source):
        if name not in known:
            hint = suggestion(name, sorted(known)) if known else f"The preset has no {VARS}"
            raise InputError(f"{'--set ' if as_flags else 'vars.'}{name}: unknown variable. {hint}")


def _folder_of(origin: Origin) -> Path:
    return (origin.file.parent if origin.file else Path()).absolute()


@lru_cache(maxsize=16)
def _read_variables(path: Path, _version: object) -> dict[str, Any]:
    """Reads a file of variables. The result is cached, because every job of a batch reads the same brand kit."""
    variables: dict[str, Any] = as_data(read_table(path), path.parent)
    return variables


def _merged(earlier: Mapping[str, Any], later: Mapping[str, Any], origin: Origin) -> dict[str, Any]:
    """Merges variables.

    Later values win, and tables are merged key by key. Text takes the type of the switch or number that it replaces.
    """
    merged = dict(earlier)
    for name, value in later.items():
        before = earlier.get(name)
        if isinstance(value, dict) and isinstance(before, dict):
            value = _merged(before, value, origin)
        elif isinstance(value, str) and isinstance(before, bool):
            if (switch := before if is_empty(value) else SWITCH_WORDS.get(value.strip().lower())) is None:
                raise InputError(f"{origin.name((VARS,), (name,))}: must be true or false, not {value!r:.60}")
            value = switch
        elif is_empty(value) and before is not None:
            value = Data()
            value.fallback = or_fallback(before)
        elif isinstance(value, str) and isinstance(before, int | float):
            value = _as_number(value)
        merged[name] = value
    return merged


def _as_number(text: str) -> Any:
    """Converts text to a number, unless it would then print differently, as 007 or 1.50 would."""
    amount = in_unit(text, "")
    spellings = {str(amount): amount, f"{amount:.0f}": round(amount)} if isinstance(amount, float) else {}
    return spellings.get(text, text)


def _with_paths_from(preset_folder: Path, value: Any) -> Any:
    """Makes the paths that came from variables in other folders absolute."""
    if isinstance(value, dict):
        return {key: _with_paths_from(preset_folder, item) if key != "uniform" else item for key, item in value.items()}
    if isinstance(value, list):
        return [_with_paths_from(preset_folder, item) for item in value]
    if isinstance(value, Data) and value.folder not in (None, preset_folder) and not is_empty(value):
        return Data(paths_from(value, value.folder or preset_folder, preset_folder))
    return value


@contextmanager
def _errors_at(origin: Origin, location: Location, within: Location = ()) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{origin.name(within, location)}: {error}") from None
