"""A contact sheet: moments of the clip side by side, each with the flag that picks it."""

import math
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..media.text import font_file
from .renderer import Pixels, Renderer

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
    width, height = size.scaled(min(1, THUMBNAIL_SIDE / max(size)))
    across, down = max(width, NARROWEST_CELL) + GAP, height + CAPTION + GAP // 2
    # About as wide as a screen is for its height, with the fewest gaps in the last row.
    ideal = math.sqrt(count * 1.5 * down / across)
    columns = min(range(1, count + 1), key=lambda n: 4 * abs(math.log(n / ideal)) + -count % n)
    sheet = Image.new("RGBA", (columns * across + GAP, math.ceil(count / columns) * down + GAP), GROUND)
    draw, font = ImageDraw.Draw(sheet), ImageFont.truetype(font_file("sans"), 16)
    for index, time in enumerate(sheet_times(renderer, count)):
        left, top = GAP + index % columns * across, GAP + index // columns * down
        picture = Image.fromarray(renderer.frame(time)).resize((width, height), Image.Resampling.LANCZOS)
        sheet.paste(UNDER_PICTURE, (left, top, left + width, top + height))
        sheet.alpha_composite(picture.convert("RGBA"), (left, top))
        draw.text((left, top + height + CAPTION / 2), f"at {time:.10g}", TEXT, font, anchor="lm")
        progress((index + 1) / count)
    return np.asarray(sheet)
