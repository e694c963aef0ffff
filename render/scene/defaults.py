"""Fills in the `auto` parameters that an effect can only work out once it has seen its artwork or its backdrop."""

from typing import Any

from .layer import Layer
from .signal import Signal
from .timeline import Keyframe


def with_defaults(layer: Layer, **defaults: Any) -> Layer:
    """Returns the layer with a value for each named parameter that the user left `auto`.

    A default is a constant or a `Signal`. If the user keyframed the parameter, the default supplies only the value
    that the keyframes start from, and the value of any keyframe that says "auto".
    """
    for name, default in defaults.items():
        signal = default if isinstance(default, Signal) else Signal(default)
        params, keyframes = layer.params, [_filled(keyframe, name, signal) for keyframe in layer.settings.keyframe]
        if getattr(params, name) is None:
            params = params.model_copy(update={name: signal.initial})
            if not any(name in keyframe.params for keyframe in keyframes):
                keyframes += [Keyframe(at=key.at, ease=key.ease, params={name: key.value}) for key in signal.keys]
        layer = layer.with_settings(params=params, keyframe=tuple(keyframes))
    return layer


def _filled(keyframe: Keyframe, name: str, default: Signal) -> Keyframe:
    if name not in keyframe.params or keyframe.params[name] is not None:
        return keyframe
    return keyframe.model_copy(update={"params": keyframe.params | {name: default.at(keyframe.at)}})
