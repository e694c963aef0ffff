"""The command `lightrender batch`."""

import json
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import InputError, first_and_more, notice
from ..scene.options import Options
from ..scene.paths import confined_to, user_path
from .console import Console
from .flags import MAX_PROCESSES, JsonFlag, QuietFlag, RootFlag, option, with_flags

if TYPE_CHECKING:
    from ..jobs.batch.outcome import Outcome


def _batch(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH...]", help="Presets, folders or globs. The default is every built-in preset."),
    ] = None,
    out: Annotated[
        str, option("--out", "DIR", "The folder for the outputs, manifest.json and index.html.")
    ] = "out/batch",
    force: Annotated[bool, typer.Option("--force", help="Draw every job, even if it is unchanged.")] = False,
    expect: Annotated[bool, typer.Option("--expect/--no-expect", help="Check the presets' [[expect]] timings.")] = True,
    compare: Annotated[
        str | None, option("--compare", "DIR", "Compare the posters with those of an earlier run.")
    ] = None,
    tolerance: Annotated[
        float, option("--tolerance", "LEVELS", "The mean difference, from 0 to 255, allowed in any 8 x 8 block.")
    ] = 3,
    junit: Annotated[str | None, option("--junit", "FILE", "Also write the results as JUnit XML.")] = None,
    jobs: Annotated[
        int | None,
        option("--jobs", "N", "Draw at most N jobs at once. By default, one for each core.", min=1, max=MAX_PROCESSES),
    ] = None,
    shard: Annotated[str | None, option("--shard", "I/N", "Render only part I of N, counting from 1.")] = None,
    cluster: Annotated[
        str | None, option("--cluster", "ADDRESS", "Draw on the workers of a Dask scheduler, at HOST:PORT.")
    ] = None,
    root: RootFlag = None,
    as_json: JsonFlag = False,
    quiet: QuietFlag = False,
    **settings: Any,
) -> None:
    from ..jobs.batch.start import batch_pool

    if not 0 <= tolerance <= 255:
        raise InputError(f"--tolerance: must be a number from 0 to 255, not {tolerance:g}")
    if cluster is not None and (jobs or 1) > 1:
        raise InputError(
            "--jobs: cannot be used with --cluster, where each thread of each worker draws one job at a time"
        )
    with batch_pool() as pool:
        from ..jobs.batch.plan import Shard
        from ..jobs.batch.run import BatchRequest, run_batch

        request = BatchRequest(
            paths=paths or [],
            out=user_path(out),
            overrides=settings,
            force=force,
            expect=expect,
            compare=None if compare is None else user_path(compare),
            tolerance=tolerance,
            junit=None if junit is None else user_path(junit),
            processes=jobs,
            shard=None if shard is None else Shard.parse(shard),
            cluster=cluster,
        )
        with confined_to(root), Console(quiet) as console:
            batch = run_batch(
                request, pool, lambda one: _print_outcome(one, console), lambda done: console.progress("batch", done)
            )
            _report_notices(batch.outcomes)
    counts = ", ".join(f"{count} {status}" for status, count in batch.counts.items())
    console.say(f"{counts} in {batch.elapsed_seconds:.1f} s. Gallery: {request.out / 'index.html'}")
    if as_json:
        print(json.dumps(batch.manifest() | {"notices": console.notices}))
    raise typer.Exit(0 if batch.ok else 1)


def batch_command(_: Sequence[str]) -> Callable[..., None]:
    return with_flags(_batch, Options)


def _print_outcome(outcome: "Outcome", console: Console) -> None:
    if outcome.problems:
        print(f"FAILED {outcome.job.name}: " + "\n    ".join(outcome.problems), file=sys.stderr)
    elif not outcome.skipped:
        console.say(f"drawn  {outcome.job.name}  {outcome.seconds:.1f} s")


def _report_notices(outcomes: Sequence["Outcome"]) -> None:
    """Reports each notice of the jobs that were drawn once, however many jobs share it."""
    jobs_by_notice: dict[str, list[str]] = {}
    for outcome in outcomes:
        if outcome.record and not outcome.skipped:
            for text in outcome.record.drawn.notices:
                jobs_by_notice.setdefault(text, []).append(outcome.job.name)
    for text, names in jobs_by_notice.items():
        notice(f"{first_and_more(names)}: {text}")
