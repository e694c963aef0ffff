"""The textures of the `drop` mode: a word, logo or picture, and the sharp and blurred shadows of its outline."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...arrays import Floats
from ...gpu.blur import gaussian
from ...gpu.context import Gpu
from ...media.material import Mark, StillImage
from ...scene.shadows import Shadow
from ...scene.units import Size
from ..kit.inks import Inks, Rgb, inks_of
from .parts import Sprite

MAX_IMAGE_SIDE, MAX_BLURRED_SIDE = 6144, 2048  # in texels
# A wider blur is computed from a reduced outline. Half this sigma is still smooth enough to be enlarged.
MAX_SIGMA_TEXELS = 6
INVISIBLE_SIGMA = 20  # in lengths of the outline. A shadow this blurred is fainter than a tenth of a level
DARK_LEVEL = 0.3


class Silhouette:
    """The subject, centred in a frame of `size` samples, of which it spans the fraction `scale`.

    `plain` is the part that takes the fill colour. `colored` is the part with colours of its own, and is drawn over it.
    """

    def __init__(self, gpu: Gpu, subject: Mark | StillImage, lost: Rgb | None, size: Size, scale: float) -> None:
        self._gpu = gpu
        bounds = np.array(size) * scale
        self.is_dark_picture = False
        plain = colors = None
        if isinstance(subject, StillImage):
            colors = _fitted_image(subject, bounds)
            outline = colors[..., 3]
            self.is_dark_picture = bool(colors[..., :3].mean() < DARK_LEVEL * outline.mean())
            if lost:  # the picture is a logo of one colour, which would vanish
                plain, colors = outline, None
        else:
            em_pixels = min(*bounds / subject.size, (gpu.largest_texture - 2) / max(subject.size))
            if subject.has_color:
                inks = inks_of(subject, em_pixels, lost)
                outline, colors = inks
                plain = _plain_part(inks)
            else:
                plain = outline = subject.mask(em_pixels)
        shape = np.array(outline.shape[::-1])
        self._span = np.maximum(np.round(shape * (bounds / shape).min()), 1)
        self._corner = (size - self._span) // 2  # on whole samples, which keeps the subject crisp
        self._outline = outline
        self._sharp = self._sprite(outline)
        self.plain = None if plain is None else self._sprite(plain)
        self.colored = None if colors is None else self._sprite(colors)
        self._blurred = lru_cache(maxsize=64)(self._blur)
        self._reduced = lru_cache(maxsize=16)(self._reduce)

    def shadow(self, shadow: Shadow) -> Sprite:
        """The outline, moved, blurred and coloured. The shadow's lengths are in samples."""
        sprite = self._blurred(shadow.blur / 2) if shadow.blur else self._sharp
        return sprite._replace(corner=np.add(sprite.corner, (shadow.x, shadow.y)), tint=shadow.color.premultiplied)

    def _sprite(self, texels: NDArray[np.uint8]) -> Sprite:
        texel = self._span / self._outline.shape[::-1]
        return Sprite(self._gpu.padded_texture(texels), self._corner - texel, self._span + 2 * texel)

    def _reduce(self, factor: int) -> NDArray[np.uint16]:
        """The outline at 16 bits, with each square of `factor` texels averaged into one."""
        sums: NDArray[Any] = self._outline
        for axis in (0, 1):
            sums = np.add.reduceat(sums, range(0, sums.shape[axis], factor), axis, np.float32)
        return np.asarray(sums * (257 / factor**2) + 0.5, np.uint16)

    def _blur(self, sigma: float) -> Sprite:
        longest = max(self._outline.shape)
        texel = self._span / self._outline.shape[::-1]
        sigma_texels = min(sigma / texel.max(), INVISIBLE_SIGMA * longest)
        min_factor = np.clip(max(sigma_texels / MAX_SIGMA_TEXELS, longest / MAX_BLURRED_SIDE), 1, longest)
        factor = 2 ** math.ceil(math.log2(min_factor))
        margin = math.ceil(3.2 * sigma_texels / factor) + 1
        source = self._gpu.texture(np.pad(self._reduced(factor), margin))
        targets = [self._gpu.target(Size(*source.size), 1, "nu2", smooth=True) for _ in range(2)]
        texture = gaussian(self._gpu, source, sigma_texels / factor, *targets)
        return Sprite(texture, self._corner - margin * factor * texel, texture.size * texel * factor)


def _plain_part(inks: Inks) -> NDArray[np.uint8]:
    """The coverage that adds up to the mask once the colours are drawn over it. The full mask would leave a fringe."""
    own = inks.colors[..., 3].astype(np.float32)
    return np.rint(255 * (inks.mask - own) / np.maximum(255 - own, 1)).astype(np.uint8)


def _fitted_image(picture: StillImage, bounds: Floats) -> NDArray[np.uint8]:
    """The picture as premultiplied RGBA, cropped to its visible part and no larger than `bounds`."""
    # Reading twice the final size leaves enough resolution after the crop.
    pixels = picture.pixels(int(np.clip(2 * max(bounds), 512, MAX_IMAGE_SIDE)))
    pixels[..., :3] *= pixels[..., 3:]
    pixels *= 255
    pixels += 0.5
    image = Image.frombytes("RGBa", pixels.shape[1::-1], pixels.astype(np.uint8).tobytes())
    image = image.crop(image.getchannel(3).getbbox())
    return np.asarray(image.resize(Size(*image.size).scaled(min(*bounds / image.size, 1)), Image.Resampling.HAMMING))
