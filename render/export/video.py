"""The formats whose clips ffmpeg encodes: MP4, WebM and QuickTime."""

from typing import ClassVar, NamedTuple

import numpy as np

from ..arrays import CODEC_BLOCK, NV12, P010, YUVA420, Pixels
from ..errors import InputError, RenderError
from ..media.ffmpeg import pixel_formats_of, url_of
from ..scene.delivery import Delivery
from ..scene.units import Size
from . import hardware
from .encoder import FfmpegEncoder

# Players show untagged video as BT.601, which is up to 26 levels off. These tags are kept only if a filter sets them.
BT709_TAGS = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"
# Each 4:2:0 chroma sample is the mean of 2 x 2 pixels, which needs no `accurate_rnd` to be exact, and is fastest with
# `full_chroma_inp`. The sample thus lies at their centre. Chromium always reads it there; other players need the tag.
TO_BT709 = "scale=out_color_matrix=bt709:out_range=tv:flags=area+full_chroma_inp"
CENTRED_CHROMA_TAG = "-chroma_sample_location center"
# ProRes has no such tag. Its 4:2:2 chroma samples always lie on the left pixel of each pair.
TO_BT709_LEFT_CHROMA = f"{TO_BT709}:out_h_chr_pos=0"
SOUND_KILOBITS, MIN_SOUND_KILOBITS = 160, 48  # per second
MIN_SVT_AV1_SIDE = 64  # in older releases of SVT-AV1, such as the one bundled for Apple silicon


class QualityPreset(NamedTuple):
    """A codec's settings for one value of `--quality`."""

    crf: float
    arguments: str
    ten_bits: bool = False  # whether the file has 10 bits per sample
    sharpness: int = 0  # for libvpx only, up to 7. Together with `-tune-content film`, it preserves the dither


class Codec(NamedTuple):
    """How ffmpeg is told to encode one video codec in software."""

    arguments: str
    qualities: dict[str, QualityPreset]
    compressed_crf: int  # the highest rate factor that `max_size` may use
    max_crf: int
    integer_crf: bool = False
    alpha_arguments: str = ""  # replace `arguments` in a transparent clip, to preserve the dither in its alpha
    alpha_crf_offset: int = 0  # added to the rate factor of a transparent clip, for the same reason


# aq-mode 3 spends bits on dark flat areas, and the chroma offset spends them on colour. The dither must survive there.
# A change of colour is coded with intra blocks, and their usual dead zone would round the dither away.
X264_KEEP_DITHER = "aq-mode=3:chroma-qp-offset=-5:deadzone-intra=4"
# Light glows and fades more than it moves, so a shorter motion search saves a third of the time and adds no banding.
X264_SHORT_SEARCH = "me=dia:subme=1:partitions=i8x8,i4x4:b-adapt=0:b-pyramid=none:weightp=0"
X265 = "-c:v libx265 -tag:v hvc1 -x265-params log-level=error:aq-mode=3:no-sao=1"  # Apple plays only the hvc1 tag
# A budget lowers VP9's sharpness over this first part of the compression range, and only then raises the rate factor.
# That saves over a third of the bytes, and bands much less than a higher rate factor of the same size would.
SHARPNESS_COMPRESSION = 0.2
CODECS = {
    "h264": Codec(
        "-c:v libx264",
        {
            "draft": QualityPreset(18, "-preset veryfast"),
            "standard": QualityPreset(14, f"-preset veryfast -x264-params {X264_KEEP_DITHER}:{X264_SHORT_SEARCH}"),
            "best": QualityPreset(11, f"-preset slow -x264-params {X264_KEEP_DITHER}"),
        },
        compressed_crf=34,
        max_crf=51,
    ),
    "h265": Codec(
        X265,
        {
            "draft": QualityPreset(22, "-preset ultrafast"),
            "standard": QualityPreset(14, "-preset veryfast"),
            "best": QualityPreset(12, "-preset medium", ten_bits=True),
        },
        compressed_crf=36,
        max_crf=51,
        alpha_arguments=f"{X265}:rd=3:psy-rd=4:no-strong-intra-smoothing=1",  # psy-rd keeps noise, but needs rd 3
        alpha_crf_offset=-5,
    ),
    "av1": Codec(
        "-c:v libsvtav1",
        {
            "draft": QualityPreset(30, "-preset 11"),
            # At 8 bits, AV1 smooths the dither into bands. Every AV1 decoder supports 10 bits.
            "standard": QualityPreset(6, "-preset 9", ten_bits=True),
            "best": QualityPreset(5, "-preset 6", ten_bits=True),
        },
        compressed_crf=55,
        max_crf=63,
        integer_crf=True,
    ),
    "vp9": Codec(
        "-c:v libvpx-vp9 -b:v 0 -row-mt 1",
        {
            "draft": QualityPreset(28, "-deadline realtime -cpu-used 8"),
            # At this speed, looking ahead does not change the file, and would take 60 MB of memory at 720p.
            "standard": QualityPreset(6, "-deadline good -cpu-used 5 -lag-in-frames 0 -tune-content film", sharpness=7),
            "best": QualityPreset(5, "-deadline good -cpu-used 2 -tune-content film", sharpness=7),
        },
        compressed_crf=52,
        max_crf=63,
        integer_crf=True,
    ),
}
# libaom is slower than SVT-AV1, but the ffmpeg bundled for Windows and Intel Macs has only libaom.
AV1_WITH_LIBAOM = CODECS["av1"]._replace(
    arguments="-c:v libaom-av1 -b:v 0 -row-mt 1",
    qualities={
        "draft": QualityPreset(30, "-cpu-used 8"),
        "standard": QualityPreset(6, "-cpu-used 6", ten_bits=True),
        "best": QualityPreset(5, "-cpu-used 4", ten_bits=True),
    },
)


