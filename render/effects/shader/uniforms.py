"""The `uniform` table and its keyframes, held to what the shader declares."""

from collections.abc import Iterator, Mapping

from ...errors import InputError, suggestion
from ...scene.layer import Layer
from .controls import Control
from .hosts import plan_of
from .params import ShaderParams, Value
from .plan import Plan


def describe_uniforms(params: ShaderParams) -> list[Control]:
    """What the `uniform` table can set, in the file's order, less what the host supplies. It needs no GL."""
    plan = plan_of(params)
    by_name = {control.name: control for control in plan.controls}
    return [control for name, control in by_name.items() if name not in plan.supplied]


def check_uniforms(layer: Layer, plan: Plan) -> Iterator[str]:
    """Yields notices."""
    names = {control.name for control in plan.controls}
    given = [entry for table in uniform_tables(layer) for entry in table.items()]
    for name, value in given:
        if name not in names:
            choices = sorted(names - plan.supplied.keys())
            hint = suggestion(name, choices) if choices else f"Declare it, as in `uniform float {name};`"
            raise InputError(f"uniform {name}: {plan.path} has no such uniform. {hint}")
        for control in plan.controls:
            if control.name == name:
                control.check(value)
    told = {name for name, _ in given}
    for control in plan.controls:
        if control.is_unset and control.name not in told:
            told.add(control.name)
            yield f"{control.where}: {control.name} is 0. Set it with --uniform {control.name}=VALUE"


def uniform_tables(layer: Layer) -> list[Mapping[str, Value]]:
    """The values at the start, and those of each keyframe."""
    later = ({name: value} for name, signal in layer.signals.entries("uniform").items() for value in signal.values)
    return [layer.params_of(ShaderParams).uniform, *later]


def with_defaults(plan: Plan, given: Mapping[str, Value]) -> dict[str, Value]:
    """The user's values, and the defaults that a header or a comment gives."""
    values = dict(plan.defaults)
    for control in plan.controls:
        if control.name in given:
            values[control.name] = control.resolved(given[control.name])
    return values
