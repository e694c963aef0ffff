"""Times `Renderer.update` for each parameter of the light effects that can be keyframed, relative to drawing a frame."""

import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from lightrender import Renderer, Scene, build_scene
from lightrender.scene.fields import range_of, use_of

from ..harness import show

# Parameters whose change rebuilds a cached texture: raking-light's horizon map, or relay's label.
BAKED = {"raking-light": {"light_angle"}, "relay": {"font_size", "card_width", "card_height"}}
# These times cover relay's first message, and make a trail replay different amounts of history.
TIMES = (0.9, 1.05, 1.2, 1.35, 1.5) * 3
FRAME_SECONDS = 1 / 30


def run(scratch: Path) -> None:
    for effect in ("fade-motion", "raking-light", "relay"):
        scene = build_scene(effect)
        with Renderer(scene) as renderer:
            renderer.frame(0.8)
            names = [name for name, field in type(scene.params).model_fields.items() if use_of(field).keyframes]
            costs = {name: cost_in_frames(renderer, scene, name) for name in names}
        baked = {name: costs.pop(name) for name in BAKED.get(effect, ())}
        worst = max(costs, key=costs.__getitem__)
        show(f"{effect}, {len(costs)} parameters: median", f"{median(costs.values()):.2f}")
        show(f"    the worst, {worst}", f"{costs[worst]:.2f}")
        for name, cost in baked.items():
            show(f"    {name}, which a bake reads", f"{cost:.2f}")


def cost_in_frames(renderer: Renderer, scene: Scene, name: str) -> float:
    """The time to change a parameter and draw, divided by the time to draw the next frame of a 30 fps clip."""
    ratios = []
    for step, moment in zip(count(1), TIMES):
        changed = scene.replace(**{name: nudged(scene, name, step)})
        updating = seconds_for(lambda: (renderer.update(changed), renderer.frame(moment)))  # noqa: B023
        ratios.append(updating / seconds_for(lambda: renderer.frame(moment + FRAME_SECONDS)))  # noqa: B023
    return median(ratios)


def nudged(scene: Scene, name: str, step: int) -> Any:
    field = type(scene.params).model_fields[name]
    bounds = range_of(field)
    if not bounds:
        return f"rgb({200 + step} 120 60)"
    usual = getattr(scene.params, name)
    if usual is None:
        usual = sum(bounds) / 2
    if field.annotation is int:
        return usual - step
    return usual - 0.002 * step * (usual - bounds[0]) if usual > bounds[0] else usual + 0.002 * step


def seconds_for(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
