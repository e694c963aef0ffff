from ...scene.fields import REQUIRED, InputFile, setting
from ...scene.image import FittedImageParams


class PictureParams(FittedImageParams):
    image: InputFile = setting(
        REQUIRED, "The picture to show: an image, an SVG, a video or an animated image.", metavar="FILE", main=True
    )
