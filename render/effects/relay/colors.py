"""Chooses relay's `auto` colours, and turns its colours into uniforms."""

from typing import Any

import numpy as np

from ...media.material import Footage, StillImage
from ...scene.color import Color
from ...scene.defaults import with_defaults
from ...scene.layer import Layer
from ...scene.signal import Signal
from ..kit.contrast import BLACK, DARK_TEXT, contrasting, is_dark, is_readable, typical_color, visible_ground
from ..kit.glow import DARK_GROUND, PALE_GROUND
from ..kit.inks import ground_for_image, image_previews
from ..kit.tone import MIN_LIGHT_CONTRAST
from .params import RelayParams

PALE_CARD, PALE_LABEL = PALE_GROUND, Color.parse("#d8d6d2")
# The card stays black under a label that is merely dim, and turns pale only below this contrast.
MIN_LABEL_CONTRAST = 2.5
LABEL_REGION = (0.3, 0.4, 0.7, 0.6)  # roughly where the label lies, as fractions of an image or of the frame
# On white, a light takes TINT_DEPTH from its weakest channel. A pale light is deepened at most MAX_DEEPENING times to
# reach that, and a light with no colour darkens the white by up to GREY_SHADE instead.
TINT_DEPTH, MAX_DEEPENING, GREY_SHADE = 0.85, 4.2, 0.6
MID_TONES = (0.25, 0.7)  # a channel of the card between these levels needs the full dither
CLEAR = (0.0, 0.0, 0.0, 0.0)


def with_auto_colors(layer: Layer, image: StillImage | Footage | None) -> tuple[Layer, Signal]:
    """Returns the layer with its `auto` colours and tint filled in, and the opaque colour behind its label."""
    params = layer.params_of(RelayParams)
    surface = "card_color" if params.card else "ground"  # the colour on which the light and the image lie
    defaults = {"card_color": BLACK, "ground": DARK_GROUND}
    layer = with_defaults(layer, **defaults | {surface: _surface_for(layer, image, defaults[surface])})

    behind = _opaque_surface(layer, surface)
    is_pale = not all(map(is_dark, behind.values))
    if image and (params.word or params.logo):
        behind = Signal(_label_backdrop(image, behind.initial))
    tint = float(bool(image or params.logo or is_pale))
    layer = with_defaults(layer, label_color=contrasting(behind, PALE_LABEL, DARK_TEXT), tint=tint)

    params = layer.params_of(RelayParams)
    if is_pale and params.tint and not image and _is_see_through(layer):
        # The shader can tint only what it draws itself, so here the light gets the colours that it would have on white.
        deepening, shade = _tint_amounts(params.ring)
        deepened = 1 - (1 - np.array([color.rgb for color in params.ring])) * deepening - shade
        colors = tuple(Color(*rgb) for rgb in deepened.clip(0, 1).tolist())
        layer = layer.with_settings(params=params.model_copy(update={"colors": colors}))
    return layer, behind


def _surface_for(layer: Layer, image: StillImage | Footage | None, usual: Color) -> Color | Signal:
    """A colour on which the user's image, label and light show."""
    params = layer.params_of(RelayParams)
    if image:
        return ground_for_image(image, usual, PALE_CARD)
    if params.drawn_text and any(layer.signals["label_color"].values):
        return contrasting(layer.signals["label_color"], usual, PALE_CARD, min_contrast=MIN_LABEL_CONTRAST)
    shows = any(is_readable(color, usual, MIN_LIGHT_CONTRAST) for color in params.ring)
    return usual if shows else PALE_CARD


def _is_see_through(layer: Layer) -> bool:
    params = layer.params_of(RelayParams)
    return layer.transparent and not (params.card and layer.signals["card_color"].initial.alpha > 0.5)


def _opaque_surface(layer: Layer, surface: str) -> Signal:
    """The surface's colour over time, composited over whatever shows through it."""
    ground = layer.signals["ground"]
    if (surface == "ground" and layer.transparent) or any(color.alpha < 1 for color in layer.signals[surface].values):
        below = visible_ground(layer, None, LABEL_REGION) or _over(ground.initial, BLACK)
    else:
        below = BLACK
    if surface == "ground" and layer.transparent:
        return Signal(below)
    return layer.signals[surface].map(lambda color: _over(color, below))


def _over(color: Color, below: Color) -> Color:
    return below.blend(color._replace(alpha=1.0), color.alpha)


def _label_backdrop(image: StillImage | Footage, surface: Color) -> Color:
    """The typical colour of the middle of the image."""
    samples = []
    for pixels in image_previews(image):
        left, top, right, bottom = np.multiply(LABEL_REGION, pixels.shape[1::-1] * 2).astype(int)
        middle = pixels[top : bottom + 1, left : right + 1].reshape(-1, 4).astype(float)
        samples.append(middle[:, :3] * middle[:, 3:] + (1 - middle[:, 3:]) * surface.rgb)
    return typical_color(samples) or surface


def color_uniforms(params: RelayParams, transparent: bool) -> dict[str, Any]:
    assert params.ground
    assert params.card_color
    assert params.label_color
    ground = CLEAR if transparent else (*params.ground.premultiplied[:3], 1.0)
    card = params.card_color.premultiplied if params.card else CLEAR
    bare_card = tuple(above + below * (1 - card[3]) for above, below in zip(card, ground, strict=True))
    deepening, shade = _tint_amounts(params.ring)
    tint = params.tint or 0
    return {
        "ground": ground,
        "card_color": card,
        "bare_card": bare_card,
        "mid_tone": tuple(level if MID_TONES[0] <= level < MID_TONES[1] else 0.0 for level in bare_card[:3]),
        "border_color": params.border_color.premultiplied,
        "label_color": params.label_color.premultiplied,
        "deepening": tint * (deepening - 1),
        "shade": tint * shade,
    }


def _tint_amounts(colors: tuple[Color, ...]) -> tuple[float, float]:
    """How strongly to tint a pale card.

    Light cannot brighten white, so there it shows as a deeper colour, or as a grey shade if it has no colour.
    """
    lack = float(np.mean([1 - min(color.rgb) for color in colors]))
    deepening = min(max(TINT_DEPTH / max(lack, 1e-3), 1), MAX_DEEPENING)
    return deepening, max(GREY_SHADE - lack * deepening, 0)
