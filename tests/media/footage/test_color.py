import base64
import io

import numpy as np
import pytest
from clips import VP9, encode, ffmpeg, footage_of
from PIL import Image

# Y, Cb and Cr: colours, then greys.
BARS = [(81, 90, 240), (145, 54, 34), (120, 100, 160), (100, 170, 110), (150, 120, 136)]
BARS += [(luma, 128, 128) for luma in (16, 60, 126, 180, 235)]
WIDTH = 16 * len(BARS)
AS_601 = "-vf setparams=color_primaries=bt709:color_trc=bt709,scale=out_color_matrix=bt601:flags=accurate_rnd"
X264 = "-c:v libx264 -preset ultrafast -qp 1"
DEEP = f"{VP9} -lossless 1 -pix_fmt yuv420p12le"  # with 10 bits, Chromium is itself 7 levels off in blue


def tagged(matrix, primaries, transfer="bt709", levels="tv"):
    return f"-vf setparams=colorspace={matrix}:color_primaries={primaries}:color_trc={transfer}:range={levels}"


# Each clip's height, its encoding options, and the allowed difference from Chromium in levels.
CLIPS = {
    "709.mp4": (16, f"{tagged('bt709', 'bt709')} {X264}", 2),
    "full.mp4": (16, f"{tagged('bt709', 'bt709', levels='pc')} {X264}", 2),
    "601-ntsc.mp4": (720, f"{tagged('smpte170m', 'smpte170m', 'smpte170m')} {X264}", 2),
    "601-pal.mp4": (16, f"{tagged('bt470bg', 'bt470bg')} {X264}", 2),
    "gamma-2.2.mp4": (16, f"{tagged('bt709', 'bt709', 'bt470m')} {X264}", 2),
    "p3.mp4": (16, f"{tagged('bt709', 'smpte432')} {X264}", 2),
    "2020.webm": (16, f"{tagged('bt2020nc', 'bt2020', 'bt2020-10')} {DEEP}", 2),
    "untagged-small.mp4": (718, X264, 2),
    "untagged-large.mp4": (720, X264, 2),
    "untagged-full.mp4": (720, f"-vf setparams=range=pc {X264}", 2),
    "untagged-vp9.webm": (16, f"{VP9} -lossless 1", 2),
    "untagged-vp8.webm": (16, "-c:v libvpx -qmin 0 -qmax 4 -crf 4", 2),
    "untagged-large-vp8.webm": (720, "-c:v libvpx -qmin 0 -qmax 4 -crf 4", 2),
    "untagged-av1.mp4": (16, "-c:v libaom-av1 -cpu-used 8 -crf 1", 2),
    # No standard prescribes the tone curve for highlights.
    "hlg.webm": (16, f"{tagged('bt2020nc', 'bt2020', 'arib-std-b67')} {DEEP}", 6),
    "pq.webm": (16, f"{tagged('bt2020nc', 'bt2020', 'smpte2084')} {DEEP}", 6),
}


