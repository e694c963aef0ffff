"""The encoder for lossless TIFF files, in sRGB or in a printer's CMYK."""

from pathlib import Path

import numpy as np

from ..arrays import Pixels
from ..scene.delivery import Delivery
from .deflate import compressor, strips_of
from .stills import ProfiledStillEncoder

DEFAULT_DPI = 72  # a TIFF must state a resolution
MAX_CLASSIC_BYTES = 4_000_000_000  # a larger file needs BigTIFF, which fewer programs read


class TiffEncoder(ProfiledStillEncoder):
    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        return 8 if delivery.profile else delivery.bits

    @classmethod
    def caveats(cls, delivery: Delivery) -> list[str]:
        return ["a TIFF in CMYK has 8 bits for each ink"] if delivery.profile and delivery.bits == 16 else []

    def save(self, frame: Pixels, path: Path) -> None:
        import tifffile

        strips, first_row = strips_of(frame), self._samples(frame[:1])
        tifffile.imwrite(
            path,
            self.map_strips(self._compress, (frame[strip] for strip in strips)),
            shape=(len(frame), *first_row.shape[1:]),
            dtype=frame.dtype,
            rowsperstrip=len(frame[strips[0]]),
            photometric="separated" if self.printer else "rgb",
            planarconfig="contig",
            extrasamples=["unassalpha"] if self.delivery.transparent else None,
            compression="adobe_deflate",
            predictor=True,
            resolution=(self.delivery.dpi or DEFAULT_DPI,) * 2,
            resolutionunit="inch",
            iccprofile=self.profile,
            bigtiff=len(frame) * first_row.nbytes > MAX_CLASSIC_BYTES,
            software="lightrender",
            metadata=None,
        )

    def _samples(self, rows: Pixels) -> Pixels:
        if not self.delivery.transparent:
            return self.colors(rows)
        return np.dstack([self.colors(rows), rows[..., 3]]) if self.printer else rows

    def _compress(self, rows: Pixels) -> bytes:
        """One strip, with TIFF's horizontal predictor: each sample is stored as its difference from the pixel to the left."""
        samples = self._samples(rows)
        differences = samples.copy()
        differences[:, 1:] -= samples[:, :-1]
        stream = compressor(self.delivery.quality)
        return b"".join([stream.compress(differences.tobytes()), stream.flush()])
