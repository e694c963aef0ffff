"""Converts to sRGB from colour spaces that a file describes with numbers instead of an ICC profile.

These are the code points of ITU-T H.273, used by video, PNG, AVIF and HEIC, and PNG's gAMA and cHRM chunks.
The result matches what Chromium shows on an sRGB screen.
"""

import io
import math
import struct
from functools import cache, lru_cache
from typing import IO, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.floating[Any]]
Chromaticity = tuple[float, float]  # CIE x and y


class Gamut(NamedTuple):
    red: Chromaticity
    green: Chromaticity
    blue: Chromaticity
    white: Chromaticity


class GammaCurve(NamedTuple):
    """A transfer function that is a straight line up to the signal value `knee`, and a power law above it."""

    power: float
    offset: float = 0.0
    slope: float = 1.0
    knee: float = 0.0

    def to_linear(self, signal: Floats) -> Floats:
        curved = ((signal + self.offset) / (1 + self.offset)) ** self.power
        return np.where(signal <= self.knee, signal / self.slope, curved)


D65, ILLUMINANT_C = (0.3127, 0.3290), (0.310, 0.316)
SRGB = Gamut((0.64, 0.33), (0.30, 0.60), (0.15, 0.06), D65)
DISPLAY_P3 = Gamut((0.68, 0.32), (0.265, 0.69), (0.15, 0.06), D65)
REC2020 = Gamut((0.708, 0.292), (0.170, 0.797), (0.131, 0.046), D65)
NTSC = Gamut((0.630, 0.340), (0.310, 0.595), (0.155, 0.070), D65)
SRGB_CURVE = GammaCurve(2.4, offset=0.055, slope=12.92, knee=0.04045)

UNSPECIFIED, PQ, HLG = 2, 16, 18
GAMUTS = {  # by H.273 code
    1: SRGB,
    UNSPECIFIED: SRGB,
    4: Gamut((0.67, 0.33), (0.21, 0.71), (0.14, 0.08), ILLUMINANT_C),
    5: SRGB._replace(green=(0.29, 0.60)),
    6: NTSC,
    7: NTSC,
    8: Gamut((0.681, 0.319), (0.243, 0.692), (0.145, 0.049), ILLUMINANT_C),
    9: REC2020,
    10: Gamut((1, 0), (0, 1), (0, 0), (1 / 3, 1 / 3)),
    11: DISPLAY_P3._replace(white=(0.314, 0.351)),
    12: DISPLAY_P3,
    22: Gamut((0.630, 0.340), (0.295, 0.605), (0.155, 0.077), D65),
}
TELEVISION_TRANSFERS = (1, 6, 11, 12, 14, 15)
CURVES = {  # by H.273 code
    **dict.fromkeys(TELEVISION_TRANSFERS, GammaCurve(2.4)),
    UNSPECIFIED: SRGB_CURVE,
    4: GammaCurve(2.2),
    5: GammaCurve(2.8),
    7: GammaCurve(1 / 0.45, offset=0.1115, slope=4.0, knee=0.0913),
    8: GammaCurve(1.0),
    13: SRGB_CURVE,
}
BRADFORD = np.array([(0.8951, 0.2664, -0.1614), (-0.7502, 1.7135, 0.0367), (0.0389, -0.0685, 1.0296)])  # XYZ to cones
WHITE_NITS, DEFAULT_PEAK_NITS = 203, 1000
REC2020_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)
PIXELS_PER_CHUNK = 16_384  # so that the intermediate arrays stay in the processor's cache
LINEAR_STEPS = 65_535  # of the table that encodes linear light; one step is at most 0.05 of an sRGB level
PNG_SIGNATURE_BYTES, PNG_CHECKSUM_BYTES = 8, 4


