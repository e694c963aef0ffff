"""Generates placeholders for Shadertoy's stock media and for empty inputs. They do not depend on the scene's seed."""

from functools import cache

import moderngl
import numpy as np

from ....gpu.context import Gpu
from ....scene.units import Size
from ..bindings import SOUND_KINDS, Binding, StandIn
from ..inputs.cubes import FACES
from ..inputs.players import ConvertingPlayer, Framing, PictureConverter, SoundPlayer, StillPlayer, TexturePlayer
from ..inputs.textures import to_uint16, upload
from . import font, music, noise, surfaces

ARRAYS = {
    "colour noise": noise.color_noise,
    "grey noise": noise.grey_noise,
    "blue noise": noise.blue_noise,
    "Bayer matrix": noise.bayer_texels,
    "font": font.atlas,
    "sprite": surfaces.sprite,
    **surfaces.SURFACES,
}
VIDEO_SIZE = Size(640, 360)
VIDEO_RATE = 30
# The constants of shaders/shader/stand_ins/view.frag for each placeholder that it draws.
VIEWS = {
    "photo": {"SUN_HEIGHT": 0.45, "LANDSCAPE": True, "FIGURE": False},
    "sunset": {"SUN_HEIGHT": 0.07, "LANDSCAPE": True, "FIGURE": False},
    "video": {"SUN_HEIGHT": 0.2, "LANDSCAPE": True, "FIGURE": False},
    "camera": {"SUN_HEIGHT": 0.45, "LANDSCAPE": True, "FIGURE": True},
    "green screen": {"SUN_HEIGHT": 0.45, "LANDSCAPE": False, "FIGURE": True},
}
STILL_VIEWS = ("photo", "sunset")


def player_of(gpu: Gpu, binding: Binding, framing: Framing) -> TexturePlayer:
    assert isinstance(binding.source, StandIn)
    look, side = binding.source
    if binding.kind in SOUND_KINDS:
        return SoundPlayer(gpu, binding, music.samples if look == "music" else music.silence)
    if binding.kind == "cube":
        return StillPlayer(upload(gpu, to_uint16(_sky(gpu, side, look == "blurred sky"), binding.srgb), binding))
    if binding.kind == "volume":
        return StillPlayer(upload(gpu, noise.volume(side, 1 if look == "grey noise" else 4) * np.uint16(257), binding))
    if look in ARRAYS:
        return StillPlayer(upload(gpu, to_uint16(_texels(look, side).astype(np.float32) / 255, binding.srgb), binding))
    size = Size(side, side) if look in STILL_VIEWS else VIDEO_SIZE
    size = framing.size if binding.fitted else size
    return ConvertingPlayer(_LandscapeVideo(gpu, look, size), PictureConverter(gpu, binding, size, straight=False))


@cache
def _texels(look: str, side: int) -> noise.Texels:
    return ARRAYS[look](side)


class _LandscapeVideo:
    """Draws one of `VIEWS`, as a still or as a video."""

    def __init__(self, gpu: Gpu, look: str, size: Size) -> None:
        self._moves = look not in STILL_VIEWS
        self._program = gpu.program("shader/stand_ins/view.frag", None, **VIEWS[look])
        self._target = gpu.target(size, dtype="f1", smooth=True)

    def key(self, time: float) -> int:
        return int(time * VIDEO_RATE + 1e-6) if self._moves else 0

    def at(self, time: float) -> moderngl.Texture:
        self._program.draw(self._target, size=self._target.size, time=self.key(time) / VIDEO_RATE, seed=0)
        return self._target.texture


def _sky(gpu: Gpu, side: int, is_blurred: bool) -> noise.Texels:
    program = gpu.program("shader/stand_ins/sky.frag", TAPS=64 if is_blurred else 1)
    target = gpu.target(Size(side, side))
    faces = []
    for axes in FACES:
        program.draw(target, axes=axes, side=side, seed=0)
        faces.append(target.read())
    return np.stack(faces)
