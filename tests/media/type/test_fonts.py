"""Font selection: file formats, installed families, lists, weights, and fallback."""

from types import SimpleNamespace

import numpy as np
import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import TTCollection, TTFont
from lightrender import InputError
from lightrender.media.text import PixelGrid, TextBlock, font_file, users_font_files
from lightrender.media.type import installed
from lightrender.scene.type import TypeStyle
from media.type import specimens as fonts
from media.type.specimens import FAMILY, box_font


def same(first, second):
    return first.size == second.size and np.array_equal(first.mask(40), second.mask(40))


def names(text):
    return [path.name for path in text.files]


def ink(text):
    return text.mask(100).sum() / 255


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_a_web_font_draws_like_the_font_inside_it(tmp_path, flavor):
    font = TTFont(font_file("pixel"))
    font.flavor = flavor
    font.save(path := tmp_path / f"packed.{flavor}")
    assert same(TextBlock("Wave office", path), TextBlock("Wave office", "pixel"))


def test_a_woff2_from_another_tool_opens():
    assert TextBlock("H", fonts.BARS_WOFF2).size == pytest.approx((0.5, 0.7), abs=0.003)


def test_postscript_outlines_are_drawn(tmp_path):
    text = TextBlock("aa", box_font(tmp_path / "boxes.otf", "a", cff=True))
    assert text.size == pytest.approx((1.8, 0.8), abs=0.002)


def test_a_collection_gives_its_first_face_or_the_one_of_that_weight(tmp_path):
    collection = TTCollection()
    collection.fonts = [TTFont(font_file(name)) for name in ("sans", "sans-bold")]
    collection.save(path := tmp_path / "both.ttc")
    assert same(TextBlock("Ag", path), TextBlock("Ag", "sans"))
    assert same(TextBlock("Ag", TypeStyle((path,), weight=700)), TextBlock("Ag", "sans-bold"))


def test_a_variable_font_is_regular_unless_a_weight_is_given():
    # The two stems of its H grow evenly from 16 thousandths of an em at weight 100 to 180 at 900.
    for weight, stem in ((100, 16), (None, 77.5), (400, 77.5), (900, 180)):
        row = TextBlock("H", TypeStyle((fonts.BARS_VARIABLE,), weight)).mask(1000)[100]
        assert row.sum() / 255 / 2 == pytest.approx(stem, abs=1)


def test_the_bundled_sans_has_every_weight_and_a_true_italic():
    inks = [ink(TextBlock("Hamburg", TypeStyle(("sans",), weight))) for weight in (100, 300, 500, 700, 900)]
    assert inks == sorted(set(inks))
    assert inks[3] == pytest.approx(ink(TextBlock("Hamburg", "sans-bold")), rel=0.02)
    italic = TextBlock("Hamburg", TypeStyle(("sans-bold",), italic=True))
    assert names(italic) == ["Geist-Italic-Variable.ttf"]
    assert ink(italic) == pytest.approx(inks[3], rel=0.05)


def test_an_unavailable_weight_gets_a_notice():
    bold, thin = (TextBlock("a", TypeStyle(("pixel",), weight)) for weight in (700, 100))
    assert ink(bold) > ink(thin)
    assert (bold.notices, thin.notices) == ([], ["the font 'pixel' has no weight 100: using 400"])


@pytest.mark.parametrize(
    ("name", "style", "file"),
    [
        ("Noto Serif", {}, fonts.LATIN),
        ("noto  SERIF", {"weight": 500}, fonts.LATIN),
        ("Noto Serif", {"weight": 520}, fonts.LATIN_BOLD),  # above 500, CSS looks for a heavier face first
        ("Noto Serif", {"italic": True}, fonts.LATIN_ITALIC),
        ("Noto Serif Bold", {}, fonts.LATIN_BOLD),
    ],
)
def test_an_installed_family_picks_the_same_face_as_css(install, name, style, file):
    install(fonts.LATIN, fonts.LATIN_BOLD, fonts.LATIN_ITALIC, fonts.THAI)
    text = TextBlock("Ag", TypeStyle((name,), **style))
    assert names(text) == [file.name]
    assert same(text, TextBlock("Ag", file))
    assert not text.notices


