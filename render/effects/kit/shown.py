"""An effect's `image`, fitted to its whole frame: what `picture` draws, and what a filter redraws when it stands alone."""

import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...media.material import Footage, read_still_or_footage
from ...scene.color import Color
from ...scene.image import ImageParams
from ...scene.layer import Layer
from ...scene.sound import Sound
from ...scene.units import Size
from .contrast import BLACK, WHITE
from .image import ImageTexture, Spot, fitted
from .inks import ground_for_image, reversed_color


def footage_of(params: ImageParams, sequence_rate: float = 30) -> Footage | None:
    """Raises `InputError` for an image that cannot be read."""
    image = read_still_or_footage(params.image, sequence_rate) if params.image else None
    return image if isinstance(image, Footage) else None


def sounds_of(params: ImageParams) -> list[Sound]:
    footage = footage_of(params)
    if footage and footage.has_sound and not params.mute:
        return [Sound.model_construct(file=params.image, repeat=params.repeat)]
    return []


def repeats_in_loop(layer: Layer) -> bool:
    """A still does, and so does footage that repeats a whole number of times."""
    params = layer.params_of(ImageParams)
    footage = footage_of(params, layer.sequence_rate)
    if not footage or layer.reduced_motion:
        return True
    laps = layer.clock.span / footage.seconds
    return (params.repeat or round(laps) == 1) and round(laps) >= 1 and abs(laps - round(laps)) * footage.seconds < 0.02


def shown_time(layer: Layer, time: float) -> float:
    """The time of the footage's frame. With reduced motion it stays at its first."""
    return layer.timing.start if layer.reduced_motion else layer.clock.wrap(time)


class ShownImage:
    def __init__(self, layer: Layer, workspace: Workspace, size: Size, ground_for_dark_logo: Color = WHITE) -> None:
        params = layer.params_of(ImageParams)
        assert params.image
        self._gpu = workspace.gpu
        self._layer = layer
        self._size = size
        self._fit = params.fit
        image = read_still_or_footage(params.image, layer.sequence_rate)
        self._image = workspace.keep(ImageTexture, self._gpu, image, size, params.fit, params.repeat)
        auto_ground, self._ink = BLACK, None
        if None in layer.signals["ground"].values and not layer.transparent:
            auto_ground = ground_for_image(image, BLACK, ground_for_dark_logo)
        elif params.ground is None:
            self._ink = reversed_color(image, layer, tuple(np.divide(self.bounds(params.focus), size * 2)))
        self._ground = layer.signals["ground"].with_fallback(auto_ground)

    def ground_at(self, time: float) -> Color:
        """The user's `ground`, or one on which the image shows."""
        ground: Color = self._ground.at(self._layer.clock.wrap(time))
        return ground

    def key(self, time: float) -> int:
        return self._image.key(shown_time(self._layer, time))

    def bounds(self, focus: float) -> Box:
        """Of what is not clear."""
        spot, inked = self._spot(focus), self._image.inked
        left, top = spot.left + inked.left * spot.width, spot.top + inked.top * spot.height
        box = Box.around(left, top, left + inked.width * spot.width, top + inked.height * spot.height)
        whole = Box.around(spot.left, spot.top, spot.left + spot.width, spot.top + spot.height)
        return box.within(whole).within(Box(0, 0, *self._size))

    def draw(self, time: float, focus: float, ground: tuple[float, ...], canvas: Canvas) -> None:
        texture = self._image.at(shown_time(self._layer, time))
        spot, bounds = self._spot(focus), self.bounds(focus)
        if canvas.in_bleed:
            bounds = bounds.run_on(Box(0, 0, *self._size), canvas.room)
        texel_for_sample = texture.size == spot[2:] and spot.left % 1 == 0 and spot.top % 1 == 0
        if texel_for_sample and self._image.opaque and spot == (canvas.tile.left, canvas.tile.top, *canvas.tile.size):
            canvas.target.copy_from(texture)
            return
        if not bounds.holds(canvas.tile):
            canvas.clear(ground)
        program = self._gpu.program(
            "picture/image.frag", EXACT=texel_for_sample, MIRRORS=canvas.in_bleed, REVERSED=bool(self._ink)
        )
        canvas.draw(program, bounds, image=texture, box=spot, ground=ground, ink=self._ink and self._ink.rgb)

    def _spot(self, focus: float) -> Spot:
        """On whole samples, which keeps it crisp. Only a crop that keyframes move lies between them."""
        left, top, width, height = fitted(self._image.aspect, self._size, self._fit, focus)
        # An image that all but fills the frame does so, rather than leave a hairline of ground.
        slack = self._size.height / self._layer.size.height
        if abs(width - self._size.width) <= slack and abs(height - self._size.height) <= slack:
            return Spot(0, 0, *self._size)
        if self._layer.signals["focus"].is_constant:
            left, top = round(left), round(top)
        return Spot(left, top, max(1, round(width)), max(1, round(height)))
