"""The `css` mode: one box and its shadows."""

from ...media.stack import Shadow, Stack
from .mode import Mode
from .params import BoxShadowsParams


class Card(Mode):
    def picture(self, time: float, params: BoxShadowsParams) -> Stack:
        assert params.fill
        size = self.scene.size
        px = params.pixels_a_px(size)
        # A browser snaps a box's edges to whole pixels, with halves going up.
        (left, right), (top, bottom) = (
            [((page + way * max(side, 0) * px) / 2 + 0.5) // 1 for way in (-1, 1)]
            for page, side in zip(size, params.box, strict=True)
        )
        shadows = [
            Shadow(x * px, y * px, blur * px, spread * px, color, inset)
            for x, y, blur, spread, color, inset in params.shadows
        ]
        box = (left, top, right - left, bottom - top)
        return Stack(size, self.ground(params), box, params.radius * px, shadows, params.fill)

    def picture_key(self, time: float) -> object:
        return None
