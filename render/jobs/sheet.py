"""Contact sheets: a grid of frames from a clip, each captioned with the `at` time that selects it as a still."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image

from ..arrays import Pixels
from ..media.type.label import LabelPainter
from .renderer import Renderer

THUMBNAIL_SIDE = 480
MIN_CELL_WIDTH, GAP, CAPTION_HEIGHT = 140, 16, 32  # pixels
BACKGROUND, PICTURE_BACKGROUND, TEXT_COLOR = "#26262b", "#55555c", "#d8d8de"


def sheet_times(renderer: Renderer, count: int) -> list[float]:
    """Times that are spread evenly over the clip, and rounded so that they are easy to type."""
    step = renderer.scene.clock.span / count
    digits = max(2, 1 - math.floor(math.log10(step)))
    return [round(renderer.scene.start + (index + 0.5) * step, digits) for index in range(count)]


def contact_sheet(renderer: Renderer, count: int, progress: Callable[[float], None]) -> Pixels:
    size = renderer.scene.size
    small = size.scaled(min(1, THUMBNAIL_SIDE / max(size)))
    cells = []
    for time in sheet_times(renderer, count):
        cells.append((f"at {time:.10g}", Image.fromarray(renderer.frame(time)).resize(small, Image.Resampling.LANCZOS)))
        progress(len(cells) / count)
    return np.asarray(captioned(cells))


def captioned(cells: Sequence[tuple[str, Image.Image]]) -> Image.Image:
    """Arranges pairs of a caption and a picture in a grid, with each caption below its picture."""
    count = len(cells)
    cell_width = max(MIN_CELL_WIDTH, *(picture.width for _, picture in cells)) + GAP
    cell_height = max(picture.height for _, picture in cells) + CAPTION_HEIGHT + GAP // 2
    # Choose a number of columns that gives roughly a 3:2 sheet, with few empty cells in the last row.
    ideal = math.sqrt(count * 1.5 * cell_height / cell_width)
    columns = min(range(1, count + 1), key=lambda n: 4 * abs(math.log(n / ideal)) + -count % n)
    sheet = Image.new("RGBA", (columns * cell_width + GAP, math.ceil(count / columns) * cell_height + GAP), BACKGROUND)
    labels = LabelPainter(16)
    for index, (caption, picture) in enumerate(cells):
        left, top = GAP + index % columns * cell_width, GAP + index // columns * cell_height
        sheet.paste(PICTURE_BACKGROUND, (left, top, left + picture.width, top + picture.height))
        sheet.alpha_composite(picture.convert("RGBA"), (left, top))
        labels.draw(sheet, (left, top + picture.height + CAPTION_HEIGHT / 2), caption, TEXT_COLOR, anchor="lm")
    return sheet
