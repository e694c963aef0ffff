"""The formats whose clips ffmpeg encodes: MP4, WebM and QuickTime."""

from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np

from ..arrays import CODEC_BLOCK, NV12, P010, YUVA420, Pixels
from ..errors import InputError, RenderError
from ..media.ffmpeg import pixel_formats_of
from ..processes.cores import usable_cores
from ..scene.delivery import Delivery
from ..scene.units import Size
from . import hardware
from .chunked import ChunkedVideo, chunk_lengths
from .encoder import Encoder, EncoderSettings, FfmpegEncoder, sound_arguments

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
    budget_arguments: str = ""  # replace `arguments` as a budget's first step

    @property
    def steps_before_crf(self) -> int:
        """The steps that a budget takes before it raises the rate factor: `budget_arguments`, and then the sharpness.

        Together they save over half of VP9's bytes, and band much less than a higher rate factor of the same size would.
        """
        return bool(self.budget_arguments) + self.sharpness


class Codec(NamedTuple):
    """How ffmpeg is told to encode one video codec in software."""

    arguments: str
    qualities: dict[str, QualityPreset]
    compressed_crf: int  # the highest rate factor that `max_size` may use
    max_crf: int
    integer_crf: bool = False
    compression_ratio: float = 16  # the usual size of a file at `standard` over its size at `compressed_crf`
    cores: int = 0  # about how many one encoder keeps busy, if a long clip is to be encoded in chunks
    alpha_arguments: str = ""  # replace `arguments` in a transparent clip, to preserve the dither in its alpha
    alpha_crf_offset: int = 0  # added to the rate factor of a transparent clip, for the same reason


