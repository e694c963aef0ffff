"""Draws SVG files as Chromium draws them, using nothing outside the file.

resvg does the drawing, but it supports little CSS, and silently skips anything that it does not support. So a file is
first rewritten as plain SVG (see `plain`), in which every style is an attribute that resvg is known to draw. Anything
that cannot be written that way is left out, and is named in a notice (see `omissions`).

resvg can also crash, and cannot be interrupted. So all of this runs in a worker process (see `child`), with limits on
time and memory (see `limits`). The entry point is `drawer`.
"""
