"""MP4, WebM and QuickTime."""

import math
from typing import ClassVar, NamedTuple

from ..errors import InputError, RenderError
from ..media.ffmpeg import pixel_formats_of, url_of
from ..scene.delivery import Delivery
from ..scene.units import Size
from . import hardware
from .encoder import Pixels
from .piped import Piped
from .unseen import with_unseen_colored

# Untagged video is shown as BT.601, up to 26 levels off. The tags stick only when set by a filter.
TAGS = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"
# A plain mean of 2 x 2 pixels is the quickest way to chroma, and needs no `accurate_rnd` to be exact.
TO_BT709 = "scale=out_color_matrix=bt709:out_range=tv:flags=area,format={}," + TAGS


class Level(NamedTuple):
    crf: float
    effort: str  # more arguments


class Codec(NamedTuple):
    arguments: str
    qualities: dict[str, Level]
    squeezed_crf: int
    most_crf: int
    ten_bits_at_best: bool = False
    whole_crf: bool = False
    for_alpha: str = ""  # in place of `arguments`, to keep the dither of a transparent clip
    finer_for_alpha: int = 0  # taken off the rate factor, to the same end
    hurried: str = ""  # in place of the standard effort, where a budget has room for a larger file


# aq-mode 3 spends bits on dark flat areas, and the chroma offset on their colour: that is where the dither must survive.
KEEP_DITHER = "aq-mode=3:chroma-qp-offset=-5"
# Light glows and fades more than it moves. A shorter search for motion saves a third of the time, and bands no more.
SHORT_SEARCH = "me=dia:subme=1:partitions=i8x8,i4x4:b-adapt=0:b-pyramid=none:weightp=0"
X265 = "-c:v libx265 -tag:v hvc1 -x265-params log-level=error:aq-mode=3:no-sao=1"  # Apple plays only the hvc1 tag
VP9 = "-c:v libvpx-vp9 -b:v 0 -row-mt 1"
CODECS = {
    "h264": Codec(
        "-c:v libx264",
        {
            "draft": Level(18, "-preset veryfast"),
            "standard": Level(14, f"-preset veryfast -x264-params {KEEP_DITHER}:{SHORT_SEARCH}"),
            "best": Level(11, f"-preset slow -x264-params {KEEP_DITHER}"),
        },
        squeezed_crf=34,
        most_crf=51,
    ),
    "h265": Codec(
        X265,
        {
            "draft": Level(22, "-preset ultrafast"),
            "standard": Level(14, "-preset veryfast"),
            "best": Level(12, "-preset medium"),
        },
        squeezed_crf=36,
        most_crf=51,
        ten_bits_at_best=True,
        for_alpha=f"{X265}:rd=3:psy-rd=4:no-strong-intra-smoothing=1",  # psy-rd keeps noise, but only from rd 3 up
        finer_for_alpha=5,
    ),
    "av1": Codec(
        "-c:v libsvtav1",
        {"draft": Level(30, "-preset 11"), "standard": Level(12, "-preset 9"), "best": Level(12, "-preset 6")},
        squeezed_crf=55,
        most_crf=63,
        ten_bits_at_best=True,
        whole_crf=True,
    ),
    "vp9": Codec(
        VP9,
        {
            "draft": Level(28, "-deadline realtime -cpu-used 8"),
            "standard": Level(10, "-deadline good -cpu-used 5"),
            "best": Level(6, "-deadline good -cpu-used 2"),
        },
        squeezed_crf=52,
        for_alpha=f"{VP9} -tune-content film -sharpness 7",  # the least smoothing that it offers
        # Looking ahead gains this mode nothing, and takes 60 MB at 720p.
        # A change of colour wipes out the dither. aq-mode 3 refreshes blocks in turn, which brings it back.
        hurried="-deadline realtime -cpu-used 8 -sharpness 7 -lag-in-frames 0 -aq-mode 3",
        most_crf=63,
        whole_crf=True,
    ),
}
# For the builds of ffmpeg that lack SVT-AV1, such as the bundled ones of Windows and Intel Macs. It is slower.
AV1_BY_LIBAOM = CODECS["av1"]._replace(
    arguments="-c:v libaom-av1 -b:v 0 -row-mt 1",
    qualities={
        "draft": Level(30, "-cpu-used 8"),
        "standard": Level(12, "-cpu-used 6"),
        "best": Level(12, "-cpu-used 4"),
    },
)
# A hurried try's rate factor. At the finest, dark gradients hardly band. At the coarsest, a web hero fits in 2 MB.
FINEST_HURRIED_CRF = 7
COARSEST_HURRIED_CRF = 15
HURRIED_CRF_AT_A_BIT_A_PIXEL = 5


