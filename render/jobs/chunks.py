"""Cuts a clip into chunks of consecutive frames, for worker processes on this machine or in a cluster to draw.

The chunks come back as lossless intermediate files, and the whole clip is encoded once, so the joins cannot show.
"""

import math
from collections.abc import Collection, Generator, Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from ..compose.frame_renderer import Pictures
from ..export.encoder import EncoderSettings
from ..export.intermediate import open_intermediate, read_intermediate
from ..scene.scene import Scene
from ..scene.units import Size
from .renderer import Renderer

MIN_CHUNKS_PER_WORKER = 4  # so that encoding begins long before drawing ends
MIN_CHUNK_FRAMES = 8
MAX_CHUNK_BYTES = 256_000_000  # before compression

ChunkFiles = Mapping[int, Path]  # a chunk's intermediate file for each bit depth


def chunks_of(scene: Scene, workers: int) -> Iterator[range]:
    """The frame numbers of each chunk, in order."""
    frames = range(scene.clock.frames)
    width, height = scene.size
    length = max(MIN_CHUNK_FRAMES, math.ceil(len(frames) / (MIN_CHUNKS_PER_WORKER * workers)))
    length = min(length, max(1, MAX_CHUNK_BYTES // (4 * width * height)))
    return (frames[first : first + length] for first in frames[::length])


def samples_per_frame(scene: Scene) -> int:
    return scene.size.width * scene.size.height * scene.supersample**2 * scene.motion_blur


def write_chunk(renderer: Renderer, frames: range, depths: Collection[int], folder: Path) -> ChunkFiles:
    """Draws these frames into one intermediate file in `folder` for each bit depth."""
    paths = {bits: folder / f"chunk-{frames.start}-{bits}" for bits in depths}
    with ExitStack() as resources:
        writers = {
            bits: resources.enter_context(open_intermediate(path, EncoderSettings(renderer.scene.delivery), bits))
            for bits, path in paths.items()
        }
        for pictures in renderer.clip_pictures(frames, depths):
            for bits, writer in writers.items():
                writer.write(pictures[bits])
        for writer in writers.values():
            writer.finish()
    return paths


def read_chunk(files: ChunkFiles, size: Size) -> Generator[Pictures, None, None]:
    """Yields a chunk's frames, and then deletes its files."""
    with ExitStack() as resources:
        readers = [
            resources.enter_context(closing(read_intermediate(path, size, bits))) for bits, path in files.items()
        ]
        for pictures in zip(*readers, strict=True):
            yield dict(zip(files, pictures, strict=True))
    for path in files.values():
        path.unlink()
