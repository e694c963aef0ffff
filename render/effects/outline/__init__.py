"""Light that draws a logo on, or runs round a border."""

from .. import Group

GROUP = Group.LIGHT
