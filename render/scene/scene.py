"""A scene: everything that a frame depends on, besides the time."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import FailFast, SerializeAsAny, WithJsonSchema

from ..errors import InputError, notice, suggestion
from .clock import Clock, exact
from .content_options import MAX_SECONDS
from .delivery import Delivery
from .duration import DEFAULT_SECONDS, MeasureAtRate, natural_end
from .fields import Params, setting
from .film import Content
from .frame import Frame
from .options import Options
from .paper import PRINT_DPI, paper_of
from .problems import Origin, validate
from .timeline import Expect, FormulaKeyframe, Timeline

if TYPE_CHECKING:
    from .layer import Layer

# The batch planner validates the matrix. TOML reads a layer's key, such as layer.1.word, as nested tables.
_ROWS = {"type": ["string", "array"], "description": "A CSV, JSON or JSON Lines file, or a list of tables."}
_MATRIX = {"type": "object", "properties": {"rows": _ROWS}, "additionalProperties": {"type": ["array", "object"]}}
Matrix = Annotated[dict[str, Any], WithJsonSchema(_MATRIX)]

# What `auto` means for the whole scene, which has no parent to inherit from.
ROOT_DEFAULTS = {"seed": 0, "ghost": True, "cursor": False, "transparent": False}
# These keys are resolved while a scene is built from its files, so `Scene.replace` cannot change them.
BUILT_ONCE = {"effect", "preset", "vars", "shot", "layer", "timeline", "trace_size", *Timeline.model_fields}


class Preset(Content, Options):
    """The preset format."""

    version: Literal[1] = setting(1, "The version of this format.")
    outputs: tuple[str, ...] = setting((), "The files to write. The extension chooses the format.")
    matrix: Matrix = setting({}, "For `batch`: a job for each combination of these settings' values, and of `rows`.")
    expect: Annotated[tuple[Expect, ...], FailFast()] = setting((), "Timings that `timing` and `batch` check.")


class Scene(Preset):
    """A validated preset whose defaults are resolved. It is immutable and can be pickled.

    The timeline lists are in time order, and include the entries of the `timeline` file. A scene is flat, as users
    write it. Each part of the program gets only its own share: `tree`, `frame` or `delivery`.
    """

    params: SerializeAsAny[Params]
    preset_file: Path | None = None  # `outputs` are relative to its folder
    included: tuple[Path, ...] = ()  # files of variables, the timelines of layers, nested presets and their files
    film_end: float | None = None  # the scene time at which a film ends, even if only a part of it is rendered

    if TYPE_CHECKING:  # `create` has resolved these
        seconds: float
        seed: int
        ghost: bool
        cursor: bool
        transparent: bool

    _measure: MeasureAtRate

    @classmethod
    def create(cls, fields: Mapping[str, Any], measure: MeasureAtRate, origin: Origin) -> "Scene":
        """Validates the fields and resolves their `auto` values."""
        scene = validate(cls, fields, origin)
        resolved = {name: value for name, value in ROOT_DEFAULTS.items() if getattr(scene, name) is None}
        resolved |= scene._resolved_length(measure, origin)
        # The resolved values do not count as given, so that `replace` and nested presets resolve them again.
        scene = cls.model_construct(scene.model_fields_set, **dict(scene) | resolved)
        scene._measure = measure
        if scene.clock.frames < 1:
            place = origin.name((), ())
            raise InputError(
                f"{place and place + ': '}{scene.seconds:g} seconds at {scene.fps} fps is less than one frame"
            )
        return scene

    def _resolved_length(self, measure: MeasureAtRate, origin: Origin) -> dict[str, Any]:
        """Works out `seconds` and `film_end` where they follow from the content."""
        has_seconds = "seconds" in self.model_fields_set
        # Flags that choose a part of a preset's film do not move the film's end.
        needs_film_end = self.film_end is None and bool(self.shot or (self.layer and self.preset_file))
        if has_seconds and not needs_film_end:
            return {}
        end = natural_end(self, partial(measure, self.fps), loops=self.loop, is_root=True)
        resolved: dict[str, Any] = {"film_end": float(end)} if needs_film_end and end else {}
        if has_seconds:
            return resolved
        if end is None:
            return resolved | {"seconds": float(DEFAULT_SECONDS)}
        seconds = (end - exact(self.start)) / exact(self.speed)
        if seconds <= 0:
            raise InputError(f"{origin.name((), ('start',))}: is after the film's end, {float(end):g} s")
        if seconds > MAX_SECONDS and self.shot:
            place = origin.name((), ("shot",))
            raise InputError(f"{place}: the film lasts {float(seconds):g} s; the limit is {MAX_SECONDS}")
        if seconds > MAX_SECONDS:
            notice(
                f"the scene lasts {float(seconds):g} s, but a clip ends after {MAX_SECONDS} s. Give start for the rest"
            )
        return resolved | {"seconds": min(float(max(seconds, 1 / self.fps)), MAX_SECONDS)}

    @property
    def clock(self) -> Clock:
        frames = round(exact(self.seconds) * self.fps)
        return Clock(self.fps, frames, exact(self.start), exact(self.speed), self.loop)

    def tree(self, *, still: bool = False, laid_out: bool = True) -> "Layer":
        from .tree import build_tree  # imports numpy, which help and validation do not need

        # The end follows from the seconds that were asked for, not from whole frames, so it is the same at any rate.
        end = max(self.film_end or 0, self.start + self.seconds * self.speed)
        return build_tree(
            self, self.size, self.clock.for_layer, end, self.quality, still, self.at, float(self.fps), laid_out
        )

    @property
    def frame(self) -> Frame:
        return Frame(self.size, self.clock, self.quality, self.supersample, self.motion_blur, self.shutter)

    @property
    def delivery(self) -> Delivery:
        return Delivery(
            size=self.size,
            clock=self.clock,
            transparent=self.transparent,
            quality=self.quality,
            codec=self.codec,
            crf=self.crf,
            max_size=self.max_size,
            bits=self.bits,
            dpi=self.dpi or (PRINT_DPI if self.bleed else None),
            encoder=self.encoder,
            # A contact sheet has a size of its own.
            paper=None if self.sheet else paper_of(self.size),
            bleed=0 if self.sheet else self.bleed,
            profile=self.profile,
        )

    def replace(self, **changes: Any) -> "Scene":
        """A validated copy with other options or parameters. The effect, its timeline and its layers stay."""
        if fixed := changes.keys() & BUILT_ONCE:
            raise TypeError(f"build a new scene to change its {fixed.pop()}")
        kind = type(self.params)
        refuse_unknown_settings(kind, changes.keys() - Scene.model_fields.keys(), Origin())
        params = {name: changes.pop(name) for name in list(changes) if name in kind.model_fields}
        if params:
            changes["params"] = validate(kind, given_values(self.params) | params)
            changes["keyframe"] = tuple(
                key for key in self.keyframe if not (isinstance(key, FormulaKeyframe) and key.params.keys() & params)
            )
        return Scene.create(given_values(self) | changes, self._measure, Origin())


def given_values(model: Params | Preset) -> dict[str, Any]:
    """The settings that the user gave. The others follow their defaults when the model is validated again."""
    return {name: getattr(model, name) for name in model.model_fields_set}


def refuse_unknown_settings(kind: type[Params], names: Iterable[str], origin: Origin) -> None:
    """Refuses a flag or keyword that is neither an option nor a parameter, and suggests a name from either."""
    known = [*Preset.model_fields, *kind.model_fields]
    for name in names:
        if name not in known:
            raise InputError(f"{origin.name((), (name,))}: unknown key. {suggestion(name, known)}")