def _codec_here(name: str) -> Codec:
    if name == "av1" and not pixel_formats_of("libsvtav1"):
        return AV1_BY_LIBAOM
    return CODECS[name]


def has_hevc_alpha() -> bool:
    """Whether this machine can write transparent H.265."""
    return hardware.x265_stores_alpha() or hardware.find_videotoolbox_with_alpha(Size(256, 256)) is not None


class Compressed(Piped):
    has_sound = True
    squeezes = True
    usual_shrinking = 16
    codecs: ClassVar[tuple[str, ...]]  # the first is the default
    alpha_codecs: ClassVar[tuple[str, ...]] = ()
    container: ClassVar[str]
    sound_codec: ClassVar[str]

    @classmethod
    def codec_name(cls, delivery: Delivery) -> str:
        """One `--codec` serves all outputs, so a container that cannot hold it keeps its own."""
        return delivery.codec if delivery.codec and delivery.codec in cls.codecs else cls.codecs[0]

    @classmethod
    def is_on_hardware(cls, delivery: Delivery) -> bool:
        can_be = cls.codec_name(delivery) in hardware.FFMPEG_NAMES and not delivery.transparent
        return can_be and delivery.encoder == "hardware"

    @classmethod
    def check(cls, delivery: Delivery) -> None:
        name = cls.codec_name(delivery)
        if (delivery.crf or 0) > CODECS[name].most_crf:
            raise InputError(f"crf must be from 0 to {CODECS[name].most_crf} for {name}, not {delivery.crf:g}")
        if delivery.transparent and name not in cls.alpha_codecs:
            raise InputError(f"{name} cannot be transparent; vp9 can, and h265 in a .mov")
        if name != "vp9":
            _check_sides(delivery, name, least=2 if name == "h264" else 16)

    @classmethod
    def caveats(cls, delivery: Delivery) -> list[str]:
        if cls.is_on_hardware(delivery):
            return []
        if delivery.encoder == "hardware":
            return [f"{cls.codec_name(delivery)} is encoded in software. Hardware takes only opaque h264 and h265"]
        if cls.codec_name(delivery) == "h264" and delivery.crf is not None and round(delivery.crf, 1) < 1:
            return [
                "a crf under 1 makes lossless H.264, of the profile High 4:4:4 Predictive, which most players refuse. "
                "Give --crf 1 for a file that plays everywhere"
            ]
        return []

    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        return 16 if delivery.quality == "best" and CODECS[cls.codec_name(delivery)].ten_bits_at_best else 8

    @classmethod
    def takes_nv12(cls, delivery: Delivery) -> bool:
        has_even_sides = all(side % 2 == 0 for side in delivery.size)
        return has_even_sides and cls.bits(delivery) == 8 and not delivery.transparent

    @classmethod
    def can_hurry(cls, delivery: Delivery) -> bool:
        is_usual = delivery.quality == "standard" and delivery.crf is None and not delivery.transparent
        return is_usual and bool(CODECS[cls.codec_name(delivery)].hurried)

    def arguments(self) -> list[str]:
        codec = _codec_here(self.codec_name(self.delivery))
        crf = self._crf(codec)
        self.setting = f"CRF {crf:g}"
        video = self._on_hardware(crf) if self.is_on_hardware(self.delivery) else self._in_software(codec, crf)
        kilobits = round(self.clip.squeezed(160, 48))
        return [*self.sound(f"{self.sound_codec} -b:a {kilobits}k"), *video.split(), *self.container.split()]

    def other_outputs(self) -> list[str]:
        """Only what 4:2:0 video keeps of the frames, which is small enough to need no compressing."""
        if not self.clip.spool:
            return []
        return ["-map", "[spool]", "-c:v", "rawvideo", "-f", "nut", url_of(self.clip.spool)]

    def write(self, frame: Pixels) -> None:
        super().write(with_unseen_colored(frame) if self.delivery.transparent else frame)

    def _in_software(self, codec: Codec, crf: float) -> str:
        effort = self._level(codec).effort
        layout = "yuva420p" if self.delivery.transparent else "yuv420p"
        if self.bits(self.delivery) == 16:
            layout += "10le"
        # A pale light's dither is all in its alpha, where the usual settings smooth it away.
        has_dither = self.delivery.quality != "draft" and not self.clip.squeeze
        arguments = codec.for_alpha if self.delivery.transparent and has_dither else codec.arguments
        return f"-filter_complex {self._filters_to(layout)} {arguments} {effort} -crf {crf:g}"

    def _on_hardware(self, crf: float) -> str:
        codec, bits = self.codec_name(self.delivery), self.bits(self.delivery)
        encoder = hardware.find_hardware_encoder(codec, self.delivery.size, bits)
        return encoder.arguments(codec, self._filters_to(hardware.PIXEL_FORMATS[bits]), crf, self._pixels_per_second)

    @property
    def _pixels_per_second(self) -> float:
        return float(self.delivery.size.width * self.delivery.size.height * self.delivery.fps)

    def _filters_to(self, layout: str) -> str:
        """With a spool, the converted frames fork: `other_outputs` takes [spool], and the encoder the unnamed branch."""
        filters = f"{TAGS},format={layout}" if self.clip.nv12 else TO_BT709.format(layout)
        return f"{filters},split[spool]" if self.clip.spool else filters

    def _level(self, codec: Codec) -> Level:
        if self.clip.hurried and self.delivery.max_size:
            return Level(_hurried_crf(self.delivery, self.delivery.max_size), codec.hurried)
        return codec.qualities[self.delivery.quality]

    def _crf(self, codec: Codec) -> float:
        asked = self.delivery.crf
        if asked is None:
            asked = self._level(codec).crf
            if self.delivery.transparent:
                asked -= codec.finer_for_alpha
        crf = self.clip.squeezed(asked, max(asked, codec.squeezed_crf))
        if codec.whole_crf:
            return max(round(crf), 1)  # SVT-AV1 takes 0 for none given
        return round(crf, 1)


