"""GLSL's smoothstep, for numbers and arrays."""

from typing import Any

import numpy as np


def smoothstep(progress: Any) -> Any:
    """Eases from 0 to 1 as `progress` goes from 0 to 1, and is constant outside that range."""
    clamped = np.minimum(np.maximum(progress, 0.0), 1.0)  # several times faster than clip, for small arrays
    return clamped * clamped * (3 - 2 * clamped)