def _software_codec(name: str, size: Size) -> Codec:
    if name != "av1":
        return CODECS[name]
    too_small_for_svt = min(size) < MIN_SVT_AV1_SIDE and pixel_formats_of("libaom-av1")
    return AV1_WITH_LIBAOM if too_small_for_svt or not pixel_formats_of("libsvtav1") else CODECS[name]


def has_hevc_alpha() -> bool:
    """Whether this machine can write transparent H.265."""
    return hardware.x265_stores_alpha() or hardware.find_videotoolbox_with_alpha(Size(256, 256)) is not None


class CompressedVideo(FfmpegEncoder):
    """A container that holds 4:2:0 video in one of `CODECS`, and compressed sound."""

    has_sound = True
    is_lossy = True
    typical_compression_ratio = 16
    codecs: ClassVar[tuple[str, ...]]  # the first is the default
    alpha_codecs: ClassVar[tuple[str, ...]] = ()
    container: ClassVar[str]
    sound_codec: ClassVar[str]

    @classmethod
    def codec_name(cls, delivery: Delivery) -> str:
        """`--codec` applies to all outputs of a render, so a container that cannot hold that codec uses its default."""
        return delivery.codec if delivery.codec and delivery.codec in cls.codecs else cls.codecs[0]

    @classmethod
    def uses_hardware(cls, delivery: Delivery) -> bool:
        is_supported = cls.codec_name(delivery) in hardware.FFMPEG_NAMES and not delivery.transparent
        return is_supported and delivery.encoder == "hardware"

    @classmethod
    def check(cls, delivery: Delivery) -> None:
        name = cls.codec_name(delivery)
        if (delivery.crf or 0) > CODECS[name].max_crf:
            raise InputError(f"crf must be from 0 to {CODECS[name].max_crf} for {name}, not {delivery.crf:g}")
        if delivery.transparent and name not in cls.alpha_codecs:
            raise InputError(f"{name} cannot be transparent. Use vp9 in a .webm, or h265 in a .mov")
        if name != "vp9":
            _check_sides(delivery, name, minimum=2 if name == "h264" else 16)

    @classmethod
    def caveats(cls, delivery: Delivery) -> list[str]:
        if cls.uses_hardware(delivery):
            return []
        name = cls.codec_name(delivery)
        if delivery.encoder == "hardware":
            return [f"{name} is encoded in software. Hardware encoding is only for opaque h264 and h265"]
        if name == "h264" and delivery.crf is not None and round(delivery.crf, 1) < 1:
            return [
                "a crf under 1 makes lossless H.264, in the profile High 4:4:4 Predictive, which most players refuse. "
                "Give --crf 1 for a file that plays everywhere"
            ]
        return []

    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        """Only `best` gets 16-bit frames, which are slower to draw. Other 10-bit video is made from dithered frames."""
        return 16 if delivery.quality == "best" and CODECS[cls.codec_name(delivery)].qualities["best"].ten_bits else 8

    @classmethod
    def yuv_layout(cls, delivery: Delivery) -> str | None:
        if any(side % 2 for side in delivery.size):
            return None
        return YUVA420 if delivery.transparent else P010 if cls.bits(delivery) == 16 else NV12

    @classmethod
    def min_side(cls, delivery: Delivery) -> int:
        return MIN_SVT_AV1_SIDE if cls.codec_name(delivery) == "av1" else super().min_side(delivery)

    def arguments(self) -> list[str]:
        codec = _software_codec(self.codec_name(self.delivery), self.delivery.size)
        crf = self._crf(codec)
        self.quality_label = f"CRF {crf:g}"
        on_hardware = self.uses_hardware(self.delivery)
        video = self._hardware_arguments(crf) if on_hardware else self._software_arguments(codec, crf)
        kilobits = round(self.settings.by_compression(SOUND_KILOBITS, MIN_SOUND_KILOBITS))
        sound = self.sound_arguments(f"{self.sound_codec} -b:a {kilobits}k")
        return [*sound, *f"{video} {CENTRED_CHROMA_TAG} {self.container}".split()]

    def other_outputs(self) -> list[str]:
        """The intermediate file. Its frames are already 4:2:0, which is small enough to store uncompressed."""
        if not self.settings.intermediate:
            return []
        return ["-map", "[intermediate]", "-c:v", "rawvideo", "-f", "nut", url_of(self.settings.intermediate)]

    def write(self, frame: Pixels) -> None:
        needs_fill = self.delivery.transparent and not self.settings.yuv  # finish/yuv.frag has filled the others
        super().write(fill_transparent_pixels(frame) if needs_fill else frame)

    def _software_arguments(self, codec: Codec, crf: float) -> str:
        preset = codec.qualities[self.delivery.quality]
        opaque_format = "yuv420p10le" if preset.ten_bits else "yuv420p"
        pixel_format = "yuva420p" if self.delivery.transparent else opaque_format
        # The dither of a pale light is all in its alpha, where the usual settings would smooth it away.
        keeps_dither = self.delivery.quality != "draft" and not self.settings.compression
        arguments = (self.delivery.transparent and keeps_dither and codec.alpha_arguments) or codec.arguments
        if preset.sharpness:
            sharpness = int(preset.sharpness * max(0, 1 - self.settings.compression / SHARPNESS_COMPRESSION))
            arguments += f" -sharpness {sharpness}"
            if sharpness < preset.sharpness:
                self.quality_label += f" at sharpness {sharpness}"
        return f"-filter_complex {self._filters(pixel_format)} {arguments} {preset.arguments} -crf {crf:g}"

    def _hardware_arguments(self, crf: float) -> str:
        codec, bits = self.codec_name(self.delivery), self.bits(self.delivery)
        encoder = hardware.find_hardware_encoder(codec, self.delivery.size, bits)
        video = encoder.arguments(codec, self._filters(hardware.PIXEL_FORMATS[bits]), crf, self._pixels_per_second)
        # Not every hardware encoder writes CENTRED_CHROMA_TAG, so it is put into the encoded stream afterwards.
        return f"{video} -bsf:v {hardware.FFMPEG_NAMES[codec]}_metadata=chroma_sample_loc_type=1"

    @property
    def _pixels_per_second(self) -> float:
        return float(self.delivery.size.width * self.delivery.size.height * self.delivery.fps)

    def _filters(self, pixel_format: str) -> str:
        """The filters that convert and tag the frames. `other_outputs` takes the branch named [intermediate]."""
        tagged = f"format={pixel_format},{BT709_TAGS}"
        filters = f"{BT709_TAGS},format={pixel_format}" if self.settings.yuv else f"{TO_BT709},{tagged}"
        return f"{filters},split[intermediate]" if self.settings.intermediate else filters

    def _crf(self, codec: Codec) -> float:
        preset = codec.qualities[self.delivery.quality]
        requested = self.delivery.crf
        if requested is None:
            requested = preset.crf + (codec.alpha_crf_offset if self.delivery.transparent else 0)
        start = SHARPNESS_COMPRESSION if preset.sharpness else 0
        compression = max(0, self.settings.compression - start) / (1 - start)
        crf = requested + compression * max(0, codec.compressed_crf - requested)
        if codec.integer_crf:
            return max(round(crf), 1)  # to SVT-AV1, 0 means "use the default"
        return round(crf, 1)


