"""Video encoders on a graphics chip. An ffmpeg lists them whether or not the chip is there, so each is tried."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..errors import RenderError
from ..media.ffmpeg import Ffmpeg, ffmpeg_path, pixel_formats_of
from ..scene.units import Size

FFMPEG_NAMES = {"h264": "h264", "h265": "hevc"}
MOST_QUANTISER = 51
LAYOUTS = {8: "nv12", 16: "p010le"}
LOG_PREFIX = re.compile(r"^\[.*? @ \w+\] ")


class Chip(NamedTuple):
    name: str
    suffix: str  # of its encoders' names in ffmpeg
    quality: str  # arguments, with a `quantiser` from 1, the best, to 51; or a `percent`, of which 100 is the best
    device: str = ""  # arguments, for a chip that takes frames only from its own memory

    def encoder(self, codec: str) -> str:
        return f"{FFMPEG_NAMES[codec]}_{self.suffix}"

    def arguments(self, codec: str, filters: str, crf: float) -> str:
        """`filters` end in one of `LAYOUTS`."""
        quantiser = max(1, round(crf))  # 0 stands for none given
        percent = max(1, round(100 * (1 - crf / MOST_QUANTISER)))
        quality = self.quality.format(quantiser=quantiser, percent=percent)
        upload = ",hwupload" if self.device else ""
        tag = "-tag:v hvc1" if codec == "h265" else ""  # the only one that Apple plays
        return f"{self.device} -filter_complex {filters}{upload} -c:v {self.encoder(codec)} {quality} {tag}"


CHIPS = (
    Chip("NVENC", "nvenc", "-preset p5 -rc constqp -qp {quantiser}"),
    Chip("VideoToolbox", "videotoolbox", "-q:v {percent}"),
    Chip("QSV", "qsv", "-global_quality {quantiser}"),
    Chip("VAAPI", "vaapi", "-rc_mode CQP -qp {quantiser}", "-init_hw_device vaapi=chip -filter_hw_device chip"),
)


def working_chip(codec: str, size: Size, bits: int) -> Chip:
    """The first that encodes a trial frame. Chips differ in the sizes and depths that they take."""
    return _working_chip(ffmpeg_path(), codec, size, bits)


@lru_cache(maxsize=64)
def _working_chip(_ffmpeg: str, codec: str, size: Size, bits: int) -> Chip:
    problem = [f"no hardware encoder here takes {codec} at {size}. Use --encoder software"]
    for chip in CHIPS:
        refusal = _refusal(chip, codec, size, bits)
        if refusal is None:
            return chip
        problem.append(f"{chip.name}: {refusal}")
    raise RenderError("\n  ".join(problem))


def _refusal(chip: Chip, codec: str, size: Size, bits: int) -> str | None:
    if not pixel_formats_of(chip.encoder(codec)):
        return "this ffmpeg lacks it"
    video = chip.arguments(codec, f"format={LAYOUTS[bits]}", crf=20)
    with Ffmpeg(f"-f lavfi -i color=size={size} -frames:v 1 {video} -f null -".split()) as trial:
        try:
            trial.wait()
        except RenderError as error:
            cause = trial.log.partition("\n")[0]  # the later lines only follow from it
            return LOG_PREFIX.sub("", cause) or str(error)
    return None
