"""The `drop` mode: shadows that follow the outline of a word or picture, away from a lamp."""

import cmath
import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...errors import InputError
from ...gpu.context import Gpu
from ...media.image import read_image
from ...media.text import Text
from ...scene.color import Color
from ...scene.pointer import Floats
from ...scene.scene import Scene
from ...scene.units import Size
from .mode import Mode, given_in
from .painter import Cutout, Picture
from .params import BoxShadowsParams

LAMP_RATE = math.tau / 5
# In short sides of the frame: a lamp this far from the middle casts the offsets as written, and no lamp is further off.
LAMP_DISTANCE, FURTHEST_LAMP = 0.35, 0.5
LARGEST_IMAGE, LARGEST_BLURRED = 6144, 2048  # texels a side
# A blur of this many texels is smooth enough to be enlarged, so wider ones are made from a smaller outline.
TEXELS_A_SIGMA = 3
# A picture darker than this would be lost on the mode's own ground, and gets paper.
DARK, PAPER = 0.3, Color.parse("#f7efe2")


def check_subject(params: BoxShadowsParams) -> None:
    if not params.image:
        Text(params.word, params.font)
    elif not read_image(params.image, 512)[..., 3].any():
        raise InputError(f"{params.image}: is wholly transparent, so it casts no shadow")


class Drop(Mode):
    def __init__(self, scene: Scene, gpu: Gpu, size: Size) -> None:
        super().__init__(scene, gpu, size)
        self._gpu, self._size = gpu, size
        room = np.array(size) * self.params.scale
        self._on_paper = False
        if self.params.image:
            pixels = _fitted_image(self.params, room)
            outline = pixels[..., 3]
            chosen = "ground" in given_in(scene) or scene.transparent
            self._on_paper = not chosen and pixels[..., :3].mean() < DARK * outline.mean()
        else:
            text = Text(self.params.word, self.params.font)
            pixels = outline = text.mask(min(*room / text.size, (gpu.largest_texture - 2) / max(text.size)))
        shape = np.array(outline.shape[::-1])
        self._span = np.maximum(np.round(shape * (room / shape).min()), 1)
        self._corner = (size - self._span) // 2  # on whole samples, which keeps the subject crisp
        self._outline = Image.fromarray(outline)
        self._subject = self._cutout(pixels)
        self._sharp = self._cutout(outline) if self.params.image else self._subject
        self._blurred = lru_cache(maxsize=64)(self._blur)
        self._reduced = lru_cache(maxsize=16)(self._reduce)

    def ground(self, params: BoxShadowsParams) -> Color:
        return PAPER if self._on_paper else super().ground(params)

    def picture_key(self, time: float) -> object:
        return self._lamp_phase(time), *self.pointer.at(time)[0].tolist()

    def picture(self, time: float, params: BoxShadowsParams) -> Picture:
        assert params.fill
        px = params.pixels_a_px(self.scene.size) * self._size.height / self.scene.size.height
        # Offsets are complex numbers, so one factor turns and stretches them all.
        heading = cmath.exp(1j * cmath.phase(sum(complex(shadow.x, shadow.y) for shadow in params.shadows)))
        ((x, y, presence),) = self.pointer.at(time)
        away = complex((0.5 - x) * self._size.width, (0.5 - y) * self._size.height) / min(self._size)
        away *= FURTHEST_LAMP / max(abs(away), FURTHEST_LAMP) / LAMP_DISTANCE
        turn = (1 - presence) * cmath.exp(1j * self._lamp_phase(time)) + presence * away / heading
        cutouts = []
        for shadow in reversed(params.shadows):
            cutout = self._blurred(shadow.blur * px / 2) if shadow.blur else self._sharp
            offset = complex(shadow.x, shadow.y) * turn * px
            corner = cutout.corner + np.array([offset.real, offset.imag])
            cutouts.append(cutout._replace(corner=corner, tint=shadow.color.premultiplied))
        return [*cutouts, self._subject if params.image else self._subject._replace(tint=params.fill.premultiplied)]

    def _lamp_phase(self, time: float) -> float:
        return self.phase(LAMP_RATE, time) * self.scene.ghost

    def _cutout(self, texels: NDArray[np.uint8]) -> Cutout:
        texel = self._span / self._outline.size
        return Cutout(self._gpu.mask(texels), self._corner - texel, self._span + 2 * texel)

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


@lru_cache
def _normal_integral() -> tuple[Floats, Floats]:
    sigmas = np.linspace(-3.2, 3.2, 257)
    rise = np.array([math.erf(x / math.sqrt(2)) for x in sigmas])
    return sigmas, rise / rise[-1] / 2  # scaled to end just where the texture does


def _fitted_image(params: BoxShadowsParams, room: Floats) -> NDArray[np.uint8]:
    """Premultiplied, without its empty border, and no larger than `room`."""
    assert params.image
    # Twice what is needed leaves enough after the crop.
    pixels = read_image(params.image, int(np.clip(2 * max(room), 512, LARGEST_IMAGE)))
    pixels[..., :3] *= pixels[..., 3:]
    pixels *= 255
    pixels += 0.5
    image = Image.frombytes("RGBa", pixels.shape[1::-1], pixels.astype(np.uint8).tobytes())
    image = image.crop(image.getchannel(3).getbbox())
    return np.asarray(image.resize(Size(*image.size).scaled(min(*room / image.size, 1)), Image.Resampling.HAMMING))
