"""The conventions of the hosts whose shaders are plain fragment shaders: GLSL Sandbox, glslViewer and twigl."""

import re
from collections.abc import Collection

from ....errors import InputError
from ....gpu.source import Line, generated, text_of
from ..bindings import Binding
from ..glsl.dialect import UserSource, checked_symbols
from ..glsl.syntax import SymbolTable
from ..params import CHANNELS
from ..plan import BufferSpec, Pass
from .common import host_code, host_epilogue, pass_showing

BUILT_INS = {
    # GLSL Sandbox
    "time": "time",
    "resolution": "size",
    "mouse": "pointer_fraction",
    "surfaceSize": "surface_size",
    # glslViewer and glslCanvas
    "u_time": "time",
    "u_resolution": "size",
    "u_delta": "step_seconds",
    "u_frame": "step",
    "u_date": "date",
    "u_mouse": "pointer",
    **{f"u_tex{index}Resolution": f"channel_size_{index}" for index in CHANNELS},
}
SANDBOX_BACKBUFFER = "backbuffer"

VIEWER_BUFFER_MACROS = {"buffer": "BUFFER", "doubleBuffer": "DOUBLE_BUFFER"}
VIEWER_BUFFER_SAMPLER = re.compile(r"u_(buffer|doubleBuffer)(\d{1,2})")
MAX_VIEWER_BUFFERS = 32

TWIGL_BUILT_INS = {"r": "size", "m": "pointer_fraction", "t": "time", "f": "step", "s": "zero"}
TWIGL_BACKBUFFER = "b"
TWIGL_TYPES = {"r": "vec2", "m": "vec2", "t": "float", "f": "float", "s": "float", TWIGL_BACKBUFFER: "sampler2D"}
TWIGL_NOISES = {"snoise2D", "snoise3D", "snoise4D"}
READS_TWIGL_BACKBUFFER = re.compile(r"\btex\w+\s*\(\s*b\s*,")


def with_sandbox_surface(image: Pass) -> Pass:
    """Adds GLSL Sandbox's vertex shader, if the code reads the `surfacePosition` that it provides."""
    source = image.source
    if not any(varying.name == "surfacePosition" for varying in source.varyings):
        return image
    vertex = UserSource(host_code("sandbox.vert"), "sandbox.vert", "vertex")
    return image._replace(source=UserSource(source.lines, source.file, "fragment"), vertex=vertex)


def with_backbuffer(image: Pass, samplers: Collection[str]) -> list[Pass]:
    """The passes that let an unbound sampler with one of these names read the previous frame, in 8 bits as on the sites."""
    previous = Binding(SANDBOX_BACKBUFFER, filter="nearest")
    unbound = {name: previous for name in samplers if image.source.reads(name) and name not in image.bindings}
    if not unbound:
        return [image]
    buffer = image._replace(bindings={**image.bindings, **unbound}, target=BufferSpec(SANDBOX_BACKBUFFER, "f1"))
    return [buffer, pass_showing(SANDBOX_BACKBUFFER)]


def viewer_buffer_macros(source: UserSource) -> dict[str, str]:
    """In glslViewer, the sampler `u_buffer0` is drawn by the same file with `BUFFER_0` defined.

    Returns the macro for each such sampler, in drawing order.
    """
    matches = filter(None, map(VIEWER_BUFFER_SAMPLER.fullmatch, source.samplers))
    ordered = sorted(matches, key=lambda match: (match[1], int(match[2])))
    macros = {match[0]: f"{VIEWER_BUFFER_MACROS[match[1]]}_{match[2]}" for match in ordered}
    return {sampler: macro for sampler, macro in macros.items() if macro in source.symbols.words}


def with_viewer_buffers(image: Pass) -> list[Pass]:
    """A pass for each of the file's glslViewer buffers, followed by the image pass."""
    source = image.source
    macros = {name: macro for name, macro in viewer_buffer_macros(source).items() if name not in image.bindings}
    if len(macros) > MAX_VIEWER_BUFFERS:
        raise InputError(f"{source.file}: has {len(macros)} buffers; the limit is {MAX_VIEWER_BUFFERS}")
    image = image._replace(bindings={**image.bindings, **{name: Binding(name) for name in macros}})
    buffers = []
    for name, macro in macros.items():
        lines = [*generated([f"#define {macro}"]), *source.lines]
        buffers.append(image._replace(source=UserSource(lines, source.file, source.stage), target=BufferSpec(name)))
    return [*buffers, image]


def is_twigl(lines: list[Line]) -> bool:
    """Recognises twigl's styles: geek has one-letter uniforms, geeker leaves them undeclared, geekest has no main()."""
    if "mainImage" in text_of(lines):
        return False
    symbols = checked_symbols(tuple(lines))
    if "main" not in symbols.words:
        return bool(symbols.words & {"o", "gl_FragColor"})
    is_geek = any(uniform.name == "r" and uniform.type == "vec2" for uniform in symbols.globals("uniform"))
    return is_geek or any(_is_undeclared(name, symbols) for name in ("r", "t", "o"))


def with_twigl_code(lines: list[Line]) -> list[Line]:
    """Adds the declarations, helpers and main() that twigl puts around the user's code."""
    symbols = checked_symbols(tuple(lines))
    is_geekest = "main" not in symbols.words
    # In the geekest style, declarations that look global end up inside main().
    undeclared = symbols.words - (set() if is_geekest else symbols.global_names)
    if not READS_TWIGL_BACKBUFFER.search(symbols.text):
        undeclared.discard(TWIGL_BACKBUFFER)  # `b` is then the user's own variable, or a colour's blue
    head = generated(f"uniform {kind} {name};" for name, kind in TWIGL_TYPES.items() if name in undeclared)
    if "o" in undeclared and "gl_FragColor" not in symbols.words and not symbols.globals("out"):
        head += host_code("twigl_output.glsl")
    if not is_geekest:
        return [*head, *lines]
    if symbols.words & TWIGL_NOISES:
        head += host_code("twigl_noise.glsl")
    return [*head, *host_code("twigl_geekest.glsl"), *lines, *host_epilogue("twigl_end.glsl", lines)]


def _is_undeclared(name: str, symbols: SymbolTable) -> bool:
    declared = {*symbols.global_names, *symbols.macros, *(variable.name for variable in symbols.variables)}
    code = re.sub(r"(?m)^[ \t]*#.*", "", symbols.text)  # in a directive, the name may be a macro's parameter
    return name not in declared and bool(re.search(rf"(?<![\w.]){name}\b", code))
