"""Animated WebP and APNG. Both loop for ever."""

from typing import ClassVar

from .piped import Piped

AS_SRGB = "setparams=color_primaries=bt709:color_trc=iec61966-2-1"


class Webp(Piped):
    squeezes = True
    QUALITY: ClassVar = {"draft": 80, "standard": 92, "best": 100}

    def arguments(self) -> list[str]:
        quality = self.clip.squeezed(self.QUALITY[self.scene.quality], 25)
        self.setting = f"quality {quality:.0f}"
        # As BGRA, so that libwebp makes the YUV that browsers expect of it.
        picture = f"-pix_fmt bgra -c:v libwebp_anim -quality {quality:.1f}"
        # Times are whole milliseconds. ffmpeg would round them down, and shorten the loop.
        return f"-vf settb=1/1000 -enc_time_base 1/1000 -fps_mode passthrough {picture} -loop 0 -f webp".split()


class Apng(Piped):
    def arguments(self) -> list[str]:
        layout = "rgba" if self.scene.transparent else "rgb24"
        return f"-vf format={layout},{AS_SRGB} -c:v apng -pred sub -compression_level 4 -plays 0 -f apng".split()
