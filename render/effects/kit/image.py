"""Fits a user's still image or footage into an area, and holds it in a texture."""

from typing import NamedTuple

import moderngl
import numpy as np
from PIL import Image

from ...gpu.context import Gpu
from ...gpu.target import Box
from ...media.material import Footage, StillImage
from ...scene.image import Fit
from ...scene.units import Size

MAX_TEXTURE_SIDE = 8192  # limits the memory that one image can take


class ImageRect(NamedTuple):
    """Where an image lies, in samples from the top left of its area. It may extend outside the area."""

    left: float
    top: float
    width: float
    height: float


def fit_image(aspect: float, area: tuple[float, float], fit: Fit, focus: float = 0.5) -> ImageRect:
    """Works like CSS's `object-fit`. `focus` moves the crop of `cover` from the left or top to the right or bottom."""
    area_width, area_height = area
    choose = max if fit == "cover" else min
    height = choose(area_height, area_width / aspect)
    width = height * aspect
    position = focus if fit == "cover" else 0.5
    return ImageRect((area_width - width) * position, (area_height - height) * position, width, height)


def fitted_size(aspect: float, area: Size, fit: Fit, snap: float = 0) -> Size:
    """The fitted size in whole samples. Within `snap` samples of the area's size, it fills the area exactly."""
    _, _, width, height = fit_image(aspect, area, fit)
    if abs(width - area.width) <= snap and abs(height - area.height) <= snap:
        return area
    return Size(max(1, round(width)), max(1, round(height)))


class ImageTexture:
    """A premultiplied texture with the top row first. It has the size of `fitted_size`, unless the image is smaller.

    For footage it changes with time, so create it with `Workspace.keep`, not `bake`.
    """

    def __init__(
        self, gpu: Gpu, image: StillImage | Footage, area: Size, fit: Fit, repeat: bool = False, snap: float = 0
    ) -> None:
        self._image = image
        self._repeat = repeat
        self._loaded_index: int | None = None
        self.visible = ImageRect(0, 0, 1, 1)  # the part that is not transparent, in fractions of the image
        max_side = min(MAX_TEXTURE_SIDE, gpu.largest_texture)

        def texture_size(natural: Size) -> Size:
            size = min(fitted_size(self.aspect, area, fit, snap), natural, key=lambda one: one.width * one.height)
            return size.scaled(min(1, max_side / max(size)))

        if isinstance(image, Footage):
            self.aspect = image.size.aspect
            self.opaque = not image.has_alpha
            size = texture_size(image.size)
            self._reader = gpu.own(image.reader(size))
            self._texture = gpu.target(size, dtype="f1", smooth=True).texture
            return
        # A raster is decoded at up to twice the size, so that the last step can reduce it to the exact size.
        longest = max(fitted_size(image.size[0] / image.size[1], area, fit)) * (1 if image.is_vector else 2)
        decoded = image.rgba(min(longest, max_side)).convert("RGBa")
        self.aspect = (image.file.size or Size(*decoded.size)).aspect
        self._load_still(gpu, decoded.resize(texture_size(Size(*decoded.size)), Image.Resampling.HAMMING))

    def key(self, time: float) -> int:
        """Times with equal keys show the same frame."""
        return self._image.index_at(time, self._repeat) if isinstance(self._image, Footage) else 0

    def at(self, time: float) -> moderngl.Texture:
        """The frame for this time. The next call may overwrite it."""
        index = self.key(time)
        if isinstance(self._image, Footage) and index != self._loaded_index:
            self._texture.write(self._reader.frame(index))
            self._loaded_index = index
        return self._texture

    def _load_still(self, gpu: Gpu, premultiplied: Image.Image) -> None:
        self._texture = gpu.texture(np.asarray(premultiplied))
        alpha = premultiplied.getchannel(3)
        self.opaque = alpha.getextrema()[0] == 255
        if bounds := alpha.getbbox():
            box = Box(*bounds).grown(1).within(Box(0, 0, *alpha.size))  # linear filtering spreads it by a texel
            self.visible = ImageRect(*np.divide((box.left, box.top, *box.size), alpha.size * 2).tolist())
