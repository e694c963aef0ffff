"""The summary of a scene that the page receives: the clip's timing, and the shots and layers that can be selected."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from ..compose.traits import inputs_read, is_filter
from ..effects.shader.hosts import plan_of
from ..effects.shader.params import ShaderParams
from ..effects.shader.uniforms import uniform_signals
from ..errors import InputError
from ..scene.box_style import ANCHORS
from ..scene.fields import FILM
from ..scene.film import Content, LayerSettings
from ..scene.layer import Layer
from ..scene.scene import Scene
from ..scene.signal import Signal
from ..scene.timeline import Timeline
from .controls import plain
from .tables import KeyPath, Table, value_at


class OutlineEntry(NamedTuple):
    """The preset itself, or a shot, layer or mask that is written in the preset and not in a nested one."""

    path: KeyPath
    content: Content
    layer: Layer | None  # None if the layer is hidden
    offset: float = 0.0  # the layer's own time is offset + rate * scene time
    rate: float = 1.0
    span: tuple[float, float] | None = None  # when the layer is visible, in scene time

    def own(self, scene_time: float) -> float:
        return self.offset + self.rate * scene_time

    def scene_time(self, own_time: float) -> float:
        return (own_time - self.offset) / self.rate


class LayerOutline:
    def __init__(self, scene: Scene, table: Table) -> None:
        self._scene = scene
        self._table = table
        tree = scene.tree()
        # A mask's group has the same name as the masked layer. The layer comes first in the walk, and must win.
        self._by_name = {layer.name: layer for layer in reversed(list(tree.walk()))}
        self.entries = list(self._walk(OutlineEntry((), scene, tree)))

    @cached_property
    def as_json(self) -> dict[str, Any]:
        clock = self._scene.clock
        clip = {
            "start": float(clock.start),
            "end": float(clock.start) + clock.span,
            "fps": float(clock.fps),
            "speed": float(clock.speed),
            "size": self._scene.size,
            "transparent": self._scene.transparent,
        }
        return {"clip": clip, "layers": [_as_json(one) for one in self.entries], "variables": self._scene.vars}

    def automatic_values(
        self, shown: Mapping[str, Mapping[str, Any]], still_time: float | None
    ) -> Iterator[dict[str, Any]]:
        """The values that the renderer chose for the settings that are auto. The arguments are an `EncodedFrame`'s."""
        if self._scene.at is None and still_time is not None:
            yield {"path": ("at",), "value": still_time}
        for one in self.entries:
            for name, value in shown.get(one.layer.name, {}).items() if one.layer else ():
                if value is not None and getattr(one.content.params, name, None) is None:
                    yield {"path": (*one.path, "params", name), "value": value}

    def keyed_values(self, time: float) -> Iterator[dict[str, Any]]:
        """The value of every keyframed setting at this scene time."""
        for one in self.entries:
            if not (layer := one.layer) or not one.content.keyframe:
                continue
            own_time = layer.clock.wrap(one.own(time))
            params = layer.signals.at(own_time)
            values: dict[KeyPath, Any] = {}
            for name in {name for keyframe in layer.settings.keyframe for name in keyframe.params}:
                value = getattr(params, name)
                if isinstance(value, dict):
                    signals = self._uniform_signals.get(one.path, {})
                    value = value | {entry: signal.at(own_time) for entry, signal in signals.items()}
                    values |= {("params", name, entry): item for entry, item in value.items()}
                else:
                    values["params", name] = value
            zoomed = ("scale", "origin") if layer.settings.click_zoom > 1 else ()  # their keys are not the user's
            keyed = {name: signal for name, signal in layer.transform.items() if signal.keys and name not in zoomed}
            values |= {(name,): signal.at(one.own(time)) for name, signal in keyed.items()}
            yield from ({"path": (*one.path, *setting), "value": plain(value)} for setting, value in values.items())

    @cached_property
    def zooming(self) -> list[OutlineEntry]:
        """The entries whose origin moves, or that have `click_zoom`."""
        return [one for one in self.entries if one.layer and _zooms(one.layer)]

    def zooms(self, time: float) -> Iterator[dict[str, Any]]:
        """For each zooming layer at this scene time: its pivot, and the factor by which `click_zoom` enlarges it."""
        for one in self.zooming:
            layer = one.layer
            assert layer
            pivot, scale = layer.pivot_at(one.own(time)), layer.transform["scale"].at(one.own(time))
            factor = scale / layer.settings.scale if layer.settings.click_zoom > 1 and layer.settings.scale else 1
            yield {"path": one.path, "pivot": (pivot.real, pivot.imag), "factor": factor}

    @cached_property
    def _uniform_signals(self) -> dict[KeyPath, dict[str, Signal]]:
        """For each keyframed shader. Before its first key, a uniform may have a default that only the shader knows."""
        signals = {}
        for one in self.entries:
            if one.layer and one.content.keyframe and isinstance(params := one.content.params, ShaderParams):
                with suppress(InputError):  # an unreadable shader is reported when it is drawn
                    signals[one.path] = uniform_signals(one.layer, plan_of(params))
        return signals

    def _walk(self, parent: OutlineEntry) -> Iterator[OutlineEntry]:
        yield parent
        content = parent.content
        inside: list[tuple[KeyPath, str, LayerSettings]] = []
        for key, entries in (("shot", content.shot), ("layer", content.layer)):
            inside += [((key, index), f"{key} {index + 1}", entry) for index, entry in enumerate(entries)]
        if isinstance(content, LayerSettings) and content.mask:
            inside.append((("mask",), "mask", content.mask))
        for step, name, entry in inside:
            path = (*parent.path, *step)
            if value_at(self._table, path) is not None:  # otherwise the child belongs to a nested preset
                layer = parent.layer and self._by_name.get(f"{parent.layer.name}, {name}".removeprefix(", "))
                yield from self._walk(_inside(parent, path, entry, layer))


