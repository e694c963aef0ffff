"""Path-traced spheres and planes, seen by an orbiting camera."""

from .. import Group

GROUP = Group.OTHER
