from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from ...scene.fields import AUTO, number, setting
from ...scene.light import SHORT_SIDES, GlowParams, Look, look_setting
from ...scene.modes import ModeParams

COUNTS = {"bars": 41, "line": 4, "ring": 72}


class WaveformParams(GlowParams, ModeParams):
    subjects: ClassVar = {"Shape": "count sensitivity thickness mirror radius margin"}

    mode: Literal["bars", "line", "ring"] = setting(
        "bars", "A row of bars, a line that parts into waves, or bars round a circle.", main=True
    )
    look: Look = look_setting("siri")
    count: int = number(
        AUTO, 1, 256, "The number of bars or waves. auto is 41 bars, 4 waves, or 72 in a ring.", fixed=True, main=True
    )
    thickness: float = number(0.5, 0.05, 1, "The width of the strokes. At 1, bars touch each other.")
    sensitivity: float = number(1, 0, 8, "Multiplies the levels.", main=True, useful=(0, 3))
    mirror: bool = setting(
        True, "Put the bars' low notes in the middle, or at a ring's top and bottom.", needs="mode!=line"
    )
    radius: float = number(
        0.62, 0.1, 0.95, "The size of the ring's hole, relative to the whole ring.", needs="mode=ring"
    )
    margin: float = number(
        0.12, 0, 0.45, "The space around the strokes at their longest, for the glow.", unit=SHORT_SIDES
    )

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"count": COUNTS.get(str(given.get("mode")), COUNTS["bars"])}
