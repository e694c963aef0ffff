"""A picture printed in halftone dots."""

from .. import Group

GROUP = Group.FILTER
