"""Decodes raster images with Pillow, and makes them upright and sRGB."""

import io
import itertools
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from ..errors import InputError, LightrenderError, damaged
from ..scene.units import Size
from .color_tags import ColorTag, tag_of_heif, tag_of_png

Report = Callable[[str], None]  # receives each notice for the user

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "TIFF", "AVIF", "BMP")
ANIMATED_FORMATS = ("PNG", "WEBP", "GIF", "AVIF")  # the pages of a TIFF or a HEIC are not an animation
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"mif2", b"msf1", b"avif", b"avis")
MAX_PIXELS = 200_000_000
# Pillow's own limit is lower, and can only be changed globally.
Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
# Pillow's decoders report a damaged file with any of these.
DECODE_ERRORS = (
    OSError, SyntaxError, ValueError, EOFError, RuntimeError, TypeError, LookupError, OverflowError, struct.error
)  # fmt: skip
COLOR_MODES = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK", "LAB": "LAB"}  # any other mode is converted to RGB
TRANSPARENT = (0, 0, 0, 0)
WEBP_FLAGS_OFFSET, WEBP_ALPHA_FLAG = 20, 0x10


@contextmanager
def reporting_errors(path: Path) -> Iterator[None]:
    """Turns Pillow's exceptions into an `InputError` that names the file."""
    try:
        yield
    except LightrenderError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: is over the limit of {MAX_PIXELS // 10**6} megapixels. Scale it down") from error
    except DECODE_ERRORS as error:
        raise damaged(path, error) from error


def is_heif(head: bytes) -> bool:
    """Whether a file that starts with these bytes is a HEIC or an AVIF image."""
    return head[4:8] == b"ftyp" and head[8:12] in HEIF_BRANDS


def open_raster(file: IO[bytes]) -> Image.Image | None:
    """Reads the header of an image, or returns None if the file is in none of our formats.

    It takes an open file because Pillow, given a path, maps an uncompressed TIFF into memory and rotates it wrongly.
    """
    try:
        with warnings.catch_warnings(action="ignore"):  # about damaged metadata, which image viewers ignore too
            image: Image.Image = Image.open(file, formats=FORMATS)
    except UnidentifiedImageError:
        file.seek(0)
        if not is_heif(file.read(12)):
            return None
        # av cannot join the tiles that phones store a HEIC in, because it does not expose FFmpeg's stream groups.
        from pi_heif import HeifImageFile

        file.seek(0)
        image = HeifImageFile(file)
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError
    return image


def is_animated(image: Image.Image) -> bool:
    return image.format in ANIMATED_FORMATS and getattr(image, "is_animated", False)


def upright_size(image: Image.Image) -> Size:
    """The size after Exif rotation, without decoding any pixels. Pillow has already swapped the sides of a TIFF."""
    orientation = image.getexif().get(ExifTags.Base.Orientation) if image.info.get("exif") else None
    return Size(*image.size[::-1]) if orientation in (5, 6, 7, 8) else Size(*image.size)


class Raster(NamedTuple):
    """A decoded, upright image that is still in its own colour space."""

    image: Image.Image
    tag: ColorTag | None  # if None, the image's ICC profile applies, or else sRGB

    @classmethod
    def decode(cls, file: IO[bytes], longest_side: int | None = None) -> Self:
        """Decodes a still, or the first frame of an animation. The result may be larger than `longest_side`."""
        image = open_raster(file)
        if image is None:
            raise UnidentifiedImageError("it is not an image")
        if image.format == "GIF" or is_animated(image):
            return cls(*next(animation_frames(file))[0])
        with warnings.catch_warnings(action="ignore"):
            if longest_side:  # a JPEG decodes faster at a fraction of its size
                image.draft(None, (2 * longest_side, 2 * longest_side))
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
        return cls(image, _color_tag(image, file))

    @property
    def is_deep_grey(self) -> bool:
        """Whether the image is 16-bit or floating-point grey, which Pillow's conversions would clip to white."""
        return self.image.mode.startswith(("I", "F"))

    def is_srgb(self) -> bool:
        """Whether the pixel values can be shown without conversion."""
        if self.tag:
            return self.tag.is_srgb()
        profile = self.image.info.get("icc_profile")
        return not profile or b"sRGB IEC61966-2.1" in profile

    def to_srgb(self, longest_side: int | None, report: Report) -> Image.Image:
        """An RGBA copy in sRGB, reduced to `longest_side` if it is larger."""
        color_mode = COLOR_MODES.get(self.image.mode, "RGB")
        image = self.image.convert("RGBA" if self.image.has_transparency_data else color_mode)
        image = reduced(image, longest_side)
        try:
            colors = self._convert_colors(image, color_mode)
        except (OSError, ImageCms.PyCMSError, ValueError, ArithmeticError):
            report("its colour profile cannot be used, so it is read as sRGB")
            colors = image
        if colors is image:
            return image.convert("RGBA")
        colors.putalpha(image.getchannel("A") if image.mode == "RGBA" else 255)
        return colors

    def _convert_colors(self, image: Image.Image, color_mode: str) -> Image.Image:
        if self.is_srgb():
            return image
        if self.tag:
            return self.tag.convert_image(image)
        return _srgb_transform(self.image.info["icc_profile"], color_mode).apply(image.convert(color_mode))


@lru_cache(maxsize=4)  # all the frames of an animation have the same profile
def _srgb_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform:
    source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")


def _color_tag(image: Image.Image, file: IO[bytes]) -> ColorTag | None:
    if image.format == "PNG":
        return tag_of_png(file)
    if image.format in ("AVIF", "HEIF") and not image.info.get("icc_profile"):
        return tag_of_heif(file)
    return None


def reduced(image: Image.Image, longest_side: int | None) -> Image.Image:
    """The image scaled down to `longest_side`, or the image itself if it is no larger."""
    if not longest_side or max(image.size) <= longest_side:
        return image
    width, height = (max(1, round(side * longest_side / max(image.size))) for side in image.size)
    return image.resize((width, height), Image.Resampling.HAMMING)


def animation_frames(file: IO[bytes]) -> Iterator[tuple[Raster, float]]:
    """Each frame of an animated image as a browser shows it, with its stored duration in seconds."""
    header = open_raster(file)
    assert header
    tag, profile, orientation = _color_tag(header, file), header.info.get("icc_profile"), header.info.get("exif")
    frames = _composited_frames(file) if header.format in ("GIF", "PNG") else _whole_frames(file)
    del header  # for WebP and AVIF it holds a copy of the file
    for image, milliseconds in frames:
        image.info = {"icc_profile": profile, "exif": orientation or b""}
        ImageOps.exif_transpose(image, in_place=True)
        yield Raster(image, tag), milliseconds / 1000


def _whole_frames(file: IO[bytes]) -> Iterator[tuple[Image.Image, float]]:
    """The frames of a WebP or an AVIF, whose decoders composite them correctly."""
    import imageio.v3 as imageio  # slow to load, and needed for nothing else

    file.seek(0)
    data = bytearray(file.read())
    if data[8:16] == b"WEBPVP8X":
        # Opaque frames need no alpha flag even if they leave part of the canvas uncovered, but then Pillow shows black.
        data[WEBP_FLAGS_OFFSET] |= WEBP_ALPHA_FLAG
    animation: Any = imageio.imopen(io.BytesIO(data), "r", plugin="pillow")
    with animation:
        del data
        start = 0
        for index, pixels in enumerate(animation.iter(mode="RGBA")):
            # Both numbers are rounded to milliseconds. Adding up the durations alone would add up their errors.
            metadata = animation.metadata(index=index)
            end = metadata["timestamp"] + metadata["duration"]
            yield Image.fromarray(pixels), end - start
            start = end


def _composited_frames(file: IO[bytes]) -> Iterator[tuple[Image.Image, float]]:
    """The frames of a GIF or an APNG, each of which is stored as a patch to draw over the previous frame.

    Pillow's own compositing differs from a browser's. It fills the cleared and uncovered parts of a GIF with a colour
    (as FFmpeg does), makes an opaque PNG translucent under a blended patch, and plays the fallback image of a PNG.
    So Pillow decodes only the patches, and they are composited here.
    """
    image: Any = open_raster(file)
    canvas = Image.new("RGBA", image.size, TRANSPARENT)  # browsers ignore the background colour in the file
    first = 1 if image.info.get("default_image") else 0
    for index in itertools.count(first):
        try:
            image.seek(index)
        except EOFError:
            _check_complete(image, file, index)
            return
        box = image.dispose_extent
        if image.format == "GIF":
            blends, clears, restores = True, image.disposal_method == 2, image.disposal_method in (3, 4)
            image.disposal_method = 0  # Pillow would apply it to later frames that specify none
            if index:  # give Pillow a transparent canvas to draw the patch on
                image.im, image._mode = Image.new("RGBA", image.size, TRANSPARENT).im, "RGBA"
        else:
            blends, clears, restores = image.blend_op == 1, image.dispose_op == 1, image.dispose_op == 2
            image.blend_op = 0  # make Pillow copy the patch instead of blending it
        duration = image.info.get("duration", 0)
        patch = image.crop(box).convert("RGBA")

        frame = canvas.copy()
        if blends:
            frame.alpha_composite(patch, box[:2])
        else:
            frame.paste(patch, box)
        if not restores:
            canvas = frame.copy()
        if clears:
            canvas.paste(TRANSPARENT, box)
        yield frame, duration


def _check_complete(image: Any, file: IO[bytes], frame_count: int) -> None:
    """Refuses an animation that is cut off between two frames, which Pillow cannot tell from its proper end."""
    if image.format == "GIF":
        file.seek(-1, io.SEEK_CUR)
        is_complete = file.read(1) == b";"  # the trailer
    else:
        is_complete = frame_count == image.n_frames
    if not is_complete:
        raise EOFError("it ends too soon")
