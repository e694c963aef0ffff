"""Reads Shadertoy's JSON export, both as the site downloads it and as its API returns it."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from ....errors import InputError
from ....scene.files import read_document
from ....scene.problems import Origin, validate
from ..params import BUFFERS, CUBE_BUFFER, KEYBOARD

IMAGE, COMMON, SOUND = "image", "common", "sound-pass"
PASS_NAMES = {"cubemap": CUBE_BUFFER, "sound": SOUND}  # by the pass's type
CUBE_BUFFER_IDS = ("4dX3Rr", "41")
# The site's fixed ids for Buffers A to D, first in downloads and then in the API.
BUFFER_IDS = {
    **dict(zip(("4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8"), BUFFERS, strict=True)),
    **dict(zip(("257", "258", "259", "260"), BUFFERS, strict=True)),
}


class ExportModel(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class ExportSampler(ExportModel):
    filter: Literal["nearest", "linear", "mipmap"] | None = None
    wrap: Literal["clamp", "repeat"] | None = None
    flip: bool = Field(default=True, validation_alias="vflip")
    srgb: bool = False


class ExportInput(ExportModel):
    channel: int = Field(ge=0, le=3)
    kind: str = Field(validation_alias=AliasChoices("type", "ctype"))
    path: str = Field("", validation_alias=AliasChoices("filepath", "src"))
    id: str = ""
    sampler: ExportSampler = ExportSampler()


class ExportOutput(ExportModel):
    id: str


class ExportPass(ExportModel):
    code: str
    type: str = IMAGE
    name: str = ""
    inputs: list[ExportInput] = []
    outputs: list[ExportOutput] = []


class ExportShader(ExportModel):
    renderpass: list[ExportPass]


class ShadertoyExport(NamedTuple):
    passes: dict[str, ExportPass]  # by name, such as "image", "common" or "buffer-a"
    buffer_ids: dict[str, str]

    def is_media(self, entry: ExportInput) -> bool:
        """Whether the input is a file or a device, whose content an export does not include."""
        return entry.kind != "buffer" and self.source_of(entry) is None

    def source_of(self, entry: ExportInput) -> str | None:
        """The name of the buffer or keyboard that the input reads, or None for any other input."""
        if entry.kind == KEYBOARD:
            return KEYBOARD
        if entry.kind == "cubemap" and (entry.id in CUBE_BUFFER_IDS or "cubemap00" in entry.path):
            return CUBE_BUFFER
        if entry.kind != "buffer":
            return None
        if entry.id in self.buffer_ids:
            return self.buffer_ids[entry.id]
        preview = re.search(r"buffer0([0-3])", entry.path)
        return BUFFERS[int(preview[1])] if preview else None


def read_export(path: Path) -> ShadertoyExport:
    table = read_document(path, is_json=True)
    if isinstance(table, dict):
        table = table.get("Shader", table.get("shaders", table))
    if isinstance(table, list):
        if len(table) != 1:
            raise InputError(f"{path}: holds {len(table)} shaders. Export one at a time")
        (table,) = table
    if not isinstance(table, dict) or "renderpass" not in table:
        raise InputError(
            f"{path}: has no renderpass, so it is not a Shadertoy export. For a preset, use `lightrender run`"
        )

    export = ShadertoyExport({}, dict(BUFFER_IDS))
    for entry in validate(ExportShader, table, Origin(path)).renderpass:
        name = _buffer_name(entry) if entry.type == "buffer" else PASS_NAMES.get(entry.type, entry.type)
        if name is None or name in export.passes:
            raise InputError(
                f"{path}: the pass {entry.name!r} is unknown or repeated. Expected one Image, and Buffers A to D"
            )
        export.passes[name] = entry
        if name in BUFFERS:
            export.buffer_ids.update({output.id: name for output in entry.outputs})
    if IMAGE not in export.passes:
        raise InputError(f"{path}: has no Image pass")
    return export


def _buffer_name(entry: ExportPass) -> str | None:
    if named := re.fullmatch(r"buf(?:fer)? ?([a-d])", entry.name.lower()):
        return f"buffer-{named[1]}"
    return next((BUFFER_IDS[output.id] for output in entry.outputs if output.id in BUFFER_IDS), None)
