"""Chooses the colours that the user left `auto`, so that they contrast with the colours that the user did set.

Colours are sRGB-encoded, from 0 to 1. Contrast is WCAG's ratio of luminances, which runs from 1 to 21.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, linear_from_srgb
from ...media.planes import LUMA
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.signal import Signal, SignalKey

BLACK, WHITE = Color(0.0, 0.0, 0.0), Color(1.0, 1.0, 1.0)
DARK_TEXT = Color(0.07, 0.07, 0.08)
# WCAG asks for 3 in large text. With a little more, white still stands on red and on a strong blue, as designers set it.
MIN_CONTRAST = 3.5
STEPS_PER_KEYFRAME = 240  # the samples between two keyframes, in the search for the time at which to switch colour

# Left, top, right and bottom, as fractions of a layer's box.
Region = tuple[float, float, float, float]
WHOLE_BOX: Region = (0, 0, 1, 1)


def luminance(rgb: ArrayLike) -> Floats:
    return np.asarray(linear_from_srgb(np.asarray(rgb, float)) @ LUMA)


def contrast_ratio(one: ArrayLike, other: ArrayLike) -> Floats:
    ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05)
    return np.asarray(np.maximum(ratio, 1 / ratio))


def is_readable(color: Color, ground: Color, min_contrast: float = MIN_CONTRAST) -> bool:
    return bool(contrast_ratio(color.rgb, ground.rgb) >= min_contrast)


def is_dark(ground: Color) -> bool:
    """Whether light colours show on this ground. If not, dark colours do."""
    return is_readable(WHITE, ground)


def contrasting(
    given: Signal, usual: Color, alternative: Color, *, over: Color | None = None, min_contrast: float = MIN_CONTRAST
) -> Signal:
    """Chooses a colour that is readable against the `given` one: `usual`, or `alternative` if that is needed and better.

    The result is constant if one of the two suits every keyframe of the given colour. Otherwise it switches at once,
    because a fade would pass through the given colour. A given colour that is `auto` is ignored.
    So is a transparent one, unless `over` names the colour that shows through it.
    """

    def seen(color: Color | None) -> Color | None:
        if color and over:
            return over.blend(color._replace(alpha=1.0), color.alpha)
        return color if color and color.alpha > 0 else None

    def choose(color: Color) -> Color:
        is_better = contrast_ratio(alternative.rgb, color.rgb) > contrast_ratio(usual.rgb, color.rgb)
        return alternative if is_better and not is_readable(usual, color, min_contrast) else usual

    colors = list(filter(None, map(seen, given.values)))
    for candidate in (usual, alternative):
        if all(choose(color) == candidate or is_readable(candidate, color, min_contrast) for color in colors):
            return Signal(candidate)

    if given.formulas:
        return given.map(lambda color: choose(seen(color) or colors[0]))
    initial = current = choose(colors[0])
    switches = []
    for begin, end in pairwise([0.0, *given.breakpoints]):
        for time in np.linspace(begin, end, STEPS_PER_KEYFRAME + 1).tolist():
            color = seen(given.at(time))
            if color and choose(color) != current:
                current = choose(color)
                switches.append(SignalKey(time, "hold", current))
    return Signal(initial, tuple(switches))


def backdrop_samples(layer: Layer, region: Region = WHOLE_BOX) -> list[Floats]:
    """The colours beneath a region of a transparent layer: one (n, 3) array for each moment that was measured.

    The list is empty if the backdrop is unknown, as it is when the output itself is transparent there.
    """
    if layer.backdrop is None:
        return []
    frames = layer.backdrop.frames()
    rows, columns = frames.shape[1:3]
    left, top = np.clip(np.floor(np.multiply(region[:2], (columns, rows))), 0, (columns - 1, rows - 1)).astype(int)
    right, bottom = np.ceil(np.multiply(region[2:], (columns, rows))).astype(int)
    cropped = frames[:, top : max(bottom, top + 1), left : max(right, left + 1)].astype(float)
    opaque = [frame[frame[..., 3] > 0.5] for frame in cropped]
    return [pixels[:, :3] / pixels[:, 3:] for pixels in opaque if len(pixels)]


def typical_color(samples: Sequence[Floats]) -> Color | None:
    """The sampled colour of median luminance, or None if there are no samples."""
    if not samples:
        return None
    pixels = np.concatenate(samples)
    return Color(*pixels[np.argsort(luminance(pixels))[len(pixels) // 2]].tolist())


def readable_shares(color: Color, samples: Sequence[Floats]) -> Floats:
    """For each measured moment, the share of the backdrop on which this colour is readable."""
    return np.array([np.mean(contrast_ratio(color.rgb, pixels) >= MIN_CONTRAST) for pixels in samples])


def visible_ground(layer: Layer, ground: Color | None, region: Region = WHOLE_BOX) -> Color | None:
    """The colour that a layer's subject is seen against: its measured backdrop if it has one, or else `ground`."""
    return typical_color(backdrop_samples(layer, region)) or ground
