"""Notices for settings and timeline entries that will have no effect on any output."""

from ..compose.traits import inputs_read
from ..errors import notice
from ..export.formats import Output
from ..scene.scene import Scene
from ..scene.sequence import FRAME_NUMBER
from ..scene.trace import TRACE_SUFFIXES

LATE_TIMELINE = "the timeline begins at"


def note_unused_settings(scene: Scene, planned: list[Output]) -> None:
    names = {output.format.name for output in planned}
    compressed = names & {"mp4", "webm", "hevc"}
    unused = {
        "max_size": scene.max_size and not any(output.format.animated for output in planned),
        "codec": scene.codec and not compressed,
        "crf": scene.crf is not None and not compressed,
        "encoder": scene.encoder == "hardware" and not compressed,
        "bits": scene.bits != 8 and not names & {"png", "tiff"},
        "bleed": scene.bleed and (scene.sheet or not any(output.still for output in planned)),
        # A preset's sound may be meant for other outputs than the ones that were asked for this time.
        "sound": scene.sound and not scene.preset_file and not any(output.format.has_sound for output in planned),
    }
    for name in filter(unused.get, unused):
        notice(f"{name} applies to none of these outputs")
    if scene.codec == "h265" and "prores" in names:
        notice("the .mov is ProRes, because the codec applies to the .mp4. For an h265 .mov, render it without an .mp4")
    for output in planned:
        if scene.profile and not output.takes_profile and not scene.preset_file:
            notice(f"{output.path}: cannot hold CMYK, and stays sRGB")
        for caveat in output.caveats(scene.delivery):
            notice(caveat)
        if FRAME_NUMBER.search(str(output.path)) and not output.sequence:
            notice(f"{output.path}: is one file. Frames are numbered only in the name of a .png or .jpg")
    if scene.trace_size and not (scene.timeline and scene.timeline.suffix.lower() in TRACE_SUFFIXES):
        notice("trace_size applies only to a recorded trace, given as the timeline")

    clips = [output for output in planned if output.animated]
    # Likewise, a preset's times may be meant for other outputs.
    if not scene.preset_file and not scene.sheet:
        if scene.at is not None and clips == planned:
            notice("--at applies only to stills. To choose where a clip begins, use --start")
        if scene.start and scene.at is None and not clips:
            notice("--start applies only to clips. To choose the time of a still, use --at")
    if clips or scene.sheet:
        _note_timeline_outside_clip(scene)
    given = {name for name in ("pointer", "tap", "message") if getattr(scene, name)}
    # Transitions are left out, because they send their own messages and never read the timeline.
    layers = scene.tree(laid_out=False).walk(transitions=False) if given else ()
    read = {name for layer in layers for name in inputs_read(layer)}
    for unread in sorted(given - read):
        if not (scene.cursor and unread != "message"):
            notice(f"{scene.effect} does not respond to the timeline's {unread} entries")


def note_early_still(scene: Scene, time: float) -> None:
    """Reports a still that comes before the timeline begins.

    Call this only if there is no clip, because a clip's poster may show the opening moment on purpose.
    """
    times = _timeline_times(scene)
    if times and min(times) > time and not scene.sheet:
        notice(f"{LATE_TIMELINE} {min(times):g} s, after the still at {time:g} s. Give --at {min(times):g} or later")


def _timeline_times(scene: Scene) -> list[float]:
    """The times of the first and the last entry of each timeline list."""
    if scene.preset_file and not scene.timeline:
        return []  # the preset's own entries, which the user is cutting short on purpose
    lists = (scene.pointer, scene.tap, scene.message)
    return [entry.at for entries in lists for entry in entries[:1] + entries[-1:]]


def _note_timeline_outside_clip(scene: Scene) -> None:
    times = _timeline_times(scene)
    end = scene.start + scene.clock.span
    if times and min(times) >= end:
        notice(f"{LATE_TIMELINE} {min(times):g} s, after the clip ends. Give --start {min(times):g}")
    elif times and max(times) > end and scene.loop:  # other clips grow to fit, unless the user chose a length
        notice(f"the timeline runs to {max(times):g} s, but the loop ends at {end:g} s. Give a longer --seconds")
