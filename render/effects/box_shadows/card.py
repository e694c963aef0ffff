"""The `css` mode: one box with the shadows that the user pasted."""

from ...media.stack import Stack
from .mode import ShadowMode
from .params import BoxShadowsParams


class Card(ShadowMode):
    def drawing(self, time: float, params: BoxShadowsParams) -> Stack:
        assert params.fill
        assert params.box
        assert params.css
        size = self.layer.size
        px = params.pixels_per_css_px(size)
        left, right = _snapped_edges(size.width, params.box[0] * px)
        top, bottom = _snapped_edges(size.height, params.box[1] * px)
        shadows = [shadow.scaled(px) for shadow in params.shadows]
        box = (left, top, right - left, bottom - top)
        return Stack(size, self.ground(time), box, params.radius * px, shadows, params.fill, params.css.is_chain)

    def picture_key(self, time: float) -> object:
        return None


def _snapped_edges(page: float, side: float) -> tuple[float, float]:
    """The two edges of a centred box, snapped to whole pixels as a browser does, with halves rounded up."""
    side = max(side, 0)
    return ((page - side) / 2 + 0.5) // 1, ((page + side) / 2 + 0.5) // 1
