"""The camera's position and direction at any time, and how it avoids the objects in its way.

Positions are relative to the camera's target, which keeps 32-bit floats precise near the subject.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, distinct
from ...scene.ghost import Ghost, Sine, Wave, WavePath
from ...scene.layer import Layer
from ...scene.units import Size
from .params import RayTraceParams
from .world import Sphere, World

DRAG_DEGREES = np.array([-180.0, 90.0])  # the yaw for a drag across the frame, and the pitch for a drag down it
GHOST_RISE = 0.1  # degrees of pitch for each degree of swing
# In a progressive clip the ghost swings in steps. It rests for most of each step, so that samples can accumulate.
STEPS_PER_SWING, STEP_SHARE = 4, 0.24
WALL_CLEARANCE = (
    0.04  # the camera's minimum distance from an endless plane, as a fraction of its distance from the target
)
SUBJECT_RADII = 1.1  # its minimum distance from the centre of a sphere that contains the target, in that sphere's radii
INSTANT = 1e-4  # seconds
NO_SPHERE = (0.0, 0.0, 0.0, 0.0)


class CameraPose(NamedTuple):
    """The camera's movement away from the position that the scene file gives it. Angles are in degrees."""

    yaw: float
    pitch: float
    dolly: float  # multiplies the distance from the target


class Orbit:
    """The camera's pose over time: the parameters, plus the dragging of the pointer and the ghost."""

    def __init__(self, layer: Layer, params_at: Callable[[float], RayTraceParams]) -> None:
        self._clock, self._params_at = layer.clock, params_at
        params = params_at(0)
        self._reduced_motion = layer.reduced_motion
        self._step_seconds = params.swing_seconds / STEPS_PER_SWING
        self._input = layer.input.with_ghost(_ghost(params))
        path = layer.input.path
        self._stops = distinct([*path.presses, *path.visits, *path.times, *layer.signals.breakpoints])

    def at(self, time: float) -> CameraPose:
        time = self._clock.wrap(time)
        params = self._params_at(time)
        yaw, pitch = (0, 0) if self._reduced_motion else self._input.dragged(time) * DRAG_DEGREES
        return CameraPose(float(params.yaw + yaw), float(params.pitch + pitch), params.dolly)

    def rest_seconds(self, time: float) -> float:
        """Returns how long the camera has been at rest. It can only stop at a key, or after a step of the ghost."""
        pose = self.at(time)
        last_step = time - self._input.ghost_time(np.array([time]))[0] % self._step_seconds
        for stop in (time, *np.sort([*self._stops[self._stops < time], last_step])[::-1]):
            if stop > INSTANT and self.at(stop - INSTANT) != pose:
                return float(time - stop)
        return time

    @property
    def first_rest_seconds(self) -> float:
        """The time just before the ghost of a progressive clip first moves."""
        return (1 - STEP_SHARE) * self._step_seconds - INSTANT


def _ghost(params: RayTraceParams) -> Ghost:
    """The ghost drags the camera from side to side, and around the target with `spin`."""
    angle = Sine(math.tau / params.swing_seconds)
    across, down = (params.swing * np.array([1, GHOST_RISE]) / DRAG_DEGREES).tolist()
    # The pitch is a quarter turn out of phase with the yaw, so the camera never quite stops at the end of a swing.
    path = WavePath(
        centre=(0.5, 0.5),
        waves=(Wave((across, 0), (angle,)), Wave((0, -down), (angle.cosine,))),
        drift=params.spin / DRAG_DEGREES[0],
        drift_period=360 / abs(DRAG_DEGREES[0]),
        step_seconds=params.swing_seconds / STEPS_PER_SWING if params.progressive else None,
        step_share=STEP_SHARE,
    )
    return Ghost(path, waits=True)


