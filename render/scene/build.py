"""Preset, flags and timeline file in; one checked scene out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..errors import InputError
from .fields import Params, use_of
from .files import read_table
from .problems import Origin, validate
from .scene import Preset, Scene, refuse_unknown_settings
from .timeline import Keyframe, Timeline
from .trace import TRACE_SUFFIXES, read_trace


def build(kind: type[Params], table: Mapping[str, Any], overrides: Mapping[str, Any], origin: Origin) -> Scene:
    """`table` is a preset as read from `origin.file`; `overrides` holds options and parameters side by side."""
    if isinstance(nested := overrides.get("params"), Mapping):
        overrides = {**nested, **{key: value for key, value in overrides.items() if key != "params"}}
    _refuse_misplaced_keys(kind, table, origin)
    origin = replace(origin, overridden=overrides.keys())
    refuse_unknown_settings(kind, [*overrides, *table], origin)
    options = {key: value for key, value in overrides.items() if key in Preset.model_fields}
    preset = validate(Preset, {**table, **options}, origin)
    if preset.matrix:
        raise InputError(f"{origin.name((), ('matrix',))}: makes several scenes. Render it with `lightrender batch`")
    if not isinstance(preset.params, dict):
        raise InputError(f"{origin.name((), ('params',))}: must be a table")
    given = preset.params | {key: value for key, value in overrides.items() if key not in options}
    params = validate(kind, given, origin, ("params",))
    for name in overrides.keys() & preset.params.keys():
        # A flag such as --uniform sets single entries of a table, and the preset's others stay.
        if isinstance(entries := getattr(params, name), dict):
            from_file = replace(origin, overridden=overrides.keys() - {name})
            earlier = validate(kind, given | {name: preset.params[name]}, from_file, ("params",))
            params = params.model_copy(update={name: getattr(earlier, name) | entries})

    lists = {name: getattr(preset, name) for name in Timeline.model_fields}
    lists["keyframe"] = _check_keyframes(params, preset.keyframe, Origin(origin.file))
    if file := preset.timeline:
        if file.suffix.lower() in TRACE_SUFFIXES:
            script = Timeline(pointer=read_trace(file, preset.trace_size))
        else:
            script = validate(Timeline, read_table(file), Origin(file))
            if not script.model_fields_set:
                raise InputError(f"{file}: is empty. A timeline holds the lists {', '.join(Timeline.model_fields)}")
        for name in script.model_fields_set:
            entries = getattr(script, name)
            if name == "keyframe":
                entries = _check_keyframes(params, entries, Origin(file))
            # Flags win over the file: a timeline given as one replaces the lists that it holds.
            lists[name] = entries if "timeline" in overrides else lists[name] + entries

    ordered = {name: tuple(sorted(entries, key=lambda entry: entry.at)) for name, entries in lists.items()}
    fields = {name: getattr(preset, name) for name in preset.model_fields_set}
    return validate(Scene, fields | ordered | {"params": params, "preset_file": origin.file}, origin)


def _refuse_misplaced_keys(kind: type[Params], table: Mapping[str, Any], origin: Origin) -> None:
    for key in table.keys() & kind.model_fields.keys():
        raise InputError(f"{origin.name((), (key,))}: is a parameter of the effect. Move it under [params]")
    if isinstance(params := table.get("params"), dict):
        for key in params.keys() & Preset.model_fields.keys():
            raise InputError(f"{origin.name((), ('params', key))}: is an option. Move it above the first [table]")


def _check_keyframes(params: Params, keyframes: tuple[Keyframe, ...], origin: Origin) -> tuple[Keyframe, ...]:
    kind = type(params)
    given = {name: getattr(params, name) for name in params.model_fields_set}
    checked = []
    for index, keyframe in enumerate(keyframes):
        within = ("keyframe", index, "params")
        reached = validate(kind, given | keyframe.params, origin, within)
        for name in keyframe.params:
            if not use_of(kind.model_fields[name]).keyframes:
                raise InputError(f"{origin.name(within, (name,))}: cannot change over time. Set it under [params]")
        checked.append(keyframe.model_copy(update={"params": {key: getattr(reached, key) for key in keyframe.params}}))
    return tuple(checked)
