"""A host is a site or program that shaders are written for. Each module here turns one host's files into a `Plan`."""

from pathlib import Path

from ....gpu.source import check_length, shader_folder
from ....scene.files import read_text
from ..bindings import check_artwork
from ..params import ShaderParams
from ..plan import Plan
from . import gl_transitions, isf, shadertoy


def plan_of(params: ShaderParams, *, between_shots: bool = False) -> Plan:
    """Detects the shader's format and reads it. With `between_shots`, a transition gets its pictures from two shots."""
    path = params.source
    if not isinstance(path, Path):
        path = shader_folder() / "shader" / "examples" / f"{path}.frag"
    text = "" if shadertoy.is_export(path) else read_text(path)
    check_length(str(path), len(text), text.count("\n"))
    if isf.recognises(path, text):
        plan = isf.plan(path, params, between_shots)
    elif gl_transitions.recognises(text):
        plan = gl_transitions.plan(path, params, between_shots)
    else:
        plan = shadertoy.plan(path, params)
    for binding in plan.bindings:
        check_artwork(binding, params)
    return plan
