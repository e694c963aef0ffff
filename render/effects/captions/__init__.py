"""Subtitles from SRT, WebVTT or Whisper, lit word by word."""

from .. import Group

GROUP = Group.PLAIN
