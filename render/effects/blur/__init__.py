"""A Gaussian blur."""

from .. import Group

GROUP = Group.FILTER
