from ...scene.color import Color
from ...scene.fields import AUTO, color, number
from ...scene.image import FittedImageParams


class HalftoneParams(FittedImageParams):
    lines: float = number(70, 4, 600, "The number of rows of dots.", unit="per short side", main=True, useful=(20, 200))
    angle: float = number(45, -360, 360, "The clockwise angle of the rows of dots.", unit="degrees", useful=(0, 90))
    ink: Color | None = color(
        AUTO, "Print in this one colour. auto is cyan, magenta, yellow and black, or white on dark paper.", main=True
    )
    paper: Color | None = color(AUTO, "The paper's colour. auto is cream, or nearly black for a pale ink.", main=True)
