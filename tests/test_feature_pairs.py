"""Crosses the features in pairs: each kind of material and sound, in each effect that takes it, with each layer key,
entrance, mask, transition and nesting.

The right picture is known without a stored image: material must look exactly like a PNG of its current frame.
Set LIGHTRENDER_PAIRS_SEED to try other combinations and values.
"""

import os
import random
import re
from functools import cache

import numpy as np
import pytest
from clips import ffmpeg
from lightrender import InputError, Renderer, build_scene
from pair_features import FEATURES, SECONDS, TIME, Subject, covering_cases, picture_slots
from pair_materials import FOOTAGE, MATERIALS, SIZE, SOUNDS, badge, material_file, picture_index, sound_file
from PIL import Image
from support import frame, mean_difference, most_difference, worst_patch

SEED = int(os.environ.get("LIGHTRENDER_PAIRS_SEED", "0"))
RESIZES = re.compile("width|height|scale|aspect|origin|border|padding|dots|supersampled|parent")
SLOTS = list(picture_slots())
PICTURE_CASES = covering_cases([MATERIALS, SLOTS], lambda kind, slot: slot.plays_footage or kind not in FOOTAGE, SEED)
SOUND_CASES = covering_cases([[f".{suffix}" for suffix in SOUNDS]], lambda _: True, SEED)
TEXT_CASES = covering_cases([["captions", "markdown"]], lambda _: True, SEED, features_per_case=5)


def case_name(case):
    return ", ".join(map(str, case))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("materials")


@pytest.fixture(scope="module")
def renderer():
    """One renderer for all the cases, so that each shader is compiled once."""
    with Renderer(build_scene("fill", size=SIZE)) as renderer:
        yield renderer


def draw(renderer, settings, time):
    renderer.update(build_scene(**settings))
    return renderer.frame(time)


@cache
def still_of(root, material, index):
    """One of the material's pictures as a PNG, with whatever its codec has lost."""
    size = "1024x768" if material == "svg" else SIZE  # an SVG has as much detail as an effect asks for
    scene = build_scene("picture", image=material_file(root, material), size=size, fps=2, transparent=True)
    path = root / f"{material} {index}.png"
    Image.fromarray(frame(scene, index + 0.25)).save(path)
    return path


def layer_of(slot, path, folder):
    params = {slot.parameter: str(path)}
    if slot.effect == "shader":
        params["source"] = str(source := folder / "show.frag")
        source.write_text("void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }")
    if slot.effect == "particles":
        # In mid-burst, one level of difference in the picture would send every fragment elsewhere.
        return {"effect": slot.effect, "params": params | {"count": 600}, "ghost": False}
    return {"effect": slot.effect, "params": params}


def subject_of(layer, features, folder):
    """The same features always get the same values."""
    subject = Subject(layer, folder, random.Random(f"{SEED} {features}"))
    required = dict(layer)  # a feature must not switch the ghost of particles back on
    for name in features:
        FEATURES[name](subject)
    layer.update(required)
    return subject


@pytest.mark.parametrize("material", MATERIALS)
def test_each_material_shows_its_pictures_at_their_times(root, material):
    def on_black(image):
        return np.asarray(Image.alpha_composite(Image.new("RGBA", SIZE, "black"), image))

    inside_patches = np.ix_([2, 16, 32], [2, 20, 44])
    for index in range(3):
        shown = Image.open(still_of(root, material, index)).resize(SIZE, Image.Resampling.BOX)
        expected = badge(picture_index(material, index))
        assert most_difference(on_black(shown)[inside_patches], on_black(expected)[inside_patches]) <= 3


