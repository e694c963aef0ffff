"""Regenerates the docs' parameter tables from the declarations: `python tools/tables.py [PAGE...]`.

A table lies between `<!-- table: NAME -->` and `<!-- end -->`, where NAME is an effect, `options`, `layer`, `sound` or `type`.
`<!-- table: NAME without type -->` leaves out the rows that the table `type` has too, and links to that table. See SHARED.
"""

import re
import sys
from pathlib import Path

from lightrender.effects import params_class
from lightrender.scene.describe import describe
from lightrender.scene.film import LayerSettings, own_keys
from lightrender.scene.options import Options
from lightrender.scene.sound import Sound
from lightrender.scene.type import TypeParams

DOCS = Path(__file__).parent.parent / "docs"
TABLES = {"options": Options, "layer": LayerSettings, "sound": Sound, "type": TypeParams}
SHARED = {  # each link is relative to the pages that leave the table out
    "type": "[type parameters](../artwork.md#typography)",
    "picture": "[parameters of picture](#picture)",
    "options": "[options](presets.md#options)",
}
MARKED = re.compile(r"(<!-- table: (\S+)(?: without (\S+))? -->\n).*?(<!-- end -->)", re.DOTALL)


def rows_of(name: str) -> dict[str, tuple[str, ...]]:
    rows = {}
    for field in describe(TABLES.get(name) or params_class(name)):
        if name == "layer" and field.name not in own_keys(name):
            continue
        keyframed = " \N{BLACK DIAMOND}" * (field.use.keyframes and name != "options")
        default = field.shown_default and f"`{field.shown_default}`"
        rows[field.name] = (f"`{field.name}`{keyframed}", default, field.allowed, field.help)
    return rows


def table(name: str, without: str | None) -> str:
    all_rows, shared_rows = rows_of(name), rows_of(without) if without else {}
    left_out = [key for key, row in all_rows.items() if shared_rows.get(key) == row]
    rows = [("Name", "Default", "Range", "Meaning"), ("---",) * 4]
    rows += [row for key, row in all_rows.items() if key not in left_out]
    text = "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |\n" for row in rows)
    notes = ["\N{BLACK DIAMOND} can be keyframed."] * ("\N{BLACK DIAMOND}" in text)
    if without:
        notes.append(f"These {SHARED[without]} also apply: {', '.join(f'`{key}`' for key in left_out)}.")
    return text + f"\n{' '.join(notes)}\n" * bool(notes)


def refreshed(page: str) -> str:
    return MARKED.sub(lambda match: match[1] + table(match[2], match[3]) + match[4], page)


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or DOCS.rglob("*.md"):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
