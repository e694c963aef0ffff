"""The values of the `uniform` parameter over time, and their validation against the shader's declarations."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...errors import InputError, suggestion
from ...scene.color import Color
from ...scene.formula import Formula
from ...scene.layer import Layer
from ...scene.signal import Signal
from .hosts import plan_of
from .params import ShaderParams, Value
from .plan import Plan
from .uniform_spec import UniformSpec


def describe_uniforms(params: ShaderParams) -> list[UniformSpec]:
    """The uniforms that the user can set, in the file's order and without the host's built-in ones. It needs no GL."""
    plan = plan_of(params)
    by_name = {uniform.name: uniform for uniform in plan.uniforms}
    return [uniform for name, uniform in by_name.items() if name not in plan.built_ins]


def uniform_signals(layer: Layer, plan: Plan) -> dict[str, Signal]:
    """The signal of each uniform that the user set. One that is only keyframed starts from the shader's default."""
    signals = layer.signals.entries("uniform")
    given = layer.params_of(ShaderParams).uniform
    for uniform in plan.uniforms:
        signal = signals.get(uniform.name)
        if not signal or not signal.breakpoints or uniform.name in given or uniform.name in plan.built_ins:
            continue
        if (start := uniform.initial_value) is not None:
            # A colour eases only from another colour.
            if isinstance(signal.initial, Color) and isinstance(start, tuple) and len(start) in (3, 4):
                start = Color(*start)
            signals[uniform.name] = replace(signal, initial=start)
    return signals


def values_over_time(layer: Layer) -> Iterator[tuple[str, Value]]:
    """Every value that the user gave a uniform, at the start or in a keyframe, with its name. A formula gives its first."""
    for name, signal in layer.signals.entries("uniform").items():
        for value in (signal.initial, *(key.value for key in signal.keys)):
            yield name, value.at(0.0) if isinstance(value, Formula) else value


def check_uniforms(layer: Layer, plan: Plan) -> Iterator[str]:
    """Raises `InputError` for an unknown name or an unsuitable value. Yields a notice for each uniform left at 0."""
    names = {uniform.name for uniform in plan.uniforms}
    for name, value in values_over_time(layer):
        if name not in names:
            choices = sorted(names - plan.built_ins.keys())
            hint = suggestion(name, choices) if choices else f"Declare it, as in `uniform float {name};`"
            raise InputError(f"uniform {name}: {plan.path} has no such uniform. {hint}")
        for uniform in plan.uniforms:
            if uniform.name == name:
                uniform.check(value)
    skipped = set(layer.signals.entries("uniform"))
    for uniform in plan.uniforms:
        if uniform.is_unset and uniform.name not in skipped:
            skipped.add(uniform.name)
            yield f"{uniform.where}: {uniform.name} is 0. Set it with --uniform {uniform.name}=VALUE"


def resolved_values(plan: Plan, given: Mapping[str, Value]) -> dict[str, Value]:
    """The plan's defaults, overridden by the `given` values, with the label of a choice replaced by its number."""
    values = dict(plan.defaults)
    for uniform in plan.uniforms:
        if uniform.name in given:
            values[uniform.name] = uniform.resolved(given[uniform.name])
    return values
