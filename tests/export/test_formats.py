"""Writes every format, and checks it by decoding it with ffmpeg or Pillow and by playing it in Chromium."""

import io
from fractions import Fraction

import numpy as np
import pytest
from lightrender import Renderer, build_scene, render
from lightrender.export.encoder import EncoderSettings
from lightrender.export.formats import plan_output
from lightrender.export.intermediate import open_intermediate, read_intermediate
from lightrender.media.ffmpeg import run_ffmpeg
from PIL import Image, ImageCms, ImageSequence
from support import decode, frame, frames, mean_difference, most_difference, psnr, tab_of

SWATCHES = np.array([(239, 236, 230), (11, 14, 12), (0, 64, 255), (255, 85, 0), (40, 200, 90), (128, 128, 128)])
CLIPS = [
    ("a.mp4", {}, "h264"),
    ("a.mp4", {"quality": "best"}, "yuv420p("),
    ("a.mp4", {"codec": "h265"}, "hvc1"),
    ("a.mp4", {"codec": "h265", "quality": "best"}, "yuv420p10le"),
    ("a.mp4", {"codec": "av1"}, "av1"),
    ("a.webm", {"codec": "av1", "quality": "best"}, "yuv420p10le"),
    ("a.webm", {}, "vp9"),
    ("a.mov", {}, "prores (HQ)"),
    ("a.gif", {}, "gif"),
    ("a.apng", {}, "apng"),
    ("a.webp", {}, "webp"),
]


def scene(**settings):
    return build_scene("fade-motion", **{"size": "192x64", "seconds": 1, **settings})


def write_swatches(path, alphas=(255,) * 6, **settings):
    """Encodes a clip of six flat colours, with a white marker that moves along the top."""
    clip = scene(**settings).delivery
    output = plan_output(path, clip)
    with output.open(path, EncoderSettings(clip)) as encoder:
        for index in range(clip.clock.frames):
            pixels = np.c_[SWATCHES, alphas].repeat(32, axis=0)[None].repeat(64, axis=0).astype(np.uint8)
            pixels[:4, 2 * index % 180 :][:, :8] = 255
            encoder.write(pixels if output.bits(clip) == 8 else pixels * np.uint16(257))
        encoder.finish()


def swatches_in(pixels):
    return np.asarray(pixels)[40, 16::32]


def delays(path):
    return [image.load() and image.info["duration"] for image in ImageSequence.Iterator(Image.open(path))]


@pytest.mark.parametrize(("name", "settings", "stream"), CLIPS, ids=str)
def test_size_length_and_colour(tmp_path, name, settings, stream):
    write_swatches(tmp_path / name, **settings)
    if name == "a.webp":
        image = Image.open(tmp_path / name)
        assert (image.size, image.n_frames, image.info["loop"], sum(delays(tmp_path / name))) == (
            (192, 64),
            30,
            0,
            1000,
        )
        assert most_difference(swatches_in(image.convert("RGB")), SWATCHES) <= 3
        return
    clip = decode(tmp_path / name)
    assert stream in clip.stream
    assert clip.frames.shape == (30, 64, 192, 3)
    assert clip.seconds == pytest.approx(1, abs=0.002)
    assert most_difference(swatches_in(clip.frames[-1]), SWATCHES) <= (0 if stream in ("gif", "apng") else 3)


@pytest.mark.parametrize("name", ["a.webm", "a.mov", "a.apng", "a.webp", "a.png", "a.gif"])
def test_alpha_is_straight(tmp_path, name):
    alphas = np.array([128, 0, 255, 64, 200, 255])
    write_swatches(tmp_path / name, alphas, transparent=True, seconds=0.1)
    if name in ("a.webm", "a.mov"):
        # ffmpeg's own VP9 decoder drops alpha.
        pixels = decode(tmp_path / name, alpha=True, decoder=["-c:v", "libvpx-vp9"] * (name == "a.webm")).frames[1]
    else:
        pixels = np.asarray(Image.open(tmp_path / name).convert("RGBA"))
    patches = pixels[32:48].reshape(16, 6, 32, 4)[:, :, 8:24].astype(float)
    assert patches[..., 3].mean(axis=(0, 2)) == pytest.approx(alphas, abs=9 if name == "a.gif" else 1)
    for index in np.flatnonzero(alphas):
        patch = patches[:, index]
        assert most_difference(patch[patch[..., 3] > 0, :3], SWATCHES[index]) <= 3


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.gif", "a.webp", "a.apng"])
def test_chromium_plays_the_file_in_the_right_colours(browser, tmp_path, name):
    write_swatches(tmp_path / name)
    video = name in ("a.mp4", "a.webm")
    tag = f'<video src="{name}" muted autoplay loop></video>' if video else f'<img src="{name}">'
    (tmp_path / "a.html").write_text(f'<body style="margin:0">{tag}')
    page = tab_of(browser, (192, 80))
    page.goto((tmp_path / "a.html").as_uri())
    if video:
        page.wait_for_function("document.querySelector('video').currentTime > 0.1")
        assert page.evaluate("document.querySelector('video').duration") == pytest.approx(1, abs=0.002)
    shots = set()
    for _ in range(50):
        shots.add(shot := page.screenshot())
        if len(shots) == 3:
            break
    page.goto("about:blank")  # stops the playback
    assert len(shots) == 3
    assert most_difference(swatches_in(Image.open(io.BytesIO(shot)).convert("RGB")), SWATCHES) <= 3


