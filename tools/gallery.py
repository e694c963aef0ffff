"""Renders the pictures in the README and the docs. `make gallery` renders all; `tools/gallery.py EFFECT...` renders some."""

import sys
from pathlib import Path
from typing import Any

from lightrender import Renderer, load_scene, render
from lightrender.jobs.sheet import captioned
from lightrender.scene.presets import builtin_presets
from PIL import Image

IMAGES = Path(__file__).parent.parent / "docs" / "images"
# By effect: the preset to show, the settings for its still, and the settings for its clip. The default is the first preset.
SHOWN: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "fade-motion": (
        "palettes",
        {"at": 1.2},
        {"size": "880x496", "palette": "afterglow, amber, ultramarine, split", "seconds": 8, "max_size": "2.3MB"},
    ),
    "raking-light": ("rosette", {"awake": 0.35}, {}),
    "relay": ("siri", {"at": 4.27}, {"card_width": 0.84, "card_height": 0.76}),
    "outline": ("logo", {}, {"seconds": 5, "fps": 20, "max_size": "400kB"}),
    "gradient": ("dusk", {"grain": 0}, {"seconds": 5, "fps": 15, "flow": 2, "grain": 0, "max_size": "400kB"}),
    "waveform": ("line", {}, {"seconds": 3, "fps": 20, "max_size": "400kB"}),
    "box-shadows": ("grid", {}, {"seconds": 3, "tap": [], "pointer": [], "fps": 20, "max_size": "700kB"}),
    "particles": ("image", {}, {"count": 6000, "seconds": 4.4, "fps": 20, "max_size": "1.4MB"}),
    "ray-trace": ("spheres", {"samples": 256}, {"samples": 32, "seconds": 6}),
    "film": ("teaser", {}, {"size": "560x316", "fps": 20, "loop": False, "max_size": "1.1MB"}),
    "shader": ("silk", {"at": 4.5}, {"seconds": 6, "speed": 2, "max_size": "1.4MB"}),
}
CLIP = {"size": "432x243", "fps": 25, "loop": True, "cursor": False, "max_size": "850kB"}
JPEG: dict[str, Any] = {"quality": 88, "subsampling": 0, "optimize": True}


def still(preset: str, **settings: Any) -> Image.Image:
    with Renderer(load_scene(preset, **settings)) as renderer:
        return Image.fromarray(renderer.frame())


def draw(effect: str) -> None:
    name, for_still, for_clip = SHOWN.get(effect, (None, {}, {}))
    presets = [one for one in builtin_presets() if one.startswith(f"{effect}/")]
    preset = f"{effect}/{name}" if name else presets[0]
    if effect != "film":  # a single still cannot represent a film
        still(preset, size="720p", supersample=2, cursor=False, **for_still).save(IMAGES / f"{effect}.jpg", **JPEG)
    render(load_scene(preset, **CLIP | for_clip), IMAGES / f"{effect}.webp")
    sizes = [load_scene(one).size for one in presets]
    stills = [
        still(one, size=size.scaled(234 / size.height), supersample=3) for one, size in zip(presets, sizes, strict=True)
    ]
    captioned(list(zip(presets, stills, strict=True))).convert("RGB").save(IMAGES / f"{effect}-presets.jpg", **JPEG)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    for effect in sys.argv[1:] or dict.fromkeys(name.partition("/")[0] for name in builtin_presets()):
        print(effect, flush=True)
        draw(effect)
