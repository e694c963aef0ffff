"""Keeps users' artwork visible when it is drawn in its own colours.

A logo whose colour would vanish, such as black on black, is reversed: that colour is replaced by the effect's own.
An image is not recoloured if it can be given a ground on which it shows.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, smoothstep
from ...gpu.context import Gpu
from ...media.material import Footage, Mark, StillImage
from ...media.planes import LUMA, Plane, color_distance, erode
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.units import Size
from .contrast import DARK_TEXT, WHITE, Region, backdrop_samples, is_dark, typical_color

Rgb = tuple[float, float, float]

SIMILAR = 0.2  # colours that are closer than this are hard to tell apart
MAX_LOST_IN_LOGO = 0.3  # a logo is reversed if a larger share of its outline is lost in the ground
MAX_LOST_IN_IMAGE = 0.15  # an image gets another ground if a larger share of its outline is lost
MIN_MAIN_SHARE = 0.7  # a colour with this share of a logo's outline is its main colour
MAX_HIDING_BACKDROP = 0.2  # the main colour is reversed if it is lost in a larger share of the backdrop
MID_GREY = Color(0.5, 0.5, 0.52)  # the ground for an image that has both black and white parts
PREVIEW_SIDE = 256
MIN_TRANSPARENT_SHARE = 0.05  # an image with less, such as a screenshot with round corners, counts as opaque
NEARLY_ALL = 0.95
MIDDLE: Region = (0.2, 0.2, 0.8, 0.8)  # roughly where an effect draws a centred logo


class Inks(NamedTuple):
    """A mark's coverage and own colours. The effect's colour shows where the mask exceeds the colours' alpha."""

    mask: NDArray[np.uint8]
    colors: NDArray[np.uint8]  # premultiplied


class InkTextures(NamedTuple):
    """`Inks` with a transparent border of one texel. A mark that has no colours of its own has only a mask."""

    mask: moderngl.Texture
    colors: moderngl.Texture | None


def lost_color(mark: Mark, ground: Rgb) -> Rgb | None:
    """The logo's colour that would be invisible against the background colour `ground`, if it has one."""
    if mark.logo is None:
        return None
    outline = _logo_outline(mark)
    lost = outline[_is_lost(outline, ground)]
    if len(lost) <= MAX_LOST_IN_LOGO * len(outline):
        return None
    colors, counts = np.unique(np.rint(lost * 16) / 16, axis=0, return_counts=True)
    red, green, blue = colors[counts.argmax()].tolist()
    return red, green, blue


def lost_color_on_backdrop(mark: Mark, samples: Sequence[Floats], replacement: Rgb) -> Rgb | None:
    """The logo's main colour, if a large part of a varied backdrop would hide it, and less would hide `replacement`."""
    if mark.logo is None or not samples or not len(outline := _logo_outline(mark)):
        return None
    colors, counts = np.unique(np.rint(outline * 16) / 16, axis=0, return_counts=True)
    main = colors[counts.argmax()]
    if _is_lost(outline, main).mean() < MIN_MAIN_SHARE:
        return None
    own, replaced = (float(_is_lost(np.concatenate(samples), color).mean()) for color in (main, replacement))
    red, green, blue = main.tolist()
    return (red, green, blue) if own > max(replaced, MAX_HIDING_BACKDROP) else None


def inks_of(mark: Mark, em_pixels: float, lost: Rgb | None) -> Inks:
    """Rasterises a mark. The parts of its logo that have the `lost` colour take the effect's colour, like letters."""
    mask = mark.stencil(em_pixels) if lost else mark.mask(em_pixels)
    colors = mark.colors(em_pixels)
    alpha = np.minimum(colors[..., 3], mask).astype(np.float32)
    if lost:
        distance = color_distance(np.divide(colors, 255, dtype=np.float32), np.array(lost, np.float32))
        in_emoji = mark.colors(em_pixels, with_logo=False)[..., 3] > 0
        alpha *= np.where(in_emoji, 1, smoothstep(2 * distance / SIMILAR - 1))
    premultiplied = np.dstack([colors[..., :3] * alpha[..., None] / 255, alpha])
    return Inks(mask, np.rint(premultiplied).astype(np.uint8))


def ink_textures(gpu: Gpu, mark: Mark, em_pixels: float, lost: Rgb | None) -> InkTextures:
    if not mark.has_color:
        return InkTextures(gpu.padded_texture(mark.mask(em_pixels)), None)
    inks = inks_of(mark, em_pixels, lost)
    return InkTextures(gpu.padded_texture(inks.mask), gpu.padded_texture(inks.colors))


