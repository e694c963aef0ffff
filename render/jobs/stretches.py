"""A clip in stretches of frames, which workers draw in turn: processes on this machine, or those of a cluster.

Stretches come back without loss, and the whole clip is encoded once. So no join can show.
"""

import math
from collections.abc import Collection, Generator, Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from ..compose.frame_renderer import Pictures
from ..export.intermediate import open_intermediate, read_intermediate
from ..scene.scene import Scene
from ..scene.units import Size
from .renderer import Renderer

STRETCHES_A_WORKER = 4  # at least, so that encoding begins long before drawing ends
LEAST_STRETCH_FRAMES = 8
MOST_STRETCH_BYTES = 256_000_000  # before compression

Spools = Mapping[int, Path]  # a stretch's files, by bit depth


def stretches_of(scene: Scene, workers: int) -> Iterator[range]:
    frames = range(scene.clock.frames)
    width, height = scene.size
    length = max(LEAST_STRETCH_FRAMES, math.ceil(len(frames) / (STRETCHES_A_WORKER * workers)))
    length = min(length, max(1, MOST_STRETCH_BYTES // (4 * width * height)))
    return (frames[first : first + length] for first in frames[::length])


def samples_a_frame(scene: Scene) -> int:
    return scene.size.width * scene.size.height * scene.supersample**2 * scene.motion_blur


def spool_stretch(renderer: Renderer, frames: range, depths: Collection[int], folder: Path) -> Spools:
    paths = {bits: folder / f"stretch-{frames.start}-{bits}" for bits in depths}
    with ExitStack() as resources:
        spools = {
            bits: resources.enter_context(open_intermediate(path, renderer.scene.delivery, bits))
            for bits, path in paths.items()
        }
        for pictures in renderer.clip_pictures(frames, depths):
            for bits, spool in spools.items():
                spool.write(pictures[bits])
        for spool in spools.values():
            spool.finish()
    return paths


def replay_stretch(spools: Spools, size: Size) -> Generator[Pictures, None, None]:
    """Its files are deleted once they have been read."""
    with ExitStack() as resources:
        replays = [
            resources.enter_context(closing(read_intermediate(path, size, bits))) for bits, path in spools.items()
        ]
        for pictures in zip(*replays, strict=True):
            yield dict(zip(spools, pictures, strict=True))
    for path in spools.values():
        path.unlink()
