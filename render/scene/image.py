"""The parameters of every effect that shows a whole image or footage."""

from typing import ClassVar, Literal

from .color import Color
from .fields import AUTO, InputFile, Params, color, number, setting

Fit = Literal["contain", "cover"]


class ImageParams(Params):
    played: ClassVar[tuple[str, ...]] = ("image",)

    image: InputFile | None = setting(
        None, "An image or footage to filter, instead of the layers beneath.", metavar="FILE"
    )
    fit: Fit = setting("contain", "Show the whole image, or crop it to fill the frame.")
    focus: float = number(0.5, 0, 1, "Where the image is cropped: 0 keeps the left or top, and 1 the right or bottom.")
    repeat: bool = setting(
        False, "Repeat the footage when it ends, instead of holding its last frame.", needs="image:footage"
    )
    mute: bool = setting(False, "Leave out the footage's sound.", needs="image:footage")


class FittedImageParams(ImageParams):
    """For an effect that draws the image itself, on a background that fills the rest of the frame."""

    ground: Color | None = color(
        AUTO,
        "The background of the image. auto is black, or white behind a dark logo.",
        needs="image transparent=false",
    )