class Mp4(Compressed):
    codecs = ("h264", "h265", "av1")
    container = "-movflags +faststart -f mp4"
    sound_codec = "aac"


class Webm(Compressed):
    codecs = ("vp9", "av1")
    alpha_codecs = ("vp9",)
    container = "-cues_to_front 1 -f webm"
    sound_codec = "libopus"


class HevcMov(Compressed):
    """With alpha, this is the transparent video that Apple's players take."""

    codecs = ("h265",)
    alpha_codecs = ("h265",)
    container = "-movflags +faststart -f mov"
    sound_codec = "aac"

    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        return 8 if delivery.transparent else super().bits(delivery)  # Apple's profile for alpha has 8 bits

    def _in_software(self, codec: Codec, crf: float) -> str:
        if not self.delivery.transparent or hardware.x265_stores_alpha():
            return super()._in_software(codec, crf)
        if encoder := hardware.find_videotoolbox_with_alpha(self.delivery.size):
            return encoder.arguments("h265", hardware.VIDEOTOOLBOX_ALPHA_FILTERS, crf, self._pixels_per_second)
        raise RenderError(
            "this ffmpeg's x265 cannot store alpha. Use a .webm or .webp for browsers, or ProRes (a .mov without "
            "--codec) for editing. For transparent H.265, set IMAGEIO_FFMPEG_EXE to an ffmpeg whose x265 supports alpha"
        )


class ProRes(Piped):
    """4444 with alpha, and otherwise 422 HQ."""

    has_sound = True

    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        # At 8 bits the straight colour of faint light is noisy, which nearly doubles the file.
        return 16 if delivery.quality == "best" or delivery.transparent else 8

    def arguments(self) -> list[str]:
        # Alpha is stored without loss, and at 16 bits it is most of the file.
        with_alpha = f"4444 -alpha_bits {16 if self.delivery.quality == 'best' else 8}"
        layout, profile = ("yuva444p10le", with_alpha) if self.delivery.transparent else ("yuv422p10le", "hq")
        # A fixed quantiser spares the encoder's slow search for a bit rate.
        video = f"-vf {TO_BT709.format(layout)} -c:v prores_ks -profile:v {profile} -vendor apl0 -qscale:v 2 -f mov"
        return [*self.sound("pcm_s16le"), *video.split()]


def _hurried_crf(delivery: Delivery, budget: int) -> float:
    """Finer as the budget grows. The square root leaves some of the room to pictures that are busier than usual."""
    pixels = delivery.size.width * delivery.size.height * delivery.clock.frames
    bits_a_pixel = 8 * budget / pixels
    crf = HURRIED_CRF_AT_A_BIT_A_PIXEL / math.sqrt(bits_a_pixel)
    return min(max(crf, FINEST_HURRIED_CRF), COARSEST_HURRIED_CRF)


def _check_sides(delivery: Delivery, codec: str, least: int) -> None:
    if all(side % 2 == 0 and side >= least for side in delivery.size):
        return
    smaller = Size(*(max(least, side - side % 2) for side in delivery.size))
    larger = Size(*(max(least, side + side % 2) for side in delivery.size))
    nearest = " or ".join(sorted({str(smaller), str(larger)}))
    needs = "even sides" if min(delivery.size) >= least else f"even sides of at least {least}"
    raise InputError(f"{codec} needs {needs}, not size {delivery.size}. Use {nearest}")