@pytest.mark.parametrize("fps", [7, 24, "29.97", 30, 50, 51, 60, 144])
def test_a_ten_second_gif_plays_for_ten_seconds_and_loops(tmp_path, fps):
    write_swatches(tmp_path / "a.gif", fps=fps, seconds=10)
    clock, shown = scene(fps=fps, seconds=10).clock, delays(tmp_path / "a.gif")
    assert sum(shown) == round(1000 * clock.frames / clock.fps, -1)
    assert min(shown) >= 20
    assert Image.open(tmp_path / "a.gif").info["loop"] == 0
    assert (Fraction(fps) > 50) == (len(shown) < clock.frames)


@pytest.mark.parametrize(("name", "highest"), [("a.gif", 50), ("a.webp", 90), ("a.apng", 90)])
@pytest.mark.parametrize("fps", [50, 90, 91, 120, 240])
def test_no_delay_is_so_short_that_browsers_lengthen_it(tmp_path, name, highest, fps):
    write_swatches(tmp_path / name, fps=fps)
    shown = delays(tmp_path / name)
    assert min(shown) >= 11
    assert sum(shown) == pytest.approx(1000, abs=1)
    assert (len(shown) == fps) == (fps <= highest)


@pytest.mark.parametrize(("fps", "expected"), [(50, []), (120, [".gif 40", ".webp 60", ".apng 60"])])
def test_resampling_gets_a_notice(tmp_path, caplog, fps, expected):
    paths = [tmp_path / name for name in ("a.gif", "a.webp", "a.apng", "a.mp4")]
    render(scene(size="16x16", fps=fps, seconds=0.1, max_size="1MB"), paths)
    assert [f"{text.split()[3]} {text.split()[-1]}" for text in caplog.messages] == expected


def test_a_gif_follows_changing_colours_and_static_pixels_neither_flicker_nor_cost_bytes(tmp_path):
    changing = scene(size="320x180", seconds=6, fps=10)
    render(changing, tmp_path / "a.gif")
    shown = decode(tmp_path / "a.gif").frames
    assert min(map(psnr, shown, frames(changing))) > 38
    assert (shown[:19, :20, :20] == shown[0, :20, :20]).all()

    still = changing.replace(reduced_motion=True)
    one, sixty = (render(still.replace(seconds=seconds), tmp_path / "b.gif").outputs[0].bytes for seconds in (0.1, 6))
    assert sixty - one < 59 * 50


@pytest.mark.parametrize("transparent", [False, True])
def test_a_webp_follows_a_slow_fade_and_stores_no_unchanged_frames(tmp_path, transparent):
    clip = scene(seconds=3, transparent=transparent).delivery
    with plan_output(tmp_path / "a.webp", clip).open(
        tmp_path / "a.webp", EncoderSettings(clip, compression=1)
    ) as encoder:
        for index in range(90):
            pixels = np.full((64, 192, 4), 255, np.uint8)
            pixels[:, 64:128, 3 if transparent else slice(3)] = 200 - min(index, 59)
            encoder.write(pixels)
        encoder.finish()
    assert delays(tmp_path / "a.webp")[58:] == [34, 1033]
    image = Image.open(tmp_path / "a.webp")
    image.seek(59)
    assert most_difference(swatches_in(image.convert("RGBA")), swatches_in(pixels)) <= 3


@pytest.mark.parametrize("suffix", [".webm", ".mov", ".gif", ".apng", ".webp", ".png", ".jpg"])
def test_odd_sizes_are_kept(tmp_path, suffix):
    render(scene(size="33x17", seconds=0.1), path := tmp_path / f"a{suffix}")
    assert (decode(path).frames.shape[2:0:-1] if suffix in (".webm", ".mov") else Image.open(path).size) == (33, 17)


