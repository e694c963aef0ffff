"""Encoding on several threads: files do not depend on their number, and queues are bounded."""

import threading
import zlib

import numpy as np
import pikepdf
import pytest
import tifffile
from lightrender import RenderError, build_scene, render
from lightrender.export import threads
from lightrender.export.deflate import png_stream, strips_of
from lightrender.export.encoder import EncoderSettings
from lightrender.export.formats import plan_output
from lightrender.export.png import PngEncoder
from lightrender.media.ffmpeg import run_ffmpeg
from PIL import Image, ImageSequence
from support import decode, files_under, frame, most_difference, psnr


def encode(path, pictures, **settings):
    height, width, _ = pictures[0].shape
    delivery = build_scene("fill", size=f"{width}x{height}", fps=25, seconds=len(pictures) / 25, **settings).delivery
    with plan_output(path, delivery).open(path, EncoderSettings(delivery)) as encoder:
        for picture in pictures:
            encoder.write(picture)
        encoder.finish()


@pytest.mark.parametrize("transparent", [False, True])
def test_files_do_not_depend_on_the_number_of_cores(tmp_path, monkeypatch, transparent):
    """The frames are large enough for several strips and bands, and the clip is long enough for several palettes."""
    scene = build_scene("relay", size="640x420", seconds=0.8, fps=10, start=0.6, at=1, transparent=transparent)
    names = ["%d.png", "a.png", "a.apng", "a.gif", "a.webp", "a.tiff", "a.pdf", *["%d.jpg"] * (not transparent)]
    for cores in (1, 7):
        monkeypatch.setattr(threads, "usable_cores", lambda cores=cores: cores)
        result = render(scene, [tmp_path / str(cores) / name for name in names])
    assert files_under(tmp_path / "1") == files_under(tmp_path / "7")
    assert result.cpu_seconds.keys() == {"drawing", "serial", "parallel"}

    still = frame(scene)
    assert most_difference(Image.open(tmp_path / "7/a.png"), still) == 0
    assert most_difference(tifffile.imread(tmp_path / "7/a.tiff"), still) == 0
    with pikepdf.open(tmp_path / "7/a.pdf") as pdf:
        assert pdf.pages[0].Resources.XObject.Picture.read_bytes() == still[..., :3].tobytes()


@pytest.mark.parametrize("quality", ["standard", "best"])
@pytest.mark.parametrize("bits", [8, 16])
def test_every_png_filter_and_the_joins_between_strips_are_lossless(tmp_path, quality, bits):
    rng, kind = np.random.default_rng(0), f"uint{bits}"
    height, width = 256 * 8 // bits, 1024  # of one strip
    noise = rng.integers(2**bits, size=(height, width, 4), dtype=kind)
    strips = [
        noise[:1, :4].reshape(4, 4)[rng.integers(4, size=(height, width))],  # few colours
        noise[:, :1] + np.cumsum(noise % 2, axis=1, dtype=kind),  # like the pixel to the left
        noise[:1] + np.cumsum(noise % 2, axis=0, dtype=kind),  # like the pixel above
        (np.add.outer(np.arange(height), np.arange(width))[..., None] // 8 + noise % 8).astype(kind),  # dithered
    ]
    picture = np.vstack([*strips, noise[:1]])
    assert len(strips_of(picture)) == 5
    rows = zlib.decompress(b"".join(png_stream(picture, lambda rows: rows, quality, map)))  # also verifies the checksum
    assert bits == 16 or set(rows[:: 1 + picture[0].nbytes]) == {0, 1, 2, 3}
    encode(tmp_path / "a.png", [picture], transparent=True, quality=quality, bits=bits)
    layout = "rgba" if bits == 8 else "rgba64le"
    assert run_ffmpeg(["-i", tmp_path / "a.png", "-f", "rawvideo", "-pix_fmt", layout, "-"])[0] == picture.tobytes()


def test_an_apng_stores_only_the_changed_rectangle(tmp_path):
    first = np.random.default_rng(0).integers(256, size=(60, 90, 4), dtype=np.uint8)
    second = first.copy()
    second[11:14, 23:28] = 0
    encode(tmp_path / "a.apng", [first, second, second, first], transparent=True)
    shown = [np.array(image) for image in ImageSequence.Iterator(Image.open(tmp_path / "a.apng"))]
    assert most_difference(shown, np.array([first, second, second, first])) == 0
    assert (tmp_path / "a.apng").stat().st_size < 1.1 * first.nbytes


def test_a_gif_dithers_a_gentle_gradient_but_not_a_steep_one(tmp_path):
    """Each half has more colours than a palette. Dither shows as a difference between rows that are equal."""
    x = np.arange(2048)
    picture = np.full((128, 2048, 4), 255, np.uint8)
    picture[:64, :, :3] = np.c_[x // 8, (x + 3) // 8 % 256, 255 - x // 8]
    picture[64:, :, :3] = np.c_[x // 8, x * 16 % 256, 255 - x // 8]
    encode(tmp_path / "a.gif", [picture])
    [shown] = decode(tmp_path / "a.gif").frames
    assert (shown[80:, 4:-4] == shown[80, 4:-4]).all()
    assert psnr(shown[16:32].mean(axis=0), picture[16, :, :3]) > psnr(shown[16], picture[16, :, :3]) + 1


def test_a_queue_holds_a_bounded_number_of_bytes():
    release, consumed = threading.Event(), []
    with threads.Threads(threads.CpuMeter(), 16) as pool:
        queue = threads.OrderedTasks(pool, threads.MAX_PENDING_BYTES // 2, consumed.append)
        for number in range(2):
            queue.submit(lambda number: release.wait() and number, number)
        assert consumed == []
        queue.submit(lambda: release.set() or 2)  # the queue is full, so this waits for the first task
        assert consumed[:1] == [0]
        queue.drain()
    assert consumed == [0, 1, 2]


@pytest.mark.parametrize("failing", ["0.png", "9.png"])
def test_a_failure_on_a_thread_fails_the_render_and_leaves_nothing(tmp_path, monkeypatch, failing):
    save = PngEncoder.save

    def failing_save(encoder, picture, path):
        if path.name == failing:
            raise OSError(5, "Input/output error")
        save(encoder, picture, path)

    monkeypatch.setattr(PngEncoder, "save", failing_save)
    before = set(threading.enumerate())
    with pytest.raises(RenderError, match=r"%d\.png: not written: Input/output error"):
        render(build_scene("fill", size="16x16", fps=10, seconds=1), [tmp_path / "%d.png", tmp_path / "a.gif"])
    assert files_under(tmp_path) == {}
    assert set(threading.enumerate()) <= before
