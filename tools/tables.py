"""Regenerates the docs' parameter tables from the declarations: `python tools/tables.py [PAGE...]`.

A table lies between `<!-- table: NAME -->` and `<!-- end -->`, where NAME is an effect, `options`, `layer` or `sound`.
"""

import re
import sys
from pathlib import Path

from lightrender.effects import params_class
from lightrender.scene.describe import describe
from lightrender.scene.film import LayerSettings, own_keys
from lightrender.scene.options import Options
from lightrender.scene.sound import Sound

DOCS = Path(__file__).parent.parent / "docs"
TABLES = {"options": Options, "layer": LayerSettings, "sound": Sound}
MARKED = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(name: str) -> str:
    rows = [("Name", "Default", "Range", "Meaning"), ("---",) * 4]
    for field in describe(TABLES.get(name) or params_class(name)):
        if name == "layer" and field.name not in own_keys(name):
            continue
        keyframed = " \N{BLACK DIAMOND}" * (field.use.keyframes and name != "options")
        default = field.shown_default and f"`{field.shown_default}`"
        rows.append((f"`{field.name}`{keyframed}", default, field.allowed, field.help))
    text = "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |\n" for row in rows)
    return text + "\n\N{BLACK DIAMOND} can be keyframed.\n" * ("\N{BLACK DIAMOND}" in text)


def refreshed(page: str) -> str:
    return MARKED.sub(lambda match: match[1] + table(match[2]) + match[3], page)


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or DOCS.rglob("*.md"):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
