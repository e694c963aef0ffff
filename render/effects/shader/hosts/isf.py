"""ISF: GLSL with a JSON header that declares its inputs and passes. The same code is drawn for every pass."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ....errors import InputError
from ....gpu.source import Line, generated, load, text_of
from ....scene.files import read_text
from ....scene.paths import is_readable_file, user_path
from ...kit.feed import BELOW
from ..bindings import CLEAR, SAMPLER_TYPES, Binding, Kind, StandIn, artwork_bindings
from ..glsl.dialect import UserSource
from ..params import CHANNELS, ShaderParams
from ..plan import BufferSpec, Pass, Plan
from . import shadertoy_media
from .common import bind_channels, host_code, pass_showing, transition_images, unread_channels
from .isf_header import HEADER, IsfHeader, IsfImage, IsfTarget

BUILT_INS = {
    "RENDERSIZE": "size",
    "TIME": "time",
    "TIMEDELTA": "since_last_step",
    "FRAMEINDEX": "step",
    "DATE": "calendar_date",
}
FILTER_INPUT = "inputImage"
TRANSITION_INPUTS = ("startImage", "endImage")
ISF_MARKERS = re.compile(r'"(ISFVSN|INPUTS)"|\b(RENDERSIZE|TIME|(isf|vv)_FragNormCoord|IMG_\w*PIXEL)\b')
ONLY_COMMENTS = re.compile(r"(?:\s|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
STAND_INS = {"picture": "photo", "cube": "sky", "wave": "music", "spectrum": "music"}
# Each macro is added if the file uses its name without defining it.
MACROS = {
    "isf_FragColor": "#define isf_FragColor gl_FragColor",  # the output, as newer hosts declare it
    # GLSL leaves a negative base undefined, and llvmpipe gives NaN. Files rely on the result that browsers give.
    "pow": "#define pow(base, power) pow(abs(base), power)",
}
IMAGE_MACROS = {"imgRect": "vec4(0.0, 0.0, 1.0, 1.0)", "imgSize": "IMG_SIZE({name})", "flip": "false"}


def recognises(path: Path, text: str) -> bool:
    """Whether a file is ISF. A header alone does not show that, because other programs' shaders also begin with JSON."""
    header = HEADER.search(text)
    if not header:
        return False
    has_isf_suffix = path.suffix.lower() in (".fs", ".isf")
    if header.start() == text.find("/*"):
        return has_isf_suffix or bool(ISF_MARKERS.search(text))
    return has_isf_suffix and bool(ONLY_COMMENTS.fullmatch(text, 0, header.start()))  # such as a licence


def plan(path: Path, params: ShaderParams, between_shots: bool) -> Plan:
    return _IsfPlanner(path, params).plan(between_shots)


