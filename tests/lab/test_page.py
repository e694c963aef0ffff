"""The page, in Chromium. One server and one tab serve all of these tests, and every frame is tiny."""

import re
import shlex
import tomllib

import numpy as np
import pytest
from lab_support import centre_of, expect, exported, new_tab
from lightrender import check_timing, load_scene
from lightrender.effects import effect_names, params_class
from lightrender.media.ffmpeg import run_ffmpeg
from lightrender.scene.presets import builtin_presets
from PIL import Image
from support import ROOT, decode

RELAY = '# Ours.\neffect = "relay"\nsize = "96x54"\nseconds = 2\n\n[params]\nglow = 1.0  # agreed\n'
FILM = """\
size = "96x54"

[[shot]]
seconds = 1
effect = "fill"
params = { color = "red" }

[[shot]]
seconds = 1
effect = "fill"
params = { color = "blue" }
"""
SHADER = """\
uniform float level = 0.5;
void mainImage(out vec4 color, vec2 pixel) {
    color = vec4(level, 0, 0, 1);
}
"""
# llvmpipe ends a loop after 65,535 turns, so this takes many minutes at the size that it is drawn at.
ENDLESS = """\
uniform int turns;
void mainImage(out vec4 color, vec2 pixel) {
    vec4 sum = pixel.xyxy;
    for (int i = 0; i != turns; i++) { STEPS }
    color = vec4(0, 1, 0, 1) + sum * float(turns);
}
""".replace("STEPS", "sum = sin(sum.yzwx * 1.1) + cos(sum);" * 8)


# Stage


@pytest.mark.parametrize("effect", ["fade-motion", "ray-trace"])
def test_at_rest_the_preview_has_the_pixels_of_an_exported_png(page, effect, tmp_path):
    page.open(f"{effect}.toml", f'effect = "{effect}"\nsize = "64x36"\nsupersample = 2\n')
    assert np.array_equal(page.pixels(), exported(page.folder / f"{effect}.toml", page.time, tmp_path))


def test_the_shapes_are_a_click_away_and_transparency_shows_a_chequerboard(page):
    page.open("shapes.toml", RELAY)
    for shape, rows_and_columns in (("9:16", (96, 54)), ("1:1", (54, 54)), ("16:9", (54, 96))):
        page.button(shape).click()
        assert page.pixels().shape[:2] == rows_and_columns
    expect(page.locator(".frame")).to_have_css("background-image", "none")
    page.control("transparent").get_by_role("switch").check()
    assert page.pixels()[0, 0, 3] == 0
    expect(page.locator(".frame")).to_have_css("background-image", re.compile("conic-gradient"))


# Controls


def test_a_control_slides_takes_a_typed_value_explains_a_bad_one_and_resets(page):
    page.open("controls.toml", RELAY)
    before, glow = page.pixels(), page.control("glow")
    expect(glow).to_contain_text(params_class("relay").model_fields["glow"].description)
    slider = glow.get_by_role("slider", name="glow")
    slider.scroll_into_view_if_needed()
    page.drag(page.point(0.4, 0.5, slider), page.point(0.9, 0.5, slider))
    assert page.table["params"]["glow"] > 2
    assert page.pixels().sum() > before.sum()

    page.type("glow", "0,5")
    assert page.table["params"]["glow"] == 0.5
    page.type("glow", "<i>9</i>")
    expect(glow.locator(".error")).to_have_text("must be a number from 0 to 4, not '<i>9</i>'")
    expect(glow.get_by_role("textbox", name="glow")).to_have_attribute("aria-invalid", "true")
    assert page.table["params"]["glow"] == 0.5
    assert page.serious_findings() == []

    page.button("Reset Glow").click()
    expect(glow.locator(".error")).to_be_empty()
    expect(glow.get_by_role("textbox")).to_have_value("1")
    assert np.array_equal(page.pixels(), before)


