"""A word, logo or picture as the `drop` mode needs it: itself, its outline, and that outline blurred."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...arrays import Floats
from ...gpu.context import Gpu
from ...media.material import Mark, Picture
from ...scene.units import Size
from ..kit.inks import Inks, Rgb, inks_of
from .parts import Cutout

LARGEST_IMAGE, LARGEST_BLURRED = 6144, 2048  # texels a side
# A blur of this many texels is smooth enough to be enlarged, so wider ones are made from a smaller outline.
TEXELS_A_SIGMA = 3
DARK = 0.3


class Silhouette:
    """Centred in a frame of `size` samples, of which it spans the share `scale`.

    `plain` is what takes the fill's colour, and `colored` what has its own and lies over that. `sharp` is the outline.
    """

    def __init__(self, gpu: Gpu, subject: Mark | Picture, lost: Rgb | None, size: Size, scale: float) -> None:
        self._gpu = gpu
        room = np.array(size) * scale
        self.is_dark_picture = False
        plain = colors = None
        if isinstance(subject, Picture):
            colors = _fitted_image(subject, room)
            outline = colors[..., 3]
            self.is_dark_picture = bool(colors[..., :3].mean() < DARK * outline.mean())
        else:
            em_pixels = min(*room / subject.size, (gpu.largest_texture - 2) / max(subject.size))
            if subject.has_color:
                inks = inks_of(subject, em_pixels, lost)
                outline, colors = inks
                plain = _plain_part(inks)
            else:
                plain = outline = subject.mask(em_pixels)
        shape = np.array(outline.shape[::-1])
        self._span = np.maximum(np.round(shape * (room / shape).min()), 1)
        self._corner = (size - self._span) // 2  # on whole samples, which keeps the subject crisp
        self._outline = Image.fromarray(outline)
        self.sharp = self._cutout(outline)
        self.plain = None if plain is None else self._cutout(plain)
        self.colored = None if colors is None else self._cutout(colors)
        self.blurred = lru_cache(maxsize=64)(self._blur)
        self._reduced = lru_cache(maxsize=16)(self._reduce)

    def _cutout(self, texels: NDArray[np.uint8]) -> Cutout:
        texel = self._span / self._outline.size
        return Cutout(self._gpu.padded_texture(texels), self._corner - texel, self._span + 2 * texel)

    def _reduce(self, halvings: int) -> NDArray[np.float32]:
        width, height = np.ceil(np.array(self._outline.size) / 2**halvings).astype(int).tolist()
        return np.asarray(self._outline.resize((width, height), Image.Resampling.BOX), np.float32) / np.float32(255)

    def _blur(self, sigma: float) -> Cutout:
        """A Gaussian blur is a matrix on each side of the outline."""
        least_texel = max(sigma / TEXELS_A_SIGMA / 2, max(self._span) / LARGEST_BLURRED)
        outline = self._reduced(max(0, math.ceil(math.log2(least_texel * self._outline.width / self._span[0]))))
        matrices, spans = [], []
        for count, span in zip(outline.shape[::-1], self._span, strict=True):
            texel = span / count
            step = max(texel, sigma / TEXELS_A_SIGMA / 2)
            outputs = round(span / step) + 2 * math.ceil(3.2 * sigma / step + 1)
            places = (np.arange(outputs) - (outputs - 1) / 2) * step
            edges = (np.arange(count + 1) - count / 2) * texel
            below = np.interp((edges - places[:, None]) / sigma, *_normal_integral())
            matrices.append(np.diff(below).astype(np.float32))
            spans.append(outputs * step)
        blurred = matrices[1] @ outline @ matrices[0].T
        texture = self._gpu.texture((blurred.clip(0, 1) * 65535 + 0.5).astype(np.uint16))
        return Cutout(texture, self._corner + (self._span - spans) / 2, np.array(spans))


def _plain_part(inks: Inks) -> NDArray[np.uint8]:
    """The coverage that, with the colours laid over it, adds up to the mask. The whole mask would show as a fringe."""
    own = inks.colors[..., 3].astype(np.float32)
    return np.rint(255 * (inks.mask - own) / np.maximum(255 - own, 1)).astype(np.uint8)


@lru_cache
def _normal_integral() -> tuple[Floats, Floats]:
    sigmas = np.linspace(-3.2, 3.2, 257)
    rise = np.array([math.erf(x / math.sqrt(2)) for x in sigmas])
    return sigmas, rise / rise[-1] / 2  # scaled to end just where the texture does


def _fitted_image(picture: Picture, room: Floats) -> NDArray[np.uint8]:
    """Premultiplied, without its empty border, and no larger than `room`."""
    # Twice what is needed leaves enough after the crop.
    pixels = picture.pixels(int(np.clip(2 * max(room), 512, LARGEST_IMAGE)))
    pixels[..., :3] *= pixels[..., 3:]
    pixels *= 255
    pixels += 0.5
    image = Image.frombytes("RGBa", pixels.shape[1::-1], pixels.astype(np.uint8).tobytes())
    image = image.crop(image.getchannel(3).getbbox())
    return np.asarray(image.resize(Size(*image.size).scaled(min(*room / image.size, 1)), Image.Resampling.HAMMING))