class Mp4Encoder(CompressedVideo):
    codecs = ("h264", "h265", "av1")
    container = "-movflags +faststart -f mp4"
    sound_codec = "aac"


class WebmEncoder(CompressedVideo):
    budget_fill = 0.82  # its rate factors are whole numbers, whose files differ by about 15% at high quality
    codecs = ("vp9", "av1")
    alpha_codecs = ("vp9",)
    container = "-cues_to_front 1 -f webm"
    sound_codec = "libopus"


class HevcMovEncoder(CompressedVideo):
    """H.265 in a QuickTime file. With alpha, this is the transparent video that Safari and Apple's players accept."""

    codecs = ("h265",)
    alpha_codecs = ("h265",)
    container = "-movflags +faststart -f mov"
    sound_codec = "aac"

    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        return 8 if delivery.transparent else super().bits(delivery)  # Apple's profile for alpha has 8 bits

    @classmethod
    def yuv_layout(cls, delivery: Delivery) -> str | None:
        needs_rgba = delivery.transparent and not hardware.x265_stores_alpha()  # for VideoToolbox
        return None if needs_rgba else super().yuv_layout(delivery)

    def _software_arguments(self, codec: Codec, crf: float) -> str:
        if not self.delivery.transparent or hardware.x265_stores_alpha():
            return super()._software_arguments(codec, crf)
        if encoder := hardware.find_videotoolbox_with_alpha(self.delivery.size):
            filters = f"{hardware.VIDEOTOOLBOX_ALPHA_FILTERS},{BT709_TAGS}"
            return encoder.arguments("h265", filters, crf, self._pixels_per_second)
        raise RenderError(
            "this ffmpeg's x265 cannot store alpha. Use a .webm or .webp for browsers, or ProRes (a .mov without "
            "--codec) for editing. For transparent H.265, set IMAGEIO_FFMPEG_EXE to an ffmpeg whose x265 supports alpha"
        )


