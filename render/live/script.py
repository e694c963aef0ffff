"""Writes the `.js` output: the player and one recorded scene, as a single classic script."""

import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ..compose.traits import effect_reads_sound, values_follow_sound
from ..compose.validation import errors_named
from ..effects import effect_class
from ..effects.kit.capabilities import HasSoundtrack
from ..errors import InputError, notice
from ..gpu.context import Gpu
from ..media.identify import identify
from ..scene.layer import Layer
from ..scene.scene import Scene
from .assets import Assets
from .recording import record

PLAYER = Path(__file__).with_name("player")
PLAYER_FILES = ("tracks.js", "device.js", "visitor.js", "input.js", "runner.js", "element.js", "main.js")
# Imports, exports and whole-line comments, which the bundle does not need.
MODULE_SYNTAX = re.compile(r"^import [^;]*;$|^export |^ */\*\*.*?\*/$|^ *//[^\n]*$|^ +", re.MULTILINE | re.DOTALL)

# The scene is recorded at these fractions of its size. The player draws the smallest one that covers the element.
SCALES = (1, 0.7, 0.5, 0.35, 0.25)
MIN_LONG_SIDE, MAX_SIDE = 240, 4096


def check_live(scene: Scene) -> None:
    """Raises `InputError` if the scene cannot run live."""
    if max(scene.size) * scene.supersample > MAX_SIDE:
        raise InputError(f"size {scene.size} is past the limit for a live scene, {MAX_SIDE} samples a side")
    layers = list(scene.tree().walk())
    has_sound = any(map(_has_sound, layers))
    for layer in layers:
        with errors_named(layer):
            if obstacle := _obstacle(layer, has_sound):
                raise InputError(f"{obstacle} cannot run live. Export the scene as a video, such as .mp4 or .webm")


def _obstacle(layer: Layer, scene_has_sound: bool) -> str | None:
    if layer.is_shot:
        return "a shot"
    if values_follow_sound(layer) or (scene_has_sound and effect_reads_sound(layer)):
        return "a value or effect that follows the sound"
    if layer.settings.dots:
        return "dots"
    if layer.effect and (obstacle := effect_class(layer.effect).live_obstacle(layer)):
        return obstacle
    played = layer.params.played_paths
    return next(
        (f"{kind} ({path.name})" for path in played if (kind := identify(path).kind) in ("footage", "sound")), None
    )


def _has_sound(layer: Layer) -> bool:
    kind = effect_class(layer.effect) if layer.effect else None
    return bool(layer.settings.sound or (kind and issubclass(kind, HasSoundtrack) and kind.makes_soundtrack(layer)))


def write_script(path: Path, name: str, scene: Scene) -> None:
    """Writes the scene as a .js file. `name` is the value of the element's `scene` attribute."""
    if any(map(_has_sound, scene.tree().walk())):
        notice("a live scene has no sound")
    data = json.dumps(_scene_data(scene), separators=(",", ":"), allow_nan=False)
    # Escaping "<" keeps the script intact if somebody pastes it into a page.
    call = f"register({json.dumps(name)},{data});".replace("<", "\\u003c")
    path.write_text(f'(()=>{{"use strict";\n{player_source()}\n{call}\n}})();\n', encoding="utf-8", newline="\n")


@cache
def player_source() -> str:
    text = "".join((PLAYER / name).read_text(encoding="utf-8") for name in PLAYER_FILES)
    return re.sub(r"\n+", "\n", MODULE_SYNTAX.sub("", text)).strip()


def _scene_data(scene: Scene) -> dict[str, Any]:
    sizes = [scene.size.scaled(scale) for scale in SCALES if scale == 1 or scale * max(scene.size) >= MIN_LONG_SIDE]
    still = scene.replace(reduced_motion=True, ghost=False, cursor=False, loop=False, seconds=scene.seconds)
    gpu = Gpu(scene.device)
    try:
        assets = Assets(gpu.context)
        # A display shows every frame that it can, so motion blur would only cost time.
        moving, reduced = (
            [record(tree, replace(frame, size=size, motion_blur=1), gpu, assets) for size in sizes]
            for tree, frame in ((scene.tree(), scene.frame), (still.tree(), still.frame))
        )
    finally:
        gpu.close()
    names = sorted({name for recording in (*moving, *reduced) for name in recording["images"]})
    return {
        "size": scene.size,
        "start": scene.start,
        "speed": scene.speed,
        "moving": moving,
        "reduced": reduced,
        "commands": assets.commands.items,
        "inputs": assets.inputs.items,
        "shaders": assets.shaders.items,
        "images": {name: assets.encoded_image(name.split()[1]) for name in names},
    }
