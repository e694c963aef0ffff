"""The film's sound as bars, a line or a ring of light."""

from .. import Group

GROUP = Group.LIGHT
