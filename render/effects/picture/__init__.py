"""Your own image or footage, fitted to the frame or a layer's box."""

from .. import Group

GROUP = Group.PLAIN
