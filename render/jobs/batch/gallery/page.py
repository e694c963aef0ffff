"""Fills in the gallery's HTML templates, which are beside this file."""

import base64
from itertools import groupby

from ....export.html import fill
from ....media.text import font_file
from ....scene.units import show_bytes
from ..outcome import Batch, Outcome
from .card import GalleryCard, card_of

STATUS_WORDS = {"drawn": "Drawn", "skipped": "Unchanged", "failed": "Failed"}


def gallery(batch: Batch) -> str:
    count = len(batch.outcomes)
    return fill(
        __package__,
        "page.html",
        title="1 render" if count == 1 else f"{count:,} renders",
        facts=_facts(batch),
        counts=batch.counts,
        status_words=STATUS_WORDS,
        sections=_sections(batch.outcomes),
        font=base64.b64encode(font_file("sans").read_bytes()).decode(),
    )


def _facts(batch: Batch) -> list[str]:
    records = [outcome.record for outcome in batch.outcomes if outcome.record]
    minute = batch.started_at[:16].replace("T", " ")
    total_bytes = sum(output.bytes for record in records for output in record.drawn.outputs)
    renderers = {record.renderer.partition(", OpenGL")[0] for record in records}
    facts = [f"{minute} UTC", show_bytes(total_bytes), *sorted(renderers)]
    return [f"Shard {batch.shard}", *facts] if batch.shard else facts


def _sections(outcomes: list[Outcome]) -> list[tuple[str, list[GalleryCard]]]:
    """The headings with their cards: the failed jobs first, and then one section for each folder."""
    sections = []
    if failed := [card_of(outcome) for outcome in outcomes if outcome.problems]:
        sections.append(("Failed", failed))
    passed = sorted((outcome for outcome in outcomes if not outcome.problems), key=_folder_of)
    for folder, own in groupby(passed, _folder_of):
        sections.append((folder, [card_of(outcome) for outcome in own]))
    return sections


def _folder_of(outcome: Outcome) -> str:
    return outcome.job.name.rpartition("/")[0]
