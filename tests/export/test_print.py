"""TIFF, PDF and a printer's CMYK."""

import io
from pathlib import Path

import numpy as np
import pikepdf
import pytest
import tifffile
from batch_support import drawn, preset, write
from lightrender import build_scene, render
from PIL import Image, ImageCms
from press import write_press
from support import decode, files_under, frame, most_difference

SMALL = {"size": "42x59.4mm", "dpi": 40, "bleed": "3mm"}
POINTS_A_MILLIMETRE = 72 / 25.4


def picture_in(pdf):
    return pdf.pages[0].Resources.XObject.Picture


def samples_of(image):
    return np.frombuffer(image.read_bytes(), np.uint8).reshape(image.Height, image.Width, -1)


def name_of(profile):
    return ImageCms.ImageCmsProfile(io.BytesIO(profile)).profile.profile_description


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("transparent", [False, True])
def test_a_tiff_is_lossless_and_tagged(tmp_path, bits, transparent):
    scene = build_scene("fade-motion", bits=bits, transparent=transparent, **SMALL)
    render(scene, [tmp_path / "a.tif", tmp_path / "a.png"])
    with Image.open(tmp_path / "a.tif") as tiff:
        assert (tiff.size, tiff.mode, tiff.info["dpi"]) == ((76, 104), "RGBA" if transparent else "RGB", (40, 40))
        assert "sRGB" in name_of(tiff.info["icc_profile"])
        assert most_difference(tiff, Image.open(tmp_path / "a.png")) == 0
    assert (len(np.unique(tifffile.imread(tmp_path / "a.tif"))) > 256) == (bits == 16)


@pytest.mark.parametrize("transparent", [False, True])
def test_a_pdf_has_the_exact_boxes_and_unchanged_pixels(tmp_path, transparent):
    scene = build_scene("relay", transparent=transparent, **SMALL)
    render(scene, [tmp_path / "a.pdf", tmp_path / "b.pdf"])
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()
    with pikepdf.open(tmp_path / "a.pdf") as pdf:
        (page,), image = pdf.pages, picture_in(pdf)
        for box, edges in {
            "/MediaBox": (0, 0, 48, 65.4),
            "/BleedBox": (0, 0, 48, 65.4),
            "/TrimBox": (3, 3, 45, 62.4),
        }.items():
            assert [float(edge) / POINTS_A_MILLIMETRE for edge in page[box]] == pytest.approx(edges, abs=1e-4)
        ((matrix, _),) = pikepdf.parse_content_stream(page, "cm")
        width, _, _, height, left, bottom = (float(number) / POINTS_A_MILLIMETRE for number in matrix)
        # The trimmed 66 x 94 pixels have 5 pixels of bleed on each side.
        trim = [left + width * 5 / 76, bottom + height * 5 / 104, left + width * 71 / 76, bottom + height * 99 / 104]
        assert trim == pytest.approx([3, 3, 45, 62.4], abs=1e-4)
        assert max(left, bottom) <= 0

        planes = [image, image.SMask] if transparent else [image]
        assert most_difference(np.dstack([samples_of(one) for one in planes]), frame(scene)) == 0
        assert "sRGB" in name_of(image.ColorSpace[1].read_bytes())
        assert "sRGB" in name_of(pdf.Root.OutputIntents[0].DestOutputProfile.read_bytes())
        assert "/CreationDate" not in pdf.docinfo


def test_a_pdf_of_pixels_is_at_300_dpi_and_a_contact_sheet_has_its_own_size(cli):
    assert cli("fill", "--size", "600x300", "-o", "a.pdf").status == 0
    ran = cli("fill", "--size", "2x1in", "--dpi", 72, "--bleed", 3, "--sheet", 2, "-o", "b.pdf")
    assert "bleed applies to none of these outputs" in ran.err
    with pikepdf.open("a.pdf") as plain, pikepdf.open("b.pdf") as sheet:
        assert list(plain.pages[0].TrimBox) == [0, 0, 144, 72]
        assert list(sheet.pages[0].TrimBox) == [0, 0, picture_in(sheet).Width, picture_in(sheet).Height]


