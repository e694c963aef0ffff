"""Pictures made of CSS box shadows: pasted stacks, drop shadows, waves, blocks and tiles."""

from .. import Group

GROUP = Group.OTHER
