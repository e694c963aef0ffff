import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, ValidationInfo

from ...scene.color import Color
from ...scene.fields import REQUIRED, InputFile, Model, find_file, number, setting
from ...scene.image import Fit, ImageParams
from ...scene.mark import MarkParams
from ...scene.paths import is_readable_folder, user_path
from ...scene.type import Word

EXAMPLES = ("contours", "silk")
BUFFERS = ("buffer-a", "buffer-b", "buffer-c", "buffer-d")
CUBE_BUFFER = "cube-a"
KEYBOARD = "keyboard"
IMAGE, WORD, LOGO = "image", "word", "logo"
MARK_SOURCES = (WORD, LOGO)
NAMED_SOURCES = (*BUFFERS, CUBE_BUFFER, KEYBOARD, IMAGE, *MARK_SOURCES, "below")
POINTER, TAPS = "pointer", "taps"  # what a uniform can follow
CHANNELS = range(4)
LARGEST_FLOAT = 3.4e38

# Text is the label of a choice, or what the uniform follows.
Value = bool | float | Color | tuple[float, ...] | str


def _find_source(source: str | Path, info: ValidationInfo) -> str | Path:
    return source if source in EXAMPLES else find_file(Path(source), info)


def _find_content(source: str | Path, info: ValidationInfo) -> str | Path:
    name = re.sub("[_ ]", "-", str(source).lower())
    if name in NAMED_SOURCES:
        return name
    try:
        return find_file(Path(source), info)
    except ValueError as error:
        raise ValueError(f"{error}. Give a file, or one of {', '.join(NAMED_SOURCES)}") from None


def _find_folder(path: Path, info: ValidationInfo) -> Path:
    found = (_base_folder(info) / user_path(path)).absolute()
    if not is_readable_folder(found):
        raise ValueError(f"no such folder: {found}")
    return found


def _base_folder(info: ValidationInfo) -> Path:
    """A path in a preset counts from the preset's folder, and one in a flag from the working folder."""
    context = info.context or {}
    if info.field_name in context.get("overridden", ()):
        return Path()
    return Path(context.get("folder", ""))


def _table_or_text(kind: type[Model], keys: str) -> BeforeValidator:
    """`photo.jpg,wrap=clamp` is short for a table with that source and that setting."""

    def read(given: Any, info: ValidationInfo) -> Any:
        if isinstance(given, str | Path):
            source, *settings = re.split(rf",\s*({keys})\s*=\s*", str(given))
            given = {"source": source, **dict(zip(settings[::2], settings[1::2], strict=True))}
        # The table's own keys were not given as flags, whatever their names: it was as a whole, or not at all.
        return given and kind.model_validate(given, context={"folder": _base_folder(info)})

    return BeforeValidator(read, json_schema_input_type=kind | str)


class Channel(Model):
    source: Annotated[str | Path, AfterValidator(_find_content)] = setting(
        REQUIRED, "A file, word, logo, image, below, buffer-a to buffer-d, cube-a or keyboard."
    )
    kind: Literal["picture", "cube", "volume", "sound"] | None = setting(
        None, "What a file is read as. Unset, its name and the shader tell."
    )
    filter: Literal["nearest", "linear", "mipmap"] | None = setting(None, "Unset: mipmap, or linear for a buffer.")
    wrap: Literal["clamp", "repeat"] | None = setting(None, "Unset: repeat, or clamp for a buffer.")
    flip: bool = setting(True, "Put an image's top row at y = 1, so that it shows upright.")
    srgb: bool = setting(False, "Read an image as linear light.")


MaybeChannel = Annotated[Channel | None, _table_or_text(Channel, r"\w+")]


def _channel(index: int) -> Any:
    what = "a picture, footage or sound file, word, logo, image, below, a buffer or keyboard"
    more = " Add ,filter=nearest|linear|mipmap or ,wrap=clamp|repeat or ,flip=false." if index == 0 else ""
    return setting(None, f"iChannel{index}: {what}.{more}", metavar="SOURCE")


class Buffer(Model):
    source: InputFile | None = setting(None, "Its GLSL file. Leave it out to give only channels to an export's buffer.")
    channel0: MaybeChannel = _channel(0)
    channel1: MaybeChannel = _channel(1)
    channel2: MaybeChannel = _channel(2)
    channel3: MaybeChannel = _channel(3)


MaybeBuffer = Annotated[Buffer | None, _table_or_text(Buffer, r"channel\d")]


def _buffer(letter: str) -> Any:
    more = " It has the image's channels, but for those it names: ,channel1=photo.jpg." if letter == "A" else ""
    return setting(None, f"The GLSL file of Buffer {letter}.{more}", metavar="FILE")


def _value(given: Any) -> Value:
    if isinstance(given, bool | Color):
        return given
    if isinstance(given, str):
        return _value_from_text(given.strip())
    numbers = []
    for item in given if isinstance(given, list | tuple) else [given]:
        numbers += item if isinstance(item, list) else [item]  # a matrix comes in rows
    return _numbers(numbers, given)


