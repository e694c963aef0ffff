"""The geometry of the card. Lengths are in units of the card's short side, unless their names say pixels."""

from typing import Any, NamedTuple

from ...gpu.target import Box
from ...scene.units import Size
from .params import RelayParams

BORDER_WIDTH, BORDER_GAP = 0.0017, 0.013  # in the frame's short sides, so that a small card keeps its borders
STRIP_GAP, STRIP_HEIGHT = 0.075, 0.05
# The largest share of the frame's width and height for a card that takes its image's shape. Wires or a strip reduce it.
MAX_IMAGE_SHARE, MAX_CROWDED_IMAGE_SHARE = (0.88, 0.82), (0.7, 0.7)


class CardLayout(NamedTuple):
    centre_pixel: tuple[float, float]
    side_pixels: float
    half_size: tuple[float, float]
    radius: float
    border_width: float
    border_gap: float

    @classmethod
    def of(cls, params: RelayParams, frame: Size, image_aspect: float | None = None) -> "CardLayout":
        width, height = _card_pixels(params, frame, image_aspect)
        side = min(width, height)
        # The card and the strip are centred together, as far as the frame allows.
        lift = min((STRIP_GAP + STRIP_HEIGHT) * side, frame.height - height) / 2 if params.strip else 0
        frame_side = min(frame) / side
        return cls(
            centre_pixel=(frame.width / 2, frame.height / 2 - lift),
            side_pixels=side,
            half_size=(width / side / 2, height / side / 2),
            radius=params.radius if params.card else 0.0,
            border_width=BORDER_WIDTH * frame_side,
            border_gap=BORDER_GAP * frame_side,
        )

    @property
    def uniforms(self) -> dict[str, Any]:
        return self._asdict()

    @property
    def card_pixels(self) -> tuple[float, float]:
        half_width, half_height = self.half_size
        return 2 * half_width * self.side_pixels, 2 * half_height * self.side_pixels

    def box(self, half_width: float, half_height: float) -> Box:
        """The pixels around a rectangle at the card's centre, with two to spare for soft edges."""
        x, y = self.centre_pixel
        across, down = half_width * self.side_pixels + 2, half_height * self.side_pixels + 2
        return Box.around(x - across, y - down, x + across, y + down)

    @property
    def outside(self) -> Box:
        half_width, half_height = self.half_size
        return self.box(half_width + self.border_gap, half_height + self.border_gap)

    @property
    def inside(self) -> Box:
        """A box that avoids the borders and the round corners, which cut in by less than 0.3 of their radius."""
        half_width, half_height = self.half_size
        margin = 0.3 * self.radius + self.border_width + 4 / self.side_pixels
        return self.box(half_width - margin, half_height - margin)

    def strip_pixels(self, frame: Size) -> tuple[float, float, float, float]:
        """The memory strip's rectangle. It lies under the card, or overlaps the card if the frame ends there."""
        x, y = self.centre_pixel
        side = self.side_pixels
        bottom = min(y + (self.half_size[1] + STRIP_GAP + STRIP_HEIGHT) * side, frame.height)
        return x - self.half_size[0] * side, bottom - STRIP_HEIGHT * side, x + self.half_size[0] * side, bottom


def _card_pixels(params: RelayParams, frame: Size, image_aspect: float | None) -> tuple[float, float]:
    """The card's width and height. A side that is auto follows from the image's shape."""
    if not params.card:
        return frame
    if params.card_width and params.card_height:
        return frame.width * params.card_width, frame.height * params.card_height
    assert image_aspect
    if params.card_width:
        width = frame.width * params.card_width
        return width, min(width / image_aspect, frame.height)
    if params.card_height:
        height = frame.height * params.card_height
        return min(height * image_aspect, frame.width), height
    across, down = MAX_CROWDED_IMAGE_SHARE if params.wires or params.strip else MAX_IMAGE_SHARE
    height = min(frame.height * down, frame.width * across / image_aspect)
    return _centred(height * image_aspect, frame.width), _centred(height, frame.height)


def _centred(length: float, frame_length: int) -> int:
    """The nearest length that leaves whole pixels on both sides."""
    margin = round((frame_length - length) / 2)
    return max(frame_length - 2 * margin, 1)
