"""What a batch costs when nothing has changed, and how that grows with the number of jobs."""

from pathlib import Path

from ..harness import ours, race, seconds, show, timed

SMOKE = ("--size", "320x180", "--seconds", 0.5, "--quality", "draft", "--no-expect")
COUNTS = (250, 500, 1000)


def run(scratch: Path) -> None:
    built_in = ours("batch", "--out", scratch / "built-in", *SMOKE)
    first = timed(built_in)
    show(f"{len(first.result['jobs'])} built-in jobs, 320x180, 0.5 s: first run", f"{first.seconds:.1f} s")

    # A file for each job, which costs more to read than a matrix. The largest batch draws; the others are parts of it.
    presets = [scratch / "presets" / f"{index:04}.toml" for index in range(max(COUNTS))]
    presets[0].parent.mkdir()
    for path in presets:
        options = f'effect = "fade-motion"\nsize = "64x36"\noutputs = ["{path.stem}.png"]\n'
        path.write_text(f'{options}params = {{ word = "n{path.stem}" }}\n')
    many = {f"skipping {count:,} jobs": ours("batch", *presets[:count], "--out", scratch / "many") for count in COUNTS}
    *_, largest = many.values()
    show(f"drawing {max(COUNTS):,} posters of 64x36", f"{timed(largest).seconds:.1f} s")

    runs = race({"built-in jobs: second run": built_in, **many})
    assert not any(run.result["counts"]["drawn"] for own in runs.values() for run in own)
    times = [seconds(runs[name]) for name in many]
    for index in range(1, len(COUNTS)):
        each = (times[index] - times[index - 1]) / (COUNTS[index] - COUNTS[index - 1])
        show(f"ms for each further job, {COUNTS[index - 1]:,} to {COUNTS[index]:,}", f"{1000 * each:.2f}")