def _value_from_text(text: str) -> Value:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    in_brackets = re.fullmatch(r"(?:[iu]?vec\d|mat\d)?\s*[(\[](.*)[)\]]", text)
    listed = in_brackets[1].strip() if in_brackets else text
    with suppress(ValueError):
        return _numbers(re.split(r"\s*,\s*|\s+", listed), text)
    with suppress(ValueError):
        return Color.parse(text)
    return text  # only the shader can tell whether this names a choice


def _numbers(numbers: list[Any], given: Any) -> Value:
    try:
        floats = tuple(float(one) for one in numbers)
    except (TypeError, ValueError, OverflowError):
        floats = ()
    if not floats or not all(abs(one) <= LARGEST_FLOAT for one in floats):
        raise ValueError(f"must be a number, a list of them, true, false or a CSS colour, not {given!r:.60}")
    return floats if len(floats) > 1 else floats[0]


def _table_from_flags(given: Any) -> Any:
    if not isinstance(given, list | str):
        return given
    table = {}
    for entry in [given] if isinstance(given, str) else given:
        name, equals, value = str(entry).partition("=")
        if not equals:
            raise ValueError(f"must be name=value, not {entry!r}")
        table[name.strip()] = value
    return table


Uniforms = Annotated[
    dict[str, Annotated[Any, PlainValidator(_value, json_schema_input_type=bool | float | str | list[Any])]],
    BeforeValidator(_table_from_flags),
]


class ShaderParams(ImageParams, MarkParams):
    played = ("image", "channel0", "channel1", "channel2", "channel3")

    source: Annotated[str | Path, AfterValidator(_find_source)] = setting(
        REQUIRED,
        f"A GLSL or ISF file, a gl-transition, Shadertoy's .json export, or an example: {' or '.join(EXAMPLES)}.",
        metavar="FILE",
        positional=True,
        main=True,
        examples=EXAMPLES,
    )
    uniform: Uniforms = setting(
        {},
        "A value for a uniform of yours: size=0.3, centre=0.5,0.5 or tint=tomato. Repeatable.",
        metavar="NAME=VALUE",
        repeatable=True,
        keyframes=True,
    )
    channel0: MaybeChannel = _channel(0)
    channel1: MaybeChannel = _channel(1)
    channel2: MaybeChannel = _channel(2)
    channel3: MaybeChannel = _channel(3)
    word: Word | None = setting(None, "Text for a channel, in white and centred.", metavar="TEXT", main=True)
    logo_colors: bool = setting(False, "Keep the logo's own colours. Otherwise it is white.")
    mark_size: float = number(0.6, 0.05, 1, "The share of the frame that the word or logo spans.", fixed=True)
    image: InputFile | None = setting(
        None, "A picture or footage for a filter or a channel.", metavar="FILE", main=True
    )
    fit: Fit = setting("cover", "image: all of the picture, or a crop that fills the frame.")
    focus: float = number(0.5, 0, 1, "image: moves that crop from the left or top to the right or bottom.", fixed=True)
    repeat: bool = setting(False, "Start footage and sound again after their end.")
    mute: bool = setting(False, "Leave out the Sound pass, and the sound of the channels.")
    media: Annotated[Path, AfterValidator(_find_folder)] | None = setting(
        None, "A folder with your copies of the files that an export names.", metavar="DIR"
    )
    stand_ins: bool = setting(False, "Generate media in place of what is missing.")
    common: InputFile | None = setting(None, "GLSL that goes ahead of every pass.", metavar="FILE")
    buffer_a: MaybeBuffer = _buffer("A")
    buffer_b: MaybeBuffer = _buffer("B")
    buffer_c: MaybeBuffer = _buffer("C")
    buffer_d: MaybeBuffer = _buffer("D")
    cube_a: MaybeBuffer = setting(None, "The GLSL file of a Cubemap pass, with mainCubemap().", metavar="FILE")
    sound_pass: MaybeBuffer = setting(None, "The GLSL file of a Sound pass, with mainSound().", metavar="FILE")
    buffer_rate: float = number(60, 1, 1000, "Steps the buffers and iFrame faster.", unit="a second", fixed=True)
    date: Annotated[datetime, Field(lt=datetime(9000, 1, 1))] = setting(
        "2000-01-01T00:00:00", "iDate at scene time 0.", metavar="DATE"
    )
    hover: bool = setting(False, "iMouse.xy follows the pointer also while it is not pressed.")
    seamless: bool = setting(False, "The shader repeats by itself over the clip, so a loop needs no cross-fade.")
    trail_brush: float = number(0.1, 0.01, 1, "Widens the stroke that trail_at() reads.", unit="short sides")
    trail_strength: float = number(0.06, 0, 1, "Makes that stroke reach 1 sooner.")
    trail_seconds: float = number(2, 0.1, 20, "Makes that stroke last longer.", unit="s")
