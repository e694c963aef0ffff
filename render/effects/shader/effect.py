"""The shader effect. It steps the user's buffers at a fixed rate, and then draws the image pass onto the canvas."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...errors import InputError, notice
from ...gpu.canvas import Canvas
from ...gpu.source import shader_folder
from ...gpu.workspace import Workspace
from ...scene.layer import Layer
from ...scene.sound import Sound
from ...scene.units import Size
from ..kit.effect import Effect
from ..kit.feed import BELOW
from ..kit.trail import TrailStyle
from .bindings import SOUND_KINDS, Binding, StandIn, is_mark
from .buffers import bytes_needed
from .built_in_uniforms import TIME_DEPENDENT, BuiltInUniforms
from .hosts import plan_of
from .inputs.channels import Channels
from .inputs.material import files_of, material_for
from .mouse import is_ever_pressed
from .params import IMAGE, POINTER, TAPS, ShaderParams
from .plan import BufferSpec, Plan
from .runner import PassRunner
from .soundtrack import write_sound_pass
from .uniforms import check_uniforms, resolved_values, uniform_signals, values_over_time

MAX_BUFFER_BYTES = 2_000_000_000


class Shader(Effect[ShaderParams, float]):
    """Draws a user's shader. A frame's state is its time, to which `state` has already advanced the buffers."""

    reads = ("pointer", "tap", "message")

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._plan = plan = _plan_of(layer)
        # Buffers, channels and a vertex shader's geometry all end at the frame's edge.
        self.bleeds = not (plan.buffers or plan.bindings or plan.image.vertex or plan.transition_images)
        self._channels = Channels(plan, layer, workspace, size, lambda: self.feeds)
        trail_style = TrailStyle(
            brush=self.signal("trail_brush"),
            strength=self.signal("trail_strength"),
            life_seconds=self.signal("trail_seconds"),
        )
        self._built_ins = BuiltInUniforms(layer, workspace, trail_style)
        self._runner = PassRunner(plan, layer, workspace, self._channels, self._built_ins)
        self._is_static = self._runner.is_static and not any(material_for(one, layer).moves for one in plan.bindings)

    @classmethod
    def check(cls, layer: Layer) -> None:
        plan = _plan_of(layer)
        if layer.is_transition and not plan.transition_images:
            raise InputError(
                f"{plan.path}: is not a transition. A gl-transition defines vec4 transition(vec2 uv), "
                "and an ISF transition has the inputs startImage, endImage and progress"
            )
        notices = [*plan.notices, *check_uniforms(layer, plan), *_likely_mistakes(layer, plan)]
        _check_memory(layer, plan)
        for binding in plan.bindings:
            material_for(binding, layer)
        for text in notices:
            notice(text)

    @classmethod
    def input_files(cls, layer: Layer) -> list[Path]:
        plan = _plan_of(layer)
        named = [path for path in super().input_files(layer) if path != layer.params_of(ShaderParams).media]
        found = plan.files | {path for binding in plan.bindings for path in files_of(binding)}
        found -= {*named, *(path.resolve() for path in named)}
        return named + sorted(path for path in found if not path.is_relative_to(shader_folder().resolve()))

    @classmethod
    def live_obstacle(cls, layer: Layer) -> str | None:
        plan = _plan_of(layer)
        if any(spec.cube_side for spec in plan.stores.values()):
            return "a Cubemap pass"
        for binding in sorted(plan.bindings, key=str):
            source = binding.source
            name = source.look if isinstance(source, StandIn) else Path(source).name
            if binding.kind != "picture":
                kind = "sound" if binding.kind in SOUND_KINDS else {"cube": "a cube map"}.get(binding.kind, "a volume")
                return f"{kind} in a channel ({name})"
            if material_for(binding, layer).moves:
                return f"footage in a channel ({name})"
        if plan.has_feedback and any(BELOW in buffer.reads for buffer in plan.buffers):
            return "a feedback buffer that reads the layers beneath it"
        if len({tuple(sizes.values()) for sizes in _buffer_sizes(layer, plan)}) > 1:
            return "a buffer whose size is keyframed"
        return None

    @classmethod
    def splits_well(cls, layer: Layer) -> bool:
        return not _plan_of(layer).has_feedback

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        plan = _plan_of(layer)
        uniforms_return = all(signal.is_periodic(layer.clock) for signal in uniform_signals(layer, plan).values())
        if plan.has_feedback or not uniforms_return or not layer.signals.is_periodic(layer.clock):
            return False
        if layer.params_of(ShaderParams).seamless:
            return True
        if any(material_for(binding, layer).moves for binding in plan.bindings):
            return False
        # The trail and the messages loop by themselves, and a shader that calls loop_rate() is written to loop.
        return "loop_rate" in plan.words or not _reads_clock_or_mouse(layer, plan)

    @classmethod
    def is_filter(cls, layer: Layer) -> bool:
        return any(binding.source == BELOW for binding in _plan_of(layer).bindings)

    @classmethod
    def sounds(cls, layer: Layer) -> list[Sound]:
        params = layer.params_of(ShaderParams)
        if params.mute:
            return []
        # A file that is in several channels is heard only once.
        files = {material_for(binding, layer).heard for binding in _plan_of(layer).bindings}
        return [Sound.model_construct(file=file, repeat=params.repeat) for file in sorted(filter(None, files))]

    @classmethod
    def makes_soundtrack(cls, layer: Layer) -> bool:
        return _plan_of(layer).sound is not None

    def best_moment(self) -> float:
        return self.clock.end / 2 if self._plan.transition_images else super().best_moment()

    def shown_values(self, time: float) -> dict[str, Any]:
        return super().shown_values(time) | {"buffer_rate": self.params.step_rate}

    def picture_key(self, time: float) -> object:
        return None if (self.layer.reduced_motion or self._is_static) and not self.feeds else time

    def soundtrack(self) -> Path | None:
        if not self._plan.sound:
            return None
        folder = tempfile.mkdtemp(prefix="lightrender-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        path = Path(folder, "sound.wav")
        try:
            with self.gpu:
                write_sound_pass(self.gpu, self._runner, self.clock.end, path)
        except InputError as error:
            if self.params.sound_pass:
                raise
            notice(f"the Sound pass is left out: {error}")  # an export's picture is still worth rendering
            return None
        return path

    def state(self, time: float) -> float:
        if self.layer.reduced_motion and not self.layer.is_transition:
            # The shader's own clock stands still, but the layers beneath it may still appear and disappear.
            self._channels.feed_time = None if self._plan.has_feedback else time
            time = self.best_moment() if self.layer.still_time is None else self.layer.still_time
        if not self._transition_end(time):
            self._runner.advance_buffers(time, self.progress)
        return time

    def draw(self, state: float, canvas: Canvas) -> None:
        if end := self._transition_end(state):
            self._channels.show(end, state, canvas)
        else:
            self._runner.draw_image(state, canvas)

    def _transition_end(self, time: float) -> Binding | None:
        """The picture to show unchanged if a transition is at its start or end, where many shaders are not exact."""
        if not self._plan.transition_images:
            return None
        progress = self._runner.values_at(time).get("progress", self._built_ins.progress(time))
        assert isinstance(progress, int | float)
        if 0 < progress < 1:
            return None
        first, second = self._plan.transition_images
        return first if progress <= 0 else second


def _plan_of(layer: Layer) -> Plan:
    return plan_of(layer.params_of(ShaderParams), between_shots=layer.is_transition)


def _reads_clock_or_mouse(layer: Layer, plan: Plan) -> bool:
    values = resolved_values(plan, layer.params_of(ShaderParams).uniform).values()
    if POINTER in values or (TAPS in values and is_ever_pressed(layer)):
        return True
    sources = [source for shader_pass in plan.passes for source in shader_pass.sources]
    names = [name for name, quantity in plan.built_ins.items() if quantity in TIME_DEPENDENT]
    return any(source.reads(name) for source in sources for name in names)


def _buffer_sizes(layer: Layer, plan: Plan) -> Iterator[dict[BufferSpec, Size]]:
    """An ISF buffer's size may depend on uniforms, so this yields the sizes for each of their keyframed values."""
    given = dict(layer.params_of(ShaderParams).uniform)
    for change in ({}, *({name: value} for name, value in values_over_time(layer))):
        given |= change
        values = resolved_values(plan, given)
        yield {spec: spec.size(layer.size, values) for spec in plan.stores.values()}


def _check_memory(layer: Layer, plan: Plan) -> None:
    for sizes in _buffer_sizes(layer, plan):
        needed = sum(map(bytes_needed, sizes.keys(), sizes.values()))
        if needed > MAX_BUFFER_BYTES:
            fitting = layer.size.scaled(0.999 * (MAX_BUFFER_BYTES / needed) ** 0.5)
            raise InputError(
                f"size: at {layer.size} the buffers need {needed / 1e9:.1f} GB. The largest size that fits is {fitting}"
            )


def _likely_mistakes(layer: Layer, plan: Plan) -> Iterator[str]:
    params = layer.params_of(ShaderParams)
    needs_press = "iMouse" in plan.words and not params.hover
    if needs_press and layer.input.pointer and not is_ever_pressed(layer):
        yield "iMouse moves only while the pointer is pressed, and the timeline never presses it. Give --hover"
    if params.image and not any(binding.source == IMAGE for binding in plan.bindings):
        yield f"{plan.path}: has no free channel for the image"
    if (params.word or params.logo) and not any(map(is_mark, plan.bindings)):
        yield f"{plan.path}: has no free channel for the word or logo"
