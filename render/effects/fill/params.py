from ...scene.color import Color
from ...scene.fields import Params, color, setting
from ...scene.gradient import CssGradient


class FillParams(Params):
    ground: Color = color(
        "black", "The background, which shows through where color is not opaque.", needs="transparent=false"
    )
    color: CssGradient = setting(
        "linear-gradient(160deg, #2b1a6e, #0b0a1f)",
        "A CSS colour, or a linear-gradient() or radial-gradient().",
        metavar="CSS",
        keyframes=True,
        main=True,
    )
