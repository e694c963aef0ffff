"""Creates the texture player for a user's file, word or logo, or for a stand-in."""

import numpy as np

from ....errors import InputError
from ....gpu.context import Gpu
from ....media.mark import Mark
from ....media.material import Footage, StillImage
from ....scene.units import Size
from ...kit.image import MAX_TEXTURE_SIDE, ImageRect, ImageTexture, fit_image
from .. import stand_ins
from ..bindings import SOUND_KINDS, Binding, StandIn, is_mark
from ..params import IMAGE
from .analyser import samples_of
from .cubes import MAX_FACE_SIDE, MAX_VOLUME_SIDE, faces_of, read_volume, slices_of
from .material import InputContent, VolumeFile
from .players import ConvertingPlayer, Framing, PictureConverter, SoundPlayer, StillPlayer, TexturePlayer
from .textures import to_uint16, upload


def player_of(gpu: Gpu, binding: Binding, material: InputContent, framing: Framing) -> TexturePlayer:
    content = material.content
    if isinstance(binding.source, StandIn):
        return stand_ins.player_of(gpu, binding, framing)
    if binding.kind in SOUND_KINDS:
        return SoundPlayer(gpu, binding, samples_of(content, repeat=bool(material.period)))
    if binding.kind == "cube":
        return _cube(gpu, binding, content)
    if binding.kind == "volume":
        return _volume(gpu, binding, content)
    if is_mark(binding):
        return _mark(gpu, binding, content, framing)
    if binding.fitted or binding.source == IMAGE:
        image = ImageTexture(gpu, content, framing.size, framing.fit, repeat=bool(material.period))
        rect = fit_image(image.aspect, framing.size, framing.fit, framing.focus)
        return ConvertingPlayer(image, PictureConverter(gpu, binding, framing.size, straight=framing.straight), rect)
    if isinstance(content, Footage):
        size = content.size.scaled(min(1, MAX_TEXTURE_SIDE / max(content.size)))
        image = ImageTexture(gpu, content, size, "cover", repeat=bool(material.period))
        return ConvertingPlayer(image, PictureConverter(gpu, binding, size, straight=True))
    return _still(gpu, binding, content, framing.size)


def _still(gpu: Gpu, binding: Binding, picture: StillImage, frame: Size) -> TexturePlayer:
    # An SVG has no size of its own, so it is drawn as large as the frame.
    side = max(*frame, 256) if picture.is_vector else MAX_TEXTURE_SIDE
    pixels = picture.pixels(min(side, MAX_TEXTURE_SIDE, gpu.largest_texture))
    return StillPlayer(upload(gpu, to_uint16(pixels, binding.srgb), binding))


def _cube(gpu: Gpu, binding: Binding, pictures: tuple[StillImage, ...]) -> TexturePlayer:
    longest_side = MAX_FACE_SIDE if len(pictures) > 1 else 3 * MAX_FACE_SIDE
    faces = faces_of([picture.pixels(longest_side) for picture in pictures], pictures[0].path)
    return StillPlayer(upload(gpu, to_uint16(faces, binding.srgb), binding))


def _volume(gpu: Gpu, binding: Binding, content: VolumeFile | tuple[StillImage]) -> TexturePlayer:
    if isinstance(content, VolumeFile):
        texels = read_volume(content.path)
        return StillPlayer(upload(gpu, texels * np.uint16(257) if texels.dtype == np.uint8 else texels, binding))
    (file,) = content
    slices = slices_of(file.pixels(), file.path)
    if max(slices.shape) > MAX_VOLUME_SIDE:
        raise InputError(f"{file.path}: a volume may have {MAX_VOLUME_SIDE} slices of {MAX_VOLUME_SIDE} pixels a side")
    return StillPlayer(upload(gpu, to_uint16(slices, binding.srgb), binding))


def _mark(gpu: Gpu, binding: Binding, mark: Mark, framing: Framing) -> TexturePlayer:
    """The word or logo, in white or in its own colours, centred in a transparent frame."""
    width, height = framing.size
    em_pixels = framing.mark_size * min(width / mark.size[0], height / mark.size[1])
    coverage = (mark.mask if framing.logo_colors else mark.stencil)(em_pixels)[..., None] / 255
    own = mark.colors(em_pixels, with_logo=framing.logo_colors) / 255
    own_coverage = np.minimum(own[..., 3:], coverage)
    premultiplied = np.dstack([own[..., :3] * own_coverage + coverage - own_coverage, coverage])
    texture = gpu.texture(np.rint(255 * premultiplied).astype(np.uint8))
    rect = ImageRect((width - texture.width) // 2, (height - texture.height) // 2, *texture.size)
    return ConvertingPlayer(
        StillPlayer(texture), PictureConverter(gpu, binding, framing.size, straight=framing.straight), rect
    )
