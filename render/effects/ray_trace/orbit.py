"""Where the camera is at any time. Places are counted from its target, which keeps 32-bit floats precise there."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, distinct
from ...scene.layer import Layer
from ...scene.smooth import smoothstep
from .params import RayTraceParams
from .world import World

DRAG_DEGREES = np.array([-180.0, 90.0])  # of yaw and pitch, for a drag across the frame and down it
GHOST_RISE = 0.1  # pitch for each degree of swing
# In a progressive clip the ghost mostly rests, and then takes one of a swing's steps.
STEPS_A_SWING, GLIDE_SHARE = 4, 0.24
WALL_MARGIN = 0.96  # of the way to a wall
INSTANT = 1e-4  # seconds


class Pose(NamedTuple):
    """Relative to the scene's own camera."""

    yaw: float
    pitch: float
    dolly: float


class Orbit:
    def __init__(self, layer: Layer, params_at: Callable[[float], RayTraceParams]) -> None:
        self._clock, self._params_at = layer.clock, params_at
        params = params_at(0)
        self._still = layer.reduced_motion
        self._has_ghost = layer.input.ghost and not self._still
        self._swing_rate = self._clock.fit(1 / params.swing_seconds, 1)
        self._spin = self._clock.fit(params.spin, 360)

        self._path = path = layer.input.path
        # Between two of these the pointer is down throughout, or not at all.
        self._changes = distinct([0.0, *path.presses, *path.visits])
        self._grips, _, self._held = path.at(self._changes)
        releases = path.at(np.nextafter(self._changes[1:], -np.inf)).place
        drags = np.where(self._held[:-1, None], releases - self._grips[:-1], 0)
        self._dragged = np.cumsum(np.r_[np.zeros((1, 2)), drags], axis=0)
        self._stops = distinct([*self._changes, *path.times, *layer.signals.breakpoints])

    def at(self, time: float) -> Pose:
        time = self._clock.wrap(time)
        params = self._params_at(time)
        if self._still:
            return Pose(float(params.yaw), float(params.pitch), params.dolly)
        yaw, pitch = self._drag(time) + self._ghost(self._ghost_seconds(time), params)
        return Pose(float(params.yaw + yaw), float(params.pitch + pitch), params.dolly)

    def rest_seconds(self, time: float) -> float:
        """How long the camera has been where it is. It can only have stopped at a key, or after a ghost's glide."""
        pose, step = self.at(time), self._step_seconds
        stops = self._stops[self._stops < time]
        if self._has_ghost:
            stops = np.sort([*stops, self._ghost_seconds(time) // step * step + self._steered_seconds(time)])
        for stop in (time, *stops[::-1]):
            if INSTANT < stop <= time and self.at(stop - INSTANT) != pose:
                return float(time - stop)
        return time

    @property
    def first_rest_seconds(self) -> float:
        """Just before the ghost of a progressive clip first moves."""
        return (1 - GLIDE_SHARE) * self._step_seconds - INSTANT

    @property
    def _step_seconds(self) -> float:
        return 1 / self._swing_rate / STEPS_A_SWING

    def _drag(self, time: float) -> Floats:
        latest = np.searchsorted(self._changes, time, side="right") - 1
        going = self._path.at(time).place[0] - self._grips[latest] if self._held[latest] else 0
        degrees: Floats = (self._dragged[latest] + going) * DRAG_DEGREES
        return degrees

    def _steered_seconds(self, time: float) -> float:
        visits = np.minimum([*self._path.visits, time], time)
        return float(np.diff(visits)[::2].sum())

    def _ghost_seconds(self, time: float) -> float:
        """The ghost waits while the scripted pointer is there, and then goes on from where it was."""
        visits = self._path.visits
        if np.searchsorted(visits, time, side="right") % 2 == 1:
            time = visits[visits <= time][-1]
        return time - self._steered_seconds(time)

    def _ghost(self, seconds: float, params: RayTraceParams) -> tuple[float, float]:
        if not self._has_ghost:
            return 0, 0
        if params.progressive:
            steps, part = divmod(seconds / self._step_seconds, 1)
            seconds = (steps + float(smoothstep(1 - (1 - part) / GLIDE_SHARE))) * self._step_seconds
        phase = math.tau * self._swing_rate * seconds
        yaw = params.swing * math.sin(phase) + self._spin * seconds
        # A quarter turn out of step with the yaw, so the camera never quite stops at the end of a swing.
        pitch = params.swing * GHOST_RISE * (1 - math.cos(phase))
        return yaw, pitch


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
