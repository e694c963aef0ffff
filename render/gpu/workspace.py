"""The cache of GPU resources that belongs to one layer.

When a scene changes, each layer's effect is created again and receives the layer's existing workspace. Every entry is
keyed by the inputs that it was made from, and is rebuilt when they change. So a function that makes an entry must read
nothing but its arguments.

The workspace owns its entries. When an entry is replaced or its part is dropped, the entry's GL objects are released, and
its `close` method is called if it has one. That happens at the end of the outermost `with gpu:` block.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..scene.units import Size
from .context import Gpu
from .recorder import Upload, baking, is_intercepted
from .target import Target

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")


@dataclass(eq=False)
class _CacheEntry:
    key: tuple[Any, ...]
    value: Any
    owner: Gpu  # of the GL objects that belong to the value
    is_shared: bool
    holders: int = 0  # the number of workspaces that hold this entry


class Workspace:
    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu.new_owner()  # owns the objects that the layer creates outside any entry
        self._slots: dict[Hashable, _CacheEntry] = {}

    def bake(self, make: Callable[[*Inputs], T], *inputs: *Inputs) -> T:
        """Caches `make(*inputs)` for a result that never changes, such as a mask. Layers with equal inputs share it.

        A workspace holds only the latest result of each function.
        """
        key = (make, *inputs)
        entry: _CacheEntry | None = self.gpu.bakes.get(key)
        if entry is None:
            self._drop(make)
            entry = self.gpu.bakes[key] = self._make_entry(key, make, inputs, is_shared=True)
        if self._slots.get(make) is not entry:
            self._hold(make, entry)
        return entry.value  # type: ignore[no-any-return]

    def keep(self, make: Callable[[*Inputs], T], *inputs: *Inputs) -> T:
        """Like `bake`, but never shared. Use it for an object that steps through time or is drawn on."""
        return self._slot(make, inputs, make, inputs)

    def scratch(self, name: str, size: Size, components: int = 4, dtype: str = "f4", *, smooth: bool = False) -> Target:
        """Returns the same render target for as long as `name` is requested at the same size. It is not cleared."""
        slot = ("scratch", name, components, dtype, smooth)
        return self._slot(slot, (size,), partial(Gpu.target, smooth=smooth), (self.gpu, size, components, dtype))

    def upload(self, name: Hashable, pixels: NDArray[Any], *, smooth: bool = True) -> moderngl.Texture:
        """Like `Gpu.texture`, for pixels that change every frame. The second call after this one overwrites the texture."""
        # Two textures alternate. With one, writing would wait until the driver had finished the frame that reads it.
        key = pixels.shape, pixels.dtype, smooth
        textures: list[moderngl.Texture]
        gpu, textures = self._slot(("upload", name), key, lambda gpu: (gpu, []), (self.gpu,))
        if len(textures) < 2:
            textures.append(gpu.texture(pixels, smooth=smooth))
        else:
            textures.reverse()
            textures[-1].write(np.ascontiguousarray(pixels))
            is_intercepted(gpu.context, Upload(textures[-1]))
        return textures[-1]

    def part(self, name: Hashable, effect: str | None = None) -> "Workspace":
        """A nested workspace, such as that of a child layer. It is replaced by an empty one if `effect` changes."""
        return self._slot(("part", name), (effect,), Workspace, (self.gpu,))

    def drop_parts(self, is_wanted: Callable[[Any], bool]) -> None:
        """Frees the nested workspaces whose names are not wanted."""
        for slot in list(self._slots):
            if isinstance(slot, tuple) and slot[0] == "part" and not is_wanted(slot[1]):
                self._drop(slot)

    def close(self) -> None:
        """Frees everything in the workspace. Call it inside `with gpu:`."""
        for slot in list(self._slots):
            self._drop(slot)
        self.gpu.release_owned()

    def _slot(self, slot: Hashable, key: tuple[Any, ...], make: Callable[..., T], inputs: tuple[Any, ...]) -> T:
        if slot not in self._slots or self._slots[slot].key != key:
            self._drop(slot)
            self._hold(slot, self._make_entry(key, make, inputs, is_shared=False))
        return self._slots[slot].value  # type: ignore[no-any-return]

    def _make_entry(
        self, key: tuple[Any, ...], make: Callable[..., Any], inputs: tuple[Any, ...], is_shared: bool
    ) -> _CacheEntry:
        # The entry gets a `Gpu` of its own, so that it also owns the objects that the value creates later.
        owner = self.gpu.new_owner()
        with baking(owner.context):
            value = make(*(owner if isinstance(one, Gpu) else one for one in inputs))
        return _CacheEntry(key, value, owner, is_shared)

    def _hold(self, slot: Hashable, entry: _CacheEntry) -> None:
        self._drop(slot)
        entry.holders += 1
        self._slots[slot] = entry

    def _drop(self, slot: Hashable) -> None:
        entry = self._slots.pop(slot, None)
        if entry is None:
            return
        entry.holders -= 1
        if entry.holders:
            return
        if entry.is_shared:
            del self.gpu.bakes[entry.key]
        if hasattr(entry.value, "close"):
            self.gpu.defer(entry.value.close)
        self.gpu.defer(entry.owner.release_owned)
        # Objects that nothing refers to any more are freed now, so that a poster never holds an entry and its successor.
        del entry
        self.gpu.context.gc()
