"""HTML output: Jinja templates, and the `.html` format, which draws a frame with the box shadows of a single div."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import notice
from ..media.stack import Stack
from ..scene.shadows import Shadow

if TYPE_CHECKING:
    from jinja2 import Environment

SLOW_SHADOW_COUNT = 30_000


def fill(package: str, template: str, **values: Any) -> str:
    """Renders a template from a package's folder. Every value is escaped, so users' text cannot become markup."""
    return _environment(package).get_template(template).render(values)


@cache
def _environment(package: str) -> "Environment":
    import jinja2  # imported late, because most renders write no HTML

    return jinja2.Environment(
        loader=jinja2.PackageLoader(package, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def write_page(path: Path, stack: Stack, title: str) -> None:
    """Writes a frame as a web page that has no script and no image."""
    if len(stack.shadows) > SLOW_SHADOW_COUNT:
        notice(f"the page has {len(stack.shadows):,} shadows, which a browser will be slow to paint. Use fewer dots")
    page = fill(
        __package__,
        "page.html",
        size=stack.size,
        title=title,
        ground=stack.ground.hex,
        box=[_px(length) for length in stack.box],
        radius=_px(stack.radius),
        fill=stack.fill.hex,
        property="filter" if stack.is_chain else "box-shadow",
        shadows=" ".join(map(_drop_shadow, stack.shadows)) if stack.is_chain else ",\n".join(map(_css, stack.shadows)),
    )
    path.write_text(page, encoding="utf-8", errors="replace", newline="\n")


def _css(shadow: Shadow) -> str:
    lengths = " ".join(map(_px, shadow[:4]))
    css = f"{lengths} {shadow.color.hex}"
    return f"{css} inset" if shadow.inset else css


def _drop_shadow(shadow: Shadow) -> str:
    return f"drop-shadow({_px(shadow.x)} {_px(shadow.y)} {_px(shadow.blur / 2)} {shadow.color.hex})"


def _px(length: float) -> str:
    rounded = round(length, 2)
    return f"{rounded:.10g}px" if rounded else "0"
