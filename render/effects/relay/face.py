"""The contents of the card, under the light: an image, and a label that is a word, a logo or both."""

from typing import Any

import numpy as np

from ...gpu.target import NOWHERE, Box
from ...gpu.workspace import Workspace
from ...media.material import Footage, Mark, StillImage, read_mark
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.image import ImageRect, ImageTexture, fit_image
from ..kit.inks import ink_textures, lost_color
from ..kit.shown import footage_time
from .layout import CardLayout
from .params import RelayParams

MAX_LABEL_SHARE = 0.8  # of the card's width and height
PARAMS_THAT_MOVE_THE_IMAGE = {"card_width", "card_height", "focus"}
SNAP_PIXELS = 1.5
NO_IMAGE = {"image": None, "image_corner": None, "image_size": None, "image_unscaled": NOWHERE}


def aspect_of(image: StillImage | Footage | None) -> float | None:
    if image is None:
        return None
    width, height = image.size
    return width / height


def label_of(layer: Layer, image_aspect: float | None) -> Mark | None:
    params = layer.params_of(RelayParams)
    logo = params.logo if params.card else None
    if not params.drawn_text and not logo:
        return None
    layout = CardLayout.of(params, layer.size, image_aspect)
    width, height = (2 * MAX_LABEL_SHARE * half for half in layout.half_size)
    return read_mark(params.drawn_text, logo, params.type_style, width / height, width / params.font_size)


def label_uniforms(
    workspace: Workspace, label: Mark | None, behind: Color, params: RelayParams, layout: CardLayout
) -> dict[str, Any]:
    if not label:
        return {"label_mask": None, "label_colors": None, "label_size": None}
    gpu = workspace.gpu
    ems = np.array(label.size)
    em = min(params.font_size, *(2 * MAX_LABEL_SHARE * np.array(layout.half_size) / ems))
    em_pixels = min(em * layout.side_pixels, (gpu.largest_texture - 4) / ems.max())
    textures = workspace.bake(ink_textures, gpu, label, em_pixels, lost_color(label, behind.rgb))
    padded = np.array(textures.mask.size)
    size = ems * em * padded / (padded - 2)
    return {"label_mask": textures.mask, "label_colors": textures.colors, "label_size": tuple(size)}


class CardImage:
    """The image on the card. Unless it moves, each texel lies exactly on one sample, so that a screenshot stays crisp."""

    def __init__(
        self, workspace: Workspace, layer: Layer, image: StillImage | Footage, layouts: list[CardLayout]
    ) -> None:
        """`layouts` are the card's layouts at its keyframes. The texture is sized for the largest."""
        params = layer.params_of(RelayParams)
        largest = np.max([layout.card_pixels for layout in layouts], axis=0)
        card_size = Size(*(max(1, round(side)) for side in largest.tolist()))
        self._moves = not all(layer.signals[name].is_constant for name in PARAMS_THAT_MOVE_THE_IMAGE)
        self._layer = layer
        self._texture = workspace.keep(ImageTexture, workspace.gpu, image, card_size, params.fit, params.repeat)

    def key(self, time: float) -> int:
        return self._texture.key(footage_time(self._layer, time))

    def uniforms(self, time: float, params: RelayParams, layout: CardLayout) -> dict[str, Any]:
        texture = self._texture.at(footage_time(self._layer, time))
        width, height = layout.card_pixels
        spot = fit_image(self._texture.aspect, (width, height), params.fit, params.focus)
        left = layout.centre_pixel[0] - width / 2 + spot.left
        top = layout.centre_pixel[1] - height / 2 + spot.top
        spot = spot._replace(left=left, top=top)
        if not self._moves:
            spot = _on_whole_samples(spot, Size(*texture.size))
        is_unscaled = texture.size == spot[2:] and spot.left % 1 == 0 and spot.top % 1 == 0
        box = Box.around(spot.left, spot.top, spot.left + spot.width, spot.top + spot.height)
        return {
            "image": texture,
            "image_corner": spot[:2],
            "image_size": spot[2:],
            "image_unscaled": box if is_unscaled else NOWHERE,
        }


def _on_whole_samples(spot: ImageRect, texels: Size) -> ImageRect:
    if max(abs(spot.width - texels.width), abs(spot.height - texels.height)) > SNAP_PIXELS:
        return spot
    left = round(spot.left + (spot.width - texels.width) / 2)
    top = round(spot.top + (spot.height - texels.height) / 2)
    return ImageRect(left, top, *texels)
