"""The variables that follow the pointer: Shadertoy's iMouse, u_mouse, and the uniforms set to `pointer` or `taps`.

A tiny pass computes their values from the input texture, and the translated shader reads its result.
"""

from ...gpu.target import Target
from ...gpu.workspace import Workspace
from ...scene.ghost import Ghost
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.input_history import CLICK_SECONDS, HistorySpec, kept_history
from .glsl.dialect import PLACEHOLDER
from .params import POINTER, TAPS, ShaderParams
from .plan import Pass, Plan
from .uniforms import resolved_values, values_over_time

# GLSL for the texels of shaders/shader/mouse.frag, and for the built-in quantities that they hold.
MOUSE, POSITION, TAP = (f"{PLACEHOLDER}mouse_texel({column})" for column in range(3))
QUANTITIES = {
    "mouse": MOUSE,
    "pointer": f"vec4({POSITION}.xy, 0, 0)",
    "pointer_fraction": f"vec4({POSITION}.zw, 0, 0)",
}
QUIET_SECONDS = 1.25  # after the pointer's last event, these values no longer change, even at one step a second


def followed_inputs(plan: Plan, shader_pass: Pass, layer: Layer) -> dict[str, str]:
    """For each variable of the pass that follows the pointer at some time, the GLSL expression of its value."""
    followed = {name: QUANTITIES[quantity] for name, quantity in plan.built_ins.items() if quantity in QUANTITIES}
    values = [resolved_values(plan, given) for given in ({}, *({name: one} for name, one in values_over_time(layer)))]
    for uniform in shader_pass.uniforms:
        own = [one.get(uniform.name) for one in values]
        if TAPS in own:
            followed[uniform.name] = f"{TAP}.x"
        elif POINTER in own and uniform.minimum and uniform.maximum:
            low, high = (f"vec2({', '.join(map(str, end))})" for end in (uniform.minimum, uniform.maximum))
            followed[uniform.name] = f"{low} + {POSITION}.zw * ({high} - {low})"
        elif POINTER in own:
            followed[uniform.name] = f"{POSITION}.xy"
    return {name: code for name, code in followed.items() if any(source.reads(name) for source in shader_pass.sources)}


def is_ever_pressed(layer: Layer) -> bool:
    return bool(len(layer.input.holds) or layer.input.taps)


def draw_mouse(workspace: Workspace, layer: Layer, time: float, *, is_stepped: bool) -> Target:
    """Computes the pointer's values. A feedback pass sees a tap for one step, and other passes for the length of a click."""
    params = layer.params_of(ShaderParams)
    workspace = workspace.part("mouse")
    history = kept_history(workspace, layer, HistorySpec(Ghost(), memory_seconds=QUIET_SECONDS, presses=True))
    state = workspace.scratch("state", Size(3, 1), dtype="u4")
    workspace.gpu.program("shader/mouse.frag").draw(
        state,
        input_history=history.at(time),
        output_size=layer.size,
        step_seconds=1 / params.step_rate,
        tap_seconds=1 / params.step_rate if is_stepped else CLICK_SECONDS,
        hover=params.hover,
    )
    return state
