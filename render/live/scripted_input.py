"""Bakes a layer's script and ghost for the player, which mixes them with the visitor's input (see player/input.js)."""

import math
from typing import Any

import numpy as np

from ..effects.kit.input_history import POINTER, VISITOR, InputHistory
from ..scene.ghost import WaveTrack
from ..scene.input import HANDOVER_SECONDS
from .tracks import curve_of

POSITION_TOLERANCE = 1e-4  # as a fraction of the frame


def baked_input(history: InputHistory) -> dict[str, Any]:
    input, spec, source = history.input, history.spec, history.source
    return {
        "rate": history.rate,
        "origin": history.origin,
        "samples": history.sample_count,
        "events": spec.event_count,
        "memory": spec.memory_seconds,
        "span": input.clock.span if input.clock.loop else 0,
        "path": path.as_json() if isinstance(path := source.ghost.path, WaveTrack) else None,
        "rest": spec.ghost.rest,
        "wanderers": [wanderer.as_json() for wanderer in source.ghost.wanderers],
        "script": _script(history) if input.pointer else None,
        "presses": history.presses.tolist() if spec.presses else None,
        "taps": source.taps.as_json(),
        "messages": source.messages.as_json(),
    }


def _script(history: InputHistory) -> dict[str, Any]:
    """The pointer rows as curves over ticks, for one lap of a loop or until the script has handed over for good."""
    clock = history.input.clock
    end = clock.end if clock.loop else history.input.pointer[-1].at + HANDOVER_SECONDS
    ticks = np.arange(0 if clock.loop else -1, math.ceil((end - history.origin) * history.rate) + 2)
    rows = history.samples(ticks).astype(np.float64)
    pointer, visitor = (
        [curve_of(ticks.astype(np.float64), values, POSITION_TOLERANCE) for values in rows[row].T]
        for row in (POINTER, VISITOR)
    )
    visits = history.input.path.visits
    return {
        "end": int(ticks[-1]),
        "pointer": pointer[:3],
        "visitor": visitor,
        "arrives": visits[0] if len(visits) else None,
    }