class ColorTag(NamedTuple):
    """The colour space that a file declares."""

    gamut: Gamut | None  # None if the file's code is unknown
    curve: GammaCurve | int  # or the code of PQ, HLG or an unknown transfer function
    peak_nits: float = DEFAULT_PEAK_NITS

    @classmethod
    def of_code_points(cls, primaries: int, transfer: int, peak_nits: float = 0) -> Self:
        return cls(GAMUTS.get(primaries), CURVES.get(transfer, transfer), peak_nits or DEFAULT_PEAK_NITS)

    def is_srgb(self) -> bool:
        return (self.gamut, self.curve) == (SRGB, SRGB_CURVE)

    def convert_image(self, image: Image.Image) -> Image.Image:
        """An RGB copy in sRGB. Raises ValueError or ArithmeticError if the tag is invalid."""
        return Image.fromarray(self.convert(np.asarray(image.convert("RGB")), white=255)).convert("RGB")

    def convert(self, levels: NDArray[np.unsignedinteger[Any]], white: int) -> NDArray[np.uint8]:
        """Converts (height, width, 3 or more) integers, where `white` is full scale, to opaque 8-bit RGBA in sRGB."""
        if not self.gamut:
            raise ValueError("unknown primaries")
        to_linear, to_srgb = _linear_table(self.curve, white), _srgb_table()
        source = levels.reshape(-1, levels.shape[2])
        result = np.full((len(source), 4), 255, np.uint8)
        for start in range(0, len(source), PIXELS_PER_CHUNK):
            chunk = slice(start, start + PIXELS_PER_CHUNK)
            light = self._to_linear_srgb(to_linear.take(source[chunk, :3].T, mode="clip"), self.gamut)
            encoded = to_srgb.take((light * LINEAR_STEPS + 0.5).astype(np.intp), mode="clip")
            for channel in range(3):
                result[chunk, channel] = encoded[channel]
        return result.reshape(*levels.shape[:2], 4)

    def _to_linear_srgb(self, light: Floats, gamut: Gamut) -> Floats:
        """Converts linear light, with one row for each channel, to sRGB's gamut and range."""
        if isinstance(self.curve, GammaCurve):
            return _gamut_matrix(gamut, SRGB) @ light
        light = _gamut_matrix(gamut, REC2020) @ light
        if self.curve == HLG:  # HLG encodes scene light, which a screen shows with a gamma of 1.2
            light *= np.maximum(REC2020_LUMINANCE @ light, 0) ** 0.2 * (DEFAULT_PEAK_NITS / WHITE_NITS)
        return _gamut_matrix(REC2020, SRGB) @ _tone_map(light, self.peak_nits / WHITE_NITS)


def tag_of_png(file: IO[bytes]) -> ColorTag | None:
    """The colour space that a PNG declares, or None if an ICC profile or sRGB applies."""
    chunks = _chunks_before_pixels(file)
    if len(chunks.get(b"cICP", b"")) == 4:
        primaries, transfer, _, is_full_range = chunks[b"cICP"]
        if is_full_range:  # browsers ignore a narrow-range tag
            return ColorTag.of_code_points(primaries, transfer, int.from_bytes(chunks.get(b"cLLI", b"")[:4]) / 10_000)
    gamma = int.from_bytes(chunks.get(b"gAMA", b"")) / 100_000
    if not gamma or b"iCCP" in chunks or b"sRGB" in chunks:
        return None
    if len(chunks.get(b"cHRM", b"")) == 32:
        white, red, green, blue = ((x / 100_000, y / 100_000) for x, y in struct.iter_unpack(">II", chunks[b"cHRM"]))
        return ColorTag(Gamut(red, green, blue, white), GammaCurve(1 / gamma))
    is_nearly_srgb = abs(2.2 * gamma - 1) < 0.05
    return None if is_nearly_srgb else ColorTag(SRGB, GammaCurve(1 / gamma))


