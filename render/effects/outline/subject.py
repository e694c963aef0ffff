"""What the light outlines: a mark, an image in a rounded window, or an empty border."""

from typing import Any

from ...gpu.program import Program
from ...gpu.target import NOWHERE, Box
from ...gpu.workspace import Workspace
from ...media.material import Footage, Mark, StillImage, read_mark
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.contrast import BLACK, DARK_TEXT, WHITE, backdrop_samples, is_dark, typical_color
from ..kit.glow import centred_part, short_sides
from ..kit.image import ImageTexture, fit_image, fitted_size
from ..kit.inks import ink_textures, lost_color, lost_color_on_backdrop, reversed_color
from ..kit.shown import footage_time
from .params import OutlineParams
from .path import border_table, mark_table

BORDER_MARGIN, MARK_MARGIN, BORDER_RADIUS = 0.1, 0.22, 0.03
MAX_MARK_WIDTH = 0.62  # of a wide frame, with an automatic margin
USUAL_LINE_DENSITY = 20  # short sides of contour in a square short side, as in a short word


def _is_in_a_box(layer: Layer) -> bool:
    """Whether the user placed the effect as a layer, instead of making it the whole scene or a shot."""
    return bool(layer.name) and not layer.is_shot


def margin_of(layer: Layer) -> float:
    params = layer.params_of(OutlineParams)
    if params.margin is not None:
        return params.margin
    if params.word or params.logo:
        return BORDER_MARGIN if _is_in_a_box(layer) else MARK_MARGIN
    return 0.0 if _is_in_a_box(layer) and not params.image else BORDER_MARGIN


def area_of(layer: Layer) -> tuple[float, float]:
    """The width and height inside the margin, in short sides."""
    width, height = short_sides(layer.size)
    return width - 2 * margin_of(layer), height - 2 * margin_of(layer)


def mark_of(layer: Layer) -> Mark | None:
    params, (width, height) = layer.params_of(OutlineParams), area_of(layer)
    return (
        read_mark(params.word, params.logo, params.type_style, width / height) if params.word or params.logo else None
    )


def ink_on(behind: Color) -> Color:
    """The automatic `fill_color`."""
    return WHITE if is_dark(behind) else DARK_TEXT