@pytest.mark.parametrize(
    ("name", "message"),
    [("Noto Serf", "Did you mean 'Noto Serif'"), ("sans-blod", "'sans-bold'"), ("Q", "pixel, sans")],
)
def test_an_unknown_family_is_refused(install, name, message):
    install(fonts.LATIN)
    with pytest.raises(InputError, match=f"neither a file nor an installed family.*{message}"):
        TextBlock("a", name)


def test_a_list_is_tried_in_order_for_each_grapheme(tmp_path):
    boxes = box_font(tmp_path / "boxes.ttf", "ax")
    pieces = TextBlock("abx\u0301", TypeStyle((boxes, "sans"))).pieces("letters")
    grid = PixelGrid(100, 100)
    square, letter, accented = (piece.draw(grid, grid.pixel_box(piece.box)).coverage for piece in pieces)
    assert square.mean() > 240
    assert letter.mean() < 160
    assert accented.mean() < 160  # the first font has the x, but not its accent


def test_a_missing_character_falls_back_to_an_installed_font_with_a_notice(install):
    install(fonts.ARABIC_KUFI, fonts.MATH, fonts.ARABIC, fonts.ARABIC_BOLD, fonts.THAI)
    text = TextBlock("Hi مرحبا، you", "sans")
    assert names(text) == ["Geist-Medium.ttf", fonts.ARABIC.name]
    assert same(text, TextBlock("Hi مرحبا، you", TypeStyle(("sans", fonts.ARABIC))))
    [message] = text.notices
    assert "'sans' has no 'م'" in message
    assert "'Noto Sans Arabic'" in message
    assert names(TextBlock("مرحبا", "sans-bold"))[1] == fonts.ARABIC_BOLD.name


def test_only_the_users_fonts_count_as_input_files(install):
    folder = install(fonts.THAI, fonts.LATIN, fonts.HEBREW)
    style = TypeStyle(("sans", "Noto Serif"))
    assert users_font_files("a ไทย", style) == [folder / fonts.LATIN.name, folder / fonts.THAI.name]


def test_a_character_in_no_font_is_refused(install):
    install(fonts.THAI)
    with pytest.raises(InputError, match=r"the font 'sans' has no '世' \(U\+4E16\)\. No installed font"):
        TextBlock("a世ไทย", "sans")


def test_private_use_characters_do_not_fall_back(install, tmp_path):
    install(icons := box_font(tmp_path / "icons.ttf", "\ue9ab"))
    assert TextBlock("\ue9ab", icons).size == pytest.approx((0.8, 0.8), abs=0.002)
    with pytest.raises(InputError, match=r"U\+E9AB"):
        TextBlock("\ue9ab", "sans")


def test_damaged_files_among_the_installed_fonts_are_skipped(install):
    folder = install(fonts.THAI)
    (folder / "empty.ttf").touch()
    (folder / "noise.otf").write_bytes(b"OTTO" + bytes(range(256)))
    (folder / "gone.ttf").symlink_to(folder / "nowhere")
    assert names(TextBlock("ไทย", "sans"))[1] == fonts.THAI.name


def test_a_symbol_is_plain_without_a_selector_or_without_a_colour_font(install):
    folder = install(fonts.EMOJI)
    assert not TextBlock("©", "sans").has_color
    assert TextBlock("©\N{VARIATION SELECTOR-16}", "sans").has_color
    (folder / fonts.EMOJI.name).unlink()
    assert same(TextBlock("©\N{VARIATION SELECTOR-16}", "sans"), TextBlock("©", "sans"))


@pytest.mark.parametrize(
    "listed", [("DejaVu Sans",), ("DejaVu Sans", fonts.EMOJI), (fonts.EMOJI,), (fonts.EMOJI, "DejaVu Sans")]
)
@pytest.mark.parametrize("symbol", "\N{HEAVY BLACK HEART}\N{AIRPLANE}\N{HIGH VOLTAGE SIGN}")
def test_a_variation_selector_picks_the_colour_or_the_plain_font(install, listed, symbol):
    install(fonts.DEJAVU, fonts.EMOJI)  # both have the symbols, and DejaVu also maps the selectors themselves
    assert TextBlock(symbol + "\N{VARIATION SELECTOR-16}", TypeStyle(listed)).has_color
    assert same(TextBlock(symbol + "\N{VARIATION SELECTOR-15}", TypeStyle(listed)), TextBlock(symbol, fonts.DEJAVU))


