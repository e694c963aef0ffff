"""Extracts a logo from a picture.

The logo is everything that differs from the picture's ground. The ground is transparency if the picture has any, and
otherwise the colour of its border. "Ink" is how much a pixel differs from the ground.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..arrays import bounding_rectangle
from .planes import LUMA, Plane, color_distance, dilate, erode, luma_over_black
from .still import StillImage

MAX_SIDE = 4096  # pixels at which a picture is read
MIN_INK = 0.02  # a picture with no stronger ink is blank
SAME_GROUND = 0.06  # border colours that are this close count as one colour
MIN_TRANSPARENT_SHARE = 0.002  # of the picture, for its ground to be transparency
# As shares of the strongest ink: below the first, ink is the ground's own noise; above the second, it is a solid colour.
NOISE, SOLID = 0.04, 0.1
JPEG_NOISE, JPEG_SOLID = 0.1, 0.24
SHARP_STEP = 0.2  # an edge is sharp if the ink changes by this share of its maximum from one pixel to the next
EDGE_PIXELS = 2  # the width over which a sharp edge mixes two colours
MIN_ALPHA_IN_CROP = 0.01
MIN_DETAIL_CONTRAST = 0.15  # in luma, between a detail and the colours along the logo's edge
MIN_DETAIL_AREA = 0.005  # as a share of the logo


class PictureGround(NamedTuple):
    color: Plane | None  # None if the ground is transparent
    is_plain: bool  # whether the whole border has that colour


class InnerDetail(NamedTuple):
    """A shape inside a logo, such as the letters on a badge, which is recognised by its luma."""

    surrounding_luma: float
    own_luma: float


class Logo:
    """A logo without its ground, cropped to its ink, which can be rasterised at any size.

    Every decision is made on the picture's preview, so the logo is the same at every size.
    `aspect` is its width divided by its height.
    """

    def __init__(self, picture: StillImage, ground: PictureGround) -> None:
        self.picture = picture
        self._ground = ground.color
        ink = _ink(picture.preview, ground.color)
        self._strongest = float(ink.max())
        self._is_soft = (dilate(ink, 1) - ink).max() <= SHARP_STEP * self._strongest

        colors, alpha = self._without_ground(picture.preview)
        height, width = alpha.shape
        box = np.array(bounding_rectangle(alpha > MIN_ALPHA_IN_CROP))
        ink_width, ink_height = box[2:] - box[:2]
        self.aspect = float(ink_width / ink_height)
        self._crop = box / (width, height, width, height)
        self._share_of_picture = max(ink_width, ink_height) / max(width, height)
        self._details = _find_details(colors @ LUMA, alpha)

    def rgba(self, width: int, height: int) -> Plane:
        """The logo as a read-only array, in sRGB with straight alpha."""
        return _cached_rgba(self, width, height)

    def stencil(self, width: int, height: int) -> Plane:
        """The logo's alpha with its inner details cut out, so that they still show when it is drawn in one colour."""
        pixels = self.rgba(width, height)
        luma = pixels[..., :3] @ LUMA
        coverage = pixels[..., 3]
        for surrounding, own in self._details:
            coverage = coverage * np.clip((own - luma) / (own - surrounding), 0, 1)
        return coverage

    def available_pixels(self, wanted: float) -> float:
        """The pixels that the file has along the logo's longer side, up to `wanted`. A small raster has fewer."""
        if self.picture.is_vector:
            return wanted
        return min(wanted, float(max(self._read_picture(wanted).shape[:2]) * self._share_of_picture))

    def _read_picture(self, logo_side: float) -> Plane:
        return self.picture.pixels(min(MAX_SIDE, math.ceil(logo_side / self._share_of_picture)))

    def _rasterise(self, width: int, height: int) -> Plane:
        whole = self._read_picture(max(width, height))
        box = self._crop * np.tile(whole.shape[1::-1], 2)
        left, top = np.maximum(np.floor(box[:2]).astype(int) - EDGE_PIXELS, 0)
        right, bottom = np.ceil(box[2:]).astype(int) + EDGE_PIXELS
        colors, alpha = self._without_ground(whole[top:bottom, left:right])
        within = tuple(box - (left, top, left, top))

        def resized(plane: Plane) -> Plane:
            return np.asarray(Image.fromarray(plane).resize((width, height), Image.Resampling.BICUBIC, within))

        # Resize premultiplied colours, so that the colour of transparent pixels does not bleed into the edge.
        coverage = resized(alpha)
        channels = [resized(colors[..., channel] * alpha) / np.maximum(coverage, 1e-4) for channel in range(3)]
        return np.dstack([*channels, coverage]).clip(0, 1)

    def _without_ground(self, pixels: Plane) -> tuple[Plane, Plane]:
        """Returns colours and alpha. On an opaque ground, an edge pixel is a mix of the ground and the nearby ink."""
        ink = _ink(pixels, self._ground)
        if self._ground is None:
            return pixels[..., :3], np.minimum(ink / self._strongest, 1)

        is_jpeg = self.picture.path.suffix.lower() in (".jpg", ".jpeg")
        noise = self._strongest * (JPEG_NOISE if is_jpeg else NOISE)
        solid = self._strongest * (JPEG_SOLID if is_jpeg else SOLID)
        if self._is_soft:
            full = np.full_like(ink, self._strongest)
        else:
            # Where a pale colour meets a dark one, no ground is near, so both are fully opaque.
            is_inside = erode(ink, EDGE_PIXELS) > solid
            full = np.where(is_inside, ink, np.maximum(dilate(ink, EDGE_PIXELS), solid))
        share = np.clip(ink / full, 1e-3, 1)
        colors = self._ground + (pixels[..., :3] - self._ground) / share[..., None]
        alpha = (ink - noise) / (full - noise)
        return colors.clip(0, 1), alpha.clip(0, 1)


