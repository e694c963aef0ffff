"""Finds the values that a preset gives to uniforms which its shader no longer declares.

Such a value stays in the document, so that it applies again when the declaration returns. It is left out of the scene,
so that it cannot hide the compiler's error, or stop another shader from being drawn.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..effects.shader.hosts import plan_of
from ..effects.shader.params import ShaderParams
from ..errors import InputError
from ..scene.film import Content
from .tables import Change, KeyPath, Table, value_at

UNIFORMS = ("params", "uniform")


def undeclared_uniforms(table: Table, content: Content, path: KeyPath = ()) -> Iterator[KeyPath]:
    """The paths of those values, including keyframed ones. `content` was built from `table`."""
    if isinstance(content.params, ShaderParams):
        keyframes = [("keyframe", index) for index in range(len(table.get("keyframe", [])))]
        given = [
            (*at, *UNIFORMS, name) for at in [(), *keyframes] for name in _names(value_at(table, (*at, *UNIFORMS)))
        ]
        with suppress(InputError):  # an unreadable shader is reported when it is drawn
            declared = {uniform.name for uniform in plan_of(content.params).uniforms} if given else set()
            yield from ((*path, *one) for one in given if one[-1] not in declared)
    for key in ("shot", "layer"):
        for index, (child_table, child) in enumerate(zip(table.get(key, []), getattr(content, key), strict=False)):
            yield from undeclared_uniforms(child_table, child, (*path, key, index))
    if "mask" in table and (mask := getattr(content, "mask", None)):
        yield from undeclared_uniforms(table["mask"], mask, (*path, "mask"))


def removals(table: Table, paths: list[KeyPath]) -> list[Change]:
    """The changes that remove these values, and any keyframe that has no others."""
    changes: list[Change] = [{"path": path, "value": None} for path in paths]
    holders = dict.fromkeys(path[: -len(UNIFORMS) - 1] for path in reversed(paths))
    for holder in (one for one in holders if one[-2:-1] == ("keyframe",)):
        keyframe = value_at(table, holder)
        is_emptied = all((*holder, *UNIFORMS, name) in paths for name in value_at(keyframe, UNIFORMS))
        if is_emptied and keyframe.keys() <= {"at", "ease", "params"} and len(keyframe["params"]) == 1:
            changes.append({"path": holder, "value": None})
    return changes


def _names(uniforms: Any) -> list[str]:
    return list(uniforms) if isinstance(uniforms, dict) else []
