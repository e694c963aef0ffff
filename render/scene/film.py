"""The keys that users write in a preset, a shot, a layer or a mask. Each key is declared once.

`Content` has the keys that all four share. `LayerSettings` adds the keys that place content inside a parent.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import WithJsonSchema

from .box_style import Anchor, Background, BorderCss, Padding, PivotValue, ShadowCss
from .clock import LATEST_SECONDS, exact
from .content_options import MAX_SECONDS, ContentOptions
from .entrance import EntranceKind
from .fields import FILM, number, setting
from .lengths import BoxSide, NumberOrLength, length, ratio
from .timeline import POSE_RANGES, Timeline

MAX_LAYERS, MAX_DEPTH = 200, 8

PLAIN_TRANSITIONS = ("cut", "fade", "dip", "wipe", "push")

# The values of CSS's mix-blend-mode. shaders/compose/blend.glsl numbers them in this order.
Blend = Literal[
    "normal",
    "multiply",
    "screen",
    "overlay",
    "darken",
    "lighten",
    "color-dodge",
    "color-burn",
    "hard-light",
    "soft-light",
    "difference",
    "exclusion",
    "hue",
    "saturation",
    "color",
    "luminosity",
    "plus-lighter",
]

# The key under which a parent holds a child. A shot follows the previous shot, so it has a transition and no `at`.
Role = Literal["shot", "layer", "mask"]
KEYS_OF_SHOTS, KEYS_OF_LAYERS = ("transition", "transition_seconds"), ("at",)

# The builder validates each child separately, so that errors name it. Hiding the children's type from pydantic
# also saves a scene without layers the start-up time of building their validator.
if TYPE_CHECKING:
    Children = tuple["LayerSettings", ...]
    Mask: TypeAlias = "LayerSettings | None"
else:
    Children = tuple[Any, ...]
    Mask = Any


_SOURCE = {"type": ["object", "string"]}
Variables = Annotated[Any, WithJsonSchema({"anyOf": [_SOURCE, {"type": "array", "items": _SOURCE}]})]


class Content(Timeline, ContentOptions):
    """An effect, then a sequence of shots over the effect, then layers over the shots."""

    effect: str = setting(FILM, "The effect to draw. A film of shots and layers needs none.")
    preset: str | None = setting(None, "A file or a built-in preset to start from. The keys here override its keys.")
    vars: Variables = setting({}, "Variables for {{ expressions }}: a table, a TOML or JSON file, or a list of those.")
    params: Any = setting({}, "The effect's parameters.")
    shot: Children = setting((), "Shots, which play one after another.")
    layer: Children = setting((), "Layers, from the bottom to the top.")

    @property
    def children(self) -> "list[LayerSettings]":
        return [*self.shot, *self.layer]

    def walk(self) -> "Iterator[Content]":
        """This content and all its descendants, hidden ones included."""
        yield self
        for child in self.children:
            yield from child.walk()


def _transform(name: str, default: float, help: str, unit: str = "") -> Any:
    return number(default, *POSE_RANGES[name], help, unit=unit)


def _length(name: str, default: float, help: str, unit: str) -> Any:
    return length(default, *POSE_RANGES[name], help, unit=unit)


def _side(help: str, unit: str) -> Any:
    return length(1, 0.001, 4, help, unit=unit, fixed=True, fits_content=True)


def _duration(help: str) -> Any:
    return number(0.5, 0.001, MAX_SECONDS, help, unit="s", fixed=True)


class LayerSettings(Content):
    """A shot, a layer or a mask."""

    at: float = number(0, 0, LATEST_SECONDS, "When the layer appears, in its parent's time.", unit="s", fixed=True)
    x: NumberOrLength = _length("x", 0.5, "Where the box's anchor is, from the left.", "parent's widths")
    y: NumberOrLength = _length("y", 0.5, "Where the box's anchor is, from the top.", "parent's heights")
    anchor: Anchor = setting("center", "The point of the box that x and y place.")
    width: BoxSide = _side(
        "The width of the box, which is the effect's frame. auto fits the content.", "parent's widths"
    )
    height: BoxSide = _side("The height of the box. auto fits the content.", "parent's heights")
    aspect: float | None = ratio("The box keeps this ratio of width to height, such as 1 or 16/9.")
    origin: PivotValue = setting(
        "center",
        "The point that scale and rotate turn about: an anchor, two fractions of the box, or pointer.",
        keyframes=True,
        examples=("center", "top-left", "pointer"),
    )
    scale: float = _transform("scale", 1, "Enlarges the layer about its origin.")
    click_zoom: float = number(1, 1, 10, "Zooms in by this factor on each tap or press, and out again.", fixed=True)
    rotate: float = _transform("rotate", 0, "Rotates the layer clockwise.", "degrees")
    opacity: float = _transform("opacity", 1, "0 is invisible, and 1 is fully visible.")
    radius: NumberOrLength = _length("radius", 0, "Rounds the box's corners.", "short sides")
    background: Background = setting(None, "A CSS colour or gradient behind the layer's content.", metavar="CSS")
    border: BorderCss = setting(None, "A line inside the box's edge, such as 2px solid white.", metavar="CSS")
    shadow: ShadowCss = setting(None, "Shadows of the layer's alpha, such as 0 1vmin 3vmin #0008.", metavar="CSS")
    padding: Padding = setting(None, "The space inside the box's edges: from one to four lengths.", metavar="CSS")
    stack: Literal["column", "row"] | None = setting(None, "Lays out the layer's layers one after another.")
    gap: NumberOrLength = length(0, 0, 1, "The space between a stack's layers.", unit="short sides", fixed=True)
    align_items: Literal["center", "start", "end", "stretch"] = setting("center", "Aligns the layers across a stack.")
    justify: Literal["center", "start", "end", "space-between", "space-around", "space-evenly"] = setting(
        "center", "Places the layers along a stack."
    )
    blend: Blend = setting("normal", "How the layer mixes with the layers beneath, as in CSS's mix-blend-mode.")
    mask: Mask = setting(None, "Another layer's table. This layer shows only where that one is opaque.")
    hidden: bool = setting(False, "Leave out the layer's picture and sound.")
    enter: EntranceKind | None = setting(None, "How the layer appears. words and letters are for text.")
    enter_seconds: float = _duration("The length of the entrance.")
    exit: EntranceKind | None = setting(None, "How the layer disappears.")
    exit_seconds: float = _duration("The length of the exit.")
    loop_seconds: float | None = number(
        None,
        0.001,
        MAX_SECONDS,
        "The effect repeats after this long, if it can. A nested preset that loops sets this key.",
        unit="s",
        fixed=True,
    )
    # After validation, this is one of PLAIN_TRANSITIONS or an `EffectTransition`.
    transition: Any = setting(
        "cut",
        "The transition into this shot: cut, fade, dip, wipe, push, relay, a shader file, "
        "a table with source and uniform, or a table with effect and that effect's parameters.",
    )
    transition_seconds: float = _duration("The length of the transition.")

    @property
    def children(self) -> "list[LayerSettings]":
        return [*super().children, *([self.mask] if self.mask else [])]

    @property
    def overlap(self) -> Fraction:
        """How long this shot overlaps the previous one."""
        return Fraction(0) if self.transition == "cut" else exact(self.transition_seconds)


def keys_not_for(role: str) -> tuple[str, ...]:
    """The keys of `LayerSettings` that a child in this role cannot have."""
    return KEYS_OF_LAYERS if role == "shot" else KEYS_OF_SHOTS


def own_keys(role: str) -> list[str]:
    """The keys of a shot, layer or mask, apart from its effect, its timeline and its children."""
    content = Content.model_fields.keys() - ContentOptions.model_fields.keys()
    return [name for name in LayerSettings.model_fields if name not in (*content, *keys_not_for(role))]


# An effect either mixes the two shots itself, or draws light over a wipe between them.
EffectTransitionKind = Literal["mix", "light"]


class EffectTransition(NamedTuple):
    """A transition that an effect draws."""

    kind: EffectTransitionKind
    settings: LayerSettings


class ShotSpan(NamedTuple):
    """When a shot plays. The times are exact, so that a cut falls on the same moment at any frame rate."""

    number: int  # counting from 1, and including hidden shots
    shot: LayerSettings
    at: Fraction
    end: Fraction


def shot_spans(shots: Sequence[LayerSettings]) -> list[ShotSpan]:
    """When each shot plays. A transition overlaps two shots, except the first shot's, which starts from an empty frame."""
    spans: list[ShotSpan] = []
    for position, shot in enumerate(shots, 1):
        if not shot.hidden:
            assert shot.seconds, "the builder gives every shot a length"
            at = spans[-1].end - shot.overlap if spans else Fraction(0)
            spans.append(ShotSpan(position, shot, at, at + exact(shot.seconds)))
    return spans
