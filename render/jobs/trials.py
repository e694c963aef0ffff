"""`doctor --full`: compares each effect on this driver with a reference picture, and measures the speed of each stage."""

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
from ..scene.fields import FILM
from ..scene.presets import builtin_presets
from ..scene.scene import Scene
from .doctor import Finding, run_check
from .render import render
from .renderer import Renderer
from .scenes import build_scene, load_scene

REFERENCES = Path(__file__).with_name("references")  # written by tools/references.py
REFERENCE_SIZE = "192x108"
TIMED_CLIP: dict[str, Any] = {"size": "1280x720", "fps": 30, "seconds": 1, "loop": False}
# Drivers round differently, which changes single pixels. Only a wrong picture changes the mean of a whole patch.
PATCH_PIXELS = 6
MAX_LEVELS = 8


def trial_names() -> list[str]:
    return [*effect_names(), FILM]


def try_effects() -> Iterator[Finding]:
    for name in trial_names():
        yield run_check(name, partial(_trial, name), driver_advice())


def trial_scenes(name: str) -> list[Scene]:
    """The first built-in preset of each of the effect's modes. An effect without presets is tried with its defaults."""
    presets = builtin_presets()
    by_mode: dict[str | None, Scene] = {}
    for scene in (load_scene(preset) for preset in presets if preset.startswith(f"{name}/")):
        by_mode.setdefault(getattr(scene.params, "mode", None), scene)
    if by_mode:
        return list(by_mode.values())
    if "image" in params_class(name).model_fields:
        return [build_scene(name, image=presets["relay/screenshot"].with_name("app.svg"))]
    return [build_scene(name)]


def trial_picture(name: str, device: str = "auto") -> Pixels:
    """The stills of the effect's trial scenes, one above another."""
    stills = []
    for scene in trial_scenes(name):
        with Renderer(scene.replace(size=REFERENCE_SIZE, transparent=False, device=device)) as renderer:
            stills.append(renderer.frame())
    return np.vstack(stills)


def _trial(name: str) -> str:
    return f"{_compare_with_reference(name)}; {_measure_speed(name)}"


def _compare_with_reference(name: str) -> str:
    picture = trial_picture(name)
    path = REFERENCES / f"{name}.png"
    if not path.exists():
        return "has no reference"
    with Image.open(path) as reference:
        levels = _largest_patch_difference(picture - np.asarray(reference, float))
    if levels > MAX_LEVELS:
        raise RenderError(f"is {levels:.0f} levels from its reference, where {MAX_LEVELS} are allowed")
    return f"{levels:.1f} levels from its reference"


def _largest_patch_difference(difference: np.ndarray[Any, Any]) -> float:
    rows, columns = (side // PATCH_PIXELS for side in difference.shape[:2])
    patches = difference.reshape(rows, PATCH_PIXELS, columns, PATCH_PIXELS, -1).mean(axis=(1, 3))
    return float(np.abs(patches).max())


def _measure_speed(name: str) -> str:
    scene = trial_scenes(name)[0].replace(**TIMED_CLIP, transparent=False)
    with tempfile.TemporaryDirectory() as folder:
        result = render(scene, Path(folder, "trial.mp4"))
    rates = [f"{stage} {result.frames / seconds:.1f}" for stage, seconds in result.stage_seconds.items() if seconds]
    return f"frames a second: {', '.join(rates)}"
