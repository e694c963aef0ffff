"""Layers stay sharp when they are scaled and moved, and an enlarged layer costs only what is visible."""

import json

import numpy as np
import pytest
from batch_support import write
from clips import encode
from film_support import fill, film, picture, text
from lightrender import Renderer
from PIL import Image
from support import frame, most_difference, peak_megabytes


@pytest.fixture(scope="module")
def screenshots(tmp_path_factory):
    """Small text at the frame's own size and at twice that size, and the first of those as footage."""
    folder = tmp_path_factory.mktemp("screenshots")
    paragraph = text("The quick brown fox jumps over the lazy dog. " * 4)
    for name, size in (("1x.png", "160x90"), ("2x.png", "320x180")):
        Image.fromarray(frame(film(paragraph, size=size), 0)).save(folder / name)
    encode(folder / "1x.mov", [np.asarray(Image.open(folder / "1x.png"))] * 2, "-c:v png")
    return folder


def edge_energy(pixels):
    return np.mean(np.diff(pixels[..., 0].astype(float)) ** 2)


def held_then(**change):
    start = {"x": 0.5, "y": 0.5, "scale": 1, "rotate": 0}
    return {"keyframe": [{"at": 2, **{name: start[name] for name in change}}, {"at": 3, **change}]}


MOVES = {
    "zoom in": held_then(scale=1.05),
    "zoom far in": held_then(scale=2.7),
    "pan": held_then(x=0.61, y=0.47),
    "turn": held_then(rotate=10),
    "exit": {"exit": "zoom"},
}


@pytest.mark.parametrize("name", ["1x.png", "2x.png", "1x.mov"])
@pytest.mark.parametrize("move", MOVES.values(), ids=MOVES)
@pytest.mark.parametrize("in_group", [False, True])
def test_a_layer_at_rest_is_as_sharp_as_one_that_never_moves(screenshots, name, move, in_group):
    layer = picture(screenshots / name)
    if in_group:
        layer = {"layer": [layer, text("Hi", width=0.2, height=0.2)]}
    at_rest, unmoved = (frame(film(fill("black"), one, seconds=5), 1) for one in (layer | move, layer))
    assert most_difference(at_rest, unmoved) <= 1


def test_a_move_ends_on_whole_pixels(screenshots):
    moved, placed = (picture(screenshots / "1x.png", **keys) for keys in (held_then(x=0.603), {"x": 0.603}))
    assert most_difference(frame(film(fill("black"), moved), 4), frame(film(fill("black"), placed), 4)) <= 1


@pytest.mark.parametrize("name", ["1x.png", "2x.png"])
def test_a_screenshot_does_not_go_soft_when_a_slow_zoom_begins(screenshots, name):
    with Renderer(film(fill("black"), picture(screenshots / name, **held_then(scale=1.05)))) as renderer:
        at_rest, *zooming = (edge_energy(renderer.frame(time)) for time in (2, 2.03, 2.5, 2.97, 3))
    assert min(zooming) > 0.7 * at_rest


@pytest.mark.parametrize("subject", ["text", "svg", "fade-motion"])
def test_a_greatly_enlarged_layer_takes_little_more_memory_than_a_plain_one(tmp_path, subject):
    logo = write(tmp_path / "a.svg", '<svg viewBox="0 0 16 9"><circle cx="8" cy="4.5" r="4" fill="white"/></svg>')
    layer = picture(logo) if subject == "svg" else {"effect": subject}

    def peak(**keys):
        preset = {"size": "320x180", "seconds": 1, "fps": 8, "effect": "fill", "layer": [layer | keys]}
        return peak_megabytes("run", write(tmp_path / "a.json", json.dumps(preset)), "-o", tmp_path / "a.mp4")

    assert peak(keyframe=[{"at": 0.8, "scale": 30}]) < 1.5 * peak()
