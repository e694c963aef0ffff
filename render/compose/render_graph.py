"""The render graph: the nodes that draw one scene's tree of layers at any time."""

from functools import cached_property, partial
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from ..effects import effect_class
from ..effects.kit.capabilities import HasSoundtrack
from ..effects.kit.effect import Effect
from ..gpu.workspace import Workspace
from ..media.mix import Track
from ..media.stack import Stack
from ..scene.frame import Frame
from ..scene.layer import Layer
from ..scene.units import Size
from .backdrop import with_backdrops
from .boxes import with_boxes
from .cursor import Cursor
from .dots import Dots
from .group import GroupNode
from .moments import CrossFade, Moment, cuts_in, shutter_times
from .node import EffectNode, Feeds, Node, Stopwatch, no_feeds
from .sound import tracks_of, with_audio
from .traits import closes_loop, for_cross_fade
from .validation import check_text_fits, errors_named

DOTS_ACROSS_A_PAGE = 80  # in an .html output of a picture that is not made of box shadows
DEFAULT_STILL_TIME = 1.5
STILL_POSITION_IN_SHOT = 0.7  # late enough in the shot for its layers to have entered

EffectsByName = WeakValueDictionary[str, Effect[Any, Any]]


class RenderGraph:
    """The nodes that draw one scene. It is cheap to rebuild, because the workspace caches the expensive resources."""

    def __init__(self, tree: Layer, frame: Frame, workspace: Workspace, stopwatch: Stopwatch) -> None:
        check_text_fits(tree)
        self.tree = tree = with_boxes(tree)
        self.frame = frame
        self._workspace = workspace
        self._stopwatch = stopwatch
        self._effects = EffectsByName()
        self._sounding: list[Effect[Any, Any]] = []
        self._analysed: list[Effect[Any, Any]] = []
        tree = with_audio(tree, workspace.part("audio"), partial(self._soundtrack, "analysed", self._analysed))
        self.cuts = cuts_in(tree)
        self.cross_fades = tree.clock.loop and not closes_loop(tree)
        drawn = for_cross_fade(tree) if self.cross_fades else tree
        self._drawn = with_backdrops(
            drawn, workspace.part("backdrops"), partial(_build_node, Stopwatch(), EffectsByName())
        )
        self.root = self._build_root("picture", self._drawn)
        self._cross_fade = CrossFade(frame, self._build_root("next lap", self._drawn)) if self.cross_fades else None

    @cached_property
    def still_time(self) -> float:
        """The time that a still shows: the user's choice, or else the best moment."""
        if self.tree.still_time is not None:
            return self.tree.still_time
        best = self._best_moment()
        return self._cross_fade.time_after(best) if self._cross_fade else best

    def moments(self, time: float) -> list[Moment]:
        """The weighted moments that add up to the frame at this time."""
        times = shutter_times(self.frame, time, self.cuts)
        moments = [Moment(self.root, one, 1 / len(times)) for one in times]
        if self._cross_fade:
            return [part for moment in moments for part in self._cross_fade.split(moment)]
        return moments

    def stack(self, time: float) -> Stack:
        """The picture as box shadows: the effect's own shadows, or else a grid of dots."""
        as_dots = self._drawn.with_settings(dots=DOTS_ACROSS_A_PAGE)
        stack = self.root.stack(time) or self._build_root("page", as_dots).stack(time)
        assert stack
        return stack

    def shown_values(self, time: float) -> dict[str, dict[str, Any]]:
        """`Effect.shown_values` of each layer that has been drawn, by the layer's name."""
        values = {}
        pending = [(self.tree, time)]
        for layer, own_time in pending:
            if layer.effect and (effect := self._effects.get(layer.name)):
                values[layer.name] = effect.shown_values(own_time)
            pending += [(child, child.timing.own_time(own_time)) for child in (*layer.layers, layer.mask) if child]
        return values

    def tracks(self) -> list[Track]:
        """The sounds to mix. Sound files that effects generate exist for as long as this graph does."""
        self._sounding.clear()
        return tracks_of(self._drawn, self.frame, partial(self._soundtrack, "mixed", self._sounding))

    def _soundtrack(self, purpose: str, effects: list[Effect[Any, Any]], layer: Layer) -> Path | None:
        """The file of the sound that a layer's effect generates. The effect owns the file, so it is kept in `effects`."""
        assert layer.effect
        with errors_named(layer):
            workspace = self._workspace.part(("soundtrack", purpose, len(effects)), layer.effect)
            effect = effect_class(layer.effect)(layer, workspace, layer.size)
            effects.append(effect)
            return effect.soundtrack() if isinstance(effect, HasSoundtrack) else None

    def _best_moment(self) -> float:
        """The default time of a still.

        It is late in a film's longest shot or, without shots, the effect's best moment once the lasting layers have
        entered.
        """
        shots = [layer for layer in self.tree.layers if layer.is_shot]
        if shots:
            spans = [_between_transitions(*pair) for pair in zip(shots, [*shots[1:], None], strict=True)]
            begin, end = max(spans, key=lambda span: round(span[1] - span[0], 6))
            return begin + STILL_POSITION_IN_SHOT * (end - begin)
        best = self.root.effect.best_moment() if self.root.effect else DEFAULT_STILL_TIME
        for layer in self.tree.layers:
            timing, settings = layer.timing, layer.settings
            entered = timing.at + (settings.enter_seconds if settings.enter else 0)
            if timing.holds and entered < timing.end:
                best = max(best, entered)
            if timing.holds and settings.exit:
                best = min(best, max(timing.end - settings.exit_seconds, entered))
        return best

    def _build_root(self, name: str, tree: Layer) -> Node:
        workspace = self._workspace.part(name, tree.effect)
        samples = self.frame.size.scaled(self.frame.supersample)
        node = _build_node(
            self._stopwatch, self._effects, tree.with_settings(cursor=False), workspace, samples, no_feeds
        )
        # This cursor uses the looped clock, so that a cross-fade does not show two cursors.
        return Cursor(node, self.tree.input, samples, workspace.gpu) if tree.settings.cursor else node


