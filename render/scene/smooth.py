"""GLSL's smoothstep, for numbers and arrays."""

from typing import Any

import numpy as np


def smoothstep(progress: Any) -> Any:
    """From 0 to 1 with no jolt at either end, and held outside them."""
    held = np.minimum(np.maximum(progress, 0.0), 1.0)  # several times faster than clip, on a few numbers
    return held * held * (3 - 2 * held)
