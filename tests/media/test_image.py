import contextlib
import io
import os
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lightrender import InputError
from lightrender.media.ffmpeg import run_ffmpeg
from lightrender.media.image import read_image
from lightrender.scene.color import Color
from pictures import as_chromium_shows, data_url, difference, png_with, swapped_profile
from PIL import Image, ImageOps

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
QUARTERS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8).repeat(16, axis=0).repeat(24, axis=1)


def levels(path, longest_side=None):
    return np.rint(255 * read_image(path, longest_side)).astype(int)


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "gif", "tiff", "avif", "bmp"])
def test_every_format_is_read_top_row_first(tmp_path, suffix):
    Image.fromarray(QUARTERS).save(path := tmp_path / f"picture.{suffix}", quality=100)
    pixels = levels(path)
    assert pixels.shape == (32, 48, 4)
    assert np.abs(pixels[8::16, 12::24, :3] - QUARTERS[8::16, 12::24]).max() <= 3
    assert (pixels[..., 3] == 255).all()


@pytest.mark.parametrize("suffix", ["png", "tiff"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(tmp_path, orientation, mode, suffix):
    upright = np.asarray(Image.fromarray(QUARTERS).convert(mode))
    turned = upright.swapaxes(0, 1) if orientation > 4 else upright
    flips = {2: [1], 3: [0, 1], 4: [0], 6: [0], 7: [0, 1], 8: [1]}.get(orientation, [])
    exif = Image.Exif()
    exif[ImageOps.ExifTags.Base.Orientation] = orientation
    Image.fromarray(np.flip(turned, flips)).save(path := tmp_path / f"turned.{suffix}", exif=exif)
    assert (levels(path)[..., :3] == np.atleast_3d(upright)).all()


@pytest.mark.parametrize("suffix", ["png", "gif"])
def test_a_palette_keeps_its_transparency(tmp_path, suffix):
    image = Image.fromarray(np.array([[0, 1]], np.uint8))
    image.putpalette([*GREEN, *RED])
    image.save(path := tmp_path / f"palette.{suffix}", transparency=0)
    assert levels(path)[0, :, 3].tolist() == [0, 255]
    assert levels(path)[0, 1].tolist() == [*RED, 255]


@pytest.mark.parametrize("suffix", ["jpg", "tiff"])
def test_cmyk_becomes_rgb(tmp_path, suffix):
    Image.new("CMYK", (8, 8), (0, 255, 255, 0)).save(path := tmp_path / f"print.{suffix}")
    assert np.abs(levels(path) - (*RED, 255)).max() <= 1


def test_a_colour_profile_is_applied_and_alpha_kept(tmp_path):
    Image.new("RGBA", (2, 2), (*RED, 128)).save(path := tmp_path / "swapped.png", icc_profile=swapped_profile())
    assert np.abs(levels(path) - (*BLUE, 128)).max() <= 1


def test_a_damaged_profile_is_ignored_with_a_notice(tmp_path, caplog):
    Image.new("RGB", (2, 2), RED).save(path := tmp_path / "odd.png", icc_profile=b"not a profile")
    assert (levels(path) == (*RED, 255)).all()
    assert "colour profile" in caplog.text


@pytest.mark.parametrize(("suffix", "dtype"), [("png", "<u2"), ("tiff", "<u2"), ("tiff", ">u2")])
def test_sixteen_bit_grey_keeps_every_bit(tmp_path, suffix, dtype):
    values = np.array([[0, 1, 32768, 32769, 65535]], dtype)
    Image.fromarray(values).save(path := tmp_path / f"deep.{suffix}")
    assert (np.rint(read_image(path)[..., 1] * 65535) == values).all()
    assert read_image(path, 1)[0, 0, 0] == pytest.approx(0.4, abs=0.06)


def test_a_raster_is_reduced_but_never_enlarged_and_transparent_pixels_do_not_tint_it(tmp_path):
    Image.fromarray(np.tile(np.array([(*RED, 255), (*GREEN, 0)], np.uint8), (20, 20, 1))).save(
        path := tmp_path / "a.png"
    )
    assert read_image(path, 100).shape == (20, 40, 4)
    assert read_image(path, 10).shape == (5, 10, 4)
    assert np.abs(levels(path, 10)[2, 5] - (*RED, 128)).max() <= 1


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "gif", "tiff", "avif"])
def test_a_file_cut_short_is_refused(tmp_path, suffix):
    noise = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
    Image.fromarray(noise).save(path := tmp_path / f"half.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=r"half\..*cut short"):
        read_image(path)


@pytest.mark.parametrize("side", [14200, 60000])
def test_an_oversized_picture_is_refused_from_its_header(tmp_path, side):
    Image.new("L", (1, 1)).save(path := tmp_path / "huge.png")
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(InputError, match=r"huge\.png: .*200 megapixels"):
        read_image(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.png", "", "is not an image"),
        ("a.png", "<html>Not found</html>", "is not an image"),
        ("a.svg", "<html>Not found</html>", "is not an SVG"),
        ("a.svg", '<svg viewBox="0 0 1 1"><rect', "is not a whole SVG"),
        ("a.svg", '<svg width="0" height="0"/>', "cannot be drawn"),
        ("a.svg", "", "is not a whole SVG"),
    ],
    ids=range(6),
)
def test_a_file_that_is_not_an_image_is_refused(tmp_path, name, content, message):
    (path := tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{name}: {message}"):
        read_image(path)


@pytest.mark.parametrize("name", ["pipe.png", "pipe.svg", "zero.png", "zero.svg", "folder.png"])
def test_a_pipe_device_or_folder_is_refused_without_being_read(tmp_path, name):
    make = {"pipe": os.mkfifo, "zero": lambda path: path.symlink_to("/dev/zero"), "folder": Path.mkdir}
    path = tmp_path / name
    make[path.stem](path)
    with pytest.raises(InputError, match="is a folder" if path.is_dir() else "is a pipe or a device"):
        read_image(path)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.svg", "a.heic", "a"])
def test_a_file_is_read_by_its_content_whatever_its_name(tmp_path, name):
    path = tmp_path / name
    Image.new("RGB", (4, 4), RED).save(path, "WEBP", lossless=True)
    assert (levels(path) == (*RED, 255)).all()
    path.write_text('<!-- A mark -->\n<svg viewBox="0 0 1 1"><rect width="1" height="1" fill="blue"/></svg>')
    assert (levels(path, 4) == (*BLUE, 255)).all()
    path.write_bytes((HEIC / "deep.heic").read_bytes())
    assert read_image(path).shape == (90, 150, 4)


def gamma(value):
    return struct.pack(">I", round(100_000 / value))


def code_points(primaries, transfer, is_full_range=True):
    return bytes([primaries, transfer, 0, is_full_range])


P3_CHROMATICITIES = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
PNG_TAGS = {
    **{f"primaries-{code}": {"cICP": code_points(code, 13)} for code in (1, 4, 5, 6, 9, 11, 12, 22)},
    **{f"transfer-{code}": {"cICP": code_points(9, code)} for code in (1, 4, 5, 7, 8, 14, 16, 18)},
    **{
        f"peak-{nits}": {"cICP": code_points(9, 16), "cLLI": struct.pack(">II", nits * 10_000, 0)}
        for nits in (300, 4000)
    },
    **{f"gamma-{value}": {"gAMA": gamma(value)} for value in (1, 1.8, 2.15, 2.2, 2.5)},
    "chromaticities": {"gAMA": gamma(2.2), "cHRM": P3_CHROMATICITIES},
    "chromaticities-alone": {"cHRM": P3_CHROMATICITIES},
    "srgb-first": {"sRGB": b"\0", "gAMA": gamma(1), "cHRM": P3_CHROMATICITIES},
    "code-points-first": {"cICP": code_points(12, 13), "iCCP": b"a\0\0" + zlib.compress(swapped_profile())},
    "narrow-range": {"cICP": code_points(12, 13, is_full_range=False)},
}
SWATCHES = np.random.default_rng(0).integers(40, 230, (8, 8, 3), np.uint8).repeat(2, axis=0).repeat(2, axis=1)


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page()


@pytest.mark.parametrize("name", PNG_TAGS)
def test_a_png_with_colour_chunks_matches_chromium(page, tmp_path, name):
    data = png_with(Image.fromarray(SWATCHES), PNG_TAGS[name])
    (path := tmp_path / "tagged.png").write_bytes(data)
    apart = difference(read_image(path), as_chromium_shows(page, data_url("png", data), (16, 16)))
    assert apart.mean() < 1
    assert np.percentile(apart, 95) <= 2


def test_a_grey_png_with_a_gamma_matches_chromium(page, tmp_path):
    data = png_with(Image.fromarray(SWATCHES).convert("L"), {"gAMA": gamma(1)})
    (path := tmp_path / "grey.png").write_bytes(data)
    assert difference(read_image(path), as_chromium_shows(page, data_url("png", data), (16, 16))).max() <= 1


@pytest.mark.parametrize(
    ("primaries", "transfer"), [(1, 13), (2, 2), (1, 1), (6, 6), (12, 13), (9, 14), (9, 16), (9, 18)]
)
def test_an_avif_tagged_by_code_points_matches_chromium(page, tmp_path, primaries, transfer):
    Image.fromarray(SWATCHES).save(source := tmp_path / "source.png")
    tags = f"format=yuv444p,setparams=color_primaries={primaries}:color_trc={transfer}:colorspace=6"
    run_ffmpeg(["-i", source, "-vf", tags, "-c:v", "libaom-av1", "-crf", 0, path := tmp_path / "tagged.avif"])
    shown = as_chromium_shows(page, data_url("avif", path.read_bytes()), (16, 16))
    assert difference(read_image(path), shown).mean() < 2  # the two decoders round YUV differently


@pytest.mark.parametrize(
    "chunks", [{"cICP": code_points(99, 13)}, {"cICP": code_points(1, 99)}, {"gAMA": gamma(2), "cHRM": bytes(32)}]
)
def test_an_invalid_colour_tag_is_ignored_with_a_notice(tmp_path, caplog, chunks):
    (path := tmp_path / "odd.png").write_bytes(png_with(Image.fromarray(SWATCHES), chunks))
    assert (levels(path)[..., :3] == SWATCHES).all()
    assert "read as sRGB" in caplog.text


# libheif encoded these files from one 150x90 picture with four coloured quarters. Tiles are 64 pixels wide.
HEIC = Path(__file__).parent / "heic"
CORNERS = np.array([[(200, 40, 30, 255), (40, 180, 60, 255)], [(30, 60, 200, 255), (230, 230, 230, 255)]])
CLEAR_CORNERS = np.dstack([CORNERS[..., :3], [[128, 255], [128, 0]]])
P3_CORNERS = np.array(
    [[255 * np.array(Color.parse(f"color(display-p3 {r} {g} {b})")) for r, g, b, _ in row] for row in CORNERS / 255]
)


@pytest.mark.parametrize(
    ("name", "shape", "corners"),
    [
        ("deep", (90, 150), CORNERS),
        ("second", (90, 150), np.rot90(CORNERS, 2)),  # the primary picture is the second, and each has a thumbnail
        ("mirrored", (150, 90), CORNERS.swapaxes(0, 1)),
        ("tiles-turned", (150, 90), np.rot90(CORNERS, -1)),
        ("alpha-turned", (150, 90), np.rot90(CLEAR_CORNERS, -1)),
        ("tiles-alpha-turned", (150, 90), np.rot90(CLEAR_CORNERS, -1)),
        ("tiles-profile", (90, 150), CORNERS[..., [2, 1, 0, 3]]),
        ("p3", (90, 150), P3_CORNERS),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_heic_is_read_whole_upright_and_in_srgb(name, shape, corners):
    pixels = levels(HEIC / f"{name}.heic")
    assert pixels.shape[:2] == shape
    assert np.abs(pixels[[8, -8]][:, [8, -8]] - corners).max() <= 4


def test_a_heic_with_odd_sides_keeps_its_last_row_and_column():
    pixels = levels(HEIC / "odd.heic")  # plain red
    assert pixels.shape == (91, 151, 4)
    assert np.abs(pixels - (*RED, 255)).max() <= 2


@pytest.mark.parametrize("kept", [0.02, 0.2, 0.7, 0.97])
def test_a_heic_cut_short_is_refused(tmp_path, kept):
    data = (HEIC / "tiles-turned.heic").read_bytes()
    (path := tmp_path / "cut.heic").write_bytes(data[: round(kept * len(data))])
    with pytest.raises(InputError, match=r"cut\.heic: .*cut short"):
        read_image(path)


def test_an_oversized_heic_is_refused_from_its_header(tmp_path):
    size = b"ispe" + struct.pack(">III", 0, 150, 90)
    data = (HEIC / "tiles-turned.heic").read_bytes().replace(size, b"ispe" + struct.pack(">III", 0, 60000, 60000))
    (path := tmp_path / "huge.heic").write_bytes(data)
    with pytest.raises(InputError, match="200 megapixels"):
        read_image(path)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "TIFF", "AVIF", "BMP", "HEIC"])
@settings(derandomize=True, deadline=None, max_examples=15, database=None)
@given(damage=st.dictionaries(st.integers(0, 600), st.integers(0, 255), min_size=1, max_size=3))
def test_a_damaged_raster_gives_a_picture_or_a_refusal(tmp_path_factory, kind, damage):
    file = io.BytesIO((HEIC / "alpha-turned.heic").read_bytes() if kind == "HEIC" else b"")
    if kind != "HEIC":
        Image.fromarray(SWATCHES).save(file, kind)
    data = bytearray(file.getvalue())
    for place, value in damage.items():
        data[place % len(data)] = value
    (path := tmp_path_factory.getbasetemp() / "damaged").write_bytes(data)
    with contextlib.suppress(InputError):
        assert read_image(path, 16).shape[2] == 4
