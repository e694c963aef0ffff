"""The parameters that all effects with text or a logo share."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ValidationInfo

from .fields import AUTO, Auto, InputFile, Params, find_file, number, setting

BUNDLED_FONTS = {"pixel": "Jersey15-Regular.ttf", "sans": "Geist-Medium.ttf", "sans-bold": "Geist-Bold.ttf"}
MAX_HEADLINE_CHARACTERS = 200  # the limit for a light effect's word
MAX_TEXT_CHARACTERS = 5000  # the limit for the text effect
MAX_FONTS = 16
WRAP_HELP = "Break the text into balanced lines so that it stays large. auto does so only if it would shrink by half."

Align = Literal["center", "left", "right", "start", "end"]
VerticalAlign = Literal["top", "middle", "bottom"]
VERTICAL_FRACTIONS = {"top": 0.0, "middle": 0.5, "bottom": 1.0}  # of the spare height, above the text


@dataclass(frozen=True)
class TypeStyle:
    """The values of `TypeParams` in one hashable object. Each font is a file, a bundled name or an installed family."""

    fonts: tuple[str | Path, ...] = ("sans",)
    weight: float | None = None
    italic: bool = False
    tracking: float = 0
    line_height: float | None = None
    align: Align = "center"
    wrap: bool | None = None  # None wraps only text that would otherwise shrink to half its size
    markdown: bool = False
    # Whether the text is sized and spaced by its font's metrics, whatever its letters are, instead of by its ink.
    by_metrics: bool = False
    # On a cluster worker, the font files that replace the worker's own installed fonts.
    installed: tuple[Path, ...] | None = None


def _find_fonts(value: str | Path | tuple[str | Path, ...], info: ValidationInfo) -> Any:
    if isinstance(value, str) and "," in value and not _is_file(value, info):
        value = tuple(name.strip().strip("'\"") for name in value.split(","))
    if not isinstance(value, tuple):
        return _find_font(value, info)
    if not 1 <= len(value) <= MAX_FONTS:
        raise ValueError(f"lists {len(value)} fonts; give from 1 to {MAX_FONTS}")
    return tuple(_find_font(font, info) for font in value)


def _find_font(font: str | Path, info: ValidationInfo) -> str | Path:
    if font in BUNDLED_FONTS:
        return font
    if not str(font).strip():
        raise ValueError("has an empty name")
    try:
        return find_file(Path(font), info)
    except ValueError as error:
        if isinstance(font, str) and _could_be_a_family(font):
            return font
        names = ", ".join(BUNDLED_FONTS)
        raise ValueError(f"{error}. Give a font file, an installed family, or one of {names}") from None


def _is_file(name: str, info: ValidationInfo) -> bool:
    try:
        find_file(Path(name), info)
    except ValueError:
        return False
    return True


def _could_be_a_family(name: str) -> bool:
    """A family's name has no folder and no file extension. Whether the family is installed is checked at layout."""
    path = Path(name)
    extension = path.suffix[1:]
    is_extension = extension.isalnum() and extension[0].isalpha()
    return path.name == name and not is_extension


def _require_names(value: Any) -> Any:
    """Reports a wrong type once. Pydantic would report it for each member of the union."""
    names = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(name, str | Path) for name in names):
        raise ValueError(f"must be a name, a file or a list of them, not {value!r}")
    return value


Font = Annotated[str | Path | tuple[str | Path, ...], BeforeValidator(_require_names), AfterValidator(_find_fonts)]


def _validate_word(limit: int, word: str) -> str:
    if not word.strip():
        raise ValueError("is empty: give some text to draw")
    if len(word) > limit:
        raise ValueError(f"has {len(word)} characters; the limit is {limit:,}")
    return word


Word = Annotated[str, AfterValidator(partial(_validate_word, MAX_HEADLINE_CHARACTERS))]
LongText = Annotated[str, AfterValidator(partial(_validate_word, MAX_TEXT_CHARACTERS))]


def font_setting(default: str) -> Any:
    """The `font` parameter, for an effect that overrides its default."""
    help = "pixel, sans, sans-bold, a font file or an installed family. A comma-separated list is tried in order."
    return setting(default, help, metavar="FONT", examples=(*BUNDLED_FONTS,))


def wrap_setting(default: bool | Auto, help: str = WRAP_HELP) -> Any:
    """The `wrap` parameter, for an effect that overrides its default."""
    return setting(default, help)


class TypeParams(Params):
    """The base class for the parameters of an effect that draws text."""

    font: Font = font_setting("sans")
    weight: float | None = number(
        None, 1, 1000, "The font's weight: 400 is regular and 700 bold.", fixed=True, useful=(100, 900)
    )
    italic: bool = setting(False, "Use the font's italic, or slant the letters if it has none.")
    tracking: float = number(0, -0.5, 2, "Extra space between letters.", unit="ems", fixed=True, useful=(-0.1, 0.5))
    line_height: float | None = number(
        None, 0.5, 4, "The distance between baselines.", unit="ems", fixed=True, useful=(0.7, 2)
    )
    align: Align = setting("center", "Horizontal alignment. start and end follow the writing direction.")
    wrap: bool | None = wrap_setting(AUTO)

    _installed: tuple[Path, ...] | None = None

    @property
    def type_style(self) -> TypeStyle:
        return TypeStyle(
            fonts=self.font if isinstance(self.font, tuple) else (self.font,),
            weight=self.weight,
            italic=self.italic,
            tracking=self.tracking,
            line_height=self.line_height,
            align=self.align,
            wrap=self.wrap,
            installed=self._installed,
        )

    @property
    def drawn_text(self) -> str | None:
        """The text that is drawn in this style. An effect overrides this if its text is not in `word`."""
        return getattr(self, "word", None)

    def with_installed(self, files: tuple[Path, ...]) -> Self:
        """Returns a copy that uses `files` instead of the fonts that are installed on this machine."""
        copy = self.model_copy()
        copy._installed = files
        return copy


class MarkParams(TypeParams):
    """Base class for the parameters of an effect that draws a word, a logo, or both."""

    logo: InputFile | None = setting(
        None,
        "A logo, as an SVG or image. Its background is removed. With a word, the two form a lock-up.",
        metavar="IMAGE",
        main=True,
    )
