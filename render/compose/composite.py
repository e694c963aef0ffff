"""The draw call that composites a layer's picture onto its parent's canvas."""

import math
from typing import NamedTuple, get_args

import moderngl
import numpy as np

from ..arrays import Floats
from ..gpu.canvas import Canvas
from ..gpu.target import Box
from ..gpu.workspace import Workspace
from ..scene.film import Blend
from .snapshot import PRECISE, copy
from .transform import is_integral, scaling

MAX_TAPS = 4  # along each axis, for a picture that is reduced
MAX_CUBIC_REDUCTION = 1.15  # the cubic filter would alias if a picture were reduced by more than this factor


class ClipShape(NamedTuple):
    """The uniforms of shaders/compose/place.frag that clip a picture to its layer's box."""

    box_from_pixel: Floats
    half_size: tuple[float, float]
    radius: float
    wipe: tuple[float, float, float]
    border_width: float = 0
    border_color: tuple[float, ...] = (0, 0, 0, 0)  # premultiplied


def composite(
    workspace: Workspace,
    canvas: Canvas,
    region: Box,
    picture: moderngl.Texture,
    uv_from_pixel: Floats,
    *,
    opacity: float = 1.0,
    clip: ClipShape | None = None,
    mask: moderngl.Texture | None = None,
    blend: str = "normal",
    replaces: bool = False,
    is_blurred: bool = False,
    tint: tuple[float, ...] | None = None,
) -> None:
    """Draws `picture` over a region of the canvas. `mask` covers the same area as `picture`.

    With `replaces`, the picture takes the place of the backdrop even where the picture is transparent, as a filter's does.
    A picture that `is_blurred` has no detail to keep sharp, and gets the cheaper linear filter.
    With a premultiplied `tint`, that colour is drawn through the picture's alpha.
    """
    backdrop = None
    if replaces or blend != "normal":
        backdrop = canvas.on(workspace.scratch("backdrop", canvas.tile.size, dtype=PRECISE))
        copy(workspace, canvas, backdrop, region)
    texels_per_sample = np.hypot(*uv_from_pixel[:2, :2].T) * picture.size
    is_aligned = is_integral(scaling(*picture.size) @ uv_from_pixel)
    # A linear filter blurs a picture that lies between samples, so a layer would go soft as soon as it began to move.
    is_cubic = bool(texels_per_sample.max() <= MAX_CUBIC_REDUCTION) and not is_aligned and not is_blurred
    # Taps at most one texel apart weigh every texel equally, wherever it falls. With fewer, moving text would shimmer.
    taps = min(max(math.ceil(texels_per_sample.max() - 0.02), 1), MAX_TAPS)
    if is_cubic or (taps == 2 and is_aligned):  # one tap on the corner between four texels gives their mean
        taps = 1
    program = workspace.gpu.program(
        "compose/place.frag",
        BLEND=get_args(Blend).index(blend),
        REPLACES=replaces,
        CLIPPED=clip is not None,
        BORDERED=bool(clip and clip.border_width),
        TINTED=tint is not None,
        MASKED=mask is not None,
        CUBIC=is_cubic,
        TAPS=taps,
    )
    shape = clip._replace(box_from_pixel=clip.box_from_pixel.T)._asdict() if clip else dict.fromkeys(ClipShape._fields)
    canvas.draw(
        program,
        region,
        blend=None if backdrop else "over",
        picture=picture,
        mask=mask,
        backdrop=backdrop and backdrop.target,
        uv_from_pixel=uv_from_pixel.T,
        picture_size=picture.size,
        uv_per_sample=texels_per_sample / picture.size,
        opacity=opacity,
        tint=tint,
        **shape,
    )