def ground_for_image(image: StillImage | Footage, usual: Color, alternative: Color = WHITE) -> Color:
    """Returns `usual`, unless the image is cut out and its outline would be lost on that ground."""
    if isinstance(image, Footage) and not image.has_alpha:
        return usual
    outlines = [_outline(pixels) for pixels in image_previews(image) if _is_cut_out(pixels)]
    if not sum(map(len, outlines)):
        return usual
    outline = np.concatenate(outlines)
    return min(
        (usual, alternative, MID_GREY),
        key=lambda ground: max(float(_is_lost(outline, ground.rgb).mean()), MAX_LOST_IN_IMAGE),
    )


def reversed_color(image: StillImage | Footage, layer: Layer, region: Region = MIDDLE) -> Color | None:
    """The colour in which to draw a one-colour logo that would be invisible on a transparent layer's backdrop.

    Footage beneath is the user's own choice, and is too slow to measure for every image that lies over it.
    """
    if not layer.backdrop or not isinstance(image, StillImage) or not _is_plain_logo(image):
        return None
    if layer.backdrop.has_footage or not (samples := backdrop_samples(layer, region)):
        return None
    own = np.median(image.preview[image.preview[..., 3] > 0.5], axis=0)[:3]
    if any(_is_lost(pixels, own).mean() < NEARLY_ALL for pixels in samples):
        return None
    return WHITE if is_dark(typical_color(samples) or WHITE) else DARK_TEXT


@lru_cache(maxsize=8)
def image_previews(image: StillImage | Footage) -> list[Plane]:
    """Small copies with straight alpha: one of a still, or three frames of footage."""
    if isinstance(image, StillImage):
        return [image.preview]
    size = Size(*image.size)
    with image.reader(size.scaled(min(1, PREVIEW_SIDE / max(size)))) as reader:
        times = np.multiply((0.2, 0.5, 0.8), image.seconds).tolist()
        frames = [np.divide(reader.frame(image.index_at(time, False)), 255, dtype=np.float32) for time in times]
    return [np.dstack([frame[..., :3] / np.maximum(frame[..., 3:], 1e-3), frame[..., 3]]) for frame in frames]


def _is_lost(colors: NDArray[np.floating], ground: Rgb | Plane) -> NDArray[np.bool_]:
    # Hue alone keeps orange visible on a grey of the same luma, but not navy on black or lemon on white.
    luma = float(np.dot(ground, LUMA))
    chroma_weight = 0.1 + 0.5 * (4 * luma * (1 - luma)) ** 2
    return color_distance(np.asarray(colors, np.float32), np.array(ground, np.float32), chroma_weight) < SIMILAR


def _is_cut_out(pixels: Plane) -> bool:
    return bool(np.mean(pixels[..., 3] < 0.5) > MIN_TRANSPARENT_SHARE)


@lru_cache(maxsize=32)
def _is_plain_logo(image: StillImage) -> bool:
    """Whether an image is a solid shape of one colour. A soft shadow, a vignette or a frame around the edges is not."""
    pixels = image.preview
    alpha = pixels[..., 3]
    is_frame = alpha[[0, 0, -1, -1], [0, -1, 0, -1]].sum() > 2.5
    if is_frame or not _is_cut_out(pixels):
        return False
    solid = pixels[alpha > 0.9]
    if len(solid) <= 0.4 * np.count_nonzero(alpha > 0.1):
        return False
    return bool(_is_lost(solid, np.median(solid, axis=0)[:3]).mean() > NEARLY_ALL)


@lru_cache(maxsize=8)
def _logo_outline(mark: Mark) -> Plane:
    assert mark.logo
    aspect = mark.logo.aspect
    width = max(1, round(PREVIEW_SIDE * min(aspect, 1)))
    height = max(1, round(PREVIEW_SIDE / max(aspect, 1)))
    return _outline(np.pad(mark.logo.rgba(width, height), ((2, 2), (2, 2), (0, 0))))


def _outline(pixels: Plane) -> Plane:
    """The (n, 3) colours of the pixels that border on transparency."""
    alpha = pixels[..., 3]
    half = alpha.max() / 2
    return np.asarray(pixels[(alpha > half) & (erode(alpha, 2) < half), :3])
