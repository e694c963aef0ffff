"""`Renderer.update`, and sharing and closing a renderer."""

import gc
import random
import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest
from lightrender import InputError, Renderer, RenderError, build_scene
from lightrender.effects import effect_names, params_class
from lightrender.gpu.context import Gpu
from lightrender.gpu.target import Box
from lightrender.scene.fields import range_of, use_of
from PIL import Image
from support import NEEDED, frame

SMALL = {"size": "64x36"}
OPTIONS = [
    ("size", "48x64"),
    ("seed", 3),
    ("loop", True),
    ("transparent", True),
    ("supersample", 2),
    ("dots", 12),
    ("dots", None),
    ("cursor", True),
    ("bleed", 0.5),
    ("quality", "draft"),
    ("pointer", [{"at": 0.2, "x": 0.2, "y": 0.3, "down": True}, {"at": 1, "x": 0.8, "y": 0.6}]),
    ("tap", [{"at": 0.4, "x": 0.3, "y": 0.5}]),
]
UPDATES_A_CHECK = 8


def some_value(field, now, chance):
    """Another value for a parameter, or None where its declaration offers none."""
    if bounds := range_of(field):
        usual = (isinstance(now, int | float) and now) or min(max(1, bounds[0]), bounds[1])
        value = min(max(usual * chance.choice([0.6, 1.4]), bounds[0]), bounds[1])
        return round(value) if int in (field.annotation, *get_args(field.annotation)) else value
    if field.annotation is bool:
        return not now
    if get_origin(field.annotation) is Literal:
        return chance.choice([choice for choice in get_args(field.annotation) if choice != now])
    return {"COLOR": f"#{chance.randrange(2**24):06x}", "TEXT": "Other"}.get(use_of(field).metavar)


@pytest.mark.parametrize("effect", effect_names())
def test_any_series_of_updates_gives_the_pixels_of_a_fresh_renderer(effect):
    chance = random.Random(effect)
    fields = params_class(effect).model_fields
    changes = [*OPTIONS, *((name, None) for name in fields)]
    chance.shuffle(changes)
    settings = {**SMALL, **NEEDED.get(effect, {})}
    with Renderer(build_scene(effect, **settings)) as renderer:
        for done, (name, value) in enumerate(changes, 1):
            if name in fields:
                value = some_value(fields[name], getattr(renderer.scene.params, name), chance)
            with suppress(InputError):  # not every value suits the others
                renderer.update(build_scene(effect, **settings | {name: value}))
                settings[name] = value
            time = chance.uniform(0.3, 1.5)
            pixels = renderer.frame(time)
            if done % UPDATES_A_CHECK == 0 or done == len(changes):
                assert (pixels == frame(build_scene(effect, **settings), time)).all(), settings
    assert len(settings) > len(changes) / 2


@pytest.mark.parametrize(
    ("effect", "change", "needs_new_resources"),
    [
        ("fade-motion", {"alpha": 0.05}, False),
        ("fade-motion", {"font_size": 0.2}, True),
        ("relay", {"glow": 2}, False),
        ("relay", {"label": "other"}, True),
        ("raking-light", {"ambient": 0.5}, False),
        ("raking-light", {"brush": 0.2}, True),
        ("raking-light", {"light_angle": 10}, True),
        ("particles", {"glow": 2}, False),
        ("ray-trace", {"exposure": 1}, False),
    ],
)
def test_an_update_rebuilds_only_the_resources_that_the_change_affects(
    monkeypatch, effect, change, needs_new_resources
):
    built, new_owner = [], Gpu.new_owner  # every cached resource and compiled program gets an owner
    monkeypatch.setattr(Gpu, "new_owner", lambda gpu: built.append(1) or new_owner(gpu))
    with Renderer(build_scene(effect, **SMALL)) as renderer:
        renderer.frame(1)
        from_scratch = len(built)
        built.clear()
        renderer.update(renderer.scene.replace(**change))
        renderer.frame(1)
    assert bool(built) == needs_new_resources
    assert len(built) <= from_scratch / 4


