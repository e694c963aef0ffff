"""Tiny clips for tests. Each frame carries its own number, as eight black or white bars."""

import subprocess

import imageio_ffmpeg
import numpy as np
from lightrender.media.material import read_still_or_footage

SIZE = (64, 32)
H264 = "-c:v libx264 -preset veryfast -pix_fmt yuv420p"
VP9 = "-c:v libvpx-vp9 -deadline realtime -speed 8"


def ffmpeg(*arguments, feed=b""):
    """Text is split into words, and paths are not."""
    words = [word for argument in arguments for word in (argument.split() if isinstance(argument, str) else [argument])]
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *words]
    return subprocess.run(command, input=feed, stdout=subprocess.PIPE, check=True).stdout


def encode(path, frames, options=H264, rate=30):
    """`frames` is (count, height, width, 3 or 4)."""
    _, height, width, channels = np.shape(frames)
    raw = f"-f rawvideo -pix_fmt {'rgba' if channels == 4 else 'rgb24'} -s {width}x{height} -framerate {rate} -i -"
    ffmpeg(raw, options, path, feed=np.asarray(frames, np.uint8).tobytes())
    return path


def footage_of(path):
    footage = read_still_or_footage(path)
    assert footage.file.kind == "footage"
    return footage


def numbered(count, size=SIZE):
    width, height = size
    bits = np.arange(width) * 8 // width
    rows = (np.arange(count)[:, None] >> bits & 1).astype(np.uint8) * 255
    return np.broadcast_to(rows[:, None, :, None], (count, height, width, 3))


def number_of(pixels):
    height, width = pixels.shape[:2]
    return sum(1 << bit for bit in range(8) if pixels[height // 2, (2 * bit + 1) * width // 16, 1] > 127)
