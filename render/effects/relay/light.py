"""From messages to what the shaders draw: fronts, warmth, dots on the wires, and the ring of colours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...scene.color import Color
from ...scene.smooth import smoothstep
from ..kit.fronts import RETIRING_SECONDS, SLOTS, Crossings
from .layout import Layout

# A trail ends when cooling * age reaches this: 6 s by default, by when it is a fifth of a level at most.
COLD = 7.2
# Card widths over which warmth rises behind a front. Three slots hide their steps; the smoke is stirred more slowly.
EDGE, STIRRED_EDGE = 3 / SLOTS, 0.12
# As a retired front dims, the end of its trail softens: card widths a second, and at most.
SOFTENING, SOFTEST = 0.6, 0.25
# The share of a crossing in which a front lights up, and dies away.
KINDLING = 0.16
WIRE_SECONDS = 0.55
RING_TEXELS = 256
# On white, a light takes this much from its weakest channel. A pale one is deepened this many times at most.
TINT_DEPTH, MOST_DEEPENING, GREY_SHADE = 0.85, 4.2, 0.6


class Front(NamedTuple):
    place_x: float
    direction: float
    strength: float
    reach: float  # above and below the middle


class Dot(NamedTuple):
    place_x: float
    tail: float
    strength: float


def warmth_of(ages: Floats, cooling: float) -> Floats:
    warmth: Floats = np.maximum(np.exp(-cooling * np.maximum(ages, 0)) - np.exp(-COLD), 0)
    return warmth


def warmth_strip(crossings: Crossings, cooling: float) -> NDArray[np.float32]:
    """(1, slots, 2), as light.glsl reads it.

    Ages jump at a front, and a filter between two slots would move that jump in steps. So each slot is given as warmth,
    in the measure that the front has passed it.
    """
    warm = crossings.only((crossings.sent <= 0) & (crossings.gone > -COLD / cooling))
    behind = warm.behind
    warmth = warmth_of(warm.slot_ages, cooling)
    softening = np.clip((RETIRING_SECONDS - warm.gone) * SOFTENING, 0, SOFTEST)
    softened = np.where(warm.retired, softening, 0)
    # The rise closes up as a front reaches the far side, or the last slots would stay cold.
    closing = 1 - smoothstep((warm.progress - 1) / KINDLING + 1)
    channels = []
    for edge in (EDGE, STIRRED_EDGE):
        width = edge * closing + softened + 1e-6
        rise = smoothstep(behind / width[:, None])
        channels.append((warmth * rise).max(axis=0, initial=0))
    return np.dstack(channels).astype(np.float32)


def fronts_of(crossings: Crossings, layout: Layout, wires: bool) -> list[Front]:
    live = crossings.on_card
    half_width, half_height = layout.half_size
    kindled = smoothstep(np.minimum(live.progress, 1 - live.progress) / KINDLING)
    # On wires it opens out of the dot and closes into it again; otherwise it fades in at its full height.
    if wires:
        strength = np.sqrt(kindled)
        reach = 0.02 + 0.98 * kindled
    else:
        strength = kindled
        reach = np.ones_like(kindled)
    strength = strength * smoothstep(live.visibility)
    columns = ((2 * live.places - 1) * half_width, live.direction, strength, 1.7 * half_height * reach)
    return [Front(*row) for row in np.column_stack(columns).tolist()]


def dots_of(crossings: Crossings, layout: Layout) -> list[Dot]:
    """A dot slows into the card as its front sets off from rest, and speeds away as its front comes to rest."""
    dots = []
    near = crossings.only(crossings.gone > -WIRE_SECONDS)
    for sent, duration, direction, retired, visibility in zip(
        near.sent, near.duration, near.direction, near.retired, near.visibility, strict=True
    ):
        dots.append(_dot(layout, direction, duration, side=-direction, seconds_away=sent))
        leaving = _dot(layout, direction, duration, side=direction, seconds_away=-(sent + duration))
        # A retired front never reaches the far wire, so a dot that has begun to form there dims with the front.
        dots.append(leaving._replace(strength=leaving.strength * smoothstep(visibility)) if retired else leaving)
    return [dot for dot in dots if dot.strength > 0]


def _dot(layout: Layout, direction: float, duration: float, side: float, seconds_away: float) -> Dot:
    """`side` is -1 for the left wire. `seconds_away` is from the card's edge, and negative while the front is on it."""
    out = max(seconds_away, 0) / WIRE_SECONDS
    handed_over = smoothstep(1 + seconds_away / (KINDLING * duration))
    in_frame = smoothstep((1 - out) / 0.3)
    distance = layout.half_size[0] + (layout.wire_length + layout.border_gap) * out**2
    tail = 1e-3 + 0.6 * layout.wire_length * out
    return Dot(side * distance, -direction * tail, float(handed_over * in_frame))


def tint_uniforms(colors: tuple[Color, ...], tint: float) -> dict[str, float]:
    """Light cannot brighten white, so there it shows by its colour. A light that has none casts a shade instead."""
    lack = float(np.mean([1 - min(color.rgb) for color in colors]))
    deepening = np.clip(TINT_DEPTH / max(lack, 1e-3), 1, MOST_DEEPENING)
    shade = GREY_SHADE * max(1 - lack * deepening / GREY_SHADE, 0)
    return {"deepening": tint * (deepening - 1), "shade": tint * shade}


def ring_texels(colors: tuple[Color, ...]) -> NDArray[np.uint16]:
    """(1, texels, 4). Mixed as squares, close to light itself, so that the way between two colours is not muddy."""
    places = (np.arange(RING_TEXELS) + 0.5) / RING_TEXELS * len(colors)
    squares = np.array(colors) ** 2
    before = places.astype(int)
    share = places[:, None] % 1
    # Half eased: straight ramps would show as creases, and fully eased ones as stripes.
    share = (share + smoothstep(share)) / 2
    mixed = np.sqrt(squares[before] * (1 - share) + squares[(before + 1) % len(colors)] * share)
    texels: NDArray[np.uint16] = (mixed[None] * 65535).round().astype(np.uint16)
    return texels