def test_what_only_drawing_finds_wrong_is_explained_beside_its_control_too(page):
    page.open("font.toml", RELAY)
    page.pixels()
    page.type("font", "No Such Family")
    expect(page.control("font").locator(".error")).to_contain_text("No Such Family")
    page.button("Undo").click()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_shaders_uniforms_get_controls(page):
    (page.folder / "own.frag").write_text(
        SHADER.replace("level, 0, 0", "level, shift").replace("void", "uniform vec2 shift;\nvoid")
    )
    page.open("own.toml", 'effect = "shader"\nsize = "32x18"\nparams = { source = "own.frag" }\n')
    expect(page.control("level").get_by_role("textbox")).to_have_value("0.5")
    page.type("level", "1")
    page.get_by_role("slider", name="shift y").fill("1")
    assert centre_of(page) == [255, 0, 255]
    assert page.table["params"]["uniform"] == {"level": 1, "shift": [0, 1]}


def test_a_dropped_file_goes_to_its_control_and_overwrites_nothing(page):
    name = "<img src=x onerror=alert(1)>"
    (page.folder / f"{name}.svg").write_text("mine")
    page.open("drop.toml", 'effect = "fade-motion"\nsize = "64x36"\n')
    before = page.pixels()
    page.drop(f"{name}.svg", (ROOT / "presets/raking-light/logo.svg").read_bytes())
    expect(page.control("logo").get_by_role("textbox")).to_have_value(f"{name}-2.svg")
    assert not np.array_equal(page.pixels(), before)
    assert (page.folder / f"{name}.svg").read_text() == "mine"
    page.drop("face.ttf", (ROOT / "render/media/fonts/Jersey15-Regular.ttf").read_bytes())
    expect(page.control("font").get_by_role("combobox")).to_have_value("face.ttf")


def test_markup_in_a_word_or_a_file_name_stays_text(page):
    markup = "<b id=injected>a<b>"
    page.open(f"{markup}.toml", f'size = "32x18"\n[[layer]]\neffect = "text"\nparams = {{ word = "{markup}" }}\n')
    expect(page.get_by_role("region", name="Layers")).to_contain_text(markup)
    expect(page.get_by_role("region", name="Time")).to_contain_text(markup)
    (page.folder / f"{markup}.toml").write_text(f'effect = "{markup}"\n')
    expect(page.get_by_role("alert")).to_contain_text(f"'{markup}' is not an effect")
    expect(page.locator("#injected")).to_have_count(0)


# Time


def test_time_plays_pauses_steps_scrubs_and_stops_at_the_end_without_the_loop(page):
    page.open("time.toml", RELAY)
    page.pixels()
    page.mouse.click(*page.ruler_at(0.5))
    assert page.time == 1
    page.button("Next frame").click()
    page.keyboard.press("ArrowRight")
    assert page.time == pytest.approx(1 + 2 / 30)

    page.get_by_label("Playback speed").select_option("0.1")
    page.button("Play").click()
    page.wait_until("Math.abs(state.picture.time * 30 - Math.round(state.picture.time * 30)) > 0.05")
    page.get_by_label("Playback speed").select_option("2")
    page.wait_until("state.picture.time < 1")
    page.button("Loop playback").click()
    expect(page.button("Play")).to_be_visible()
    assert page.time == pytest.approx(59 / 30)
    page.button("Loop playback").click()
    page.get_by_label("Playback speed").select_option("1")


def test_taps_and_messages_are_dragged_along_their_tracks(page):
    page.open("marks.toml", "tap = [{ at = 0.2 }]\nmessage = [{ at = 0.5, duration = 0.4 }]\n" + RELAY)
    tap = page.point(0.5, 0.5, page.button("Tap at 0.20 s"))
    page.drag(tap, (page.ruler_at(0.75)[0], tap[1]))
    page.button("Message at 0.50 s").press("Shift+ArrowRight")
    assert (page.table["tap"], page.table["message"][0]["at"]) == ([{"at": 1.5}], 0.833)
    page.button("Tap at 1.50 s").click()
    page.drag(page.point(0.5, 0.5), page.point(0.25, 0.5))
    assert page.table["tap"][0]["x"] == pytest.approx(0.25, abs=0.005)
    page.button("Remove this tap").click()
    assert "tap" not in page.table


