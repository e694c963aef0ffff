"""The `logo` parameter, which means the same in every effect."""

from .fields import InputFile, setting
from .type import TypeParams


class MarkParams(TypeParams):
    """Base class for the parameters of an effect that draws a word, a logo, or both."""

    logo: InputFile | None = setting(
        None,
        "A logo, as an SVG or image. Its background is removed. With a word, the two form a lock-up.",
        metavar="IMAGE",
        main=True,
    )
