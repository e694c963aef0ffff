"""A user's `image`, still or footage, fitted to a room and held in a texture."""

from typing import NamedTuple

import moderngl
import numpy as np
from PIL import Image

from ...gpu.context import Gpu
from ...gpu.target import Box
from ...media.material import Footage, Picture
from ...scene.image import Fit
from ...scene.units import Size

__all__ = ["Fit", "ImageTexture", "Spot", "fitted"]

LARGEST_SIDE = 8192  # of a texture, which bounds its memory


class Spot(NamedTuple):
    """Where an image lies, in samples from its room's top left. It may reach outside the room."""

    left: float
    top: float
    width: float
    height: float


def fitted(aspect: float, room: tuple[float, float], fit: Fit, focus: float = 0.5) -> Spot:
    """As CSS's `object-fit`. `focus` moves the crop of `cover` from the left or top to the right or bottom."""
    room_width, room_height = room
    choose = max if fit == "cover" else min
    height = choose(room_height, room_width / aspect)
    width = height * aspect
    share = focus if fit == "cover" else 0.5
    return Spot((room_width - width) * share, (room_height - height) * share, width, height)


class ImageTexture:
    """Premultiplied and top row first. It has as many texels as it fills samples of `room`, unless the image has fewer.

    Footage steps through time, so a workspace `keep`s this.
    """

    def __init__(self, gpu: Gpu, image: Picture | Footage, room: Size, fit: Fit, repeat: bool = False) -> None:
        self._gpu = gpu
        self._image = image
        self._repeat = repeat
        self._shown: int | None = None
        self.inked = Spot(0, 0, 1, 1)  # the part that is not clear, as shares of the image
        self._largest = min(LARGEST_SIDE, gpu.largest_texture)
        if isinstance(image, Footage):
            self.aspect = Size(*image.size).aspect
            self.opaque = not image.has_alpha
            size = self._size_for(Size(*image.size), room, fit)
            self._reader = gpu.own(image.reader(size))
            self._texture = gpu.target(size, dtype="f1", smooth=True).texture
        else:
            self._load_still(image, room, fit)

    def key(self, time: float) -> int:
        """Times with equal keys show the same."""
        return self._image.index_at(time, self._repeat) if isinstance(self._image, Footage) else 0

    def at(self, time: float) -> moderngl.Texture:
        """Valid until the next call."""
        index = self.key(time)
        if isinstance(self._image, Footage) and index != self._shown:
            self._texture.write(self._reader.frame(index))
            self._shown = index
        return self._texture

    def _load_still(self, picture: Picture, room: Size, fit: Fit) -> None:
        spot = fitted(picture.size[0] / picture.size[1], room, fit)
        longest = round(max(spot.width, spot.height))
        # A raster is read larger, so that its exact shape is known before it is reduced to whole samples.
        pixels = picture.pixels(min(max(longest if picture.is_vector else 2 * longest, 1), self._largest))
        self.opaque = bool(pixels[..., 3].min() == 1)
        pixels[..., :3] *= pixels[..., 3:]
        pixels *= 255
        image = Image.frombytes("RGBa", pixels.shape[1::-1], np.rint(pixels, out=pixels).astype(np.uint8).tobytes())
        self.aspect = image.width / image.height
        reduced = image.resize(self._size_for(Size(*image.size), room, fit), Image.Resampling.HAMMING)
        self._texture = self._gpu.texture(np.asarray(reduced))
        if box := reduced.getchannel(3).getbbox():
            # A smooth read reaches a texel further.
            ink = Box(*box).grown(1).within(Box(0, 0, *reduced.size))
            self.inked = Spot(*np.divide((ink.left, ink.top, *ink.size), reduced.size * 2).tolist())

    def _size_for(self, natural: Size, room: Size, fit: Fit) -> Size:
        shown = fitted(natural.aspect, room, fit).height / natural.height
        return natural.scaled(min(shown, 1, self._largest / max(natural)))
