"""The pointer's trail: a low-resolution field over the frame, from 0 to 1, which rises under the pointer and then fades.

    trail = Trail(workspace, layer, TrailStyle())
    canvas.draw(program, trail=trail.at(time))    # sample it at pixel / frame_size

The trail advances on a fixed tick, in the shaders of shaders/trail. In each tick the field fades, and every recent point of
the pointer's path adds a soft, round stamp. Lengths are in short sides of the frame, measured from its centre.
"""

import math
from typing import NamedTuple

import numpy as np

from ...gpu.context import Gpu
from ...gpu.program import Geometry
from ...gpu.recorder import ramp, recorder_of
from ...gpu.target import Target
from ...gpu.workspace import Workspace
from ...scene.clock import LayerClock
from ...scene.ghost import Ghost, Sine, Wave, WavePath
from ...scene.input import Input
from ...scene.layer import Layer
from ...scene.signal import Signal
from ...scene.units import Size
from .input_history import MAX_EVENTS, HistorySpec, kept_history
from .stepping import PingPong, Step, Stepper

SAMPLES_PER_TICK = 4  # samples of the pointer's path, so that a quick curve is not cut short
NEGLIGIBLE = 1e-4
# This many copies of the field take turns to restart from zero, and the oldest is shown. It began at a tick that depends
# only on the time, and so long ago that earlier input no longer matters. So times can be requested in any order.
COPIES = 4
# The stamps are smooth, so they are summed on a coarser grid than the field's. Cells of this size, as a fraction of the
# brush, keep a stamp within 0.5% of its peak. The margin, in cells on each side, is for the cubic filter that reads the grid.
GRID_CELL, GRID_MARGIN = 0.44, 2
MAX_CHECKPOINT_AGE = 12  # in ticks
# For each of the ghost's two wanderers, in radians per second: the rate of its circling, and of its swing in and out.
WANDER_RATES = np.array([[0.83, 1.31], [-0.61, 0.97]])
WANDER_RADIUS, WANDER_SWING = 0.52, 0.36  # as fractions of `TrailStyle.roam`


class TrailStyle(NamedTuple):
    persistence: Signal = Signal(0.85)  # the fraction of the field that remains after 1/60 s
    life_seconds: Signal = Signal(2.0)
    strength: Signal = Signal(0.13)
    brush: Signal = Signal(0.1)
    brush_unit: float = 1.0  # the length of a brush of size 1, in short sides
    rate: float = 44.0  # ticks per second
    columns: int = 216
    wanderers: float = 0.2  # the weight of the wanderers' points; the pointer's have a weight of 1
    roam: tuple[float, float] = (0.4, 0.4)  # how far the wanderers move from the centre, horizontally and vertically
    cutoff: float = NEGLIGIBLE  # history that has faded to this level is dropped, which limits the cost of a jump


