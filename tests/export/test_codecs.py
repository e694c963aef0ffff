"""Video codecs, sound, hardware encoders, and builds of ffmpeg other than the bundled one."""

import fcntl
import re

import av
import numpy as np
import pytest
from batch_support import write
from lightrender import build_scene, render
from lightrender.media.ffmpeg import Ffmpeg, ffmpeg_path, run_ffmpeg
from PIL import Image
from support import cambi_over, decode, frame, mean_difference

TINY = ["fade-motion", "--size", "64x64", "--seconds", 0.1, "--json"]


@pytest.fixture
def other_ffmpeg(tmp_path, monkeypatch):
    """Imitates another build of ffmpeg: a shell `case` intercepts some arguments, and the bundled one does the rest."""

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
        ("9C", "a.mov"),  # a field recorder's tracks, which have no speaker positions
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
    # A sine wave's mean level is 2 / pi of its peak. Clipping would raise it.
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


def test_transparent_light_does_not_band_over_a_dark_background(tmp_path):
    scene = build_scene("relay", card=False, transparent=True, codec="h265", size="640x360", start=1.3, seconds=0.6)
    for clip in render(scene, [tmp_path / "a.webm", tmp_path / "a.mov"]).outputs:
        assert max(cambi_over("#0b0b0e", clip.path)) < 3, clip.format


def test_transparent_pixels_beside_a_faint_light_take_its_colour_only_in_video(tmp_path):
    """Black specks in the dithered fringe would cost most of the video's bytes."""
    faint = "linear-gradient(#ffeecc02, #ffeecc00)"
    scene = build_scene("fill", color=faint, transparent=True, size="70x100", seconds=0.1)
    render(scene, [tmp_path / "a.webm", tmp_path / "a.png"])
    fringe = np.s_[:48, :, :3]
    assert decode(tmp_path / "a.webm", alpha=True, decoder=["-c:v", "libvpx-vp9"]).frames[0][fringe].min() > 150
    assert np.asarray(Image.open(tmp_path / "a.png"))[fringe].min() == 0


def chroma_of(path):
    """The chroma location in a video's tags, and the offset in pixels of a centred stripe's samples from its middle."""
    with av.open(path) as container:
        picture = next(container.decode(video=0))
        plane = picture.planes[2]
        samples = np.frombuffer(plane, f"u{(picture.format.components[2].bits + 7) // 8}")[: plane.width].astype(float)
    samples -= samples[0]
    offset = 2 * np.average(np.arange(len(samples)), weights=samples) - (picture.width - 1) / 2
    _, log = run_ffmpeg(["-i", path, "-vf", "showinfo", "-f", "null", "-"], log="info")
    return re.search(r" cl:(\w+)", log)[1], offset


@pytest.fixture
def stripe(tmp_path):
    """A soft red stripe down the middle of a grey frame."""
    red = 128 + 100 * np.exp(-(((np.arange(64) - 31.5) / 5) ** 2))
    pixels = np.full((64, 64, 3), 128, np.uint8)
    pixels[..., 0] = red.round()
    Image.fromarray(pixels).save(tmp_path / "stripe.png")
    return build_scene("picture", image=tmp_path / "stripe.png", size="64x64", seconds=0.1)


@pytest.mark.parametrize(
    ("name", "settings", "tag"),
    [
        ("a.mp4", {}, "center"),
        ("a.mp4", {"max_size": "1MB"}, "center"),
        ("a.mp4", {"codec": "h265", "quality": "best"}, "center"),
        ("a.mov", {"codec": "h265"}, "center"),
        ("a.webm", {}, "center"),
        ("a.webm", {"transparent": True}, "center"),
        ("a.webm", {"codec": "av1"}, "center"),
        ("a.mp4", {"codec": "av1"}, "unspecified"),  # neither AV1 nor MP4 has a code for the centre
    ],
    ids=str,
)
def test_chroma_is_centred_and_tagged_so(stripe, tmp_path, name, settings, tag):
    render(stripe.replace(**settings), tmp_path / name)
    # A sample at the centre of pixels 2n and 2n + 1 lies half a pixel to the right of 2n.
    assert chroma_of(tmp_path / name) == (tag, pytest.approx(-0.5, abs=0.15))


