"""The same cards as screenshots of one open Chromium page. Usage: with_browser.py DESIGN ROWS.csv FOLDER [fast]

The page is loaded once. For each row, only its text and its photo change, and the title shrinks until it fits. With `fast`,
the screenshots bypass Playwright and use the DevTools protocol with its quickest compression.
"""

import base64
import csv
import shutil
import sys
from importlib import resources
from pathlib import Path

from playwright.sync_api import sync_playwright

FLAGS = "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
FONTS = Path(str(resources.files("lightrender"))) / "media/fonts"
STYLE = f"""<meta charset="utf-8"><style>
@font-face {{ font-family: Geist; src: url({(FONTS / "Geist-Medium.ttf").as_uri()}) }}
@font-face {{ font-family: Geist; font-weight: bold; src: url({(FONTS / "Geist-Bold.ttf").as_uri()}) }}
body {{ margin: 0; height: 100vh; box-sizing: border-box; padding: 8vmin; display: flex; flex-direction: column;
        gap: 5vmin; background: #14110f; color: #fff7ee; font: bold 5.6vmin/1.2 Geist }}
#title {{ flex: 1; min-height: 0; overflow: hidden }}
.row {{ display: flex; align-items: center; gap: 3vmin }}
</style>"""
PAGES = {
    "plain": '<body><div id="title"></div><div id="name" style="color: #ffa63e"></div>',
    "speaker": """
<body style="background: radial-gradient(90% 110% at 100% 0, color-mix(in srgb, #ffa63e 24%, #14110f), #14110f)">
<div class="row"><img src="kestrel.svg" style="height: 6vmin"><div style="flex: 1; font-size: 4.2vmin">Kestrel Conf</div>
<div id="when" style="font: 3.2vmin Geist; color: #ffa63e; padding: 1.2vmin 2.8vmin; border: 2px solid;
                      border-radius: 9em"></div></div>
<div id="title"></div>
<div class="row">
<img id="photo" style="width: 20vmin; height: 20vmin; box-sizing: border-box; border: 4px solid #ffa63e; border-radius: 50%">
<div><div id="name"></div><div id="role" style="font: 3.8vmin Geist; color: #c9b9a8"></div></div></div>""",
}
FILL_IN = """async row => {
  for (const [id, value] of Object.entries(row))
    document.getElementById(id)[id === "photo" ? "src" : "textContent"] = value;
  const title = document.getElementById("title");
  let size = 11.5;
  do title.style.fontSize = `${size}vmin`;
  while (title.scrollHeight > title.clientHeight && (size -= 0.5) >= 3);
  await Promise.all([document.fonts.ready, document.getElementById("photo")?.decode()]);
}"""

design, rows, folder = sys.argv[1], Path(sys.argv[2]).absolute(), Path(sys.argv[3])
folder.mkdir(parents=True, exist_ok=True)
rows.with_suffix(".html").write_text(f"<!doctype html>{STYLE}{PAGES[design]}")
with sync_playwright() as playwright, rows.open(newline="") as file:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS.split())
    page = browser.new_page(viewport={"width": 1200, "height": 630})
    page.goto(rows.with_suffix(".html").as_uri())
    devtools = page.context.new_cdp_session(page)
    for number, row in enumerate(csv.DictReader(file)):
        page.evaluate(FILL_IN, row)
        if "fast" not in sys.argv[4:]:
            page.screenshot(path=folder / f"{number}.png")
            continue
        shot = devtools.send("Page.captureScreenshot", {"format": "png", "optimizeForSpeed": True})
        (folder / f"{number}.png").write_bytes(base64.b64decode(shot["data"]))
