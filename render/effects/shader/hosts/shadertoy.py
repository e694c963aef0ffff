"""Plans Shadertoy's passes and channels, from an export or from separate files.

Plain fragment shaders can have buffers and channels too, so they are also planned here.
"""

import re
from pathlib import Path

from ....errors import InputError
from ....gpu.source import Line, expand, generated, load, text_of
from ..bindings import CLEAR, SAMPLER_KINDS, SAMPLER_TYPES, Binding, Kind, StandIn, artwork_bindings, bind
from ..glsl.dialect import UserSource
from ..params import BUFFERS, CHANNELS, CUBE_BUFFER, KEYBOARD, ChannelParams, PassParams, ShaderParams
from ..plan import BufferSpec, Pass, Plan
from ..uniform_spec import declared_uniforms
from . import plain, shadertoy_media
from .common import host_epilogue
from .shadertoy_export import COMMON, IMAGE, SOUND, ExportInput, ShadertoyExport, read_export

BUILT_INS = {
    "iResolution": "size",
    "iTime": "time",
    "iGlobalTime": "time",
    "iTimeDelta": "step_seconds",
    "iFrame": "step",
    "iFrameRate": "step_rate",
    "iSampleRate": "sample_rate",
    "iDate": "date",
    "iMouse": "mouse",
    "iChannelTime": "channel_times",
    "iChannelResolution": "channel_sizes",
    # Used by our own main() for a Cubemap or Sound pass.
    "cubemap_face_axes": "face_axes",
    "sound_first_sample": "first_sample",
    "sound_row_length": "size",
}
CUBE_SIDE = 1024
BUFFER_SPECS = {name: BufferSpec(name) for name in BUFFERS} | {
    CUBE_BUFFER: BufferSpec(CUBE_BUFFER, "f2", cube_side=CUBE_SIDE)
}
NUMBERED_SAMPLER = re.compile(r"(?:iChannel|u_tex)([0-3])")
STAND_INS = {"picture": StandIn("photo"), "cube": StandIn("sky", 256), "volume": StandIn("colour noise", 32)}


