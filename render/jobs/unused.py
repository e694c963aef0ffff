"""Notices for what a user asked for that no output will show."""

from ..effects import effect_class
from ..errors import notice
from ..export.formats import Output
from ..export.stills import FRAME_NUMBER
from ..scene.scene import Scene
from ..scene.trace import TRACE_SUFFIXES


def note_unused_settings(scene: Scene, planned: list[Output]) -> None:
    names = {output.format.name for output in planned}
    unused = {
        "max_size": scene.max_size and not any(output.format.animated for output in planned),
        "codec": scene.codec and not names & {"mp4", "webm"},
        "crf": scene.crf is not None and not names & {"mp4", "webm"},
        "bits": scene.bits != 8 and "png" not in names,
    }
    for name in filter(unused.get, unused):
        notice(f"{name} applies to none of these outputs")
    for output in planned:
        if FRAME_NUMBER.search(str(output.path)) and not output.sequence:
            notice(f"{output.path}: is one file. Frames are numbered only in the name of a .png or .jpg")
    if scene.trace_size and not (scene.timeline and scene.timeline.suffix.lower() in TRACE_SUFFIXES):
        notice("trace_size applies only to a recorded trace, given as the timeline")

    clips = sum(output.animated for output in planned)
    # A preset may well give the times of outputs other than these.
    if not scene.preset_file and not scene.sheet:
        if scene.at is not None and clips == len(planned):
            notice("at is the time of a still. A clip begins at start")
        if scene.start and scene.at is None and not clips:
            notice("start is the beginning of a clip. The time of a still is at")
    if clips:
        _note_the_clips_end(scene)
    for unread in sorted({"pointer", "tap", "message"} - {*effect_class(scene.effect).reads}):
        if getattr(scene, unread) and not (scene.cursor and unread != "message"):
            notice(f"{scene.effect} does not answer to the timeline's {unread} entries")


def _note_the_clips_end(scene: Scene) -> None:
    if scene.preset_file and not scene.timeline:
        return  # its own script, cut short on purpose
    times = [entry.at for entries in (scene.pointer, scene.tap, scene.message) for entry in entries[:1] + entries[-1:]]
    end = scene.start + scene.clock.span
    if times and min(times) >= end:
        notice(f"the timeline begins at {min(times):g} s, after the clip ends. Give --start {min(times):g}")
    elif times and max(times) > end and "seconds" not in scene.model_fields_set:
        notice(f"the timeline runs to {max(times):g} s, but the clip ends at {end:g} s. Give --seconds")
