from ...scene.fields import number
from ...scene.image import FittedImageParams


class BloomParams(FittedImageParams):
    strength: float = number(0.5, 0, 4, "The brightness of the glow.", main=True, useful=(0, 2))
    radius: float = number(0.07, 0.002, 0.3, "How far the glow spreads.", unit="short sides", main=True)
    threshold: float = number(0.5, 0, 0.99, "Only colours that are brighter than this glow.", main=True)