class ProResEncoder(FfmpegEncoder):
    """ProRes 4444 for a transparent clip, and ProRes 422 HQ otherwise."""

    has_sound = True

    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        # At 8 bits, the unpremultiplied colour of faint light is noisy, which nearly doubles the file's size.
        return 16 if delivery.quality == "best" or delivery.transparent else 8

    def arguments(self) -> list[str]:
        # Alpha is stored losslessly, and at 16 bits it takes most of the file.
        with_alpha = f"4444 -alpha_bits {16 if self.delivery.quality == 'best' else 8}"
        pixel_format, profile = ("yuva444p10le", with_alpha) if self.delivery.transparent else ("yuv422p10le", "hq")
        filters = f"{TO_BT709_LEFT_CHROMA},format={pixel_format},{BT709_TAGS}"
        # A fixed quantiser avoids the encoder's slow search for a bit rate.
        video = f"-vf {filters} -c:v prores_ks -profile:v {profile} -vendor apl0 -qscale:v 2 -f mov"
        return [*self.sound_arguments("pcm_s16le"), *video.split()]


def fill_transparent_pixels(frame: Pixels) -> Pixels:
    """Gives each fully transparent pixel the colour of the most opaque pixel in its block.

    If they stayed black, the edges of shapes and the dithered specks of a faint glow would cost most of the video's
    bytes. Other formats keep the black, since the blocks would show in any program that reads alpha as premultiplied.
    """
    color_bits = 0x00FFFFFF
    packed = frame.view("<u4")[..., 0]  # alpha is the highest byte, so the greatest value is the most opaque pixel
    height, width = packed.shape
    columns = np.maximum.reduceat(packed, np.arange(0, width, CODEC_BLOCK), axis=1)
    blocks = np.maximum.reduceat(columns, np.arange(0, height, CODEC_BLOCK), axis=0) & color_bits
    colors = blocks.repeat(CODEC_BLOCK, axis=1).repeat(CODEC_BLOCK, axis=0)[:height, :width]
    return np.where(packed <= color_bits, colors, packed).view(np.uint8).reshape(frame.shape)


def _check_sides(delivery: Delivery, codec: str, minimum: int) -> None:
    if all(side % 2 == 0 and side >= minimum for side in delivery.size):
        return
    smaller = Size(*(max(minimum, side - side % 2) for side in delivery.size))
    larger = Size(*(max(minimum, side + side % 2) for side in delivery.size))
    nearest = " or ".join(sorted({str(smaller), str(larger)}))
    needs = "even sides" if min(delivery.size) >= minimum else f"even sides of at least {minimum}"
    raise InputError(f"{codec} needs {needs}, not size {delivery.size}. Use {nearest}")
