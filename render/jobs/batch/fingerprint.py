"""A job's fingerprint: one hash of everything that its files depend on. A job with an unchanged fingerprint is skipped.

Nothing else goes into the hash. In particular, the checkout can move without causing a redraw.
"""

import errno
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from importlib import metadata, resources
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ...effects import effect_names
from ...gpu.context import Gpu
from ...gpu.source import shader_folder
from ...scene.fields import FILM
from ...scene.scene import Scene
from .plan import Job

# The content of presets, variables and timelines is already in the scene. The outputs are hashed as they were planned, and the
# device by its renderer's name.
KEYS_NOT_HASHED = {"preset_file", "timeline", "included", "vars", "outputs", "device"}
# The parts of the package that draw or encode, and the timing checks, whose verdict is cached with the job.
DRAWING_CODE = (
    *("arrays.py", "scene", "media", "gpu", "effects", "compose", "export", "live"),
    *("jobs/render.py", "jobs/renderer.py", "jobs/scenes.py", "jobs/outputs.py", "jobs/sheet.py", "jobs/chunks.py"),
    "jobs/timing",
)


class Fingerprints:
    """Computes fingerprints, and reads each input file only once however many jobs share it."""

    def __init__(self) -> None:
        self._file_digest = cache(file_digest)

    def of(self, job: Job, renderer: str) -> str:
        scene = job.scene
        digests = {path: self._file_digest(path) for path in job.inputs.drawn}

        def as_json(value: object) -> Any:
            if isinstance(value, Path):  # a folder, or a hidden layer's file, counts by its name alone
                return [value.name, digests.get(value)]
            if isinstance(value, BaseModel):
                return dict(value)
            return sorted(value) if isinstance(value, set | frozenset) else repr(value)

        facts = [
            {name: value for name, value in scene if name not in KEYS_NOT_HASHED},
            job.inputs.drawn,
            [output.path.as_posix() for output in job.outputs],
            job.timed_seconds,
            scene.delivery.paper,
            code_digest(drawn_by(scene)),
            renderer,
        ]
        return digest_of([json.dumps(facts, default=as_json, sort_keys=True)])


def file_digest(path: Path) -> str:
    if not path.is_file():  # reading a device or a pipe might never end
        raise FileNotFoundError(errno.ENOENT, "no such file", str(path))
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()


def drawn_by(scene: Scene) -> str:
    """The name of the scene's only effect, or `FILM` if it has shots or layers and so may use any effect."""
    return FILM if scene.shot or scene.layer else scene.effect


@cache
def code_digest(effect: str) -> str:
    """A hash of lightrender's version and of the code, shaders and fonts that can draw this effect.

    The version alone is not enough, because an install from git keeps its version number from commit to commit.
    """
    others = {name.replace("-", "_") for name in effect_names() if effect not in (name, FILM)}
    code = _read_files(package_folder(), DRAWING_CODE, [f"effects/{name}/" for name in others])
    # Shared code uses the shaders of some effects, such as those of blur.
    source = b"".join(content for name, content in code.items() if name.endswith(".py"))
    unused_shaders = [f"{name}/" for name in others if f'"{name}/'.encode() not in source]
    files = code | _read_files(shader_folder(), ["."], unused_shaders)
    lines = [f"{name} {hashlib.sha256(content).hexdigest()}" for name, content in sorted(files.items())]
    return digest_of([metadata.version("lightrender"), *lines])


def package_folder() -> Path:
    return Path(str(resources.files("lightrender")))


def _read_files(root: Path, parts: Iterable[str], excluded: Iterable[str]) -> dict[str, bytes]:
    """The content of these files and folders under `root`, by relative name, apart from the excluded prefixes."""
    files = {}
    for path in (path for part in parts for path in (root / part, *(root / part).rglob("*"))):
        name = path.relative_to(root).as_posix()
        is_temporary = path.name.startswith(".") or path.parent.name == "__pycache__"
        if path.is_file() and not is_temporary and not name.startswith(tuple(excluded)):
            files[name] = path.read_bytes().replace(b"\r\n", b"\n")  # git on Windows checks text out with CRLF
    return files


def renderer_name(device: str) -> str:
    """The name of the device's GL renderer with the driver's version, which also affects the pixels."""
    gpu = Gpu(device)
    try:
        with gpu:
            return f"{gpu.name}, OpenGL {gpu.context.info['GL_VERSION']}"
    finally:
        gpu.close()
