import gzip
import io
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
import resvg_py
from hypothesis import given, settings
from hypothesis import strategies as st
from lightrender import InputError, Renderer, build_scene
from lightrender.media.image import read_image
from lightrender.media.material import read_logo, read_picture
from pictures import as_chromium_shows, data_url, difference, png_with, swapped_profile
from PIL import Image, ImageOps

RED, BLUE = (255, 0, 0), (0, 0, 255)
DRAWN, NOTICED = (
    tomllib.loads((Path(__file__).parent / f"svg/{name}.toml").read_text("utf-8")) for name in ("drawn", "noticed")
)
HEAD = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 120 80"'


def levels(path, longest_side=None):
    return np.rint(255 * read_image(path, longest_side)).astype(int)


def svg(tmp_path, body, head='xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10"'):
    path = tmp_path / "mark.svg"
    path.write_text(f"<svg {head}>{body}</svg>", "utf-8")
    return path


def as_document(case):
    return case if re.match(r"<\?xml|<(s:)?svg xmlns", case) else f"<svg {HEAD}>{case}</svg>"


def saved(folder, case):
    (path := folder / "case.svg").write_text(as_document(case), "utf-8")
    return path


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page()


def assert_as_in_chromium(page, path):
    """The two renderers antialias differently, so a pixel may match any of its neighbours."""
    ours = read_image(path, 240)
    theirs = as_chromium_shows(page, data_url("svg+xml", path.read_bytes()), (240, 160))
    apart = difference(ours, theirs)
    assert theirs[..., 3].any()
    assert apart.mean() < 2
    shifted = [difference(ours, np.roll(theirs, (y, x), (0, 1))) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    assert (np.min(shifted, axis=0) > 40).mean() < 0.003


@pytest.mark.parametrize("name", DRAWN)
def test_a_supported_feature_matches_chromium_with_no_notice(page, tmp_path, caplog, name):
    assert_as_in_chromium(page, saved(tmp_path, DRAWN[name]))
    assert not caplog.text


@pytest.mark.parametrize("name", NOTICED)
def test_an_unsupported_feature_is_named_in_a_notice(tmp_path, caplog, name):
    read_image(saved(tmp_path, NOTICED[name]["svg"]), 16)
    assert NOTICED[name]["names"] in caplog.text


@pytest.mark.parametrize("name", ["smil", "css-animation"])
def test_the_notice_about_animation_does_not_advise_a_still_png(tmp_path, caplog, name):
    read_image(saved(tmp_path, NOTICED[name]["svg"]), 16)
    assert "export it as a video" in caplog.text
    assert "Export it as a PNG" not in caplog.text


def test_an_embedded_heic_is_drawn(tmp_path):
    heic = Path(__file__).parent / "heic/deep.heic"
    path = svg(tmp_path, f'<image width="20" height="12" href="{data_url("heic", heic.read_bytes())}"/>')
    np.testing.assert_allclose(levels(path, 100)[5, 5], levels(heic)[5, 5], atol=1)


@pytest.mark.parametrize(
    "name",
    ["figma-shadows", "figma-mask", "illustrator-editable", "photoshop", "sketch", "old-colours", "dilate"],
)
def test_rewriting_changes_no_pixel_of_a_file_that_resvg_supports(tmp_path, name):
    png = resvg_py.svg_to_bytes(as_document(DRAWN[name]), width=240, height=240, dpi=96, skip_system_fonts=True)
    assert (levels(saved(tmp_path, DRAWN[name]), 240) == np.asarray(Image.open(io.BytesIO(png)))).all()


def embeddable():
    picture = Image.fromarray(
        np.array([[(200, 60, 40), (40, 90, 200)]], np.uint8).repeat(80, axis=0).repeat(60, axis=1)
    )
    upside_down = Image.Exif()
    upside_down[ImageOps.ExifTags.Base.Orientation] = 3

    def encoded(kind, image=picture, **options):
        image.save(file := io.BytesIO(), kind, quality=100, **options)
        return data_url(kind.lower(), file.getvalue())

    return {
        "avif": encoded("AVIF", subsampling="4:4:4"),
        "bmp": encoded("BMP"),
        "webp": encoded("WEBP", lossless=True),
        "profile": encoded("PNG", icc_profile=swapped_profile()),
        "code-points": data_url("png", png_with(picture, {"cICP": bytes([12, 13, 0, 1])})),
        "turned": encoded("JPEG", exif=upside_down, subsampling=0),
        "photoshop": encoded("PNG").replace("image/png", "img/png"),
        "mislabelled": encoded("PNG").replace("image/png", "image/jpeg").rstrip("="),
    }


@pytest.mark.parametrize("name", embeddable())
def test_an_embedded_picture_matches_chromium(page, tmp_path, caplog, name):
    """The image is inside a pattern, which is how Figma exports an image fill."""
    body = f"""<rect width="120" height="80" fill="url(#p)"/><defs>
        <pattern id="p" patternContentUnits="objectBoundingBox" width="1" height="1">
        <use xlink:href="#i" transform="scale(0.00833333 0.0125)"/></pattern>
        <image id="i" width="120" height="80" xlink:href="{embeddable()[name]}"/></defs>"""
    assert_as_in_chromium(page, saved(tmp_path, body))
    assert not caplog.text


def test_each_job_that_asks_for_a_logo_gets_its_notice_once(tmp_path, caplog):
    """A batch draws many jobs from one file in one process."""
    path = saved(tmp_path, NOTICED["basic-shape"]["svg"])
    for _ in range(2):
        caplog.clear()
        read_logo(path).picture.pixels(16)
        assert caplog.text.count("clip-path: circle(40%)") == 1


def test_a_render_reports_each_notice_once(cli, tmp_path):
    path = saved(tmp_path, NOTICED["basic-shape"]["svg"])
    ran = cli("box-shadows", "--image", path, "--size", "32x18", "-o", "a.png")
    assert ran.err.count("clip-path: circle(40%)") == 1


def test_a_changed_file_is_drawn_again(tmp_path):
    for name, color in (("red", RED), ("blue", BLUE)):
        assert (levels(svg(tmp_path, f'<rect width="20" height="10" fill="{name}"/>'), 20) == (*color, 255)).all()


@pytest.mark.parametrize(
    ("declared", "encoding", "word"),
    [
        ("ISO-8859-1", "latin-1", "café"),
        ("windows-1251", "cp1251", "знак"),
        ("Shift_JIS", "shift_jis", "ロゴ"),
        ("UTF-16", "utf-16", "ロゴ"),
        ("UTF-16BE", "utf-16-be", "ロゴ"),
        ("utf-16", "utf-8", "ロゴ"),
        ("ISO-8859-1", "utf-8-sig", "ロゴ"),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_any_encoding_is_read_with_or_without_gzip(tmp_path, pack, declared, encoding, word):
    references = word.encode("ascii", "xmlcharrefreplace").decode()
    body = f'<style>.{word}{{fill:blue}}</style><rect class="{references}" width="120" height="80"/>'
    text = f'<?xml version="1.0" encoding="{declared}"?>{as_document(body)}'
    (path := tmp_path / "logo.svgz").write_bytes(pack(text.encode(encoding)))
    assert (levels(path, 12) == (*BLUE, 255)).all()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(b"<svg/>" * 99)[:-9], "is damaged or cut short"),
        (b'<?xml version="1.0" encoding="runes"?><svg/>', "is not a whole SVG file: Unknown encoding"),
        (b"<svg><title>caf\xe9</title></svg>", "is not a whole SVG file: .* column 15"),
    ],
    ids=range(3),
)
def test_bytes_that_cannot_be_read_are_refused(tmp_path, data, message):
    (path := tmp_path / "logo.svg").write_bytes(data)
    with pytest.raises(InputError, match=f"logo.svg: {message}"):
        read_image(path)


