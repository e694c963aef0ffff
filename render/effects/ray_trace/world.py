"""The format of a ray-trace scene: a camera, a sky, spheres and planes. y points up, and colours are linear RGB."""

import math
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, PlainValidator, ValidationInfo, model_validator

from ...errors import suggestion
from ...scene.color import Color
from ...scene.fields import AUTO, REQUIRED, Model, find_file, number, setting
from ...scene.files import read_table
from ...scene.problems import Origin, validate

BUILT_IN = ("spheres", "room", "night")
# There is no acceleration structure: every ray is tested against every object.
MAX_OBJECTS = 500
# These limits keep squares and products well inside the range of a 32-bit float.
MIN_LENGTH, MAX_LENGTH, MAX_STRENGTH = 1e-3, 1e5, 1e6

Triple = tuple[float, float, float]


def _numbers(shape: str, low: float, high: float, *, css: bool = False) -> BeforeValidator:
    """Validates a list of numbers that looks like `shape`, such as "[x, y, z]". With `css`, a colour is accepted too."""
    count = shape.count(",") + 1

    def check(value: Any) -> Any:
        if css and isinstance(value, str):
            return Color.parse(value).linear
        is_list = isinstance(value, list | tuple) and len(value) == count
        if not is_list or not all(
            type(part) is not bool and isinstance(part, int | float) and low <= part <= high for part in value
        ):
            other = ", or a CSS colour such as '#ff5500'" if css else ""
            raise ValueError(f"must be {shape}, each from {low:.10g} to {high:.10g}{other}, not {value!r:.60}")
        return value

    return BeforeValidator(check, json_schema_input_type=Triple | str if css else list[float])


def _normalized(normal: Triple) -> Triple:
    if not (length := math.hypot(*normal)):
        raise ValueError("is zero, so it has no direction. The normal of a floor is [0, 1, 0]")
    return normal[0] / length, normal[1] / length, normal[2] / length


Point = Annotated[Triple, _numbers("[x, y, z]", -MAX_LENGTH, MAX_LENGTH)]
Extent = Annotated[tuple[float, float], _numbers("[width, height]", MIN_LENGTH, MAX_LENGTH)]
Albedo = Annotated[Triple, _numbers("[red, green, blue]", 0, 1, css=True)]
Radiance = Annotated[Triple, _numbers("[red, green, blue]", 0, 100, css=True)]


class SurfaceMaterial(Model):
    color: Albedo = setting("white", "The fraction of red, green and blue light that the surface reflects.")
    emissive: Radiance = setting("black", "The colour of the light that the surface emits.")
    emissive_strength: float = number(0, 0, MAX_STRENGTH, "Multiplies `emissive`.")
    smoothness: float = number(0, 0, 1, "0 is matte, and 1 is a mirror.")

    @property
    def emission(self) -> tuple[float, ...]:
        return tuple(channel * self.emissive_strength for channel in self.emissive)


class Sphere(Model):
    position: Point = setting(REQUIRED, "The position of the centre.")
    radius: float = number(REQUIRED, MIN_LENGTH, MAX_LENGTH, "The radius.")
    material: SurfaceMaterial = setting({}, "The material of the surface.")


class Plane(Model):
    position: Point = setting(REQUIRED, "The position of the centre.")
    normal: Annotated[Point, AfterValidator(_normalized)] = setting(
        REQUIRED, "The direction that the plane faces. Both sides look the same."
    )
    size: Extent | None = setting(
        None, "The width, which is horizontal, and the height. Without a size, the plane is endless."
    )
    material: SurfaceMaterial = setting({}, "The material of the surface.")


class Camera(Model):
    position: Point = setting((0, 3, 12), "The position of the camera before it orbits.")
    target: Point = setting((0, 1.3, 0), "The point that the camera looks at and orbits around.")
    fov: float = number(45, 1, 170, "The field of view across the frame's short side.", unit="degrees")
    aspect: float = number(
        1, 1, 10, "The aspect ratio that must stay in view. In a narrower frame, the field of view widens."
    )

    @model_validator(mode="after")
    def _check_direction(self) -> Self:
        if math.dist(self.position, self.target) < MIN_LENGTH:
            raise ValueError(
                f"is at its target, {list(self.target)}, so it has no direction to look in. Change `position` or `target`"
            )
        return self


class World(Model):
    camera: Camera = setting({}, "The camera before it orbits.")
    ambient: Radiance = setting("black", "The light of the sky, which a ray receives if it hits nothing.")
    horizon: Radiance | None = setting(AUTO, "The light of the sky at the horizon. auto is the same as `ambient`.")
    spheres: tuple[Sphere, ...] = setting((), "The spheres, including round lights.")
    planes: tuple[Plane, ...] = setting((), "Floors, walls and light panels.")

    @model_validator(mode="before")
    @classmethod
    def _check_object_count(cls, table: Any) -> Any:
        lists = [table.get(name) for name in ("spheres", "planes")] if isinstance(table, dict) else []
        if (count := sum(len(entries) for entries in lists if isinstance(entries, list | tuple))) > MAX_OBJECTS:
            raise ValueError(f"spheres and planes: there are {count} objects; the limit is {MAX_OBJECTS}")
        return table

    @model_validator(mode="after")
    def _check_light(self) -> Self:
        lights = [self.ambient, self.horizon or (), *(shape.material.emission for shape in self.shapes)]
        if not any(map(any, lights)):
            raise ValueError(
                "has no light, so the picture would be black. "
                "Set `ambient`, or give a material both `emissive` and `emissive_strength`"
            )
        return self

    @property
    def shapes(self) -> tuple[Plane | Sphere, ...]:
        return *self.planes, *self.spheres


def _find_world(source: Any, info: ValidationInfo) -> str | Path | World:
    if not isinstance(source, str | Path):
        return World.model_validate(source)
    if source in BUILT_IN:
        return source
    try:
        return find_file(Path(source), info)
    except ValueError as error:
        if Path(source).suffix:
            raise
        raise ValueError(f"{error}, and no such built-in scene. {suggestion(str(source), BUILT_IN)}") from None


# The name of a built-in scene, the path of a file, or the scene itself as tables in a preset.
WorldSource = Annotated[str | Path | World, PlainValidator(_find_world, json_schema_input_type=str | World)]


def load_world(source: str | Path | World) -> World:
    if isinstance(source, World):
        return source
    file = source if isinstance(source, Path) else Path(__file__).parent / "scenes" / f"{source}.json"
    return validate(World, read_table(file), Origin(file))
