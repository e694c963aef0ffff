"""Compiles one pass of a user's shader, and draws it."""

import re
from collections.abc import Mapping
from typing import Any

import moderngl
import numpy as np

from ...errors import InputError, notice
from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.program import COVER, CompileError, Geometry, Program
from ...gpu.recorder import recorder_of
from .glsl.dialect import GIVEN_PREFIX, LOOP_CHECK_EXTENSION, PREFIX, USER_PREFIX, Finish, UserSource
from .glsl.webgl import for_webgl
from .glsl.zeroing import Zeroing

# Marks the user's uniforms in `Program.uniforms`, so that the wrapper's can have the plain names that a canvas sets.
USER_KEY = "user."
LLVMPIPE_LOOP_LIMIT = 65_535


class CompiledPass:
    def __init__(
        self, gpu: Gpu, source: UserSource, vertex: UserSource | None, finish: Finish, followed: Mapping[str, str]
    ) -> None:
        """`followed` has an expression for each uniform whose value comes from the pointer, unless a draw gives it."""
        stages = [source, vertex] if vertex else [source]
        check_loops = (
            "llvmpipe" in gpu.name
            and LOOP_CHECK_EXTENSION in gpu.context.extensions
            and not recorder_of(gpu.context)  # a browser has no such limit, and no storage buffers
            and any(stage.has_loops for stage in stages)
        )
        self._gpu = gpu
        self._file = source.file
        # shaders/shader/loop_check.glsl sets this flag.
        self._loop_flag = gpu.own(gpu.context.buffer(bytes(4))) if check_loops else None
        self._program = program = _compile(gpu, stages, finish, followed, check_loops)
        self._followed = followed
        if recorder_of(gpu.context):
            program.stages = for_webgl(program.stages[0]) if vertex else program.stages[0], for_webgl(program.stages[1])
        self._geometry = Geometry.quads(1) if vertex else COVER
        program.uniforms = {_uniform_key(name): uniform for name, uniform in program.uniforms.items()}
        # The names of the uniforms that the compiler did not optimise away.
        self.wrapper_uniforms = {name for name in program.uniforms if not name.startswith(USER_KEY)}
        self.user_uniforms = {name.removeprefix(USER_KEY) for name in program.uniforms.keys() - self.wrapper_uniforms}
        # A uniform that a draw does not set goes back to its initial value.
        self._initial = {USER_KEY + name: program.uniforms[USER_KEY + name].value for name in self.user_uniforms}

    def draw(
        self, canvas: Canvas, built_in: Mapping[str, Any], given: Mapping[str, Any], wrapper: Mapping[str, Any]
    ) -> None:
        """Draws the pass.

        `built_in` values are converted to the types that the shader declares, and `given` values are not.
        """
        values = {**self._initial, **wrapper, "loop_check_iterations": 2}
        for name, value in built_in.items():
            values[USER_KEY + name] = _as_declared(value, self._program.uniforms[USER_KEY + name])
        for name, value in given.items():
            values[USER_KEY + name] = value
        values |= {f"is_set_{name}": name in given for name in self._followed}
        if self._loop_flag:
            self._loop_flag.bind_to_storage_buffer(0)
        canvas.draw(self._program, shared=values, geometry=self._geometry)
        if self._loop_flag:
            self._check_loops(self._loop_flag)

    def _check_loops(self, flag: moderngl.Buffer) -> None:
        self._gpu.context.finish()  # reading a storage buffer does not wait for the draws that write to it
        if any(flag.read()):
            flag.clear()
            raise InputError(
                f"{self._file}: its loops run over {LLVMPIPE_LOOP_LIMIT:,} times in total for one pixel, which is the "
                "limit of the software renderer (llvmpipe). Use fewer iterations, or render on a GPU"
            )


def _compile(
    gpu: Gpu, stages: list[UserSource], finish: Finish, followed: Mapping[str, str], check_loops: bool
) -> Program:
    """Compiles the pass, with as many variables initialised to zero as the compiler accepts.

    Errors are reported from the code as the user wrote it.
    """
    file = stages[0].file
    attempts: dict[Zeroing, str] = {"all": "", "outside macros": "variables declared in macros", "none": "variables"}
    for zeroing, left_out in attempts.items():
        translated = [stage.translated(finish, followed, zeroing=zeroing, check_loops=check_loops) for stage in stages]
        try:
            program = gpu.compile(*translated, ours=False)
        except CompileError as error:
            message = re.sub(rf"(?<=[`'\"])({USER_PREFIX}|{GIVEN_PREFIX}|{PREFIX})", "", str(error))
            continue
        if left_out:
            notice(f"{file}: uninitialised {left_out} could not be set to zero, as WebGL does. Give them values")
        return program
    # A linker error has no line of code, and so does not name the file yet.
    raise InputError(message if "\n" in message else f"{file}: {message}")


def _uniform_key(name: str) -> str:
    if name.startswith(GIVEN_PREFIX):
        return USER_KEY + name.removeprefix(GIVEN_PREFIX)
    is_wrappers = name.startswith(PREFIX) and not name.startswith(USER_PREFIX)
    return name.removeprefix(PREFIX) if is_wrappers else USER_KEY + name.removeprefix(USER_PREFIX)


def _as_declared(value: Any, uniform: moderngl.Uniform) -> Any:
    """Converts a built-in value to the type that the shader declares, such as vec2 for iResolution."""
    is_float = uniform.fmt.endswith("f")  # type: ignore[attr-defined]
    count = uniform.dimension * uniform.array_length
    known = np.ravel(np.array(value, object))
    # Numbers that need no conversion are left as they are, because they may be ramps.
    numbers = [
        number if is_float or isinstance(number, int) else int(number) for number in (*known, *[0] * count)[:count]
    ]
    if uniform.array_length > 1:
        return numbers
    return tuple(numbers) if count > 1 else numbers[0]
