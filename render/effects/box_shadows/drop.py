"""The `drop` mode: a word, logo or picture casts shadows of its outline, which fall away from a moving lamp."""

import cmath
import math
from functools import lru_cache

from ...errors import InputError
from ...gpu.workspace import Workspace
from ...media import material
from ...scene.color import Color
from ...scene.defaults import with_defaults
from ...scene.ghost import Ghost, Sine, Wave, WavePath
from ...scene.input import InputSource
from ...scene.layer import Layer
from ...scene.signal import Signal
from ...scene.units import Size
from ..kit.contrast import contrasting, visible_ground
from ..kit.inks import lost_color, reversed_color
from .filter_chain import cast_chain
from .mode import PAGE_COLOR, ShadowMode
from .params import BoxShadowsParams
from .parts import Drawing, Parts
from .silhouette import Silhouette

LAMP_RATE = math.tau / 5  # radians a second
# Distances from the frame's centre, as fractions of its short side. At LAMP_DISTANCE the offsets have their CSS length.
LAMP_DISTANCE, MAX_LAMP_DISTANCE = 0.35, 0.5
# The default grounds. The light one is for a dark picture or fill, which would not show on the dark one.
DARK_GROUND, LIGHT_GROUND = Color.parse("#21164a"), Color.parse("#f7efe2")
LIGHT_FILL = Color.parse("#fff6e3")


def subject_of(layer: Layer) -> material.Mark | material.StillImage:
    """The word, logo or picture that casts the shadows."""
    params = layer.params_of(BoxShadowsParams)
    if not params.image:
        return material.read_mark(params.word, params.logo, params.type_style, layer.size.aspect)
    picture = material.read_picture(params.image)
    if not picture.preview[..., 3].any():
        raise InputError(f"{params.image}: is fully transparent, so it casts no shadow")
    return picture


class Drop(ShadowMode):
    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._lamp = lru_cache(maxsize=2)(self._make_lamp)
        subject = subject_of(layer)
        backdrop = visible_ground(layer, None)
        self.ground_signal = ground = with_defaults(
            layer, ground=contrasting(layer.signals["fill"], DARK_GROUND, LIGHT_GROUND)
        ).signals["ground"]
        seen = Signal(backdrop) if backdrop else ground
        self.fill = with_defaults(layer, fill=contrasting(seen, LIGHT_FILL, DARK_GROUND, over=PAGE_COLOR)).signals[
            "fill"
        ]
        behind = (backdrop or self.params.ground) if layer.transparent else self.ground(0)
        lost = None
        if behind and isinstance(subject, material.Mark):
            lost = lost_color(subject, behind.rgb)
        elif behind and not isinstance(subject, material.Mark) and reversed_color(subject, layer):
            lost = behind.rgb
        self._silhouette = workspace.bake(Silhouette, workspace.gpu, subject, lost, size, self.params.scale)
        if self._silhouette.is_dark_picture:
            self.ground_signal = layer.signals["ground"].with_fallback(LIGHT_GROUND)

    def picture_key(self, time: float) -> object:
        return tuple(self._lamp(_heading(self.params)).pointer(time)[0].tolist())

    def drawing(self, time: float, params: BoxShadowsParams) -> Drawing:
        pixel_scale = self.size.height / self.layer.size.height
        px = params.pixels_per_css_px(self.layer.size) * pixel_scale
        # Offsets are complex numbers, so multiplying by `turn` both rotates and scales them.
        heading = _heading(params)
        ((x, y, _),) = self._lamp(heading).pointer(time)
        away = complex((0.5 - x) * self.size.width, (0.5 - y) * self.size.height) / min(self.size)
        away *= MAX_LAMP_DISTANCE / max(abs(away), MAX_LAMP_DISTANCE) / LAMP_DISTANCE
        turn = away / cmath.rect(1, heading)
        subject: Parts = []
        if plain := self._silhouette.plain:
            subject.append(plain._replace(tint=self.fill.at(self.layer.clock.wrap(time)).premultiplied))
        if colored := self._silhouette.colored:
            subject.append(colored)
        shadows = []
        for shadow in params.shadows:
            offset = complex(shadow.x, shadow.y) * turn
            shadows.append(shadow._replace(x=offset.real, y=offset.imag).scaled(px))
        if params.css and params.css.is_chain:
            return [*cast_chain(self.workspace, subject, shadows, self.size, pixel_scale), *subject]
        return [*map(self._silhouette.shadow, reversed(shadows)), *subject]

    def _make_lamp(self, heading: float) -> InputSource:
        """The input that moves the lamp.

        Without a pointer, the lamp circles from where the offsets equal those in the CSS.
        """
        x, y = (-LAMP_DISTANCE * min(self.size) / side for side in self.size)
        angle = Sine(LAMP_RATE * self.params.flow, heading)
        circle = WavePath((0.5, 0.5), (Wave((x, 0), (angle.cosine,)), Wave((0, y), (angle,))))
        return self.script.with_ghost(Ghost(circle, rest=(0.5 + x * math.cos(heading), 0.5 + y * math.sin(heading))))


def _heading(params: BoxShadowsParams) -> float:
    """The mean direction of the shadows' offsets, in radians."""
    return cmath.phase(sum(complex(shadow.x, shadow.y) for shadow in params.shadows))
