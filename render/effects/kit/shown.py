"""Draws an effect's `image` parameter fitted to the whole frame, for `picture` and for a filter that has an image."""

import moderngl
import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...media.identify import identify
from ...media.material import Footage, StillImage, read_still_or_footage
from ...scene.color import Color
from ...scene.image import FittedImageParams, ImageParams
from ...scene.layer import Layer
from ...scene.sound import Sound
from ...scene.units import Size
from .contrast import BLACK, WHITE
from .image import ImageRect, ImageTexture, fit_image, fitted_size
from .inks import ground_for_image, reversed_color

# An SVG that is larger than this, because it is zoomed or is on a poster, is drawn only where a tile needs it.
MAX_WHOLE_SVG_SIDE = 2048
SVG_OUTLINE_SIDE = 1024  # such an SVG is also drawn whole at this size, only to find its shape and its bounds
SVG_REGION_STEP = 256  # regions end on multiples of this, so that a moving layer is redrawn only now and then
LOOP_TOLERANCE_SECONDS = 0.02


def image_of(layer: Layer) -> StillImage | Footage | None:
    """The layer's `image`, if it has one. Raises `InputError` if the file cannot be read."""
    path = layer.params_of(ImageParams).image
    return read_still_or_footage(path, layer.sequence_rate) if path else None


def sounds_of(params: ImageParams) -> list[Sound]:
    """The sound of the footage, unless it is muted."""
    if params.image and not params.mute and identify(params.image).has_sound:
        return [Sound.model_construct(file=params.image, repeat=params.repeat)]
    return []


def repeats_in_loop(layer: Layer) -> bool:
    """Whether the image loops without a seam: it is a still, or footage that plays a whole number of times."""
    footage = image_of(layer)
    if not isinstance(footage, Footage) or layer.reduced_motion:
        return True
    plays = round(layer.clock.span / footage.seconds)
    can_fill_loop = plays == 1 or (plays > 1 and layer.params_of(ImageParams).repeat)
    return can_fill_loop and abs(layer.clock.span - plays * footage.seconds) < LOOP_TOLERANCE_SECONDS


def footage_time(layer: Layer, time: float) -> float:
    """The time in the footage that the layer shows. With reduced motion, it stays on the layer's first frame."""
    return layer.timing.start if layer.reduced_motion else layer.clock.wrap(time)


