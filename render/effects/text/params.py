from dataclasses import replace

from ...scene.color import Color
from ...scene.fields import AUTO, color, number, setting
from ...scene.type import Font, LongText, TypeParams, TypeStyle, VerticalAlign, font_setting, wrap_setting


class TextParams(TypeParams):
    staggers = True

    word: LongText = setting("Your words", "The text, of up to 5,000 characters.", metavar="TEXT", main=True)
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
    accent: Color | None = color(AUTO, "The colour of Markdown's bold spans. auto is the text's colour.")
    ground: Color | None = color(AUTO, "The background. auto is black, or white behind dark text.")
    color: Color | None = color(
        AUTO, "The text's colour. auto is white, or nearly black on a light background.", main=True
    )
    valign: VerticalAlign = setting("middle", "Vertical alignment in the box.")
    markdown: bool = setting(False, "Read **bold**, *italic*, `code` and lists in the text.")

    @property
    def type_style(self) -> TypeStyle:
        return replace(super().type_style, markdown=self.markdown)