def is_export(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def plan(path: Path, params: ShaderParams) -> Plan:
    return _ShadertoyPlanner(path, params).plan()


class _ShadertoyPlanner:
    def __init__(self, path: Path, params: ShaderParams) -> None:
        self._path = path
        self._params = params
        self._export = read_export(path) if is_export(path) else ShadertoyExport({}, {})
        self._built_ins = BUILT_INS | plain.BUILT_INS
        self._backbuffer_samplers = [plain.SANDBOX_BACKBUFFER]
        self._files: set[Path] = set()
        self._notices: list[str] = []

    def plan(self) -> Plan:
        buffers = [self._pass(name) for name in BUFFER_SPECS if self._has_code(name)]
        sound = self._sound() if self._has_code(SOUND) and not self._params.mute else None
        *viewer_buffers, image = plain.with_viewer_buffers(plain.with_sandbox_surface(self._pass(IMAGE)))
        *backbuffer, image = plain.with_backbuffer(image, self._backbuffer_samplers)
        buffers += [*viewer_buffers, *backbuffer]

        plan = Plan(self._path, image, self._built_ins, buffers=buffers, sound=sound, files=self._files)
        self._check_channels(plan)
        plan.notices = list(dict.fromkeys(self._notices))
        return plan

    def _sound(self) -> Pass | None:
        """Plans the Sound pass. An unreadable one in an export is left out, but one given as a file is an error."""
        try:
            return self._pass(SOUND)
        except InputError as error:
            if self._params.sound_pass:
                raise
            self._notices.append(f"the Sound pass is left out: {error}")
            return None

    def _settings(self, name: str) -> PassParams | None:
        return None if name in (IMAGE, COMMON) else getattr(self._params, name.replace("-", "_"))

    def _file(self, name: str) -> Path | None:
        if name == COMMON:
            return self._params.common
        if name == IMAGE:
            return None if self._export.passes else self._path
        settings = self._settings(name)
        return settings.source if settings else None

    def _has_code(self, name: str) -> bool:
        return bool(self._file(name)) or name in self._export.passes

    def _label(self, name: str) -> str:
        return str(self._file(name) or f"{self._path} ({name.replace('-', ' ').title()})")

    def _lines(self, name: str, included: set[Path]) -> list[Line]:
        if file := self._file(name):
            return load(file, included)
        if name not in self._export.passes:
            return []
        code = self._export.passes[name].code.removeprefix("\N{BYTE ORDER MARK}")
        return expand(re.sub(r"\r\n?", "\n", code), self._label(name), self._path.parent, included)

    def _source(self, name: str) -> UserSource:
        included: set[Path] = set()
        lines = self._lines(COMMON, included) + self._lines(name, included)
        self._files |= included
        if name == CUBE_BUFFER:
            lines += host_epilogue("cubemap_main.glsl", lines)
        elif name == SOUND:
            takes_only_time = re.search(r"\bvec2\s+mainSound\s*\([^,)]*\)", text_of(lines))  # the older signature
            lines = generated([f"#define MAIN_SOUND_TAKES_ONLY_TIME {1 if takes_only_time else 0}"]) + lines
            lines += host_epilogue("sound_main.glsl", lines)
        elif name == IMAGE and plain.is_twigl(lines):
            lines = plain.with_twigl_code(lines)
            self._built_ins |= plain.TWIGL_BUILT_INS
            self._backbuffer_samplers.append(plain.TWIGL_BACKBUFFER)
        return UserSource(lines, self._label(name))

    def _pass(self, name: str) -> Pass:
        source = self._source(name)
        samplers = _number_samplers(source)
        types = {index: source.samplers.get(sampler, "sampler2D") for sampler, index in samplers.items()}
        expected: dict[int, Kind] = {index: SAMPLER_KINDS.get(kind, "picture") for index, kind in types.items()}
        # A shader may use only a channel's time or size, for example a song as a clock.
        if self._params.stand_ins and source.symbols.words & {"iChannelTime", "iChannelResolution"}:
            expected = {index: expected.get(index, "picture") for index in CHANNELS}
        channels = {index: self._channel(name, index, expected.get(index)) for index in CHANNELS}
        bound = {index: binding for index, binding in channels.items() if binding}
        if not self._export.passes:
            self._fill_empty(source, samplers, expected, bound)
        bindings = {sampler: bound[index] for sampler, index in samplers.items() if index in bound}

        # The site declares each channel with the sampler type of its content. The translator declares only sampler2D.
        declarations = [
            f"uniform {SAMPLER_TYPES[binding.kind]} {sampler};"
            for sampler, binding in bindings.items()
            if binding.kind in SAMPLER_TYPES and sampler not in source.samplers
        ]
        if declarations:
            source = UserSource([*generated(declarations), *source.lines], source.file)
        for varying in source.varyings:
            if varying.type != "vec2":
                self._notices.append(
                    f"{source.where(varying.start)}: {varying.name} is not set, since there is no vertex shader"
                )
        return Pass(
            source, bindings, declared_uniforms(source, self._built_ins), BUFFER_SPECS.get(name), channels=bound
        )

    def _fill_empty(
        self, source: UserSource, samplers: dict[str, int], expected: dict[int, Kind], bound: dict[int, Binding]
    ) -> None:
        """Fills empty channels with the user's image, word or logo, unless a channel names one, and then with stand-ins."""
        named = {binding.source for binding in bound.values()}
        artwork = [] if named & {"image", "word", "logo"} else artwork_bindings(self._params)
        feedback_samplers = {*self._backbuffer_samplers, *plain.viewer_buffer_macros(source)}
        for sampler, index in sorted(samplers.items(), key=lambda entry: entry[1]):
            kind = expected[index]
            if index in bound or sampler in feedback_samplers:
                continue
            if artwork and kind == "picture":
                bound[index] = artwork.pop(0)
            elif self._params.stand_ins:
                bound[index] = Binding(STAND_INS[kind], kind, "mipmap", "repeat", flip=kind != "cube")
                self._notices.append(f"{source.file}: generated {STAND_INS[kind].look} stands in for {sampler}")
            else:
                self._notices.append(f"{source.file}: {sampler} reads as black. Fill it with --channel{index}")

    def _channel(self, name: str, index: int, expected: Kind | None) -> Binding | None:
        """Binds one channel of a pass. `expected` is the kind of texture that the code reads, or None if it is unread."""
        own: ChannelParams | None = getattr(self._settings(name), f"channel{index}", None)
        shared: ChannelParams | None = getattr(self._params, f"channel{index}")
        inputs = self._export.passes[name].inputs if name in self._export.passes else []
        entry = next((entry for entry in inputs if entry.channel == index), None)
        if entry and self._export.is_media(entry):
            return self._media(name, entry, own or shared, is_read=expected is not None)
        if entry and not own:
            return self._exported_buffer(entry)
        if shared and not self._file(name) and self._replaces_media(index):
            shared = None
        given = own or shared
        return bind(given, expected or "picture") if given else None

    def _exported_buffer(self, entry: ExportInput) -> Binding | None:
        source = self._export.source_of(entry)
        if source == KEYBOARD or (source and self._has_code(source)):
            return bind(ChannelParams(source=source), defaults=dict(entry.sampler))
        # On the site, a buffer that has no pass reads as black.
        return Binding(CLEAR, "cube") if source == CUBE_BUFFER else None

    def _media(self, name: str, entry: ExportInput, given: ChannelParams | None, is_read: bool) -> Binding | None:
        kind = shadertoy_media.kind_of(entry)
        settings = dict(entry.sampler)
        if not given and (copy := shadertoy_media.find_copy(entry, self._params.media)):
            given = ChannelParams(source=copy)
        if given:
            return bind(given, kind, settings)
        if not is_read:
            return None
        description = f"iChannel{entry.channel} is a {entry.kind} input" + (f" ({entry.path})" if entry.path else "")
        if not self._params.stand_ins:
            raise InputError(
                f"{self._label(name)}: {description} that the export does not include. Supply it with --channel{entry.channel} "
                "FILE or --media DIR, or give --stand-ins for generated media"
            )
        stand_in = shadertoy_media.stand_in_for(entry)
        self._notices.append(f"{self._label(name)}: {description}. Generated {stand_in.look} stands in for it")
        settings = {key: value for key, value in settings.items() if value is not None}
        return Binding(stand_in, kind, **settings)

    def _replaces_media(self, index: int) -> bool:
        """Whether some pass of the export has media on this channel, which the user's channel is then meant for."""
        inputs = (entry for exported in self._export.passes.values() for entry in exported.inputs)
        return any(entry.channel == index and self._export.is_media(entry) for entry in inputs)

    def _check_channels(self, plan: Plan) -> None:
        sources = {binding.source for binding in plan.bindings}
        for name in (*BUFFER_SPECS, SOUND):
            if (self._settings(name) or name in sources) and not self._has_code(name):
                raise InputError(f"{name} is named, but has no code. Give it with --{name} FILE")
        if plan.sound:
            unbuffered = {
                name: binding for name, binding in plan.sound.bindings.items() if binding.source not in BUFFER_SPECS
            }
            plan.sound = plan.sound._replace(bindings=unbuffered)  # the sound is drawn before any buffer
        for index in CHANNELS:
            given = getattr(self._params, f"channel{index}")
            if given and not any(given.source in shader_pass.reads for shader_pass in plan.passes):
                self._notices.append(f"{self._path}: channel{index} is set, but no pass reads it")


def _number_samplers(source: UserSource) -> dict[str, int]:
    """Gives each sampler a channel.

    iChannel2 and u_tex2 read channel 2, and other names take the free channels in the order of their declarations.
    """
    names = sorted(word for word in source.symbols.words if word.startswith("iChannel")) + list(source.samplers)
    numbered = {name: int(match[1]) for name in names if (match := NUMBERED_SAMPLER.fullmatch(name))}
    others = [name for name in source.samplers if name not in numbered]
    free = [index for index in CHANNELS if index not in numbered.values()]
    return numbered | dict(zip(others, free, strict=False))