@pytest.mark.parametrize(
    "head",
    [
        'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10"',
        'viewBox="0 0 20 10"',
        'viewBox="0 0 20 10" width="200mm" height="100mm"',
        'viewBox="0 0 20 10" width="100%" height="100%"',
        'viewBox="0 0 20 10" width="2000000" height="1000000"',
    ],
)
def test_an_svg_is_drawn_sharp_at_the_size_asked_for(tmp_path, head):
    pixels = levels(svg(tmp_path, '<rect width="10" height="10" fill="red" opacity="0.5"/>', head), 400)
    assert pixels.shape == (200, 400, 4)
    assert (pixels[:, :199] == (*RED, 128)).all()
    assert not pixels[:, 201:, 3].any()


@pytest.mark.parametrize(
    "head",
    [
        'viewBox="0 0 2.4 1"',
        'viewBox="0 0 0.24 0.1"',
        'width="13.2" height="5.5"',
        'viewBox="0 0 24 10" width="2.4mm" height="1mm"',
    ],
)
def test_an_svg_with_a_fractional_size_is_neither_cropped_nor_padded(tmp_path, head):
    body = '<rect width="100%" height="100%" fill="red"/><rect x="90%" width="10%" height="100%" fill="blue"/>'
    pixels = levels(svg(tmp_path, body, head), 240)
    assert pixels.shape == (100, 240, 4)
    assert (pixels[:, :215] == (*RED, 255)).all()
    assert (pixels[:, 217:] == (*BLUE, 255)).all()


def test_an_svg_with_a_byte_order_mark_doctype_and_entities_is_drawn(tmp_path):
    (path := tmp_path / "LOGO.SVG").write_text(
        '\ufeff<?xml version="1.0" encoding="utf-8"?>\r\n<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]>\r\n'
        '<svg xmlns="&ns;" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 2 1"><style>rect.a{fill:#00f}</style>'
        '<a xlink:href="index.html"><rect id="r" class="a" width="1" height="1"/></a><use xlink:href="#r" x="1"/></svg>',
        encoding="utf-8",
    )
    assert (levels(path, 20) == (*BLUE, 255)).all()


