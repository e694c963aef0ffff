"""A contact sheet: moments of the clip side by side, each with the flag that picks it."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image

from ..arrays import Pixels
from ..media.type.caption import Captions
from .renderer import Renderer

THUMBNAIL_SIDE = 480
NARROWEST_CELL, GAP, CAPTION = 140, 16, 32
GROUND, UNDER_PICTURE, TEXT = "#26262b", "#55555c", "#d8d8de"


def sheet_times(renderer: Renderer, count: int) -> list[float]:
    """Evenly spread, and rounded to what is easy to type."""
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
    """Pictures in a grid, each over its caption."""
    count = len(cells)
    across = max(NARROWEST_CELL, *(picture.width for _, picture in cells)) + GAP
    down = max(picture.height for _, picture in cells) + CAPTION + GAP // 2
    # About as wide as a screen is for its height, with the fewest gaps in the last row.
    ideal = math.sqrt(count * 1.5 * down / across)
    columns = min(range(1, count + 1), key=lambda n: 4 * abs(math.log(n / ideal)) + -count % n)
    sheet = Image.new("RGBA", (columns * across + GAP, math.ceil(count / columns) * down + GAP), GROUND)
    captions = Captions(16)
    for index, (caption, picture) in enumerate(cells):
        left, top = GAP + index % columns * across, GAP + index // columns * down
        sheet.paste(UNDER_PICTURE, (left, top, left + picture.width, top + picture.height))
        sheet.alpha_composite(picture.convert("RGBA"), (left, top))
        captions.draw(sheet, (left, top + picture.height + CAPTION / 2), caption, TEXT, anchor="lm")
    return sheet
