"""Controls for the uniforms that a shader declares."""

from collections.abc import Iterator
from typing import Any

from ..effects.shader.params import ShaderParams, Value
from ..effects.shader.uniform_spec import UniformSpec
from ..effects.shader.uniforms import describe_uniforms
from ..scene.color import Color
from .controls import Control, basic_control, plain, useful_range
from .outline import LayerOutline

UNBOUNDED = 1e6


def uniform_controls(outline: LayerOutline) -> Iterator[dict[str, Any]]:
    for one in outline.entries:
        if isinstance(params := one.content.params, ShaderParams):
            uniforms = describe_uniforms(params)
            yield {"path": one.path, "controls": [_control(own, params.uniform.get(own.name)) for own in uniforms]}


def _control(uniform: UniformSpec, given: Value | None) -> Control:
    default = uniform.default
    help = uniform.label or f"The shader's own {uniform.type}."
    control = basic_control(uniform.name, help, default) | {"keyframes": True, "group": "Uniforms"}
    if uniform.rows != 1 or isinstance(given or default, str):
        return control
    if uniform.choices:
        return control | {"kind": "choice", "choices": [*uniform.choices.values()], "labels": [*uniform.choices]}
    if uniform.type == "bool":
        return control | {"kind": "switch", "default": bool(default)}
    if isinstance(given, Color) or (uniform.is_color and given is None):
        is_plain = isinstance(default, tuple) and all(0 <= channel <= 1 for channel in default)
        return control | {"kind": "color", "default": Color(*default).hex if is_plain else None}  # type: ignore[misc]
    if uniform.type.startswith("mat") or uniform.type.startswith("bvec"):
        return control
    control |= {"whole": uniform.type[0] in "iu", "useful": _span(uniform, given)}
    if uniform.width == 1:
        return control | {"kind": "number", "default": plain(default or 0)}
    return control | {"kind": "vector", "default": plain(default) or [0] * uniform.width}


def _span(uniform: UniformSpec, given: Value | None) -> tuple[float, float]:
    """The slider's range. If the shader gives none, it is estimated from the value."""
    if uniform.minimum and uniform.maximum:
        return min(uniform.minimum), max(uniform.maximum)
    value = uniform.default or given or 0
    numbers = [float(one) for one in (value if isinstance(value, tuple) else [value])]
    largest = max(map(abs, numbers))
    if not largest:
        return (0, 10) if uniform.type[0] in "iu" else (0, 1)
    if uniform.width > 1 and largest <= 1 and min(numbers) >= 0:
        return 0, 1
    return useful_range(largest, 0 if min(numbers) >= 0 else -UNBOUNDED, UNBOUNDED)
