"""Plots a timing report: one chart for each probe, with one line for each frame rate."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ...errors import InputError
from ...export.formats import FORMATS, Output
from ...export.staging import Staged, publish, writing
from ...export.stills import save_image
from ...media.type.label import LabelPainter
from ..outputs import check_places
from .curve import DECAY_FRACTIONS, NOISE_FLOOR, Probe, ProbeCurve
from .report import Series, TimingReport, format_probe, format_rate, format_seconds

WIDTH, HEIGHT = 1400, 600  # the size of one chart. All lengths in this module are in its pixels
LEFT, TOP, RIGHT, BOTTOM = 72, 112, 1000, 532
SCALE = 2  # Pillow does not antialias lines, so a chart is drawn this much larger and then reduced
PAPER, GRID, RULE, FAINT, INK, FAILED = "#0e0f12", "#1e2026", "#555a66", "#8b909c", "#eceef2", "#ff6b6b"
LINES = ("#ffb454", "#59b8ff", "#ff7ab8", "#6fdca0", "#b79bff", "#e8e36b")
LEGEND_COLUMNS = {"fps": 1080, "peak at": 1172, "half-life": 1264, "fade": 1356}


@contextmanager
def plot_file(path: Path, inputs: Iterable[Path]) -> Iterator[Callable[[TimingReport, str], None]]:
    """Checks the path before any measuring starts, and yields a function that plots a report there with a title."""
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(f"{path}: a plot must be a .png or a .jpg")
    check_places([path], inputs)
    format = FORMATS[path.suffix.lower()]

    def write(report: TimingReport, title: str) -> None:
        with writing(path):
            save_image(draw_plot(report, title), staged.path, format.name, quality=92, subsampling=0)
        publish(staged.moves(1))

    with Staged(Output(path, format)) as staged:
        yield write


def draw_plot(report: TimingReport, title: str) -> Image.Image:
    sheet = Image.new("RGB", (WIDTH, HEIGHT * len(report.curves)))
    for row, (probe, curves) in enumerate(report.curves.items()):
        chart = Chart(list(curves.values()))
        _heading(chart, report, title, probe)
        chart.axes()
        chart.curves(curves)
        _legend(chart, report, probe)
        sheet.paste(chart.image.reduce(SCALE), (0, row * HEIGHT))
    return sheet


class Chart:
    """One probe's chart, with axes scaled to fit these curves."""

    def __init__(self, curves: list[ProbeCurve]) -> None:
        self.image = Image.new("RGB", (WIDTH * SCALE, HEIGHT * SCALE), PAPER)
        self._draw = ImageDraw.Draw(self.image)
        self._labels = cache(LabelPainter)
        self._peak = max(float(curve.levels.max()) for curve in curves)
        self._seconds = max(0.01, *(float(curve.times[-1]) for curve in curves)) * 1.01
        self._levels = max(self._peak, NOISE_FLOOR) * 1.05

    def text(self, position: tuple[float, float], text: str, color: str, anchor: str, size: int = 15) -> None:
        self._labels(size * SCALE).draw(self.image, (position[0] * SCALE, position[1] * SCALE), text, color, anchor)

    def line(self, points: list[tuple[float, float]], color: str, width: float = 1) -> None:
        self._draw.line([(x * SCALE, y * SCALE) for x, y in points], color, round(width * SCALE), "curve")

    def axes(self) -> None:
        for seconds in _ticks(self._seconds, 10):
            x, _ = self._position(seconds, 0)
            self.line([(x, TOP), (x, BOTTOM)], GRID)
            self.text((x, BOTTOM + 22), f"{seconds:g} s", FAINT, "mm")
        for level in _ticks(self._levels, 6):
            _, y = self._position(0, level)
            self.line([(LEFT, y), (RIGHT, y)], GRID)
            self.text((LEFT - 12, y), f"{level:g}", FAINT, "rm")
        if self._peak < NOISE_FLOOR:
            return
        for fraction in DECAY_FRACTIONS.values():
            _, y = self._position(0, fraction * self._peak)
            for x in range(LEFT, RIGHT - 5, 12):
                self.line([(x, y), (x + 5, y)], RULE)
            self.text((RIGHT, y - 12), f"{fraction:.0%} of the peak", FAINT, "rm", 13)

    def curves(self, curves: dict[Series, ProbeCurve]) -> None:
        # Lines of rates that agree overlap exactly, so each line is thinner than the one beneath it.
        widths = np.linspace(min(4 * len(curves) - 2, 12), 2, len(curves))
        for curve, color, width in zip(curves.values(), cycle(LINES), widths, strict=False):
            self.line([self._position(*point) for point in zip(*curve, strict=True)], color, width)

    def _position(self, seconds: float, level: float) -> tuple[float, float]:
        return LEFT + (RIGHT - LEFT) * seconds / self._seconds, BOTTOM + (TOP - BOTTOM) * level / self._levels


def _heading(chart: Chart, report: TimingReport, title: str, probe: Probe) -> None:
    if len(title) >= 48:
        title = f"\N{HORIZONTAL ELLIPSIS}{title[-46:]}"
    chart.text((LEFT, 44), title, INK, "lm", 24)
    chart.text((LEFT, 76), f"Difference from the first frame at {format_probe(probe)}, in levels of 255", FAINT, "lm")
    verdict, color = ("passed", FAINT) if report.ok else ("failed", FAILED)
    chart.text((LEGEND_COLUMNS["fade"], 44), verdict, color, "rm", 18)


def _legend(chart: Chart, report: TimingReport, probe: Probe) -> None:
    rows = [(FAINT, list(LEGEND_COLUMNS))]
    for (rate, figures), color in zip(report.figures[probe].items(), cycle(LINES), strict=False):
        rows.append((color, [str(format_rate(rate)), *map(format_seconds, figures)]))
    for index, (color, cells) in enumerate(rows):
        for x, cell in zip(LEGEND_COLUMNS.values(), cells, strict=True):
            chart.text((x, TOP + 8 + 26 * index), cell, color, "rm")


def _ticks(end: float, max_count: int) -> Iterator[float]:
    """Round values from 0 to `end`, in at most `max_count` steps."""
    power = 10 ** math.floor(math.log10(end / max_count))
    step = next(power * factor for factor in (1, 2, 5, 10) if end / (power * factor) <= max_count)
    return (round(index * step, 9) for index in range(int(end / step) + 1))
