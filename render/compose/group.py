"""A layer that contains shots or layers. Only the children that are on screen hold memory or a decoder."""

from dataclasses import replace
from functools import partial
from typing import Any

from ..effects.kit.effect import Effect
from ..gpu.canvas import Canvas
from ..gpu.target import Box
from ..gpu.workspace import Workspace
from ..scene.layer import Layer, Timing
from ..scene.units import Size
from .layer_instance import LayerInstance, ParentFrame
from .layer_stack import LayersAt, LayerStack
from .node import BuildNode, Feeds, Node, Progress
from .snapshot import PRECISE, Snapshot
from .traits import closes_loop, is_crisp
from .transition import build_transition

# Motion blur goes back and forth across a cut, so a child is kept for this long before and after it is visible.
LINGER_SECONDS = 0.1
OWN_EFFECT = ("effect", 0)


class GroupNode(Node):
    def __init__(self, layer: Layer, own: Node | None, workspace: Workspace, samples: Size, build: BuildNode) -> None:
        """`own` draws the layer's own effect, which lies beneath all its children."""
        self._layer = layer
        # If any part cannot repeat, the group's time runs on, and each effect that can repeat wraps it for itself.
        self._clock = replace(layer.clock, loop=layer.clock.loop and closes_loop(layer))
        self._own = own
        self._workspace = workspace
        self._frame = ParentFrame(layer.size, samples)
        self._build = build
        # The keys are a kind ("effect", "layer" or "transition") and an index. They also name the workspace's parts.
        self._instances: dict[tuple[str, int], LayerInstance] = {}
        self._stack = self._stack_of(self._present, layer.transparent, workspace)

    @property
    def effect(self) -> Effect[Any, Any] | None:
        return self._own.effect if self._own else None

    def key(self, time: float) -> object:
        time = self._clock.wrap(time)
        self._free_absent(time)
        return self._stack.key(time)

    def bounds(self, time: float) -> Box:
        return self._stack.bounds(self._clock.wrap(time))

    def prepare(self, time: float) -> None:
        self._stack.prepare(self._clock.wrap(time))

    def draw(self, time: float, canvas: Canvas, progress: Progress) -> None:
        time = self._clock.wrap(time)
        self._free_absent(time)
        self._stack.draw(time, canvas, progress)

    def _present(self, time: float, beneath: int | None = None) -> list[LayerInstance]:
        """The layers that are present at this time. With `beneath`, only those beneath the child of that index."""
        present = [self._own_effect(self._own)] if self._own else []
        children = self._layer.layers
        if beneath is not None and children[beneath].is_shot:
            return present
        for index, child in enumerate(children[:beneath]):
            if not child.timing.is_visible(time):
                continue
            if _transition_timing(child).is_visible(time):
                if index > 0:  # the transition draws the previous shot too
                    present.pop()
                present.append(self._transition(index))
            else:
                present.append(self._child(index))
        return present

    def _own_effect(self, own: Node) -> LayerInstance:
        if OWN_EFFECT not in self._instances:
            layer = self._layer.empty_group().with_settings(
                effect=self._layer.effect, params=self._layer.params, transparent=self._layer.transparent
            )
            instance = LayerInstance(layer, self._frame, self._workspace.part(OWN_EFFECT), lambda *_: own)
            instance.is_filter = False  # if the effect is a filter, its input lies outside this group
            self._instances[OWN_EFFECT] = instance
        return self._instances[OWN_EFFECT]

    def _child(self, index: int) -> LayerInstance:
        name = "layer", index
        if name not in self._instances:
            workspace = self._workspace.part(name)
            instance = LayerInstance(self._layer.layers[index], self._frame, workspace.part("instance"), self._build)
            if instance.is_filter:
                beneath = partial(self._present, beneath=index)
                instance.backdrop = self._snapshot(beneath, self._layer.transparent, workspace.part("beneath"))
            self._instances[name] = instance
        return self._instances[name]

    def _transition(self, index: int) -> LayerInstance:
        """A layer that stands in for two shots during the transition from one to the other."""
        name = "transition", index
        if name not in self._instances:
            shot, workspace = self._layer.layers[index], self._workspace.part(name)
            transparent = self._layer.transparent or self._own is not None
            stand_in = self._layer.empty_group().with_settings(transparent=transparent)
            stand_in = replace(stand_in, name=f"{shot.name}, transition", timing=_transition_timing(shot))

            def picture_of(shot_index: int) -> Snapshot:
                def layers_at(time: float) -> list[LayerInstance]:
                    return [self._child(shot_index)] if shot_index >= 0 else []

                # An opaque picture has only 8 bits of precision, and a software renderer is slow to widen them.
                is_picture = shot_index >= 0 and is_crisp(self._layer.layers[shot_index]) and not transparent
                dtype = "f1" if is_picture else PRECISE
                return self._snapshot(layers_at, transparent, workspace.part(shot_index), dtype)

            def build(layer: Layer, own: Workspace, samples: Size, feeds: Feeds) -> Node:
                assert shot.transition
                outgoing, incoming = picture_of(index - 1), picture_of(index)
                return build_transition(shot.transition, layer, outgoing, incoming, own, samples, self._build)

            self._instances[name] = LayerInstance(stand_in, self._frame, workspace.part("instance"), build)
        return self._instances[name]

    def _free_absent(self, time: float) -> None:
        def is_needed(name: Any) -> bool:
            kind, index = name
            if name == OWN_EFFECT:
                return True
            if index >= len(self._layer.layers):  # left over from the previous scene
                return False
            child = self._layer.layers[index]
            timing = _transition_timing(child) if kind == "transition" else child.timing
            return timing.is_visible(time, LINGER_SECONDS)

        self._instances = {name: instance for name, instance in self._instances.items() if is_needed(name)}
        self._workspace.drop_parts(is_needed)

    def _stack_of(self, layers_at: LayersAt, transparent: bool, workspace: Workspace) -> LayerStack:
        return LayerStack(layers_at, Box(0, 0, *self._frame.samples), transparent, workspace)

    def _snapshot(self, layers_at: LayersAt, transparent: bool, workspace: Workspace, dtype: str = PRECISE) -> Snapshot:
        size, samples = self._frame
        stack = self._stack_of(layers_at, transparent, workspace)
        return Snapshot(stack, samples, samples.height / size.height, workspace, "picture", dtype)


def _transition_timing(shot: Layer) -> Timing:
    """When the transition into this shot is visible. For a shot without a transition, that is never."""
    if not shot.transition:
        return Timing(at=-1, end=-1, holds=False)
    return Timing(shot.timing.at, shot.timing.at + shot.transition.seconds, holds=False)
