"""Measures how many seconds a trail lasts from real pixels, either in a scene at several frame rates or in a clip."""

from .clip import check_clip_timing
from .report import TimingReport
from .scene import check_timing

__all__ = ["TimingReport", "check_clip_timing", "check_timing"]