def test_sound_plays_along(page):
    run_ffmpeg(["-f", "lavfi", "-i", "sine=duration=30", str(page.folder / "tone.wav")])
    page.open("sound.toml", 'sound = "tone.wav"\n' + RELAY.replace("seconds = 2", "seconds = 30"))
    page.pixels()
    page.mouse.click(*page.ruler_at(0.2))
    page.button("Play").click()
    audio = "document.querySelector('audio')"
    page.wait_until(
        f"!{audio}.paused && {audio}.currentTime > 6 && Math.abs({audio}.currentTime - state.picture.time) < 0.3"
    )
    page.button("Pause").click()
    page.wait_until(f"{audio}.paused")


def test_sound_has_a_lane_with_its_waveform_and_is_dragged(page):
    run_ffmpeg(["-f", "lavfi", "-i", "sine=duration=0.5", str(page.folder / "beep.wav")])
    page.open("beep.toml", 'sound = "beep.wav"\n' + RELAY)
    lane = page.get_by_role("group", name="Track of sound")

    def wait_for_sound_in(quarter):
        is_loud = "(n) => document.querySelector('.waveform path')?.isPointInFill(new DOMPoint(150 * n + 75, 0.1))"
        page.wait_until(f"String([0, 1, 2, 3].filter({is_loud})) === '{quarter}'")

    wait_for_sound_in(0)
    x, y = page.point(0.5, 0.5, page.button("beep.wav at 0.00 s"))
    page.drag((x, y), (x + page.ruler_at(0.5)[0] - page.ruler_at(0)[0], y))
    assert page.table["sound"] == {"file": "beep.wav", "at": 1}
    wait_for_sound_in(2)
    page.button("beep.wav at 1.00 s").press("Shift+ArrowLeft")
    assert page.table["sound"]["at"] == pytest.approx(2 / 3, abs=0.001)
    assert page.serious_findings() == []
    page.button("Remove sound 1").click()
    expect(lane).to_have_count(0)


# Keyframes


def test_a_parameter_gets_keys_at_the_playhead_with_an_ease(page):
    page.open("keys.toml", RELAY)
    page.pixels()
    page.mouse.click(*page.ruler_at(0.25))
    page.button("Key Glow at the playhead").click()
    page.mouse.click(*page.ruler_at(0.75))
    page.type("glow", "3")
    page.button("Keyframe of glow at 1.50 s").click()
    page.type("ease", "linear")
    assert page.table["keyframe"] == [
        {"at": 0.5, "ease": "ease-in-out", "params": {"glow": 1}},
        {"at": 1.5, "ease": "linear", "params": {"glow": 3}},
    ]
    page.mouse.click(*page.ruler_at(0.375 + 1 / 120))
    expect(page.control("glow").get_by_role("textbox")).to_have_value("1.5333")
    assert page.serious_findings() == []
    page.mouse.click(*page.ruler_at(0.25))
    page.button("Key Glow at the playhead").click()
    assert len(page.table["keyframe"]) == 1


# Perform


def test_a_take_is_kept_as_keys_and_the_saved_preset_renders_what_the_lab_showed(page, tmp_path):
    page.open("take.toml", 'effect = "fade-motion"\nsize = "64x36"\nseconds = 600\ncursor = true\n')
    page.pixels()
    page.button("Perform").click()
    page.mouse.move(*page.point(0.5, 0.5))
    page.wait_until("state.playing")
    page.keyboard.press("Space")
    assert "pointer" not in page.table

    page.button("Record").click()
    places = [(0.2, 0.3), (0.8, 0.3), (0.8, 0.7)]
    for place in places:
        page.mouse.move(*page.point(*place))
        page.wait_until(f"state.picture.time > {page.time + 0.2}")
    page.mouse.down()
    page.mouse.up()
    page.keyboard.press("Space")
    page.wait_until("state.preset.table.pointer")
    page.save()

    scene = load_scene(page.folder / "take.toml")
    assert 3 <= len(scene.pointer) <= 16
    assert scene.pointer[0].at < 0.5
    for place in places:
        assert min(np.hypot(key.x - place[0], key.y - place[1]) for key in scene.pointer if key.x) < 0.01
    assert (scene.tap[0].x, scene.tap[0].y) == pytest.approx(places[-1], abs=0.01)
    assert len(scene.tree().input.holds) == 1
    page.button("Previous frame").click()
    assert np.array_equal(page.pixels(), exported(page.folder / "take.toml", page.time, tmp_path))