def test_prores_chroma_lies_on_the_left_pixel_as_the_format_defines(stripe, tmp_path):
    render(stripe, tmp_path / "a.mov")
    assert chroma_of(tmp_path / "a.mov")[1] == pytest.approx(0, abs=0.15)


def test_ffmpeg_starts_when_linux_refuses_to_enlarge_more_pipes(monkeypatch):
    """For a user other than root, that happens once 64 pipes have 1 MB each."""
    real = fcntl.fcntl

    def over_quota(descriptor, command, *arguments):
        if command == fcntl.F_SETPIPE_SZ:
            raise PermissionError(1, "Operation not permitted")
        return real(descriptor, command, *arguments)

    monkeypatch.setattr(fcntl, "fcntl", over_quota)
    with Ffmpeg(["-version"], feed=True, drain=True) as ffmpeg:
        assert ffmpeg.read().startswith(b"ffmpeg version")


def test_a_failure_is_explained_by_its_cause_in_a_log_with_windows_line_ends(cli, other_ffmpeg):
    log = r"[libx264 @ 0x1] The cause\r\nError while opening\r\nTask finished\r\nNothing was written\r\n"
    other_ffmpeg(f"*libx264*) printf '{log}' >&2; exit 1")
    error = cli(*TINY, "-o", "a.mp4").json["error"]
    assert error == "a.mp4: not written: ffmpeg failed with status 1. The cause Error while opening"


def test_beside_an_mp4_a_mov_stays_prores(cli):
    ran = cli(*TINY, "--codec", "h265", "-o", "a.mp4", "-o", "a.mov")
    assert [decode(name).stream.split()[0] for name in ("a.mp4", "a.mov")] == ["hevc", "prores"]
    assert "the .mov is ProRes" in ran.err


@pytest.mark.parametrize("flags", ["--codec h264", "--codec av1", "--codec vp9 --transparent"])
def test_a_mov_refuses_codecs_other_than_h265(cli, flags):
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


@pytest.mark.parametrize("flags", ["--size 48x48", "--size 320x180 --seconds 1 --max-size 1kB"])
def test_svt_av1_is_never_given_a_side_under_64_as_on_apple_silicon(cli, other_ffmpeg, flags):
    too_small = ("*x[1-5][0-9]\\ *libsvtav1*", "*x6[0-3]\\ *libsvtav1*")
    other_ffmpeg(f"{'|'.join(too_small)}) echo 'Source Height must be at least 64' >&2; exit 1")
    ran = cli("fill", "--seconds", 0.1, "--codec", "av1", *flags.split(), "-o", "a.mp4")
    assert "114x64 instead of 320x180" in ran.err if "max-size" in flags else ran.status == 0


def test_doctor_tries_every_codec(cli, other_ffmpeg):
    other_ffmpeg("*libsvtav1*|*libaom*) exit 8")
    ran = cli("doctor", "--json")
    codecs = {check["name"]: check["ok"] for check in ran.json["checks"] if check["name"].startswith("codec")}
    assert codecs == {"codec h264": True, "codec h265": True, "codec av1": False, "codec vp9": True}
    assert ran.status == 1


@pytest.mark.parametrize(
    ("version", "works"), [("4.4.2-0ubuntu0", False), ("n5.0", False), ("5.1", True), ("N-1", True)]
)
def test_an_ffmpeg_that_is_too_old_is_refused_with_the_minimum_version(cli, other_ffmpeg, version, works):
    other_ffmpeg(f"-version) echo 'ffmpeg version {version} Copyright'; exit")
    ran = cli(*TINY, "-o", "a.mp4")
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


