"""The typography parameters, tested from flags and presets through to pixels."""

from pathlib import Path

import pytest
from batch_support import drawn, preset
from lightrender import InputError, load_scene
from lightrender.media.material import read_word
from lightrender.scene.type import TypeStyle
from media.type.specimens import UNASSIGNED, box_font
from PIL import Image
from support import frame, most_difference

TEXT_KEYS = {"fade-motion": "word", "raking-light": "word", "relay": "label", "box-shadows": "word"}


def font_of(font):
    return load_scene(preset("scenes/a.toml", params={"font": font})).params.font


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scenes").mkdir()
    return tmp_path / "scenes"


def test_a_font_is_a_name_a_file_or_a_list_of_them(folder):
    brand, with_comma = box_font(folder / "brand.ttf"), box_font(folder / "Brand[wdth,wght].ttf")
    assert font_of("sans") == "sans"
    assert font_of("brand.ttf") == brand
    assert font_of(with_comma.name) == with_comma
    assert font_of("Gill Sans 2.0") == "Gill Sans 2.0"
    assert font_of(["brand.ttf", "Noto Serif"]) == (brand, "Noto Serif")
    assert font_of('brand.ttf, "Noto Serif",sans') == (brand, "Noto Serif", "sans")


@pytest.mark.parametrize(
    ("font", "message"),
    [
        ("gone.woff2", "no such file"),
        (["sans", "fonts/gone"], "no such file"),
        ("sans,", "has an empty name"),
        ("", "has an empty name"),
        ([], "from 1 to 16"),
        (["sans"] * 17, "from 1 to 16"),
        (True, "must be a name, a file or a list of them"),
        ([["sans"]], "must be a name, a file or a list of them"),
    ],
)
def test_an_invalid_font_is_refused(folder, font, message):
    with pytest.raises(InputError, match=f"params.font: .*{message}"):
        font_of(font)


@pytest.mark.parametrize("effect", TEXT_KEYS)
def test_every_effect_wraps_its_text_in_its_style(folder, effect):
    style = {"weight": 300, "italic": True, "tracking": 0.1, "line_height": 1.5, "align": "left"}

    def picture(words, **more):
        params = {TEXT_KEYS[effect]: words, "font": "sans", **style, **more}
        scene = load_scene(preset("a.toml", effect=effect, size="48x48", params=params))
        assert scene.params.type_style == TypeStyle(("sans",), **(style | more))
        return frame(scene, 1)

    wrapped = picture("Announcing lightrender", wrap=True)
    assert most_difference(wrapped, picture("Announcing\nlightrender")) == 0
    assert most_difference(wrapped, picture("Announcing\nlightrender", align="right")) > 0


def test_notices_reach_the_user_once(cli):
    ran = cli("fade-motion", "--word", r"Introducing the fastest way\nto ship ไทย", "--size", "36x64", "-o", "a.png")
    assert ran.status == 0
    assert [ran.err.count(message) for message in ("the installed font", "as it is typed")] == [1, 1]
    assert Image.open("a.png").size == (36, 64)


def test_a_cached_text_repeats_its_notices_and_reloads_a_changed_fallback_font(install, caplog):
    fallback = box_font(install() / "rare.ttf", UNASSIGNED)
    first = read_word(UNASSIGNED, TypeStyle())
    assert read_word(UNASSIGNED, TypeStyle()) is first
    assert caplog.text.count("rare.ttf") == 2
    box_font(fallback, UNASSIGNED, colr=0)
    assert (first.has_color, read_word(UNASSIGNED, TypeStyle()).has_color) == (False, True)


def test_a_batch_redraws_when_an_installed_font_that_it_uses_changes(cli, monkeypatch):
    (fonts := Path("share/fonts").absolute()).mkdir(parents=True)
    monkeypatch.setenv("XDG_DATA_HOME", str(fonts.parent))
    box_font(fonts / "named.ttf", "a", family="Brand")
    box_font(fonts / "fallback.ttf", UNASSIGNED, family="Rare")
    preset("scenes/named.toml", outputs=["named.png"], params={"word": "a", "font": "Brand"})
    preset("scenes/fallback.toml", outputs=["fallback.png"], params={"word": UNASSIGNED})
    preset("scenes/plain.toml", outputs=["plain.png"])

    def batch():
        return drawn(cli("batch", "scenes", "--out", "out", "--json"))

    assert batch() == ["fallback", "named", "plain"]
    box_font(fonts / "unused.ttf", "z", family="Unused")
    assert batch() == []
    box_font(fonts / "named.ttf", "ab", family="Brand")
    box_font(fonts / "fallback.ttf", UNASSIGNED + "b", family="Rare")
    assert batch() == ["fallback", "named"]
