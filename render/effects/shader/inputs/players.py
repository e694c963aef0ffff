"""Texture players. Each one provides one kind of shader input as a texture, for any time."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import moderngl
import numpy as np
from numpy.typing import NDArray

from ....gpu.context import Gpu
from ....scene.image import Fit
from ....scene.units import Size
from ..bindings import Binding
from .analyser import COLUMNS, Analyser, Samples, read_at
from .textures import Texture, set_sampling

if TYPE_CHECKING:
    from ...kit.image import ImageRect


class Framing(NamedTuple):
    """The settings with which pictures, words and logos are fitted to the frame."""

    size: Size
    straight: bool  # whether alpha is straight instead of premultiplied
    fit: Fit
    focus: float
    mark_size: float
    logo_colors: bool


class TexturePlayer(Protocol):
    def at(self, time: float) -> Texture:
        """The texture for this time. The next call may overwrite it."""


class PictureSource(Protocol):
    """A source of pictures in the compositor's form: premultiplied, with the top row first."""

    def key(self, time: float) -> Hashable:
        """Times with equal keys show the same picture."""

    def at(self, time: float) -> moderngl.Texture: ...


class StillPlayer:
    def __init__(self, texture: Any) -> None:
        self._texture = texture

    def key(self, time: float) -> None:
        return None

    def at(self, time: float) -> Any:
        return self._texture


class PictureConverter:
    """Converts a picture to the form that users' shaders expect: bottom row first, and usually with straight alpha."""

    def __init__(self, gpu: Gpu, binding: Binding, size: Size, *, straight: bool) -> None:
        self._binding = binding
        self._straight = straight
        self._target = gpu.target(size, dtype="nu2")
        self._gpu = gpu

    def convert(self, picture: moderngl.Texture, rect: "ImageRect | None" = None) -> moderngl.Texture:
        """Draws the picture at `rect`, or over the whole target, and returns the texture of the target."""
        width, height = self._target.size
        left, top, rect_width, rect_height = rect or (0, 0, width, height)
        if self._binding.flip:
            top, rect_height = height - top, -rect_height
        taps = max(round(picture.width / rect_width), 1)
        constants = {"STRAIGHT": self._straight, "LINEAR_LIGHT": self._binding.srgb, "TAPS": taps}
        program = self._gpu.program("shader/convert.frag", None, **constants)
        program.draw(self._target, picture=picture, spot=(left, top, rect_width, rect_height))
        set_sampling(self._target.texture, self._binding)
        return self._target.texture


class ConvertingPlayer:
    """Plays a picture source, and converts each picture once."""

    def __init__(self, source: PictureSource, converter: PictureConverter, rect: "ImageRect | None" = None) -> None:
        self._source = source
        self._converter = converter
        self._rect = rect
        self._latest: tuple[Hashable, moderngl.Texture] | None = None

    def at(self, time: float) -> moderngl.Texture:
        key = self._source.key(time)
        if not self._latest or self._latest[0] != key:
            self._latest = key, self._converter.convert(self._source.at(time), self._rect)
        return self._latest[1]


class SoundPlayer:
    """A sound's spectrum in row 0 and its waveform in row 1, or only one of the two, as the binding asks."""

    def __init__(self, gpu: Gpu, binding: Binding, samples: Samples) -> None:
        self._binding = binding
        self._analyser = Analyser(samples)
        self._read = 0
        self._texture = gpu.texture(self._rows(self._read))
        if binding.kind != "sound":
            self._texture.swizzle = "RRR1"  # ISF's sound textures are grey, while Shadertoy's use only red
        set_sampling(self._texture, binding)

    def at(self, time: float) -> moderngl.Texture:
        if read_at(time) != self._read:
            self._read = read_at(time)
            self._texture.write(self._rows(self._read))
            set_sampling(self._texture, self._binding)
        return self._texture

    def _rows(self, read: int) -> NDArray[np.uint8]:
        analyser = self._analyser
        if self._binding.kind == "sound":
            return np.stack([analyser.spectrum(read), analyser.wave(read)])
        first_columns = np.arange(self._binding.columns) * COLUMNS // self._binding.columns
        if self._binding.kind == "wave":
            return analyser.wave(read)[None, first_columns]
        loudest: NDArray[np.uint8] = np.maximum.reduceat(analyser.spectrum(read), first_columns)
        return loudest[None]
