"""The textures that fade-motion bakes from its word or logo."""

from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from ...arrays import Floats
from ...gpu.context import Gpu
from ...media.material import Mark
from ..kit.inks import Rgb, inks_of

# For the bleed and the halo: how much larger than the mark they are, and their blur in ems.
BLEED, HALO = (0.055, 0.05), (0.018, 0.014)
# The enlargement dies away for marks of about this many ems. It would put stray letters beside the ends of a long line.
ENLARGEMENT_EMS = 8
SOFT_EM_PIXELS = 240


class Art(NamedTuple):
    """A mark, and whether its logo keeps its own colours. Emoji always keep theirs."""

    mark: Mark
    logo_colors: bool
    lost: Rgb | None = None  # a colour of the logo that would vanish, and is drawn like the word instead

    @property
    def has_color(self) -> bool:
        mark = self.mark
        return bool(mark.logo and self.logo_colors) or bool(mark.text and mark.text.has_color)

    def ink(self, em_pixels: float) -> NDArray[np.uint8]:
        return self.mark.mask(em_pixels) if self.logo_colors and not self.lost else self.mark.stencil(em_pixels)

    def colors(self, em_pixels: float) -> NDArray[np.uint8]:
        """The colours of the logo and emoji, premultiplied."""
        if self.lost:
            return inks_of(self.mark, em_pixels, self.lost).colors
        straight = Image.fromarray(self.mark.colors(em_pixels, self.logo_colors))
        return np.asarray(straight.convert("RGBa"))


class MaskTextures(NamedTuple):
    texture: moderngl.Texture
    colors: moderngl.Texture | None  # premultiplied; None if the mark has no colours of its own
    ems: Floats  # the size that both textures span


def core_mask(gpu: Gpu, art: Art, em_pixels: float) -> MaskTextures:
    """The mark's ink. If the mark has colours of its own, a second channel holds the part of the ink that has them."""
    em_pixels = min(em_pixels, (gpu.largest_texture - 4) / max(art.mark.size))
    ink = art.ink(em_pixels)
    ems = art.mark.size * (1 + 2 / np.array(ink.shape[::-1]))
    if not art.has_color:
        return MaskTextures(gpu.padded_texture(ink), None, ems)
    colors = art.colors(em_pixels)
    return MaskTextures(gpu.padded_texture(np.dstack([ink, colors[..., 3]])), gpu.padded_texture(colors), ems)


def soft_masks(gpu: Gpu, art: Art) -> MaskTextures:
    """The word's two glows, the bleed and the halo, as channels of one texture.

    Its own colours are blurred like the bleed.
    """
    size = np.array(art.mark.size)
    em_pixels = min(SOFT_EM_PIXELS, 4096 / max(art.mark.size))
    enlarged = np.exp(-((size / ENLARGEMENT_EMS) ** 2))
    ems = size * (1 + BLEED[0] * enlarged) + 5 * BLEED[1]
    width, height = (ems * em_pixels).astype(int).tolist()
    margin = int(max(ems - size) * em_pixels) + 2

    def glow(plane: NDArray[np.uint8], growth: float, blur: float) -> NDArray[np.uint8]:
        padded = Image.fromarray(np.pad(plane, margin))
        middle = np.array(padded.size) / 2
        reach = ems / (1 + growth * enlarged) / size * plane.shape[::-1] / 2
        layer = padded.resize((width, height), Image.Resampling.BILINEAR, box=(*middle - reach, *middle + reach))
        return np.asarray(layer.filter(ImageFilter.GaussianBlur(blur * em_pixels)))[1:-1, 1:-1]

    ink = art.ink(em_pixels)
    masks = gpu.padded_texture(np.dstack([glow(ink, *BLEED), glow(ink, *HALO)]))
    if not art.has_color:
        return MaskTextures(masks, None, ems)
    channels = np.moveaxis(art.colors(em_pixels), 2, 0)
    return MaskTextures(masks, gpu.padded_texture(np.dstack([glow(channel, *BLEED) for channel in channels])), ems)
