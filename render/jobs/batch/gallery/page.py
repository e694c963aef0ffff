"""The gallery's HTML. Everything that a user wrote passes through `escape` or `address`."""

import base64
from html import escape
from importlib import resources
from itertools import groupby
from pathlib import PurePosixPath
from string import Template

from ....media.text import font_file
from ....scene.units import show_bytes
from ..matrix import shown
from ..outcome import Batch, Outcome
from ..plan import Job
from .snippet import MOVING_IMAGES, VIDEOS, address, files_of, snippet

STATUS_WORDS = {"drawn": "Drawn", "skipped": "Unchanged", "failed": "Failed"}


def gallery(batch: Batch) -> str:
    parts = {kind: (resources.files(__package__) / f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")}
    count, records = len(batch.outcomes), [outcome.record for outcome in batch.outcomes if outcome.record]
    facts = [
        f"Shard {batch.shard}" if batch.shard else "",
        f"{batch.started_at[:16].replace('T', ' ')} UTC",
        show_bytes(sum(output.bytes for record in records for output in record.drawn.outputs)),
        *sorted({record.renderer.partition(", OpenGL")[0] for record in records}),
    ]
    in_order = sorted(batch.outcomes, key=_section_of)
    return Template(parts["html"]).substitute(
        style=parts["css"],
        script=parts["js"],
        font=base64.b64encode(font_file("sans").read_bytes()).decode(),
        title=f"{count:,} render{'s' * (count != 1)}",
        facts=_spans(facts),
        filters="".join(
            f'<label class="{status}"><input type="radio" name="status" value="{status}">'
            f"{STATUS_WORDS[status]} <b>{number:,}</b></label>"
            for status, number in batch.counts.items()
            if number
        ),
        sections="\n".join(
            f'<section>{title and f"<h2>{escape(title)}</h2>"}<div class="grid">{"".join(map(_card, own))}</div></section>'
            for (_, title), own in groupby(in_order, _section_of)
        ),
    )


def _section_of(outcome: Outcome) -> tuple[bool, str]:
    """Failures come first, and then each folder."""
    return (False, "Failed") if outcome.problems else (True, outcome.job.name.rpartition("/")[0])


def _card(outcome: Outcome) -> str:
    job, scene, record = outcome.job, outcome.job.scene, outcome.record
    facts = [scene.effect, f"{scene.size.width} \N{MULTIPLICATION SIGN} {scene.size.height}"]
    if any(output.animated for output in job.outputs):
        facts += [f"{float(scene.clock.frames / scene.fps):.4g} s", f"{float(scene.fps):.4g} fps"]
    values = "".join(
        f"<li><span>{escape(key)}</span> {escape(value if isinstance(value, str) else shown(value))}</li>"
        for key, value in job.matrix.items()
    )
    notices = record.drawn.notices if record else []
    lines = [
        f'<article class="{outcome.status}" id="{address(job.name)}">',
        f'<div class="stage{" clear" * scene.transparent}">{_stage(outcome)}</div>',
        f"<header><h3>{escape(job.name if outcome.problems else job.name.rpartition('/')[2])}</h3>",
        f'<span class="status">{STATUS_WORDS[outcome.status]}</span></header>',
        f'<p class="facts">{_spans(facts)}</p>',
        values and f'<ul class="values">{values}</ul>',
        *(f'<p class="problem">{escape(problem)}</p>' for problem in outcome.problems),
        *(f'<p class="notice">{escape(text)}</p>' for text in notices),
        _footer(outcome),
        "</article>",
    ]
    return "\n".join(filter(None, lines))


def _stage(outcome: Outcome) -> str:
    if not outcome.record:
        return "<span>Not drawn</span>"
    marked = [address(comparison.image) for comparison in outcome.comparisons if comparison.image]
    over = f'<img class="difference" src="{marked[0]}" loading="lazy" alt="What changed, in pink">' if marked else ""
    return _player(outcome.job) + over


def _player(job: Job) -> str:
    poster, name = address(job.posters[0]), escape(job.name)
    if videos := files_of(job, VIDEOS):
        sources = "".join(f'<source src="{file}" type="video/{format}">' for file, format in videos)
        flags = 'controls muted loop playsinline preload="none" loading="lazy"'
        return f'<video {flags} poster="{poster}" aria-label="{name}">{sources}</video>'
    moving = "".join(f' data-moving="{file}"' for file, _ in files_of(job, MOVING_IMAGES)[:1])
    return f'<img src="{poster}" data-still="{poster}"{moving} loading="lazy" alt="{name}">'


def _footer(outcome: Outcome) -> str:
    if not outcome.record:
        return ""
    job, links = outcome.job, []
    for output, written in zip(job.outputs, outcome.record.drawn.outputs, strict=True):
        kind = PurePosixPath(written.path).suffix[1:].upper() + (" frames" if output.sequence else "")
        about = escape(f"{written.path} {written.traded}".strip())
        links.append(
            f'<a href="{address(job.files(output)[0])}" title="{about}">{kind} <span>{show_bytes(written.bytes)}</span></a>'
        )
    return (
        f'<footer><nav>{"".join(links)}</nav><button class="copy" type="button" hidden>Copy embed</button></footer>'
        f"<details><summary>Embed code</summary><pre>{escape(snippet(job))}</pre></details>"
    )


def _spans(texts: list[str]) -> str:
    return " ".join(f"<span>{escape(text)}</span>" for text in texts if text)
