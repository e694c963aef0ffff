from ...scene.fields import number
from ...scene.image import FittedImageParams


class BlurParams(FittedImageParams):
    radius: float = number(
        0.02,
        0,
        0.5,
        "The standard deviation of the blur, as in CSS's blur().",
        unit="short sides",
        main=True,
        useful=(0, 0.1),
    )
