"""gl-transitions: each file defines `vec4 transition(vec2 uv)`, and gives its uniforms' defaults in comments."""

import re
from pathlib import Path

from ....errors import InputError
from ....gpu.source import Line, load, without_comments
from ..bindings import Binding, Kind, StandIn
from ..glsl.dialect import UserSource
from ..params import ShaderParams
from ..plan import Pass, Plan
from ..uniform_spec import UniformSpec, declared_uniforms, parse_literal
from .common import bind_channels, host_code, host_epilogue, transition_images, unread_channels

BUILT_INS = {"progress": "progress", "ratio": "aspect"}
PICTURES = ("transition_from", "transition_to")
# `// = 0.2` or `/* = vec2(0.5) */`, possibly followed by more comment text.
DEFAULT = r"/[/*]\s*=\s*(\w+\s*\([^()]*\)|[-+.\w]*)"


def recognises(text: str) -> bool:
    code = without_comments(text)
    defines_transition = re.search(r"\bvec4\s+transition\s*\(", code)
    return bool(defines_transition) and not re.search(r"\b(void|define)\s+main(Image)?\b", code)


def plan(path: Path, params: ShaderParams, between_shots: bool) -> Plan:
    files: set[Path] = set()
    lines = load(path, files)
    source = UserSource(
        [*host_code("transition.glsl"), *lines, *host_epilogue("transition_main.glsl", lines)], str(path)
    )
    lines_by_location = {f"{line.file}:{line.number}": line for line in lines}
    uniforms = [
        _with_default(uniform, lines_by_location.get(uniform.where)) for uniform in declared_uniforms(source, BUILT_INS)
    ]

    ends = transition_images(path, params, between_shots)
    bindings = dict(zip(PICTURES, ends, strict=True))
    textures: dict[str, Kind] = {name: "picture" for name in source.samplers if name not in PICTURES}
    bindings |= bind_channels(params, textures, first=len(PICTURES))
    notices = unread_channels(path, params, len(PICTURES) + len(textures))
    for index, name in enumerate(textures, len(PICTURES)):
        if name not in bindings:
            # Such textures control when or where pixels move, so a black one would turn the transition into a cut.
            bindings[name] = Binding(StandIn("clouds"))
            notices.append(f"{path}: generated clouds stand in for {name}. Give a picture as channel{index}")

    defaults = {uniform.name: uniform.default for uniform in uniforms if uniform.default is not None}
    image = Pass(source, bindings, uniforms)
    return Plan(
        path, image, BUILT_INS, defaults, transition_images=ends, premultiplied=True, files=files, notices=notices
    )


def _with_default(uniform: UniformSpec, line: Line | None) -> UniformSpec:
    """Reads a uniform's default from a comment: one right after its name, or one after the semicolon for all the names."""
    if line is None:
        return uniform
    after_name = re.search(rf"\b{uniform.name}\s*{DEFAULT}", line.written)
    comment = after_name or re.search(rf"\b{uniform.name}\b[^;]*;\s*{DEFAULT}", line.written)
    if not comment:
        return uniform
    default = parse_literal(comment[1], uniform)
    if default is None:
        raise InputError(f"{uniform.where}: the default of {uniform.name} is not a {uniform.type}: {comment[1]!r:.60}")
    return uniform._replace(default=default, is_unset=False)
