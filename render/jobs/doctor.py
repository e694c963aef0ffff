"""The `doctor` command's checks. Each one really uses something that a render needs."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import LightrenderError, RenderError
from ..export.encoder import EncoderSettings
from ..export.formats import FORMATS, plan_output
from ..export.hardware import find_hardware_encoder
from ..export.video import CODECS, has_hevc_alpha
from ..gpu.canvas import Canvas
from ..gpu.context import Gpu
from ..gpu.devices import devices, driver_advice
from ..media.ffmpeg import ffmpeg_path, run_ffmpeg
from ..media.text import TextBlock, font_file
from ..scene.clock import Clock
from ..scene.delivery import Delivery
from ..scene.type import BUNDLED_FONTS
from ..scene.units import Size

FFMPEG_ADVICE = "Run pip install --force-reinstall imageio-ffmpeg, and unset IMAGEIO_FFMPEG_EXE if it is set."
ONE_FRAME = Delivery(Size(64, 64), Clock(Fraction(30), frames=1, start=Fraction(0), speed=Fraction(1), loop=False))


class Finding(NamedTuple):
    """The result of one check. The field names are the keys of `doctor --json`."""

    name: str
    ok: bool
    detail: str
    cure: str = ""  # advice on how to fix a failed check


def examine() -> tuple[bool, list[Finding]]:
    """Returns whether the machine is healthy, and the findings. One working GL device is enough; all else must work."""
    gl = list(_gl_findings())
    rest = [
        run_check("ffmpeg", _ffmpeg_version, FFMPEG_ADVICE),
        run_check("encoders", _encode_each_format, FFMPEG_ADVICE),
    ]
    rest += [run_check(f"codec {codec}", partial(_encode_with, codec), FFMPEG_ADVICE) for codec in CODECS]
    rest += [run_check("video chip", _hardware_encoder, FFMPEG_ADVICE)]
    rest += [run_check(f"font {font}", partial(_draw_text, font), "Reinstall lightrender.") for font in BUNDLED_FONTS]
    return any(finding.ok for finding in gl) and all(finding.ok for finding in rest), gl + rest


def run_check(name: str, check: Callable[[], str], advice: str) -> Finding:
    """Calls `check`, which returns a description of what works or raises an error."""
    try:
        return Finding(name, True, check())
    except (LightrenderError, OSError) as error:
        return Finding(name, False, str(error), advice)


def _gl_findings() -> Iterator[Finding]:
    for device in devices():
        name = f"GL device {device.index}"
        device.release()
        if device.context:
            yield run_check(name, partial(_draw_test_image, device.index), driver_advice())
        else:
            yield Finding(name, False, device.name, driver_advice())


def _draw_test_image(index: int) -> str:
    gpu = Gpu(str(index))
    try:
        with gpu:
            target = gpu.target(Size(2, 2))
            colour = gpu.texture(np.full((2, 2, 4), 0.25, np.float32))
            Canvas.whole(target).draw(gpu.program("finish/show.frag"), layer=colour)
            if not np.allclose(target.read(), 0.25):
                raise RenderError(f"{gpu.name} drew the wrong colour")
    finally:
        gpu.close()
    return f"{gpu.name}, {'software' if gpu.software else 'hardware'}"


def _ffmpeg_version() -> str:
    version = run_ffmpeg(["-version"])[0].decode(errors="replace").partition(" Copyright")[0]
    return f"{version} at {ffmpeg_path()}"


def _encode_each_format() -> str:
    suffixes = [suffix for suffix, format in FORMATS.items() if format.encoder]
    for suffix in suffixes:
        _encode(suffix, ONE_FRAME)
    return " ".join(suffixes)


def _encode_with(codec: str) -> str:
    """Encodes at 8 bits, at the bit depth of `--quality best`, and with alpha if the codec supports it."""
    delivery = replace(ONE_FRAME, codec=codec)
    suffix = ".webm" if codec == "vp9" else ".mp4"
    _encode(suffix, delivery)
    _encode(suffix, replace(delivery, quality="best"))
    if codec == "h265" and not has_hevc_alpha():
        return "works, but this ffmpeg cannot encode it with transparency"
    if codec in ("h265", "vp9"):
        _encode(".mov" if codec == "h265" else suffix, replace(delivery, transparent=True))
        return "works, also transparent"
    return "works"


def _hardware_encoder() -> str:
    """Describes the hardware video encoder. Having one is optional, so this check never fails."""
    try:
        return f"{find_hardware_encoder('h264', Size(1280, 720), bits=8).name} works, for --encoder hardware"
    except RenderError as error:
        outdated_drivers = [reason.strip() for reason in str(error).splitlines()[1:] if "driver" in reason.lower()]
        return ". ".join(["none, so --encoder hardware cannot be used", *outdated_drivers])


def _encode(suffix: str, delivery: Delivery) -> None:
    with tempfile.TemporaryDirectory() as folder:
        output = plan_output(Path(folder, f"trial{suffix}"), delivery)
        with output.open(output.path, EncoderSettings(delivery)) as encoder:
            encoder.write(np.full((64, 64, 4), 255, f"uint{output.bits(delivery)}"))
            encoder.finish()


def _draw_text(font: str) -> str:
    TextBlock("Façade", font).mask(32)
    return font_file(font).name
