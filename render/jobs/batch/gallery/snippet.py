"""HTML that shows a job's files. It needs no script, and shows only the poster to those who ask for less motion."""

import os
from html import escape
from pathlib import PurePath
from urllib.parse import quote

from ..plan import Job

# What browsers play, in the order in which they should try it.
VIDEOS = ("webm", "mp4")
MOVING_IMAGES = ("webp", "apng", "gif")


def address(path: PurePath | str) -> str:
    return quote(os.fsencode(PurePath(path).as_posix()))


def files_of(job: Job, formats: tuple[str, ...]) -> list[tuple[str, str]]:
    """The address and format of each output in one of these formats."""
    return [(address(output.path), name) for name in formats for output in job.outputs if output.format.name == name]


def snippet(job: Job) -> str:
    poster, size = address(job.posters[0]), f'width="{job.scene.size.width}" height="{job.scene.size.height}"'
    label = escape(getattr(job.scene.params, "word", None) or job.name)
    if videos := files_of(job, VIDEOS):
        wanted = 'media="(prefers-reduced-motion: no-preference)"'
        sources = [f'  <source src="{file}" type="video/{name}" {wanted}>' for file, name in videos]
        opening = f'<video autoplay muted loop playsinline poster="{poster}" {size} aria-label="{label}">'
        return "\n".join([opening, *sources, "</video>"])
    if images := files_of(job, MOVING_IMAGES):
        still = f'  <source srcset="{poster}" media="(prefers-reduced-motion: reduce)">'
        return "\n".join(["<picture>", still, f'  <img src="{images[0][0]}" {size} alt="{label}">', "</picture>"])
    return f'<img src="{poster}" {size} alt="{label}">'
