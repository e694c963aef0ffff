"""Uploads arrays as textures for a user's shader, and sets their filtering and wrapping."""

from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from ....arrays import linear_from_srgb
from ....gpu.context import Gpu
from ....gpu.target import NUMPY_TYPES
from ..bindings import Binding

Texture = moderngl.Texture | moderngl.TextureCube | moderngl.Texture3D


def upload(gpu: Gpu, texels: NDArray[Any], binding: Binding) -> Texture:
    """Creates a texture from an array.

    `texels` is (height, width, channels) with the top row first, or a stack of those for a cube map or a volume.
    """
    if binding.kind == "picture":
        texture: Texture = gpu.texture(texels[::-1] if binding.flip else texels)
    else:
        if binding.kind == "cube" and binding.flip:
            texels = texels[[0, 1, 3, 2, 4, 5], ::-1]  # flipping also swaps the top and bottom faces
        depth, height, width, channels = texels.shape
        dtype = next(name for name, kind in NUMPY_TYPES.items() if kind == texels.dtype)
        data = np.ascontiguousarray(texels)
        if binding.kind == "cube":
            texture = gpu.own(gpu.context.texture_cube((width, height), channels, data, dtype=dtype))
        else:
            texture = gpu.own(gpu.context.texture3d((width, height, depth), channels, data, dtype=dtype))
        gpu.check()
    set_sampling(texture, binding)
    return texture


def to_uint16(pixels: NDArray[np.floating[Any]], srgb: bool) -> NDArray[np.uint16]:
    """Converts floats to 16-bit integers, and to linear light if `srgb` is set. It overwrites `pixels`.

    16 bits hold every 8-bit value exactly, and a software renderer filters them more precisely than 8 bits.
    """
    if srgb:
        pixels[..., :3] = linear_from_srgb(pixels[..., :3])
    pixels *= 65535
    return np.asarray(np.rint(pixels, out=pixels), np.uint16)


def set_sampling(texture: Texture, binding: Binding) -> None:
    """Applies the binding's filter and wrap mode. Call it whenever the texels change, because it builds the mipmaps."""
    near = moderngl.NEAREST if binding.filter == "nearest" else moderngl.LINEAR
    if binding.filter == "mipmap":
        texture.build_mipmaps()
        texture.filter = (moderngl.LINEAR_MIPMAP_LINEAR, near)
    else:
        texture.filter = (near, near)
    repeats = binding.wrap == "repeat"
    if not isinstance(texture, moderngl.TextureCube):
        texture.repeat_x = texture.repeat_y = repeats
    if isinstance(texture, moderngl.Texture3D):
        texture.repeat_z = repeats
