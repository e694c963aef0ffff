"""The record of a job that was drawn.

Each job has its own file, so that an interrupted batch can resume and shards can be merged by copying their folders.
"""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ...errors import InputError
from ...scene.files import read_text
from ...scene.paths import readable
from ..render import Written
from .fingerprint import digest_of, file_digest
from .plan import Job, name_digest
from .sources import INTERNAL_FOLDER


class Drawn(BaseModel):
    """The result of drawing a job, apart from the files themselves."""

    outputs: list[Written]  # with paths relative to the output folder
    seconds: float
    notices: list[str]
    timing: dict[str, Any] | None
    timing_failures: list[str]


class JobRecord(BaseModel):
    fingerprint: str
    renderer: str
    drawn_at: str
    drawn: Drawn
    hashes: dict[str, str]  # by the output's path


def record_path(job: Job) -> Path:
    return Path(INTERNAL_FOLDER, "records", f"{name_digest(job)}.json")


def output_hashes(job: Job, folder: Path) -> dict[str, str]:
    """The SHA-256 of each output. For a sequence, this is the hash of its frames' hashes."""
    hashes = {}
    for output in job.outputs:
        digests = [file_digest(readable(folder / path)) for path in job.files(output)]
        hashes[output.path.as_posix()] = digest_of(digests) if output.sequence else digests[0]
    return hashes


def current_record(job: Job, fingerprint: str, out: Path) -> JobRecord | None:
    """The job's record, if the fingerprint matches and the outputs are byte for byte as they were written."""
    try:
        record = JobRecord.model_validate_json(read_text(out / record_path(job)))
        if record.fingerprint != fingerprint or record.hashes != output_hashes(job, out):
            return None
    except (OSError, InputError, ValidationError):
        return None
    lists_its_outputs = [one.path for one in record.drawn.outputs] == [one.path.as_posix() for one in job.outputs]
    return record if lists_its_outputs else None
