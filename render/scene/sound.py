"""The `sound` key of a preset, a shot or a layer."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from .clock import LATEST_SECONDS
from .fields import AUTO, REQUIRED, InputFile, Model, number, setting

MAX_SOUNDS = 200


class Sound(Model):
    file: InputFile = setting(REQUIRED, "A sound file, or a video that has sound.", metavar="FILE")
    at: float = number(0, 0, LATEST_SECONDS, "When the sound begins, in its layer's time.", unit="s", fixed=True)
    start: float = number(0, 0, LATEST_SECONDS, "Skips this much of the file.", unit="s", fixed=True)
    seconds: float | None = number(
        AUTO,
        0.001,
        LATEST_SECONDS,
        "How long it plays. auto is until the file or the layer ends.",
        unit="s",
        fixed=True,
    )
    gain: float = number(0, -96, 48, "Makes the sound louder or quieter.", unit="dB", fixed=True)
    fade_in: float = number(0, 0, 3600, "The length of a fade from silence at the beginning.", unit="s", fixed=True)
    fade_out: float = number(0, 0, 3600, "The length of a fade to silence at the end.", unit="s", fixed=True)
    repeat: bool = setting(False, "Start again after the file's end.")


def _as_list(given: Any, info: Any) -> Any:
    entries = given if isinstance(given, list | tuple) else [given]
    if len(entries) > MAX_SOUNDS:
        raise ValueError(f"lists {len(entries)} sounds; the limit is {MAX_SOUNDS}")
    tables = [{"file": entry} if isinstance(entry, str | Path) else entry for entry in entries]
    if info.field_name not in (info.context or {}).get("overridden", ()):
        return tables
    # These came from a flag or a program, so their paths are relative to the working folder.
    return [Sound.model_validate(table) for table in tables]


Sounds = Annotated[tuple[Sound, ...], BeforeValidator(_as_list, json_schema_input_type=str | Sound | list[str | Sound])]


def sound_setting() -> Any:
    return setting(
        (), "A sound for the video. Give it several times to mix sounds.", metavar="FILE", repeatable=True, main=True
    )