def _between_transitions(shot: Layer, following: Layer | None) -> tuple[float, float]:
    """The span in which this shot is the only one on screen."""
    begin = shot.timing.at + (shot.transition.seconds if shot.transition else 0)
    return begin, following.timing.at if following else shot.timing.end


def _build_node(
    stopwatch: Stopwatch, effects: EffectsByName, layer: Layer, workspace: Workspace, samples: Size, feeds: Feeds
) -> Node:
    """Builds a layer's node from the inside out: its effect, its children, the grid of dots, and the cursor."""
    if layer.clock.loop and not layer.follows_loop and layer.name and not closes_loop(layer):
        layer = layer.unlooped()  # a nested preset that cannot repeat seamlessly runs on instead
    build_content = partial(_build_content, stopwatch, effects, layer, workspace, feeds)
    node = Dots(build_content, layer, samples, workspace) if layer.settings.dots else build_content(samples)
    return Cursor(node, layer.input, samples, workspace.gpu) if layer.settings.cursor else node


def _build_content(
    stopwatch: Stopwatch, effects: EffectsByName, layer: Layer, workspace: Workspace, feeds: Feeds, samples: Size
) -> Node:
    own = None
    effect_workspace = workspace.part("effect", layer.effect)
    if layer.effect:
        effects[layer.name] = effect = effect_class(layer.effect)(layer, effect_workspace, samples)
        effect.feeds = feeds(samples)
        own = EffectNode(effect, stopwatch)
    if own and not layer.layers:
        workspace.drop_parts(lambda name: name != "layers")
        return own
    return GroupNode(layer, own, workspace.part("layers"), samples, partial(_build_node, stopwatch, effects))