class _IsfPlanner:
    def __init__(self, path: Path, params: ShaderParams) -> None:
        self._path = path
        self._params = params
        self._files: set[Path] = set()
        self._notices: list[str] = []
        self._fragment = load(path, self._files)
        self._code = text_of(self._fragment)
        self._header = IsfHeader(path, read_text(path))
        self._vertex_path = next(filter(is_readable_file, map(path.with_suffix, (".vs", ".vert"))), None)
        self._vertex = self._load_vertex_shader()
        self._targets = self._merged_targets()

    def plan(self, between_shots: bool) -> Plan:
        header = self._header
        built_ins = dict(BUILT_INS)
        ends = None
        pictures = {image.name for image in header.images if image.kind == "picture"}
        numbers = {uniform.name for uniform in header.uniforms if uniform.type == "float"}
        if pictures.issuperset(TRANSITION_INPUTS) and "progress" in numbers:
            ends = transition_images(self._path, self._params, between_shots)
            built_ins["progress"] = "progress"
        images = self._bind_images(ends) | {image.name: self._bind_imported(image) for image in header.imported}

        buffers: list[Pass] = []
        for index, target in enumerate(header.passes):
            if target:
                buffers.append(self._pass(index, images, buffers, self._buffer_spec(target.name)))
        last = header.passes[-1]
        image = (
            pass_showing(_buffer_name(last.name)) if last else self._pass(len(header.passes) - 1, images, buffers, None)
        )

        defaults = {uniform.name: uniform.default for uniform in header.uniforms if uniform.default is not None}
        defaults = {name: value for name, value in defaults.items() if name not in built_ins}
        return Plan(
            self._path,
            image,
            built_ins,
            defaults,
            buffers,
            transition_images=ends,
            files=self._files,
            notices=list(dict.fromkeys(self._notices)),
        )

    def _load_vertex_shader(self) -> list[Line] | None:
        if not self._vertex_path:
            return None
        included: set[Path] = set()
        lines = load(self._vertex_path, included)
        self._files |= included
        return lines

    def _merged_targets(self) -> dict[str, IsfTarget]:
        """The properties of each target. Several passes may draw into one target, and any of them may give its properties."""
        targets: dict[str, IsfTarget] = {}
        for target in filter(None, self._header.passes):
            earlier = targets.get(target.name, target)
            targets[target.name] = earlier._replace(
                is_persistent=earlier.is_persistent or target.is_persistent,
                is_float=earlier.is_float or target.is_float,
                sides=earlier.sides or target.sides,
            )
        return targets

    def _buffer_spec(self, name: str) -> BufferSpec:
        target = self._targets[name]
        return BufferSpec(_buffer_name(name), "f4" if target.is_float else "f1", target.sides)

    def _pass(self, index: int, images: dict[str, Binding], earlier: list[Pass], spec: BufferSpec | None) -> Pass:
        drawn = {buffer.target.name for buffer in earlier if buffer.target}
        bindings = dict(images)
        for name, target in self._targets.items():
            if target.is_persistent or _buffer_name(name) in drawn:
                bindings[name] = Binding(_buffer_name(name))
            elif re.search(rf"\bIMG_SIZE\s*\(\s*{name}\b|\b_{name}_imgSize\b", self._code):
                bindings[name] = Binding(CLEAR, sized_as=_buffer_name(name))
            else:
                bindings[name] = Binding(CLEAR)

        # PASSINDEX is not a uniform, so that the compiler can leave out the other passes' code.
        head = [*generated([f"int PASSINDEX = {index};"]), *host_code("isf.glsl")]
        # The inputs come after our code, because an input's name may hide a built-in function that our code calls.
        inputs = list(self._declarations())
        fragment_lines = [*head, *host_code("isf_fragment.glsl"), *inputs, *_with_macros(self._fragment)]
        if self._vertex is None:
            source = UserSource(fragment_lines, str(self._path))
            self._check_varyings(source)
            return Pass(source, bindings, self._header.uniforms, spec)
        vertex_lines = [*head, *host_code("isf_vertex.glsl"), *inputs, *_with_macros(self._vertex)]
        vertex = UserSource(vertex_lines, str(self._vertex_path), "vertex")
        return Pass(
            UserSource(fragment_lines, str(self._path), "fragment"), bindings, self._header.uniforms, spec, vertex
        )

    def _check_varyings(self, source: UserSource) -> None:
        """Refuses a file that was shared without its vertex shader, since its picture would be wrong.

        A single vec2 is taken for the texture coordinate, as in a plain shader, and gets only a notice.
        """
        declarations = Counter(variable.name for variable in source.symbols.globals())
        used = {
            varying.name: varying
            for varying in source.varyings
            if varying.name != "isf_FragNormCoord" and source.symbols.counts[varying.name] > declarations[varying.name]
        }
        if not used:
            return
        first, vertex_file = next(iter(used.values())), self._path.with_suffix(".vs").name
        message = f"{source.where(first.start)}: {first.name} comes from a vertex shader. Put {vertex_file} beside it"
        if len(used) > 1 or first.type != "vec2" or first.length is not None:
            raise InputError(message)
        self._notices.append(message)

    def _declarations(self) -> Iterator[Line]:
        """Declares the inputs and targets. Each declaration gets its line in the header, so errors point there."""
        header = self._header
        for uniform in header.uniforms:
            yield self._on_line(header.lines[uniform.name], f"uniform {uniform.type} {uniform.name};")
        images = [IsfImage(name, "picture", target.line) for name, target in self._targets.items()]
        for image in (*header.images, *header.imported, *images):
            yield self._on_line(image.line, f"uniform {SAMPLER_TYPES.get(image.kind, 'sampler2D')} {image.name};")
            # Some files use these internal names of the reference host instead of the IMG_ functions.
            for suffix, value in IMAGE_MACROS.items():
                yield self._on_line(image.line, f"#define _{image.name}_{suffix} {value.format(name=image.name)}")

    def _on_line(self, number: int, code: str) -> Line:
        written = next(line for line in self._fragment if line.number == number and line.file == str(self._path))
        return written._replace(code=code)

    def _bind_images(self, ends: tuple[Binding, Binding] | None) -> dict[str, Binding]:
        params = self._params
        bindings = dict(zip(TRANSITION_INPUTS, ends, strict=True)) if ends else {}
        first = len(bindings)
        inputs = {image.name: image for image in self._header.images if image.name not in bindings}
        kinds: dict[str, Kind] = {name: image.kind for name, image in inputs.items()}
        artwork = artwork_bindings(params)
        if artwork and FILTER_INPUT in bind_channels(params, kinds, first):
            del kinds[FILTER_INPUT]  # the artwork fills this input, so the channels are meant for the others
        bindings |= bind_channels(params, kinds, first)
        self._notices += unread_channels(self._path, params, first + len(kinds))

        unused = [item for item in artwork if not any(item.source == bound.source for bound in bindings.values())]
        channel_of = dict(zip(kinds, CHANNELS[first:], strict=False))
        for name in sorted(inputs, key=lambda name: name != FILTER_INPUT):
            if name in bindings:
                bindings[name] = bindings[name]._replace(fitted=name == FILTER_INPUT)
            elif unused and inputs[name].kind == "picture":
                bindings[name] = unused.pop(0)
            elif name == FILTER_INPUT:
                bindings[name] = Binding(BELOW)
            else:
                bindings[name] = self._bind_missing(inputs[name], channel_of.get(name))
            bindings[name] = bindings[name]._replace(columns=inputs[name].columns)
        return bindings

    def _bind_missing(self, image: IsfImage, channel: int | None) -> Binding:
        where = f"{self._path}:{image.line}"
        if self._params.stand_ins:
            # Files converted from Shadertoy import its media under the site's names.
            known = shadertoy_media.stand_in_by_name(image.files[0], image.kind) if image.files else None
            stand_in = known or StandIn(STAND_INS[image.kind])
            self._notices.append(f"{where}: generated {stand_in.look} stands in for {image.name}")
            return Binding(stand_in, image.kind, flip=image.kind != "cube")
        offer = "--stand-ins" if channel is None else f"--channel{channel} FILE, or --stand-ins"
        self._notices.append(f"{where}: {image.name} is empty. Fill it with {offer}")
        if image.kind in ("wave", "spectrum"):
            return Binding(StandIn("silence"), image.kind)
        return Binding(CLEAR, image.kind)

    def _bind_imported(self, image: IsfImage) -> Binding:
        where = f"{self._path}:{image.line}"
        try:
            files = [self._path.parent / user_path(name) for name in image.files]
            missing = [name for name, file in zip(image.files, files, strict=True) if not is_readable_file(file)]
        except InputError as error:
            raise InputError(f"{where}: cannot import {error}") from None
        if not missing:
            return Binding(files[0], image.kind, flip=image.kind != "cube", other_faces=tuple(files[1:]))
        if self._params.stand_ins:
            return self._bind_missing(image, None)
        raise InputError(f"{where}: cannot import {missing[0]!r}: no such file. Put it there, or give --stand-ins")


def _with_macros(lines: list[Line]) -> list[Line]:
    code = text_of(lines)
    defined = set(re.findall(r"\b(?:float|vec[234]|define)\s+(\w+)", code))
    return generated([macro for name, macro in MACROS.items() if name in code and name not in defined]) + lines


def _buffer_name(target: str) -> str:
    """The name of a target's buffer. It has a prefix, so that it cannot clash with a source such as `image` or `below`."""
    return f"target {target}"
