"""Finding a GL device with no display."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import moderngl

from ..errors import RenderError

MOST_DEVICES = 16
SOFTWARE = re.compile(r"llvmpipe|softpipe|swrast|swiftshader|software|basic render", re.IGNORECASE)
CURE = (
    "On Debian or Ubuntu: apt-get install libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri. "
    "On Fedora: dnf install mesa-libEGL mesa-libGL mesa-dri-drivers. Elsewhere: a driver with OpenGL 3.3."
)


@dataclass(frozen=True)
class Device:
    index: int
    name: str  # the renderer's, or why it did not start
    context: moderngl.Context | None = None

    @property
    def software(self) -> bool:
        return SOFTWARE.search(self.name) is not None

    def release(self) -> None:
        if self.context:
            self.context.release()


def devices() -> Iterator[Device]:
    """Starts each device in turn. The caller releases what it does not keep."""
    on_linux = sys.platform == "linux"
    for index in range(MOST_DEVICES if on_linux else 1):
        # Left to itself, glcontext asks for X11, runs ldconfig twice and falls back on names that only -dev packages have.
        egl: dict[str, Any] = {"backend": "egl", "device_index": index, "libegl": "libEGL.so.1", "libgl": "libGL.so.1"}
        try:
            context = moderngl.create_context(require=330, standalone=True, **(egl if on_linux else {}))
        except Exception as error:  # glcontext raises nothing more specific
            no_more = re.search(r"device index|not (found|loaded)", str(error))
            if not (no_more and index):
                yield Device(index, str(error))
            if no_more:
                return
        else:
            yield Device(index, str(context.info["GL_RENDERER"]), context)


def open_device(wanted: str) -> Device:
    """`auto` takes the first hardware, or else the first software; `gpu`, `cpu` and an index insist."""
    seen: list[Device] = []
    chosen = None
    for device in devices():
        seen.append(device)
        names = ("cpu",) if device.software else ("gpu", "auto")
        if device.context and wanted in (*names, str(device.index)):
            chosen = device
            break
    working = [device for device in seen if device.context]
    if wanted == "auto" and working:
        chosen = chosen or working[0]
    for device in working:
        if device is not chosen:
            device.release()
    if chosen:
        return chosen
    if not working:
        raise RenderError(f"no OpenGL device could be started ({seen[0].name}).\n{CURE}")
    found = "; ".join(f"{device.index}: {device.name}" for device in working)
    raise RenderError(f"--device {wanted}: there is no such device. Found {found}")