def test_a_colour_font_without_a_colour_glyph_for_the_emoji_is_not_chosen_for_it(install, tmp_path):
    install(fonts.EMOJI)
    font = TTFont(box_font(tmp_path / "mixed.ttf", "a", colr=0))
    for table in font["cmap"].tables:
        table.cmap[ord("\N{HEAVY BLACK HEART}")] = "half"  # a plain glyph
    font.save(tmp_path / "mixed.ttf")
    assert TextBlock("\N{HEAVY BLACK HEART}\N{VARIATION SELECTOR-16}", tmp_path / "mixed.ttf").has_color


@pytest.mark.parametrize("assets", ["AssetsV2", "AssetsV2/PreinstalledAssetsV2/InstallWithOs"])
def test_macos_fonts_are_found_among_its_assets(tmp_path, monkeypatch, assets, forgotten_texts):
    folder = tmp_path / assets / "com_apple_MobileAsset_Font7/3419f2a4.asset/AssetData"
    folder.mkdir(parents=True)
    file = box_font(folder / "PingFang.ttf", fonts.UNASSIGNED, family="PingFang SC")
    monkeypatch.setattr(installed, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(installed, "MACOS_SYSTEM_LIBRARY", tmp_path)
    assert TextBlock(fonts.UNASSIGNED, "PingFang SC").files == [file]
    assert TextBlock(fonts.UNASSIGNED, "sans").files[1:] == [file]


def test_an_installed_font_without_drawable_glyphs_is_skipped(install):
    folder = install()
    font = TTFont(box_font(folder / "a.ttf", fonts.UNASSIGNED, family="A"), recalcBBoxes=False)
    del font["glyf"], font["loca"]
    font.save(folder / "a.ttf")
    box_font(folder / "b.ttf", fonts.UNASSIGNED, family="B")
    assert names(TextBlock(fonts.UNASSIGNED, "sans"))[1:] == ["b.ttf"]


def test_kana_select_the_japanese_forms_of_han_characters(tmp_path):
    font = TTFont(box_font(tmp_path / "han.ttf", "の"))
    for table in font["cmap"].tables:
        table.cmap[ord("直")] = "half"
    features = "languagesystem DFLT dflt; feature locl { script hani; language JAN; sub half by square; } locl;"
    addOpenTypeFeaturesFromString(font, features)
    font.save(path := tmp_path / "han.ttf")
    widths = [np.ptp(TextBlock(words, path).pieces("letters")[0].box[::2]) for words in ("直", "直の")]
    assert widths == pytest.approx([0.4, 0.8], abs=0.01)


def test_emoji_prefer_an_installed_font_with_colour(install, tmp_path):
    install(box_font(tmp_path / "plain.ttf", FAMILY, family="A Emoji Sans"), fonts.EMOJI)
    text = TextBlock(FAMILY, "sans")
    assert text.has_color
    assert text.size[0] < 1.3  # one picture, not three


@pytest.mark.parametrize("kept", [0, 3, 11, 100, 1000, 0.5, 0.99])
@pytest.mark.parametrize("source", [font_file("sans"), fonts.BARS_WOFF2], ids=["ttf", "woff2"])
def test_a_truncated_font_is_refused(tmp_path, source, kept):
    data = source.read_bytes()
    length = int(kept * len(data)) if kept < 1 else min(kept, len(data) - 20)
    (path := tmp_path / f"cut{source.suffix}").write_bytes(data[:length])
    with pytest.raises(InputError, match=f"{path.name}: cannot be read as a font"):
        TextBlock("H", path)


@pytest.mark.parametrize("weight", [None, 700])
@pytest.mark.parametrize("table", ["head", "maxp", "cmap", "hhea", "glyf", "loca"])
def test_a_font_with_a_damaged_table_is_refused(tmp_path, table, weight):
    data = bytearray(font_file("sans").read_bytes())
    entry = TTFont(font_file("sans")).reader.tables[table]
    data[entry.offset : entry.offset + entry.length] = b"\xf7" * entry.length
    (path := tmp_path / "damaged.ttf").write_bytes(data)
    with pytest.raises(InputError, match=r"damaged\.ttf"):
        TextBlock("Hello", TypeStyle((path,), weight))


def test_a_changed_file_is_read_again(tmp_path):
    path = tmp_path / "brand.ttf"
    for name in ("pixel", "sans"):
        path.write_bytes(font_file(name).read_bytes())
        assert same(TextBlock("a", path), TextBlock("a", name))