def test_a_layer_with_a_timeline_file_is_performed_and_the_file_is_left_alone(page):
    trace = "t_s,x,y\n0,0.1,0.9\n300,0.1,0.1\n500,0.9,0.1\n"
    (page.folder / "hand.csv").write_text(trace)
    layer = '[[layer]]\neffect = "fade-motion"\ntimeline = "hand.csv"\n'
    page.open("traced.toml", 'size = "64x36"\nseconds = 600\n' + layer)
    page.pixels()
    page.button(re.compile("^layer 1: ")).click()
    page.button("Edit hand.csv here").click()
    expect(page.button("Pointer key at 300.00 s")).to_be_visible()
    page.keyboard.press("Control+z")
    expect(page.button("Edit hand.csv here")).to_be_visible()
    assert page.serious_findings() == []

    page.mouse.click(*page.ruler_at(0.1))
    page.button("Perform").click()
    page.button("Record").click()
    page.mouse.move(*page.point(0.7, 0.6))
    page.wait_until(f"state.playing && state.picture.time > {page.time + 0.2}")
    page.keyboard.press("Space")
    page.wait_until("state.preset.table.layer[0].pointer")
    page.save()
    first, *take, third, fourth = load_scene(page.folder / "traced.toml").layer[0].pointer
    assert [(key.at, key.x) for key in (first, third, fourth)] == [(0, 0.1), (300, 0.1), (500, 0.9)]
    assert (0.7, 0.6) in [(round(key.x, 1), round(key.y, 1)) for key in take if key.x]
    assert (page.folder / "hand.csv").read_text() == trace


def test_a_message_crosses_at_once_and_is_recorded(page):
    page.open("send.toml", "ghost = false\n" + RELAY.replace("seconds = 2", "seconds = 600"))
    dark = page.pixels()[..., :3].max(axis=2).mean()
    page.button("Perform").click()
    page.button("Record").click()
    page.evaluate(
        """() => document.querySelector("canvas").addEventListener("picture", ({ target }) => {
            const { data } = target.getContext("2d").getImageData(0, 0, target.width, target.height);
            const mean = data.reduce((sum, level, index) => sum + (index % 4 ? 0 : level), 0) / (data.length / 4);
            window.brightest = Math.max(window.brightest ?? 0, mean);
        })"""
    )
    page.button("Send a message").click()
    page.wait_until(f"window.brightest > {dark + 2}")
    page.keyboard.press("r")
    page.wait_until("state.preset.table.message")
    assert len(page.table["message"]) == 1


# Layers


def test_layers_are_added_dragged_ordered_hidden_and_removed(page):
    page.open("film.toml", FILM)
    page.pixels()
    for color in ("lime", "yellow"):
        page.get_by_label("Add a layer").select_option("fill")
        expect(page.locator(".layers li").first).to_have_class("selected")
        expect(page.field("color")).to_have_value(re.compile("gradient"))
        page.type("color", color)
        page.type("width", "0.3")
    assert centre_of(page) == [255, 255, 0]
    page.button("Move fill down").click()
    assert centre_of(page) == [0, 255, 0]
    page.button("Hide fill").first.click()
    assert centre_of(page) == [255, 255, 0]
    assert page.serious_findings() == []

    page.drag(page.point(0.5, 0.5), page.point(0.2, 0.5))
    assert page.table["layer"][0]["x"] == pytest.approx(0.2, abs=0.005)
    assert page.pixels()[27, 19, :3].tolist() == [255, 255, 0]
    page.button("Remove fill").click()
    assert page.table["layer"] == [{"effect": "fill", "params": {"color": "lime"}, "width": 0.3, "hidden": True}]


def test_shots_and_layers_are_dragged_in_time(page, tmp_path):
    page.open("shots.toml", FILM + '\n[[shot.layer]]\neffect = "text"\nseconds = 0.4\n')
    page.pixels()
    text = page.point(0.3, 0.5, page.button(re.compile("^shot 2, layer 1")))
    page.drag(text, (text[0] + page.ruler_at(0.25)[0] - page.ruler_at(0)[0], text[1]))
    assert page.table["shot"][1]["layer"][0]["at"] == 0.5

    first = page.button(re.compile("^shot 1: "))
    page.drag(page.point(0.5, 0.5, first), page.point(1.5, 0.5, first))
    page.wait_until("state.preset.table.shot[0].params.color === 'blue'")
    end = page.point(0.5, 0.5, first.locator(".end"))
    page.drag(end, (end[0] + page.ruler_at(0.25)[0] - page.ruler_at(0)[0], end[1]))
    assert [shot["seconds"] for shot in page.table["shot"]] == [1.5, 1]
    page.mouse.click(*page.ruler_at(0.3))
    page.save()
    assert np.array_equal(page.pixels(), exported(page.folder / "shots.toml", page.time, tmp_path))


