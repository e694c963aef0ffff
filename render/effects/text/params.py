from dataclasses import replace
from typing import ClassVar

from ...scene.color import Color
from ...scene.fields import AUTO, color, number, setting
from ...scene.lengths import Css, NumberOrLength, length
from ...scene.type import Font, LongText, TypeParams, TypeStyle, VerticalAlign, font_setting, wrap_setting

USUAL_MARGIN = 0.05
SMALLEST_FONT_SIZE = 0.005  # in box heights


class TextParams(TypeParams):
    brand_color: ClassVar = "accent"

    staggers = True

    word: LongText = setting("Your words", "The text, of up to 5,000 characters.", metavar="TEXT", main=True)
    font: Font = font_setting("sans")
    wrap: bool = wrap_setting(True)
    font_size: NumberOrLength | None = length(
        AUTO,
        SMALLEST_FONT_SIZE,
        4,
        "The size of the text, such as 5vmin. Text shrinks if it does not fit. auto is as large as fits.",
        unit="box heights",
        fixed=True,
        useful=(0.05, 1),
    )
    min_font_size: NumberOrLength | None = length(
        AUTO,
        SMALLEST_FONT_SIZE,
        4,
        "Text that does not fit at this size is an error. auto is half of font_size in a stack or an auto box.",
        unit="box heights",
        fixed=True,
        useful=(0.02, 0.5),
    )
    margin: float | None = number(
        AUTO,
        0,
        0.45,
        "The space left at each side, as a fraction of the box. auto is 0.05, or 0 in an auto box or with font_size in a stack.",
        fixed=True,
    )
    accent: Color | None = color(
        AUTO, "The colour of Markdown's bold spans. auto is the text's colour.", needs="markdown"
    )
    ground: Color | None = color(
        AUTO, "The background. auto is black, or white behind dark text.", needs="transparent=false"
    )
    color: Color | None = color(
        AUTO, "The text's colour. auto is white, or nearly black on a light background.", main=True, label="Text colour"
    )
    valign: VerticalAlign = setting("middle", "Vertical alignment in the box.")
    markdown: bool = setting(False, "Read **bold**, *italic*, `code` and lists in the text.")

    @property
    def type_style(self) -> TypeStyle:
        return replace(super().type_style, markdown=self.markdown, by_metrics=self.font_size is not None)

    @property
    def margin_share(self) -> float:
        return USUAL_MARGIN if self.margin is None else self.margin

    @property
    def font_share(self) -> float | None:
        """`font_size` as a fraction of the box's height. A CSS length was converted to that during layout."""
        assert not isinstance(self.font_size, Css)
        return self.font_size

    def size_in_ems(self, max_width: float | None) -> tuple[float, float]:
        """For scene/flex.py: the box that the text needs if it is wrapped at this width."""
        from ...media.text import measure_text  # the type engine is slow to import

        inside = 1 - 2 * (self.margin or 0)
        width, height = measure_text(self.word, self.type_style, max_width and max_width * inside)
        return width / inside, height / inside
