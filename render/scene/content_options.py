"""The options that the whole scene, a shot and a layer all have."""

from .clock import LATEST_SECONDS
from .fields import AUTO, InputFile, Model, number, setting
from .sound import Sounds, sound_setting
from .units import Size

MAX_SECONDS = 3600


class ContentOptions(Model):
    """Inherited options. If one is `auto`, a shot or layer gets its parent's value, and the scene `scene.ROOT_DEFAULTS`."""

    seconds: float | None = number(
        AUTO,
        0.001,
        MAX_SECONDS,
        "The length. auto follows the shots, footage, sound or timed layers, or else is 5. "
        "A layer lasts until its parent ends.",
        unit="s",
        fixed=True,
        main=True,
        useful=(0.5, 20),
    )
    start: float = number(
        0, 0, LATEST_SECONDS, "Skips this much of the content's own time.", unit="s", fixed=True, useful=(0, 20)
    )
    speed: float = number(1, 0.001, 100, "The playback speed: 0.1 is slow motion.", fixed=True, useful=(0.1, 3))
    seed: int | None = number(
        AUTO, 0, 2**32 - 1, "Chooses all randomness. auto is 0, or the parent's seed.", fixed=True, main=True
    )
    timeline: InputFile | None = setting(None, "Scripted input: TOML, JSON or a recorded CSV trace.", metavar="FILE")
    trace_size: Size | None = setting(None, "The size of the window in which a trace was recorded.", metavar="WxH")
    sound: Sounds = sound_setting()
    ghost: bool | None = setting(
        AUTO,
        "Move the pointer and send messages automatically where the timeline does not. auto is on; a layer inherits it.",
        main=True,
    )
    cursor: bool | None = setting(AUTO, "Draw the pointer, for demos. auto is off; a layer inherits it.", main=True)
    reduced_motion: bool = setting(False, "Draw the effect's still version.")
    transparent: bool | None = setting(
        AUTO, "Leave out the ground and keep alpha. auto is on only for a layer over other content.", main=True
    )
    dots: int | None = number(
        None, 2, 1000, "Turn the picture into a grid of round dots, N across.", fixed=True, useful=(8, 200)
    )
