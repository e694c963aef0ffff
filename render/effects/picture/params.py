from ...scene.fields import REQUIRED, InputFile, setting
from ...scene.image import FittedImageParams
from ...scene.units import LARGEST_SIDE


class PictureParams(FittedImageParams):
    image: InputFile = setting(
        REQUIRED, "The picture to show: an image, an SVG, a video or an animated image.", metavar="FILE", main=True
    )

    def natural_size(self) -> tuple[float, float]:
        """For scene/flex.py: the picture's size in pixels. An SVG counts as large enough to fill any box."""
        from ...media.identify import identify  # these are slow to import
        from ...media.material import read_picture

        if size := identify(self.image).size:
            return size
        width, height = read_picture(self.image).size
        return width * LARGEST_SIDE, height * LARGEST_SIDE
