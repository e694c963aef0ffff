"""`doctor --full`: every effect on this driver, beside the picture that we got, and how fast each stage is."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..arrays import Pixels
from ..effects import effect_names, params_class
from ..errors import RenderError
from ..gpu.devices import driver_advice
from ..scene.film import FILM
from ..scene.presets import builtin_presets
from ..scene.scene import Scene
from .doctor import Finding, tried
from .render import render
from .renderer import Renderer
from .scenes import build_scene, load_scene

REFERENCES = Path(__file__).with_name("references")  # written by tools/references.py
REFERENCE_SIZE = "192x108"
TIMED_CLIP: dict[str, Any] = {"size": "1280x720", "fps": 30, "seconds": 1, "loop": False}
# Drivers round differently, which moves single pixels. A wrong picture moves the mean of a whole patch.
PATCH_PIXELS = 6
MOST_LEVELS = 8


def trial_names() -> list[str]:
    return [*effect_names(), FILM]


def try_effects() -> Iterator[Finding]:
    for name in trial_names():
        yield tried(name, partial(_trial, name), driver_advice())


def trial_scene(name: str) -> Scene:
    """Its first built-in preset. An effect that has none gets its defaults, and a picture if it takes one."""
    presets = builtin_presets()
    if own := [preset for preset in presets if preset.startswith(f"{name}/")]:
        return load_scene(own[0])
    if "image" in params_class(name).model_fields:
        return build_scene(name, image=presets["relay/screenshot"].with_name("app.svg"))
    return build_scene(name)


def trial_picture(name: str) -> Pixels:
    with Renderer(trial_scene(name).replace(size=REFERENCE_SIZE, transparent=False)) as renderer:
        return renderer.frame()


def _trial(name: str) -> str:
    return f"{_likeness(name)}; {_speed(name)}"


def _likeness(name: str) -> str:
    picture = trial_picture(name)
    path = REFERENCES / f"{name}.png"
    if not path.exists():
        return "has no reference"
    with Image.open(path) as reference:
        levels = _worst_patch(picture - np.asarray(reference, float))
    if levels > MOST_LEVELS:
        raise RenderError(f"is {levels:.0f} levels from its reference, where {MOST_LEVELS} are allowed")
    return f"{levels:.1f} levels from its reference"


def _worst_patch(difference: np.ndarray[Any, Any]) -> float:
    rows, columns = (side // PATCH_PIXELS for side in difference.shape[:2])
    patches = difference.reshape(rows, PATCH_PIXELS, columns, PATCH_PIXELS, -1).mean(axis=(1, 3))
    return float(np.abs(patches).max())


def _speed(name: str) -> str:
    scene = trial_scene(name).replace(**TIMED_CLIP, transparent=False)
    with tempfile.TemporaryDirectory() as folder:
        result = render(scene, Path(folder, "trial.mp4"))
    rates = [f"{stage} {result.frames / seconds:.1f}" for stage, seconds in result.stage_seconds.items() if seconds]
    return f"frames a second: {', '.join(rates)}"