class FittedImage:
    """The layer's image, fitted to a frame of `size` samples."""

    def __init__(self, layer: Layer, workspace: Workspace, size: Size, ground_for_dark_logo: Color = WHITE) -> None:
        params, image = layer.params_of(FittedImageParams), image_of(layer)
        assert image
        self._workspace = workspace
        self._layer = layer
        self._size = size
        self._fit = params.fit
        # An image that is within one output pixel of filling the frame fills it, instead of leaving a hairline.
        self._snap = size.height / layer.size.height

        self._large_svg: StillImage | None = None
        area = size
        if isinstance(image, StillImage) and image.is_vector:
            side = max(fitted_size(image.size[0] / image.size[1], size, params.fit))
            if side > MAX_WHOLE_SVG_SIDE and image.can_draw_regions:
                self._large_svg = image
                area = size.scaled(SVG_OUTLINE_SIDE / side)
        snap = self._snap if area == size else 0
        self._texture = workspace.keep(ImageTexture, workspace.gpu, image, area, params.fit, params.repeat, snap)

        auto_ground, self._ink = BLACK, None
        if None in layer.signals["ground"].values and not layer.transparent:
            auto_ground = ground_for_image(image, BLACK, ground_for_dark_logo)
        elif params.ground is None:
            self._ink = reversed_color(image, layer, tuple(np.divide(self.bounds(params.focus), size * 2)))
        self._ground = layer.signals["ground"].with_fallback(auto_ground)

    def ground_at(self, time: float) -> Color:
        """The user's `ground`, or else a colour on which the image is visible."""
        ground: Color = self._ground.at(self._layer.clock.wrap(time))
        return ground

    def key(self, time: float) -> int:
        """Times with equal keys show the same frame."""
        return self._texture.key(footage_time(self._layer, time))

    def bounds(self, focus: float) -> Box:
        """The part of the frame in which the image is not transparent."""
        rect, visible = self._rect(focus), self._texture.visible
        if "wipe" in (self._layer.settings.enter, self._layer.settings.exit):
            # A wipe crosses these bounds. They include transparent margins then, so that stills and footage wipe alike.
            visible = ImageRect(0, 0, 1, 1)
        left, top = rect.left + visible.left * rect.width, rect.top + visible.top * rect.height
        box = Box.around(left, top, left + visible.width * rect.width, top + visible.height * rect.height)
        whole = Box.around(rect.left, rect.top, rect.left + rect.width, rect.top + rect.height)
        return box.within(whole).within(Box(0, 0, *self._size))

    def draw(self, time: float, focus: float, ground: tuple[float, ...], canvas: Canvas) -> None:
        """Fills the canvas's tile with the image over `ground`, which is premultiplied."""
        rect, bounds = self._rect(focus), self.bounds(focus)
        if canvas.in_bleed:
            bounds = bounds.extended(Box(0, 0, *self._size), canvas.bounds)
        if self._large_svg and not bounds.within(canvas.tile).empty:
            texture, rect = self._svg_region(self._large_svg, rect, canvas.tile)
        else:
            texture = self._texture.at(footage_time(self._layer, time))
        is_aligned = texture.size == rect[2:] and rect.left % 1 == 0 and rect.top % 1 == 0
        if is_aligned and self._texture.opaque and rect == (canvas.tile.left, canvas.tile.top, *canvas.tile.size):
            canvas.target.copy_from(texture)
            return
        if not bounds.contains(canvas.tile):
            canvas.clear(ground)
        program = self._workspace.gpu.program(
            "picture/image.frag", EXACT=is_aligned, MIRRORS=canvas.in_bleed, REVERSED=bool(self._ink)
        )
        canvas.draw(program, bounds, image=texture, box=rect, ground=ground, ink=self._ink and self._ink.rgb)

    def _rect(self, focus: float) -> ImageRect:
        """Where the image lies. It is snapped to whole samples, which keeps it sharp, unless keyframes move its crop."""
        size = fitted_size(self._texture.aspect, self._size, self._fit, self._snap)
        if size == self._size:
            return ImageRect(0, 0, *size)
        left, top, _, _ = fit_image(self._texture.aspect, self._size, self._fit, focus)
        if self._layer.signals["focus"].is_constant:
            left, top = round(left), round(top)
        return ImageRect(left, top, *size)

    def _svg_region(self, svg: StillImage, rect: ImageRect, tile: Box) -> tuple[moderngl.Texture, ImageRect]:
        """The part of the SVG that the tile needs, and the place of that part in the frame."""
        whole = Box(0, 0, int(rect.width), int(rect.height))
        needed = tile.moved(-round(rect.left), -round(rect.top)).grown(1)
        # In a print's bleed, the image is mirrored at its edges.
        bleed = max(0, -tile.left, -tile.top, tile.right - self._size.width, tile.bottom - self._size.height)
        steps = Box.around(*np.divide(needed.grown(2 * bleed), SVG_REGION_STEP).tolist())
        region = Box(*(SVG_REGION_STEP * side for side in steps)).within(whole)
        texture = self._workspace.keep(_draw_svg_region, self._workspace.gpu, svg, whole.size, region)
        return texture, ImageRect(rect.left + region.left, rect.top + region.top, *region.size)


def _draw_svg_region(gpu: Gpu, svg: StillImage, size: Size, region: Box) -> moderngl.Texture:
    return gpu.texture(np.asarray(svg.region(size, region).convert("RGBa")))