def lens_uniforms(world: World, pose: CameraPose, frame_aspect: float = 1) -> dict[str, Floats]:
    """Returns the camera's position, `eye`, and its axes.

    At a distance of one `forward` from the eye, `right` and `down` reach the edges of the largest square in the frame.
    """
    start = np.subtract(world.camera.position, world.camera.target)
    yaw = math.atan2(start[0], start[2]) + math.radians(pose.yaw)
    pitch = math.atan2(start[1], math.hypot(start[0], start[2])) + math.radians(pose.pitch)
    pitch = min(max(pitch, -math.pi / 2), math.pi / 2)
    level_back = np.array([math.sin(yaw), 0, math.cos(yaw)])
    back = level_back * math.cos(pitch) + (0, math.sin(pitch), 0)
    right = np.array([math.cos(yaw), 0, -math.sin(yaw)])

    wanted = back * np.linalg.norm(start) * pose.dolly
    eye = _inside_walls(world, wanted)
    retreat, radii = back, SUBJECT_RADII
    if not np.array_equal(eye, wanted):
        # Sliding along the floor can bring the camera up against its subject. It backs away until the subject fits the view.
        retreat, radii = level_back, max(radii, 1 / math.sin(math.radians(world.camera.fov) / 2))
    eye = _inside_walls(world, _outside_subject(world, eye, retreat, radii))
    if not np.array_equal(eye, wanted):
        back = eye / np.linalg.norm(eye) if eye.any() else back
        level = np.cross((0, 1, 0), back)
        if level.any():
            right = level / np.linalg.norm(level)
    reach = math.tan(math.radians(world.camera.fov) / 2) * max(1, world.camera.aspect / max(frame_aspect, 1))
    return {"eye": eye, "forward": -back, "right": right * reach, "down": np.cross(right, back) * reach}


def hidden_sphere(world: World, lens: dict[str, Floats], frame: Size) -> tuple[float, ...]:
    """Returns the centre and radius of a sphere that camera rays pass through, or NO_SPHERE.

    The camera looks through a sphere that it has moved into, and through a round light that would blind it. A sphere
    that contains the target, or that is already in the way at the scene's own camera position, is meant to be seen.
    """
    eye, start = lens["eye"] + world.camera.target, world.camera.position
    half_diagonal = math.atan(np.linalg.norm(lens["right"]) * math.hypot(*frame) / min(frame))

    def is_in_the_way(sphere: Sphere, viewpoint: Floats | tuple[float, ...]) -> bool:
        is_light = any(sphere.material.emission)
        return _contains(sphere, viewpoint) or (is_light and _fills_view(sphere, viewpoint, world, half_diagonal))

    for sphere in world.spheres:
        if (
            is_in_the_way(sphere, eye)
            and not is_in_the_way(sphere, start)
            and not _contains(sphere, world.camera.target)
        ):
            return (*np.subtract(sphere.position, world.camera.target), sphere.radius)
    return NO_SPHERE


def _inside_walls(world: World, eye: Floats) -> Floats:
    """Slides the eye along endless planes, so that it stays on the side of each on which the camera started."""
    start = np.subtract(world.camera.position, world.camera.target)
    for plane in world.planes:
        if not plane.size:
            wall = np.subtract(plane.position, world.camera.target) @ plane.normal
            start_height = start @ plane.normal - wall
            min_height = math.copysign(min(abs(start_height), WALL_CLEARANCE * np.linalg.norm(eye)), start_height)
            push = min_height - (eye @ plane.normal - wall)
            if push * start_height > 0:
                eye = eye + push * np.array(plane.normal)
    return eye


def _outside_subject(world: World, eye: Floats, retreat: Floats, radii: float) -> Floats:
    """Moves the eye in the direction of `retreat` until it is `radii` from each sphere that contains the target."""
    for sphere in world.spheres:
        start_distance = math.dist(sphere.position, world.camera.position)
        if _contains(sphere, world.camera.target) and start_distance > sphere.radius:
            from_centre = eye - np.subtract(sphere.position, world.camera.target)
            depth = min(sphere.radius * radii, start_distance) ** 2 - from_centre @ from_centre
            if depth > 0:
                along = from_centre @ retreat
                eye = eye + retreat * (math.sqrt(along**2 + depth) - along)
    return eye


def _contains(sphere: Sphere, point: Floats | tuple[float, ...]) -> bool:
    return math.dist(sphere.position, point) < sphere.radius


def _fills_view(sphere: Sphere, eye: Floats | tuple[float, ...], world: World, half_diagonal: float) -> bool:
    """Whether the sphere hides the target from an eye outside it, and appears larger than the frame."""
    to_centre = np.subtract(sphere.position, eye)
    to_target = np.subtract(world.camera.target, eye)
    nearest = np.clip(to_centre @ to_target / max(to_target @ to_target, 1e-12), 0, 1)
    angular_radius = math.asin(min(sphere.radius / float(np.linalg.norm(to_centre)), 1))
    return _contains(sphere, eye + nearest * to_target) and angular_radius > half_diagonal
