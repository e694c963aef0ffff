import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, ValidationInfo

from ...scene.color import Color
from ...scene.fields import REQUIRED, InputFile, Model, Params, find_file, number, setting

EXAMPLES = ("contours", "silk")
BUFFERS = ("buffer-a", "buffer-b", "buffer-c", "buffer-d")
KEYBOARD = "keyboard"
CHANNELS = range(4)
LARGEST_FLOAT = 3.4e38

Value = bool | float | Color | tuple[float, ...]


def _find_source(source: str | Path, info: ValidationInfo) -> str | Path:
    return source if source in EXAMPLES else find_file(Path(source), info)


def _find_content(source: str | Path, info: ValidationInfo) -> str | Path:
    if isinstance(source, str) and (name := re.sub("[_ ]", "-", source.lower())) in (*BUFFERS, KEYBOARD):
        return name
    try:
        return find_file(Path(source), info)
    except ValueError as error:
        raise ValueError(f"{error}. Give an image, {BUFFERS[0]} to {BUFFERS[-1]}, or {KEYBOARD}") from None


def _table_or_text(kind: type[Model], keys: str) -> BeforeValidator:
    """`photo.jpg,wrap=clamp` is short for a table with that source and that setting."""

    def read(given: Any, info: ValidationInfo) -> Any:
        if isinstance(given, str | Path):
            source, *settings = re.split(rf",\s*({keys})\s*=\s*", str(given))
            given = {"source": source, **dict(zip(settings[::2], settings[1::2], strict=True))}
        # The table's own keys were not given as flags, whatever their names: it was as a whole, or not at all.
        context = info.context or {}
        folder = Path() if info.field_name in context.get("overridden", ()) else context.get("folder", Path())
        return given and kind.model_validate(given, context={"folder": folder})

    return BeforeValidator(read, json_schema_input_type=kind | str)


class Channel(Model):
    source: Annotated[str | Path, AfterValidator(_find_content)] = setting(
        REQUIRED, "An image file, buffer-a to buffer-d, or keyboard."
    )
    filter: Literal["nearest", "linear", "mipmap"] | None = setting(None, "Unset: mipmap, or linear for a buffer.")
    wrap: Literal["clamp", "repeat"] | None = setting(None, "Unset: repeat, or clamp for a buffer.")
    flip: bool = setting(True, "Put an image's top row at y = 1, so that it shows upright.")
    srgb: bool = setting(False, "Read an image as linear light.")


MaybeChannel = Annotated[Channel | None, _table_or_text(Channel, r"\w+")]


def _channel(index: int) -> Any:
    more = " Add ,filter=nearest|linear|mipmap or ,wrap=clamp|repeat or ,flip=false." if index == 0 else ""
    return setting(None, f"iChannel{index}: an image, buffer-a to buffer-d, or keyboard.{more}", metavar="SOURCE")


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
    numbers = given if isinstance(given, list | tuple) else [given]
    if isinstance(given, str):
        text = given.strip()
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        numbers = re.split(r"\s*,\s*|\s+", re.sub(r"^([iu]?vec\d|mat\d)?\s*[(\[]\s*(.*?)\s*[)\]]$", r"\2", text))
    try:
        floats = tuple(float(part) for item in numbers for part in (item if isinstance(item, list) else [item]))
    except (TypeError, ValueError, OverflowError):
        try:
            return Color.parse(given.strip() if isinstance(given, str) else None)
        except ValueError:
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


class ShaderParams(Params):
    source: Annotated[str | Path, AfterValidator(_find_source)] = setting(
        REQUIRED,
        f"A GLSL file, Shadertoy's .json export, or an example: {' or '.join(EXAMPLES)}.",
        metavar="FILE",
        positional=True,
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
    common: InputFile | None = setting(None, "GLSL that goes ahead of every pass.", metavar="FILE")
    buffer_a: MaybeBuffer = _buffer("A")
    buffer_b: MaybeBuffer = _buffer("B")
    buffer_c: MaybeBuffer = _buffer("C")
    buffer_d: MaybeBuffer = _buffer("D")
    buffer_rate: float = number(60, 1, 1000, "Steps the buffers and iFrame faster.", unit="a second", fixed=True)
    date: Annotated[datetime, Field(lt=datetime(9000, 1, 1))] = setting(
        "2000-01-01T00:00:00", "iDate at scene time 0.", metavar="DATE"
    )
    hover: bool = setting(False, "iMouse.xy follows the pointer also while it is not pressed.")
    seamless: bool = setting(False, "The shader repeats by itself over the clip, so a loop needs no cross-fade.")
    trail_brush: float = number(0.1, 0.01, 1, "Widens the stroke that trail_at() reads.", unit="short sides")
    trail_strength: float = number(0.06, 0, 1, "Makes that stroke reach 1 sooner.")
    trail_seconds: float = number(2, 0.1, 20, "Makes that stroke last longer.", unit="s")
