from ...scene.color import Color
from ...scene.fields import AUTO, color, number, setting
from ...scene.type import Font, TypeParams, Word, font_setting, wrap_setting


class TextParams(TypeParams):
    staggers = True

    word: Word = setting("Your words", "The text.", metavar="TEXT", main=True)
    font: Font = font_setting("sans")
    wrap: bool = wrap_setting(True)
    font_size: float | None = number(
        AUTO,
        0.005,
        4,
        "The size of the text, which shrinks if it does not fit. auto is as large as fits.",
        unit="box heights",
        fixed=True,
        useful=(0.05, 1),
    )
    margin: float = number(0.05, 0, 0.45, "The space left at each side, as a fraction of the box.", fixed=True)
    ground: Color | None = color(AUTO, "The background. auto is black, or white behind dark text.")
    color: Color | None = color(
        AUTO, "The text's colour. auto is white, or nearly black on a light background.", main=True
    )
