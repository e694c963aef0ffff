"""What an effect knows of a scene: one layer of its tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from .clock import LayerClock
from .fields import Params
from .input import Input
from .placement import Passage, Placement, Timing
from .signal import ParamSignals
from .sound import Sound
from .timeline import Keyframe
from .units import Quality, Size

P = TypeVar("P", bound=Params)


class Transition(NamedTuple):
    way: "str | Layer"  # a built-in one's name, or a user's shader
    seconds: float


@dataclass(frozen=True)
class Layer:
    """An effect, and the layers that lie over it. It says nothing of frame rates, files or codecs.

    A shot is a layer with a time of its own, and perhaps a transition from the shot before it.
    """

    effect: str | None  # a group need have none
    params: Params
    size: Size  # of its box, in output pixels
    input: Input
    keyframes: tuple[Keyframe, ...] = ()
    seed: int = 0
    transparent: bool = False
    reduced_motion: bool = False
    quality: Quality = "standard"  # how much work a picture is worth
    still: bool = False  # only single pictures are wanted, which can afford more than a clip's frames
    still_time: float | None = None  # where the user chose one
    dots: int | None = None
    cursor: bool = False
    sounds: tuple[Sound, ...] = ()
    layers: tuple["Layer", ...] = ()  # the first is lowest

    name: str = ""  # as errors give it: "shot 2, layer 1"
    timing: Timing = field(default_factory=Timing)
    placement: Placement = field(default_factory=Placement)
    mask: "Layer | None" = None  # a group that fills this layer's box, and shares its time
    is_shot: bool = False
    transition: Transition | None = None
    is_transition: bool = False  # it draws the way from one shot into the next
    follows_loop: bool = False  # its clock is its parent's loop, in its own time

    @property
    def clock(self) -> LayerClock:
        return self.input.clock

    @cached_property
    def signals(self) -> ParamSignals:
        """The effect's parameters over time. With reduced motion, each stays at its final value."""
        return ParamSignals(self.params, self.keyframes, settled=self.reduced_motion)

    def params_of(self, kind: type[P]) -> P:
        """`params`, with its type."""
        assert isinstance(self.params, kind)
        return self.params

    def passages(self, own_time: float) -> list[Passage]:
        return self.placement.passages(self.timing, self.timing.parents(own_time))

    def walk(self) -> Iterator["Layer"]:
        """This layer and all that are inside it, masks and transitions too."""
        yield self
        for layer in (*self.layers, self.mask, self.transition and self.transition.way):
            if isinstance(layer, Layer):
                yield from layer.walk()

    def unlooped(self) -> "Layer":
        """The same, running on past its loop's end."""
        return replace(
            self,
            input=replace(self.input, clock=replace(self.clock, loop=False)),
            layers=tuple(layer.unlooped() if layer.follows_loop else layer for layer in self.layers),
            mask=self.mask and self.mask.unlooped(),
            follows_loop=False,
        )

    def empty_group(self) -> "Layer":
        """A clear layer that fills this one's box and shares its time."""
        return Layer(None, Params(), self.size, self.input, seed=self.seed, transparent=True, name=self.name)
