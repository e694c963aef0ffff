"""The parameters of the shader effect."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, ValidationInfo

from ...scene.color import Color
from ...scene.fields import AUTO, REQUIRED, InputFile, Model, find_file, number, setting
from ...scene.image import Fit, ImageParams
from ...scene.paths import is_readable_folder, user_path
from ...scene.type import MarkParams, Word

EXAMPLES = ("contours", "silk")
BUFFERS = ("buffer-a", "buffer-b", "buffer-c", "buffer-d")
CUBE_BUFFER = "cube-a"
KEYBOARD = "keyboard"
IMAGE, WORD, LOGO = "image", "word", "logo"
MARK_SOURCES = (WORD, LOGO)
NAMED_SOURCES = (*BUFFERS, CUBE_BUFFER, KEYBOARD, IMAGE, *MARK_SOURCES, "below")
POINTER, TAPS = "pointer", "taps"  # the inputs that a uniform can follow
CHANNELS = range(4)
MAX_FLOAT = 3.4e38
DEFAULT_STEP_RATE, MAX_STEP_RATE = 60, 1000  # steps per second

# The value of a uniform. A string is the label of a choice, or the name of an input to follow.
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
    """A path in a preset is relative to the preset's folder, and a path in a flag to the working folder."""
    context = info.context or {}
    if info.field_name in context.get("overridden", ()):
        return Path()
    return Path(context.get("folder", ""))


def _table_or_text(kind: type[Model], keys: str) -> BeforeValidator:
    """Accepts text such as `photo.jpg,wrap=clamp` as short for a table with that source and those settings."""

    def read(given: Any, info: ValidationInfo) -> Any:
        if isinstance(given, str | Path):
            source, *settings = re.split(rf",\s*({keys})\s*=\s*", str(given))
            given = {"source": source, **dict(zip(settings[::2], settings[1::2], strict=True))}
        # A flag overrides the whole table, so the table's keys must not be mistaken for flags of the same names.
        return given and kind.model_validate(given, context={"folder": _base_folder(info)})

    return BeforeValidator(read, json_schema_input_type=kind | str)


class ChannelParams(Model):
    """The content of a channel, and how it is sampled. Settings left at auto come from the export or the host."""

    source: Annotated[str | Path, AfterValidator(_find_content)] = setting(
        REQUIRED, "A file, word, logo, image, below, buffer-a to buffer-d, cube-a or keyboard."
    )
    kind: Literal["picture", "cube", "volume", "sound"] | None = setting(
        AUTO, "How to read a file. auto: by the file's content and the sampler's type."
    )
    filter: Literal["nearest", "linear", "mipmap"] | None = setting(AUTO, "auto: mipmap, or linear for a buffer.")
    wrap: Literal["clamp", "repeat"] | None = setting(AUTO, "auto: repeat, or clamp for a buffer.")
    flip: bool | None = setting(AUTO, "Put an image's top row at y = 1, so that it is upright. auto: true.")
    srgb: bool | None = setting(AUTO, "Convert an image to linear light when it is read. auto: false.")


OptionalChannel = Annotated[ChannelParams | None, _table_or_text(ChannelParams, r"\w+")]


def _channel(index: int) -> Any:
    content = "a picture, footage or sound file, word, logo, image, below, a buffer or keyboard"
    more = " Add ,filter=nearest|linear|mipmap or ,wrap=clamp|repeat or ,flip=false." if index == 0 else ""
    return setting(None, f"iChannel{index}: {content}.{more}", metavar="SOURCE")


class PassParams(Model):
    """The code of a Buffer, Cubemap or Sound pass, and the channels in which it differs from the image."""

    source: InputFile | None = setting(
        None, "The GLSL file. Leave it out to change only the channels of an export's pass."
    )
    channel0: OptionalChannel = _channel(0)
    channel1: OptionalChannel = _channel(1)
    channel2: OptionalChannel = _channel(2)
    channel3: OptionalChannel = _channel(3)


OptionalPass = Annotated[PassParams | None, _table_or_text(PassParams, r"channel\d")]


def _buffer(letter: str) -> Any:
    more = " It shares the image's channels; add ,channel1=photo.jpg to give it its own." if letter == "A" else ""
    return setting(None, f"The GLSL file of Buffer {letter}.{more}", metavar="FILE")


