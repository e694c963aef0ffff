"""Link previews from the rows of a CSV file, beside screenshots of the same cards from one open Chromium page.

Set CARDS to the number of cards. The default is 1,000.
"""

import csv
import os
import random
import shutil
from pathlib import Path

from lightrender.scene.presets import builtin_presets
from PIL import Image, ImageFilter

from ..harness import ours, peer, race, ratio, seconds, show

CARDS = int(os.environ.get("CARDS", "1000"))
WORDS = """render light shader pixel fast quiet design colour motion type layout frame film sound every without the a of
for and shipping testing scaling browsers gradients compilers accessibility performance"""
PHOTOS = 20
PLAIN = """
effect = "fill"
params = { color = "#14110f" }
vars = ["brand.json"]

[[layer]]
stack = "column"
padding = "8vmin"
gap = "5vmin"

[[layer.layer]]
effect = "text"
params.word = "{{ title }}"
params.font = "sans-bold"
params.font_size = "11.5vmin"
params.min_font_size = "3vmin"
params.color = "{{ ink }}"
params.align = "start"

[[layer.layer]]
effect = "text"
params = { word = "{{ name }}", font = "sans-bold", font_size = "5.6vmin", color = "{{ accent }}", align = "left" }
height = "auto"
"""


def run(scratch: Path) -> None:
    for design, preset in write_inputs(scratch).items():
        page = peer("cards/with_browser.py", design, preset.with_suffix(".csv"))
        folders = [scratch / design / name for name in ("ours", "usual", "fast")]
        runs = race(
            {
                f"{CARDS:,} {design} cards": ours("batch", preset, "--size", "og", "--out", folders[0], "--force"),
                "Chromium's screenshots": [*page, folders[1]],
                "Chromium's fastest captures": [*page, folders[2], "fast"],
            }
        )
        batch, *_ = runs.values()
        assert batch[0].result["counts"]["drawn"] == CARDS
        for (name, own), folder in zip(runs.items(), folders, strict=True):
            kilobytes = sum(path.stat().st_size for path in folder.glob("*.png")) / 1000
            each = f"{1000 * seconds(own) / CARDS:.1f} ms and {kilobytes / CARDS:.0f} kB a card"
            show(name, each if own is batch else f"{each}; ours is {ratio(own, batch):.2f} times as fast")
        shutil.rmtree(scratch / design)


def write_inputs(folder: Path) -> dict[str, Path]:
    """Writes the preset of each design, with a CSV file of the same name. Returns the presets by the design's name."""
    speaker_card = builtin_presets()["film/speaker-card"]
    for name in ("brand.json", "kestrel.svg"):
        shutil.copy(speaker_card.with_name(name), folder)
    chance = random.Random(1)
    for index in range(PHOTOS):
        noise = Image.frombytes("RGB", (40, 40), chance.randbytes(40 * 40 * 3))
        noise.resize((400, 400)).filter(ImageFilter.GaussianBlur(6)).save(folder / f"photo-{index}.jpg")

    def words(fewest: int, most: int) -> str:
        return " ".join(chance.choices(WORDS.split(), k=chance.randint(fewest, most)))

    rows = [
        {
            "name": f"{words(2, 2).title()} {index}",
            "title": words(3, 12).capitalize(),
            "role": words(2, 4).capitalize(),
            "when": f"{chance.randint(1, 28)} May, {chance.randint(9, 17)}:30",
            "photo": f"photo-{index % PHOTOS}.jpg",
        }
        for index in range(CARDS)
    ]
    presets = {}
    for design, text, columns in (("plain", PLAIN, ["name", "title"]), ("speaker", speaker_card.read_text(), rows[0])):
        presets[design] = folder / f"{design}.toml"
        presets[design].write_text(f'outputs = ["{{name}}.png"]\nmatrix = {{ rows = "{design}.csv" }}\n{text}')
        with (folder / f"{design}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(columns), extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
    return presets
