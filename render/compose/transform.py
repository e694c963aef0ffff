"""Where a layer's box is at one moment, including its entrance or exit, and the matrices that follow from that."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..gpu.target import Box
from ..scene.box_style import Pivot
from ..scene.easing import eased
from ..scene.entrance import EntranceState
from ..scene.layer import Layer
from ..scene.signal import Signal
from ..scene.timeline import POSE_RANGES
from ..scene.units import Size

RISE_DISTANCE, BLUR_SIGMA = 0.05, 0.022  # as fractions of the parent's short side
ZOOM_AMOUNT = 0.2


class Transform(NamedTuple):
    """The position and appearance of a layer's box at one moment. Lengths are in the parent's output pixels."""

    x: float
    y: float
    scale: float = 1.0
    rotate: float = 0.0
    opacity: float = 1.0
    radius: float = 0.0  # as a fraction of the box's short side
    blur: float = 0.0  # the Gaussian's sigma
    wipe: tuple[float, float] = (0.0, 1.0)  # the visible part, as fractions from left to right

    @property
    def is_visible(self) -> bool:
        return self.opacity > 0 and self.scale > 1e-4 and self.wipe[0] < self.wipe[1]

    def parent_from_own(self, size: Size) -> Floats:
        """The matrix from the layer's output pixels to its parent's."""
        cos = self.scale * math.cos(math.radians(self.rotate))
        sin = self.scale * math.sin(math.radians(self.rotate))
        matrix: Floats = np.array([[cos, -sin, self.x], [sin, cos, self.y], [0, 0, 1]])
        return matrix @ translation(-size.width / 2, -size.height / 2)


def signals_in_pixels(layer: Layer, parent_size: Size) -> dict[str, Signal]:
    """The layer's transform signals, with x and y in the parent's pixels.

    Every position that the user gave is snapped so that the box's edges lie on whole pixels, as in a browser. A box at
    rest is then sharp, and a moving box glides between the snapped positions.
    """
    signals = layer.transform
    scale, rotate = signals["scale"], signals["rotate"]
    is_centred = signals["origin"].is_constant and signals["origin"].initial == Pivot()
    width, height = layer.size.scaled(scale.initial) if scale.is_constant and is_centred else layer.size
    if is_centred and rotate.is_constant and rotate.initial % 180 == 90:
        width, height = height, width
    reference, offset = layer.placement.reference or parent_size, layer.placement.offset
    return {name: signals[name] for name in POSE_RANGES} | {
        "x": _snapped(signals["x"], reference.width, offset[0], width),
        "y": _snapped(signals["y"], reference.height, offset[1], height),
    }


def _snapped(centre: Signal, parent_side: int, offset: float, side: int) -> Signal:
    def snap(fraction: float) -> float:
        return math.floor(fraction * parent_side + offset - side / 2 + 0.5) + side / 2

    return centre.map(snap, lambda fraction: fraction * parent_side + offset)


def transform_at(layer: Layer, signals: dict[str, Signal], parent_size: Size, parent_time: float) -> Transform:
    """The layer's transform at one time. `signals` is the result of `signals_in_pixels`."""
    own_time = layer.timing.own_time(parent_time)
    transform = Transform(**{name: signal.at(own_time) for name, signal in signals.items()})
    for entrance in layer.entrances(parent_time):
        transform = _with_entrance(transform, entrance, min(parent_size))
    if pivot := layer.pivot_at(own_time):
        shift = pivot * (1 - cmath.rect(transform.scale, math.radians(transform.rotate)))
        return transform._replace(x=transform.x + shift.real, y=transform.y + shift.imag)
    return transform


def _with_entrance(transform: Transform, entrance: EntranceState, short_side: float) -> Transform:
    faded = transform._replace(opacity=transform.opacity * entrance.opacity)
    match entrance.kind:
        case "fade":
            return faded
        case "rise":
            return faded._replace(y=transform.y - RISE_DISTANCE * short_side * entrance.offset)
        case "zoom":
            return faded._replace(scale=transform.scale * (1 + ZOOM_AMOUNT * entrance.offset))
        case "blur":
            sigma = BLUR_SIGMA * short_side * (1 - eased("ease-out", entrance.presence))
            return faded._replace(blur=transform.blur + sigma)
        case "wipe":
            edge = eased("ease-in-out", entrance.progress)
            begin, end = transform.wipe
            return transform._replace(wipe=(edge, end) if entrance.is_exit else (begin, edge))
    return transform  # the effect animates words and letters itself


def translation(across: float, down: float) -> Floats:
    return np.array([[1, 0, across], [0, 1, down], [0, 0, 1]], np.float64)


def scaling(across: float, down: float) -> Floats:
    return np.array([[across, 0, 0], [0, down, 0], [0, 0, 1]], np.float64)


def bounding_box(matrix: Floats, box: Box) -> Box:
    """The smallest box of whole samples that contains the transformed box."""
    corners = [(x, y) for x in (box.left, box.right) for y in (box.top, box.bottom)]
    # Without rounding, a floating-point error could add a whole row of samples.
    xs, ys = ([round(a * x + b * y + c, 6) for x, y in corners] for a, b, c in matrix[:2].tolist())
    return Box.around(min(xs), min(ys), max(xs), max(ys))


def is_integral(matrix: Floats) -> bool:
    """Whether all the entries are whole numbers, so that the matrix maps one grid of samples onto another."""
    return bool(np.abs(matrix - matrix.round()).max() < 1e-6)


def uv_from_frame(box: Box) -> Floats:
    """The matrix from the frame's samples to the coordinates of a texture that covers this box."""
    return scaling(1 / box.size.width, 1 / box.size.height) @ translation(-box.left, -box.top)
