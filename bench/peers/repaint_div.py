"""Prints the seconds that Chromium takes to draw a one-div page again. Usage: repaint_div.py PAGE.html

Chromium gets the easiest case: the div moves by a pixel, so nothing is simulated or parsed, and the time that capturing a
frame takes is measured without the shadows and left out.
"""

import shutil
import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

FLAGS = "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
FRAMES = 15

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS.split())
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(Path(sys.argv[1]).absolute().as_uri())
    devtools = page.context.new_cdp_session(page)

    def seconds_a_frame() -> float:
        seconds = []
        for frame in range(FRAMES):
            began = time.perf_counter()
            page.evaluate("by => { document.querySelector('div').style.marginLeft = by + 'px' }", frame % 2)
            devtools.send("Page.captureScreenshot", {"format": "jpeg", "quality": 50, "optimizeForSpeed": True})
            seconds.append(time.perf_counter() - began)
        return median(seconds)

    with_shadows = seconds_a_frame()
    page.evaluate("document.querySelector('div').style.boxShadow = 'none'")
    print(with_shadows - seconds_a_frame())
