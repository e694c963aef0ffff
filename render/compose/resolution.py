"""Chooses the resolution at which a layer is drawn before it is scaled, rotated and moved into its parent.

A layer is redrawn from scratch whenever its resolution changes, so a layer whose scale changes uses only a few:
the scales at which it rests, where it is then exactly as sharp as an unscaled layer, and halvings of its largest scale.
"""

import math

from ..effects import effect_class
from ..scene.layer import Layer
from ..scene.units import Size
from .traits import is_crisp

MAX_HALVINGS = 8
# An enlarged layer is drawn at up to this many samples a side. Text and pictures draw only their visible part, while
# other effects bake textures for their whole frame, and look much the same when they are magnified.
MAX_CRISP_SIDE, MAX_SOFT_SIDE = 16384, 4096


class Resolutions:
    def __init__(self, layer: Layer, parent_size: Size, parent_samples: Size) -> None:
        self._layer = layer
        self._scale = scale = layer.transform["scale"]
        self._width = layer.size.width * parent_samples.width / parent_size.width
        self._height = layer.size.height * parent_samples.height / parent_size.height
        largest = max(scale.range[1], 1e-3)
        halvings = [largest / 2**count for count in range(MAX_HALVINGS + 1)]
        self._steps = sorted({*halvings, *(value for value in scale.resting_values if value >= halvings[-1])})

        self._oversampling = 1
        self._max_density = max(
            1.0, (MAX_CRISP_SIDE if is_crisp(layer) else MAX_SOFT_SIDE) / max(self._width, self._height)
        )
        if _leaves_the_pixel_grid(layer):
            native_scales = [effect_class(one.effect).native_scale(one) for one in layer.walk() if one.effect]
            if is_crisp(layer) and min(native_scales) == math.inf:
                # Outlines that move by fractions of a pixel would alternate between sharp and soft at one sample a pixel.
                self._oversampling = 2
            elif layer.effect and not (layer.layers or layer.mask or layer.settings.dots or layer.settings.cursor):
                # Enlarging a bitmap before it is placed would add no detail, and would blur it twice.
                self._max_density = min(self._max_density, max(1.0, native_scales[0]))

    def at(self, parent_time: float) -> Size:
        """The size of the layer's whole frame in samples."""
        scale = self._scale.at(max(self._layer.timing.own_time(parent_time), 0.0))
        step = next((step for step in self._steps if step >= scale - 1e-9), self._steps[-1])
        density = min(self._oversampling * step, self._max_density)
        return Size(max(1, round(self._width * density)), max(1, round(self._height * density)))


def _leaves_the_pixel_grid(layer: Layer) -> bool:
    signals = layer.transform
    moves = not layer.stands_still
    enters_moving = bool({layer.settings.enter, layer.settings.exit} & {"rise", "zoom"})
    return moves or enters_moving or signals["rotate"].initial % 90 != 0 or signals["scale"].initial != 1
