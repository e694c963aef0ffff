"""Draws an SVG with resvg, under limits on time and memory. This module runs in the worker process of `drawer`."""

import signal
import sys
from xml.etree import ElementTree

import resvg_py

from ...errors import InputError
from ...scene.units import Size
from .document import SVG
from .drawer import Drawing, Region, View
from .embedded import EmbeddedImages
from .geometry import viewport_of
from .limits import TRIAL_SIDE, Allowance, ResourceLimiter
from .morphology import with_fast_morphology
from .omissions import Omissions
from .plain import plain_svg
from .quirks import with_whole_size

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
        return self._render(
            with_whole_size(with_fast_morphology(self._root, side), side), side, Allowance.for_side(side)
        )

    def draw_region(self, size: Size, region: Region) -> bytes | None:
        """Draws one region. Returns None for a file with filters or patterns, whose result depends on the whole drawing."""
        viewport = viewport_of(self._root)
        if not viewport or any(one.tag == "pattern" or "filter" in one.attrib for one in self._root.iter()):
            return None
        left, top, right, bottom = region
        width, height = right - left, bottom - top
        # The file becomes a nested <svg> of the full size, inside one whose viewBox is the region.
        inner = ElementTree.Element("svg", self._root.attrib, x="0", y="0", width=str(size[0]), height=str(size[1]))
        inner.attrib.setdefault("viewBox", " ".join(map(str, viewport)))
        inner.set("overflow", "visible")
        inner.extend(self._root)
        outer = ElementTree.Element("svg", xmlns=SVG, viewBox=f"{left} {top} {width} {height}")
        if background := inner.get("background-color"):
            outer.set("background-color", background)
        outer.append(inner)
        # resvg's layers for groups and masks reach up to twice the picture's size beyond each of its edges.
        return self._render(outer, max(width, height), Allowance.for_side(min(max(size), 5 * max(width, height))))

    def _render(self, root: ElementTree.Element, side: int, allowance: Allowance) -> bytes:
        self._limiter.restart(allowance)
        text = ElementTree.tostring(root, encoding="unicode")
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


def draw(data: bytes, view: View, fonts: list[str]) -> Drawing:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not leave a core dump
        signal.signal(signal.SIGPROF, signal.SIG_DFL)  # the time limit ends the process with this signal
    try:
        if not _latest or _latest[0].data != data:
            _latest.clear()  # frees its memory before the next file is read
            _latest.append(PreparedSvg(data, fonts))
        svg = _latest[0]
        return svg.draw(view) if isinstance(view, int) else svg.draw_region(*view), svg.notices
    except RecursionError:
        raise InputError("is nested too deeply to be drawn") from None
