"""Small films for tests."""

import base64
import io

import numpy as np
from lightrender import build_scene
from PIL import Image
from support import tab_of


def fill(color, **keys):
    return {"effect": "fill", "params": {"color": color}, **keys}


def text(word, params=None, **keys):
    return {"effect": "text", "params": {"word": word, **(params or {})}, **keys}


def picture(path, **keys):
    return {"effect": "picture", "params": {"image": str(path)}, **keys}


def film(*layers, **settings):
    return build_scene(**{"size": "160x90", "quality": "draft", "layer": list(layers), **settings})


def ink_box(pixels, level=127):
    """The left, top, right and bottom of the pixels that are brighter than `level`."""
    return Image.fromarray(pixels[..., :3].max(axis=2) > level).getbbox()


def screenshot(browser, body, size):
    page = tab_of(browser, size)
    page.set_content(f'<body style="margin: 0; background: black; overflow: hidden">{body}')
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))


def data_url(path):
    return f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"


def away_from_edges(pixels, step=8, reach=2):
    """A mask of the pixels around which, within `reach`, no two neighbours differ by more than `step`."""
    padded = np.pad(pixels.astype(int), ((reach + 1, reach + 1), (reach + 1, reach + 1), (0, 0)), mode="edge")
    steps = np.maximum(np.abs(np.diff(padded, axis=0))[:, :-1], np.abs(np.diff(padded, axis=1))[:-1]).max(axis=2)
    return np.lib.stride_tricks.sliding_window_view(steps, (2 * reach + 2,) * 2).max(axis=(2, 3)) <= step