@pytest.mark.parametrize(
    ("color", "inks"),
    [
        ("white", (0, 0, 0, 0)),
        ("black", (0, 0, 0, 1)),
        # L* 11 is darker than this press can print. Once black is compensated it is L* 24.5, and so not yet solid.
        ("#1e1e1e", (0, 0, 0, 0.94)),
        ("#ff8080", (0, 0.37, 0.17, 0.37)),
    ],
)
def test_colours_become_the_printers_inks_in_every_format(cli, color, inks):
    profile = write_press().read_bytes()
    outputs = ["-oa.tiff", "-oa.pdf", "-oa.jpg", "-oa.png"]
    ran = cli("fill", "--color", color, "--size", "8x300", "--profile", "press.icc", *outputs)
    assert "a.png: cannot hold CMYK, and stays sRGB" in ran.err
    for name in ("a.tiff", "a.jpg"):
        with Image.open(name) as image:
            assert (image.mode, image.info["icc_profile"]) == ("CMYK", profile)
            assert most_difference(image, np.multiply(inks, 255)) <= 4
    with pikepdf.open("a.pdf") as pdf:
        (intent,) = pdf.Root.OutputIntents
        assert (intent.S, intent.Info, intent.DestOutputProfile.N) == ("/GTS_PDFX", "Test press", 4)
        assert (picture_in(pdf).ColorSpace, intent.DestOutputProfile.read_bytes()) == ("/DeviceCMYK", profile)
        assert most_difference(samples_of(picture_in(pdf)), Image.open("a.tiff")) == 0


def test_cmyk_keeps_its_alpha_and_has_8_bits(cli):
    write_press()
    ran = cli("text", "--size", "64x32", "--transparent", "--bits", 16, "--profile", "press.icc", "-o", "a.tiff")
    assert "a TIFF in CMYK has 8 bits" in ran.err
    alpha = frame(build_scene("text", size="64x32", transparent=True))[..., 3]
    assert most_difference(tifffile.imread("a.tiff")[..., 4], alpha) == 0


def test_only_stills_have_a_bleed_and_cmyk(cli):
    write_press()
    flags = ["--size", "16x16", "--seconds", 0.1, "--bleed", "0.01in"]
    assert cli("fill", *flags, "--profile", "press.icc", "-oa.mp4", "-o%d.jpg", "-oa.jpg").status == 0
    assert decode("a.mp4").frames.shape[1:3] == (16, 16)
    with Image.open("0.jpg") as one_of_many, Image.open("a.jpg") as still:
        assert (one_of_many.size, one_of_many.mode) == ((16, 16), "RGB")
        assert (still.size, still.mode, still.info["dpi"]) == ((22, 22), "CMYK", (300, 300))
    assert "bleed applies to none of these outputs" in cli("fill", *flags, "-ob.mp4").err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--profile text.icc -o a.pdf", "text.icc: is not an ICC profile"),
        ("--profile zip.icc -o a.pdf", "zip.icc: is a ZIP archive"),
        ("--profile half.icc -o a.pdf", "half.icc: is cut short"),
        ("--profile display.icc -o a.tiff", "display.icc: is a display's profile, not a printer's"),
        ("--profile photo.icc -o a.jpg", "photo.icc: is for 'RGB', not CMYK"),
        ("--profile one-way.icc -o a.pdf", "has no table from colours to inks"),
        ("--profile press.icc -o a.png -o a.mp4", "a.png, a.mp4 cannot hold CMYK"),
        ("--profile press.icc -o %d.jpg", "%d.jpg cannot hold CMYK"),
        ("--profile press.pdf -o press.pdf", "is an input of this scene"),
        ("--size 6x1m --dpi 10 -o a.pdf", "limited to 5080 mm a side, and this one has 6000"),
        ("--size 32768x2 --bleed 1mm -o a.tiff", "with its bleed the picture is 32792x26"),
    ],
)
def test_invalid_print_settings_are_refused(cli, flags, message):
    write("text.icc", "no profile")
    write("zip.icc", "PK\3\4")
    Path("half.icc").write_bytes(write_press().read_bytes()[:9000])
    write_press("press.pdf")
    write_press("display.icc", kind=b"mntr")
    write_press("photo.icc", space=b"RGB ")
    write_press("one-way.icc", without=(b"B2A0", b"B2A1"))
    before = files_under(".")
    ran = cli("fill", *flags.split())
    assert (ran.status, message in ran.err) == (2, True), ran.err
    assert files_under(".") == before


def test_a_batch_redraws_when_the_profile_or_paper_changes_and_has_a_poster(cli):
    write_press("in/press.icc")
    settings = SMALL | {"profile": "press.icc", "outputs": ["a.pdf", "a.tiff"]}
    command = ["batch", preset("in/a.toml", **settings), "--out", "out", "--json"]
    assert drawn(cli(*command)) == ["a"]
    assert drawn(cli(*command)) == []
    write_press("in/press.icc", darkest=10)
    assert drawn(cli(*command)) == ["a"]
    preset("in/a.toml", **settings | {"size": "42.1x59.4mm"})  # the same pixels, on another page
    assert drawn(cli(*command)) == ["a"]
    page = Path("out/index.html").read_text(encoding="utf-8")
    for text in ('<img src="batch-files/posters/a.png"', 'href="a.pdf"', "59.4 mm", "3 mm bleed", "CMYK"):
        assert text in page
