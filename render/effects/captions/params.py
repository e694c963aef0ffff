from typing import ClassVar

from ...scene.color import Color
from ...scene.fields import AUTO, REQUIRED, InputFile, color, number, setting
from ...scene.lengths import NumberOrLength, length
from ...scene.type import Font, TypeParams, VerticalAlign, font_setting, wrap_setting


class CaptionsParams(TypeParams):
    brand_color: ClassVar = "highlight"
    subjects: ClassVar = {
        "Text": "lines",
    }

    played = ("file",)

    file: InputFile = setting(
        REQUIRED, "The subtitles: SRT, WebVTT or Whisper's JSON.", metavar="FILE", main=True, label="Subtitles"
    )
    font: Font = font_setting("sans-bold")
    wrap: bool = wrap_setting(True, "Break a page into balanced lines. Without this, a page has one line.")
    font_size: NumberOrLength = length(
        "7vmin", 0.005, 4, "The size of the text.", unit="box heights", fixed=True, useful=(0.02, 0.2)
    )
    lines: int = number(2, 1, 8, "The most lines on one page. A longer cue is split into pages.", fixed=True)
    valign: VerticalAlign = setting("bottom", "Vertical alignment in the box.")
    margin: float | None = number(
        AUTO,
        0,
        0.45,
        "The space left at each side, as a fraction of the box. auto also clears a phone app's buttons in a tall box.",
        fixed=True,
    )
    ground: Color = color("black", "The background.", needs="transparent=false")
    highlight: Color | None = color(
        AUTO, "The colour of the word being spoken. auto is yellow, unless that would not show.", main=True
    )
    outline: Color | None = color(AUTO, "The outline and its shadow. auto is black, or white around dark text.")
    color: Color = color("white", "The text's colour.", main=True, label="Text colour")
