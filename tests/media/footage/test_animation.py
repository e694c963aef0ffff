import tracemalloc

import imageio.v3 as imageio
import numpy as np
import pytest
from clips import SIZE, encode, footage_of, number_of, numbered
from lightrender.errors import InputError
from lightrender.media.identify import identify
from lightrender.media.image import read_image
from PIL import GifImagePlugin, Image, ImageCms

SUFFIXES = [".gif", ".webp", ".png", ".avif"]
RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def save(path, frames, **options):
    first, *others = (Image.fromarray(np.ascontiguousarray(frame, np.uint8)) for frame in frames)
    first.save(path, save_all=True, append_images=others, **{"duration": 50, "lossless": True, **options})
    return path


def flat(*colors):
    return [np.full((4, 8, 4), color) for color in colors]


def gif(path, *patches):
    """Writes an 8x4 GIF whose background colour is green. Each patch is (left, width, colour, options)."""
    palette = [RED, GREEN, BLUE, CLEAR]
    data = b"GIF89a\x08\0\x04\0\x81\x01\0" + b"".join(bytes(color[:3]) for color in palette)
    for left, width, color, options in patches:
        image = Image.new("P", (width, 4), palette.index(color))
        data += b"".join(GifImagePlugin.getdata(image, (left, 0), duration=50, **options))
    path.write_bytes(data + b";")
    return path


def edge_colors(pixels):
    return [tuple(pixels[0, 0]), tuple(pixels[0, -1])]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_frame_shows_at_its_time_in_any_order(tmp_path, suffix):
    delays = [20, 70, 30, 250] * 10
    footage = footage_of(save(tmp_path / f"a{suffix}", numbered(40), duration=delays))
    starts = np.cumsum([0, *delays]) / 1000
    order = [*range(40), *np.random.default_rng(0).permutation(40)]
    with footage.reader((48, 20)) as reader:
        assert [number_of(reader.frame(footage.index_at(starts[index]))) for index in order] == order
    assert [footage.index_at(start - 0.001) for start in starts[1:]] == list(range(40))
    assert footage.seconds == pytest.approx(3.7)
    assert (footage.size, footage.has_alpha, footage.has_sound) == (SIZE, False, False)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_delays_of_10_ms_or_less_last_100_as_in_browsers(tmp_path, suffix):
    assert footage_of(save(tmp_path / f"a{suffix}", numbered(3), duration=[0, 10, 20])).seconds == pytest.approx(0.22)


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.gif", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse"), ("a.apng", ""), ("a.webp", "-c:v libwebp_anim")],
)
@pytest.mark.parametrize("ground", [CLEAR, BLUE])
def test_an_optimised_animation_decodes_to_the_frames_that_were_encoded(tmp_path, name, options, ground):
    frames = np.full((12, 32, 64, 4), ground, np.uint8)
    for index, frame in enumerate(frames):
        frame[8:20, 4 * index : 4 * index + 12] = RED
    footage = footage_of(encode(tmp_path / name, frames, f"{options} -lossless 1", rate=10))
    assert footage.has_alpha or ground != CLEAR
    for index in (11, 0, 5, 6):
        assert np.array_equal(footage.reader(SIZE).frame(index), frames[index])


def test_a_gif_frame_can_restore_the_previous_one(tmp_path):
    path = gif(tmp_path / "a.gif", (0, 8, RED, {}), (0, 8, GREEN, {"disposal": 3}), (4, 4, BLUE, {}))
    assert edge_colors(footage_of(path).reader((8, 4)).frame(2)) == [RED, BLUE]


def composited_wrongly_by_pillow(folder):
    """Yields a file, a frame number, and the colours that browsers show at the left and right edges of that frame."""
    yield gif(folder / "cleared.gif", (0, 8, RED, {"disposal": 2}), (4, 4, BLUE, {})), 1, [CLEAR, BLUE]
    yield gif(folder / "uncovered.gif", (0, 4, BLUE, {}), (4, 4, BLUE, {})), 0, [BLUE, CLEAR]
    yield save(folder / "blended.png", flat(RED, (0, 0, 255, 128)), blend=1), 1, [(127, 0, 128, 255)] * 2
    yield save(folder / "poster.png", flat(RED, GREEN, BLUE), default_image=True), 0, [GREEN, GREEN]


