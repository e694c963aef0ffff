"""Translates recorded GL commands into the commands of the player (see player/runner.js)."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from ..effects.kit.input_history import InputHistory, ReadInput
from ..effects.kit.stepping import Advance, PingPong, Stepper, Swap
from ..errors import InputError, RenderError
from ..gpu.recorder import Clear, Copy, Draw, FloatRamp, IntRamp, ramp
from ..gpu.target import Target
from ..gpu.uniforms import PREFIX
from .assets import Assets, UniqueList
from .scripted_input import baked_input
from .tracks import NumberKind, RecordedFrame, Sampler, track_of

FLOAT, EDGE = NumberKind(), NumberKind(is_edge=True)
GL_SAMPLER_2D = 0x8B5E


@dataclass
class _CommandList:
    """The commands of one frame or one step, or a single command of the setup."""

    commands: list[dict[str, Any]] = field(default_factory=list)
    kinds: list[NumberKind] = field(default_factory=list)
    integers: list[int] = field(default_factory=list)
    numbers: list[float] = field(default_factory=list)
    scratch: dict[moderngl.Texture, str] = field(default_factory=dict)
    scratch_counts: Counter[str] = field(default_factory=Counter)

    def add_numbers(self, value: Any, kind: NumberKind = FLOAT) -> int:
        """Appends a number or a nested sequence of numbers, and returns how many there were."""
        numbers = list(_flattened(value))
        for number in numbers:
            if isinstance(number, FloatRamp | IntRamp):
                self.kinds.append(NumberKind(period=number.period, whole=isinstance(number, IntRamp)))
                self.numbers.append(number.unwrapped)
                continue
            if isinstance(number, int) and not kind.is_edge:
                self.integers.append(number)
            self.kinds.append(kind)
            self.numbers.append(number if math.isfinite(number) else float(np.nan_to_num(np.float32(number))))
        return len(numbers)


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, np.ndarray | np.generic):
        yield from value.ravel().tolist()
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _flattened(item)
    else:
        yield value


class Capture:
    """Listens to the recorder while one render graph is built and drawn.

    The player knows textures by name. A name starts with the texture's kind: "image" for baked contents, "input",
    "kept" for a target that the setup or a stepper draws on, and "scratch" for a target that one frame draws and reads.
    """

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._setup: list[_CommandList] = []
        self._lists: list[_CommandList] = []  # the frame that is being recorded, and perhaps a step inside it
        self._names: WeakKeyDictionary[moderngl.Texture, str] = WeakKeyDictionary()
        self._steppers: dict[Stepper, int] = {}
        self._stepper_list = UniqueList()
        self._targets: dict[str, dict[str, Any]] = {}
        self._read: set[str] = set()  # by frames and steps
        self._histories: dict[InputHistory, str] = {}

    def frame(self, draw: Callable[[], None], matrix_of: Callable[[InputHistory], Any] | None = None) -> RecordedFrame:
        """Records a frame or a step. `matrix_of` gives the matrix from the frame to the box of a history's layer."""
        own = _CommandList()
        self._lists.append(own)
        try:
            draw()
        finally:
            self._lists.pop()
        if matrix_of:
            # The player must know where each layer is before it fills in that layer's input.
            first = _CommandList()
            for history, name in self._histories.items():
                first.commands.append({"op": "place", "name": name})
                first.add_numbers(matrix_of(history))
            own = _CommandList(
                first.commands + own.commands, first.kinds + own.kinds, own.integers, first.numbers + own.numbers
            )
        for command in own.commands:
            self._read.update(command.get("reads", ()), command.get("names", ()), filter(None, [command.get("target")]))
        return self._indexed(own)

    def show(self, texture: moderngl.Texture, is_opaque: bool) -> None:
        """Ends the current frame by showing this texture. As in a video, an opaque scene's alpha is ignored."""
        self._lists[-1].commands.append({"op": "show", "reads": [self._name_of(texture)], "opaque": is_opaque})

    @property
    def memory_seconds(self) -> float:
        """The longest that any input affects the picture."""
        return max((history.spec.memory_seconds for history in self._histories), default=0)

    def __call__(self, command: Any, is_setup: bool) -> None:
        if is_setup or not self._lists:
            self._setup.append(into := _CommandList())
        else:
            into = self._lists[-1]
        match command:
            case Draw():
                translated = self._draw(command, into)
            case Clear(target, color):
                into.add_numbers([float(level) for level in color])
                translated = {"op": "clear", "target": self._written(target, into)}
            case Copy(target, source):
                translated = {"op": "copy", "reads": [self._name_of(source)], "target": self._written(target, into)}
            case ReadInput(history, time):
                into.add_numbers(ramp(time))
                translated = {"op": "input", "name": self._input_name(history)}
            case Swap(pair):
                translated = {"op": "swap", "names": self._state_names(pair)}
            case Advance():
                translated = {"op": "advance", "stepper": self._stepper_index(command)}
                into.add_numbers(ramp(command.stepper.ticks_at(command.time)))
            case _:
                self._names.pop(command.texture, None)  # an `Upload`
                return
        into.commands.append(translated)

    def _name_of(self, texture: moderngl.Texture) -> str:
        """The name of a texture that the current command reads."""
        for command_list in reversed(self._lists):
            if texture in command_list.scratch:
                return command_list.scratch[texture]
        if texture not in self._names:
            if texture.extra == "scratch":
                raise RenderError("a frame reads a target that an earlier frame drew. Draw it in a bake or a Stepper")
            self._names[texture] = f"image {self._assets.image(texture)}"
        return self._names[texture]

    def as_json(self, speed_of: Callable[[InputHistory], float]) -> dict[str, Any]:
        """Everything except the frames' own track. The setup keeps only the commands that frames depend on."""
        needed = set(self._read)
        setup: list[dict[str, Any]] = []
        for command_list in reversed(self._setup):
            if command_list.commands and command_list.commands[0].get("target") in needed:
                needed.update(command_list.commands[0].get("reads", ()))
                setup.insert(0, track_of([(0, self._indexed(command_list))], is_endless=False)[0])
        inputs = {
            name: {"baked": self._assets.inputs.index_of(baked_input(history)), "speed": speed_of(history)}
            for history, name in self._histories.items()
        }
        return {
            "setup": setup,
            "setupOnly": sorted(needed - self._read),
            "targets": {name: target for name, target in self._targets.items() if name in needed},
            "images": sorted(name for name in needed if name.startswith("image")),
            "inputs": inputs,
            "steppers": self._stepper_list.items,
        }

    def _indexed(self, command_list: _CommandList) -> RecordedFrame:
        commands = tuple(map(self._assets.commands.index_of, command_list.commands))
        numbers = np.array(command_list.numbers, np.float64)
        return RecordedFrame(commands, tuple(command_list.kinds), tuple(command_list.integers), numbers)

    def _draw(self, draw: Draw, into: _CommandList) -> dict[str, Any]:
        geometry = draw.geometry
        if geometry.table is not None:
            raise InputError("a draw with vertex data cannot be live")
        into.add_numbers(draw.boxes, EDGE)
        uniforms, samplers, reads, unset = {}, {}, [], []
        for key, uniform in draw.program.uniforms.items():
            name, value = uniform.name.removeprefix(PREFIX), draw.uniforms.get(key)
            value = value.texture if isinstance(value, Target) else value
            if isinstance(value, moderngl.TextureCube | moderngl.Texture3D):
                raise InputError("cube maps and 3D textures cannot run live. Export the scene as a video")
            if isinstance(value, moderngl.Texture):
                reads.append(self._name_of(value))
                samplers[name] = [*value.filter, value.repeat_x, value.repeat_y]
            elif value is None:
                unset += [name] if uniform.gl_type == GL_SAMPLER_2D else []  # type: ignore[attr-defined]
            else:
                uniforms[name] = into.add_numbers(value)
        target = self._written(draw.target, into)
        if draw.blend and self._targets[target]["dtype"] == "f4":
            self._targets[target]["dtype"] = "f2"  # iOS cannot blend onto 32-bit floats
        return {
            "op": "draw",
            "shaders": self._assets.program(draw.program, clamps=draw.target.texture.dtype == "nu2"),
            "target": target,
            "blend": draw.blend,
            "geometry": [geometry.mode, geometry.vertices, geometry.instances],
            "boxes": len(draw.boxes),
            "uniforms": uniforms,
            "samplers": samplers,
            "reads": reads,
            "unset": unset,
        }

    def _written(self, target: Target, into: _CommandList) -> str:
        texture = target.texture
        if self._names.get(texture, "").startswith("kept"):
            return self._names[texture]
        if not self._lists or into is not self._lists[-1]:
            return self._kept(texture)
        if texture not in into.scratch:
            # Scratch targets are named by their format, so that frames share them and compare as equal.
            kind = f"scratch {len(self._lists)} {target.size} {texture.components} {texture.dtype}"
            into.scratch_counts[kind] += 1
            into.scratch[texture] = self._declared(f"{kind} {into.scratch_counts[kind]}", texture)
            texture.extra = "scratch"
        return into.scratch[texture]

    def _kept(self, texture: moderngl.Texture) -> str:
        if not self._names.get(texture, "").startswith("kept"):
            self._names[texture] = self._declared(f"kept {len(self._targets)}", texture)
        return self._names[texture]

    def _declared(self, name: str, texture: moderngl.Texture) -> str:
        dtype = "f2" if texture.dtype == "nu2" else texture.dtype
        self._targets.setdefault(name, {"size": texture.size, "components": texture.components, "dtype": dtype})
        return name

    def _state_names(self, pair: PingPong) -> list[str]:
        return [self._kept(target.texture) for target in pair.targets]

    def _input_name(self, history: InputHistory) -> str:
        name = self._histories.setdefault(history, f"input {len(self._histories)}")
        self._names[history.textures[0]] = name
        return name

    def _stepper_index(self, advance: Advance) -> int:
        """The stepper's index in the player's list. Its step is recorded once, as a track over its ticks."""
        stepper, clock = advance.stepper, advance.stepper.clock
        if stepper not in self._steppers:
            state = [name for pair in stepper.state for name in self._state_names(pair)]
            self._read.update(state)
            lap = round(clock.span * stepper.rate) if clock.loop and stepper.memory_ticks is not None else 0
            ticks = [math.ceil(stepper.ticks_at(time)) for time in advance.breakpoints]
            end = lap - 1 if lap else max([0, *ticks]) + 2
            cuts = [0, end, *(tick for tick in ticks if 0 < tick < end), *([] if lap else [end + 1, end + 2])]
            sampler = Sampler(
                lambda tick: self.frame(lambda: advance.step(int(tick))), stepper.rate, 1, whole_units=True
            )
            samples = sampler.sample(cuts)
            if advance.breakpoints and not lap and not sampler.continues_linearly(samples):
                raise InputError("a live scene's trail or feedback can follow an expression of t only in a loop")
            track = track_of(samples, is_endless=not lap)
            self._steppers[stepper] = self._stepper_list.index_of(
                {"rate": stepper.rate, "origin": stepper.origin, "memory": stepper.memory_ticks, "lap": lap}
                | {"state": state, "track": track}
            )
        return self._steppers[stepper]