def tag_of_heif(file: IO[bytes]) -> ColorTag | None:
    """The tag of a HEIC or an AVIF, or None if it has none."""
    import pi_heif  # Pillow does not report an AVIF's code points

    file.seek(0)
    data = file.read()
    try:
        codes = pi_heif.open_heif(data).info["nclx_profile"]
    except (KeyError, ValueError, RuntimeError, EOFError):
        return None
    transfer = codes["transfer_characteristics"]
    if transfer in TELEVISION_TRANSFERS:  # as in video, browsers treat these as sRGB's curve
        transfer = UNSPECIFIED
    # Neither library reports the content light level, which is the first field of the 12-byte "clli" box.
    peak_nits = int.from_bytes(data.partition(b"\0\0\0\x0cclli")[2][:2])
    return ColorTag.of_code_points(codes["color_primaries"], transfer, peak_nits)


def _chunks_before_pixels(file: IO[bytes]) -> dict[bytes, bytes]:
    """The first 64 bytes of each chunk of a PNG before its pixels. Pillow discards cICP and cLLI."""
    chunks: dict[bytes, bytes] = {}
    file.seek(PNG_SIGNATURE_BYTES)
    while True:
        length, kind = struct.unpack(">I4s", file.read(8))
        if kind == b"IDAT":
            return chunks
        start = file.read(min(length, 64))
        chunks.setdefault(kind, start)
        file.seek(length - len(start) + PNG_CHECKSUM_BYTES, io.SEEK_CUR)


@lru_cache(maxsize=16)
def _gamut_matrix(source: Gamut, target: Gamut) -> Floats:
    """Converts linear RGB between two gamuts, and adapts the white point by Bradford's method."""

    def cones_from_rgb(gamut: Gamut) -> Floats:
        """Scaled so that the gamut's white gives 1 in each cone."""
        *primaries, white = (BRADFORD @ (x, y, 1 - x - y) for x, y in gamut)
        matrix = np.transpose(primaries) / white[:, None]
        return np.asarray(matrix * np.linalg.solve(matrix, np.ones(3)))

    with np.errstate(all="raise"):
        return np.linalg.solve(cones_from_rgb(target), cones_from_rgb(source)).astype(np.float32)


@lru_cache(maxsize=8)
def _linear_table(curve: GammaCurve | int, white: int) -> Floats:
    """The linear light of each level from 0 to `white`."""
    signal = np.linspace(0, 1, white + 1)
    if isinstance(curve, GammaCurve):
        light = curve.to_linear(signal)
    elif curve == PQ:  # SMPTE ST 2084, scaled so that reference white is 1
        root = signal ** (1 / 78.84375)
        fraction = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
        light = 10_000 / WHITE_NITS * fraction ** (1 / 0.1593017578125)
    elif curve == HLG:  # ITU-R BT.2100, from 0 to 1
        light = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    else:
        raise ValueError("unknown transfer function")
    return light.astype(np.float32)


@cache
def _srgb_table() -> NDArray[np.uint8]:
    """The nearest sRGB level to each step of linear light."""
    thresholds = SRGB_CURVE.to_linear((np.arange(255) + 0.5) / 255)
    return np.searchsorted(thresholds, np.linspace(0, 1, LINEAR_STEPS + 1)).astype(np.uint8)


def _tone_map(light: Floats, peak: float) -> Floats:
    """The reference white tone mapping of SMPTE ST 2094-50, for light whose reference white is 1.

    White is dimmed, by half at most, to make room for highlights. A quadratic Bézier curve leads from there to the peak.
    """
    if peak <= 1:
        return light
    brightest = np.maximum(light.max(axis=0), 1)
    gain: Floats = np.interp(brightest, *_highlight_curve(peak)).astype(np.float32) / brightest
    return light * gain


@lru_cache(maxsize=8)
def _highlight_curve(peak: float) -> tuple[Floats, Floats]:
    """Points on the tone curve above reference white, as input light and output light."""
    headroom = math.log(peak) / math.log(DEFAULT_PEAK_NITS / WHITE_NITS)
    white = 1 - 0.5 * min(headroom, 1)
    control = 0.35 * white + 0.65
    t = np.linspace(0, 1, 64)
    weights = np.stack([(1 - t) ** 2, 2 * t * (1 - t), t**2], axis=1)
    return weights @ (1, control / white, peak), weights @ (white, control, 1)
