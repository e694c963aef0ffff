"""ICC profiles: sRGB, in which every frame is drawn, and a printer's profile, which converts a frame to CMYK."""

import io
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms

from ..arrays import Pixels
from ..errors import InputError
from ..scene.paths import readable

MAX_PROFILE_BYTES = 16_000_000  # about the most that a JPEG can embed
PROFILE_CLASSES = {
    "mntr": "a display's",
    "scnr": "a camera's or scanner's",
    "link": "a device link",
    "spac": "a colour space's",
    "abst": "an abstract",
    "nmcl": "a spot colour",
}
ADVICE = "Ask the printer for their CMYK output profile, or leave profile out for sRGB"


@cache
def srgb_profile() -> bytes:
    profile = _srgb().tobytes()
    # The header's date is set to 2000-01-01, so that the same picture always gives the same file.
    return profile[:24] + bytes.fromhex("07d000010001000000000000") + profile[36:]


class PrinterProfile:
    """A printer's CMYK output profile, read from a file. Raises `InputError` if the file is not such a profile."""

    def __init__(self, path: Path) -> None:
        try:
            self.data = _read(path)
            opened = _opened(self.data)
            self._transform = _transform_to(opened)
        except InputError as error:
            raise InputError(f"profile: {path}: {error}") from None
        self.name = opened.profile.profile_description or path.stem

    def to_cmyk(self, frame: Pixels) -> Pixels:
        """An array of (height, width, 4) with cyan, magenta, yellow and black, where 0 is no ink. Alpha is ignored."""
        return np.asarray(self._transform.apply(Image.fromarray(frame).convert("RGB")))


def _srgb() -> ImageCms.ImageCmsProfile:
    return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))


def _read(path: Path) -> bytes:
    try:
        with readable(path).open("rb") as file:
            data = file.read(MAX_PROFILE_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror) from error
    if data.startswith(b"PK"):
        raise InputError("is a ZIP archive. Unpack it, and give the .icc file inside")
    if data[36:40] != b"acsp":
        raise InputError("is not an ICC profile, such as a .icc or .icm file holds")
    if len(data) > MAX_PROFILE_BYTES:
        raise InputError(f"is larger than the limit of {MAX_PROFILE_BYTES // 10**6} MB")
    if len(data) < int.from_bytes(data[:4]):
        raise InputError("is cut short. Download it again")
    return data


def _opened(data: bytes) -> ImageCms.ImageCmsProfile:
    try:
        opened = ImageCms.ImageCmsProfile(io.BytesIO(data))
        kind, space = opened.profile.device_class, opened.profile.xcolor_space.strip()
    except (OSError, ValueError) as error:
        raise InputError("is a damaged ICC profile") from error
    if kind != "prtr":
        raise InputError(f"is {PROFILE_CLASSES.get(kind, 'an unknown kind of')} profile, not a printer's. {ADVICE}")
    if space != "CMYK":
        raise InputError(f"is for {space!a}, not CMYK. {ADVICE}")
    return opened


def _transform_to(printer: ImageCms.ImageCmsProfile) -> ImageCms.ImageCmsTransform:
    """The conversion from sRGB to CMYK.

    Printable colours are unchanged, and black maps to the darkest ink, which keeps shadow detail.
    """
    intent, flags = ImageCms.Intent.RELATIVE_COLORIMETRIC, ImageCms.Flags.BLACKPOINTCOMPENSATION
    try:
        return ImageCms.buildTransform(_srgb(), printer, "RGB", "CMYK", intent, flags=flags)
    except ImageCms.PyCMSError as error:
        raise InputError(f"is damaged, or has no table from colours to inks. {ADVICE}") from error
