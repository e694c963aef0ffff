"""Turns messages into the things that the shaders draw: fronts, the warmth of their trails, and dots on the wires."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, distinct
from ...scene.clock import LayerClock
from ...scene.signal import Signal
from ...scene.smooth import smoothstep
from ..kit.fronts import RETIRING_SECONDS, SLOTS, Crossings
from ..kit.noise import slide_uniforms
from .layout import CardLayout

# A trail ends when cooling * age reaches this. That takes 6 s by default, and by then it is under 0.2 of an 8-bit level.
COLD = 7.2
# The distances, in card widths, over which the trail and the smoke build up behind a front. Three slots hide their steps.
EDGE, STIRRED_EDGE = 3 / SLOTS, 0.12
# As a retired front dims, the end of its trail softens at this rate in card widths per second, up to this width.
SOFTENING, MAX_SOFTENING = 0.6, 0.25
FADE_SHARE = 0.16  # the share of a crossing in which a front lights up, and in which it dies away
WIRE_SECONDS = 0.55
BLOBS_PER_SECOND = 0.16  # the smoke's speed at a drift of 1, in features of the noise


class Front(NamedTuple):
    place_x: float
    direction: float
    strength: float
    reach: float  # how far the front extends above and below the card's middle


class WireDot(NamedTuple):
    place_x: float
    tail: float
    strength: float


def warmth_of(ages: Floats, cooling: float) -> Floats:
    warmth: Floats = np.maximum(np.exp(-cooling * np.maximum(ages, 0)) - np.exp(-COLD), 0)
    return warmth


def warmth_strip(crossings: Crossings, cooling: float) -> NDArray[np.float32]:
    """The memory strip as a (1, slots, 2) texture, which light.glsl reads.

    It holds warmth instead of age. Age jumps at a front, and filtering between two slots would move that jump in
    visible steps. Each slot's warmth is scaled by how far the front has passed it.
    """
    warm = crossings.only((crossings.sent <= 0) & (crossings.gone > -COLD / cooling))
    behind = warm.behind
    warmth = warmth_of(warm.slot_ages, cooling)
    softening = np.clip((RETIRING_SECONDS - warm.gone) * SOFTENING, 0, MAX_SOFTENING)
    softened = np.where(warm.retired, softening, 0)
    # The build-up narrows as a front reaches the far side, or else the last slots would stay cold.
    closing = 1 - smoothstep((warm.progress - 1) / FADE_SHARE + 1)
    channels = []
    for edge in (EDGE, STIRRED_EDGE):
        width = edge * closing + softened + 1e-6
        rise = smoothstep(behind / width[:, None])
        channels.append((warmth * rise).max(axis=0, initial=0))
    return np.dstack(channels).astype(np.float32)


def fronts_of(crossings: Crossings, layout: CardLayout, wires: bool) -> list[Front]:
    live = crossings.on_card
    half_width, half_height = layout.half_size
    lit = smoothstep(np.minimum(live.progress, 1 - live.progress) / FADE_SHARE)
    # With wires, a front grows out of the dot and shrinks into it again. Otherwise it fades in at its full height.
    if wires:
        strength = np.sqrt(lit)
        reach = 0.02 + 0.98 * lit
    else:
        strength = lit
        reach = np.ones_like(lit)
    strength = strength * smoothstep(live.visibility)
    columns = ((2 * live.places - 1) * half_width, live.direction, strength, 1.7 * half_height * reach)
    return [Front(*row) for row in np.column_stack(columns).tolist()]


def dots_of(crossings: Crossings, layout: CardLayout) -> list[WireDot]:
    """A dot slows down as it arrives, because its front starts from rest, and speeds up again as it leaves."""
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


def _dot(layout: CardLayout, direction: float, duration: float, side: float, seconds_away: float) -> WireDot:
    """`side` is -1 for the left wire. `seconds_away` counts from the card's edge, and is negative while on the card."""
    out = max(seconds_away, 0) / WIRE_SECONDS
    handed_over = smoothstep(1 + seconds_away / (FADE_SHARE * duration))
    in_frame = smoothstep((1 - out) / 0.3)
    distance = layout.half_size[0] + (layout.wire_length + layout.border_gap) * out**2
    tail = 1e-3 + 0.6 * layout.wire_length * out
    return WireDot(side * distance, -direction * tail, float(handed_over * in_frame))


class SmokeDrift:
    """How far the smoke has drifted. `drift` is a speed, so it is integrated, or else a keyframe would fling the smoke."""

    def __init__(self, speed: Signal, clock: LayerClock) -> None:
        self._speed = speed
        self._clock = clock
        spans = pairwise(sorted({0.0, *speed.breakpoints}))
        self._times = distinct([0.0, *(time for early, late in spans for time in np.linspace(early, late, 33))])
        speeds = [speed.at((early + late) / 2) for early, late in pairwise(self._times)]
        self._distances = np.insert(np.cumsum(np.diff(self._times) * speeds), 0, 0)

    def uniforms(self, time: float) -> dict[str, Any]:
        speed = self._speed.at(time)
        distance = np.interp(time, self._times, self._distances) + speed * max(time - self._times[-1], 0)
        loop_distance = speed * self._clock.span if self._clock.loop else 0.0
        return slide_uniforms(BLOBS_PER_SECOND * distance, BLOBS_PER_SECOND * loop_distance)
