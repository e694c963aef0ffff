"""The encoder for lossless TIFF files, in sRGB or in a printer's CMYK."""

from pathlib import Path

import numpy as np

from ..arrays import Pixels
from ..scene.delivery import Delivery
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

        samples = self.colors(frame)
        if self.delivery.transparent:
            samples = np.dstack([samples, frame[..., 3]])
        tifffile.imwrite(
            path,
            samples,
            photometric="separated" if self.printer else "rgb",
            planarconfig="contig",
            extrasamples=["unassalpha"] if self.delivery.transparent else None,
            compression="adobe_deflate",
            compressionargs={"level": self.zlib_level},
            predictor=True,
            resolution=(self.delivery.dpi or DEFAULT_DPI,) * 2,
            resolutionunit="inch",
            iccprofile=self.profile,
            bigtiff=samples.nbytes > MAX_CLASSIC_BYTES,
            software="lightrender",
            metadata=None,
        )
