"""What the gallery shows of one job."""

import os
from pathlib import PurePath, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

from ....scene.units import Size, show_bytes
from ..names import shown
from ..outcome import Outcome
from ..plan import Job

# What browsers play, in the order in which they should try it.
VIDEOS = ("webm", "mp4")
MOVING_IMAGES = ("webp", "apng", "gif")


class File(NamedTuple):
    address: str
    format: str


class CardMedia(NamedTuple):
    poster: str
    videos: list[File]
    moving_image: str | None
    size: Size
    label: str


class Link(NamedTuple):
    address: str
    about: str
    kind: str
    size: str


class GalleryCard(NamedTuple):
    name: str
    title: str
    anchor: str
    status: str
    transparent: bool
    facts: list[str]
    matrix: dict[str, str]
    problems: list[str]
    notices: list[str]
    media: CardMedia
    difference: str | None  # the picture of what changed
    links: list[Link]  # none if it could not be drawn


def card_of(outcome: Outcome) -> GalleryCard:
    job = outcome.job
    differences = (_address(comparison.image) for comparison in outcome.comparisons if comparison.image)
    return GalleryCard(
        name=job.name,
        # Any other card stands under its folder's name.
        title=job.name if outcome.problems else job.name.rpartition("/")[2],
        anchor=_address(job.name),
        status=outcome.status,
        transparent=job.scene.transparent,
        facts=_facts(job),
        matrix={key: value if isinstance(value, str) else shown(value) for key, value in job.matrix.items()},
        problems=outcome.problems,
        notices=outcome.record.drawn.notices if outcome.record else [],
        media=_media(job),
        difference=next(differences, None),
        links=_links(outcome),
    )


def _facts(job: Job) -> list[str]:
    scene = job.scene
    facts = [scene.effect, f"{scene.size.width} \N{MULTIPLICATION SIGN} {scene.size.height}"]
    if paper := scene.delivery.paper:
        facts.append(f"{paper[0]:g} \N{MULTIPLICATION SIGN} {paper[1]:g} mm")
    if scene.bleed:
        facts.append(f"{scene.bleed:g} mm bleed")
    if scene.profile:
        facts.append("CMYK")
    if any(output.animated for output in job.outputs):
        seconds = scene.clock.frames / scene.fps
        facts += [f"{float(seconds):.4g} s", f"{float(scene.fps):.4g} fps"]
    return facts


def _media(job: Job) -> CardMedia:
    moving_images = _files_in(job, MOVING_IMAGES)
    return CardMedia(
        poster=_address(job.posters[0]),
        videos=_files_in(job, VIDEOS),
        moving_image=moving_images[0].address if moving_images else None,
        size=job.scene.size,
        label=getattr(job.scene.params, "word", None) or job.name,
    )


def _files_in(job: Job, formats: tuple[str, ...]) -> list[File]:
    files = [File(_address(output.path), output.format.name) for output in job.outputs]
    return [file for format in formats for file in files if file.format == format]


def _links(outcome: Outcome) -> list[Link]:
    if not outcome.record:
        return []
    job, links = outcome.job, []
    for output, written in zip(job.outputs, outcome.record.drawn.outputs, strict=True):
        kind = PurePosixPath(written.path).suffix[1:].upper()
        if output.sequence:
            kind += " frames"
        about = f"{written.path} {written.traded}".strip()
        links.append(Link(_address(job.files(output)[0]), about, kind, show_bytes(written.bytes)))
    return links


def _address(path: PurePath | str) -> str:
    return quote(os.fsencode(PurePath(path).as_posix()))