def _centred(inner: Size, outer: Size) -> Box:
    return Box(0, 0, *inner).moved((outer.width - inner.width) // 2, (outer.height - inner.height) // 2)


class OutlineSubject:
    """An empty border. The subclasses also draw something inside `box`, with `program`."""

    box = NOWHERE
    crowding = 1.0  # how many times denser the lines are than usual, or 1 if they are not
    program: Program | None = None

    def __init__(self, workspace: Workspace, layer: Layer, sides: tuple[float, float]) -> None:
        """`sides` are the border's width and height in short sides."""
        radius = layer.params_of(OutlineParams).radius
        if radius is None:
            hugs_box = _is_in_a_box(layer) and not margin_of(layer)
            radius = layer.transform["radius"].initial or (0.0 if hugs_box else BORDER_RADIUS)
        self.radius = min(radius, min(sides) / 2)
        # At the frame's edge, the line moves inwards so that all of its width shows.
        inset = min(max(layer.signals["line_width"].range[1] / 2 - margin_of(layer), 0), min(sides) / 4)
        self.width = sides[0]
        left, top, right, bottom = centred_part(layer.size, sides[0] - 2 * inset, sides[1] - 2 * inset)
        # The parts of the layer's box that the lines cross.
        self.covered = [(x, top, x, bottom) for x in (left, right)] + [(left, y, right, y) for y in (top, bottom)]
        self.table = workspace.bake(
            border_table, workspace.gpu, sides[0] - 2 * inset, sides[1] - 2 * inset, self.radius - inset
        )

    def key(self, time: float) -> object:
        return None

    def uniforms(self, time: float, params: OutlineParams, behind: Color) -> dict[str, Any]:
        return {}


class ImageSubject(OutlineSubject):
    """The window lies on whole samples, so that a screenshot stays crisp."""

    def __init__(self, workspace: Workspace, layer: Layer, size: Size, image: StillImage | Footage) -> None:
        params, self._side = layer.params_of(OutlineParams), min(size)
        window = Size(*(max(round(side * self._side), 1) for side in area_of(layer)))
        if params.fit == "contain":
            window = fitted_size(image.size[0] / image.size[1], window, "contain")
        # With an even margin, the window's centre is exactly the frame's, which is also the path's.
        window = Size(*(inner + (outer - inner) % 2 for inner, outer in zip(window, size, strict=True)))
        super().__init__(workspace, layer, (window.width / self._side, window.height / self._side))
        self._layer = layer
        self._texture = workspace.keep(ImageTexture, workspace.gpu, image, window, "cover", params.repeat)
        self.box = _centred(window, size)
        self._ink = reversed_color(image, layer)
        self.program = workspace.gpu.program(
            "outline/subject.frag", IS_MARK=False, WITH_PICTURE=True, REVERSED=bool(self._ink)
        )

    def key(self, time: float) -> object:
        return self._texture.key(footage_time(self._layer, time))

    def uniforms(self, time: float, params: OutlineParams, behind: Color) -> dict[str, Any]:
        box, size = self.box, fitted_size(self._texture.aspect, self.box.size, "cover")
        left, top, _, _ = fit_image(self._texture.aspect, box.size, "cover", params.focus)
        if self._layer.signals["focus"].is_constant:
            left, top = round(left), round(top)
        return {
            "picture": self._texture.at(footage_time(self._layer, time)),
            "picture_box": (box.left + left, box.top + top, *size),
            "window": (box.left, box.top, *box.size),
            "corner_radius": self.radius * self._side,
            "mask": None,
            "right_to_left": None,
            "ink": self._ink and self._ink.rgb,
        }


class MarkSubject(OutlineSubject):
    def __init__(self, workspace: Workspace, layer: Layer, size: Size, mark: Mark) -> None:
        self._workspace, self._mark = workspace, mark
        width, height = area_of(layer)
        if layer.params_of(OutlineParams).margin is None and not _is_in_a_box(layer):
            width = min(width, MAX_MARK_WIDTH * short_sides(layer.size)[0])
        em = min(width / mark.size[0], height / mark.size[1])
        self.width = em * mark.size[0]
        self.covered = [centred_part(layer.size, self.width, em * mark.size[1])]
        self.table = workspace.bake(mark_table, workspace.gpu, mark, self.width)
        samples = backdrop_samples(layer, self.covered[0])
        ink = layer.params_of(OutlineParams).fill_color or ink_on(typical_color(samples) or BLACK)
        self._lost = lost_color_on_backdrop(mark, samples, ink.rgb)
        self.crowding = max(self.table.length / (em * em * mark.size[0] * mark.size[1]) / USUAL_LINE_DENSITY, 1)
        self._em_pixels = min(em * min(size), (workspace.gpu.largest_texture - 4) / max(mark.size))
        width, height = (ems * em * min(size) for ems in mark.size)
        self._window = left, top, _, _ = (size.width - width) / 2, (size.height - height) / 2, width, height
        self.box = Box.around(left, top, left + width, top + height).grown(1)
        self.program = workspace.gpu.program(
            "outline/subject.frag", IS_MARK=True, WITH_PICTURE=mark.has_color, REVERSED=False
        )

    def uniforms(self, time: float, params: OutlineParams, behind: Color) -> dict[str, Any]:
        workspace, lost = self._workspace, self._lost or lost_color(self._mark, behind.rgb)
        inks = workspace.bake(ink_textures, workspace.gpu, self._mark, self._em_pixels, lost)
        left, top, width, height = self._window
        across, down = width / (inks.mask.width - 2), height / (inks.mask.height - 2)  # one texel, in samples
        return {
            "picture": inks.colors,
            "mask": inks.mask,
            "picture_box": (left - across, top - down, width + 2 * across, height + 2 * down),
            "window": self._window,
            "right_to_left": float(bool(self._mark.text and self._mark.text.right_to_left)),
            "corner_radius": None,
            "ink": None,
        }