def test_one_render_feeds_a_sequence_and_stills(tmp_path):
    clip = scene(seconds=0.2, at=0.1, dpi=300)
    result = render(clip, [tmp_path / name for name in ("f/%04d.png", "a.png", "a.jpg", "a.apng")])
    assert [output.frames for output in result.outputs] == [6, 1, 1, 6]
    sequence = sorted((tmp_path / "f").iterdir())
    assert [path.name for path in sequence] == [f"000{index}.png" for index in range(6)]
    assert most_difference([Image.open(path) for path in sequence], frames(clip)) == 0
    assert most_difference(decode(tmp_path / "a.apng").frames, frames(clip)) == 0

    png, jpeg = Image.open(tmp_path / "a.png"), Image.open(tmp_path / "a.jpg")
    assert most_difference(png, Image.open(sequence[3])) == 0
    assert psnr(jpeg, png) > 40
    assert (*png.info["dpi"], *jpeg.info["dpi"]) == pytest.approx((300,) * 4, abs=0.01)
    assert png.info["srgb"] == 0
    assert "sRGB" in ImageCms.getProfileDescription(io.BytesIO(jpeg.info["icc_profile"]))


@pytest.mark.parametrize(
    ("name", "written", "noted"),
    [
        ("%d.png", ["0.png", "1.png"], False),
        ("f%3d_a.jpg", ["f000_a.jpg", "f001_a.jpg"], False),
        ("100%done.png", ["100%done.png"], False),
        ("%04d.webp", ["%04d.webp"], True),
        ("%04d/a.png", ["%04d"], True),
    ],
)
def test_frames_are_numbered_as_ffmpeg_would(tmp_path, caplog, name, written, noted):
    render(scene(fps=2), tmp_path / name)
    assert sorted(path.name for path in tmp_path.iterdir()) == written
    assert ("is one file" in caplog.text) == noted


def test_a_sixteen_bit_png_has_more_levels_than_an_eight_bit_one(tmp_path):
    deep = scene(bits=16, grain=0, dpi=300)
    render(deep, tmp_path / "a.png")
    data, _ = run_ffmpeg(["-i", tmp_path / "a.png", "-f", "rawvideo", "-pix_fmt", "rgb48le", "-"])
    pixels = np.frombuffer(data, "<u2").reshape(64, 192, 3)
    with Renderer(deep) as renderer:
        assert (pixels == renderer.frame(bits=16)).all()
    assert len(np.unique(pixels)) > 2000
    assert most_difference(np.round(pixels / 257), frame(deep.replace(quality="draft"))) <= 1
    assert Image.open(tmp_path / "a.png").info.keys() >= {"srgb", "dpi"}


def test_two_runs_give_the_same_bytes(tmp_path):
    names = [f"a{suffix}" for suffix in (".mp4", ".webm", ".gif", ".png", ".jpg")]
    for folder in "xy":
        render(scene(seconds=0.3), [tmp_path / folder / name for name in names])
    assert [
        name for name in names if (tmp_path / "x" / name).read_bytes() != (tmp_path / "y" / name).read_bytes()
    ] == []


@pytest.mark.parametrize(("bits", "transparent"), [(8, False), (8, True), (16, True)])
@pytest.mark.parametrize(("width", "height"), [(33, 17), (333, 777)])
def test_an_intermediate_file_is_lossless(tmp_path, bits, transparent, width, height):
    clip = scene(transparent=transparent, size=f"{width}x{height}").delivery
    noise = np.random.default_rng(0).integers(2**bits, size=(3, height, width, 4), dtype=f"uint{bits}")
    if not transparent:
        noise[..., 3] = 255
    with open_intermediate(tmp_path / "intermediate", EncoderSettings(clip), bits) as intermediate:
        for pixels in noise:
            intermediate.write(pixels)
        intermediate.finish()
    assert (np.array(list(read_intermediate(tmp_path / "intermediate", clip.size, bits))) == noise).all()


def test_a_contact_sheet_shows_evenly_spaced_frames(cli, tmp_path):
    assert cli("fade-motion", "--size", "160x90", "--seconds", 8, "--sheet", 4).status == 0
    sheet = np.asarray(Image.open(tmp_path / "out/fade-motion-sheet.png"))
    for index, time in enumerate([1, 3, 5, 7]):
        top, left = 16 + 130 * (index // 2), 16 + 176 * (index % 2)
        assert mean_difference(sheet[top : top + 90, left : left + 160], frame(scene(size="160x90"), time)) == 0
        assert sheet[top + 90 : top + 122, left : left + 160].max() > 200


def test_a_gif_palette_adapts_as_a_trail_fades_to_black(tmp_path):
    fading = build_scene("relay", size="320x180", seconds=4, fps=20, message=[{"at": 0}], quality="best")
    render(fading, tmp_path / "a.gif")
    assert min(map(psnr, decode(tmp_path / "a.gif").frames[50:], frames(fading)[50:])) > 58
