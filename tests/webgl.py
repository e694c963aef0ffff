"""The reference for users' shaders: a small Shadertoy in the browser's own WebGL, which shares no code with ours."""

import base64
from pathlib import Path

import numpy as np

PLAYER = Path(__file__).with_suffix(".js").read_text()


class WebGl:
    def __init__(self, browser):
        self._page = browser.new_page()

    def frame(self, passes, size, steps, version=2):
        """The last pass after all steps, as (height, width, 4) with the top row first.

        A pass is {"code", "name"?, "channels"?, "plain"?}; a step is a table of uniforms.
        """
        job = {"passes": passes, "width": size[0], "height": size[1], "steps": steps, "version": version}
        pixels = base64.b64decode(self._page.evaluate(PLAYER, job))
        return np.frombuffer(pixels, np.uint8).reshape(size[1], size[0], 4)[::-1]


def image_channel(path, **sampler):
    return {"url": "data:image/png;base64," + base64.b64encode(Path(path).read_bytes()).decode(), **sampler}
