"""The options of every render: top-level keys of a preset, and flags of the same name."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, model_validator

from .clock import LATEST_SECONDS
from .fields import AUTO, InputFile, Model, number, setting
from .paper import PRINT_DPI, PaperSize, paper_of
from .sound import Sounds, sound_setting
from .units import NAMED_SIZES, SIZE_NAMES, Bytes, Quality, Rate, Size


def _check_device(device: str) -> str:
    if not re.fullmatch(r"auto|gpu|cpu|\d{1,3}", device):
        raise ValueError(f"must be auto, gpu, cpu or an index from `lightrender doctor`, not {device!r}")
    return device


Device = Annotated[str, BeforeValidator(str, json_schema_input_type=str | int), AfterValidator(_check_device)]

Bits = Annotated[Literal[8, 16], BeforeValidator(lambda bits: int(bits) if bits in ("8", "16") else bits)]


MAX_SECONDS = 3600


class ContentOptions(Model):
    """The options that a shot or a layer can have too. `auto` inherits from the parent, if there is one."""

    seconds: float | None = number(
        AUTO,
        0.001,
        MAX_SECONDS,
        "The length. auto follows the shots, footage, sound or timed layers, or else is 5. "
        "A layer lasts until its parent ends.",
        unit="s",
        fixed=True,
        main=True,
        useful=(0.5, 20),
    )
    start: float = number(
        0, 0, LATEST_SECONDS, "Skips this much of the content's own time.", unit="s", fixed=True, useful=(0, 20)
    )
    speed: float = number(1, 0.001, 100, "The playback speed: 0.1 is slow motion.", fixed=True, useful=(0.1, 3))
    seed: int | None = number(
        AUTO, 0, 2**32 - 1, "Chooses all randomness. auto is 0, or the parent's seed.", fixed=True, main=True
    )
    timeline: InputFile | None = setting(None, "Scripted input: TOML, JSON or a recorded CSV trace.", metavar="FILE")
    trace_size: Size | None = setting(None, "The size of the window in which a trace was recorded.", metavar="WxH")
    sound: Sounds = sound_setting()
    ghost: bool | None = setting(
        AUTO,
        "Move the pointer and send messages automatically where the timeline does not. auto is on, or as the parent.",
        main=True,
    )
    cursor: bool | None = setting(AUTO, "Draw the pointer, for demos. auto is off, or as the parent.", main=True)
    reduced_motion: bool = setting(False, "Draw the effect's still version.")
    transparent: bool | None = setting(
        AUTO, "Leave out the ground and keep alpha. auto is on only for a layer over other content.", main=True
    )
    dots: int | None = number(
        None, 2, 1000, "Turn the picture into a grid of round dots, N across.", fixed=True, useful=(8, 200)
    )


class _SizeAndRate(Model):
    """These two have a class of their own only so that help lists them first."""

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
