"""A glow around the bright parts of a picture."""

from .. import Group

GROUP = Group.FILTER
