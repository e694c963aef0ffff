"""Codecs, sound, and other builds of ffmpeg."""

import re
from pathlib import Path

import numpy as np
import pytest
from batch_support import write
from lightrender import build_scene, render
from lightrender.export.unseen import with_unseen_colored
from lightrender.media.ffmpeg import ffmpeg_path, run_ffmpeg
from support import cambi_over, decode, frame, mean_difference

TINY = ["fade-motion", "--size", "64x64", "--seconds", 0.1, "--json"]


@pytest.fixture
def other_ffmpeg(tmp_path, monkeypatch):
    """The bundled one, behind a shell's `case` on its arguments."""

    def install(cases):
        script = write(tmp_path / "ffmpeg", f'#!/bin/sh\ncase "$*" in {cases};; esac\nexec "{ffmpeg_path()}" "$@"\n')
        script.chmod(0o755)
        monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(script))

    return install


@pytest.mark.parametrize(
    ("layout", "name"),
    [
        *(("5.1", name) for name in ("a.mp4", "a.webm", "a.mov")),
        ("7.1", "a.webm"),
        ("2.1", "a.mp4"),
        ("9C", "a.mov"),  # a recorder's tracks, which have no places
        ("BL+BR", "a.mov"),
        ("mono", "a.mov"),
    ],
)
def test_sound_of_any_layout_is_mixed_down_without_clipping(tmp_path, layout, name):
    sound, path = tmp_path / "sound.wav", tmp_path / name
    tone = f"anullsrc=cl={layout}:d=0.3:r=8000,aeval=0.8*sin(2*PI*440*t):c=same"
    run_ffmpeg(["-f", "lavfi", "-i", tone, sound])
    render(build_scene("fill", size="16x16", seconds=0.2, sound=sound), path)
    samples, log = run_ffmpeg(["-i", path, "-vn", "-f", "f32le", "-"], log="info")
    assert re.search(r"Audio: .* Hz, (\w+)", log)[1] == "stereo"
    levels = np.abs(np.frombuffer(samples, np.float32)).reshape(-1, 2)[2000:8000]
    assert levels.max(axis=0).min() > 0.5
    # A sine's mean is 2 / pi of its peak, and a clipped one's is more.
    assert levels.mean() / levels.max() == pytest.approx(2 / np.pi, abs=0.05)


@pytest.mark.parametrize(("crf", "lossless"), [(0, True), (0.9, True), (1, False)])
def test_lossless_h264_gets_a_notice(cli, crf, lossless):
    notices = cli(*TINY, "--crf", crf, "-o", "a.mp4").json["notices"]
    assert ("4:4:4" in decode("a.mp4").stream) == ("most players refuse" in "".join(notices)) == lossless


def test_a_transparent_mov_of_h265_holds_alpha(cli):
    ran = cli(*TINY, "--transparent", "--codec", "h265", "--start", 1, "-o", "a.mov", "-o", "a.apng", "-o", "a.webm")
    assert (ran.json["notices"], ran.json["outputs"][0]["format"]) == ([], "hevc")
    clip, exact = decode("a.mov", alpha=True), decode("a.apng", alpha=True)
    assert re.match(r"hevc .*hvc1", clip.stream)
    assert np.ptp(exact.frames[..., 3]) > 100
    assert np.abs(clip.frames[..., 3].astype(int) - exact.frames[..., 3]).mean() < 2


def test_a_transparent_light_does_not_band_on_a_dark_ground(tmp_path):
    scene = build_scene("relay", card=False, transparent=True, codec="h265", size="640x360", start=1.3, seconds=0.6)
    for clip in render(scene, [tmp_path / "a.webm", tmp_path / "a.mov"]).outputs:
        assert max(cambi_over("#0b0b0e", clip.path)) < 3, clip.format


def test_the_fringe_of_a_faint_light_has_no_black_specks_for_a_codec_to_pay_for():
    drawn = frame(build_scene("fill", color="linear-gradient(#ffeecc02, #ffeecc00)", transparent=True, size="70x100"))
    pixels = with_unseen_colored(drawn)
    seen = drawn[..., 3] > 0
    assert np.array_equal(pixels[seen], drawn[seen])
    assert np.array_equal(pixels[..., 3], drawn[..., 3])
    fringe = slice(0, 64)
    assert drawn[fringe, :, :3].min() == 0
    assert pixels[fringe, :, :3].min() > 150


