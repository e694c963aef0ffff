from ...scene.fields import number
from ...scene.image import FittedImageParams


class GrainParams(FittedImageParams):
    amount: float = number(0.03, 0, 0.5, "The strength of the grain.", main=True, useful=(0, 0.15))
    coarseness: float = number(
        1.4, 0.5, 20, "The size of a grain.", unit="720ths of the short side", main=True, useful=(1, 6)
    )
    chroma: float = number(0.2, 0, 1, "How colourful the grain is: 0 is grey, and 1 is like colour film.")
    rate: float = number(
        24,
        0,
        120,
        "How often the grain changes. At 0 it stands still, which makes a video far smaller.",
        unit="per second",
        fixed=True,
    )
