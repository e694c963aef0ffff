"""Generates the screen recording for the preset `relay/recording`, in which a fictional app publishes a site.

Run `python tools/demo_recording.py`.
"""

from functools import cache
from pathlib import Path

import numpy as np
from lightrender.arrays import smoothstep
from lightrender.media.ffmpeg import Ffmpeg, url_of
from PIL import Image, ImageColor, ImageDraw, ImageFont

ROOT = Path(__file__).parent.parent
OUT = ROOT / "presets/relay/recording.mp4"
WIDTH, HEIGHT, FPS, SECONDS = 560, 1120, 30, 5
SUPERSAMPLE = 3
PAPER, PANEL, LINE, INK, MUTED = "#f5f6fb", "#ffffff", "#e3e6f0", "#141827", "#737a94"
BRAND, GREEN = "#5b6cff", "#12b373"
STEPS = (("Install", "4 s"), ("Build", "11 s"), ("Run 214 tests", "9 s"), ("Send to 32 regions", "2 s"))
PRESSED_AT, STEP_SECONDS = 0.5, 0.5
LIVE_AT = PRESSED_AT + len(STEPS) * STEP_SECONDS
RESET_AT, RESET_SECONDS = 4.6, 0.2


@cache
def font(size: int, weight: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(ROOT / f"render/media/fonts/Geist-{weight}.ttf", size * SUPERSAMPLE)


def mix(first: str, second: str, fraction: float) -> str:
    start, end = np.array(ImageColor.getrgb(first)), np.array(ImageColor.getrgb(second))
    red, green, blue = np.rint(start + (end - start) * fraction).astype(int)
    return f"#{red:02x}{green:02x}{blue:02x}"


class Screen:
    """A supersampled drawing surface. All lengths are in the recording's pixels."""

    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH * SUPERSAMPLE, HEIGHT * SUPERSAMPLE), PAPER)
        self._pen = ImageDraw.Draw(self.image)

    def box(self, left: float, top: float, width: float, height: float, radius: float, color: str) -> None:
        corners = np.rint(np.array([left, top, left + width, top + height]) * SUPERSAMPLE)
        self._pen.rounded_rectangle(corners.tolist(), radius * SUPERSAMPLE, color)

    def disc(self, x: float, y: float, radius: float, color: str) -> None:
        self._pen.circle((x * SUPERSAMPLE, y * SUPERSAMPLE), radius * SUPERSAMPLE, color)

    def stroke(self, points: np.ndarray, width: float, color: str) -> None:
        """Draws a polyline with round ends and joints."""
        self._pen.line((points * SUPERSAMPLE).ravel().tolist(), color, round(width * SUPERSAMPLE))
        for x, y in points:
            self.disc(x, y, width / 2, color)

    def text(
        self, x: float, y: float, words: str, size: int, color: str, weight: str = "Medium", at: str = "lm"
    ) -> None:
        self._pen.text((x * SUPERSAMPLE, y * SUPERSAMPLE), words, color, font(size, weight), at)


def draw_ring(screen: Screen, done: float, live: float) -> None:
    centre = np.array([WIDTH / 2, 370])
    color = mix(BRAND, GREEN, live)
    for fraction, ink in ((1, LINE), (done, color)):
        angles = np.linspace(0, 2 * np.pi * fraction, 180)
        screen.stroke(centre + 112 * np.column_stack([np.sin(angles), -np.cos(angles)]), 20, ink)
    if live < 0.5:
        screen.text(*centre, f"{done:.0%}", 56, mix(INK, PANEL, 2 * live), "Bold", "mm")
    else:
        screen.text(*centre, "Live", 60, mix(PANEL, GREEN, 2 * live - 1), "Bold", "mm")


def draw_steps(screen: Screen, time: float) -> None:
    screen.box(32, 572, WIDTH - 64, 352, 28, PANEL)
    for index, (name, took) in enumerate(STEPS):
        y = 616 + 88 * index
        ticked = float(smoothstep((time - PRESSED_AT - (index + 1) * STEP_SECONDS) / 0.2 + 1))
        if index > 0:
            screen.box(116, y - 45, WIDTH - 176, 2, 0, LINE)
        screen.disc(80, y, 19, mix(LINE, GREEN, ticked))
        screen.stroke(np.array([(72, y), (78, y + 6), (89, y - 6)]), 4, PANEL)
        screen.text(116, y, name, 26, mix(MUTED, INK, ticked))
        screen.text(WIDTH - 60, y, took, 24, mix(PANEL, MUTED, ticked), at="rm")


def screen_at(time: float) -> Image.Image:
    done = float(smoothstep((time - PRESSED_AT) / (LIVE_AT - PRESSED_AT)))
    live = float(smoothstep((time - LIVE_AT) / 0.4))
    screen = Screen()
    screen.text(40, 82, "Kestrel", 26, BRAND, "Bold")
    screen.text(40, 136, "New release", 50, INK, "Bold")
    screen.box(32, 196, WIDTH - 64, 348, 28, PANEL)
    draw_ring(screen, done, live)
    draw_steps(screen, time)

    busy = float(smoothstep((time - PRESSED_AT) / 0.2 + 1))
    button = mix(mix(BRAND, "#a9b2ff", busy), INK, live)
    screen.box(32, 956, WIDTH - 64, 88, 28, button)
    label = "Publish" if time < PRESSED_AT else "Publishing" if live < 0.5 else "Open the site"
    screen.text(WIDTH / 2, 1000, label, 28, PANEL, "Bold", "mm")
    screen.box(WIDTH / 2 - 90, 1088, 180, 8, 4, INK)
    return screen.image.reduce(SUPERSAMPLE)


def frame_at(time: float) -> bytes:
    """The recording fades back to its first frame at the end, so that it loops."""
    screen = screen_at(time)
    if time > RESET_AT:
        screen = Image.blend(screen, screen_at(0), min((time - RESET_AT) / RESET_SECONDS, 1))
    return screen.tobytes()


if __name__ == "__main__":
    frames = f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {FPS} -i pipe:0"
    color = "-vf scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1"
    encoding = "-c:v libx264 -preset slow -crf 16 -pix_fmt yuv420p -fflags +bitexact -y"
    with Ffmpeg([*frames.split(), *color.split(), *encoding.split(), url_of(OUT)], feed=True) as ffmpeg:
        for index in range(SECONDS * FPS):
            ffmpeg.write(frame_at(index / FPS))
        ffmpeg.wait()
