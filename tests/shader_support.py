"""Helpers for the tests of users' shaders. They write files to the working folder, which is temporary."""

import json
from pathlib import Path

import numpy as np
from lightrender import build_scene
from PIL import Image
from support import most_difference

SIZE = (64, 36)
LEVELS = 2  # the largest difference allowed from a browser's picture


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode())
    return name


def image(body, before=""):
    return f"{before}\nvoid mainImage(out vec4 O, in vec2 P) {{\n{body}\n}}\n"


SHOW = image("O = texture(iChannel0, P / iResolution.xy);")


def export(*passes):
    return write("a.json", json.dumps({"renderpass": [{"type": "image", "name": "Image"} | one for one in passes]}))


def shader(source, **settings):
    return build_scene("shader", source=source, **{"size": SIZE, "quality": "draft"} | settings)


def photo(name="photo.png", size=SIZE, turn=0):
    """Saves an opaque, asymmetric picture and returns its pixels. `turn` rotates its colour channels."""
    y, x = np.mgrid[: size[1], : size[0]]
    planes = [255 * x // size[0], 255 * y // size[1], 60 + 120 * ((x // 4 + y // 4) % 2)]
    pixels = np.roll(np.dstack(planes), turn, axis=2).astype(np.uint8)
    Image.fromarray(pixels).save(name)
    return pixels


def refusal(cli, *arguments):
    ran = cli("shader", *arguments, "--size", "8x8", "-o", "out.png")
    assert ran.status == 2
    assert not Path("out.png").exists()
    return ran.err


def assert_same(pixels, reference):
    assert np.ptp(reference[..., :3], axis=(0, 1)).max() > 30, "a flat picture would prove little"
    assert most_difference(pixels, reference[..., : pixels.shape[2]]) <= LEVELS
