from dataclasses import replace

import numpy as np
import pytest
from lightrender import build_scene
from lightrender.compose.frame_renderer import TILE, FrameRenderer
from lightrender.compose.node import Stopwatch, no_progress
from lightrender.compose.render_graph import RenderGraph
from lightrender.effects import effect_names
from lightrender.gpu.context import Gpu
from lightrender.gpu.workspace import Workspace
from support import NEEDED, most_difference

SETTINGS = {"size": "96x54", "quality": "draft", "transparent": True}
# What makes a second layer look different, in effects that have neither chance nor motion.
# Colours are set where they would otherwise adapt to the layer beneath.
UNLIKE = {
    "fade-motion": {"palette": "amber"},
    "fill": {"color": "#ff000080"},
    "outline": {"colors": "red", "glow": 0, "base": 1, "lap_seconds": 0},
    "waveform": {"colors": "red", "glow": 0},
    "text": {"word": "other", "color": "red"},
}


def premultiplied(gpu, tree, frame, tile=TILE):
    workspace, stopwatch = Workspace(gpu), Stopwatch()
    with gpu:
        frames = FrameRenderer(RenderGraph(tree, frame, workspace, stopwatch), tile, workspace, stopwatch)
        pixels = frames.pictures(1.1, [16], no_progress)[16] / 65535
    return np.dstack([pixels[..., :3] * pixels[..., 3:], pixels[..., 3:]])


@pytest.mark.parametrize("effect", effect_names())
def test_two_layers_of_one_effect_do_not_disturb_each_other(effect):
    """In tiles, so that the two take turns between one's state and its next draw."""
    below = build_scene(effect, **SETTINGS, **NEEDED.get(effect, {}))
    above = below.replace(seed=5, reduced_motion=True, **UNLIKE.get(effect, {})).tree()
    gpu = Gpu()
    low, high = premultiplied(gpu, below.tree(), below.frame), premultiplied(gpu, above, below.frame)
    both = premultiplied(gpu, replace(below.tree(), layers=(above,)), below.frame, tile=(48, 54))
    gpu.close()
    assert most_difference(255 * low, 255 * high) > 10
    assert most_difference(255 * both, 255 * (high + low * (1 - high[..., 3:]))) <= 1
