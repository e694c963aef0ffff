"""Writes a batch's results as JUnit XML, which CI services display as tests."""

from xml.etree import ElementTree

from ...errors import as_text
from .outcome import Batch


def junit(batch: Batch) -> str:
    """The XML report. A job that could not be drawn is an error, a failed check is a failure, and a skipped job passes."""
    errors = len([outcome for outcome in batch.outcomes if outcome.error is not None])
    totals = {
        "name": f"lightrender {batch.shard}" if batch.shard else "lightrender",
        "tests": str(len(batch.outcomes)),
        "errors": str(errors),
        "failures": str(batch.counts["failed"] - errors),
        "time": f"{batch.elapsed_seconds:.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, skipped="0", timestamp=batch.started_at)
    for outcome in batch.outcomes:
        job = outcome.job
        attributes = {"name": job.name, "classname": job.scene.effect, "file": job.preset.as_posix()}
        case = ElementTree.SubElement(suite, "testcase", attributes, time=f"{outcome.seconds:.3f}")
        if problems := outcome.problems:
            kind = "error" if outcome.error else "failure"
            ElementTree.SubElement(case, kind, message=problems[0].partition("\n")[0]).text = "\n".join(problems)
        lines = [f"{key} = {value}" for key, value in job.matrix.items()]
        if record := outcome.record:
            lines += [f"{'unchanged' if outcome.skipped else 'wrote'} {output.path}" for output in record.drawn.outputs]
            lines += record.drawn.notices
        ElementTree.SubElement(case, "system-out").text = "\n".join(lines)
    for element in root.iter():  # CI services print these, and XML cannot hold control characters at all
        element.text = as_text(element.text or "")
        element.attrib = {name: as_text(value) for name, value in element.attrib.items()}
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'
