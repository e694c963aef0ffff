"""Builds one validated scene from a preset, its nested presets and timeline files, and the user's flags."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ..errors import InputError, suggestion
from .clock import exact
from .duration import DEFAULT_SECONDS, MeasureAtRate, natural_seconds
from .entrance import STAGGERED
from .fields import FILM, Params, files_in
from .files import read_table
from .film import (
    MAX_DEPTH,
    MAX_LAYERS,
    PLAIN_TRANSITIONS,
    Content,
    EffectTransition,
    LayerSettings,
    Role,
    keys_not_for,
    own_keys,
    shot_spans,
)
from .formula import at_start
from .paths import real
from .presets import find_preset
from .problems import Origin, validate
from .reading import EffectCatalog, formula_keyframes, read_lists, read_params
from .scene import Preset, Scene, given_values, refuse_unknown_settings
from .template import Data, is_empty
from .timeline import Message
from .variables import VARS, Scope, Usage, needs_content, refuse_unknown_variables, variable_names

# The keys that content inherits from the preset that it starts from: the picture and the sound, but not the output.
INHERITED = {"effect", "shot", "layer", "pointer", "tap", "message", "keyframe", "sound"}
INHERITED |= {"start", "speed", "seed", "ghost", "cursor", "dots", "transparent", "reduced_motion"}


@dataclass
class SceneBuilder:
    """Builds one scene. The limits on layers and depth apply across all the presets that the scene includes."""

    effects: EffectCatalog
    measure: MeasureAtRate
    _open: list[Path] = field(default_factory=list)  # the presets that are being read, outermost first
    _included: list[Path] = field(default_factory=list)
    _usage: Usage = field(default_factory=Usage)
    _layer_count: int = 0
    _fps: Fraction = Fraction(0)  # of the outermost preset

    def scene(self, table: Mapping[str, Any], overrides: Mapping[str, Any], origin: Origin) -> Scene:
        """Builds the scene of `table`, a preset as read from `origin.file`.

        `overrides` holds options, parameters and `vars`.
        """
        scope, overrides = Scope(self._usage), dict(overrides)
        if isinstance(nested := overrides.get("params"), Mapping):
            overrides = {**nested, **{key: value for key, value in overrides.items() if key != "params"}}
        if (variables := overrides.pop(VARS, None)) is not None:
            scope = scope.extended(variables, Origin(overridden=[VARS]))
            if origin.file:
                scope = replace(scope, fills_text=False)  # only the preset's own `vars` make its text a template
                refuse_unknown_variables(variables, variable_names(table, origin), origin.as_flags)
        return self._scene(table, overrides, scope, origin, 0)

    def _scene(
        self, table: Mapping[str, Any], overrides: Mapping[str, Any], scope: Scope, origin: Origin, depth: int
    ) -> Scene:
        scope = scope.for_preset(table, origin)
        # Text that overrides a preset file's is data, as a cell is.
        flag_scope = replace(scope, fills_text=scope.fills_text and not origin.file)
        table = scope.fill(table, Preset, origin, moves=False)
        if origin.file:
            origin = replace(origin, preset_side=_own_short_side(table))
        flag_origin = replace(origin, overridden=overrides.keys())
        overrides = flag_scope.fill(overrides, Preset, flag_origin, moves=False)
        options = {key: value for key, value in overrides.items() if key in Preset.model_fields}
        flagged_params = {key: value for key, value in overrides.items() if key not in options}
        if not self._fps:
            stated = {key: value for key, value in {**table, **options}.items() if key == "fps"}
            self._fps = validate(Preset, stated, flag_origin).fps
        if origin.file:
            self._open.append(real(origin.file))
        base = self._base({**table, **options}, scope, origin, depth)
        inherited = _inherited(base, with_length=True)
        effect = self.effects.name_in(inherited | table | options, origin)
        kind = self.effects.kind_of(effect)
        _refuse_misplaced_keys(Preset, kind, table, origin)
        from_file = inherited | _with_params_filled(table, kind, scope, origin)
        origin = flag_origin
        options = flag_scope.fill_keyframes(options, kind, origin)
        flagged_params = flag_scope.fill(flagged_params, kind, origin)
        refuse_unknown_settings(kind, [*overrides, *table], origin)
        preset = validate(Preset, self._with_children(from_file | options, scope, origin, depth), origin)
        if preset.matrix:
            raise InputError(
                f"{origin.name((), ('matrix',))}: makes several scenes. Render it with `lightrender batch`"
            )
        params = read_params(kind, [*_param_sources(base, preset, origin), (flagged_params, origin)])
        formulas = formula_keyframes(inherited.get("keyframe", ()), {}, [preset.params, flagged_params])
        if origin.file:
            self._open.pop()

        fields = given_values(preset)
        fields |= read_lists(preset, params, formulas, scope, origin)
        fields |= {"effect": effect, "params": params, "preset_file": origin.file}
        if scope.values or VARS in table:
            fields[VARS] = scope.values
        if included := [*self._included, *self._usage.files]:
            fields["included"] = tuple(dict.fromkeys(included))
        if preset.seconds and (preset.children or preset.sound):
            fields["film_end"] = _end_in_file(from_file, origin)
        return Scene.create(fields, self.measure, origin)

    def effect_of(self, table: Mapping[str, Any], origin: Origin) -> str:
        """The name of a table's effect. Its other values are not read, because they may need variables that are set later."""
        scope = Scope(self._usage)
        for _ in range(2 * MAX_DEPTH):
            scope = scope.for_preset(table, origin)
            choice = scope.fill({key: table[key] for key in ("effect", "preset") if key in table}, Preset, origin)
            if "effect" in choice or choice.get("preset") is None:
                return self.effects.name_in({**table, **choice}, origin)
            with _errors_in_base(origin):
                path = _base_path(choice["preset"], origin)
                table = read_table(path)
            origin = Origin(path)
        return FILM  # building the scene reports the cycle

    def _with_children(self, table: dict[str, Any], scope: Scope, origin: Origin, depth: int) -> dict[str, Any]:
        """Returns the table with its shots, layers and mask validated."""
        table = dict(table)
        roles: tuple[Role, ...] = ("shot", "layer")
        for role in roles:
            if isinstance(children := table.get(role), list | tuple):
                table[role] = [
                    self._child(role, child, scope, origin.inside(f"{role} {number}"), depth + 1)
                    for number, child in enumerate(children, 1)
                ]
            elif role in table:
                raise InputError(f"{origin.name((), (role,))}: must be a list: in TOML, write its header as [[{role}]]")
        if table.get("mask") is not None and origin.entry:
            table["mask"] = self._child("mask", table["mask"], scope, origin.inside("mask"), depth + 1)
        if "shot" in table:
            table["shot"] = self._with_lengths(table["shot"], origin)
            _check_transitions(table["shot"], origin)
        return table

    def _child(self, role: Role, table: Any, scope: Scope, origin: Origin, depth: int) -> LayerSettings:
        if isinstance(table, LayerSettings):  # from a nested preset, so it is already validated and counted
            return table
        if not isinstance(table, Mapping):
            raise InputError(f"{origin.name((), ())}: must be a table, not {table!r:.60}")
        self._count_layer(origin, depth)
        scope = scope.for_layer(table, origin)
        table = scope.fill(table, LayerSettings, origin)
        base = self._base(table, scope, origin, depth)
        inherited = _inherited(base, with_length=role == "shot")
        if base and base.loop:
            inherited["loop_seconds"] = base.clock.span
        effect = self.effects.name_in(inherited | table, origin)
        kind = self.effects.kind_of(effect)
        _refuse_misplaced_keys(LayerSettings, kind, table, origin)
        _refuse_keys_of_other_roles(role, table, origin)
        table = _with_params_filled(table, kind, scope, origin)
        table.pop(VARS, None)
        if _lacks_content(table, kind):
            return LayerSettings.model_construct(params=Params.model_construct(), hidden=True)
        merged = inherited | {key: value if key == "params" else at_start(value) for key, value in table.items()}
        child = validate(LayerSettings, self._with_children(merged, scope, origin, depth), origin)
        params = read_params(kind, _param_sources(base, child, origin))
        formulas = formula_keyframes(inherited.get("keyframe", ()), table, [child.params])
        for key in ("enter", "exit"):
            if getattr(child, key) in STAGGERED and not kind.staggers:
                raise InputError(f"{origin.name((), (key,))}: {getattr(child, key)} is only for the effect text")

        transition = self._transition(child, scope, origin)
        changes: dict[str, Any] = {"effect": effect, "params": params, "transition": transition}
        changes |= read_lists(child, params, formulas, scope, origin)
        if child.timeline:
            self._included.append(child.timeline)
            changes["timeline"] = None
        return child.model_copy(update=changes)

    def _count_layer(self, origin: Origin, depth: int) -> None:
        self._layer_count += 1
        if self._layer_count > MAX_LAYERS:
            raise InputError(f"{origin.name((), ())}: a film is limited to {MAX_LAYERS} shots and layers in all")
        if depth > MAX_DEPTH:
            raise InputError(f"{origin.name((), ())}: shots and layers may be nested only {MAX_DEPTH} deep")

    def _base(self, table: Mapping[str, Any], scope: Scope, origin: Origin, depth: int) -> Scene | None:
        """The scene of the preset that a table starts from, if it names one."""
        name = table.get("preset")
        if name is None:
            return None
        with _errors_in_base(origin):
            path = _base_path(name, origin)
            if real(path) in self._open:
                cycle = [*self._open[self._open.index(real(path)) :], path]
                raise InputError(f"{path.name} includes itself: {' > '.join(one.name for one in cycle)}")
            if len(self._open) > 2 * MAX_DEPTH:
                raise InputError(f"a chain of presets that start from one another is limited to {2 * MAX_DEPTH}")
            # A preset without `vars` keeps its text as typed, unless this table gives it some.
            base = self._scene(read_table(path), {}, replace(scope, fills_text=VARS in table), Origin(path), depth)
            if table.get("effect", base.effect) != base.effect:
                raise InputError(f"is of the effect {base.effect}, not {table['effect']}. Leave out effect")
        self._included += files_in(base)  # even those that the table overrides, so that no output overwrites them
        return base

    def _with_lengths(self, shots: Sequence[LayerSettings], origin: Origin) -> list[LayerSettings]:
        """Resolves the `seconds` of the visible shots. An automatic length always has room for the shot's transitions."""
        resolved = list(shots)
        visible = [index for index, shot in enumerate(shots) if not shot.hidden]
        for index, next_index in zip_longest(visible, visible[1:]):
            shot = shots[index]
            if shot.seconds is None:
                seconds = natural_seconds(shot, partial(self.measure, self._fps))
                if seconds is not None and seconds <= 0:
                    place = origin.inside(f"shot {index + 1}").name((), ("start",))
                    raise InputError(f"{place}: is after the end of its shots")
                overlaps = shot.overlap + (0 if next_index is None else shots[next_index].overlap)
                seconds = max(seconds or Fraction(DEFAULT_SECONDS), overlaps)
                resolved[index] = shot.model_copy(update={"seconds": float(seconds)})
        return resolved

    def _transition(self, shot: LayerSettings, scope: Scope, origin: Origin) -> str | EffectTransition:
        given, seconds = shot.transition, shot.transition_seconds
        if given in PLAIN_TRANSITIONS:
            return str(given)
        effects = self.effects.transitions()
        lights = [name for name, (kind, _) in effects.items() if kind == "light"]
        names = [*PLAIN_TRANSITIONS, *lights]
        place = origin.name((), ("transition",))
        if given in lights:
            given = {"effect": given}
        if isinstance(given, Mapping) and "effect" in given:
            name = given["effect"]
            if name not in lights:
                raise InputError(f"{place}.effect: {name!r:.60} is not a choice. {suggestion(str(name), lights)}")
            own = {key: value for key, value in given.items() if key != "effect"}
            own = scope.fill(own, self.effects.kind_of(name), origin, ("transition",), moves=False)
            kind, params_for = effects[name]
            table: Mapping[str, Any] = {**params_for(seconds), **own}
            # One message crosses the frame during the transition.
            messages: tuple[Message, ...] = (Message(at=0).model_copy(update={"duration": seconds}),)
        elif isinstance(given, str) and not Path(given).suffix:
            raise InputError(f"{place}: {given!r} is not a choice. {suggestion(given, names)}")
        elif isinstance(given, Mapping) and given.get("source") in names:
            raise InputError(f'{place}: {given["source"]} is built in. Write transition = "{given["source"]}"')
        else:
            name, kind = next((name, kind) for name, (kind, _) in effects.items() if kind == "mix")
            table, messages = given if isinstance(given, Mapping) else {"source": given}, ()
        params = validate(self.effects.kind_of(name), table, origin, ("transition",))
        settings = LayerSettings.model_construct(effect=name, params=params, message=messages, ghost=False)
        return EffectTransition(kind, settings)


