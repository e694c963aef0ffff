"""A frame as a web page with one div, no script and no image."""

import html
from pathlib import Path

from ..errors import notice
from ..media.stack import Shadow, Stack

SLOW_SHADOWS = 30_000
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width={size.width}">
<title>{title}</title>
<style>
html {{ background: {ground}; }}
body {{ position: relative; width: {size.width}px; height: {size.height}px; margin: 0 auto; overflow: clip; contain: paint; }}
div {{
  position: absolute; left: {box[0]}; top: {box[1]}; width: {box[2]}; height: {box[3]};
  border-radius: {radius}; background: {fill};
  box-shadow:
{shadows};
}}
</style>
<div role="img" aria-label="{title}"></div>
</html>
"""


def write_page(path: Path, stack: Stack, title: str) -> None:
    if len(stack.shadows) > SLOW_SHADOWS:
        notice(f"the page has {len(stack.shadows):,} shadows, which a browser will be slow to paint. Use fewer dots")
    page = PAGE.format(
        size=stack.size,
        title=html.escape(title),
        ground=stack.ground.hex,
        box=[_px(length) for length in stack.box],
        radius=_px(stack.radius),
        fill=stack.fill.hex,
        shadows=",\n".join(map(_css, stack.shadows)) or "none",
    )
    path.write_text(page, encoding="utf-8", errors="replace")


def _css(shadow: Shadow) -> str:
    return " ".join([*map(_px, shadow[:4]), shadow.color.hex, *["inset"] * shadow.inset])


def _px(length: float) -> str:
    rounded = round(length, 2)
    return f"{rounded:.10g}px" if rounded else "0"
