"""Parameters over time."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from .easing import eased
from .fields import Params, range_of
from .timeline import Keyframe


def blend(earlier: Any, later: Any, amount: float) -> Any:
    """Numbers, anything with a `blend` method, and tuples of those. What cannot blend changes at its key."""
    if hasattr(earlier, "blend") and type(earlier) is type(later):
        return earlier.blend(later, amount)
    if isinstance(earlier, tuple) and isinstance(later, tuple) and len(earlier) == len(later):
        return tuple(blend(a, b, amount) for a, b in zip(earlier, later, strict=True))
    if {type(earlier), type(later)} <= {int, float}:
        value = earlier + (later - earlier) * amount
        return round(value) if isinstance(earlier, int) and isinstance(later, int) else value
    return earlier


class Keyframes:
    """Each parameter, and each entry of a table of them, eases from its own previous key; the first from time 0."""

    def __init__(self, params: Params, keyframes: Sequence[Keyframe]) -> None:
        self._params = params
        self._tracks: dict[tuple[str, str | None], list[tuple[float, str, Any]]] = defaultdict(list)
        for keyframe in keyframes:
            for name, value in keyframe.params.items():
                for entry, item in value.items() if isinstance(value, dict) else [(None, value)]:
                    track = self._tracks[name, entry]
                    if not track:
                        first = getattr(params, name)
                        track.append((0.0, "hold", first if entry is None else first.get(entry, item)))
                    track.append((keyframe.at, keyframe.ease, item))

    def at(self, time: float) -> Params:
        changes: dict[str, Any] = {}
        for (name, entry), track in self._tracks.items():
            reached = max(1, bisect_right(track, time, key=lambda key: key[0]))
            since, _, value = track[reached - 1]
            if reached < len(track) and time >= since:
                until, ease, goal = track[reached]
                value = blend(value, goal, eased(ease, (time - since) / (until - since)))
            # An ease that overshoots must not carry a number out of its range.
            if value is not None and (bounds := range_of(type(self._params).model_fields[name])):
                value = min(max(value, bounds[0]), bounds[1])
            if entry is not None:
                value = {**changes.get(name, getattr(self._params, name)), entry: value}
            changes[name] = value
        return self._params.model_copy(update=changes) if changes else self._params
