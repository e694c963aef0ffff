"""Draws the overlay of statistics in the corner of the frame: samples, rays and resolution."""

import numpy as np
from PIL import Image

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box
from ...media.type.label import LabelPainter
from ...scene.units import Size

EM = 0.026  # the font size, as a fraction of the frame's short side
MAX_EM_PIXELS = 256
# These lengths are in ems.
MARGIN, PADDING, PLATE_HEIGHT, DIGIT_WIDTH = 1.2, 0.9, 2.1, 0.62


def stats_line(samples: int, rays: float, size: Size) -> str:
    counted = "1 sample" if samples == 1 else f"{samples:,} samples"
    if rays >= 1e9:
        cast = f"{rays / 1e9:.1f} billion rays"
    elif rays >= 1e6:
        cast = f"{rays / 1e6:.1f} million rays"
    else:
        cast = f"{rays / 1e3:.1f} thousand rays"
    traced = f"{size.width} \N{MULTIPLICATION SIGN} {size.height}"
    return "   \N{MIDDLE DOT}   ".join([counted, cast, traced])


def draw_stats(gpu: Gpu, line: str, canvas: Canvas) -> None:
    em = EM * min(canvas.frame_size)
    drawn_em = min(max(2 * em, 4), MAX_EM_PIXELS)
    image = lettering(line, drawn_em)
    width, height = (side * em / drawn_em for side in image.size)
    left, top = MARGIN * em, canvas.frame_size.height - MARGIN * em - height
    canvas.draw(
        gpu.program("ray_trace/stats.frag"),
        Box.around(left, top, left + width, top + height),
        blend="over",
        lettering=gpu.texture(np.asarray(image)),
        corner=(left, top),
        plate_size=(width, height),
    )


def lettering(line: str, em_pixels: float) -> Image.Image:
    """Returns the text as a greyscale image of the size of the plate behind it."""
    labels = LabelPainter(em_pixels)
    # All digits get the same width, so that the text does not jitter while the numbers change.
    widths = [DIGIT_WIDTH * em_pixels if letter.isdigit() else labels.width(letter) for letter in line]
    image = Image.new("L", (round(sum(widths) + 2 * PADDING * em_pixels), round(PLATE_HEIGHT * em_pixels)))
    for letter, width, end in zip(line, widths, np.cumsum(widths), strict=True):
        middle = PADDING * em_pixels + end - width / 2
        labels.draw(image, (middle, image.height / 2), letter, 255, anchor="mm")
    return image
