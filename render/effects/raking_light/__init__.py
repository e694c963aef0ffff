"""A rosette, logo or word in plaster, revealed by a low light."""

from .. import Group

GROUP = Group.LIGHT
