"""Small image operations on planes, which are arrays with one number for each pixel."""

import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.float32]

LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)


def luma_over_black(pixels: Plane) -> Plane:
    """The luma of RGBA pixels with straight alpha, as they would look on black."""
    return np.asarray(pixels[..., :3] @ LUMA * pixels[..., 3])


def color_distance(pixels: Plane, color: Plane, chroma_weight: float = 0.1) -> Plane:
    """How far each pixel is from a colour. By default chroma counts for less than luma, because a JPEG stores it coarsely."""
    change = pixels[..., :3] - color
    luma = change @ LUMA
    chroma = (change[..., 0] - luma) ** 2 + (change[..., 2] - luma) ** 2
    return np.asarray(np.sqrt(luma**2 + chroma_weight * chroma))


def dilate(plane: Plane, radius: int) -> Plane:
    """The largest value in the square that extends `radius` pixels around each pixel."""
    largest = plane.copy()
    for lines in (largest, largest.T):
        for _ in range(radius):
            lines[1:] = np.maximum(lines[1:], lines[:-1])
            lines[:-1] = np.maximum(lines[1:], lines[:-1])
    return largest


def erode(plane: Plane, radius: int) -> Plane:
    """The smallest value in the square that extends `radius` pixels around each pixel."""
    return -dilate(-plane, radius)