@pytest.mark.parametrize(("effect", "name"), [("raking-light", "relief"), ("particles", "image")])
def test_an_update_sees_that_a_file_has_changed(tmp_path, effect, name):
    picture = Image.new("RGB", (40, 40), "white")
    picture.paste("red", (5, 5, 20, 30))
    picture.save(path := tmp_path / "mark.png")
    scene = build_scene(effect, **SMALL, reduced_motion=True, **{name: path})
    with Renderer(scene) as renderer:
        before = renderer.frame()
        picture.paste("red", (5, 5, 35, 12))
        picture.save(path)
        renderer.update(scene)
        after = renderer.frame()
    assert (after != before).any()
    assert (after == frame(scene)).all()


def test_a_uniform_that_is_no_longer_given_goes_back_to_its_own_value(tmp_path):
    source = tmp_path / "a.frag"
    source.write_text("uniform float level = 0.2;\nvoid mainImage(out vec4 o, vec2 p) { o = vec4(level); }")
    with Renderer(build_scene("shader", source=source, uniform={"level": 1}, **SMALL)) as renderer:
        assert (renderer.frame(0) == 255).all()
        renderer.update(build_scene("shader", source=source, **SMALL))
        assert (renderer.frame(0) == 51).all()


def test_a_failed_update_leaves_the_old_scene(tmp_path):
    Path(source := tmp_path / "a.frag").write_text("void mainImage(out vec4 o, vec2 p) { oops; }")
    scene = build_scene("relay", **SMALL)
    with Renderer(scene) as renderer:
        with pytest.raises(InputError, match="oops"):
            renderer.update(build_scene("shader", source=source, **SMALL))
        assert renderer.scene is scene
        assert (renderer.frame(1) == frame(scene, 1)).all()
    with pytest.raises(RenderError, match="closed"):
        renderer.update(scene)


def test_an_update_may_change_the_effect_and_the_device():
    other = build_scene("fade-motion", size="64x36", device=0)
    with Renderer(build_scene("relay", **SMALL)) as renderer:
        renderer.update(other)
        assert (renderer.frame(1) == frame(other, 1)).all()


def test_other_calls_between_a_clips_frames_do_not_disturb_it():
    scene = build_scene("fade-motion", seconds=0.2, **SMALL)
    with Renderer(scene) as renderer:
        expected = [renderer.frame(index / 30) for index in range(6)]
        between = [
            lambda: renderer.frame(3),
            lambda: renderer.region(3, Box(0, 0, 64, 36)),
            lambda: renderer.stack(3),
            lambda: renderer.update(scene),
            lambda: None,
            lambda: None,
        ]
        for pixels, right, call in zip(renderer.frames(), expected, between, strict=True):
            assert (pixels == right).all()
            call()


def test_threads_take_turns():
    times = [0.5, 0.8, 1.1, 1.4]
    wrong = []
    with Renderer(build_scene("fade-motion", **SMALL)) as renderer:
        alone = {time: renderer.frame(time) for time in times}

        def draw(time):
            wrong.append(any((renderer.frame(time) != alone[time]).any() for _ in range(10)))

        threads = [threading.Thread(target=draw, args=[time]) for time in times]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert wrong == [False] * len(times)


def test_a_renderer_that_is_dropped_is_closed_without_disturbing_another():
    scene = build_scene("relay", **SMALL)
    dropped = [Renderer(scene)]
    gpu = dropped[0].effect.gpu

    def drop(done):
        dropped.clear()
        gc.collect()

    with Renderer(scene, tile=(32, 36)) as renderer:
        assert (renderer.pictures(1, [8], drop)[8][..., :3] == frame(scene, 1, tile=(32, 36))).all()
    with pytest.raises(RenderError, match="closed"), gpu:
        pass
