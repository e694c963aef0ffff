"""The format of a timeline, which scripts the input that a live visitor would give, and changes parameters over time."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, FailFast, model_validator

from .box_style import PivotValue
from .clock import LATEST_SECONDS
from .easing import Ease
from .fields import REQUIRED, Model, number, setting
from .formula import Formula
from .lengths import NumberOrLength, length
from .quantities import in_unit

# A pointer may be outside the frame by up to the frame's width or height.
MIN_POSITION, MAX_POSITION = -1, 2


def _check_position(position: float) -> float:
    if not MIN_POSITION <= position <= MAX_POSITION:
        raise ValueError(
            f"{position:g} looks like pixels. Positions are fractions of the frame, from 0 to 1, measured from the top left"
        )
    return position


def _as_fraction(position: Any) -> Any:
    if isinstance(position, bool):
        raise ValueError(f"must be a number, not {position}")
    return in_unit(position, "%")


Position = Annotated[float, BeforeValidator(_as_fraction), AfterValidator(_check_position)]


class TimelineEntry(Model):
    may_hold_paths: ClassVar[bool] = False  # lets `paths_in` skip a long recording

    at: float = number(REQUIRED, 0, LATEST_SECONDS, "The time of this entry, in scene time.", unit="s")


class PointerKey(TimelineEntry):
    x: Position | None = setting(None, "The horizontal position: 0 is the left edge, and 1 is the right.")
    y: Position | None = setting(None, "The vertical position: 0 is the top edge, and 1 is the bottom.")
    ease: Ease = setting(
        "linear", "The easing towards this key: linear, hold, spring, a CSS name or function, or spline."
    )
    down: bool | None = setting(None, "Presses the pointer, until a later key sets this to false.")
    away: bool = setting(False, "The pointer leaves. The ghost takes over, if it is on.")

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if (self.x is None) != (self.y is None):
            raise ValueError("needs both x and y")
        if self.x is None and self.down is None and not self.away:
            raise ValueError("needs x and y, or down, or away = true")
        return self


class Tap(TimelineEntry):
    x: Position = setting(0.5, "The horizontal position: 0 is the left edge, and 1 is the right.")
    y: Position = setting(0.5, "The vertical position: 0 is the top edge, and 1 is the bottom.")


class Message(TimelineEntry):
    duration: float = number(1.2, 0.01, 60, "The time that the message takes to cross the card.", unit="s")
    direction: Literal["right", "left", "down", "up"] = setting("right", "The direction in which the message travels.")


# The properties that position a layer in its parent and can be keyframed, with their ranges.
POSE_RANGES = {
    "x": (-10, 10),
    "y": (-10, 10),
    "scale": (0, 100),
    "rotate": (-36000, 36000),
    "opacity": (0, 1),
    "radius": (0, 0.5),
}


POSE_KEYS = (*POSE_RANGES, "origin")


def _layer_property(name: str, declare: Callable[..., Any] = number) -> Any:
    return declare(None, *POSE_RANGES[name], f"The layer's {name} at this time.")


class Keyframe(TimelineEntry):
    may_hold_paths: ClassVar[bool] = True

    ease: Ease = setting("linear", "The easing from each parameter's previous value.")
    params: dict[str, Any] = setting({}, "The values that the parameters reach at this time.")
    x: NumberOrLength | None = _layer_property("x", length)
    y: NumberOrLength | None = _layer_property("y", length)
    scale: float | None = _layer_property("scale")
    rotate: float | None = _layer_property("rotate")
    opacity: float | None = _layer_property("opacity")
    radius: NumberOrLength | None = _layer_property("radius", length)
    origin: PivotValue | None = setting(None, "The layer's origin at this time.")

    @property
    def pose(self) -> dict[str, Any]:
        return {name: value for name in POSE_KEYS if (value := getattr(self, name)) is not None}

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if "params" not in self.model_fields_set and not self.pose:
            raise ValueError(f"needs params or, in a layer, one of {', '.join(POSE_KEYS)}")
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _keep_formulas(cls, table: Any, check: Callable[[Any], Self]) -> Self:
        """A formula is validated by its first value, and then takes that value's place."""
        formulas = {key: one for key, one in table.items() if isinstance(one, Formula)} if type(table) is dict else {}
        if not formulas:
            return check(table)
        return check(table | {key: one.written_at_start for key, one in formulas.items()}).model_copy(update=formulas)


class FormulaKeyframe(Keyframe):
    """Holds the formula of one setting, from time 0. The setting itself holds only the formula's first value."""

    formula: Any = None

    @classmethod
    def of(cls, formula: Formula, *, is_param: bool) -> Self:
        values: dict[str, Any] = {formula.name: {formula.entry: formula} if formula.entry else formula}
        return cls.model_construct(at=0.0, formula=formula, **({"params": values} if is_param else values))


class Timeline(Model):
    # Validation stops at the first mistake, because only that one is reported and a list may have a million entries.
    pointer: Annotated[tuple[PointerKey, ...], FailFast()] = ()
    tap: Annotated[tuple[Tap, ...], FailFast()] = ()
    message: Annotated[tuple[Message, ...], FailFast()] = ()
    keyframe: Annotated[tuple[Keyframe, ...], FailFast()] = ()


def _check_bounds(bounds: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= bounds[0] <= bounds[1]:
        raise ValueError(f"must be [min, max] in seconds, not {list(bounds)}")
    return bounds


def _as_seconds_pair(bounds: Any) -> Any:
    if not isinstance(bounds, list | tuple) or len(bounds) != 2:
        raise ValueError(f"must be [min, max] in seconds, not {bounds!r:.60}")
    return [in_unit(bound, "s") for bound in bounds]


SecondsRange = Annotated[tuple[float, float], BeforeValidator(_as_seconds_pair), AfterValidator(_check_bounds)]


class Expect(Model):
    """The timing that `lightrender timing` and `batch` require of one patch of the picture."""

    probe: tuple[Position, Position] = setting((0.5, 0.5), "The position of the patch to measure.")
    peak_at: SecondsRange | None = setting(
        None, "The time at which the patch differs most from the first frame: [min, max]."
    )
    half_life_seconds: SecondsRange | None = setting(
        None, "The time from the peak until the difference stays below half: [min, max]."
    )
    fade_seconds: SecondsRange | None = setting(
        None, "The time from the peak until the difference stays below 5%: [min, max]."
    )

    @model_validator(mode="after")
    def _check_expectation(self) -> Self:
        if not all(0 <= position <= 1 for position in self.probe):
            raise ValueError(f"the probe {list(self.probe)} is outside the frame, which runs from 0 to 1")
        if not (self.peak_at or self.half_life_seconds or self.fade_seconds):
            raise ValueError("needs peak_at, half_life_seconds or fade_seconds")
        return self
