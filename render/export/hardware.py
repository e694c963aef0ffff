"""Finds the video encoders that work on this machine.

ffmpeg lists a hardware encoder whether or not the hardware is present, and lists alpha for x265 whether or not x265 was
built with it. The only reliable test is to encode a trial frame.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ..errors import RenderError
from ..media.ffmpeg import Ffmpeg, ffmpeg_path, pixel_formats_of
from ..scene.units import Size

FFMPEG_NAMES = {"h264": "h264", "h265": "hevc"}
MAX_QUANTISER = 51
PIXEL_FORMATS = {8: "nv12", 16: "p010le"}  # by the bit depth of the frames
# Encoders without a constant-quality mode get a bit rate instead, which halves for every 6 steps of the rate factor.
# At the standard rate factor of 14 that is 0.2 bits per pixel, about twice as much as x264 uses.
BITS_PER_PIXEL_AT_CRF_0 = 1.0
NVIDIA_DRIVER_NEEDED = re.compile(r"minimum required Nvidia driver for nvenc is (\S+)")


class HardwareEncoder(NamedTuple):
    """One vendor's API for encoding H.264 and H.265, with one way of controlling quality."""

    name: str
    suffix: str  # of its encoders' names in ffmpeg
    # Arguments that contain {quantiser} (1 is best, 51 worst), {percent} (100 is best) or {bit_rate}.
    rate_control: str
    device: str = ""  # arguments that open the device, if frames must be uploaded to it

    def encoder_name(self, codec: str) -> str:
        return f"{FFMPEG_NAMES[codec]}_{self.suffix}"

    def arguments(self, codec: str, filters: str, crf: float, pixels_per_second: float) -> str:
        """ffmpeg's arguments for this encoder. `filters` must convert the frames to a pixel format that it accepts."""
        rate_control = self.rate_control.format(
            quantiser=max(1, round(crf)),  # 0 would mean "use the default"
            percent=max(1, round(100 * (1 - crf / MAX_QUANTISER))),
            bit_rate=round(pixels_per_second * BITS_PER_PIXEL_AT_CRF_0 / 2 ** (crf / 6)),
        )
        upload = ",hwupload" if self.device else ""
        tag = "-tag:v hvc1" if codec == "h265" else ""  # Apple's players accept no other tag
        return f"{self.device} -filter_complex {filters}{upload} -c:v {self.encoder_name(codec)} {rate_control} {tag}"


VIDEOTOOLBOX = (
    HardwareEncoder("VideoToolbox", "videotoolbox", "-q:v {percent}"),
    HardwareEncoder("VideoToolbox", "videotoolbox", "-b:v {bit_rate}"),  # Intel Macs have no constant-quality mode
)
HARDWARE_ENCODERS = (
    HardwareEncoder("NVENC", "nvenc", "-preset p5 -rc constqp -qp {quantiser}"),
    *VIDEOTOOLBOX,
    HardwareEncoder("AMF", "amf", "-quality quality -rc cqp -qp_i {quantiser} -qp_p {quantiser}"),
    HardwareEncoder("QSV", "qsv", "-global_quality {quantiser}"),
    HardwareEncoder(
        "VAAPI", "vaapi", "-rc_mode CQP -qp {quantiser}", "-init_hw_device vaapi=gpu -filter_hw_device gpu"
    ),
)
# VideoToolbox stores alpha only from BGRA frames, and marks it as premultiplied. Macs whose hardware cannot encode
# alpha have a software encoder for it.
VIDEOTOOLBOX_ALPHA_FILTERS = "format=gbrap,premultiply=inplace=1,format=bgra"
VIDEOTOOLBOX_WITH_ALPHA = tuple(
    encoder._replace(rate_control=f"{encoder.rate_control} -alpha_quality 1 -allow_sw 1") for encoder in VIDEOTOOLBOX
)


def find_hardware_encoder(codec: str, size: Size, bits: int) -> HardwareEncoder:
    """The first hardware encoder that accepts this size and bit depth. The error gives each one's reason for failing."""
    reasons = {}
    for encoder in HARDWARE_ENCODERS:
        reason = _try_encoder(encoder, codec, size, f"format={PIXEL_FORMATS[bits]}")
        if reason is None:
            return encoder
        reasons[encoder.name] = reason
    problem = f"no hardware encoder on this machine can encode {codec} at {size}. Use --encoder software"
    raise RenderError("\n  ".join([problem, *(f"{name}: {reason}" for name, reason in reasons.items())]))


def find_videotoolbox_with_alpha(size: Size) -> HardwareEncoder | None:
    """Apple's encoder for transparent H.265, if this is a Mac on which it works."""
    working = (
        encoder
        for encoder in VIDEOTOOLBOX_WITH_ALPHA
        if _try_encoder(encoder, "h265", size, VIDEOTOOLBOX_ALPHA_FILTERS) is None
    )
    return next(working, None)


def x265_stores_alpha() -> bool:
    # If the pixel format is not listed, the trial would pass, because ffmpeg would silently drop the alpha.
    if "yuva420p" not in pixel_formats_of("libx265"):
        return False
    return _encode_trial_frame(ffmpeg_path(), Size(64, 64), "-vf format=yuva420p -c:v libx265") is None


def _try_encoder(encoder: HardwareEncoder, codec: str, size: Size, filters: str) -> str | None:
    """Returns the reason why the encoder does not work, or None if it does."""
    if not pixel_formats_of(encoder.encoder_name(codec)):
        return "not included in this ffmpeg"
    arguments = encoder.arguments(codec, filters, crf=20, pixels_per_second=30 * size.width * size.height)
    return _encode_trial_frame(ffmpeg_path(), size, arguments)


@lru_cache(maxsize=256)
def _encode_trial_frame(_ffmpeg: str, size: Size, arguments: str) -> str | None:
    """Returns the reason for a failure, or None. ffmpeg's path is an argument only to be part of the cache key."""
    with Ffmpeg(f"-f lavfi -i color=size={size} -frames:v 1 {arguments} -f null -".split()) as trial:
        try:
            trial.wait()
        except RenderError as error:
            lines = trial.log_lines()
            if driver := NVIDIA_DRIVER_NEEDED.search("\n".join(lines)):
                return (
                    f"this ffmpeg needs NVIDIA driver {driver[1]} or newer. "
                    "Update the driver, or set IMAGEIO_FFMPEG_EXE to an ffmpeg that was built for your driver"
                )
            return lines[0] if lines else str(error)
    return None
