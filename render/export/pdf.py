"""The PDF encoder for print: one page of the exact size, with trim and bleed boxes and a lossless image."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..arrays import Pixels
from ..errors import InputError
from ..scene.delivery import Delivery
from ..scene.paper import MILLIMETRES_PER_INCH, PRINT_DPI
from ..scene.units import Size
from .deflate import png_stream
from .stills import ProfiledStillEncoder

if TYPE_CHECKING:
    import pikepdf

POINTS_PER_INCH = 72
POINTS_PER_MILLIMETRE = POINTS_PER_INCH / MILLIMETRES_PER_INCH
MAX_SIDE_POINTS = 14400  # Acrobat's limit for a page
VERSION = "1.6"  # the version of PDF/X-4, which is recent enough for ICC version 4 profiles
PNG_PREDICTOR = 15  # each row begins with the type of its PNG filter


class PdfEncoder(ProfiledStillEncoder):
    @classmethod
    def check(cls, delivery: Delivery) -> None:
        longest = max(_trim_points(delivery, delivery.size)) + 2 * delivery.bleed * POINTS_PER_MILLIMETRE
        if longest > MAX_SIDE_POINTS:
            limit, asked = (round(points / POINTS_PER_MILLIMETRE) for points in (MAX_SIDE_POINTS, longest))
            raise InputError(f"a PDF's page is limited to {limit} mm a side, and this one has {asked}. Use a .tiff")

    def save(self, frame: Pixels, path: Path) -> None:
        import pikepdf

        margin, bleed = self.delivery.bleed_pixels, self.delivery.bleed * POINTS_PER_MILLIMETRE
        rows, columns = frame.shape[:2]
        trim = Size(columns - 2 * margin, rows - 2 * margin)
        width, height = _trim_points(self.delivery, trim)
        # The pixels inside the trim fill the trim box exactly. The bleed may overhang the page by part of a pixel.
        pixel_width, pixel_height = width / trim.width, height / trim.height
        matrix = (
            columns * pixel_width,
            0,
            0,
            rows * pixel_height,
            bleed - margin * pixel_width,
            bleed - margin * pixel_height,
        )

        pdf = pikepdf.new()
        profile = pdf.make_stream(self.profile, N=4 if self.printer else 3)
        # Device CMYK means the output intent's profile. A profile on the image too could cause a second conversion.
        space = pikepdf.Name.DeviceCMYK if self.printer else pikepdf.Array([pikepdf.Name.ICCBased, profile])
        image = self._image(pdf, frame, self.colors, space)
        page = pdf.add_blank_page()
        page.MediaBox = page.BleedBox = pikepdf.Array([0, 0, width + 2 * bleed, height + 2 * bleed])
        page.TrimBox = pikepdf.Array([bleed, bleed, bleed + width, bleed + height])
        page.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(Picture=image))
        page.Contents = pdf.make_stream(f"q {' '.join(f'{number:.5f}' for number in matrix)} cm /Picture Do Q".encode())
        if self.delivery.transparent:
            image.SMask = self._image(pdf, frame, lambda rows: rows[..., 3:], pikepdf.Name.DeviceGray)
            page.Group = pikepdf.Dictionary(S=pikepdf.Name.Transparency, CS=space)
        pdf.Root.OutputIntents = pikepdf.Array([self._output_intent(profile)])
        pdf.docinfo.Producer = "lightrender"

        encoded = io.BytesIO()
        pdf.save(encoded, min_version=VERSION, deterministic_id=True)
        path.write_bytes(encoded.getbuffer())

    def _image(
        self, pdf: "pikepdf.Pdf", frame: Pixels, convert: Callable[[Pixels], Pixels], space: Any
    ) -> "pikepdf.Stream":
        import pikepdf

        rows, (_, columns, channels) = len(frame), convert(frame[:1]).shape
        return pdf.make_stream(
            b"".join(png_stream(frame, convert, self.delivery.quality, self.map_strips)),
            Type=pikepdf.Name.XObject,
            Subtype=pikepdf.Name.Image,
            Width=columns,
            Height=rows,
            ColorSpace=space,
            BitsPerComponent=8,
            Filter=pikepdf.Name.FlateDecode,
            DecodeParms=pikepdf.Dictionary(Predictor=PNG_PREDICTOR, Colors=channels, Columns=columns),
        )

    def _output_intent(self, profile: "pikepdf.Stream") -> "pikepdf.Dictionary":
        """The PDF's output intent. PDF/X accepts only a printer's profile, so sRGB is declared as PDF/A instead."""
        import pikepdf

        return pikepdf.Dictionary(
            Type=pikepdf.Name.OutputIntent,
            S=pikepdf.Name.GTS_PDFX if self.printer else pikepdf.Name.GTS_PDFA1,
            OutputConditionIdentifier="Custom" if self.printer else "sRGB",
            Info=self.printer.name if self.printer else "sRGB IEC61966-2.1",
            DestOutputProfile=profile,
        )


def _trim_points(delivery: Delivery, pixels: Size) -> list[float]:
    if delivery.paper:
        return [side * POINTS_PER_MILLIMETRE for side in delivery.paper]
    return [side * POINTS_PER_INCH / (delivery.dpi or PRINT_DPI) for side in pixels]
