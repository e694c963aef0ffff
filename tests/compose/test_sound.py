import numpy as np
import pytest
from clips import ffmpeg
from film_support import fill, film, picture
from lightrender import InputError, Renderer, build_scene, render
from lightrender.export.encoder import EncoderSettings
from lightrender.export.formats import FORMATS

RATE = 48000


def heard(path):
    return np.frombuffer(ffmpeg("-i", path, f"-af pan=mono|c0=c0 -ar {RATE} -f f32le -"), np.float32)


def onsets(samples):
    loud = np.flatnonzero(np.abs(samples) > 0.1)
    return (loud[np.diff(loud, prepend=-RATE) > RATE / 10] / RATE).tolist()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A beep at 0.5 s, a steady level, and footage whose beep is at 0.5 s."""
    folder = tmp_path_factory.mktemp("sounds")
    beep = "aevalsrc=0.5*sin(6000*t)*between(t\\,0.5\\,0.55):d=1:s=48000"
    ffmpeg("-f lavfi -i", beep, folder / "beep.wav")
    ffmpeg("-f lavfi -i aevalsrc=0.5:d=4:s=48000", folder / "level.wav")
    ffmpeg("-f lavfi -i color=s=32x18:d=1 -i", folder / "beep.wav", "-c:a pcm_s16le", folder / "beep.mov")
    return folder


@pytest.fixture
def mixed(tmp_path):
    def mixed(scene):
        with Renderer(scene) as renderer:
            return heard(tmp_path / "mix.wav") if renderer.write_sound(tmp_path / "mix.wav") else None

    return mixed


def test_a_sound_follows_the_time_of_its_layer(folder, mixed):
    sound = [{"file": folder / "beep.wav", "at": 1, "start": 0.1}]
    inner = fill("red", at=1, start=0.4, speed=2, sound=sound)  # its own 1.4 s is the parent's 1.5
    shots = [fill("red", seconds=2), {"seconds": 4, "speed": 0.5, "layer": [inner]}]
    assert onsets(mixed(film(shot=shots))) == pytest.approx([5], abs=0.002)
    assert onsets(mixed(film(shot=shots, start=3, speed=2))) == pytest.approx([1], abs=0.002)


def test_a_sound_ends_with_its_shot_and_fades_with_its_transitions(folder, mixed):
    level = folder / "level.wav"
    shots = [fill("red", seconds=1, sound=level), fill("red", seconds=1), fill("red", seconds=2, sound=level)]
    shots[2] |= {"transition": "wipe", "transition_seconds": 0.8}
    samples = mixed(film(shot=[*shots, fill("red", seconds=1, transition="fade")]))
    assert len(samples) == 3.7 * RATE
    times = [0.9, 1.1, 1.4, 2.5, 2.95, 3.5]
    assert [samples[int(time * RATE)] for time in times] == pytest.approx([0.5, 0, 0.125, 0.5, 0.25, 0], abs=0.002)


def test_a_clipping_mix_is_the_same_with_a_later_start(folder, mixed):
    sounds = [{"file": folder / "beep.wav", "gain": 30, "at": 0.9}, {"file": folder / "level.wav"}]
    whole = mixed(film(fill("red"), seconds=3, sound=sounds))
    assert whole[int(1.5 * RATE)] < 0.4  # the limiter is still recovering from the beep
    for start, seconds in [(1.5, 1), (0.4, 1)]:  # the second stretch ends as the beep begins
        stretch = mixed(film(fill("red"), start=start, seconds=seconds, sound=sounds))
        np.testing.assert_allclose(stretch, whole[round(start * RATE) :][: seconds * RATE], atol=1e-6)


def test_the_sound_is_the_same_when_several_processes_draw(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("lightrender.jobs.render.workers_for", lambda _, jobs: jobs)
    scene = film(fill("red"), seconds=1, sound=[{"file": folder / "beep.wav", "gain": 30}])
    for jobs in (1, 2):
        render(scene, tmp_path / f"{jobs}.mov", jobs=jobs)
    assert np.array_equal(heard(tmp_path / "1.mov"), heard(tmp_path / "2.mov"))


@pytest.mark.parametrize("name", ["a.m4a", "a.webm"])
def test_a_sound_only_container_repeats_as_a_shaders_channel(folder, tmp_path, mixed, name):
    ffmpeg("-i", folder / "beep.wav", tmp_path / name)
    code = "void mainImage(out vec4 o, in vec2 p) { o = texture(iChannel0, vec2(p.x / iResolution.x, 0.25)); }"
    (tmp_path / "a.frag").write_text(code)
    settings = {"source": tmp_path / "a.frag", "channel0": tmp_path / name, "repeat": True}
    scene = build_scene("shader", size="64x2", seconds=3, **settings)
    assert onsets(mixed(scene)) == pytest.approx([0.5, 1.5, 2.5], abs=0.002)
    with Renderer(scene) as renderer:
        assert renderer.frame(2.55).max() > renderer.frame(2.45).max() + 100


def test_gain_and_fades(folder, mixed):
    sound = {"file": folder / "level.wav", "at": 0.5, "gain": -6.0206, "fade_in": 1, "fade_out": 1}
    samples = mixed(film(fill("red"), seconds=3, sound=[sound]))  # the film ends before the file does
    assert [samples[int(time * RATE)] for time in (0.4, 1, 1.8, 2.75)] == pytest.approx(
        [0, 0.125, 0.25, 0.0625], abs=0.002
    )


def test_footage_is_heard_unless_it_is_muted(folder, mixed):
    def with_params(**params):
        return mixed(
            film({"effect": "picture", "at": 0.25, "params": {"image": folder / "beep.mov", **params}}, seconds=3)
        )

    assert onsets(with_params()) == pytest.approx([0.75], abs=0.002)
    assert onsets(with_params(repeat=True)) == pytest.approx([0.75, 1.75, 2.75], abs=0.002)
    assert with_params(mute=True) is None
    assert mixed(film(fill("red"), picture(folder / "beep.mov", hidden=True))) is None


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov"])
def test_the_flag_gives_any_effect_a_sound_and_keeps_the_given_seconds(cli, folder, tmp_path, name):
    ran = cli("relay", "--size", "32x18", "--seconds", 0.4, "--start", 0.3, "--sound", folder / "beep.wav", "-o", name)
    assert ran.status == 0, ran.err
    samples = heard(tmp_path / name)
    assert onsets(samples) == pytest.approx([0.2], abs=0.005)
    assert len(samples) / RATE == pytest.approx(0.4, abs=0.025)


@pytest.fixture(scope="module")
def ten_minutes(folder):
    """A hundred shots whose lengths are no whole number of frames or samples, and a beep in the last."""
    shots = [fill("black", seconds=6.00001)] * 100 + [picture(folder / "beep.mov", seconds=1)]
    return film(shot=shots, size="16x16", fps="29.97")


@pytest.mark.parametrize("suffix", [".mp4", ".webm", ".mov"])
def test_sound_is_on_time_after_ten_minutes(ten_minutes, tmp_path, suffix):
    render(ten_minutes.replace(start=599.3, seconds=1.5), path := tmp_path / f"late{suffix}")
    assert onsets(heard(path)) == pytest.approx([600.501 - 599.3], abs=0.005)


def test_sound_does_not_drift_in_a_ten_minute_file(ten_minutes, tmp_path):
    """The test uses MOV, because its uncompressed sound is quick to write."""
    scene = ten_minutes.replace(fps=1)
    with Renderer(scene) as renderer:
        renderer.write_sound(tmp_path / "mix.wav")
    with FORMATS[".mov"].encoder(tmp_path / "a.mov", EncoderSettings(scene.delivery, tmp_path / "mix.wav")) as encoder:
        for _ in range(scene.clock.frames):
            encoder.write(np.zeros((16, 16, 4), np.uint8))
        encoder.finish()
    assert onsets(heard(tmp_path / "a.mov")) == pytest.approx([600.501], abs=0.001)


def test_a_file_with_no_sound_is_refused_and_the_error_names_its_layer(tmp_path):
    (tmp_path / "a.mp3").write_text("not a sound")
    with pytest.raises(InputError, match=r"^layer 2: .*a\.mp3"):
        Renderer(film(fill("red"), fill("red", sound=tmp_path / "a.mp3")))