def _base_path(name: Any, origin: Origin) -> Path:
    if not isinstance(name, str | Path):
        raise InputError(f"must be a file or a built-in preset's name, not {name!r:.60}")
    return find_preset(name, origin.file.parent if origin.file else Path())


@contextmanager
def _errors_in_base(origin: Origin) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{origin.name((), ('preset',))}: {error}") from None


def _with_params_filled(table: Mapping[str, Any], kind: type[Params], scope: Scope, origin: Origin) -> dict[str, Any]:
    """Fills in the expressions that could not be read before the effect was known."""
    filled = scope.fill_keyframes(table, kind, origin)
    if isinstance(filled.get("params"), dict):
        filled["params"] = scope.fill(filled["params"], kind, origin, ("params",))
    return filled


def _lacks_content(table: Mapping[str, Any], kind: type[Params]) -> bool:
    """Whether the text or the file that a layer would show is an empty variable."""
    params = table["params"] if isinstance(table.get("params"), dict) else {}
    return any(
        isinstance(params.get(name), Data) and is_empty(params[name]) and needs_content(declared)
        for name, declared in kind.model_fields.items()
    )


def _own_short_side(table: Mapping[str, Any]) -> int | None:
    """The short side of the size that the preset itself gives, whatever size the flags choose."""
    try:
        return min(validate(Preset, {key: table[key] for key in ("size", "dpi") if key in table}).size)
    except InputError:  # it is reported later, unless a flag overrides it
        return None


