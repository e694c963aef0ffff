"""Input is causal in every effect: adding input after a time changes no frame up to that time."""

import numpy as np
import pytest
from lightrender import Renderer, build_scene
from lightrender.effects import effect_names
from support import NEEDED, most_difference

READS_ALL_INPUT = """
#include "lib/inputs.glsl"
void mainImage(out vec4 color, vec2 pixel) {
    vec2 mouse = fract(iMouse.xy / 7.0 + iMouse.zw / 13.0);
    color = vec4(trail_at(pixel) + 0.3 * mouse.x, exp(-message_age(pixel)), 0.3 * mouse.y + front_distance(pixel), 1);
}
"""
# Settings that make an effect read its input in a different way. An effect that is not listed uses its defaults.
VARIANTS = {
    "box-shadows": [{"mode": mode} for mode in ("grid", "mixer", "blocks", "drop")],
    "particles": [
        *({"mode": mode, "count": 150} for mode in ("balls", "collide", "sponge", "image", "cube", "sphere")),
        {"word": "I", "count": 150, "return_seconds": 0.5},
    ],
    "raking-light": [{"word": "I"}, {"word": "I", "reduced_motion": True}],
    "ray-trace": [{"samples": 1}, {"samples": 4, "progressive": True, "swing_seconds": 2}],
    "relay": [{}, {"wires": True, "strip": True}],
    "shader": [{"source": "input.frag", "hover": True}],
}
CASES = [(effect, variant) for effect in [*effect_names(), "film"] for variant in VARIANTS.get(effect, [{}])]


def random_input(random, since, until):
    """A visit of the pointer with a press, a tap and a burst of messages, each of which starts at `since`."""

    def place():
        return {"x": random.uniform(0.2, 0.8), "y": random.uniform(0.2, 0.8)}

    directions = random.choice(["right", "left", "down", "up"], 4).tolist()
    return {
        "pointer": [{"at": since, "down": True, **place()}, {"at": until, "down": False, "away": True, **place()}],
        "tap": [{"at": since, **place()}],
        "message": [{"at": since + 0.01 * index, "direction": way} for index, way in enumerate(directions)],
    }


@pytest.mark.parametrize(("effect", "variant"), CASES, ids=str)
def test_later_input_changes_no_earlier_frame(effect, variant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "input.frag").write_text(READS_ALL_INPUT)
    random = np.random.default_rng(0)
    settings = {"size": "64x36", "cursor": True, **NEEDED.get(effect, {}), **variant}
    nothing, only_a_tap = {}, {"tap": [{"at": 0.2, "x": 0.3}]}
    # The times fall inside the ghosts' first strokes and messages, and while the effects recover from earlier input.
    histories = [(nothing, 1.01), (only_a_tap, 2.11), (random_input(random, 0.1, 0.4), 0.81)]
    with Renderer(build_scene(effect, **settings)) as renderer:

        def frames(script, times, ghost):
            renderer.update(build_scene(effect, **settings, **script, ghost=ghost))
            return [renderer.frame(time) for time in times]

        for ghost in (True, False):
            for earlier, time in histories:
                later = random_input(random, time + 1e-4, time + 0.3)
                extended = {name: earlier.get(name, []) + entries for name, entries in later.items()}
                times = (time - 0.3, time - 0.04, time)
                assert most_difference(frames(extended, times, ghost), frames(earlier, times, ghost)) == 0