def test_a_plain_preset_becomes_the_first_shot_of_a_film(page):
    page.open("grown.toml", RELAY)
    page.get_by_label("Add a shot").select_option("fill")
    page.wait_until("state.preset.table.shot")
    page.save()
    scene = load_scene(page.folder / "grown.toml")
    assert [(shot.effect, shot.seconds) for shot in scene.shot] == [("relay", 2), ("fill", 3)]


# Inspect


def test_a_probe_measures_as_timing_does_and_is_kept_as_an_expectation(page):
    page.open("probe.toml", "message = [{ at = 0.1, duration = 0.6 }]\n" + RELAY + "cooling = 6\n")
    page.pixels()
    page.button("Inspect").click()
    page.mouse.click(*page.point(0.3, 0.3))
    expect(page.get_by_role("img", name="Brightness against seconds")).to_be_visible()
    assert page.serious_findings() == []
    page.button("Keep as a check").click()
    page.wait_until("state.preset.table.expect")
    page.save()
    report = check_timing(load_scene(page.folder / "probe.toml"), [30])
    assert report.ok
    assert report.expect[0].half_life_seconds
    figures = report.figures[0.3, 0.3][30]
    shown = [float(text.removesuffix(" s")) for text in page.locator("dd").all_inner_texts()]
    assert shown == pytest.approx(figures, abs=0.006)


def test_relays_six_layers_switch_off_one_by_one_and_its_strip_tells_its_ages(page):
    page.open("parts.toml", "message = [{ at = 0.2 }]\nat = 1\n" + RELAY.replace("96x54", "160x90") + "strip = true\n")
    before = page.pixels()
    page.button("Inspect").click()
    parts = page.get_by_role("group", name="Parts of the picture").get_by_role("button")
    expect(parts).to_have_text(["line", "glow", "wobble", "trail", "smoke", "shimmer"])
    seen = [before]
    for part in reversed(parts.all()):
        page.run("window.earlier = (await module('state')).state.picture")
        part.click()
        page.wait_until("state.picture !== window.earlier")
        seen.append(page.pixels())
    assert len({pixels.tobytes() for pixels in seen}) == 7
    assert not page.run("(await module('state')).state.preset.dirty")

    page.mouse.move(*page.point(0.5, 0.822))
    expect(page.locator(".reading")).to_have_text(re.compile(r"Slot 12[89]: 0\.20 s since"))
    page.mouse.move(*page.point(0.84, 0.822))
    expect(page.locator(".reading")).to_contain_text("no message has crossed")


# Save


def test_save_keeps_comments_and_undo_redo_and_the_command_line_work(page):
    page.open("save.toml", RELAY)
    page.type("glow", "2")
    page.type("word", "it's")
    page.button("Copy the command line").click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    copied = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    assert copied[-2] == "--at"
    assert copied[:-2] == ["lightrender", "run", "save.toml", "--glow", "2", "--word", "it's"]
    for key in ("Control+z", "Control+z", "Control+Shift+z", "Control+s"):
        page.keyboard.press(key)
    expect(page.locator("#toast")).to_have_text("Saved save.toml")
    assert (page.folder / "save.toml").read_text() == RELAY.replace("1.0", "2")


def test_it_shows_presets_as_pictures_and_asks_before_work_is_lost(page):
    (page.folder / "0 other.toml").write_text(RELAY)
    page.open("0 mine.toml", RELAY)
    page.type("glow", "2")
    page.button("Presets").click()
    card = page.locator(".card", has_text="0 other.toml")
    expect(card.locator("img")).to_have_js_property("naturalWidth", 96)
    card.click()
    assert page.serious_findings() == []
    page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
    assert page.table["params"]["glow"] == 2
    card.click()
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_have_text("0 other.toml")
    assert "glow = 2" in (page.folder / "0 mine.toml").read_text()