def _inherited(base: Scene | None, *, with_length: bool) -> dict[str, Any]:
    names = INHERITED | {"seconds"} if with_length else INHERITED
    return {name: value for name, value in given_values(base).items() if name in names} if base else {}


def _param_sources(base: Scene | None, content: Content, origin: Origin) -> list[tuple[Mapping[str, Any], Origin]]:
    if not isinstance(content.params, dict):
        raise InputError(f"{origin.name((), ('params',))}: must be a table")
    return [(given_values(base.params) if base else {}, origin), (content.params, origin)]


def _refuse_misplaced_keys(model: type[Content], kind: type[Params], table: Mapping[str, Any], origin: Origin) -> None:
    keys, parameters = model.model_fields.keys(), kind.model_fields.keys()
    for key in (table.keys() & parameters) - keys:
        raise InputError(f"{origin.name((), (key,))}: is a parameter of the effect. Move it under [params]")
    if isinstance(params := table.get("params"), dict):
        for key in (params.keys() & keys) - parameters:
            remedy = "Move it out of params" if origin.entry else "Move it above the first [table]"
            raise InputError(f"{origin.name((), ('params', key))}: is an option. {remedy}")


def _refuse_keys_of_other_roles(role: Role, table: Mapping[str, Any], origin: Origin) -> None:
    for key in table.keys() & keys_not_for(role):
        owner = "shot" if key in own_keys("shot") else "layer"
        raise InputError(f"{origin.name((), (key,))}: unknown key in a {role}. Only a {owner} has it")


def _check_transitions(shots: Sequence[LayerSettings], origin: Origin) -> None:
    """Refuses a transition that is longer than its shot, or than the previous shot after its own transition."""
    available = None
    for number, shot, at, end in shot_spans(shots):
        problem = f"{origin.inside(f'shot {number}').name((), ('transition_seconds',))}: {shot.transition_seconds:g} s"
        if shot.overlap > end - at:
            raise InputError(f"{problem} is longer than its shot, {float(end - at):g} s")
        if available is not None and shot.overlap > available:
            raise InputError(f"{problem} is longer than the {float(available):g} s that the shot before has left")
        available = end - at - shot.overlap


def _end_in_file(table: Mapping[str, Any], origin: Origin) -> float | None:
    """The scene time at which the preset itself says that it ends, whatever part of it the flags choose."""
    stated = {name: table[name] for name in ("start", "seconds", "speed") if name in table}
    preset = validate(Preset, stated, Origin(origin.file))
    return float(exact(preset.start) + exact(preset.seconds) * exact(preset.speed)) if preset.seconds else None
