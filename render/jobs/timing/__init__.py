"""How long a trail lasts, in seconds, measured from real pixels: of a scene at several rates, or of a finished clip."""

from .clip import check_clip_timing
from .report import Report
from .scene import check_timing

__all__ = ["Report", "check_clip_timing", "check_timing"]
