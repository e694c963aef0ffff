"""Transitions from one shot into the next. A transition's own time begins at 0."""

from collections.abc import Mapping
from typing import NamedTuple

import moderngl

from ..arrays import smoothstep
from ..effects.kit.feed import FROM, TO, Feed
from ..gpu.blur import Patch
from ..gpu.canvas import Canvas
from ..gpu.target import Box
from ..gpu.workspace import Workspace
from ..scene.easing import eased
from ..scene.layer import Layer, Timing, Transition
from ..scene.units import Size
from .layer_stack import BLACK, CLEAR
from .node import BuildNode, Node, Progress, no_feeds
from .snapshot import PRECISE, Snapshot

PUSH_EASE = "cubic-bezier(0.7,0,0.3,1)"
WIPE_SOFTNESS, LIGHT_SOFTNESS = 0.004, 0.05  # as fractions of the frame's width
LIGHT_FADE = 0.3  # the light fades out during this last fraction of its transition


class ShotFeed(NamedTuple):
    """A shot's picture, in its transition's time."""

    shot: Snapshot
    timing: Timing

    def key(self, time: float) -> object:
        return self.shot.key(self.timing.parent_time(time))

    def texture(self, time: float, box: Box) -> moderngl.Texture:
        return self.shot.texture(self.timing.parent_time(time), box)


def build_transition(
    transition: Transition,
    layer: Layer,
    outgoing: Snapshot,
    incoming: Snapshot,
    workspace: Workspace,
    samples: Size,
    build: BuildNode,
) -> Node:
    """Creates the node that draws a transition. `layer` is the layer that replaces the two shots meanwhile."""
    feeds = {FROM: ShotFeed(outgoing, layer.timing), TO: ShotFeed(incoming, layer.timing)}
    if transition.layer and transition.kind == "mix":
        return build(transition.layer, workspace, samples, lambda _: feeds)
    light = build(transition.layer, workspace.part("light"), samples, no_feeds) if transition.layer else None
    return BuiltInTransition(transition, layer, feeds, light, samples, workspace)


class BuiltInTransition(Node):
    """A fade, dip, wipe or push, or a soft wipe under an effect's light."""

    def __init__(
        self,
        transition: Transition,
        layer: Layer,
        feeds: Mapping[str, Feed],
        light: Node | None,
        samples: Size,
        workspace: Workspace,
    ) -> None:
        self._kind = transition.kind
        self._seconds = transition.seconds
        self._ground = CLEAR if layer.transparent else BLACK
        self._outgoing = feeds[FROM]
        self._incoming = feeds[TO]
        self._light = light
        self._frame = Box(0, 0, *samples)
        self._workspace = workspace

    def key(self, time: float) -> object:
        return time

    def bounds(self, time: float) -> Box:
        return self._frame

    def draw(self, time: float, canvas: Canvas, progress: Progress) -> None:
        done = min(max(time / self._seconds, 0.0), 1.0)
        width = self._frame.size.width
        weights, edge = self._weights(done), self._edge(done)
        outgoing_shift = incoming_shift = 0.0
        if self._kind == "push":
            outgoing_shift = -width * eased(PUSH_EASE, done)
            incoming_shift = outgoing_shift + width
        outgoing = self._patch(self._outgoing, time, canvas, outgoing_shift)
        incoming = self._patch(self._incoming, time, canvas, incoming_shift)
        if self._kind == "push":  # a push is a wipe from the right in which both shots move with the edge
            outgoing, incoming = incoming, outgoing
            edge = (incoming_shift, 1.0)

        light = None
        if self._light:
            light = canvas.on(self._workspace.scratch("light", canvas.tile.size, dtype=PRECISE))
            self._light.draw(time, light, progress)
        canvas.draw(
            self._workspace.gpu.program(
                "compose/transition.frag", WIPES=edge is not None, SLIDES=self._kind == "push", LIT=light is not None
            ),
            outgoing=outgoing.texture,
            outgoing_box=outgoing.box,
            incoming=incoming.texture,
            incoming_box=incoming.box,
            weights=weights,
            edge=edge,
            ground=self._ground,
            light=light and light.target,
            light_opacity=float(smoothstep((1 - done) / LIGHT_FADE)),
        )

    def _weights(self, done: float) -> tuple[float, float]:
        if self._kind == "dip":
            return float(smoothstep(1 - 2 * done)), float(smoothstep(2 * done - 1))
        return 1 - done, done

    def _edge(self, done: float) -> tuple[float, float] | None:
        """The position and softness of a wipe's edge. The edge narrows at the frame's sides, so each end shows one shot."""
        if self._kind not in ("wipe", "light"):
            return None
        width = self._frame.size.width
        place = width * eased("ease-in-out", done)
        softness = width * (LIGHT_SOFTNESS if self._kind == "light" else WIPE_SOFTNESS)
        return place, max(min(softness, 2 * place, 2 * (width - place)), 1.0)

    def _patch(self, shot: Feed, time: float, canvas: Canvas, shift: float) -> Patch:
        """The part of a shot that lies on the tile after the shot has moved `shift` samples to the right."""
        needed = tile = canvas.tile
        bounds = canvas.bounds
        if self._kind == "push" and tile != bounds:
            # The width is constant, so that every frame can reuse the same target.
            width = min(tile.size.width + 4, bounds.size.width)
            left = min(max(int(tile.left - shift) - 2, bounds.left), bounds.right - width)
            needed = tile._replace(left=left, right=left + width)
        return Patch(shot.texture(time, needed), (needed.left + shift, needed.top, *needed.size))
