"""Where the camera is at any time. Places are counted from its target, which keeps 32-bit floats precise there."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, distinct
from ...scene.ghost import Ghost, Sine, Wave, WavePath
from ...scene.layer import Layer
from .params import RayTraceParams
from .world import World

DRAG_DEGREES = np.array([-180.0, 90.0])  # of yaw and pitch, for a drag across the frame and down it
GHOST_RISE = 0.1  # pitch for each degree of swing
# In a progressive clip the ghost mostly rests, and then takes one of a swing's steps.
STEPS_PER_SWING, STEP_SHARE = 4, 0.24
WALL_MARGIN = 0.96  # of the way to a wall
INSTANT = 1e-4  # seconds


class Pose(NamedTuple):
    """Relative to the scene's own camera."""

    yaw: float
    pitch: float
    dolly: float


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

    def at(self, time: float) -> Pose:
        time = self._clock.wrap(time)
        params = self._params_at(time)
        yaw, pitch = (0, 0) if self._reduced_motion else self._input.dragged(time) * DRAG_DEGREES
        return Pose(float(params.yaw + yaw), float(params.pitch + pitch), params.dolly)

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


def lens_uniforms(world: World, pose: Pose, frame_aspect: float = 1) -> dict[str, Floats]:
    """`right` and `down` reach the edge of a square that fits in the frame, one `forward` from the eye."""
    start = np.subtract(world.camera.position, world.camera.target)
    yaw = math.atan2(start[0], start[2]) + math.radians(pose.yaw)
    pitch = math.atan2(start[1], math.hypot(start[0], start[2])) + math.radians(pose.pitch)
    pitch = min(max(pitch, -math.pi / 2), math.pi / 2)
    back = np.array([math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)])
    right = np.array([math.cos(yaw), 0, -math.sin(yaw)])

    # The camera slides along an endless floor or wall rather than pass through it.
    eye = back * np.linalg.norm(start) * pose.dolly
    for plane in world.planes:
        if not plane.size:
            wall = np.subtract(plane.position, world.camera.target) @ plane.normal
            started = start @ plane.normal - wall
            nearest = math.copysign(min(abs(started), (1 - WALL_MARGIN) * np.linalg.norm(eye)), started)
            push = nearest - (eye @ plane.normal - wall)
            if push * started > 0:
                eye = eye + push * np.array(plane.normal)
                back = eye / np.linalg.norm(eye) if eye.any() else back
                level = np.cross((0, 1, 0), back)
                if level.any():
                    right = level / np.linalg.norm(level)
    reach = math.tan(math.radians(world.camera.fov) / 2) * max(1, world.camera.aspect / max(frame_aspect, 1))
    return {"eye": eye, "forward": -back, "right": right * reach, "down": np.cross(right, back) * reach}
