"""Draws the passes of a plan, whichever format the shader came in."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Target
from ...gpu.workspace import Workspace
from ...scene.layer import Layer
from ...scene.units import Size
from .bindings import Binding
from .buffers import Buffers
from .built_in_uniforms import CLOCK_QUANTITIES, MOVING_LIBRARY_UNIFORMS, BuiltInUniforms
from .compiled import CompiledPass
from .glsl.dialect import Finish, UserSource
from .inputs.channels import Channels
from .inputs.cubes import FACES
from .inputs.textures import Texture, set_sampling
from .mouse import followed_inputs
from .params import CHANNELS, POINTER, TAPS, ShaderParams, Value
from .plan import BufferSpec, Pass, Plan
from .uniforms import resolved_values, uniform_signals

PassCode = tuple[UserSource, UserSource | None, Finish, Mapping[str, str]]  # the arguments of `CompiledPass`


class PassRunner:
    def __init__(
        self, plan: Plan, layer: Layer, workspace: Workspace, channels: Channels, built_ins: BuiltInUniforms
    ) -> None:
        self._plan = plan
        self._layer = layer
        self._gpu = workspace.gpu
        self._channels = channels
        self._built_ins = built_ins
        self._signals = uniform_signals(layer, plan)
        self._has_feedback = plan.has_feedback

        finish: Finish = "image" if layer.quality == "draft" else "dithered"
        code: list[PassCode] = [
            (one.source, one.vertex, "buffer" if one.target else finish, followed_inputs(plan, one, layer))
            for one in (*plan.buffers, plan.image)
        ]
        programs = workspace.keep(_compile_all, workspace.gpu, code)
        self._programs = dict(zip(map(id, [*plan.buffers, plan.image]), programs, strict=True))

        values, rate = self.values_at(0), layer.params_of(ShaderParams).step_rate
        sizes = {spec: spec.size(layer.size, values) for spec in plan.stores.values()}
        # Buffers without feedback are redrawn for every frame, so they can be kept through any change of the scene.
        history_key = (plan.passes, layer, channels.identity) if self._has_feedback else None
        self._buffers = workspace.keep(_make_buffers, workspace.gpu, sizes, rate, history_key)

    @property
    def is_static(self) -> bool:
        """Whether the passes draw the same at all times, given the same channels and no visitor."""
        read = {self._plan.built_ins.get(name) for one in self._programs.values() for name in one.user_uniforms}
        library = {name for one in self._programs.values() for name in one.wrapper_uniforms}
        input = self._layer.input
        return not (
            self._has_feedback
            or read & CLOCK_QUANTITIES
            or library & MOVING_LIBRARY_UNIFORMS
            or ("mouse_state" in library and (input.pointer or input.taps))
            or not all(signal.is_constant for signal in self._signals.values())
        )

    def values_at(self, time: float) -> dict[str, Value]:
        """The values of the user's uniforms, except for those that keep their GLSL initialiser."""
        time = self._layer.clock.wrap(time)
        return resolved_values(self._plan, {name: signal.at(time) for name, signal in self._signals.items()})

    def advance_buffers(self, time: float, progress: Callable[[float], None]) -> None:
        """Brings the buffers to their state at this time."""
        if self._has_feedback:
            self._buffers.step_to(time, self._draw_buffers, self._layer.signals.breakpoints, progress)
        else:
            # No step affects the next, so one draw is enough, and it can use the exact time.
            self._draw_buffers(time)

    def draw_image(self, time: float, canvas: Canvas) -> None:
        size = self._layer.size
        is_opaque = not self._layer.transparent
        if self._plan.image.may_skip_pixels:
            canvas.clear((0, 0, 0, 1) if is_opaque else (0, 0, 0, 0))
        # The canvas is a tile of samples with y down, while the shader works in output pixels with y up.
        scale_x = size.width / canvas.frame_size.width
        scale_y = size.height / canvas.frame_size.height
        wrapper = {
            "coord_scale": (scale_x, -scale_y),
            "coord_origin": (canvas.tile.left * scale_x, size.height - canvas.tile.top * scale_y),
            "min_alpha": 1.0 if is_opaque else 0.0,
            "min_weight": 1.0 if is_opaque or self._plan.premultiplied else 0.0,
        }
        self._draw(self._plan.image, canvas, time, size, wrapper, {})

    def draw_sound(self, target: Target, first_sample: int) -> None:
        """Draws one block of the Sound pass, with one sample in each pixel."""
        sound = self._plan.sound
        assert sound
        if id(sound) not in self._programs:  # compiled on demand, since most output formats have no sound
            self._programs[id(sound)] = CompiledPass(self._gpu, sound.source, None, "buffer", {})
        target.clear()
        self._draw_target(sound, 0, target, {"first_sample": first_sample})

    def _draw_buffers(self, time: float) -> None:
        values = self.values_at(time)
        for buffer in self._plan.buffers:
            assert buffer.target
            size = buffer.target.size(self._layer.size, values)
            self._buffers.by_name[buffer.target.name].draw(size, partial(self._draw_face, buffer, time))

    def _draw_face(self, shader_pass: Pass, time: float, target: Target, face: int) -> None:
        """Draws one face of a cube map. A flat buffer has only face 0."""
        if shader_pass.vertex:
            target.clear()
        self._draw_target(shader_pass, time, target, {"face_axes": FACES[face]})

    def _draw_target(self, shader_pass: Pass, time: float, target: Target, quantities: Mapping[str, Any]) -> None:
        canvas = Canvas.whole(target, seed=self._layer.seed)
        self._draw(shader_pass, canvas, time, target.size, {"coord_scale": (1, 1), "coord_origin": (0, 0)}, quantities)

    def _draw(
        self,
        shader_pass: Pass,
        canvas: Canvas,
        time: float,
        size: Size,
        wrapper: Mapping[str, Any],
        quantities: Mapping[str, Any],
    ) -> None:
        """Draws one pass.

        `wrapper` holds uniforms of our own GLSL, and `quantities` the built-in values of this draw alone.
        """
        program = self._programs[id(shader_pass)]
        built_in = {}
        for name in program.user_uniforms & self._plan.built_ins.keys():
            quantity = self._plan.built_ins[name]
            if quantity in quantities:
                built_in[name] = quantities[quantity]
            elif quantity.startswith("channel_"):
                built_in[name] = self._channel_quantities(shader_pass, time)[quantity]
            else:
                built_in[name] = self._built_ins.value(quantity, time, size)
        given = self._user_values(shader_pass, program, time) | self._textures(shader_pass, program, time)
        is_stepped = self._has_feedback and shader_pass.target is not None
        library = self._built_ins.library_uniforms(time, program.wrapper_uniforms, is_stepped=is_stepped)
        program.draw(canvas, built_in, given, {**wrapper, **library, "picture_size": size})

    def _user_values(self, shader_pass: Pass, program: CompiledPass, time: float) -> dict[str, Any]:
        values = {name: value for name, value in self.values_at(time).items() if value not in (POINTER, TAPS)}
        wanted = values.keys() & program.user_uniforms
        return {one.name: one.gl_value(values[one.name]) for one in shader_pass.uniforms if one.name in wanted}

    def _textures(self, shader_pass: Pass, program: CompiledPass, time: float) -> dict[str, Any]:
        textures = {}
        for name in sorted(program.user_uniforms):
            if binding := shader_pass.bindings.get(name):
                textures[name] = self._texture(binding, time)
                if binding.source in self._buffers.by_name:
                    set_sampling(textures[name], binding)  # on every draw, since passes may sample a buffer differently
            elif name in shader_pass.source.samplers or name.removeprefix("iChannel").isdigit():
                textures[name] = self._channels.black(shader_pass.source.samplers.get(name, "sampler2D"))
        return textures

    def _texture(self, binding: Binding, time: float) -> Texture:
        if isinstance(binding.source, str) and binding.source in self._buffers.by_name:
            return self._buffers.by_name[binding.source].latest
        if binding.sized_as:
            size = self._plan.stores[binding.sized_as].size(self._layer.size, self.values_at(time))
            return self._buffers.clear_texture(binding.sized_as, size)
        return self._channels.texture(binding, time)

    def _channel_quantities(self, shader_pass: Pass, time: float) -> dict[str, Any]:
        """The size and playback time of each channel, for iChannelResolution, iChannelTime and u_tex0Resolution."""
        sizes: list[tuple[int, ...]] = [(0, 0, 0)] * len(CHANNELS)
        times = [0.0] * len(CHANNELS)
        for index, binding in shader_pass.channels.items():
            size = self._texture(binding, time).size
            sizes[index] = size if len(size) == 3 else (*size, 1)
            times[index] = self._channels.own_time(binding, time)
        single_sizes = {f"channel_size_{index}": size for index, size in enumerate(sizes)}
        return {"channel_sizes": sizes, "channel_times": times, **single_sizes}


def _compile_all(gpu: Gpu, code: list[PassCode]) -> list[CompiledPass]:
    return [CompiledPass(gpu, *arguments) for arguments in code]


def _make_buffers(gpu: Gpu, sizes: Mapping[BufferSpec, Size], rate: float, history_key: object) -> Buffers:
    """Creates the buffers, anew whenever `history_key` changes. They are never supersampled, because shaders count pixels."""
    return Buffers(gpu, sizes, rate)