class Trail:
    """The trail at any time. It repeats exactly in a loop, and is the same in whatever order times are requested."""

    def __init__(self, workspace: Workspace, layer: Layer, style: TrailStyle) -> None:
        self._workspace = workspace = workspace.part("trail")
        self._input, self._style = layer.input, style
        clock = layer.clock
        self._rate = rate = min(clock.fit(style.rate, cycle=1), 2 * style.rate)  # a loop may be shorter than a tick
        self._life_ticks = math.ceil(style.life_seconds.range[1] * rate)
        fade_ticks = math.log(style.cutoff, max(NEGLIGIBLE, *style.persistence.values)) * rate / 60
        self._restart_ticks = math.ceil(fade_ticks / (COPIES - 1))
        memory_ticks = COPIES * self._restart_ticks

        self._extent = extent = np.array(layer.size) / min(layer.size)
        size = Size(style.columns, int(np.clip(round(style.columns / layer.size.aspect), 2, 4 * style.columns)))
        self._cell_size = max(GRID_CELL * style.brush.range[0] * style.brush_unit, *(extent / size).tolist())
        self._grid_size = Size(*(math.ceil(side / self._cell_size) + 2 * GRID_MARGIN for side in extent))

        roam_x, roam_y = style.roam / extent
        spec = HistorySpec(
            _ghost(roam_x, roam_y, layer.seed),
            rate=SAMPLES_PER_TICK * rate,
            seconds=self._life_ticks / rate,
            memory_seconds=(self._life_ticks + memory_ticks + 2) / rate,
        )
        self._history = kept_history(workspace, layer, spec)
        drawn_from = style, spec, layer.size, layer.input.ghost
        self._field = workspace.keep(_SteppedField, workspace.gpu, clock, rate, size, memory_ticks, drawn_from)

    def at(self, time: float) -> Target:
        """Draws the field on a target that is valid until the next call.

        It blends from the second latest tick to the latest one, because the next tick would depend on future input.
        """
        time = self._input.clock.wrap(time)
        stepper, pair, style = self._field.stepper, self._field.pair, self._style
        self._field.follow(self._input, time, self._step)
        signals = style.persistence, style.life_seconds, style.strength, style.brush
        stepper.advance(time, self._step, [moment for signal in signals for moment in signal.breakpoints])
        blended = self._workspace.scratch("blended", pair.latest.size, components=1, smooth=True)
        self._workspace.gpu.program("trail/between.frag").draw(
            blended, previous=pair.previous, latest=pair.latest, progress=ramp(stepper.ticks_at(time), 1)
        )
        return blended

    def is_empty(self, time: float) -> bool:
        """Whether the script and the ghost certainly leave the whole field at 0."""
        since = time - self._history.spec.memory_seconds
        return not (
            self._input.ghost or self._may_move(since, time) or self._history.source.taps.between(since, time).size
        )

    def _may_move(self, since: float, until: float) -> bool:
        keys = self._input.pointer
        return bool(keys) and (self._input.clock.loop or (keys[0].at <= until and since < keys[-1].at))

    def _step(self, tick: int) -> None:
        workspace, style, pair = self._workspace, self._style, self._field.pair
        gpu, time = workspace.gpu, self._field.stepper.time_of(tick)
        wrapped = self._input.clock.wrap(time)
        strokes = {
            "input_history": self._history.at(time),
            "extent": self._extent,
            "life_ticks": style.life_seconds.at(wrapped) * self._rate,
        }
        # A software renderer runs vertex shaders on one thread, so quads that are certainly empty are left out.
        has_visitor = recorder_of(gpu.context) is not None
        since, until = wrapped - (self._life_ticks + 2) / self._rate, wrapped + 1 / self._rate
        segment_count = SAMPLES_PER_TICK * self._life_ticks if has_visitor or self._may_move(since, until) else 0
        tap_quads = MAX_EVENTS if has_visitor or self._history.source.taps.between(since, until).size else 0
        quad_count = segment_count + tap_quads + (2 * self._life_ticks if self._input.ghost else 0)

        stroke_limit = workspace.scratch("stroke limit", Size(1, 1), components=1)
        if segment_count:
            gpu.program("trail/limit.frag", SAMPLES_PER_TICK=SAMPLES_PER_TICK).draw(stroke_limit, shared=strokes)
        grid_extent = self._cell_size * np.array(self._grid_size)
        stamps = workspace.scratch("stamps", self._grid_size, components=2, smooth=True)
        stamps.clear()
        gpu.program("trail/stamp.frag", "trail/stamp.vert", SAMPLES_PER_TICK=SAMPLES_PER_TICK).draw(
            stamps,
            blend="add",
            geometry=Geometry(vertices=6 * quad_count),
            shared=strokes,
            stroke_limit=stroke_limit,
            segment_count=segment_count,
            tap_quads=tap_quads,
            rate=self._rate,
            brush=style.brush.at(wrapped) * style.brush_unit,
            strength=style.strength.at(wrapped),
            wanderer_weight=style.wanderers,
            cell_size=self._cell_size,
            grid_extent=grid_extent,
        )
        gpu.program("trail/step.frag").draw(
            pair.previous,
            fields=pair.latest,
            stamps=stamps,
            grid_share=self._extent / grid_extent,
            decay=style.persistence.at(wrapped) ** (60 / self._rate),
            ticks_since_restart=ramp(tick + 0.5, self._restart_ticks, whole=True),
        )
        pair.swap()


class _SteppedField:
    """A trail's state. It outlives changes to the script, so that the lab need not replay the trail while it records a take."""

    def __init__(
        self, gpu: Gpu, clock: LayerClock, rate: float, size: Size, memory_ticks: int, drawn_from: object
    ) -> None:
        """`drawn_from` is everything else that the field depends on, except the script. It is only a cache key."""
        self.pair = PingPong(gpu, size, COPIES, "f4")
        self.stepper = Stepper(gpu, clock, rate, [self.pair], memory_ticks)
        self._input: Input | None = None
        self._checkpoint = gpu.target(size, COPIES)
        self._checkpoint_tick: int | None = None

    def follow(self, input: Input, time: float, step: Step) -> None:
        """Adapts to a changed script, by going back to a checkpoint from before the change. Without one, it starts afresh."""
        earlier, self._input = self._input, input
        if earlier is None or earlier is input:
            return
        stepper, saved_tick, self._checkpoint_tick = self.stepper, self._checkpoint_tick, None
        stepper.resume_after(None)
        if input.clock.loop:  # the start of a loop depends on its end
            return
        latest_tick = math.floor(stepper.ticks_at(time))
        unchanged_tick = math.floor(stepper.ticks_at(min(input.same_until(earlier), time))) - 1
        if saved_tick is not None and saved_tick <= unchanged_tick:
            self.pair.latest.copy_from(self._checkpoint.texture)
            stepper.resume_after(saved_tick)
        # A take only grows, so its next change will come no earlier than this one.
        tick = max(unchanged_tick, latest_tick - MAX_CHECKPOINT_AGE)
        stepper.advance(stepper.time_of(tick), step)
        self._checkpoint.copy_from(self.pair.latest.texture)
        self._checkpoint_tick = tick


def _ghost(roam_x: float, roam_y: float, seed: int) -> Ghost:
    """The trail's automatic input: two pointers that circle the centre in opposite directions, swinging in and out."""
    phases = np.random.default_rng(seed).uniform(0, math.tau, WANDER_RATES.shape)
    wanderers = []
    for rates, own_phases in zip(WANDER_RATES.tolist(), phases.tolist(), strict=True):
        angle, swing = map(Sine, rates, own_phases)
        waves = tuple(
            Wave((radius * x, radius * y), (circling, *swinging))
            for x, y, circling in ((roam_x, 0, angle.cosine), (0, roam_y, angle))
            for radius, swinging in ((WANDER_RADIUS, ()), (WANDER_SWING, (swing,)))
        )
        wanderers.append(WavePath((0.5, 0.5), waves))
    return Ghost(wanderers=tuple(wanderers))