def _zooms(layer: Layer) -> bool:
    return layer.settings.click_zoom > 1 or layer.follows_pointer or not layer.transform["origin"].is_constant


def _inside(parent: OutlineEntry, path: KeyPath, entry: LayerSettings, layer: Layer | None) -> OutlineEntry:
    if not layer:
        return OutlineEntry(path, entry, None, parent.offset, parent.rate)
    timing = layer.timing
    span = parent.scene_time(timing.at), parent.scene_time(timing.end)
    return OutlineEntry(path, entry, layer, timing.own_time(parent.offset), parent.rate * timing.speed, span)


def _as_json(one: OutlineEntry) -> dict[str, Any]:
    content = one.content
    # A transition sends its own messages, and does not respond to the performer.
    layers = [layer for layer in one.layer.walk() if not layer.name.endswith("transition")] if one.layer else []
    reads = {name for layer in layers for name in inputs_read(layer)}
    settings = {name: plain(value) for name, value in content}
    times = [entry.at for name in Timeline.model_fields for entry in getattr(content, name)]
    return {
        "path": one.path,
        "effect": None if content.effect == FILM else content.effect,
        "isFilter": _is_filter(one.layer),
        "reads": sorted(reads),
        "settings": settings | {"params": {name: plain(value) for name, value in content.params}},
        "box": one.layer and _box_of(one.layer),
        "automatic": one.layer and _resolved_auto_keys(one.layer),
        "offset": one.offset,
        "rate": one.rate,
        "span": one.span,
        "scripted": [one.scene_time(min(times)), one.scene_time(max(times))] if times else None,
    }


def _box_of(layer: Layer) -> dict[str, Any]:
    """The layer's geometry at time 0, in its parent's pixels. Its centre is at offset + (x, y) * reference."""
    placement = layer.placement
    pivot = layer.pivot_at(0)
    return {
        "size": layer.size,
        "reference": placement.reference or layer.size,
        "offset": placement.offset,
        "anchor": ANCHORS["center" if placement.in_stack else layer.settings.anchor],
        "pivot": (pivot.real, pivot.imag),
        "padding": placement.insets._asdict(),
        "inStack": placement.in_stack,
        **{name: layer.transform[name].at(0) for name in ("x", "y", "scale", "rotate")},
    }


def _resolved_auto_keys(layer: Layer) -> dict[str, Any]:
    """The actual values of the layer's own keys that can be auto."""
    width, height = layer.placement.reference or layer.size
    sides = {"width": layer.size.width / width, "height": layer.size.height / height}
    inherited = {name: getattr(layer.settings, name) for name in ("seed", "ghost", "cursor", "transparent")}
    return sides | inherited | {"seconds": layer.timing.end - layer.timing.at if layer.name else layer.clock.span}


def _is_filter(layer: Layer | None) -> bool:
    try:
        return layer is not None and is_filter(layer)
    except InputError:  # an unreadable shader, which is reported when it is drawn
        return False
