"""The data that the gallery's card template needs for one job."""

import os
from pathlib import PurePath, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

from ....scene.units import Size, show_bytes
from ..names import show_value
from ..outcome import Outcome
from ..plan import Job

# The formats that browsers can play, in order of preference.
VIDEOS = ("webm", "mp4")
MOVING_IMAGES = ("webp", "apng", "gif")


class EmbeddedFile(NamedTuple):
    address: str
    format: str


class CardMedia(NamedTuple):
    """The files that a card displays, and that its embed snippet refers to."""

    poster: str
    videos: list[EmbeddedFile]
    moving_image: str | None
    live_script: str | None
    live_name: str  # the value of the element's `scene` attribute
    size: Size
    label: str


class DownloadLink(NamedTuple):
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
    difference: str | None  # the URL of the difference image
    links: list[DownloadLink]  # empty if the job could not be drawn


def card_of(outcome: Outcome) -> GalleryCard:
    job = outcome.job
    differences = (_url(comparison.image) for comparison in outcome.comparisons if comparison.image)
    return GalleryCard(
        name=job.name,
        # Only failed jobs need their full name. The other cards are listed under their folder's heading.
        title=job.name if outcome.problems else job.name.rpartition("/")[2],
        anchor=_url(job.name),
        status=outcome.status,
        transparent=job.scene.transparent,
        facts=_facts(job),
        matrix={key: value if isinstance(value, str) else show_value(value) for key, value in job.matrix.items()},
        problems=outcome.problems,
        notices=outcome.record.drawn.notices if outcome.record else [],
        media=_media(job),
        difference=next(differences, None),
        links=_links(outcome),
    )


def _facts(job: Job) -> list[str]:
    """The short items in the line beneath a card's title."""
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
    live = next((output.path for output in job.outputs if output.is_live), None)
    return CardMedia(
        live_script=_url(live) if live else None,
        live_name=live.stem if live else "",
        poster=_url(job.posters[0]),
        videos=_files_in(job, VIDEOS),
        moving_image=moving_images[0].address if moving_images else None,
        size=job.scene.size,
        label=getattr(job.scene.params, "word", None) or job.name,
    )


def _files_in(job: Job, formats: tuple[str, ...]) -> list[EmbeddedFile]:
    files = [EmbeddedFile(_url(output.path), output.format.name) for output in job.outputs]
    return [file for format in formats for file in files if file.format == format]


def _links(outcome: Outcome) -> list[DownloadLink]:
    if not outcome.record:
        return []
    job, links = outcome.job, []
    for output, written in zip(job.outputs, outcome.record.drawn.outputs, strict=True):
        kind = PurePosixPath(written.path).suffix[1:].upper()
        if output.sequence:
            kind += " frames"
        about = f"{written.path} {written.traded}".strip()
        links.append(DownloadLink(_url(job.files(output)[0]), about, kind, show_bytes(written.bytes)))
    return links


def _url(path: PurePath | str) -> str:
    return quote(os.fsencode(PurePath(path).as_posix()))
