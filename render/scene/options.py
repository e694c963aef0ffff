"""The options of every render: top-level keys of a preset, and flags of the same name."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, model_validator

from .clock import LATEST_SECONDS
from .content_options import ContentOptions
from .fields import AUTO, InputFile, Model, number, setting
from .paper import PRINT_DPI, PaperSize, paper_of
from .units import NAMED_SIZES, SIZE_NAMES, Bytes, Quality, Rate, Size


def _check_device(device: str) -> str:
    if not re.fullmatch(r"auto|gpu|cpu|\d{1,3}", device):
        raise ValueError(f"must be auto, gpu, cpu or an index from `lightrender doctor`, not {device!r}")
    return device


Device = Annotated[str, BeforeValidator(str, json_schema_input_type=str | int), AfterValidator(_check_device)]

Bits = Annotated[Literal[8, 16], BeforeValidator(lambda bits: int(bits) if bits in ("8", "16") else bits)]


class _SizeAndRate(Model):
    """The size and the frame rate. They have a class of their own only so that help lists them first."""

    size: Size = setting("1280x720", f"In pixels; or {SIZE_NAMES}.", metavar="WxH", main=True, examples=(*NAMED_SIZES,))
    fps: Rate = setting(30, "Frame rate: 60, 30000/1001, or 29.97 for that NTSC rate.", metavar="RATE", main=True)


class Options(ContentOptions, _SizeAndRate):
    at: float | None = number(
        AUTO, 0, LATEST_SECONDS, "The scene time of a still. auto is the best moment.", unit="s", useful=(0, 20)
    )
    quality: Quality = setting("standard", "Trades encoding time and file size for fidelity; draft has no dither.")
    loop: bool = setting(False, "Make the last frame lead into the first.", main=True)
    max_size: Bytes | None = setting(None, "Fit each animated output under this, such as 5MB.", metavar="SIZE")
    codec: Literal["h264", "h265", "av1", "vp9"] | None = setting(
        AUTO, "The video codec. auto is h264 in .mp4, vp9 in .webm and ProRes in .mov, which can also hold h265."
    )
    crf: float | None = number(
        AUTO, 0, 63, "The video codec's rate factor: higher gives smaller files. auto follows the quality."
    )
    encoder: Literal["software", "hardware"] = setting(
        "software", "hardware encodes h264 and h265 on the GPU, which is faster but gives larger files."
    )
    bits: Bits = setting(8, "The bit depth of PNG and TIFF files.", metavar="N")
    dpi: float | None = number(
        AUTO,
        1,
        10000,
        f"The print resolution of stills. auto is {PRINT_DPI} with a paper size, a bleed or a PDF.",
        useful=(72, 600),
    )
    bleed: float = number(
        0, 0, 50, "How far a still extends past its trim edge, such as 3mm.", unit="mm", useful=(0, 10)
    )
    profile: InputFile | None = setting(
        None, "The printer's ICC profile, for CMYK in PDF, TIFF and JPEG.", metavar="FILE"
    )
    sheet: int | None = number(None, 1, 100, "Write a contact sheet of N moments, to choose a still from.")
    supersample: int = number(1, 1, 8, "Draw N x N samples for each pixel.")
    motion_blur: int = number(1, 1, 64, "Average N moments for each frame.", useful=(1, 16))
    shutter: float = number(180, 0, 360, "How much of a frame's time motion blur spans.", unit="degrees")
    device: Device = setting(
        "auto", "auto prefers a GPU, gpu requires one, and cpu uses software. Or an index.", metavar="NAME"
    )

    @model_validator(mode="before")
    @classmethod
    def _size_from_paper(cls, data: Any) -> Any:
        if isinstance(data, dict) and (paper := paper_of(data.get("size"))):
            dpi = Options(dpi=data.get("dpi")).dpi or PRINT_DPI
            return data | {"size": PaperSize.at(paper, dpi), "dpi": dpi}
        return data
