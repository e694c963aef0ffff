"""Times the lab in Chromium: the delay from a slider to a new picture, and the frame rate of playing and recording."""

import json
import math
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from ..harness import COMMAND, show

# The light effects, and a slider of each.
SLIDERS = {"fade-motion": "length", "raking-light": "light_height", "relay": "glow"}
MOVES = 40
WARM_UP_SECONDS, PLAY_SECONDS = 2, 5
PATIENCE_MILLISECONDS = 120_000

ENDLESS_SHADER = """
uniform int turns;
void mainImage(out vec4 color, vec2 pixel) {
    vec4 sum = pixel.xyxy;
    for (int i = 0; i != turns; i++) sum = sin(cos(sin(sum.yzwx * 1.1)) + cos(sum));
    color = sum;
}
"""

# From the slider's event until the browser has painted a picture of the changed scene.
MOVE_SLIDER = """async ([slider, share]) => {
    const canvas = document.querySelector("canvas");
    const before = Number(canvas.dataset.version);
    const began = performance.now();
    slider.valueAsNumber = Number(slider.min) + share * (slider.max - slider.min);
    slider.dispatchEvent(new Event("input"));
    const header = await new Promise((resolve) => {
        const done = new AbortController();
        const listener = ({ detail }) => detail.version > before && (done.abort(), resolve(detail));
        canvas.addEventListener("picture", listener, { signal: done.signal });
    });
    await new Promise(requestAnimationFrame);
    return { ...header, milliseconds: performance.now() - began };
}"""
# From an edit until the server has confirmed it.
EDIT = """async ([path, value]) => {
    const { edit } = await import("/page/core/edits.js");
    const began = performance.now();
    const version = await edit([{ path, value }]);
    return { version, milliseconds: performance.now() - began };
}"""
COUNT_PICTURES = """() => {
    window.pictures = [];
    document.querySelector("canvas").addEventListener("picture", ({ detail }) => window.pictures.push(detail));
}"""


def run(scratch: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))
        for effect, slider in SLIDERS.items():
            # The clip is long enough that no frame is shown twice, which would come from the cache.
            with _lab(browser, scratch, effect, "--seconds", "60") as page:
                _slide(page, effect, slider)
                page.evaluate(COUNT_PICTURES)
                _play(page, effect)
                _perform(page, effect)
        with _lab(browser, scratch, "ray-trace") as page:
            _slide(page, "ray-trace", "exposure", moves=10)
            page.get_by_role("button", name="Play", exact=True).click()
            _show_answers(page, "ray-trace, playing")
        (scratch / "endless.frag").write_text(ENDLESS_SHADER, encoding="utf-8")
        with _lab(browser, scratch, "shader", "--source", "endless.frag") as page:
            _recover(page)
        browser.close()


@contextmanager
def _lab(browser: Browser, folder: Path, *arguments: str) -> Iterator[Page]:
    command = [*COMMAND, "lab", *arguments, "--no-open", "--json"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        try:
            page.goto(json.loads(server.stdout.readline())["url"])
            page.wait_for_selector(".status[data-exact]")
            yield page
        finally:
            page.close()
            server.terminate()


def _slide(page: Page, effect: str, name: str, moves: int = MOVES) -> None:
    slider = page.locator(f'.control[data-name="{name}"]').get_by_role("slider").element_handle()
    pictures = [page.evaluate(MOVE_SLIDER, [slider, 0.2 + 0.6 * move / moves]) for move in range(moves)]
    waits = sorted(picture["milliseconds"] for picture in pictures)
    show(
        f"{effect}: slider to picture",
        f"{median(waits):.0f} ms, 90% within {waits[len(waits) * 9 // 10]:.0f}; {_drafts(pictures)}",
    )


def _play(page: Page, effect: str) -> None:
    page.get_by_role("button", name="Play", exact=True).click()
    time.sleep(WARM_UP_SECONDS)
    with _counting(page, f"{effect}: playing"):
        time.sleep(PLAY_SECONDS)


def _perform(page: Page, effect: str) -> None:
    page.get_by_role("button", name="Perform").click()
    box = page.get_by_role("img", name="Preview").bounding_box()
    assert box

    def circle(seconds: float) -> None:
        """Moves the mouse in a circle, with thirty moves and one tap a second."""
        for move in range(round(30 * seconds)):
            due = time.perf_counter() + 1 / 30
            x = box["x"] + box["width"] * (0.5 + 0.3 * math.cos(move / 8))
            y = box["y"] + box["height"] * (0.5 + 0.3 * math.sin(move / 8))
            page.mouse.move(x, y)
            if move % 30 == 0:
                page.mouse.click(x, y)
            time.sleep(max(0, due - time.perf_counter()))

    circle(WARM_UP_SECONDS)
    with _counting(page, f"{effect}: performing"):
        circle(PLAY_SECONDS)


@contextmanager
def _counting(page: Page, label: str) -> Iterator[None]:
    began = page.evaluate("(window.pictures.length = 0, performance.now())")
    yield
    pictures, ended = page.evaluate("[window.pictures, performance.now()]")
    moments = len({picture["time"] for picture in pictures})
    show(label, f"{1000 * moments / (ended - began):.1f} frames a second of 30; {_drafts(pictures)}")


def _drafts(pictures: list[Any]) -> str:
    """Describes the median time that the server takes to draw and encode one draft."""
    milliseconds = 1000 * median(picture["seconds"] for picture in pictures)
    width, height = pictures[-1]["size"]
    return f"a bare {width}x{height} draft {milliseconds:.0f} ms"


def _show_answers(page: Page, label: str) -> None:
    waits = [page.evaluate(EDIT, [["seed"], seed])["milliseconds"] for seed in range(1, 21)]
    show(f"{label}: a control is answered in", f"{median(waits):.0f} ms")


def _recover(page: Page) -> None:
    turns = ["params", "uniform", "turns"]
    page.evaluate(EDIT, [turns, -1])
    time.sleep(1)
    _show_answers(page, "an endless shader")
    began = time.perf_counter()
    version = page.evaluate(EDIT, [turns, 0])["version"]
    page.wait_for_selector(f'canvas[data-version="{version}"]')
    show("an endless shader: the next edit shows after", f"{time.perf_counter() - began:.1f} s")
