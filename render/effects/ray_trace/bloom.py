"""The glow of a lens round bright light, from a thumbnail of the whole frame, so that every tile shares it."""

import numpy as np
from numpy.typing import NDArray

# Gaussians in the frame's short side, each with a third of the light: together they fall off as a lens's glare does.
WIDTHS = (0.02, 0.06, 0.18)
# A tiny, fierce light is hit by few of the thumbnail's rays, and its glow would flicker.
BRIGHTEST = 24


def glow_of(radiance: NDArray[np.float32]) -> NDArray[np.float32]:
    """From exposed (height, width, 3) to (height, width, 4). Only what is brighter than white glows."""
    peak = np.maximum(radiance.max(axis=2), 1)
    excess = radiance.transpose(2, 0, 1) * ((np.minimum(peak, BRIGHTEST) - 1) / peak)
    glow = np.zeros((*peak.shape, 4), np.float32)
    for width in WIDTHS:
        down, across = (_blur(side, width * min(peak.shape)) for side in peak.shape)
        glow[..., :3] += (down @ excess @ across).transpose(1, 2, 0) / len(WIDTHS)
    return glow


def _blur(side: int, deviation: float) -> NDArray[np.float32]:
    weights = np.exp(-0.5 * np.minimum((np.arange(side) / deviation) ** 2, 60))  # not so small as to be denormal
    places = np.arange(side)
    matrix: NDArray[np.float32] = (weights / (2 * weights.sum() - 1)).astype(np.float32)[abs(places[:, None] - places)]
    return matrix
