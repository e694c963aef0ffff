"""Long WebM and AV1 clips, which are encoded in chunks and joined."""

import base64
import resource
from pathlib import Path

import av
import numpy as np
import psutil
import pytest
from lightrender import RenderError, build_scene, render
from lightrender.media.ffmpeg import run_ffmpeg
from support import decode, process, tab_of

# The grey level counts the frames of a clip at 10 fps, and alpha counts them backwards.
COUNTER = """void mainImage(out vec4 o, in vec2 p) {
    float level = (40. + round(iTime * 10.)) / 255.;
    o = vec4(vec3(level), 1.1 - level);
}"""
FRAMES = 160
LEVELS = 40 + np.arange(FRAMES)
FILES = [("a.webm", {}), ("a.webm", {"transparent": True}), ("a.webm", {"codec": "av1"}), ("a.mp4", {"codec": "av1"})]
# Plays across a seam, and returns each frame's time and colour. It also finds where the beep begins in the sound.
PLAY = """async data => {
    const bytes = Uint8Array.from(atob(data), letter => letter.charCodeAt(0));
    const video = Object.assign(document.createElement("video"), {muted: true, playbackRate: 2});
    video.src = URL.createObjectURL(new Blob([bytes]));
    const context = new OffscreenCanvas(1, 1).getContext("2d"), shown = [];
    await new Promise((resolve, reject) => { video.onloadeddata = resolve; video.onerror = reject; });
    video.currentTime = 4.5;
    await new Promise((resolve, reject) => {
        video.onerror = reject;
        video.requestVideoFrameCallback(function note() {
            const frame = new VideoFrame(video), time = frame.timestamp / 1e6;
            context.clearRect(0, 0, 1, 1);
            context.drawImage(frame, 0, 0);
            frame.close();
            shown.push([time, ...context.getImageData(0, 0, 1, 1).data]);
            if (time < 6) video.requestVideoFrameCallback(note); else resolve();
        });
        video.play();
    });
    const sound = await new OfflineAudioContext(1, 1, 48000).decodeAudioData(bytes.buffer);
    return {shown, seconds: video.duration, beep: sound.getChannelData(0).findIndex(one => one > 0.05) / 48000};
}"""


@pytest.fixture
def counter(tmp_path, monkeypatch):
    """Builds a scene of three chunks, with a beep from 12 s."""
    monkeypatch.chdir(tmp_path)
    Path("counter.frag").write_text(COUNTER)
    run_ffmpeg(["-f", "lavfi", "-i", "sine=f=1000:d=1,adelay=12000,apad=whole_dur=16", "beep.wav"])
    return build_scene("shader", source="counter.frag", size="64x64", fps=10, seconds=16, sound="beep.wav").replace


@pytest.fixture
def cores(monkeypatch):
    def set_cores(count):
        for module in ("chunked", "video"):
            monkeypatch.setattr(f"lightrender.export.{module}.usable_cores", lambda: count)

    return set_cores


def keyframes(path):
    with av.open(path) as container:
        return [number for number, packet in enumerate(container.demux(video=0)) if packet.is_keyframe]


@pytest.mark.parametrize(("name", "settings"), FILES)
def test_every_frame_is_in_its_place_whatever_the_number_of_cores(counter, cores, name, settings):
    for count in (1, 32):
        cores(count)
        render(counter(**settings), f"{count}/{name}")
    assert Path("1", name).read_bytes() == Path("32", name).read_bytes()
    assert [path.name for path in Path("32").iterdir()] == [name]
    assert keyframes(f"1/{name}") == [0, 53, 106]
    clip = decode(f"1/{name}", alpha=True, decoder=["-c:v", "libvpx-vp9"] if "transparent" in settings else [])
    times = np.subtract(clip.times, clip.times[0])
    np.testing.assert_allclose(times, np.arange(FRAMES) / 10, atol=0.0011)
    means = clip.frames.mean(axis=(1, 2))
    np.testing.assert_allclose(means[:, 1], LEVELS, atol=3)
    np.testing.assert_allclose(
        means[:, 3], np.minimum(280.5 - LEVELS, 255) if "transparent" in settings else 255, atol=2
    )


@pytest.mark.parametrize(("name", "settings"), FILES)
def test_chromium_plays_across_a_seam_with_the_sound_in_sync(browser, counter, name, settings):
    render(counter(**settings), name)
    played = tab_of(browser, (64, 64)).evaluate(PLAY, base64.b64encode(Path(name).read_bytes()).decode())
    assert played["seconds"] == pytest.approx(16, abs=0.03)
    assert played["beep"] == pytest.approx(12, abs=0.025)
    times, _, green, _, alpha = np.transpose(played["shown"])
    assert np.all(np.diff(times) >= 0)
    np.testing.assert_allclose(green, 40 + 10 * times, atol=4)
    np.testing.assert_allclose(alpha, 240.5 - 10 * times if "transparent" in settings else 255, atol=3)


def test_chunks_end_at_cuts_that_leave_them_long_enough(tmp_path):
    shots = [{"effect": "fill", "params": {"color": "red"}, "seconds": seconds} for seconds in (2, 5.3, 12.7)]
    render(build_scene("film", shot=shots, size="16x16", fps=10), tmp_path / "a.webm")
    assert keyframes(tmp_path / "a.webm") == [0, 73, 136]


def test_a_long_clip_fits_a_budget(counter):
    scene = counter(sound=[], source="silk")
    (free,) = render(scene, "free.webm").outputs
    (fitted,) = render(scene.replace(max_size=free.bytes // 2), "a.webm").outputs
    assert 0.35 * free.bytes < fitted.bytes <= free.bytes // 2
    assert len(decode("a.webm").frames) == FRAMES


def test_a_disk_that_fills_up_while_the_chunks_are_joined_loses_nothing(counter):
    """The limit on file size is above the size of each chunk, but below that of the whole clip."""
    (whole,) = render(counter(sound=[], source="silk"), "out/a.webm").outputs
    earlier, limit = Path("out/a.webm").read_bytes(), (whole.bytes * 2 // 3,) * 2
    flags = ["--size", "64x64", "--fps", "10", "--seconds", "16", "-o", "out/a.webm", "--quiet"]
    ran = process("shader", "silk", *flags, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert (ran.returncode, ran.stderr) == (1, "error: out/a.webm: not written: File too large\n")
    assert [(path.name, path.read_bytes()) for path in Path("out").iterdir()] == [("a.webm", earlier)]


@pytest.mark.parametrize("failure", [RenderError, KeyboardInterrupt])
def test_a_failure_in_a_later_chunk_leaves_no_encoder_and_loses_nothing(counter, cores, failure):
    cores(32)
    Path("out").mkdir()
    Path("out/a.webm").write_text("earlier")

    def encoders():
        return [child for child in psutil.Process().children() if "ffmpeg" in child.name()]

    def fail(_, done):
        if 0.45 < done < 0.6:
            if failure is KeyboardInterrupt:
                raise failure
            for encoder in encoders():
                encoder.kill()

    with pytest.raises(failure):
        render(counter(), "out/a.webm", progress=fail)
    assert not encoders()
    assert [(path.name, path.read_text()) for path in Path("out").iterdir()] == [("a.webm", "earlier")]
