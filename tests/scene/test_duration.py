"""The length of a clip or a shot for which the user gave no `seconds`."""

import json
import pickle

import pytest
from batch_support import write
from clips import encode, ffmpeg, number_of, numbered
from film_support import fill, picture, text
from lightrender import InputError, build_scene, load_scene
from support import frame, frames


@pytest.fixture(scope="module")
def media(tmp_path_factory):
    folder = tmp_path_factory.mktemp("media")
    for name, count in (("long", 90), ("short", 3), ("single", 1)):
        encode(folder / f"{name}.mp4", numbered(count), rate=10 if count > 1 else 100)
    for name, seconds in (("speech.wav", 7), ("chime.wav", 0.5)):
        ffmpeg(f"-f lavfi -i sine=duration={seconds}", folder / name)
    return folder


@pytest.fixture(autouse=True)
def in_media_folder(media, monkeypatch):
    monkeypatch.chdir(media)


LONG, SHORT = picture("long.mp4"), picture("short.mp4")  # 9 s and 0.3 s
RED = fill("red")


@pytest.mark.parametrize(
    ("settings", "seconds"),
    [
        (RED, 5),
        (LONG, 9),
        (SHORT, 0.3),
        (LONG | {"start": 3, "speed": 2}, 3),
        (LONG | {"start": 20}, 5),
        (LONG | {"seconds": 2}, 2),
        (LONG | {"loop": True}, 5),
        (LONG | {"sound": "speech.wav"}, 9),
        ({"effect": "picture", "image": "short.mp4", "repeat": True}, 5),
        ({"effect": "picture", "image": "long.mp4", "repeat": True}, 9),
        *[({"effect": effect, "image": "long.mp4"}, 9) for effect in ("blur", "halftone", "relay")],
        (RED | {"sound": "speech.wav"}, 7),
        (RED | {"sound": ["chime.wav", {"file": "speech.wav", "at": 2, "start": 1}]}, 8),
        (RED | {"sound": [{"file": "chime.wav", "repeat": True}]}, 5),
        (RED | {"sound": "speech.wav", "loop": True}, 5),
        ({"effect": "particles", "audio": "speech.wav"}, 7),
        (RED | {"sound": "speech.wav", "layer": [text("Hi")]}, 5),
        ({"shot": [LONG, RED, SHORT]}, 14.3),
        ({"shot": [LONG | {"start": 1, "speed": 2}]}, 4),
        ({"shot": [RED | {"sound": "chime.wav"}]}, 5),
        ({"shot": [RED | {"layer": [LONG]}]}, 9),
        ({"shot": [RED, SHORT | {"transition": "fade"}, RED | {"transition": "dip"}]}, 10),
        ({"shot": [RED], "layer": [LONG]}, 5),
        ({"shot": [RED], "layer": [text("Hi", at=4, seconds=3)]}, 7),
        ({"layer": [SHORT, text("Hi")]}, 0.3),
        (RED | {"layer": [SHORT]}, 5),
        (RED | {"layer": [LONG | {"at": 1}]}, 10),
        (RED | {"layer": [text("Hi", at=6, seconds=3)]}, 9),
        (RED | {"layer": [text("Hi", at=1, seconds=1)]}, 5),
        (RED | {"layer": [text("Hi", at=6, seconds=3, hidden=True)]}, 5),
        (RED | {"layer": [text("Hi", at=6)]}, 11),
        (RED | {"layer": [{"at": 1, "speed": 2, "layer": [text("Hi", at=10, seconds=2)]}]}, 7),
        ({"layer": [text("A", seconds=1), text("B", at=1, seconds=1)]}, 2),
        ({"effect": "relay", "message": [{"at": 4.5}]}, 5),
        ({"effect": "relay", "message": [{"at": 8}]}, 9),
    ],
)
def test_default_length(settings, seconds):
    assert build_scene(**settings).seconds == pytest.approx(seconds)


def test_a_clip_of_footage_ends_on_its_last_frame():
    clip = frames(build_scene(**LONG, size="64x32", fps=10))
    assert [number_of(one) for one in clip] == list(range(90))


def test_footage_shorter_than_a_frame_gives_one_frame():
    assert build_scene(**picture("single.mp4")).clock.frames == 1


def test_replace_works_out_the_length_again_unless_the_user_gave_it():
    scene = pickle.loads(pickle.dumps(build_scene(**LONG)))
    assert scene.replace(image="short.mp4").seconds == pytest.approx(0.3)
    assert scene.replace(seconds=2).replace(image="short.mp4").seconds == 2
    assert scene.replace(seconds=2).replace(seconds="auto").seconds == 9


def test_rendering_a_part_of_a_film_does_not_move_its_end(tmp_path):
    film = RED | {"size": "32x18", "layer": [text("Hi", exit="fade"), fill("blue", at=6, seconds=3, width=0.1)]}
    path = write(tmp_path / "a.json", json.dumps(film))
    whole, part = load_scene(path), load_scene(path, start=1, seconds=1)
    assert (frame(part, 1.9) == frame(whole, 1.9)).all()
    assert load_scene(path, start=7).seconds == 2


def test_a_start_after_the_last_shot_is_refused():
    with pytest.raises(InputError, match="start: is after the film's end, 9 s"):
        build_scene(shot=[LONG], start=9)
