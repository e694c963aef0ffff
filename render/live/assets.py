"""The shaders, textures and commands of a live scene. Each is stored once, however many recordings use it."""

import base64
import hashlib
import io
import json
import re
import zlib
from collections.abc import Sequence
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import InputError
from ..gpu.program import Program
from ..gpu.source import Line, explain, generated, text_of
from ..gpu.target import NUMPY_TYPES

HEADER = [
    "#version 300 es",
    *(f"precision highp {kind};" for kind in ("float", "int", "sampler2D", "usampler2D", "samplerCube", "sampler3D")),
]
OUTPUT = re.compile(r"\bout\s+\w+\s+(\w+)\s*;")
MAIN = re.compile(r"\bvoid\s+main\s*\(")
# A large opaque picture is stored as lossy WebP if it stays this close to the original.
MIN_LOSSY_BYTES, MIN_LOSSY_PSNR = 30_000, 42


class UniqueList:
    """A list of JSON values without duplicates."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self._indexes: dict[str, int] = {}

    def index_of(self, item: Any) -> int:
        index = self._indexes.setdefault(json.dumps(item), len(self.items))
        if index == len(self.items):
            self.items.append(item)
        return index


class Assets:
    def __init__(self, context: moderngl.Context) -> None:
        self.commands, self.inputs, self.shaders = UniqueList(), UniqueList(), UniqueList()
        self._context = context
        self._programs: dict[tuple[Program, bool], tuple[int, int]] = {}
        self._images: dict[bytes, NDArray[Any]] = {}

    def program(self, program: Program, clamps: bool) -> tuple[int, int]:
        """The indexes of the vertex and fragment shader. With `clamps`, the result is clamped from 0 to 1."""
        if (program, clamps) not in self._programs:
            vertex, fragment = (_for_webgl(stage) for stage in program.stages)
            self._check_compiles(vertex, fragment)
            fragment_text = _clamped(_compact(fragment)) if clamps else _compact(fragment)
            self._programs[program, clamps] = (
                self.shaders.index_of(_compact(vertex)),
                self.shaders.index_of(fragment_text),
            )
        return self._programs[program, clamps]

    def image(self, texture: moderngl.Texture) -> str:
        """A name for the texture's current contents."""
        data = texture.read()
        name = hashlib.sha256(repr((texture.size, texture.dtype)).encode() + data).digest()[:6]
        shape = texture.height, texture.width, texture.components
        self._images.setdefault(name, np.frombuffer(data, NUMPY_TYPES[texture.dtype]).reshape(shape))
        return name.hex()

    def encoded_image(self, name: str) -> dict[str, Any]:
        texels = self._images[bytes.fromhex(name)]
        if texels.dtype == np.uint16:  # WebGL has 16-bit normalised textures only in an extension
            is_eight_bit = not (texels % 257).any()
            texels = (texels // 257).astype(np.uint8) if is_eight_bit else (texels / 65535).astype(np.float16)
        height, width, components = texels.shape
        dtype = next(name for name, kind in NUMPY_TYPES.items() if kind == texels.dtype)
        stride, data = _deflated(texels)
        image = {"size": [width, height], "components": components, "dtype": dtype, "stride": stride}
        if len(data) > MIN_LOSSY_BYTES and (webp := _as_lossy_webp(texels)) and len(webp) < len(data):
            image["webp"], data = True, webp
        return image | {"data": base64.b64encode(data).decode()}

    def _check_compiles(self, vertex: Sequence[Line], fragment: Sequence[Line]) -> None:
        """Desktop GLSL is more lenient than WebGL's, so a user's shader may render offline and still fail in a browser."""
        if "GL_ARB_ES3_compatibility" not in self._context.extensions:
            return
        try:
            self._context.program(vertex_shader=text_of(vertex), fragment_shader=text_of(fragment))
        except moderngl.Error as error:
            problem = explain(str(error), vertex if "vertex_shader" in str(error) else fragment)
            raise InputError(
                f"a browser cannot compile this shader, because WebGL's GLSL is stricter: {problem}\n"
                "Correct it, or export the scene as a video"
            ) from None


def _for_webgl(stage: Sequence[Line]) -> list[Line]:
    return [
        *generated(HEADER),
        *(line for line in stage if not line.code.lstrip().startswith(("#extension", "#pragma"))),
    ]


def _compact(stage: Sequence[Line]) -> str:
    """The code alone. Comments were removed when the source was loaded, and file names are left out."""
    return "\n".join(" ".join(line.code.split()) for line in stage if line.code.strip())


def _clamped(fragment: str) -> str:
    """Makes a shader clamp its result, as the 16-bit normalised target that a browser's half floats replace would have."""
    output = OUTPUT.search(fragment)
    assert output
    name = output[1]
    main = f"void unclamped_main();\nvoid main() {{ unclamped_main(); {name} = clamp({name}, 0.0, 1.0); }}\n"
    return MAIN.sub(f"{main}void unclamped_main(", fragment, count=1)


def _deflated(texels: NDArray[Any]) -> tuple[int, bytes]:
    """Compresses pixels, after subtracting from each byte the byte `stride` before it (the previous texel or row, if any)."""
    data = np.frombuffer(texels.tobytes(), np.uint8)
    candidates = {0: data}
    for stride in (texels[0, 0].nbytes, texels[0].nbytes):
        candidates[stride] = np.concatenate([data[:stride], data[stride:] - data[:-stride]])
    stride = min(candidates, key=lambda stride: len(zlib.compress(candidates[stride].tobytes(), 1)))
    return stride, zlib.compress(candidates[stride].tobytes())


def _as_lossy_webp(texels: NDArray[Any]) -> bytes | None:
    if texels.dtype != np.uint8 or texels.shape[2] != 4 or texels[..., 3].min() < 255:
        return None
    for quality in (90, 97):
        file = io.BytesIO()
        Image.fromarray(texels[..., :3]).save(file, "WEBP", quality=quality)
        error = np.asarray(Image.open(file), np.float32) - texels[..., :3]
        if np.mean(error**2) <= 255**2 / 10 ** (MIN_LOSSY_PSNR / 10):
            return file.getvalue()
    return None