# Watch


def test_an_outside_edit_shows_and_an_error_lies_at_its_line_over_the_last_good_picture(page):
    shader, image = page.folder / "watched.frag", page.folder / "watched.png"
    shader.write_text(SHADER)
    Image.new("RGB", (8, 8), "lime").save(image)
    text = 'effect = "shader"\nsize = "32x18"\n[params]\nsource = "watched.frag"\nchannel0 = "watched.png"\n'
    page.open("watched.toml", text + "uniform = { level = 1 }\n")
    assert centre_of(page) == [255, 0, 0]

    def wait_for(color):
        middle = "document.querySelector('canvas').getContext('2d').getImageData(16, 9, 1, 1).data"
        page.wait_until(f"String({middle}) === '{color},255' && !state.failure && !state.preset.problem")

    shader.write_text(SHADER.replace("level, 0", "level, nought"))
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text("watched.frag, line 3")
    expect(alert.locator("[data-wrong]")).to_contain_text("nought")
    assert page.preview.evaluate("(canvas) => canvas.getContext('2d').getImageData(16, 9, 1, 1).data[0]") == 255
    assert page.serious_findings() == []
    shader.write_text(SHADER.replace("vec4(level, 0, 0, 1)", "level * texture(iChannel0, vec2(0.5))"))
    wait_for("0,255,0")
    Image.new("RGB", (8, 8), "blue").save(image)
    wait_for("0,0,255")
    (page.folder / "watched.toml").write_text(text + "uniform = { level = \n")
    expect(alert).to_contain_text("watched.toml, line 6")
    (page.folder / "watched.toml").write_text(text + "uniform = { level = 0 }\n")
    wait_for("0,0,0")


def test_a_frame_that_is_added_to_a_sequence_shows(page):
    Image.new("RGB", (32, 18), "red").save(page.folder / "frame-2.png")
    page.open("frames.toml", 'effect = "picture"\nsize = "32x18"\nat = 0\n[params]\nimage = "frame-%d.png"\n')
    assert centre_of(page) == [255, 0, 0]
    for number in (1, 3):
        Image.new("RGB", (32, 18), "blue").save(page.folder / f"frame-{number}.png")
    page.wait_until("document.querySelector('canvas').getContext('2d').getImageData(16, 9, 1, 1).data[2] === 255")


def test_an_outside_edit_joins_unsaved_ones_and_a_clash_is_asked_about(page):
    page.open("both.toml", RELAY)
    page.type("glow", "2")
    page.type("line", "3")
    assert page.table["params"]["line"] == 3
    (page.folder / "both.toml").write_text(RELAY.replace("1.0", "0.5") + "smoke = 0\n")
    expect(page.get_by_role("alert")).to_contain_text("params.glow: yours is 2, the file's is 0.5")
    page.button("Keep mine").click()
    page.save()
    assert (page.folder / "both.toml").read_text() == RELAY.replace("1.0", "2") + "smoke = 0\nline = 3\n"


def test_no_edit_is_lost_to_a_second_tab_a_reload_or_a_dropped_connection(page, context, lab):
    page.open("tabs.toml", RELAY)
    second = new_tab(context, lab, line=True)
    page.type("glow", "2")
    expect(second.control("glow").get_by_role("textbox")).to_have_value("2")

    second.line.cut()
    expect(second.get_by_text("Looking for the server")).to_be_visible()
    second.type("line", "3")
    page.type("trail", "0")
    second.line.is_cut = False
    expect(page.control("line").get_by_role("textbox")).to_have_value("3")

    second.line.cut()
    second.type("smoke", "4")
    second.reload()
    second.line.is_cut = False
    expect(page.control("smoke").get_by_role("textbox")).to_have_value("4")
    second.pixels()
    second.close()
    page.save()
    saved = tomllib.loads((page.folder / "tabs.toml").read_text())
    assert saved["params"] == {"glow": 2, "line": 3, "trail": 0, "smoke": 4}
    assert not second.errors


