"""The panel, the stage's handles, dropped files, exporting and the presets' page, with real mouse and keyboard input."""

import io
import re
import tomllib

import numpy as np
import pytest
from lab_support import centre_of, expect, exported
from lightrender.effects import effect_names, params_class
from lightrender.lab.brand import brand_changes
from lightrender.lab.controls import effect_controls
from lightrender.lab.folder import Folder
from lightrender.lab.library import listing, open_listed
from lightrender.lab.session import Session
from lightrender.media.ffmpeg import run_ffmpeg
from PIL import Image
from support import ROOT, decode

SMALL = 'size = "96x54"\nseconds = 2\n'
FADE = SMALL + 'effect = "fade-motion"\n'
RELAY = SMALL + 'effect = "relay"\n'
FILL = SMALL + 'effect = "fill"\n'
SHOTS = 'size = "96x54"\n' + "".join(
    f'[[shot]]\nseconds = 1\neffect = "fill"\nparams = {{ color = "{color}" }}\n' for color in ("red", "blue")
)
SQUARE_LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M1 1h7v7H1z" fill="lime"/></svg>'


def type_into(page, locator, text, then="Enter"):
    locator.click()
    page.keyboard.press("Control+a")
    page.keyboard.type(text)
    if then:
        page.keyboard.press(then)


def enter(page, name, text, then="Enter"):
    type_into(page, page.field(name), text, then)


def slide(page, name, share):
    slider = page.control(name).get_by_role("slider")
    slider.scroll_into_view_if_needed()
    page.mouse.click(*page.point(share, 0.5, slider))


