"""Finds and opens an OpenGL device without a display."""

import ctypes
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import moderngl

from ..errors import RenderError

MAX_DEVICES = 16
SOFTWARE = re.compile(r"llvmpipe|softpipe|swrast|swiftshader|software|basic render", re.IGNORECASE)
LINUX_ADVICE = (
    "On Debian or Ubuntu: apt-get install libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri. "
    "On Fedora: dnf install mesa-libEGL mesa-libGL mesa-dri-drivers. Elsewhere: a driver with OpenGL 3.3."
)
DRIVER_ADVICE = {
    "linux": LINUX_ADVICE,
    "win32": (
        "Install the graphics card's driver from its manufacturer, because Windows' basic driver lacks OpenGL 3.3. "
        "Without a graphics card, as on a CI runner, put Mesa's opengl32.dll and its other DLLs beside python.exe."
    ),
    "darwin": (
        "macOS has OpenGL built in, but it may be unavailable when nobody is logged in to the desktop, as over SSH. "
        "Run from a desktop session; in a virtual machine, switch graphics acceleration on."
    ),
}

# A context on Windows needs a hidden window, which is destroyed when the thread that created it ends. So contexts there are
# created and released on this thread, which starts on first use and lasts as long as the process.
_window_thread = ThreadPoolExecutor(1)


def driver_advice() -> str:
    """Tells the user how to get a working OpenGL driver on this operating system."""
    return DRIVER_ADVICE.get(sys.platform, "Install a graphics driver with OpenGL 3.3.")


@dataclass(frozen=True)
class GlDevice:
    index: int
    name: str  # the renderer's name, or the error if the device did not start
    context: moderngl.Context | None = None

    @property
    def software(self) -> bool:
        return SOFTWARE.search(self.name) is not None

    def unbind(self) -> None:
        """Leaves the calling thread with no current context. This device's context must be the current one."""
        assert self.context
        # On Windows and macOS, moderngl's `__exit__` restores the previous context, which is often this very one.
        if sys.platform == "win32":
            make_current = function_address(self.context, "wglMakeCurrent")
            ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(make_current)(None, None)
        elif sys.platform == "darwin":
            make_current = function_address(self.context, "CGLSetCurrentContext")
            ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(make_current)(None)
        else:
            self.context.__exit__(None, None, None)  # type: ignore[no-untyped-call]

    def release(self) -> None:
        if not self.context:
            return
        if sys.platform == "win32":
            with suppress(RuntimeError):  # Python is exiting, and the thread has already ended
                _window_thread.submit(self.context.release)
        else:
            self.context.release()


def function_address(context: moderngl.Context, name: str) -> int:
    """The address of a function in the OpenGL library, or 0 if there is no such function."""
    return int(context.mglo._context.load_opengl_function(name))


def devices() -> Iterator[GlDevice]:
    """Opens each device in turn. The caller must release the devices that it does not keep."""
    count = MAX_DEVICES if sys.platform == "linux" else 1  # only EGL offers a choice
    for index in range(count):
        try:
            if sys.platform == "win32":
                device = _window_thread.submit(_create_device, index).result()
            else:
                device = _create_device(index)
        except Exception as error:  # glcontext raises nothing more specific
            is_past_the_last = re.search(r"device index|not (found|loaded)", str(error))
            if index == 0 or not is_past_the_last:
                yield GlDevice(index, str(error))
            if is_past_the_last:
                return
        else:
            yield device


def _create_device(index: int) -> GlDevice:
    context = moderngl.create_context(require=330, standalone=True, **_settings(index))
    device = GlDevice(index, str(context.info["GL_RENDERER"]), context)
    device.unbind()
    return device


def _settings(index: int) -> dict[str, Any]:
    if sys.platform != "linux":
        return {}
    # By default, glcontext asks for X11, runs ldconfig twice and falls back on library names that only -dev packages have.
    return {"backend": "egl", "device_index": index, "libegl": "libEGL.so.1", "libgl": "libGL.so.1"}


def open_device(wanted: str) -> GlDevice:
    """Opens the requested device.

    `auto` takes the first hardware device, or else the first software one; `gpu`, `cpu` and an index must match.
    """
    seen: list[GlDevice] = []
    chosen = None
    for device in devices():
        seen.append(device)
        names = ("cpu",) if device.software else ("gpu", "auto")
        if device.context and wanted in (*names, str(device.index)):
            chosen = device
            break
    working = [device for device in seen if device.context]
    if chosen is None and wanted == "auto" and working:
        chosen = working[0]
    for device in working:
        if device is not chosen:
            device.release()
    if chosen:
        return chosen
    if not working:
        raise RenderError(f"no OpenGL device could be started ({seen[0].name}).\n{driver_advice()}")
    found = "; ".join(f"{device.index}: {device.name}" for device in working)
    raise RenderError(f"--device {wanted}: there is no such device. Found {found}")