def only_hardware(pattern):
    """A machine on which only the hardware arguments that match this shell pattern work, imitated with x264."""
    return (
        f"*encoder=h264_*) set -- -h encoder=libx264;; *{pattern}*) "
        'echo "$*" >> "$0.calls"; set -f; '
        'set -- $(echo "$*" | sed -E \'s/h264_(amf|videotoolbox)( -(quality|rc|qp_.|b:v) [^ ]+)+/libx264/; '
        "s/-chroma_sample_location center//');; "
        '*"-c:v h"*_*) exit 1'
    )


@pytest.mark.parametrize("arguments", ["h264_amf -quality quality -rc cqp -qp_i 14", "h264_videotoolbox -b:v"])
def test_amd_cards_and_intel_macs_encode_in_hardware(stripe, tmp_path, other_ffmpeg, arguments):
    other_ffmpeg(only_hardware(f'"{" ".join(arguments.split()[:2])}"'))
    render(stripe.replace(encoder="hardware"), tmp_path / "a.mp4")
    assert arguments in (tmp_path / "ffmpeg.calls").read_text().splitlines()[-1]
    assert chroma_of(tmp_path / "a.mp4")[0] == "center"


def test_an_nvidia_driver_that_is_too_old_is_named_with_the_alternative(cli, other_ffmpeg):
    log = (
        "[h264_nvenc @ 0x1] Driver does not support the required nvenc API version. Required: 13.1 Found: 13.0\n"
        "[h264_nvenc @ 0x1] The minimum required Nvidia driver for nvenc is 610.00 or newer"
    )
    other_ffmpeg(f"""*"-c:v h264_nvenc"*) echo '{log}' >&2; exit 1;; *"-c:v h"*_*) exit 1""")
    error = cli(*TINY, "--encoder", "hardware", "-o", "a.mp4").json["error"]
    assert re.search(r"NVENC: .*driver 610.00 or newer.*IMAGEIO_FFMPEG_EXE", error)


ONLY_VAAPI = (
    "*encoder=h264_vaapi*) set -- -h encoder=libx264;; "
    '*"-c:v h264_vaapi"*) set -f; '
    "set -- $(echo \"$*\" | sed 's/-[a-z]*_hw_device [a-z=]*//g; s/hwupload/null/; s/h264_vaapi -rc_mode CQP/libx264/');; "
    '*"-c:v h"*_*) exit 1'
)


@pytest.mark.parametrize("encoder", ["software", "hardware"])
def test_a_clip_fitted_to_a_budget_has_one_video_and_one_audio_stream(tmp_path, other_ffmpeg, encoder):
    other_ffmpeg(ONLY_VAAPI)
    sound, path = tmp_path / "sound.wav", tmp_path / "a.mp4"
    run_ffmpeg(["-f", "lavfi", "-i", "sine=d=1", sound])
    scene = build_scene("fade-motion", size="320x180", seconds=1, sound=sound, max_size="20kB", encoder=encoder)
    render(scene, path)
    _, log = run_ffmpeg(["-i", path, "-map", "0", "-f", "null", "-"], log="info")
    assert re.findall(r"Stream #0:\d.*: (Video|Audio)", log.partition("Stream mapping")[0]) == ["Video", "Audio"]
    assert path.stat().st_size <= 20_000
    assert mean_difference(decode(path).frames[15], frame(scene, 0.5)[..., :3]) < 3


def test_without_a_hardware_encoder_the_error_gives_the_reason_for_each(cli, tmp_path, other_ffmpeg):
    other_ffmpeg('*"-c:v h"*_*) echo "[chip @ 0x1] No such chip" >&2; echo "So nothing was written" >&2; exit 1')
    (tmp_path / "a.mp4").write_text("old")
    ran = cli(*TINY, "--encoder", "hardware", "-o", "a.mp4")
    assert ran.status == 1
    assert "Use --encoder software\n  NVENC: No such chip\n" in ran.json["error"]
    assert (tmp_path / "a.mp4").read_text() == "old"


def test_a_codec_without_hardware_support_is_encoded_in_software_with_a_notice(cli):
    notices = cli(*TINY, "--encoder", "hardware", "-o", "a.webm").json["notices"]
    assert notices == ["vp9 is encoded in software. Hardware encoding is only for opaque h264 and h265"]
