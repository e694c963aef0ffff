"""A calm, flowing mesh of your colours, with grain."""

from .. import Group

GROUP = Group.LIGHT