def choose_file(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.button(button).click()
    chooser.value.set_files(path)


def export_as(page, name):
    page.button("Export").click()
    page.keyboard.type(name)
    page.keyboard.press("Enter")


# Labels and sections


def test_the_sections_and_conditions_of_every_effect_name_its_own_parameters():
    for effect in effect_names():
        kind = params_class(effect)
        assert {*" ".join(kind.subjects.values()).split(), *filter(None, [kind.brand_color])} <= {*kind.model_fields}
        for control in effect_controls(kind):
            assert "_" not in control["label"]
            for names, _ in control["needs"]:
                assert {*names} & {*kind.model_fields, "transparent"}, (effect, control["name"])


def test_controls_have_plain_labels_help_on_hover_or_focus_and_show_only_where_they_apply(page):
    page.open("labels.toml", RELAY)
    page.control("ground").get_by_text("Background", exact=True).hover()
    expect(page.locator(".help")).to_contain_text("it adapts as “Card colour” does")
    page.field("glow").focus()
    expect(page.locator(".help")).to_contain_text("soft light around the line")
    expect(page.locator('[data-title="Text"] > .control:visible label')).to_have_text(
        ["Words", "Font", "Weight", "Size"]
    )

    expect(page.control("mute")).to_be_hidden()
    Image.new("RGB", (8, 8), "lime").save(page.folder / "still.png")
    enter(page, "image", "still.png")
    expect(page.control("fit")).to_be_visible()
    expect(page.control("mute")).to_be_hidden()
    enter(page, "image", "swirl.mp4", then=None)
    (page.folder / "swirl.mp4").write_bytes((ROOT / "tests/swirl.mp4").read_bytes())
    page.keyboard.press("Enter")
    page.control("mute").get_by_role("switch").check()
    page.button("Reset Image").click()
    expect(page.control("fit")).to_be_hidden()
    expect(page.control("mute")).to_be_visible()  # the preset still has it, so it must stay removable
    assert page.serious_findings() == []


# Typing


@pytest.mark.parametrize(("name", "typed", "stepped"), [("angle", "50", 53), ("angle", "45deg", 48)])
def test_arrow_keys_step_the_number_that_was_just_typed(page, name, typed, stepped):
    page.open("arrows.toml", FADE)
    enter(page, name, typed, then=None)
    for _ in range(3):
        page.keyboard.press("ArrowUp")
    expect(page.field(name)).to_have_value(str(stepped))
    page.keyboard.press("Tab")
    assert page.table["params"][name] == stepped


@pytest.mark.parametrize("key", ["Escape", "Control+z"])
def test_junk_is_discarded_without_undoing_the_edit_before_it(page, key):
    page.open("junk.toml", RELAY)
    enter(page, "glow", "2")
    for then in (None, "Enter", "Tab"):
        enter(page, "glow", "junk", then)
        if then:
            expect(page.control("glow").locator(".error")).to_contain_text("must be a number")
        expect(page.field("glow")).to_have_value("junk")
        page.keyboard.press(key)
        expect(page.field("glow")).to_have_value("2")
        expect(page.control("glow").locator(".error")).to_be_empty()
        assert page.table["params"] == {"glow": 2}
    page.keyboard.press("Control+z")
    expect(page.field("glow")).to_have_value("1")


def test_a_number_that_is_typed_slowly_and_refused_leaves_no_part_of_itself(page):
    page.open("slow.toml", FADE)
    enter(page, "echoes", "999", then=None)
    page.wait_for_timeout(600)
    page.keyboard.type("99")
    page.keyboard.press("Enter")
    expect(page.control("echoes").locator(".error")).to_contain_text("99999")
    assert "params" not in page.table


def test_escape_restores_words_that_were_shown_as_they_were_typed(page):
    page.open("words.toml", FADE + 'params = { word = "before" }\n')
    enter(page, "word", "after", then=None)
    page.wait_until("state.preset.table.params.word === 'after'")
    page.keyboard.press("Escape")
    assert page.table["params"]["word"] == "before"


@pytest.mark.parametrize(("effect", "name"), [("fill", "color"), ("relay", "ground"), ("fade-motion", "palette")])
def test_a_hex_colour_needs_no_hash(page, effect, name):
    page.open("hex.toml", f'{SMALL}effect = "{effect}"\n')
    for digits in ("336699", "0B5FFF", "123e45"):
        enter(page, name, digits)
        assert page.table["params"][name] == f"#{digits}"
        expect(page.control(name).locator("[type=color]:visible")).to_have_value(f"#{digits.lower()}")


# Auto values


def test_an_auto_slider_sits_at_the_real_value_and_a_key_keeps_the_picture(page):
    page.open("auto.toml", FADE + 'params = { palette = "amber", angle = 0 }\n')
    before = page.pixels().astype(int)
    shown = {name: float(page.control(name).get_by_role("slider").input_value()) for name in "xy"}
    assert 0.2 < shown["x"] <= 0.5
    assert 0.3 < shown["y"] < 0.5
    for name, label in (("y", "Y"), ("word_color", "Text colour")):
        page.control(name)
        page.button(f"Key {label} at the playhead").click()
        expect(page.button(f"Key {label} at the playhead")).to_have_attribute("aria-pressed", "true")
        if name == "y":
            assert np.abs(page.pixels() - before).max() <= 1
    keyed = {name: value for key in page.table["keyframe"] for name, value in key["params"].items()}
    assert keyed == {"y": pytest.approx(shown["y"], abs=0.005), "word_color": "#f9f4e7"}


def test_the_auto_time_of_a_still_sits_at_the_best_moment(page):
    page.open("still.toml", SMALL + 'effect = "fill"\n')
    page.pixels()
    expect(page.control("at").get_by_role("slider")).to_have_value("1.5")


# Fonts, palettes and sounds


def test_fonts_are_searched_in_a_list_with_samples_and_weights_have_names(page):
    (page.folder / "Own Mono.ttf").write_bytes((ROOT / "render/media/fonts/GeistMono-Variable.ttf").read_bytes())
    page.open("fonts.toml", SMALL + 'effect = "text"\n')
    before = page.pixels()
    page.field("font").click()
    fonts = page.get_by_role("listbox", name="Fonts").get_by_role("option")
    expect(fonts.filter(has_text=re.compile("^pixel$"))).to_be_visible()
    assert page.serious_findings() == []
    page.keyboard.type("own mo")
    expect(fonts).to_have_text(["Own Mono.ttf"])
    sample = page.request.get(page.lab.origin + fonts.locator("img").get_attribute("src")).body()
    assert Image.open(io.BytesIO(sample)).getchannel("A").getbbox()
    page.keyboard.press("Enter")
    page.control("weight").get_by_role("combobox").select_option(label="Bold")
    assert page.table["params"] == {"font": "Own Mono.ttf", "weight": 700}
    assert not np.array_equal(page.pixels(), before)

    enter(page, "font", "pix", then=None)  # a search that is abandoned
    expect(fonts.first).to_have_text("pixel")
    page.mouse.click(*page.ruler_at(0.5))
    expect(page.field("font")).to_have_value("Own Mono.ttf")


def test_a_palette_is_edited_with_swatches_and_fields_even_if_it_has_tables(page):
    page.open("palette.toml", FADE + 'params = { palette = ["rust", { color = "teal", tail = [1, 2, 3] }] }\n')
    palette = page.control("palette")
    type_into(page, palette.get_by_label("Tail"), "4 5 6")
    page.button("Move Palette 2 up").click()
    page.button("Add a colour to Palette").click()
    page.button("Remove Palette 2").click()
    assert page.table["params"]["palette"] == [{"color": "teal", "tail": [4, 5, 6]}, "#ffd42e"]
    assert page.serious_findings() == []
    expect(page.button("amber")).to_have_css("background-image", re.compile("gradient"))
    page.button("amber").click()
    page.button("split").click(modifiers=["Shift"])
    assert page.table["params"]["palette"] == ["amber", "split"]


def test_a_default_palette_shows_its_entries_and_can_be_extended(page):
    page.open("blocks.toml", SMALL + 'effect = "box-shadows"\nparams = { mode = "blocks" }\n')
    count = page.control("blocks").locator("[type=color]").count()
    page.button("Add a colour to Blocks").click()
    assert len(page.table["params"]["blocks"].split(",")) == count + 1 > 2


def test_dropped_music_belongs_to_the_film_and_has_gain_fades_and_trimming(page, tmp_path):
    run_ffmpeg(["-f", "lavfi", "-i", "sine=duration=3", str(tmp_path / "music.wav")])
    page.open("music.toml", SHOTS)
    page.pixels()
    page.button(re.compile("^shot 2: ")).click()
    page.drop("music.wav", (tmp_path / "music.wav").read_bytes())
    page.wait_until("state.preset.table.sound")
    sound = page.get_by_role("group", name="Sound 1", exact=True)
    for label, text in (("Gain", "-6"), ("Fade in", "0,5"), ("Trim start", "1"), ("Duration", "1.5")):
        type_into(page, sound.get_by_role("textbox", name=label), text)
    assert page.table["sound"] == {"file": "music.wav", "gain": -6, "fade_in": 0.5, "start": 1, "seconds": 1.5}
    assert "sound" not in page.table["shot"][1]
    page.drop("music.wav", (tmp_path / "music.wav").read_bytes())
    page.button("Remove sound 2").wait_for()
    assert page.serious_findings() == []
    page.button("Remove sound 1").click()
    assert page.table["sound"] == ["music.wav"]


# Variables and expressions


def test_variables_come_first_and_controls_edit_them_instead_of_overwriting_references(page, tmp_path):
    kit = '{"paper": "#ff0000", "amount": 1}'
    (page.folder / "kit.json").write_text(kit)
    layer = '[[layer]]\neffect = "fill"\nparams = { color = "{{ paper }}" }\nopacity = "{{ amount }}"\n'
    page.open("template.toml", f'vars = "kit.json"\n{SMALL}{layer}x = "{{{{ amount / 2 }}}}"\n')
    expect(page.locator(".controls .control:visible label").first).to_have_text("Paper")
    enter(page, "paper", "00ff00")
    assert centre_of(page) == [0, 255, 0]

    page.drag(page.point(0.5, 0.5), page.point(0.7, 0.5))
    expect(page.locator("#toast")).to_contain_text("x follows an expression")
    expect(page.control("x").get_by_role("slider")).to_have_count(0)
    slide(page, "opacity", 0.75)
    assert page.serious_findings() == []
    page.save()
    saved = tomllib.loads((page.folder / "template.toml").read_text())
    assert saved["vars"] == ["kit.json", {"paper": "#00ff00", "amount": pytest.approx(0.78, abs=0.04)}]
    assert (saved["layer"][0]["opacity"], saved["layer"][0]["x"]) == ("{{ amount }}", "{{ amount / 2 }}")
    assert (page.folder / "kit.json").read_text() == kit
    assert np.array_equal(page.pixels(), exported(page.folder / "template.toml", page.time, tmp_path))


def test_an_expression_is_written_corrected_and_replaced_by_its_value(page):
    page.open("expression.toml", RELAY)
    page.pixels()
    page.mouse.click(*page.ruler_at(0.5))
    glow = page.control("glow")
    page.button("Expression for Glow").click()
    page.keyboard.type("2 * time")
    page.keyboard.press("Enter")
    expect(glow.locator(".error")).to_contain_text("unknown variable time")
    enter(page, "glow", "{{ 2 * t }}")
    assert page.table["params"] == {"glow": "{{ 2 * t }}"}
    expect(glow).to_contain_text("= 2")
    page.button("Expression for Glow").click()
    assert page.table["params"] == {"glow": 2}
    expect(glow.get_by_role("slider")).to_have_value("2")


# The stage


def test_a_box_snaps_to_its_siblings_and_parent_and_keeps_its_units(page):
    boxes = (
        '[[layer]]\neffect = "fill"\nx = 0.75\ny = 0.25\nwidth = 0.1\nheight = 0.2\n'
        '[[layer]]\neffect = "fill"\nparams = { color = "lime" }\nanchor = "top-left"\n'
        'x = "10vw"\ny = 0.6\nwidth = "20vw"\nheight = 0.3\n'
    )
    page.open("snap.toml", 'size = "200x100"\n' + boxes)
    page.pixels()
    page.mouse.move(*page.point(0.2, 0.75))
    page.mouse.down()
    page.mouse.move(*page.point(0.2 + 0.404, 0.75 + 0.095), steps=3)
    expect(page.locator(".guides line")).to_have_count(2)
    page.mouse.up()
    expect(page.locator(".guides line")).to_have_count(0)
    assert (page.table["layer"][1]["x"], page.table["layer"][1]["y"]) == ("50vw", 0.7)

    page.pixels()
    page.drag(page.point(0.5, 0.5, page.locator(".side-x")), page.point(0.9, 0.85))
    is_lime = (page.pixels()[85, :, :3] == (0, 255, 0)).all(axis=1)
    assert np.flatnonzero(is_lime)[[0, -1]].tolist() == [100, 179]
    assert page.table["layer"][1]["width"].endswith("vw")


def test_a_stack_is_added_and_its_spacing_is_set_in_the_panel(page):
    page.open("stack.toml", FILL)
    page.get_by_label("Add a layer").select_option("column")
    page.wait_until("state.selectedLayer.length")
    before = page.pixels()
    page.field("gap").click()
    page.keyboard.press("Shift+ArrowUp")
    assert page.table["layer"][0]["gap"] == "13vmin"
    assert not np.array_equal(page.pixels(), before)


def test_of_overlapping_handles_the_selected_one_moves(page):
    keys = ", ".join(f"{{ at = {at}, x = 0.5, y = 0.5 }}" for at in (0.2, 1, 1.8))
    page.open("handles.toml", f"pointer = [{keys}]\n{FADE}")
    page.button("Pointer key at 1.00 s").click()
    page.drag(page.point(0.5, 0.5), page.point(0.2, 0.5))
    assert [key["x"] for key in page.table["pointer"]] == pytest.approx([0.5, 0.2, 0.5], abs=0.005)


def test_notices_name_controls_instead_of_flags(page):
    shader = "uniform float level;\nvoid mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + level; }\n"
    (page.folder / "unset.frag").write_text(shader)
    page.open("notices.toml", SMALL + 'effect = "shader"\nparams = { source = "unset.frag" }\n')
    expect(page.locator(".notices")).to_contain_text("Set it with “Level”")
    expect(page.locator(".notices")).to_contain_text("Fill it with “Channel 0”")
    expect(page.locator(".notices")).not_to_contain_text("--")


# Files


def test_a_dropped_video_shader_or_subtitle_file_becomes_a_layer(page):
    page.open("dropped.toml", FADE)
    files = {
        "clip.mp4": (ROOT / "tests/swirl.mp4").read_bytes(),
        "blue.frag": b"void mainImage(out vec4 color, vec2 pixel) { color = vec4(0, 0, 1, 1); }",
        "talk.srt": b"1\n00:00:00,000 --> 00:00:02,000\nHello\n",
    }
    for count, (name, content) in enumerate(files.items(), 1):
        page.drop(name, content)
        page.wait_until(f"state.preset.table.layer?.length === {count} && state.selectedLayer[1] === {count - 1}")
    assert [(layer["effect"], *layer["params"]) for layer in page.table["layer"]] == [
        ("picture", "image"),
        ("shader", "source"),
        ("captions", "file"),
    ]
    assert "params" not in page.table
    expect(page.control("highlight")).to_be_visible()
    assert page.pixels()[2, 2, :3].tolist() == pytest.approx([0, 0, 255], abs=1)  # dithered


def test_a_video_that_is_dropped_on_captions_goes_beneath_them(page):
    (page.folder / "said.srt").write_text("1\n00:00:00,000 --> 00:00:02,000\nHello\n")
    page.open("captions.toml", SMALL + 'effect = "captions"\nparams = { file = "said.srt" }\n')
    page.drop("beneath.mp4", (ROOT / "tests/swirl.mp4").read_bytes())
    page.wait_until("state.preset.table.effect === 'picture'")
    assert page.table["layer"] == [{"effect": "captions", "params": {"file": "said.srt"}}]


def test_dropped_pictures_fill_a_templates_variables_even_if_those_are_empty(page):
    layers = "".join(
        f'[[layer]]\neffect = "picture"\nparams = {{ image = "{{{{ {name} }}}}" }}\n' for name in ("photo", "logo")
    )
    page.open("card.toml", 'vars = { photo = "", logo = "" }\n' + FILL + layers)
    photo = io.BytesIO()
    Image.new("RGB", (8, 8), "red").save(photo, "JPEG")
    page.drop("mark.svg", SQUARE_LOGO.encode())
    page.drop("face.jpg", photo.getvalue())
    page.wait_until("state.preset.table.vars.photo === 'face.jpg' && state.preset.table.vars.logo === 'mark.svg'")


def test_a_dropped_transition_leads_into_a_shot(page):
    page.open("transition.toml", SHOTS)
    page.pixels()
    page.drop("flash.glsl", b"vec4 transition(vec2 uv) { return vec4(0, 1, 0, 1); }")
    page.wait_until("state.preset.table.shot[1].transition === 'flash.glsl'")
    page.pixels()
    page.mouse.click(*page.ruler_at(0.5))
    assert centre_of(page) == [0, 255, 0]


@pytest.mark.parametrize("name", ["original.svg", "art/nested.svg"])
def test_choosing_a_file_that_is_in_the_folder_uses_the_file_itself(page, name):
    path = page.folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(SQUARE_LOGO)
    page.open("chosen.toml", FADE + "params = { logo_colors = true }\n")
    before = set(page.folder.iterdir())
    choose_file(page, "Choose a file for Logo", path)
    expect(page.field("logo")).to_have_value(name)
    assert set(page.folder.iterdir()) == before


# Exporting


def test_an_exports_name_may_have_its_extension_but_may_not_be_blank(page):
    page.open("names.toml", FILL.replace("seconds = 2", "seconds = 0.1"))
    page.pixels()
    for blank in ("   ", ".mp4"):
        export_as(page, blank)
        expect(page.get_by_role("dialog").get_by_role("alert")).to_have_text("Give the file a name.")
        page.keyboard.press("Escape")
    for typed, written in (("final.mp4", "final.mp4"), (" v1.2.JPEG ", "v1.2.jpg")):
        export_as(page, typed)
        expect(page.get_by_role("link", name=written, exact=True)).to_be_visible()
        assert (page.folder / written).is_file()


def test_a_cancelled_export_of_frames_leaves_no_folder(page):
    page.open("frames.toml", FILL.replace("seconds = 2", "seconds = 3000"))
    page.pixels()
    page.button("Export").click()
    page.get_by_label("Format").select_option(label="PNG frames")
    page.get_by_role("dialog").get_by_role("button", name="Export").click()
    page.wait_until("state.export?.done > 0")
    page.button("Cancel the export").click()
    page.wait_until("!state.export")
    assert not (page.folder / "frames").exists()


def test_a_live_export_comes_with_its_poster_and_html(page):
    page.open("live.toml", FILL)
    page.pixels()
    export_as(page, 'my "hero".js')
    dialog = page.get_by_role("dialog", name="Show it on your page")
    dialog.wait_for()
    assert page.serious_findings() == []
    dialog.get_by_role("button", name="Copy").click()
    expect(page.locator("#toast")).to_have_text("Copied the HTML")
    assert page.evaluate("navigator.clipboard.readText()") == (
        '<script src="my%20%22hero%22.js" defer></script>\n'
        '<light-render scene="my &quot;hero&quot;"><img src="my%20%22hero%22.jpg" alt=""></light-render>'
    )
    assert Image.open(page.folder / 'my "hero".jpg').size == (96, 54)


# The presets' page


def test_a_brand_fits_every_preset_that_offers_to_take_one(tmp_path):
    (tmp_path / "mine.svg").write_text(SQUARE_LOGO)
    brand = {"logo": "mine.svg", "word": "Acme", "font": "pixel", "color": "#0b5fff"}
    folder = Folder(tmp_path)
    names = [card["name"] for card in listing(folder) if card["takesBrand"]]
    assert {"fade-motion/logo", "raking-light/logo", "film/teaser", "film/speaker-card"} <= {*names}
    for name in names:
        session = Session(tmp_path, open_listed(name, folder))
        session.edit(brand_changes(session.opened.table, brand))
        assert "#0b5fff" in str(session.opened.table), name


def test_a_saved_template_brings_its_brand_kit_and_the_files_that_the_kit_names(tmp_path):
    session = Session(tmp_path, open_listed("film/speaker-card", Folder(tmp_path)))
    session.save("card")
    assert {path.name for path in tmp_path.iterdir()} == {"card.toml", "brand.json", "kestrel.svg"}
    assert not session.problem


def show_presets(page, search):
    page.button("Presets").click()
    type_into(page, page.get_by_role("searchbox", name="Search presets"), search, then=None)


def test_a_preset_with_a_typo_is_listed_with_its_error_and_pictures_follow_their_files(page):
    typos = {"syntax": 'effect = "fill\n', "key": 'efect = "fill"\n', "value": 'effect = "fil"\n'}
    for name, text in typos.items():
        (page.folder / f"zz {name}.toml").write_text(text)
    (page.folder / "zz other.toml").write_text("[project]\n")
    Image.new("RGB", (8, 8), "red").save(page.folder / "zz.png")
    page.open("zz good.toml", SMALL + 'effect = "picture"\nparams = { image = "zz.png" }\n')
    show_presets(page, "zz")
    expect(page.locator(".card strong")).to_have_text(
        [f"zz {name}.toml" for name in ("good", "key", "syntax", "value")]
    )
    expect(page.locator(".card .error")).to_contain_text(["", "efect: unknown key", "line 1", "'fil'"])
    assert page.serious_findings() == []

    def wait_for_thumbnail(channel):
        page.wait_until(
            f"""((image) => {{
                const context = new OffscreenCanvas(1, 1).getContext("2d");
                if (image.complete && image.naturalWidth) context.drawImage(image, -48, -27);
                return context.getImageData(0, 0, 1, 1).data[{channel}] > 200;
            }})(document.querySelector(".card img"))"""
        )

    wait_for_thumbnail(0)
    page.button("Presets").click()
    Image.new("RGB", (8, 8), "blue").save(page.folder / "zz.png")
    page.button("Presets").click()
    wait_for_thumbnail(2)


def test_a_clip_with_ones_own_logo_headline_font_and_colour_takes_at_most_ten_actions(page, tmp_path):
    (tmp_path / "acme.svg").write_text(SQUARE_LOGO)
    page.open("start.toml", FILL)
    page.reload()
    page.button("Presets").click()

    def shrink_the_clip():
        """This is not one of the user's actions. It only keeps the test quick."""
        expect(page.locator("h1")).to_have_text("fade-motion/logo")
        page.run("(await module('edits')).edit([{ path: ['size'], value: '160x90' }, { path: ['fps'], value: 2 }])")

    actions = [
        lambda: choose_file(page, "Choose a file for Your logo", tmp_path / "acme.svg"),
        lambda: type_into(page, page.get_by_role("textbox", name="Your headline"), "Acme", then=None),
        lambda: page.get_by_role("combobox", name="Your font").click(),
        lambda: page.get_by_role("option", name="pixel", exact=True).click(),
        lambda: type_into(page, page.get_by_label("Brand colour", exact=True), "0B5FFF", then=None),
        lambda: (page.locator(".card", has_text="fade-motion/logo").click(), shrink_the_clip()),
        lambda: page.button("Export").click(),
        lambda: page.keyboard.press("Enter"),
    ]
    assert len(actions) <= 10
    for action in actions:
        action()
    page.get_by_role("link", name="fade-motion-logo.mp4").wait_for()
    given = {"logo": "acme.svg", "word": "Acme", "font": "pixel", "palette": "#0B5FFF"}
    assert given.items() <= page.table["params"].items()
    red, green, blue = np.moveaxis(decode(page.folder / "fade-motion-logo.mp4").frames[1][..., :3].astype(int), 2, 0)
    assert ((green > 180) & (red < 120) & (blue < 120)).sum() > 100  # the logo
    assert ((blue > red + 60) & (blue > green + 20)).sum() > 100  # the word's trail