def test_frames_are_composited_as_in_chromium_where_pillow_differs(tmp_path, browser):
    """If Pillow gets all of these right one day, `raster._composited_frames` can be deleted."""
    page = browser.new_page()
    page.goto(tmp_path.as_uri())  # ImageDecoder needs a secure origin
    decode = """async ([bytes, type, frameIndex]) => {
        const { image } = await new ImageDecoder({ data: new Uint8Array(bytes), type }).decode({ frameIndex })
        const context = new OffscreenCanvas(8, 4).getContext('2d')
        context.drawImage(image, 0, 0)
        return [...context.getImageData(0, 0, 8, 4).data]
    }"""
    for path, index, colors in composited_wrongly_by_pillow(tmp_path):
        chromium = page.evaluate(decode, [list(path.read_bytes()), f"image/{path.suffix[1:]}", index])
        np.testing.assert_allclose(edge_colors(np.reshape(chromium, (4, 8, 4))), colors, atol=1)
        assert edge_colors(footage_of(path).reader((8, 4)).frame(index)) == colors
        assert footage_of(path).has_alpha or path.suffix == ".png"
        assert edge_colors(imageio.imread(path, index=index, mode="RGBA")) != colors


@pytest.mark.parametrize("suffix", [".webp", ".png"])
def test_alpha_is_premultiplied_and_scaled_without_fringes(tmp_path, suffix):
    picture = np.full((4, 8, 4), (255, 255, 255, 0))
    picture[:, 4:] = (200, 100, 0, 128)
    footage = footage_of(save(tmp_path / f"a{suffix}", [picture, picture[:, ::-1]], exact=True))
    row = footage.reader((27, 3)).frame(0)[1].astype(int)
    assert footage.has_alpha
    assert edge_colors(row[None]) == [CLEAR, (100, 50, 0, 128)]
    np.testing.assert_allclose(row[:, :3], row[:, 3:] * (200, 100, 0) / 255, atol=1)


@pytest.mark.parametrize("suffix", [".webp", ".png"])
def test_a_colour_profile_is_applied(tmp_path, suffix):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    path = save(tmp_path / f"a{suffix}", flat(GREEN, (255, 0, 0, 128)), icc_profile=swapped)
    np.testing.assert_allclose(footage_of(path).reader((8, 4)).frame(1)[0, 0], (0, 0, 128, 128), atol=1)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_cut_file_is_refused_at_opening(tmp_path, suffix):
    path = save(tmp_path / f"a{suffix}", numbered(40))
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match=rf"a\{suffix}: .*cut short"):
        footage_of(path)


def test_a_gif_cut_in_its_second_frame_is_not_taken_for_a_still(tmp_path):
    still = gif(tmp_path / "still.gif", (0, 8, RED, {}))
    cut = gif(tmp_path / "cut.gif", (0, 8, RED, {}), (0, 8, BLUE, {}))
    still.write_bytes(still.read_bytes()[:-1])
    cut.write_bytes(cut.read_bytes()[:-5])
    assert (identify(still).kind, identify(cut).kind) == ("still", "footage")


@pytest.mark.parametrize("suffix", [".gif", ".png"])
def test_a_file_cut_between_two_frames_is_refused(tmp_path, suffix):
    path = save(tmp_path / f"a{suffix}", numbered(5))
    data = path.read_bytes()
    path.write_bytes(data[: data.rindex(b"!\xf9\x04") if suffix == ".gif" else data.rindex(b"fcTL") - 4])
    with pytest.raises(InputError, match="cut short"):
        footage_of(path)


def test_a_still_gif_is_transparent_where_its_image_does_not_cover_the_canvas(tmp_path):
    pixels = 255 * read_image(gif(tmp_path / "badge.gif", (4, 4, BLUE, {})))
    assert (pixels[0, 0, 3], tuple(pixels[0, -1])) == (0, BLUE)


def test_a_gif_frame_that_specifies_no_disposal_is_kept(tmp_path):
    path = gif(tmp_path / "a.gif", (0, 8, RED, {"disposal": 2}), (0, 4, GREEN, {}), (4, 4, BLUE, {}))
    assert edge_colors(footage_of(path).reader((8, 4)).frame(2)) == [GREEN, BLUE]


def test_an_avif_keeps_its_alpha_and_its_exact_frame_rate(tmp_path):
    footage = footage_of(save(tmp_path / "a.avif", flat(RED, (0, 0, 255, 128)), quality=100))
    np.testing.assert_allclose(footage.reader((8, 4)).frame(1)[0, 0], (0, 0, 128, 128), atol=2)
    footage = footage_of(encode(tmp_path / "b.avif", numbered(60), "-c:v libaom-av1 -cpu-used 8 -pix_fmt yuv420p"))
    assert [footage.index_at(index / 30) for index in range(60)] == list(range(60))


def test_decoded_frames_do_not_pile_up_in_memory(tmp_path):
    frames = numbered(100, (256, 128))
    path = save(tmp_path / "a.webp", frames, method=0, quality=0)
    footage_of(save(tmp_path / "loads-the-libraries.webp", frames[:2]))
    tracemalloc.start()
    with footage_of(path).reader((256, 128)) as reader:
        for index in range(100):
            reader.frame(index)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 256 * 128 * 4
