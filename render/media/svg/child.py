"""Draws an SVG with resvg, under limits on time and memory. This module runs in the worker process of `drawer`."""

import signal
import sys
from xml.etree import ElementTree

import resvg_py

from ...errors import InputError
from .embedded import EmbeddedImages
from .limits import TRIAL_SIDE, Allowance, ResourceLimiter
from .morphology import with_fast_morphology
from .omissions import Omissions
from .plain import plain_svg

CSS_DPI = 96
FAMILIES = ("font_family", "serif_family", "sans_serif_family", "cursive_family", "fantasy_family", "monospace_family")


class PreparedSvg:
    """A file that has been rewritten as plain SVG, and has been drawn once at a small size within the limits."""

    def __init__(self, data: bytes, fonts: list[str]) -> None:
        self.data = data
        self._fonts = fonts
        self._limiter = ResourceLimiter(Allowance.for_rewriting(len(data)))
        omissions = Omissions()
        try:
            self._root = plain_svg(data, EmbeddedImages(omissions, self._limiter), omissions, self._limiter)
        finally:
            self._limiter.stop()
        self.notices = omissions.notices()
        self.draw(TRIAL_SIDE)

    def draw(self, side: int) -> bytes:
        self._limiter.restart(Allowance.for_side(side))
        text = ElementTree.tostring(with_fast_morphology(self._root, side), encoding="unicode")
        try:
            return resvg_py.svg_to_bytes(
                text,
                width=side,
                height=side,
                dpi=CSS_DPI,
                resources_dir=__file__,  # not a folder, so the SVG cannot load any other file
                skip_system_fonts=True,
                font_files=self._fonts,
                **dict.fromkeys(FAMILIES, "Geist"),  # type: ignore[arg-type]
            )
        except ValueError as error:
            raise InputError(f"cannot be drawn as an SVG: {error}") from error
        finally:
            self._limiter.stop()


# The most recent file stays ready, because it is usually drawn again at another size.
_latest: list[PreparedSvg] = []


def draw(data: bytes, side: int, fonts: list[str]) -> tuple[bytes, list[str]]:
    """Returns a PNG and a list of notices."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not leave a core dump
        signal.signal(signal.SIGPROF, signal.SIG_DFL)  # the time limit ends the process with this signal
    try:
        if not _latest or _latest[0].data != data:
            _latest.clear()  # frees its memory before the next file is read
            _latest.append(PreparedSvg(data, fonts))
        return _latest[0].draw(side), _latest[0].notices
    except RecursionError:
        raise InputError("is nested too deeply to be drawn") from None