def test_beside_an_mp4_a_mov_stays_prores(cli):
    ran = cli(*TINY, "--codec", "h265", "-o", "a.mp4", "-o", "a.mov")
    assert [decode(name).stream.split()[0] for name in ("a.mp4", "a.mov")] == ["hevc", "prores"]
    assert "the .mov is ProRes" in ran.err


@pytest.mark.parametrize("flags", ["--codec h264", "--codec av1", "--codec vp9 --transparent"])
def test_another_codec_does_not_fit_a_mov(cli, flags):
    ran = cli(*TINY, *flags.split(), "-o", "a.mov")
    assert (ran.status, "fits no output" in ran.err) == (2, True)


X265_LISTS_NO_ALPHA = "*encoder=libx265*) echo '    Supported pixel formats: yuv420p'; exit"
# The builds for Windows and macOS list yuva420p, and fail only when they are given a frame.
X265_FAILS_ON_ALPHA = "*yuva420p*libx265*) echo 'Loaded libx265 does not support alpha layer encoding.' >&2; exit 127"


@pytest.mark.parametrize("build", [X265_LISTS_NO_ALPHA, X265_FAILS_ON_ALPHA])
def test_an_x265_without_alpha_gives_a_clear_error_and_passes_doctor(cli, other_ffmpeg, build):
    other_ffmpeg(build)
    ran = cli(*TINY, "--transparent", "--codec", "h265")
    assert ran.status == 1
    assert "out/fade-motion.mov: not written: this ffmpeg's x265 cannot store alpha" in ran.err
    doctor = cli("doctor")
    assert (doctor.status, "reinstall" in doctor.out.lower()) == (0, False)


def test_a_mac_writes_transparent_h265_with_videotoolbox(cli, other_ffmpeg):
    """The stand-in stores the frames that VideoToolbox would get, which must have premultiplied alpha."""
    other_ffmpeg(
        f"{X265_FAILS_ON_ALPHA};; *encoder=hevc_videotoolbox*) set -- -h encoder=qtrle;; "
        "*hevc_videotoolbox*-alpha_quality*) set -f; set -- $(echo \"$*\" | sed 's/hevc_videotoolbox.*hvc1/qtrle/')"
    )
    flags = "--size 64x64 --seconds 0.1 --color #ff400080 --transparent --codec h265 -o a.mov"
    assert cli("fill", *flags.split()).status == 0
    np.testing.assert_allclose(decode("a.mov", alpha=True).frames[0, 8, 8], (128, 32, 0, 128), atol=1)


def test_av1_falls_back_on_libaom_as_on_windows(cli, other_ffmpeg):
    other_ffmpeg("*libsvtav1*) exit 8")
    for quality, name in [("draft", "a.mp4"), ("standard", "a.mp4"), ("best", "a.webm")]:
        assert cli(*TINY, "--codec", "av1", "--quality", quality, "-o", name).status == 0
        clip = decode(name)
        assert ("av1" in clip.stream, len(clip.frames)) == (True, 3)


def test_the_doctor_tries_every_codec(cli, other_ffmpeg):
    other_ffmpeg("*libsvtav1*|*libaom*) exit 8")
    ran = cli("doctor", "--json")
    codecs = {check["name"]: check["ok"] for check in ran.json["checks"] if check["name"].startswith("codec")}
    assert codecs == {"codec h264": True, "codec h265": True, "codec av1": False, "codec vp9": True}
    assert ran.status == 1


@pytest.mark.parametrize(
    ("version", "works"), [("4.4.2-0ubuntu0", False), ("n5.0", False), ("5.1", True), ("N-1", True)]
)
def test_an_old_ffmpeg_is_named(cli, other_ffmpeg, version, works):
    other_ffmpeg(f"-version) echo 'ffmpeg version {version} Copyright'; exit")
    Path("a.mp4").touch()
    for ran in (cli(*TINY, "-o", "a.mp4"), cli("timing", "a.mp4")):
        assert (ran.status, "needs 5.1 or newer" in ran.err) == ((0, False) if works else (1, True))


