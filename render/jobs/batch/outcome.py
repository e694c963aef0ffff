"""The outcome of each job and of the whole batch, and their form in manifest.json."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from importlib import metadata
from typing import Any

from .compare import Comparison
from .plan import Job, Shard
from .records import JobRecord

# Increase this when a key is removed or changes its meaning, but not when a key is added.
MANIFEST_VERSION = 1
STATUSES = ("drawn", "skipped", "failed")


@dataclass(frozen=True)
class Outcome:
    job: Job
    record: JobRecord | None = None  # None if the job could not be drawn
    error: str | None = None  # why the job could not be drawn
    skipped: bool = False
    comparisons: list[Comparison] = field(default_factory=list)

    @property
    def failed_checks(self) -> list[str]:
        timing = self.record.drawn.timing_failures if self.record else []
        return [*timing, *(comparison.failure for comparison in self.comparisons if comparison.failure)]

    @property
    def problems(self) -> list[str]:
        return [self.error] if self.error else self.failed_checks

    @property
    def status(self) -> str:
        if self.problems:
            return "failed"
        return "skipped" if self.skipped else "drawn"

    @property
    def seconds(self) -> float:
        """The time that this run spent on the job, which is zero if the job was skipped."""
        return self.record.drawn.seconds if self.record and not self.skipped else 0.0

    def as_json(self) -> dict[str, Any]:
        job, record = self.job, self.record
        outputs = []
        if record:
            outputs = [asdict(one) | {"sha256": record.hashes[one.path]} for one in record.drawn.outputs]
        return {
            "name": job.name,
            "status": self.status,
            "preset": job.preset.as_posix(),
            "matrix": job.matrix,
            "effect": job.scene.effect,
            "size": str(job.scene.size),
            "fps": str(job.scene.fps),
            "error": self.error,
            "failed_checks": self.failed_checks,
            "outputs": outputs,
            "fingerprint": record and record.fingerprint,
            "renderer": record and record.renderer,
            "drawn_at": record and record.drawn_at,
            "draw_seconds": record and record.drawn.seconds,
            "notices": record.drawn.notices if record else [],
            "timing": record and record.drawn.timing,
            "comparisons": list(map(asdict, self.comparisons)),
        }


@dataclass(frozen=True)
class Batch:
    outcomes: list[Outcome]
    shard: Shard | None
    started_at: str
    elapsed_seconds: float

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(outcome.status for outcome in self.outcomes)
        return {status: counted[status] for status in STATUSES}

    @property
    def ok(self) -> bool:
        return not self.counts["failed"]

    def manifest(self) -> dict[str, Any]:
        return {
            "version": MANIFEST_VERSION,
            "ok": self.ok,
            "lightrender": metadata.version("lightrender"),
            "shard": self.shard and str(self.shard),
            "started_at": self.started_at,
            "elapsed_seconds": self.elapsed_seconds,
            "counts": self.counts,
            "jobs": [outcome.as_json() for outcome in self.outcomes],
        }
