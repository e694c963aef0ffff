"""Render light effects to video, GIF and posters. A frame is a function of the scene and a time in seconds.

The "Terms" section of docs/architecture.md defines the words that the source uses, such as ghost, ground and mark.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, LightrenderError, RenderError

if TYPE_CHECKING:
    from .jobs.render import Result, render
    from .jobs.renderer import Renderer
    from .jobs.scenes import build_scene, load_scene
    from .jobs.timing import check_clip_timing, check_timing
    from .scene.scene import Scene

__all__ = [
    "InputError",
    "LightrenderError",
    "RenderError",
    "Renderer",
    "Result",
    "Scene",
    "build_scene",
    "check_clip_timing",
    "check_timing",
    "load_scene",
    "render",
]

# The module of each public name. They are imported on first use, so that `--help` does not wait for numpy and GL.
_MODULES = {
    "Renderer": ".jobs.renderer",
    "Result": ".jobs.render",
    "Scene": ".scene.scene",
    "build_scene": ".jobs.scenes",
    "check_clip_timing": ".jobs.timing",
    "check_timing": ".jobs.timing",
    "load_scene": ".jobs.scenes",
    "render": ".jobs.render",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("lightrender")
    if name in _MODULES:
        return getattr(import_module(_MODULES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