def test_stereo_is_mixed_by_an_ffmpeg_that_knows_fewer_speakers(tmp_path, other_ffmpeg):
    sound, path = tmp_path / "sound.wav", tmp_path / "a.mp4"
    run_ffmpeg(["-f", "lavfi", "-i", "aevalsrc=0.5*sin(2*PI*440*t)|0:d=0.3", sound])
    newer = ("BIL", "BIR", "SSL", "SSR")  # than ffmpeg 5.1, which refuses a filter that names them
    listing = f'*-layouts) "{ffmpeg_path()}" "$@" | grep -Ev "{"|".join(newer)}"; exit'
    other_ffmpeg(f"{listing};; {'|'.join(f'*pan=*{name}*' for name in newer)}) exit 1")
    render(build_scene("fill", size="16x16", seconds=0.2, sound=sound), path)
    samples, _ = run_ffmpeg(["-i", path, "-vn", "-f", "f32le", "-"])
    left, right = np.frombuffer(samples, np.float32).reshape(-1, 2)[2000:8000].max(axis=0)
    assert (left, right) == pytest.approx((0.5, 0), abs=0.02)


ONLY_QSV = (
    '*"-c:v h264_qsv"*|*"-c:v hevc_qsv"*) echo "$*" >> "$0.calls"; set -f; '
    "set -- $(echo \"$*\" | sed 's/h264_qsv/libx264/; s/hevc_qsv/libx265/; s/-global_quality/-crf/');; "
    '*"-c:v h"*_*) echo "[chip @ 0x1] No such chip" >&2; echo "So nothing was written" >&2; exit 1'
)


@pytest.mark.parametrize(("codec", "encoder"), [("h264", "h264_qsv"), ("h265", "hevc_qsv")])
def test_the_hardware_encoder_is_the_first_that_passes_a_trial(cli, tmp_path, other_ffmpeg, codec, encoder):
    other_ffmpeg(ONLY_QSV)
    flags = f"--size 64x48 --seconds 0.1 --color #ff5500 --encoder hardware --codec {codec} --crf 9 -o a.mp4"
    assert cli("fill", *flags.split()).status == 0
    trial, clip = (tmp_path / "ffmpeg.calls").read_text().splitlines()
    assert "size=64x48 -frames:v 1" in trial
    assert f"-c:v {encoder} -global_quality 9" in clip
    np.testing.assert_allclose(decode(tmp_path / "a.mp4").frames[-1, 24, 32], (255, 85, 0), atol=2)


ONLY_VAAPI = (
    "*encoder=h264_vaapi*) set -- -h encoder=libx264;; "
    '*"-c:v h264_vaapi"*) set -f; '
    "set -- $(echo \"$*\" | sed 's/-[a-z]*_hw_device [a-z=]*//g; s/hwupload/null/; s/h264_vaapi -rc_mode CQP/libx264/');; "
    '*"-c:v h"*_*) exit 1'
)


@pytest.mark.parametrize("encoder", ["software", "hardware"])
def test_a_clip_squeezed_into_a_budget_has_one_picture_and_its_sound(tmp_path, other_ffmpeg, encoder):
    other_ffmpeg(ONLY_VAAPI)
    sound, path = tmp_path / "sound.wav", tmp_path / "a.mp4"
    run_ffmpeg(["-f", "lavfi", "-i", "sine=d=1", sound])
    scene = build_scene("fade-motion", size="320x180", seconds=1, sound=sound, max_size="20kB", encoder=encoder)
    render(scene, path)
    _, log = run_ffmpeg(["-i", path, "-map", "0", "-f", "null", "-"], log="info")
    assert re.findall(r"Stream #0:\d.*: (Video|Audio)", log.partition("Stream mapping")[0]) == ["Video", "Audio"]
    assert path.stat().st_size <= 20_000
    assert mean_difference(decode(path).frames[15], frame(scene, 0.5)[..., :3]) < 3


def test_without_a_hardware_encoder_the_error_gives_each_ones_reason(cli, tmp_path, other_ffmpeg):
    other_ffmpeg('*"-c:v h"*_*) echo "[chip @ 0x1] No such chip" >&2; echo "So nothing was written" >&2; exit 1')
    (tmp_path / "a.mp4").write_text("old")
    ran = cli(*TINY, "--encoder", "hardware", "-o", "a.mp4")
    assert ran.status == 1
    assert "Use --encoder software\n  NVENC: No such chip\n" in ran.json["error"]
    assert (tmp_path / "a.mp4").read_text() == "old"


def test_what_no_chip_takes_is_encoded_in_software_with_a_notice(cli):
    notices = cli(*TINY, "--encoder", "hardware", "-o", "a.webm").json["notices"]
    assert notices == ["vp9 is encoded in software. Hardware takes only opaque h264 and h265"]
