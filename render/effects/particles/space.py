"""The coordinate system of the dots, and helpers for arrays of positions.

Lengths are in short sides of the frame, measured from its centre. x points right, y down, and z towards the viewer.
Arrays of positions are (3, n) and arrays of colours are (4, n), so that each coordinate is contiguous in memory.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...scene.units import Size

Array = NDArray[Any]

GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def half_frame(size: Size) -> Array:
    return np.array([side / (2 * min(size)) for side in size])


def column(*values: float) -> Array:
    return np.array(values, np.float32)[:, None]


def length(vectors: Array) -> Array:
    lengths: Array = np.sqrt(np.einsum("ij,ij->j", vectors, vectors))
    return lengths


def rotated(positions: Array, yaw: float = 0, pitch: float = 0, roll: float = 0) -> Array:
    """Rotates about the y axis, then x, then z. Angles are in radians, and a positive pitch reveals the top."""
    matrix = np.eye(3)
    for (a, b), angle in (((0, 2), yaw), ((1, 2), pitch), ((1, 0), roll)):
        cos, sin = np.cos(angle), np.sin(angle)
        matrix[[a, b]] = cos * matrix[a] + sin * matrix[b], cos * matrix[b] - sin * matrix[a]
    # A matrix product with `@` would start BLAS threads, which busy-wait on the cores that the rasteriser needs.
    result: Array = np.einsum("ij,jk->ik", matrix.astype(np.float32), positions)
    return result


def bounce_off_walls(position: Array, velocity: Array, low: Array, high: Array, bounce: float) -> tuple[Array, Array]:
    """Mirrors the dots that have passed a wall back inside, and returns the new positions and velocities."""
    passed = position - np.clip(position, low, high)
    velocity = np.where(passed * velocity > 0, -bounce * velocity, velocity)
    return np.clip(position - (1 + bounce) * passed, low, high), velocity
