"""Dots that bounce, collide, and form pictures and solids."""

from .. import Group

GROUP = Group.OTHER