@lru_cache(maxsize=8)
def extract_logo(picture: StillImage) -> Logo | None:
    """Separates a logo from its picture's background. Returns None if the picture is blank."""
    ground = find_ground(picture.preview)
    return Logo(picture, ground) if _ink(picture.preview, ground.color).max() >= MIN_INK else None


def find_ground(pixels: Plane) -> PictureGround:
    height, width = pixels.shape[:2]
    # Skip the outermost pixels, because an SVG's own background may cover them only in part.
    transparent = np.count_nonzero(pixels[1:-1, 1:-1, 3] < 0.5)
    if transparent > MIN_TRANSPARENT_SHARE * width * height:
        return PictureGround(None, is_plain=True)

    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    median = border[np.argsort(luma_over_black(border))[len(border) // 2], :3]
    if np.mean(color_distance(border, median) < SAME_GROUND) > 0.9:
        return PictureGround(median, is_plain=True)
    # A tightly cropped logo touches the border. If some of the border is white, white is most likely the ground.
    white = np.ones(3, np.float32)
    has_white = np.mean(color_distance(border, white) < SAME_GROUND) > 0.15
    return PictureGround(white if has_white else median, is_plain=False)


def _ink(pixels: Plane, ground: Plane | None) -> Plane:
    alpha = pixels[..., 3]
    return alpha if ground is None else color_distance(pixels, ground) * alpha


@lru_cache(maxsize=2)
def _cached_rgba(logo: Logo, width: int, height: int) -> Plane:
    """Rasterises a logo. The result is cached, because callers ask for a mask and then for colours of the same size."""
    pixels = logo._rasterise(width, height)
    pixels.flags.writeable = False
    return pixels


def _find_details(luma: Plane, alpha: Plane) -> list[InnerDetail]:
    """Finds sharp shapes that are lighter, or darker, than all the colours along the logo's edge."""
    solid = erode(np.pad(alpha, 1), 1)[1:-1, 1:-1] > 0.95
    inner = erode(np.pad(solid, 1).astype(np.float32), EDGE_PIXELS)[1:-1, 1:-1] > 0
    if not inner.any():
        return []
    darkest, lightest = np.percentile(luma[solid & ~inner], (3, 97))
    details = []
    for surrounding, excess in ((lightest, luma - lightest), (darkest, darkest - luma)):
        in_detail = inner & (excess > MIN_DETAIL_CONTRAST)
        if np.count_nonzero(in_detail) < MIN_DETAIL_AREA * np.count_nonzero(solid):
            continue
        own = float(np.median(luma[in_detail]))
        steps = dilate(excess, 1) - erode(excess, 1)
        # Require a sharp edge, because the middle of a gradient is not a detail.
        if steps[in_detail].max() > 2 * SHARP_STEP * abs(own - surrounding):
            details.append(InnerDetail(float(surrounding), own))
    return details