def test_svg_text_is_drawn_whatever_its_font_with_a_notice(tmp_path, caplog):
    path = svg(tmp_path, '<text y="8" font-size="9" font-family="No Such Face">Hi</text>')
    assert read_image(path, 100)[..., 3].mean() == pytest.approx(read_image(path, 200)[..., 3].mean(), abs=0.01)
    assert read_image(path, 100)[..., 3].mean() > 0.05
    assert "outlines" in caplog.text


@pytest.mark.parametrize(
    "body",
    [
        '<image href="red.png" width="20" height="10"/>',
        '<image xmlns:l="http://www.w3.org/1999/xlink" l:href="{red}" width="20" height="10"/>',
        '<filter id="f"><feImage href="{red}"/></filter><rect width="20" height="10" filter="url(#f)"/>',
        '<use href="other.svg#mark"/>',
    ],
)
def test_an_svg_that_links_to_another_file_is_refused(tmp_path, body):
    Image.new("RGB", (2, 1), RED).save(red := tmp_path / "red.png")
    with pytest.raises(InputError, match=r"mark\.svg: links to .* embedded"):
        read_image(svg(tmp_path, body.format(red=red)))


def test_an_svg_draws_embedded_pictures_but_not_what_they_link_to(tmp_path):
    Image.new("RGB", (2, 1), RED).save(red := tmp_path / "red.png")
    image = '<image href="{}" width="20" height="10"/>'.format
    assert (levels(svg(tmp_path, image(data_url("png", red.read_bytes()))), 20) == (*RED, 255)).all()
    linking = svg(tmp_path, image(red)).read_bytes()
    assert not read_image(svg(tmp_path, image(data_url("svg+xml", linking))), 20).any()


def test_an_svg_cannot_include_a_file_as_an_entity(tmp_path):
    (part := tmp_path / "part.xml").write_text('<rect width="1" height="1"/>')
    (path := tmp_path / "mark.svg").write_text(f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{part}">]><svg>&e;</svg>')
    with pytest.raises(InputError, match="entity"):
        read_image(path)


ODD_TEXT = st.sampled_from(
    [
        "",
        "-1",
        "0",
        "1e999",
        "nan",
        "%",
        "(",
        ")",
        "{",
        "}",
        ";",
        ",",
        "\\",
        "'",
        "#",
        "var(--a)",
        "url()",
        "calc(1/0)",
        "none",
        "inherit",
        "/*",
        "@",
    ]
)


@st.composite
def damaged_svgs(draw):
    """Damages only attribute values and style sheets, so that most results are still well-formed XML."""
    text = as_document(draw(st.sampled_from([*DRAWN.values(), *(case["svg"] for case in NOTICED.values())])))
    for _ in range(draw(st.integers(1, 3))):
        values = [match.span(1) for match in re.finditer(r'="([^"]*)', text)][2:] or [(0, 0)]
        sheets = [match.span(1) for match in re.finditer(r"<style>([^<]*)", text)]
        first, last = draw(st.sampled_from(values + 8 * sheets))
        start = draw(st.integers(first, last))
        end = draw(st.integers(start, min(last, start + 12)))
        text = text[:start] + draw(ODD_TEXT) + text[end:]
    return text


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(damaged_svgs())
def test_a_damaged_svg_gives_a_picture_or_a_refusal_but_never_crashes(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "damaged.svg").write_text(text, "utf-8")
    try:
        assert np.isfinite(read_image(path, 16)).all()
    except InputError as error:
        assert "crashed" not in str(error)  # noqa: PT017


@pytest.mark.parametrize("name", ["inkscape", "figma-mask", "no-view-box", "background"])
def test_a_region_matches_the_same_part_of_the_whole_drawing(tmp_path, name):
    disc = '<circle cx="50%" cy="30" r="25" fill="blue" opacity="0.5"/>'
    head = 'xmlns="http://www.w3.org/2000/svg" width="120" height="80"'
    cases = DRAWN | {
        "no-view-box": f"<svg {head}>{disc}</svg>",
        "background": f'<svg {head} viewBox="10 0 120 80" style="background:red">{disc}</svg>',
    }
    picture = read_picture(saved(tmp_path, cases[name]))
    assert picture.can_draw_regions
    region = np.asarray(picture.region((600, 400), (130, 70, 430, 270))) / 255
    assert difference(region, read_image(picture.path, 600)[70:270, 130:430]).mean() < 0.1


@pytest.mark.parametrize("body", ["", '<filter id="f"><feOffset/></filter><g filter="url(#f)"/>'])
def test_a_greatly_enlarged_svg_stays_sharp_and_in_place(tmp_path, body):
    """The corner of the square is 0.1 units from the centre, which is 16 pixels at this scale."""
    path = svg(tmp_path, f'<rect x="10.1" y="5.1" width="5" height="4" fill="white"/>{body}')
    layer = {"effect": "picture", "params": {"image": path}, "scale": 25}
    with Renderer(build_scene("fill", color="black", size="128x64", layer=[layer])) as renderer:
        pixels = renderer.frame(0)[..., 0]
    expected = np.zeros((64, 128))
    expected[48:, 80:] = 255
    assert np.abs(pixels - expected).max() <= 8