@pytest.mark.parametrize("case", PICTURE_CASES, ids=case_name)
def test_material_looks_like_a_still_of_its_current_frame(root, renderer, tmp_path, case):
    material, slot, *features = case

    def subject_with(path):
        return subject_of(layer_of(slot, path, tmp_path), features, tmp_path)

    subject = subject_with(material_file(root, material))
    # Away from the moments at which the material changes its picture.
    time = next(
        time for time in (TIME, TIME + 0.2) if 0.05 < subject.own_time(time) % 1 < 0.95 or subject.own_time(time) == 0
    )
    is_still_shader = slot.effect == "shader" and "reduced_motion" in features  # its clock stops at the still's time
    index = picture_index(material, TIME if is_still_shader else subject.own_time(time))
    actual = draw(renderer, subject.film(), time)
    expected = draw(renderer, subject_with(still_of(root, material, index)).film(), time)
    absent = subject_with(still_of(root, material, index))
    absent.layer["at"] = 2 * SECONDS
    without_subject = draw(renderer, absent.film(), time)
    assert most_difference(actual, without_subject) > 4
    # Each kind of file is resized by its own decoder, so edges may differ. A wrong frame differs as much as no picture does.
    assert mean_difference(actual, expected) <= 0.2 * mean_difference(actual, without_subject)
    if slot.effect == "picture" and material != "svg" and not any(map(RESIZES.search, features)):
        assert worst_patch(actual, expected) <= 2


@pytest.mark.parametrize("slot", [slot for slot in SLOTS if not slot.plays_footage], ids=str)
def test_a_parameter_that_takes_only_stills_says_so(root, tmp_path, slot):
    with pytest.raises(InputError, match="still"):
        frame(build_scene(**layer_of(slot, material_file(root, "mts"), tmp_path), size=SIZE))


@pytest.mark.parametrize("case", TEXT_CASES, ids=case_name)
def test_captions_and_markdown_look_like_their_plain_equivalents(renderer, tmp_path, case):
    kind, *features = case

    def captions(name, text):
        (path := tmp_path / name).write_text(f"WEBVTT\n\n00:00.000 --> 01:00.000\n{text}")
        return subject_of({"effect": "captions", "params": {"file": str(path), "font_size": 0.4}}, features, tmp_path)

    def text(**params):
        return subject_of({"effect": "text", "params": params}, features, tmp_path)

    if kind == "captions":
        time = captions("unused.vtt", "").own_time(TIME)
        briefly = f"I <00:{max(time - 0.02, 0):06.3f}>OO <00:{time + 0.02:06.3f}>I"
        subject, plain = captions("briefly.vtt", briefly), captions("always.vtt", "I <00:00.000>OO <00:59.000>I")
    else:
        subject, plain = text(word="**OO**", markdown=True, accent="lime"), text(word="OO", weight=700, color="lime")
    actual = draw(renderer, subject.film(), TIME)
    assert most_difference(actual, draw(renderer, plain.film(), TIME)) <= 1
    plain.layer["at"] = 2 * SECONDS
    assert most_difference(actual, draw(renderer, plain.film(), TIME)) > 4


def mixed(renderer, settings, path):
    renderer.update(build_scene(**settings))
    assert renderer.write_sound(path)
    return np.frombuffer(ffmpeg("-i", path, "-f f32le -ac 1 -ar 48000 -"), np.float32)


@pytest.mark.parametrize("case", SOUND_CASES, ids=case_name)
def test_sound_follows_its_layers_time_in_any_container(root, renderer, tmp_path, case):
    suffix, *features = case
    sound = {"file": str(sound_file(root, suffix[1:])), "repeat": True}
    subject = subject_of({"effect": "fill", "sound": [sound]}, features, tmp_path)
    samples = mixed(renderer, subject.film(), tmp_path / "mix.wav")
    assert len(samples) == 48000 * SECONDS

    subject.layer.pop("reduced_motion", None)  # it stops the picture, but not the sound
    for time in (TIME - 0.3, 2.4):
        times = np.arange(round(48000 * time), round(48000 * (time + 0.05))) / 48000
        in_file = subject.own_time(times) % 2
        expected = np.sin(2 * np.pi * (200 + 150 * in_file) * in_file)
        heard = samples[np.rint(48000 * times).astype(int)]
        assert heard.std() > 0.05
        assert np.corrcoef(heard, expected)[0, 1] > 0.95
