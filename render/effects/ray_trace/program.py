"""Compiles the tracing shader for a world.

A small world is written into the shader as constants. A software renderer takes longer to fetch an object's numbers
than to intersect the object, whereas constants cost nothing, and the compiler removes unused work, such as two thirds
of a horizontal plane's dot products. The compiler's time and memory grow faster than the number of objects, however,
so a large world is read from a texture instead.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...gpu import source
from ...gpu.context import Gpu
from ...gpu.program import Program
from .world import Plane, Sphere, World

MAX_CONSTANT_OBJECTS = 64
ROWS_PER_ITERATION = 8  # must match EIGHT_ROWS in table.glsl
# A smoother surface would have a lobe that is narrower than 32-bit directions can resolve.
MIN_ROUGHNESS = 2e-3
# A panel that lies in another plane is moved in front of it by this fraction of the panel's distance from the camera.
PANEL_OFFSET = 2e-5


class CompiledWorld(NamedTuple):
    program: Program
    uniforms: dict[str, Any]
    iterations_per_bounce: int  # an upper bound on the iterations of the shader's loops


class TracedObject(NamedTuple):
    """A sphere or a plane as the shader describes it. Fields that do not apply to the shape are zero."""

    id: int
    centre: Floats  # relative to the camera's target
    radius: float
    normal: Floats
    across: Floats  # from a panel's centre to the middle of one edge
    along: Floats  # from its centre to the middle of the next edge
    endless: bool
    color: tuple[float, ...]
    emission: tuple[float, ...]
    roughness: float
    opacity: float
    brightness: float  # 0 unless the object is a light that is sampled directly


_ZERO = np.zeros(3)
# Fills unused rows of the texture. No ray hits it, and it emits no light.
PADDING = TracedObject(0, _ZERO, 0, np.array([0.0, 1, 0]), _ZERO, _ZERO, False, (0, 0, 0), (0, 0, 0), 1, 0, 0)


def compile_world(gpu: Gpu, world: World, lighting: str, sharp_caustics: bool, transparent: bool) -> CompiledWorld:
    # Lights come last. A hit's `light` is then a constant while the other objects are tested, which saves copying it.
    shapes = sorted(world.shapes, key=_is_sampled_light)
    objects = [_traced_object(index, shape, world, transparent) for index, shape in enumerate(shapes)]
    objects = _with_panels_in_front(objects, np.subtract(world.camera.position, world.camera.target))
    lights = [one for one in objects if one.brightness]
    switches = {
        "SAMPLE_LIGHTS": lighting != "plain" and bool(lights),
        "FAST": lighting == "fast",
        "SHARP_CAUSTICS": sharp_caustics,
        "TRANSPARENT": transparent,
        "MANY_LIGHTS": len(lights) > 1,
        "ROUND_LIGHTS": any(light.radius for light in lights),
        "PANEL_LIGHTS": any(not light.radius for light in lights),
        "GLOSS": any(shape.material.smoothness for shape in world.shapes),
    }
    head = source.declared(switches)
    head += [f"const vec3 AMBIENT = {_literal(world.ambient)}, HORIZON = {_literal(world.horizon or world.ambient)};"]
    folder = source.shader_folder() / "ray_trace"
    tracer = [*source.generated(head), *source.load(folder / "trace.frag")]

    if len(objects) <= MAX_CONSTANT_OBJECTS:
        considerations = (_call("consider_light", "choice", light.id, _light(light)) for light in lights)
        tail = _function("intersect_all(Ray ray, inout Hit hit)", map(_intersection, objects))
        tail += _function("consider_all_lights(inout LightChoice choice)", considerations)
        return CompiledWorld(gpu.compile([*tracer, *source.generated(tail)]), {}, iterations_per_bounce=1)

    spheres = _padded([one for one in objects if one.radius])
    planes = _padded([one for one in objects if not one.radius])
    rows = np.array([_texture_row(one) for one in spheres + planes + _padded(lights)], np.float32)
    layout = {"FIRST_PLANE": len(spheres), "FIRST_LIGHT": len(spheres) + len(planes), "ROWS": len(rows)}
    reader = [*source.generated(source.declared(layout)), *source.load(folder / "table.glsl")]
    # A bounce casts two rays, and each ray reads a row at most once.
    iterations = 2 * len(rows) // ROWS_PER_ITERATION
    return CompiledWorld(gpu.compile([*tracer, *reader]), {"world": gpu.texture(rows, smooth=False)}, iterations)


def _traced_object(index: int, shape: Plane | Sphere, world: World, transparent: bool) -> TracedObject:
    material = shape.material
    endless = isinstance(shape, Plane) and not shape.size
    across, along = _half_edges(shape)
    return TracedObject(
        id=index,
        centre=np.subtract(shape.position, world.camera.target),
        radius=shape.radius if isinstance(shape, Sphere) else 0.0,
        normal=np.array(shape.normal) if isinstance(shape, Plane) else _ZERO,
        across=across,
        along=along,
        endless=endless,
        color=material.color,
        emission=material.emission,
        roughness=max((1 - material.smoothness) ** 2, MIN_ROUGHNESS),
        opacity=0.0 if transparent and endless else 1.0,
        brightness=sum(material.emission) if _is_sampled_light(shape) else 0.0,
    )


def _is_sampled_light(shape: Plane | Sphere) -> bool:
    """Whether rays are aimed at the shape. An emissive endless plane is hit often enough by ordinary bounces."""
    return any(shape.material.emission) and (isinstance(shape, Sphere) or shape.size is not None)


def _half_edges(shape: Plane | Sphere) -> tuple[Floats, Floats]:
    if isinstance(shape, Sphere) or not shape.size:
        return _ZERO, _ZERO
    horizontal = np.cross((0, 1, 0), shape.normal)
    length = np.linalg.norm(horizontal)
    across = horizontal / length if length > 1e-9 else np.array([1.0, 0, 0])
    width, height = shape.size
    return across * width / 2, np.cross(shape.normal, across) * height / 2


def _with_panels_in_front(objects: list[TracedObject], eye: Floats) -> list[TracedObject]:
    """Moves each panel that lies in a larger plane, such as a light in a ceiling, slightly towards the camera's side.

    Otherwise rounding errors would decide which of the two a ray hits.
    """
    centres, normals = (np.reshape([getattr(one, name) for one in objects], (-1, 3)) for name in ("centre", "normal"))
    areas = np.array([np.inf if one.endless else np.linalg.norm(np.cross(one.across, one.along)) for one in objects])
    moved = []
    for one, area in zip(objects, areas, strict=True):
        offset = PANEL_OFFSET * np.linalg.norm(eye - one.centre)
        is_coplanar = (np.abs(normals @ one.normal) > 1 - 1e-9) & (
            np.abs((centres - one.centre) @ one.normal) < offset / 2
        )
        planes_behind = np.count_nonzero(is_coplanar & (areas > area))
        side = np.sign((eye - one.centre) @ one.normal)
        moved.append(one._replace(centre=one.centre + one.normal * (side * offset * min(planes_behind, 4))))
    return moved


def _padded(objects: list[TracedObject]) -> list[TracedObject]:
    return objects + [PADDING] * (-len(objects) % ROWS_PER_ITERATION)


def _texture_row(one: TracedObject) -> list[tuple[float, ...]]:
    """Returns the object's texels, in the order that table.glsl expects."""
    return [
        (*one.centre, one.radius),
        (*one.normal, 1.0 if one.endless else 0.0),
        (*one.across, one.id),
        (*one.along, one.brightness),
        (*one.color, one.roughness),
        (*one.emission, one.opacity),
    ]


