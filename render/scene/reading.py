"""Reads the parts that presets, shots and layers share: the effect, its parameters and its timeline."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, nearest_name, suggestion
from .fields import FILM, Params, use_of
from .files import read_table
from .film import Content, EffectTransitionKind, LayerSettings
from .formula import Formula, at_start, with_formulas_of
from .problems import Origin, validate
from .scene import given_values
from .timeline import FormulaKeyframe, Keyframe, Timeline
from .trace import TRACE_SUFFIXES, read_trace
from .units import Size
from .variables import Scope, entries_of

DRAWING_KEYS = ("effect", "preset", "shot", "layer")  # a table with none of these has nothing to draw


class EffectCatalog(NamedTuple):
    """The available effects. The scene builder is given this catalog, because it must not import the effects."""

    names: Sequence[str]
    params_class: Callable[[str], type[Params]]
    # The `effects.TransitionEffect` of each effect that can draw a transition.
    transitions: Callable[[], Mapping[str, tuple[EffectTransitionKind, Callable[[float], Mapping[str, Any]]]]]

    def name_in(self, table: Mapping[str, Any], origin: Origin) -> str:
        effect = table.get("effect", FILM)
        if effect in self.names or (effect == FILM and table.keys() & {"shot", "layer"}):
            return str(effect)
        place = origin.name((), ("effect",))
        if "effect" not in table:
            if typo := misspelt_drawing_key(table):
                raise InputError(f"{origin.name((), (typo,))}: unknown key. {suggestion(typo, DRAWING_KEYS)}")
            raise InputError(f"{place}: is missing. Choose from: {', '.join(self.names)}.")
        raise InputError(f"{place}: {effect!r:.60} is not an effect. {suggestion(str(effect), self.names)}")

    def kind_of(self, effect: str) -> type[Params]:
        return Params if effect == FILM else self.params_class(effect)


def misspelt_drawing_key(keys: Iterable[str]) -> str | None:
    """The first of these keys that is a misspelling of one of `DRAWING_KEYS`."""
    return next((key for key in map(str, keys) if key not in DRAWING_KEYS and nearest_name(key, DRAWING_KEYS)), None)


def read_params(kind: type[Params], sources: Sequence[tuple[Mapping[str, Any], Origin]]) -> Params:
    """Merges and validates an effect's parameters.

    Later sources override earlier ones, and a table, such as a shader's uniforms, is merged entry by entry.
    """
    sources = [(at_start(dict(table)), origin) for table, origin in sources]
    *earlier, (last, origin) = sources
    given = {name: value for table, _ in sources for name, value in table.items()}
    if kind is Params and given:
        raise InputError(f"{origin.name(('params',), (next(iter(given)),))}: there is no effect here to take it")
    params = validate(kind, given, origin, ("params",))
    for name in given:
        if isinstance(entries := getattr(params, name), dict):
            for table, _ in reversed(earlier):
                if name in table:
                    from_file = replace(origin, overridden=last.keys() - {name})
                    before = validate(kind, given | {name: table[name]}, from_file, ("params",))
                    entries = getattr(before, name) | entries
            params = params.model_copy(update={name: entries})
    return params


def formula_keyframes(
    inherited: Sequence[Keyframe], table: Mapping[str, Any], params: Sequence[Mapping[str, Any]]
) -> tuple[Keyframe, ...]:
    """The formulas among a table's own keys and its parameters. Any later value of a parameter replaces its formula."""
    values = {
        (key.formula.name, key.formula.entry): key.formula for key in inherited if isinstance(key, FormulaKeyframe)
    }
    for source in params:
        for name, value in source.items():
            values |= {(name, entry): item for entry, item in [(None, value), *entries_of(value).items()]}
    keyframes = [FormulaKeyframe.of(one, is_param=False) for one in table.values() if isinstance(one, Formula)]
    return (
        *keyframes,
        *(FormulaKeyframe.of(one, is_param=True) for one in values.values() if isinstance(one, Formula)),
    )


def read_lists(
    own: Content, params: Params, formulas: tuple[Keyframe, ...], scope: Scope, origin: Origin
) -> dict[str, tuple[Any, ...]]:
    """The pointer, tap, message and keyframe lists in time order, merged with the lists of a timeline file."""
    can_move = isinstance(own, LayerSettings)
    lists = {name: getattr(own, name) for name in Timeline.model_fields}
    written = tuple(key for key in own.keyframe if not isinstance(key, FormulaKeyframe))
    lists["keyframe"] = _checked_keyframes(params, written, replace(origin, overridden=()), can_move)
    if file := own.timeline:
        script = _read_timeline(file, own.trace_size, type(params), scope)
        for name in script.model_fields_set:
            entries = getattr(script, name)
            if name == "keyframe":
                entries = _checked_keyframes(params, entries, Origin(file), can_move)
            # A timeline file that is given as a flag replaces the preset's lists instead of adding to them.
            lists[name] = entries if "timeline" in origin.overridden else lists[name] + entries
    lists["keyframe"] = formulas + lists["keyframe"]
    return {name: tuple(sorted(entries, key=lambda entry: entry.at)) for name, entries in lists.items()}


def _read_timeline(file: Path, trace_size: Size | None, kind: type[Params], scope: Scope) -> Timeline:
    if file.suffix.lower() in TRACE_SUFFIXES:
        return Timeline(pointer=read_trace(file, trace_size))
    table = scope.fill_keyframes(scope.fill(read_table(file), Timeline, Origin(file)), kind, Origin(file))
    script = validate(Timeline, table, Origin(file))
    if not script.model_fields_set:
        raise InputError(f"{file}: is empty. A timeline holds the lists {', '.join(Timeline.model_fields)}")
    return script


def _checked_keyframes(
    params: Params, keyframes: tuple[Keyframe, ...], origin: Origin, can_move: bool
) -> tuple[Keyframe, ...]:
    kind = type(params)
    checked = []
    for index, keyframe in enumerate(keyframes):
        if keyframe.pose and not can_move:
            place = origin.name(("keyframe", index), (next(iter(keyframe.pose)),))
            raise InputError(
                f"{place}: moves a layer, but this is the whole scene. Put an effect's parameter under params"
            )
        within = ("keyframe", index, "params")
        reached = validate(kind, given_values(params) | at_start(keyframe.params), origin, within)
        for name in keyframe.params:
            if not use_of(kind.model_fields[name]).keyframes:
                raise InputError(f"{origin.name(within, (name,))}: cannot change over time. Set it under [params]")
        values = {name: with_formulas_of(given, getattr(reached, name)) for name, given in keyframe.params.items()}
        checked.append(keyframe.model_copy(update={"params": values}))
    return tuple(checked)