# aq-mode 3 spends bits on dark flat areas, and the chroma offset spends them on colour. The dither must survive there.
# A change of colour is coded with intra blocks, and their usual dead zone would round the dither away.
X264_KEEP_DITHER = "aq-mode=3:chroma-qp-offset=-5:deadzone-intra=4"
# Light glows and fades more than it moves, so a shorter motion search saves a third of the time and adds no banding.
X264_SHORT_SEARCH = "me=dia:subme=1:partitions=i8x8,i4x4:b-adapt=0:b-pyramid=none:weightp=0"
X265 = "-c:v libx265 -tag:v hvc1 -x265-params log-level=error:aq-mode=3:no-sao=1"  # Apple plays only the hvc1 tag
# libvpx would encode each frame's colour and then its alpha. As two tracks, they are encoded side by side, and
# chunked.py then puts them together.
COLOUR_AND_ALPHA_TRACKS = "split[both],format=yuv420p;[both]shuffleplanes=3:1:2,format=yuv420p,lutyuv=y=val:u=128:v=128"
VP9_ONE_PASS = "-deadline good -lag-in-frames 0 -tune-content film"  # looking ahead would take 60 MB at 720p
MIN_VPX_THREADS, MAX_VPX_THREADS = 2, 16  # any number from 2 gives the same file, but a single thread does not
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
        cores=6,
        integer_crf=True,
    ),
    "vp9": Codec(
        "-c:v libvpx-vp9 -b:v 0 -row-mt 1",
        {
            "draft": QualityPreset(28, "-deadline realtime -cpu-used 8"),
            # Speed 5 gives a fifth fewer bytes, but is no faster, and may lose the dither for a frame as colours change.
            "standard": QualityPreset(
                6, f"{VP9_ONE_PASS} -cpu-used 4", sharpness=7, budget_arguments=f"{VP9_ONE_PASS} -cpu-used 5"
            ),
            "best": QualityPreset(5, "-deadline good -cpu-used 2 -tune-content film", sharpness=7),
        },
        compressed_crf=52,
        max_crf=63,
        compression_ratio=900,  # if every step saved 12%, as the first twenty do
        cores=2,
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


def _requested_crf(codec: Codec, delivery: Delivery) -> float:
    if delivery.crf is not None:
        return max(round(delivery.crf), 1) if codec.integer_crf else delivery.crf  # to SVT-AV1, 0 means "the default"
    return codec.qualities[delivery.quality].crf + (codec.alpha_crf_offset if delivery.transparent else 0)


def _steps_to_compressed(codec: Codec, delivery: Delivery) -> float:
    """The number of steps that a budget may take. Each of the later ones raises the rate factor by 1."""
    return codec.qualities[delivery.quality].steps_before_crf + max(
        0, codec.compressed_crf - _requested_crf(codec, delivery)
    )


def video_filters(pixel_format: str, settings: EncoderSettings) -> str:
    """The ffmpeg filters that convert frames to this 4:2:0 format, and tag their colours."""
    return f"{BT709_TAGS},format={pixel_format}" if settings.yuv else f"{TO_BT709},format={pixel_format},{BT709_TAGS}"


def has_hevc_alpha() -> bool:
    """Whether this machine can write transparent H.265."""
    return hardware.x265_stores_alpha() or hardware.find_videotoolbox_with_alpha(Size(256, 256)) is not None


class CompressedVideo(FfmpegEncoder):
    """A container that holds 4:2:0 video in one of `CODECS`, and compressed sound."""

    has_sound = True
    is_lossy = True
    codecs: ClassVar[tuple[str, ...]]  # the first is the default
    alpha_codecs: ClassVar[tuple[str, ...]] = ()
    container: ClassVar[str]
    sound_codec: ClassVar[str]

    @classmethod
    def codec_name(cls, delivery: Delivery) -> str:
        """The codec to use. `--codec` applies to all outputs, so a container that cannot hold it uses its own default."""
        return delivery.codec if delivery.codec and delivery.codec in cls.codecs else cls.codecs[0]

    @classmethod
    def open(cls, path: Path, settings: EncoderSettings) -> Encoder:
        delivery = settings.delivery
        if cls.cores_per_chunk(delivery) and (delivery.transparent or len(chunk_lengths(settings)) > 1):
            return ChunkedVideo(cls, path, settings)
        return cls(path, settings)

    @classmethod
    def cores_per_chunk(cls, delivery: Delivery) -> int:
        """0 for a codec that is not encoded in chunks."""
        return CODECS[cls.codec_name(delivery)].cores * (2 if delivery.transparent else 1)

    @classmethod
    def typical_compression_ratio(cls, delivery: Delivery) -> float:
        return CODECS[cls.codec_name(delivery)].compression_ratio

    @classmethod
    def is_slow(cls, delivery: Delivery) -> bool:
        return cls.codec_name(delivery) != "h264" and delivery.quality != "draft" and not cls.uses_hardware(delivery)

    @classmethod
    def compression_steps(cls, delivery: Delivery) -> int | None:
        codec = CODECS[cls.codec_name(delivery)]
        return max(1, round(_steps_to_compressed(codec, delivery))) if codec.integer_crf else None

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
        """16 for `best`, and otherwise 8. 16-bit frames are slower to draw, so other 10-bit video uses dithered frames."""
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
        return [*self._sound_arguments(self.settings.sound), *f"{video} {CENTRED_CHROMA_TAG} {self.container}".split()]

    def remux_arguments(self, sound: Path | None) -> list[str]:
        """ffmpeg's arguments that complete a file whose video is already encoded."""
        alpha = "-metadata:s:v alpha_mode=1" if self.delivery.transparent else ""
        return [*self._sound_arguments(sound), *f"-c:v copy {alpha} {self.container}".split()]

    def _sound_arguments(self, sound: Path | None) -> list[str]:
        kilobits = round(self.settings.by_compression(SOUND_KILOBITS, MIN_SOUND_KILOBITS))
        return sound_arguments(sound, f"{self.sound_codec} -b:a {kilobits}k")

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
            sharpness = min(max(0, preset.steps_before_crf - round(self._steps_taken(codec))), preset.sharpness)
            arguments += f" -sharpness {sharpness}"
            if sharpness < preset.sharpness:
                self.quality_label += f" at sharpness {sharpness}"
            elif self.settings.compression:
                self.quality_label += " with less detail"
        if self.codec_name(self.delivery) == "vp9":
            arguments += f" -threads {min(max(usable_cores(), MIN_VPX_THREADS), MAX_VPX_THREADS)}"
        if self.settings.chunks > 1:
            arguments += f" -g {self.frames}"  # the chunk's first frame is keyframe enough
        tuning = (self.settings.compression and preset.budget_arguments) or preset.arguments
        filters = video_filters(pixel_format, self.settings)
        if self.settings.chunks and self.delivery.transparent:
            filters += f",{COLOUR_AND_ALPHA_TRACKS}"
        return f"-filter_complex {filters} {arguments} {tuning} -crf {crf:g}"

    def _hardware_arguments(self, crf: float) -> str:
        codec, bits = self.codec_name(self.delivery), self.bits(self.delivery)
        encoder = hardware.find_hardware_encoder(codec, self.delivery.size, bits)
        video = encoder.arguments(
            codec, video_filters(hardware.PIXEL_FORMATS[bits], self.settings), crf, self._pixels_per_second
        )
        # Not every hardware encoder writes CENTRED_CHROMA_TAG, so it is put into the encoded stream afterwards.
        return f"{video} -bsf:v {hardware.FFMPEG_NAMES[codec]}_metadata=chroma_sample_loc_type=1"

    @property
    def _pixels_per_second(self) -> float:
        return float(self.delivery.size.width * self.delivery.size.height * self.delivery.fps)

    def _steps_taken(self, codec: Codec) -> float:
        return self.settings.compression * _steps_to_compressed(codec, self.delivery)

    def _crf(self, codec: Codec) -> float:
        steps = max(0, self._steps_taken(codec) - codec.qualities[self.delivery.quality].steps_before_crf)
        crf = _requested_crf(codec, self.delivery) + steps
        return round(crf, 0 if codec.integer_crf else 1)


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
        return [*sound_arguments(self.settings.sound, "pcm_s16le"), *video.split()]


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
