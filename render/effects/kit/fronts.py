"""Turns messages and taps into fronts that cross a card, and into the memory strip that records when each part was crossed.

Small passes compute both from the input texture, and shaders read the fronts with shaders/lib/fronts.glsl.
The strip's slots run from left to right, or from top to bottom for a message that travels up or down.
"""

import moderngl
import numpy as np

from ...arrays import Floats
from ...gpu.context import Gpu
from ...gpu.target import Target
from ...gpu.workspace import Workspace
from ...scene.easing import curve
from ...scene.ghost import Ghost
from ...scene.input import InputSource
from ...scene.layer import Layer
from ...scene.timeline import Message
from ...scene.units import Size
from .input_history import HistorySpec, kept_history

SLOTS, MAX_FRONTS, RETIRING_SECONDS = 256, 4, 0.1  # as in lib/fronts.glsl
REMEMBERED_MESSAGES = 128  # and as many taps
MAX_CROSSINGS = 2 * REMEMBERED_MESSAGES
# The age given to a slot that was crossed longer ago than this, or never.
COLD = 7.2  # as in lib/cooling.glsl: a trail ends when cooling * age reaches this
OLDEST_SECONDS = 120.0
DEFAULT_DURATION = Message(at=0).duration

GHOST = Ghost(
    messages=(
        Message(at=0.5),
        Message(at=3.0, direction="left"),
        *(Message(at=at) for at in (6.4, 6.7, 7.0)),
        Message(at=10.6, direction="left"),
    ),
    message_seconds=14.0,
)


class Fronts:
    """The fronts of a layer: one for each message of the script, the ghost or a visitor, and one for each tap.

    A front enters the card `delay_seconds` after its message is sent, which gives an effect time to show it arriving.
    It stays in the table for at least `trail_seconds` after it has left the card.
    """

    def __init__(
        self,
        workspace: Workspace,
        layer: Layer,
        trail_seconds: float = OLDEST_SECONDS,
        delay_seconds: float = 0.0,
        ghost: Ghost = GHOST,
    ) -> None:
        self._workspace = workspace.part("fronts")
        self._delay_seconds = delay_seconds
        longest = max([DEFAULT_DURATION, *(message.duration for message in layer.input.messages)])
        self._memory_seconds = delay_seconds + longest + trail_seconds
        spec = HistorySpec(ghost, memory_seconds=self._memory_seconds, event_count=REMEMBERED_MESSAGES)
        self._history = kept_history(self._workspace, layer, spec)

    def crossings(self, time: float) -> Target:
        """Draws the table for the `crossings` uniform of lib/fronts.glsl."""
        # The table holds floats as integers, because a phone's browser would reduce a float target to half floats.
        table = self._workspace.scratch("crossings", Size(MAX_CROSSINGS, 2), dtype="u4")
        self._workspace.gpu.program("fronts/crossings.frag").draw(
            table,
            crossings=None,
            input_history=self._history.at(time),
            delay_seconds=self._delay_seconds,
            tap_duration=DEFAULT_DURATION,
        )
        return table

    def frozen(self, progress: float, is_vertical: bool) -> moderngl.Texture:
        """A table with a single crossing that ignores all input, for reduced motion."""
        return self._workspace.bake(_frozen_table, self._workspace.gpu, progress, is_vertical)

    def none(self) -> moderngl.Texture:
        """A table with no crossings, for reduced motion."""
        return self._workspace.bake(_empty_table, self._workspace.gpu)

    def strip(self, crossings: Target | moderngl.Texture) -> Target:
        """Draws the memory strip of a table. shaders/fronts/strip.frag describes its two rows."""
        strip = self._workspace.scratch("strip", Size(SLOTS, 2))
        program = self._workspace.gpu.program("fronts/strip.frag")
        program.draw(strip, crossings=crossings, oldest_seconds=OLDEST_SECONDS)
        return strip

    def scripted(self, time: float) -> Floats:
        """The recent rows of `messages_between`, with times relative to `time`.

        Use them for cache keys, never for drawing.
        """
        time = self._history.input.clock.wrap(time)
        rows = messages_between(self._history.source, time - self._memory_seconds, time)
        rows[:, 0] -= time
        return rows


def messages_between(source: InputSource, since: float, until: float) -> Floats:
    """Returns sorted rows of time, duration, direction and vertical, for the messages and for the taps."""
    at, x, _ = source.taps.between(since, until).T
    tapped = np.column_stack([at, np.full(len(at), DEFAULT_DURATION), np.where(x <= 0.5, 1, -1), np.zeros(len(at))])
    rows = np.concatenate([source.messages.between(since, until), tapped])
    ordered: Floats = rows[np.argsort(rows[:, 0], kind="stable")]
    return ordered


def slot_age(layer: Layer, time: float, slot: int) -> float:
    """One slot of the memory strip, computed without OpenGL for the lab's reading under the pointer."""
    rows = messages_between(layer.input.with_ghost(GHOST), time - 2 * OLDEST_SECONDS, time)
    sent, duration, direction, _ = rows.T
    ease_times, ease_values = curve("ease-in-out")
    crossed = sent + duration * np.interp(0.5 + direction * ((slot + 0.5) / SLOTS - 0.5), ease_values, ease_times)
    # A front is retired by the message that makes MAX_FRONTS newer fronts cross at once.
    for newest, now in enumerate(sent):
        retired = np.flatnonzero((sent + duration)[: newest + 1] > now)[:-MAX_FRONTS]
        crossed[retired[crossed[retired] > now + RETIRING_SECONDS]] = np.inf
    return float(np.min(time - crossed[crossed <= time], initial=OLDEST_SECONDS))


def _empty_table(gpu: Gpu) -> moderngl.Texture:
    return gpu.texture(np.zeros((2, 1, 4), np.uint32), smooth=False)


def _frozen_table(gpu: Gpu, progress: float, is_vertical: bool) -> moderngl.Texture:
    sent = -progress * DEFAULT_DURATION
    table = np.array([[(sent, DEFAULT_DURATION, sent, sent + DEFAULT_DURATION)], [(1, is_vertical, 0, 0)]], np.float32)
    return gpu.texture(table.view(np.uint32), smooth=False)
