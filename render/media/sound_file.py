"""Opening the sound of a user's file: whether it has any, where its time 0 is, and how it becomes stereo."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ..errors import InputError, RenderError
from ..scene.paths import file_version, readable
from .ffmpeg import Ffmpeg, input_of, known_speakers

# ffmpeg's names of speakers. The centre and surrounds are mixed in at half power, and the subwoofer is left out.
FRONT = {"FL": ("FL", "FLC", "DL", "BIL"), "FR": ("FR", "FRC", "DR", "BIR")}
SURROUND = {
    "FL": ("BL", "SL", "WL", "SDL", "SSL", "TFL", "TSL", "TBL", "BFL"),
    "FR": ("BR", "SR", "WR", "SDR", "SSR", "TFR", "TSR", "TBR", "BFR"),
}
CENTRE = ("FC",)
OTHER_CENTRES = ("BC", "TC", "TFC", "TBC", "BFC")
HALF_POWER = 0.5**0.5

PLAYLISTS = ("concat", "hls", "dash", "imf")
LEAST_SEEK = 10  # seconds; a shorter stretch is as quick to decode
COUNTING_RATE = 8000


@dataclass(frozen=True)
class SoundFile:
    path: Path
    channels: int
    layout: str  # as ffmpeg prints it: "5.1", "9 channels" or "2 channels (FL+FC)"
    has_picture: bool

    @property
    def has_usual_layout(self) -> bool:
        return self.channels == 1 or not re.search("channels|ambisonic", self.layout)

    def to_stereo(self) -> str:
        """An ffmpeg filter. It passes over the speakers that the file lacks."""
        if self.channels == 1 or "ambisonic" in self.layout:  # whose first channel hears all round
            return "pan=stereo|c0=c0|c1=c0"
        if self.layout.endswith("channels"):  # nothing says where they stand, so they take turns
            left, right = ("+".join(f"c{index}" for index in range(side, self.channels, 2)) for side in (0, 1))
            return f"pan=stereo|c0<{left}|c1<{right}"
        known = known_speakers()  # ffmpeg refuses any other name
        sides = []
        for side in ("FL", "FR"):
            groups = ((1, FRONT[side]), (HALF_POWER, CENTRE + SURROUND[side]), (0.5, OTHER_CENTRES))
            terms = [f"{gain}*{name}" for gain, names in groups for name in names if name in known]
            sides.append(f"{side}={'+'.join(terms)}")
        return "|".join(["pan=stereo", *sides])

    def decoding(self, start: int, filters: list[str]) -> list[object]:
        """ffmpeg's arguments, but for the output, that give its stereo from the second `start` on."""
        options: list[object] = []
        from .footage import Footage, is_footage  # slow to load, and a silent scene needs none

        if self.has_picture and is_footage(self.path):
            # Timestamps keep it in step with the picture, also across gaps.
            stamp = Footage(self.path).origin + start
            options = ["-copyts"]
            if start >= LEAST_SEEK:
                options += ["-noaccurate_seek", "-seek_timestamp", 1, "-ss", f"{stamp - 1:.6f}"]
            timing = [
                f"asetpts='round(PTS-({stamp})/TB)'",
                "atrim=start=0",
                "aresample=async=1:min_hard_comp=0.005:first_pts=0",
            ]
        else:
            # Seeking in a compressed sound file is not exact, so samples are counted.
            timing = ["asettb=1/sr", "asetpts=N", f"atrim=start={start}"]
        graph = ",".join([*timing, "aformat=sample_fmts=flt", self.to_stereo(), *filters])
        return [*options, *input_of(self.path), "-map", "0:a:0", "-af", graph]


def open_sound(path: Path) -> SoundFile:
    """Opening an unchanged file again costs nothing."""
    return _open(path.absolute(), file_version(readable(path)))


def check_sound(path: Path) -> None:
    """Raises `InputError` unless the file has sound that can be decoded."""
    open_sound(path)


def sound_seconds(path: Path) -> float:
    """When its sound ends. All of it is decoded, since the length in a header may be a guess."""
    arguments = open_sound(path).decoding(0, [f"aresample={COUNTING_RATE}"])
    count = 0
    with Ffmpeg([*arguments, "-ac", 1, "-f", "u8", "pipe:1"], drain=True) as ffmpeg:
        while samples := ffmpeg.read(1 << 16):
            count += len(samples)
        finish(ffmpeg, path)
    return count / COUNTING_RATE


def finish(ffmpeg: Ffmpeg, path: Path) -> None:
    try:
        ffmpeg.wait()
    except RenderError as error:
        raise InputError(f"{path}: its sound cannot be decoded ({error})") from error


@lru_cache(maxsize=256)
def _open(path: Path, _version: tuple[int, ...]) -> SoundFile:
    no_sound = InputError(f"{path}: has no sound that can be read. Give a WAV, MP3, FLAC or M4A file")
    first_frame = "-map 0:a:0 -af ashowinfo -frames:a 1 -f null -"
    with Ffmpeg([*input_of(path), *first_frame.split()], log="level+info") as ffmpeg:
        try:
            log = ffmpeg.wait()
        except RenderError as error:
            raise no_sound from error
    frame = re.search(r"^\[Parsed_ashowinfo_0 .* channels:(\d+) chlayout:(.*) rate:", log, re.MULTILINE)
    container = re.search(r"^\[info\] Input #0, (\w+)", log, re.MULTILINE)
    if not frame or not container or container[1] in PLAYLISTS:
        raise no_sound
    picture = re.search(r"^\[info\]   Stream #0:\S+ Video: (?!.*attached pic)", log, re.MULTILINE)
    return SoundFile(path, int(frame[1]), frame[2], has_picture=bool(picture))