def _intersection(one: TracedObject) -> str:
    """Returns the GLSL call that tests a ray against the object."""
    surface = _call("Surface", one.id, one.color, one.emission, one.roughness, one.opacity, _light(one))
    if one.radius:
        return _call("intersect_sphere", "ray", "hit", one.centre, one.radius, surface)
    if one.endless:
        return _call("intersect_plane", "ray", "hit", one.centre, one.normal, surface)
    return _call("intersect_panel", "ray", "hit", one.centre, one.normal, one.across, one.along, surface)


def _light(one: TracedObject) -> str:
    if not one.brightness:
        return "NO_LIGHT"
    return _call("Light", one.centre, one.radius, one.across, one.along, one.brightness)


def _literal(value: ArrayLike) -> str:
    """Returns GLSL for a float or a vec3. A string is already GLSL."""
    if isinstance(value, str):
        return value
    numbers = [f"{number:.8e}" for number in np.atleast_1d(np.float32(value))]  # type: ignore[arg-type]
    return numbers[0] if len(numbers) == 1 else f"vec3({', '.join(numbers)})"


def _call(name: str, *arguments: ArrayLike) -> str:
    return f"{name}({', '.join(map(_literal, arguments))})"


def _function(signature: str, calls: Iterable[str]) -> list[str]:
    return [f"void {signature} {{", *(f"{call};" for call in calls), "}"]
