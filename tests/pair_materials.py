"""The same three pictures, and the same sound, in every kind of file that users can give."""

from functools import cache

import numpy as np
from clips import encode, ffmpeg
from PIL import Image

SIZE = WIDTH, HEIGHT = 64, 48
COLORS = ("#e4572e", "#17a2b8", "#ffc914", "#7451c4")


def svg_of(index):
    """A badge of four colours with a transparent border. Each index turns the colours one step further."""
    colors = np.roll(COLORS, index)
    # Each rectangle lies over the earlier ones, because shapes that only touch would leave an anti-aliased seam.
    shapes = ("M8 8h48v32H8z", "M32 8h24v32H32z", "M8 24h48v16H8z", "M8 24h24v16H8z")
    squares = "".join(f'<path d="{shape}" fill="{color}"/>' for shape, color in zip(shapes, colors, strict=True))
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{squares}</svg>'


def badge(index):
    """The picture of `svg_of`, as RGBA."""
    image = Image.new("RGBA", SIZE)
    for (x, y), color in zip(((8, 8), (32, 8), (32, 24), (8, 24)), np.roll(COLORS, index), strict=True):
        image.paste(str(color), (x, y, x + 24, y + 16))
    return image


def _still(suffix, **options):
    def write(folder):
        badge(0).convert("RGB" if suffix == "jpg" else "RGBA").save(folder / f"a.{suffix}", **options)
        return folder / f"a.{suffix}"

    return write


def _svg(folder):
    (folder / "a.svg").write_text(svg_of(0))
    return folder / "a.svg"


def _animation(suffix, **options):
    def write(folder):
        first, *rest = map(badge, range(3))
        first.save(folder / f"a.{suffix}", save_all=True, append_images=rest, duration=1000, **options)
        return folder / f"a.{suffix}"

    return write


def _video(suffix, options, frames=75):
    """Each picture lasts one second."""
    return lambda folder: encode(folder / f"a.{suffix}", [badge(index // 25) for index in range(frames)], options, 25)


def _sequence(folder):
    for index in range(6):  # the films of the pair tests have two frames a second
        badge(index // 2).save(folder / f"{index:04d}.png")
    return folder / "%04d.png"


AS_BT709 = "scale=out_color_matrix=bt709:out_range=tv,setparams=color_primaries=bt709:color_trc=bt709:colorspace=bt709"
X264 = f"-c:v libx264 -preset ultrafast -crf 5 -pix_fmt yuv420p -vf {AS_BT709}"
STILLS = {
    "png": _still("png"),
    "jpeg": _still("jpg", quality=98, subsampling=0),
    "svg": _svg,
}
FOOTAGE = {
    "gif": _animation("gif", disposal=2),
    "apng": _animation("png"),
    "animated webp": _animation("webp", lossless=True),
    "animated avif": _animation("avif", quality=100, subsampling="4:4:4"),
    "mp4": _video("mp4", X264),
    "one-frame mp4": _video("mp4", X264, frames=1),
    "mov": _video("mov", "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le"),
    "webm": _video("webm", "-c:v libvpx-vp9 -lossless 1 -pix_fmt yuva420p -colorspace smpte170m -color_range tv"),
    "mkv": _video("mkv", X264),
    "mts": _video("mts", f"{X264} -f mpegts"),
    # These two codecs are lossy. With only key frames, all the frames of one picture decode alike.
    "avi": _video("avi", "-c:v mpeg4 -q:v 1 -qmin 1 -g 1"),
    "flv": _video("flv", X264),
    "mpg": _video("mpg", "-c:v mpeg2video -q:v 1 -qmin 1 -g 1"),
    "frame sequence": _sequence,
}
MATERIALS = STILLS | FOOTAGE


def picture_index(material, own_time):
    """Which of the three pictures the material shows at a time."""
    return 0 if material in STILLS or material == "one-frame mp4" else min(int(own_time), 2)


# A rising tone, so that every moment of the sound is different.
SWEEP = "-f lavfi -i aevalsrc=0.4*sin(2*PI*(200+150*t)*t):s=48000:d=2"
SILENT_PICTURE = "-f lavfi -i color=s=64x48:r=10:d=2"
SOUNDS = {
    "wav": SWEEP,
    "flac": SWEEP,
    "mp3": f"{SWEEP} -b:a 192k",
    "m4a": f"{SWEEP} -b:a 192k",
    "ogg": f"{SWEEP} -c:a libvorbis -q:a 8",
    "webm": f"{SWEEP} -c:a libopus -b:a 160k",
    "mp4": f"{SWEEP} {SILENT_PICTURE} -b:a 192k {X264}",
    "mkv": f"{SWEEP} {SILENT_PICTURE} -c:a flac {X264}",
}


@cache
def material_file(root, name):
    (folder := root / name.replace(" ", "-")).mkdir()
    return MATERIALS[name](folder)


@cache
def sound_file(root, suffix):
    ffmpeg(SOUNDS[suffix], root / f"sound.{suffix}")
    return root / f"sound.{suffix}"
