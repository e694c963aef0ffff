"""From the user's material, or a stand-in, to its player."""

import numpy as np

from ....errors import InputError
from ....gpu.context import Gpu
from ....media.mark import Mark
from ....media.material import Footage, Picture
from ....scene.units import Size
from ...kit.image import LARGEST_SIDE, ImageTexture, Spot, fitted
from .. import stand_ins
from ..bindings import SOUND_KINDS, Binding, StandIn, is_mark
from ..params import IMAGE
from .analyser import samples_of
from .cubes import LARGEST_FACE, LARGEST_VOLUME, faces_of, read_volume, slices_of
from .material import Material, VolumeFile
from .players import Converted, Converter, Framing, Player, SoundTexture, Still
from .textures import sixteen_bits, upload


def player_of(gpu: Gpu, binding: Binding, material: Material, framing: Framing) -> Player:
    content = material.content
    if isinstance(binding.source, StandIn):
        return stand_ins.player_of(gpu, binding, framing)
    if binding.kind in SOUND_KINDS:
        return SoundTexture(gpu, binding, samples_of(content, repeat=bool(material.period)))
    if binding.kind == "cube":
        return _cube(gpu, binding, content)
    if binding.kind == "volume":
        return _volume(gpu, binding, content)
    if is_mark(binding):
        return _mark(gpu, binding, content, framing)
    if binding.fitted or binding.source == IMAGE:
        image = ImageTexture(gpu, content, framing.size, framing.fit, repeat=bool(material.period))
        spot = fitted(image.aspect, framing.size, framing.fit, framing.focus)
        return Converted(image, Converter(gpu, binding, framing.size, straight=framing.straight), spot)
    if isinstance(content, Footage):
        size = Size(*content.size)
        size = size.scaled(min(1, LARGEST_SIDE / max(size)))
        image = ImageTexture(gpu, content, size, "cover", repeat=bool(material.period))
        return Converted(image, Converter(gpu, binding, size, straight=True))
    return _still(gpu, binding, content, framing.size)


def _still(gpu: Gpu, binding: Binding, picture: Picture, frame: Size) -> Player:
    # An SVG has no size of its own, so it is drawn as large as the frame.
    side = max(*frame, 256) if picture.is_vector else LARGEST_SIDE
    pixels = picture.pixels(min(side, LARGEST_SIDE, gpu.largest_texture))
    return Still(upload(gpu, sixteen_bits(pixels, binding.srgb), binding))


def _cube(gpu: Gpu, binding: Binding, pictures: tuple[Picture, ...]) -> Player:
    longest_side = LARGEST_FACE if len(pictures) > 1 else 3 * LARGEST_FACE
    faces = faces_of([picture.pixels(longest_side) for picture in pictures], pictures[0].path)
    return Still(upload(gpu, sixteen_bits(faces, binding.srgb), binding))


def _volume(gpu: Gpu, binding: Binding, content: VolumeFile | tuple[Picture]) -> Player:
    if isinstance(content, VolumeFile):
        texels = read_volume(content.path)
        return Still(upload(gpu, texels * np.uint16(257) if texels.dtype == np.uint8 else texels, binding))
    (file,) = content
    slices = slices_of(file.pixels(), file.path)
    if max(slices.shape) > LARGEST_VOLUME:
        raise InputError(f"{file.path}: a volume may have {LARGEST_VOLUME} slices of {LARGEST_VOLUME} pixels a side")
    return Still(upload(gpu, sixteen_bits(slices, binding.srgb), binding))


def _mark(gpu: Gpu, binding: Binding, mark: Mark, framing: Framing) -> Player:
    """White or in its own colours, in the middle of a clear frame."""
    width, height = framing.size
    em_pixels = framing.mark_size * min(width / mark.size[0], height / mark.size[1])
    coverage = (mark.mask if framing.logo_colors else mark.stencil)(em_pixels)[..., None] / 255
    own = mark.colors(em_pixels, with_logo=framing.logo_colors) / 255
    own_share = np.minimum(own[..., 3:], coverage)
    premultiplied = np.dstack([own[..., :3] * own_share + coverage - own_share, coverage])
    texture = gpu.texture(np.rint(255 * premultiplied).astype(np.uint8))
    spot = Spot((width - texture.width) // 2, (height - texture.height) // 2, *texture.size)
    return Converted(Still(texture), Converter(gpu, binding, framing.size, straight=framing.straight), spot)
