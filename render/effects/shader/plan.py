"""The plan that every shader format is turned into: the passes to draw, and the inputs of each. It uses no GL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...scene.units import Size
from .bindings import Binding
from .glsl.dialect import UserSource
from .params import Value
from .size_expression import SizeExpression
from .uniform_spec import UniformSpec


class BufferSpec(NamedTuple):
    """Describes the buffer that a pass draws into. Bindings refer to the buffer by its name."""

    name: str
    dtype: str = "f4"
    sides: tuple[SizeExpression, SizeExpression] | None = None  # the width and height, or None for the output's size
    cube_side: int = 0  # the size of a face for a cube map, and otherwise 0

    def size(self, output: Size, values: Mapping[str, Value]) -> Size:
        """The buffer's size, which in ISF may depend on the `values` of uniforms."""
        if self.cube_side:
            return Size(self.cube_side, self.cube_side)
        if not self.sides:
            return output
        variables = {**values, "WIDTH": output.width, "HEIGHT": output.height}
        width, height = (side.pixels(variables) for side in self.sides)
        return Size(width, height)


class Pass(NamedTuple):
    """One draw of a user's shader, into a buffer, the final image or the soundtrack."""

    source: UserSource
    bindings: Mapping[str, Binding]  # by sampler name. A sampler without a binding reads as black
    uniforms: Sequence[UniformSpec] = ()  # the uniforms that the user can set
    target: BufferSpec | None = None  # None for the image and the sound
    vertex: UserSource | None = None
    channels: Mapping[int, Binding] = {}  # by channel number, for code that asks for a channel's size or time

    @property
    def sources(self) -> list[UserSource]:
        return [self.source, self.vertex] if self.vertex else [self.source]

    @property
    def reads(self) -> set[object]:
        """The sources of the pass's bindings."""
        return {binding.source for binding in self.bindings.values()}

    @property
    def may_skip_pixels(self) -> bool:
        """Whether the pass may leave some pixels of its target undrawn."""
        return "discard" in self.source.symbols.words or self.vertex is not None


@dataclass
class Plan:
    path: Path
    image: Pass
    built_ins: Mapping[str, str]  # maps the host's built-in uniforms to the quantities of `BuiltInUniforms`
    defaults: Mapping[str, Value] = field(default_factory=dict)  # uniform defaults from a header or from comments
    buffers: list[Pass] = field(default_factory=list)  # in drawing order
    sound: Pass | None = None
    transition_images: tuple[Binding, Binding] | None = None  # for a transition, the pictures that it goes from and to
    premultiplied: bool = False  # whether the image pass writes premultiplied colour
    files: set[Path] = field(default_factory=set)  # the files of code, with their includes
    notices: list[str] = field(default_factory=list)

    @property
    def passes(self) -> list[Pass]:
        return [*self.buffers, self.image, *([self.sound] if self.sound else [])]

    @property
    def uniforms(self) -> list[UniformSpec]:
        return [uniform for shader_pass in self.passes for uniform in shader_pass.uniforms]

    @property
    def stores(self) -> dict[str, BufferSpec]:
        """The buffers that the passes draw into, by name."""
        return {buffer.target.name: buffer.target for buffer in self.buffers if buffer.target}

    @property
    def words(self) -> set[str]:
        """Every word in the code that draws the picture, which excludes the Sound pass."""
        sources = (source for shader_pass in (*self.buffers, self.image) for source in shader_pass.sources)
        return {word for source in sources for word in source.symbols.words}

    @property
    def bindings(self) -> set[Binding]:
        found = set(self.transition_images or ())
        for shader_pass in self.passes:
            found.update(shader_pass.bindings.values(), shader_pass.channels.values())
        return found

    @property
    def has_feedback(self) -> bool:
        """Whether a step depends on the previous one, because a buffer is read before it is drawn or keeps old pixels."""
        undrawn = set(self.stores)
        for buffer in self.buffers:
            assert buffer.target
            if "discard" in buffer.source.symbols.words or buffer.reads & undrawn:
                return True
            undrawn.discard(buffer.target.name)
        return False