def bars(path, height, options):
    luma, blue, red = np.array(BARS, np.uint8).T
    planes = [np.tile(luma.repeat(16), height), *(np.tile(chroma.repeat(8), height // 2) for chroma in (blue, red))]
    ffmpeg(f"-f rawvideo -pix_fmt yuv420p -s {WIDTH}x{height} -i -", options, path, feed=b"".join(planes) * 2)
    return path


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page(viewport={"width": WIDTH, "height": 16})


def in_chromium(page, path):
    source = f"data:video/{path.suffix[1:]};base64,{base64.b64encode(path.read_bytes()).decode()}"
    page.set_content("<video style='position: fixed; inset: 0; width: 100%; height: 100%; object-fit: fill'>")
    show = """source => new Promise(done => {
        const video = document.querySelector('video')
        video.requestVideoFrameCallback(() => done())
        video.onerror = () => done()
        video.src = source
    })"""
    page.evaluate(show, source)
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGBA"), int)


@pytest.mark.parametrize("name", CLIPS)
def test_colours_match_chromium(page, tmp_path, name):
    height, options, levels = CLIPS[name]
    path = bars(tmp_path / name, height, options)
    ours = footage_of(path).reader((WIDTH, 16)).frame(0)
    np.testing.assert_allclose(ours[8, 8::16], in_chromium(page, path)[8, 8::16], atol=levels)


@pytest.mark.parametrize("size", [(64, 32), (40, 20), (128, 48)])
@pytest.mark.parametrize(
    "options", ["-c:v libx264 -qp 0 -pix_fmt yuv420p", "-c:v prores_ks", "-c:v png", "-c:v mjpeg -q 1"]
)
def test_a_known_colour_survives_encoding_and_decoding(tmp_path, options, size):
    picture = np.empty((32, 64, 3), np.uint8)
    picture[:16], picture[16:] = (255, 212, 0), (61, 123, 255)
    pixels = footage_of(encode(tmp_path / "a.mov", [picture], f"{AS_601} {options}")).reader(size).frame(0)
    np.testing.assert_allclose(pixels[[0, -1], 0], [(255, 212, 0, 255), (61, 123, 255, 255)], atol=2)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("vp9.webm", f"{VP9} -lossless 1 -pix_fmt yuva420p"),
        ("vp8.webm", "-c:v libvpx -qmin 0 -qmax 4 -crf 4 -auto-alt-ref 0 -pix_fmt yuva420p"),
        ("prores.mov", "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le"),
        ("animation.mov", "-c:v qtrle"),
    ],
)
def test_alpha_is_premultiplied_and_scaled_without_fringes(tmp_path, name, options):
    picture = np.zeros((16, 96, 4), np.uint8)
    picture[:, :16] = (255, 255, 255, 0)
    picture[:, 16:48] = (160, 160, 160, 255)
    picture[:, 64:] = (255, 128, 0, 128)
    footage = footage_of(encode(tmp_path / name, [picture] * 2, f"{AS_601} {options}"))
    assert footage.has_alpha
    for width in (96, 35, 201):
        row = footage.reader((width, 7)).frame(1)[3].astype(int)
        np.testing.assert_allclose(
            row[[0, width // 3, -1]], [(0, 0, 0, 0), (160, 160, 160, 255), (128, 64, 0, 128)], atol=2
        )
        grey = row[: width * 56 // 96]
        np.testing.assert_allclose(grey[:, 1], grey[:, 3] * 160 / 255, atol=2)


@pytest.mark.parametrize("levels", ["tv", "pc"])
def test_grey_video_keeps_its_range(tmp_path, levels):
    options = f"-vf scale=out_range={levels},format=gray -c:v libx265 -x265-params lossless=1:log-level=none"
    path = encode(tmp_path / "a.mp4", [np.full((32, 64, 3), 40)], options)
    np.testing.assert_allclose(footage_of(path).reader((8, 8)).frame(0)[4, 4], (40, 40, 40, 255), atol=1)


@pytest.mark.parametrize(("siting", "expected_centre"), [("left", 16.0), ("center", 16.5)])
@pytest.mark.parametrize(("name", "options"), [("a.mp4", X264), ("a.webm", f"{VP9} -lossless 1")])
def test_chroma_is_placed_where_the_file_says(tmp_path, name, options, siting, expected_centre):
    """One column of chroma samples is red. It is sited on pixel 16, or between pixels 16 and 17."""
    luma, blue, red = np.full((16, 32), 126, np.uint8), np.full((8, 16), 128, np.uint8), np.full((8, 16), 128, np.uint8)
    red[:, 8] = 180
    source = f"-f rawvideo -pix_fmt yuv420p -s 32x16 -i - -vf setparams=chroma_location={siting}"
    ffmpeg(source, options, tmp_path / name, feed=luma.tobytes() + blue.tobytes() + red.tobytes())
    row = footage_of(tmp_path / name).reader((32, 16)).frame(0)[8, :, 0].astype(int)
    assert np.average(np.arange(32), weights=row - row[0]) == pytest.approx(expected_centre, abs=0.1)


def test_a_ycgco_video_has_the_right_colour(tmp_path):
    planes = np.array([100, 128 - 40, 128 + 60], np.uint8).repeat(256)
    options = f"{tagged('ycgco', 'bt709', levels='pc')} {X264}"
    ffmpeg("-f rawvideo -pix_fmt yuv444p -s 16x16 -i -", options, tmp_path / "a.mp4", feed=planes.tobytes())
    pixel = footage_of(tmp_path / "a.mp4").reader((8, 8)).frame(0)[4, 4]
    np.testing.assert_allclose(pixel, (200, 60, 80, 255), atol=1)


def test_a_pq_video_is_tone_mapped_for_the_peak_that_it_declares(tmp_path):
    """A video that peaks at reference white needs no room for highlights, so it is not dimmed."""
    hevc = f"{tagged('bt2020nc', 'bt2020', 'smpte2084')} -c:v libx265 -x265-params log-level=none:lossless=1"
    paths = bars(tmp_path / "a.mp4", 16, hevc), bars(tmp_path / "b.mp4", 16, f"{hevc}:max-cll=203,100")
    undeclared, declared = (footage_of(path).reader((WIDTH, 16)).frame(0)[8, 7 * 16 + 8, 1] for path in paths)
    # The signal 126 is 94 nits: 0.46 of reference white, and half of that when dimmed.
    np.testing.assert_allclose((undeclared, declared), (132, 181), atol=2)
