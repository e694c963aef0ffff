"""The parameters that every effect with a whole picture shares."""

from typing import ClassVar, Literal

from .fields import InputFile, Params, number, setting

Fit = Literal["contain", "cover"]


class ImageParams(Params):
    played: ClassVar[tuple[str, ...]] = ("image",)

    image: InputFile | None = setting(None, "A still or footage to redraw, where nothing lies beneath.", metavar="FILE")
    fit: Fit = setting("contain", "All of the image, or a crop that fills the frame.")
    focus: float = number(0.5, 0, 1, "Moves that crop from the left or top to the right or bottom.")
    repeat: bool = setting(False, "Start footage again after its end. Otherwise its last frame holds.")
    mute: bool = setting(False, "Leave out footage's sound.")