@pytest.mark.llvmpipe
def test_the_controls_answer_while_a_shader_never_ends_and_the_next_edit_recovers(page):
    (page.folder / "endless.frag").write_text(ENDLESS)
    page.open(
        "endless.toml", 'effect = "shader"\nsize = "320x180"\ndevice = "cpu"\nparams = { source = "endless.frag" }\n'
    )
    assert centre_of(page) == [0, 255, 0]
    page.type("turns", "-1")
    expect(page.locator(".frame")).to_have_attribute("aria-busy", "true")
    page.type("seconds", "3")
    assert page.table["seconds"] == 3
    expect(page.locator(".frame")).to_have_attribute("aria-busy", "true")
    page.type("turns", "0")
    assert centre_of(page) == [0, 255, 0]


# Export


def test_an_export_shows_progress_can_be_cancelled_and_leaves_the_page_usable(page):
    def export(format):
        page.button("Export").click()
        page.get_by_label("Format").select_option(label=format)
        page.get_by_role("dialog").get_by_role("button", name="Export").click()

    page.open("clip.toml", RELAY.replace("seconds = 2", "seconds = 3600"))
    page.pixels()
    export("MP4")
    page.wait_until("state.export?.done > 0")
    expect(page.get_by_role("progressbar", name="Export")).to_be_visible()
    page.type("seconds", "0.5")
    page.pixels()
    page.button("Cancel the export").click()
    expect(page.get_by_role("progressbar")).to_be_hidden()
    assert not [*page.folder.glob("clip*.mp4"), *page.folder.glob(".lightrender*")]

    (page.folder / "clip.gif").write_text("earlier")
    export("GIF")
    with page.expect_download() as download:
        page.get_by_role("link", name="clip-2.gif").click()
    assert download.value.path().read_bytes() == (page.folder / "clip-2.gif").read_bytes()
    assert decode(page.folder / "clip-2.gif").seconds == pytest.approx(0.5)
    assert (page.folder / "clip.gif").read_text() == "earlier"


# Presets and effects


@pytest.fixture(scope="class")
def held_tab(tab, context, lab):
    """The only tab meanwhile, and one whose pictures can wait until the frame is tiny."""
    tab.goto("about:blank")
    page = new_tab(context, lab, line=True)
    page.set_viewport_size({"width": 400, "height": 400})
    yield page
    page.open("small.toml", RELAY)
    page.close()
    tab.goto(lab.url)
    tab.wait_until("state.told")


def play_tiny(page):
    page.run("(await module('edits')).edit([{ path: ['size'], value: '48x28' }])")
    page.wait_until("state.preset.clip.size[0] === 48")
    page.run("(await import('/page/time/playhead.js')).step(1)")
    page.keyboard.press("Space")
    page.line.release()
    page.wait_until("state.playing && state.picture?.time > 0.1 || state.failure")
    page.line.holds_pictures = True
    assert page.locator(".problem").all_inner_texts() == []
    assert not page.take_errors()


class TestEverythingThatShips:
    @pytest.mark.parametrize("name", builtin_presets())
    def test_every_built_in_preset_opens_saves_unchanged_and_plays(self, held_tab, name):
        page = held_tab
        page.line.holds_pictures = True
        page.open(name)
        for earlier_copy in page.folder.glob("logo.svg"):  # another logo of that name would make this one logo-2.svg
            earlier_copy.unlink()
        page.keyboard.press("Control+s")
        page.locator("dialog input").fill(f"copy of {name.replace('/', ' ')}")
        page.keyboard.press("Enter")
        expect(page.locator(".saved")).to_have_text("Saved")
        assert (page.folder / f"copy of {name.replace('/', ' ')}.toml").read_bytes() == builtin_presets()[
            name
        ].read_bytes()
        play_tiny(page)

    @pytest.mark.parametrize("name", effect_names())
    def test_every_effect_opens_with_a_control_for_each_parameter(self, held_tab, name):
        page = held_tab
        page.line.holds_pictures = True
        page.open(name)
        labels = set(page.locator(".control").evaluate_all("(rows) => rows.map((row) => row.dataset.name)"))
        assert params_class(name).model_fields.keys() - {"uniform"} <= labels
        assert 1 <= page.locator(".look .control:visible").count() <= 20
        page.wait_until("state.preset.clip && !state.preset.problem")