def _value(given: Any) -> Value:
    if isinstance(given, bool | Color):
        return given
    if isinstance(given, str):
        return _value_from_text(given.strip())
    numbers = []
    for item in given if isinstance(given, list | tuple) else [given]:
        numbers += item if isinstance(item, list) else [item]  # a matrix is a list of lists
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
    return text  # perhaps the label of a choice, which is checked once the shader has been read


def _numbers(numbers: list[Any], given: Any) -> Value:
    try:
        floats = tuple(float(item) for item in numbers)
    except (TypeError, ValueError, OverflowError):
        floats = ()
    if not floats or not all(abs(item) <= MAX_FLOAT for item in floats):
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
    subjects: ClassVar = {
        "Inputs": "channel0 channel1 channel2 channel3 media stand_ins date hover",
        "Passes": "common buffer_a buffer_b buffer_c buffer_d cube_a sound_pass buffer_rate",
        "Pointer trail": "trail_brush trail_strength trail_seconds",
    }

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
        "Sets one of the shader's uniforms: size=0.3, centre=0.5,0.5 or tint=tomato. Repeatable.",
        metavar="NAME=VALUE",
        repeatable=True,
        keyframes=True,
    )
    channel0: OptionalChannel = _channel(0)
    channel1: OptionalChannel = _channel(1)
    channel2: OptionalChannel = _channel(2)
    channel3: OptionalChannel = _channel(3)
    word: Word | None = setting(None, "Text to put in a channel, white and centred.", metavar="TEXT", main=True)
    logo_colors: bool = setting(False, "Keep the logo's own colours. Otherwise it is white.")
    mark_size: float = number(
        0.6, 0.05, 1, "The fraction of the frame that the word or logo spans.", fixed=True, needs="word|logo"
    )
    image: InputFile | None = setting(
        None, "A picture or footage for a filter or a channel.", metavar="FILE", main=True
    )
    fit: Fit = setting("cover", "Whether `image` is shown whole, or cropped to fill the frame.")
    focus: float = number(
        0.5, 0, 1, "Moves the crop of `image` from the left or top (0) to the right or bottom (1).", fixed=True
    )
    repeat: bool = setting(False, "Repeat footage and sound after they end.")
    mute: bool = setting(False, "Leave out the Sound pass and the channels' sound.")
    media: Annotated[Path, AfterValidator(_find_folder)] | None = setting(
        None, "A folder with your copies of the files that a Shadertoy export refers to.", metavar="DIR"
    )
    stand_ins: bool = setting(False, "Generate placeholder media for missing inputs.")
    common: InputFile | None = setting(None, "A GLSL file that is put before every pass.", metavar="FILE")
    buffer_a: OptionalPass = _buffer("A")
    buffer_b: OptionalPass = _buffer("B")
    buffer_c: OptionalPass = _buffer("C")
    buffer_d: OptionalPass = _buffer("D")
    cube_a: OptionalPass = setting(None, "The GLSL file of a Cubemap pass, with mainCubemap().", metavar="FILE")
    sound_pass: OptionalPass = setting(None, "The GLSL file of a Sound pass, with mainSound().", metavar="FILE")
    buffer_rate: float | None = number(
        AUTO,
        1,
        MAX_STEP_RATE,
        f"How often the buffers and iFrame step. auto: {DEFAULT_STEP_RATE}, but once per frame in a timing check.",
        unit="a second",
        fixed=True,
    )
    date: Annotated[datetime, Field(lt=datetime(9000, 1, 1))] = setting(
        "2000-01-01T00:00:00", "The value of iDate at scene time 0.", metavar="DATE"
    )
    hover: bool = setting(False, "Make iMouse.xy follow the pointer even while it is not pressed.")
    seamless: bool = setting(False, "Declares that the shader loops by itself, so that no cross-fade is added.")
    trail_brush: float = number(
        0.1, 0.01, 1, "The width of the pointer trail that trail_at() reads.", unit="short sides"
    )
    trail_strength: float = number(0.06, 0, 1, "How quickly the trail builds up to 1.")
    trail_seconds: float = number(2, 0.1, 20, "How long the trail lasts.", unit="s")

    @property
    def step_rate(self) -> float:
        """How many steps the buffers and the frame counter take in one second of the layer's time."""
        return self.buffer_rate or DEFAULT_STEP_RATE

    def with_default_step_rate(self, rate: float) -> Self:
        """Returns a copy that steps at this rate, unless the user chose a `buffer_rate`."""
        return self.model_copy(update={"buffer_rate": self.buffer_rate or min(rate, MAX_STEP_RATE)})
