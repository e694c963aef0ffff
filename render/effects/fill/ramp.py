"""Computes the colours along a gradient's line, by the rules of CSS Images."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ...scene.color import Color
from ...scene.css_color import Interpolation, interpolate
from ...scene.gradient import ColorStop, CssGradient

# Outside sRGB, this many colours are computed between two stops, and joined by linear interpolation.
STEPS = 129


def colors_at(gradient: CssGradient, line_pixels: float, along: Floats) -> Floats:
    """Premultiplied sRGB colours at the positions `along`, which are 0 at the line's start and 1 at its end."""
    positions = _stop_positions(gradient.stops, line_pixels)
    colored = [(index, stop.color) for index, stop in enumerate(gradient.stops) if stop.color]
    if gradient.repeating and positions[-1] > positions[0]:
        along = positions[0] + (along - positions[0]) % (positions[-1] - positions[0])
    rows = np.tile(colored[0][1].premultiplied, (len(along), 1))
    for (first, first_color), (last, last_color) in pairwise(colored):
        start, span = positions[first], positions[last] - positions[first]
        reached = along >= start
        amounts = np.clip((along[reached] - start) / span, 0, 1) if span > 0 else np.ones(np.count_nonzero(reached))
        if last - first == 2 and span > 0:  # a hint lies between the two stops
            hint = np.clip((positions[first + 1] - start) / span, 1e-6, 1 - 1e-6)
            amounts **= math.log(0.5, hint)
        table = _color_table(first_color, last_color, gradient.interpolation)
        steps = np.linspace(0, 1, len(table))
        rows[reached] = np.column_stack([np.interp(amounts, steps, channel) for channel in table.T])
    return rows


def _stop_positions(stops: tuple[ColorStop, ...], line_pixels: float) -> Floats:
    """Stops with no position are spread evenly, and a stop is never placed before an earlier one."""
    given = {index: at.resolve(line_pixels) / line_pixels for index, (_, at) in enumerate(stops) if at}
    given = dict(sorted(({0: 0.0, len(stops) - 1: 1.0} | given).items()))
    return np.interp(range(len(stops)), list(given), np.maximum.accumulate(list(given.values())))


@lru_cache(maxsize=256)
def _color_table(first: Color, last: Color, interpolation: Interpolation) -> Floats:
    """Premultiplied colours at even steps from one stop to the next."""
    if interpolation.space == "srgb":
        return np.array([first.premultiplied, last.premultiplied])
    colors = interpolate(first, last, np.linspace(0, 1, STEPS).tolist(), interpolation)
    return np.array([Color(*color).premultiplied for color in colors])
