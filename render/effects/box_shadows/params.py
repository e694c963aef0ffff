from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ...scene.color import Color
from ...scene.fields import AUTO, InputFile, color, number, setting
from ...scene.modes import ModeParams
from ...scene.shadows import Shadow, ShadowList, length_in_pixels
from ...scene.type import Font, MarkParams, Word, font_setting
from ...scene.units import LARGEST_SIDE, Size
from .colors import BLOCKS, PASTELS, BlockList, ColorList

ModeName = Literal["css", "drop", "mixer", "blocks", "grid"]

# The parameters that each mode uses, besides `mode` and `ground`.
PARAMS_OF_MODE: dict[ModeName, set[str]] = {
    "css": {"css", "box", "radius", "fill", "zoom", "viewport"},
    "drop": {"css", "word", "image", "scale", "fill", "zoom", "viewport", "flow", *MarkParams.model_fields},
    "mixer": {"count", "palette", "fill", "tap_seconds", "flow"},
    "blocks": {"blocks", "tap_seconds"},
    "grid": {"count", "palette", "blur", "roundness", "tap_seconds", "flow"},
}
# If `mode` is auto, the first of these parameters that is given selects it.
MODE_OF_PARAM: dict[str, ModeName] = {
    "image": "drop",
    "word": "drop",
    "logo": "drop",
    "css": "css",
    "box": "css",
    "blocks": "blocks",
}

CARD_CSS = ", ".join(f"0 {depth}px {depth}px #1e29591a" for depth in (1, 2, 4, 8, 16, 32))
DROP_CSS = (
    "7px 9px #ffc233, 14px 18px #ff7a2e, 21px 27px #f0366b, 28px 36px #9c2a9e, 35px 45px #3d1d7a, "
    "54px 70px 44px #05021ab0"
)
# The drop mode leaves `ground` and `fill` as None, because their defaults depend on the subject and on each other.
MODE_DEFAULTS: dict[str, dict[str, Any]] = {
    "css": {"ground": "#eef0f6", "fill": "white", "css": CARD_CSS, "box": "320x200"},
    "drop": {"css": DROP_CSS, "viewport": "1280x720"},
    "mixer": {"ground": "#2e2d54", "fill": "#4a4985", "palette": PASTELS, "count": 60},
    "blocks": {"ground": "#efe8da", "blocks": BLOCKS},
    "grid": {"ground": "#0a0912", "count": 100},
}


def _sides(box: Any) -> Any:
    return box if isinstance(box, list | tuple) else Size.parse(box)


# The box is not a `Size`, because keyframes would then move its sides in whole px.
Side = Annotated[float, Field(ge=0, le=LARGEST_SIDE)]
Sides = Annotated[tuple[Side, Side], BeforeValidator(_sides, json_schema_input_type=str | tuple[float, float])]


class BoxShadowsParams(ModeParams, MarkParams):
    brand_color: ClassVar = "fill"

    mode: ModeName = setting(
        AUTO, "The kind of picture. auto is grid, unless css, box, word, logo, image or blocks is given.", main=True
    )
    ground: Color | None = color(AUTO, "The background. Each mode has its own default.")
    css: ShadowList | None = setting(
        AUTO, "css, drop: the shadows, as pasted from a stylesheet.", metavar="TEXT", keyframes=True, main=True
    )
    box: Sides | None = setting(AUTO, "css: the size of the box in px. auto is 320x200.", metavar="WxH", keyframes=True)
    radius: float = number(
        16,
        0,
        100_000,
        "css: the corner radius. A large one gives a pill or a circle.",
        unit="px",
        main=True,
        useful=(0, 160),
    )
    fill: Color | None = color(AUTO, "css, drop, mixer: the colour of the box, the word or the tiles.", main=True)
    zoom: float = number(1, 0.01, 100, "css, drop: multiplies every length in px.")
    viewport: Size | None = setting(
        AUTO,
        "css, drop: scales lengths so that a page of this size fits the frame. auto is 1280x720 in drop, and unscaled in css.",
        metavar="WxH",
    )
    word: Word | None = setting(
        None,
        "drop: the text that casts the shadows. With no logo or image, the default is 'shadow'.",
        metavar="TEXT",
        main=True,
    )
    font: Font = font_setting("sans-bold")
    image: InputFile | None = setting(
        None, "drop: a picture to use instead of a word. Its alpha is the outline.", metavar="FILE"
    )
    scale: float = number(
        0.7, 0.05, 1, "drop: the fraction of the frame that the word, logo or image spans.", fixed=True
    )
    blocks: BlockList | None = setting(
        AUTO,
        "blocks: a relative size and a colour for each block, such as '3 tomato, 1 navy'.",
        metavar="LIST",
        main=True,
    )
    count: int | None = number(
        AUTO,
        1,
        2000,
        "grid, mixer: the approximate number of cells. auto is 100 in grid and 60 in mixer.",
        fixed=True,
        main=True,
        useful=(4, 400),
    )
    palette: ColorList | None = setting(
        AUTO, "grid, mixer: your own colours, separated by commas.", metavar="LIST", main=True
    )
    blur: float = number(0.5, 0, 2, "grid: the blur in the troughs of the waves.", unit="cells", main=True)
    roundness: float = number(0.5, 0, 1, "grid: the shape of the cells, from squares (0) to circles (1).", main=True)
    flow: float = number(1, 0, 10, "grid, mixer, drop: the speed of the waves or of the circling lamp.", fixed=True)
    tap_seconds: float = number(
        2, 0.2, 3600, "grid, mixer, blocks: the time between the ghost's taps.", unit="s", fixed=True
    )

    _with_unit = field_validator("radius", mode="before")(length_in_pixels)

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        implied = (mode for name, mode in MODE_OF_PARAM.items() if name in given)
        mode = given.get("mode") or next(implied, "grid")
        word = "shadow" if mode == "drop" and not given.keys() & {"logo", "image"} else None
        return {"mode": mode, "word": word, **MODE_DEFAULTS.get(str(mode), {})}

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        if self.mode == "drop" and any(shadow.spread or shadow.inset for shadow in self.shadows):
            raise ValueError("css: a drop shadow has an offset, a blur and a colour, but no spread or inset")
        if self.logo and self.image:
            raise ValueError("logo and image cannot be used together. Leave one out")
        return self

    @property
    def drawn_text(self) -> str | None:
        return self.word if self.mode == "drop" and not self.image else None

    @property
    def shadows(self) -> tuple[Shadow, ...]:
        return self.css.shadows if self.css else ()

    def pixels_per_css_px(self, size: Size) -> float:
        """How many output pixels a CSS px covers in a frame of this size."""
        page = self.viewport or size
        return self.zoom * min(size.width / page.width, size.height / page.height)
