"""The `drop` mode: shadows that follow the outline of a word, logo or picture, away from a lamp."""

import cmath
import math
from functools import lru_cache

import numpy as np

from ...errors import InputError
from ...gpu.workspace import Workspace
from ...media import material
from ...scene.color import Color
from ...scene.ghost import Ghost, Sine, Wave, WavePath
from ...scene.input import InputSource
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.inks import lost_color
from .mode import Mode, given_in
from .params import BoxShadowsParams
from .parts import Picture
from .silhouette import Silhouette

LAMP_RATE = math.tau / 5
# In short sides of the frame: a lamp this far from the middle casts the offsets as written, and no lamp is further off.
LAMP_DISTANCE, FURTHEST_LAMP = 0.35, 0.5
# For a dark picture, which would be lost on the mode's own ground.
PAPER = Color.parse("#f7efe2")


def subject_of(layer: Layer) -> material.Mark | material.Picture:
    params = layer.params_of(BoxShadowsParams)
    if not params.image:
        return material.read_mark(params.word, params.logo, params.type_style, layer.size.aspect)
    picture = material.read_picture(params.image)
    if not picture.preview[..., 3].any():
        raise InputError(f"{params.image}: is wholly transparent, so it casts no shadow")
    return picture


class Drop(Mode):
    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._size = size
        self._lamp = lru_cache(maxsize=2)(self._make_lamp)
        subject = subject_of(layer)
        lost = None
        if isinstance(subject, material.Mark) and not layer.transparent:
            lost = lost_color(subject, super().ground(self.params).rgb)
        self._silhouette = workspace.bake(Silhouette, self.gpu, subject, lost, size, self.params.scale)
        ground_is_chosen = "ground" in given_in(layer) or layer.transparent
        self._on_paper = not ground_is_chosen and self._silhouette.is_dark_picture

    def ground(self, params: BoxShadowsParams) -> Color:
        return PAPER if self._on_paper else super().ground(params)

    def picture_key(self, time: float) -> object:
        return tuple(self._lamp(_heading(self.params)).pointer(time)[0].tolist())

    def picture(self, time: float, params: BoxShadowsParams) -> Picture:
        assert params.fill
        px = params.pixels_a_px(self.layer.size) * self._size.height / self.layer.size.height
        # Offsets are complex numbers, so one factor turns and stretches them all.
        heading = _heading(params)
        ((x, y, _),) = self._lamp(heading).pointer(time)
        away = complex((0.5 - x) * self._size.width, (0.5 - y) * self._size.height) / min(self._size)
        away *= FURTHEST_LAMP / max(abs(away), FURTHEST_LAMP) / LAMP_DISTANCE
        turn = away / cmath.rect(1, heading)
        cutouts = []
        for shadow in reversed(params.shadows):
            cutout = self._silhouette.blurred(shadow.blur * px / 2) if shadow.blur else self._silhouette.sharp
            offset = complex(shadow.x, shadow.y) * turn * px
            corner = cutout.corner + np.array([offset.real, offset.imag])
            cutouts.append(cutout._replace(corner=corner, tint=shadow.color.premultiplied))
        if plain := self._silhouette.plain:
            cutouts.append(plain._replace(tint=params.fill.premultiplied))
        if colored := self._silhouette.colored:
            cutouts.append(colored)
        return [*cutouts]

    def _make_lamp(self, heading: float) -> InputSource:
        """The pointer is the lamp. The ghost carries it in a circle, from where it casts the offsets as written."""
        x, y = (-LAMP_DISTANCE * min(self._size) / side for side in self._size)
        angle = Sine(LAMP_RATE * self.params.flow, heading)
        circle = WavePath((0.5, 0.5), (Wave((x, 0), (angle.cosine,)), Wave((0, y), (angle,))))
        return self.script.with_ghost(Ghost(circle, rest=(0.5 + x * math.cos(heading), 0.5 + y * math.sin(heading))))


def _heading(params: BoxShadowsParams) -> float:
    """The mean direction of the shadows' offsets, in radians."""
    return cmath.phase(sum(complex(shadow.x, shadow.y) for shadow in params.shadows))
