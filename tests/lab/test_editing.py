"""Second attempts in Chromium: an edit changes only what it is aimed at, and the page says what is true."""

import re
import shlex
import tomllib

import numpy as np
import pytest
from lab_support import centre_of, expect, exported, new_tab, running_lab
from lightrender import check_timing, load_scene
from lightrender.media.ffmpeg import run_ffmpeg
from PIL import Image

TEXT = 'effect = "text"\nsize = "64x36"\nseconds = 2\n\n[params]\nword = "old"\n'
FILL = 'effect = "fill"\nsize = "32x18"\nseconds = 2\n'
# The clip is long, so that a take is the same share of it however slowly the test runs.
DRAG = """\
effect = "fill"
size = "32x18"
seconds = 600
cursor = true
pointer = [{ at = 0, x = 0.1, y = 0.5, down = true }, { at = 400, x = 0.9, y = 0.5, down = false }]
"""
RELAY = 'effect = "relay"\nsize = "160x90"\nseconds = 600\nghost = false\n\n[params]\nstrip = true\n'
FILM = """\
size = "32x18"
shot = [
  { seconds = 2, effect = "fill", params = { color = "red" } },
  { seconds = 2, effect = "fill", params = { color = "blue" }, transition = "fade" },
]
"""
SHADER = "uniform float level = 0.5;\nvoid mainImage(out vec4 color, vec2 pixel) { color = vec4(level, 0, 0, 1); }\n"


def saved(page, name):
    return tomllib.loads((page.folder / name).read_text())


def choose(page, label, option):
    page.get_by_label(label).select_option(option)


# Conflicts and saving


def start_conflict(page, name):
    page.open(name, TEXT)
    page.type("word", "mine")
    assert page.table["params"]["word"] == "mine"
    (page.folder / name).write_text(TEXT.replace("old", "theirs"))
    expect(page.get_by_role("alert")).to_contain_text("theirs")


def save_as(page, name):
    page.keyboard.press("Control+Shift+s")
    page.keyboard.type(name)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"{name}.toml")


def test_save_as_during_a_conflict_saves_my_value(page):
    start_conflict(page, "clash.toml")
    save_as(page, "clash-mine")
    assert [saved(page, name)["params"]["word"] for name in ("clash.toml", "clash-mine.toml")] == ["theirs", "mine"]


@pytest.mark.parametrize(("choice", "word"), [("Keep mine", "third"), ("Keep the file's", "theirs")])
def test_a_conflict_follows_later_edits(page, choice, word):
    start_conflict(page, f"{word}.toml")
    page.type("word", "third")
    expect(page.get_by_role("alert")).to_contain_text("third")
    page.button(choice).click()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.table["params"]["word"] == word


def test_a_built_in_preset_names_its_copies_after_save_undo_and_save(page):
    page.open("fade-motion/logo")
    page.type("size", "32x18")
    page.type("word", "Ours")
    save_as(page, "brand")
    page.keyboard.press("Control+z")
    page.wait_until("state.preset.dirty")
    page.save()
    params = saved(page, "brand.toml")["params"]
    assert params["word"] == "Arcus"
    assert params["logo"] in {file.name for file in page.folder.iterdir()}


def test_the_copied_command_draws_the_stage_after_a_reset_and_a_scrub(page, cli, monkeypatch, tmp_path):
    page.open("fade-motion/logo")
    page.type("size", "64x36")
    page.control("word").hover()
    page.button("Reset Words").click()
    page.mouse.click(*page.ruler_at(0.31))
    stage = page.pixels()
    page.button("Copy the command line").click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    words = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    monkeypatch.chdir(page.folder)
    assert cli(*words[1:], "-o", tmp_path / "command.png").status == 0
    assert np.array_equal(np.asarray(Image.open(tmp_path / "command.png").convert("RGBA")), stage)


def test_edits_survive_a_restart_of_the_lab_on_the_same_port(context, tmp_path):
    (tmp_path / "p.toml").write_text(FILL)
    with running_lab(tmp_path, "p.toml") as first:
        page = new_tab(context, first)
        page.type("seconds", "3")
        assert page.table["seconds"] == 3
    with running_lab(tmp_path, "p.toml", port=first.port) as second:
        page.type("seed", "7")
        expect(page.get_by_text("The lab was restarted. Open its new address")).to_be_visible()
        context.request.get(second.url)  # sets the new cookie, as opening the address in any tab does
        page.wait_until("state.connected && !state.unconfirmed")
        page.save()
        page.close()
    assert saved(page, "p.toml") == tomllib.loads(FILL) | {"seconds": 3, "seed": 7}


def test_files_are_still_watched_after_one_appears_whose_name_is_not_utf_8(page):
    page.open("latin.toml", FILL)
    page.pixels()
    (page.folder / "caf\udce9.txt").write_text("")
    for color, pixel in (("lime", [0, 255, 0]), ("blue", [0, 0, 255])):
        (page.folder / "latin.toml").write_text(f'{FILL}params.color = "{color}"\n')
        page.wait_until(f"state.preset.table.params?.color === '{color}'")
        assert centre_of(page) == pixel
    (page.folder / "caf\udce9.txt").unlink()


# Takes


def test_keys_with_units_and_expressions_are_shown_at_their_time_and_place(page):
    keys = '{ at = "{{ late }}", x = "{{ 1 / 4 }}", y = "75%" }, { at = "1:30", x = 0.5, y = 0.5 }'
    page.open("computed.toml", f"{DRAG.partition('pointer')[0]}vars.late = 20\npointer = [{keys}]\n")
    expect(page.button("Pointer key at 90.00 s")).to_be_visible()
    page.button("Pointer key at 20.00 s").click()
    expect(page.button("Place at 20.00 s")).to_have_attribute("style", re.compile("left: 25%; top: 75%"))


def start_take(page):
    page.keyboard.press("r")
    page.mouse.move(*page.point(0.2, 0.9))
    page.wait_until("state.recording === 'on'")
    page.mouse.move(*page.point(0.3, 0.8))
    page.wait_until(f"playhead.now() > {page.time + 0.2}")


def stop_take(page):
    page.keyboard.press("Space")
    page.wait_until("state.preset.dirty")
    page.mouse.move(0, 0)
    page.save()


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_take_over_part_of_a_drag_leaves_the_rest_of_it(page, share):
    name = f"drag-{share}.toml"
    page.open(name, DRAG)
    before = load_scene(page.folder / name).tree().input.path
    page.pixels()
    page.mouse.click(*page.ruler_at(share + 0.001))
    since = page.time
    start_take(page)
    stop_take(page)
    after = load_scene(page.folder / name).tree().input.path
    times = np.linspace(0, 599, 6000)
    outside = times[(times < since) | (times > page.time + 0.1)]
    for old, new in zip(before.at(outside), after.at(outside), strict=True):
        assert np.allclose(old, new, atol=0.001)
    position, present, pressed = after.at(since + 0.15)
    assert (position[0, 1] > 0.75, present[0], pressed[0]) == (True, True, False)
    assert not after.at(since + 0.01).present  # so that no stroke joins the drag to the take


@pytest.mark.parametrize("key", ["Control+z", "Escape"])
def test_a_take_is_cancelled_without_losing_the_edit_before_it(page, key):
    page.open(f"cancel-{key}.toml", DRAG)
    page.type("seed", "3")
    before = page.table
    start_take(page)
    page.keyboard.press(key)
    page.wait_until("state.recording === 'off' && !state.playing")
    page.mouse.move(0, 0)
    page.pixels()
    assert page.table == before


ZOOMING = """\
effect = "fill"
size = "160x90"
seconds = 2

[[layer]]
effect = "fill"
params = { color = "red" }
width = 0.4
height = 0.4
click_zoom = 2
"""


@pytest.mark.parametrize("keys", ["", "keyframe = [{ at = 1, opacity = 0.9 }]\n"], ids=["alone", "with keyframes"])
def test_the_selected_box_follows_click_zoom_and_the_scale_control_does_not(page, keys):
    page.open(f"zoom-{len(keys)}.toml", ZOOMING + keys + "tap = [{ at = 0.9, x = 1, y = 0 }]\n")
    page.pixels()
    page.mouse.click(*page.ruler_at(0.6))
    page.pixels()
    page.mouse.click(*page.point(0.5, 0.5))
    corners = page.locator(".overlay.box polygon").get_attribute("points").replace(",", " ").split()
    assert list(map(float, corners)) == pytest.approx([-0.1, 0.3, 0.7, 0.3, 0.7, 1.1, -0.1, 1.1], abs=0.01)
    assert not page.run("(await module('state')).state.picture.keyed.some((one) => one.path.at(-1) === 'scale')")


def test_clicks_are_recorded_on_a_layer_that_only_zooms_in_on_them(page):
    page.open("zoom-take.toml", ZOOMING.replace("seconds = 2", "seconds = 600"))
    page.pixels()
    page.mouse.click(*page.point(0.5, 0.5))
    page.keyboard.press("r")
    page.mouse.click(*page.point(0.6, 0.4))
    page.wait_until("state.recording === 'on'")
    stop_take(page)
    (tap,) = saved(page, "zoom-take.toml")["layer"][0]["tap"]
    assert (tap["x"], tap["y"]) == pytest.approx((0.75, 0.25), abs=0.02)


def test_a_take_on_a_shot_starts_where_the_shot_shows(page):
    page.open(
        "second.toml",
        "cursor = true\n"
        + FILM.replace('2, effect = "fill", params = { color = "blue" }', '600, effect = "fade-motion"'),
    )
    page.pixels()
    page.keyboard.press("Home")
    page.locator(".bar.shot").nth(1).click()
    assert page.time > 2
    page.keyboard.press("r")
    assert page.time == 1.5
    page.keyboard.press("r")
    start_take(page)
    stop_take(page)
    first, *_, last = saved(page, "second.toml")["shot"][1]["pointer"]
    assert (first["at"], last["at"]) == (0, pytest.approx(page.time - 1.5, abs=0.1))
    assert last["at"] > 0.15


def test_a_sent_message_stays_through_a_pause_the_tools_the_switches_and_a_slider(page):
    page.open("sent.toml", RELAY)
    page.keyboard.press("Home")
    dark = page.pixels()
    page.get_by_label("Playback speed").focus()
    choose(page, "Playback speed", "0.1")
    page.button("Send a message").click()
    page.wait_until("state.playing && state.rehearsing")
    page.get_by_label("Playback speed").focus()
    page.keyboard.press("Space")  # the menu does not take it
    page.wait_until("!state.playing")
    choose(page, "Playback speed", "1")
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("Home")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Shift+ArrowRight")
    lit = page.pixels()
    assert lit.sum() > dark.sum()
    expect(page.locator(".status")).to_contain_text("Preview only")

    def after(action):
        page.run("window.earlier = (await module('state')).state.picture")
        action()
        page.wait_until("state.picture !== window.earlier")
        return page.pixels()

    trail = page.get_by_role("group", name="Parts of the picture").get_by_role("button", name="trail")
    without_trail = after(trail.click)
    assert dark.sum() < without_trail.sum() < lit.sum()
    for key in "pip":
        page.keyboard.press(key)
        page.mouse.move(*page.point(0.25, 0.822), steps=2)
        expect(page.locator(".reading")).to_contain_text("s since a message crossed")
        assert np.array_equal(page.pixels(), without_trail)
    assert np.array_equal(after(trail.click), lit)
    page.type("cooling", "8")
    cooled = page.pixels()
    assert dark.sum() < cooled.sum() < lit.sum()
    assert page.serious_findings() == []

    page.button("Keep").click()
    assert len(page.table["message"]) == 1
    assert np.abs(page.pixels().astype(int) - cooled).mean() < 0.5  # its time is rounded to a millisecond


def test_moving_the_mouse_does_not_undo_a_pause_in_perform(page):
    page.open("paused.toml", DRAG)
    page.keyboard.press("p")
    page.mouse.move(*page.point(0.5, 0.5))
    page.wait_until("state.playing")
    page.keyboard.press("Space")
    paused_at = page.time
    page.mouse.move(*page.point(0.6, 0.5), steps=3)
    page.mouse.move(0, 0)
    page.pixels()
    assert page.time == paused_at
    page.keyboard.press("Escape")
    expect(page.locator(".status")).to_contain_text("Exact")


# Keys

KEYED = """\
size = "32x18"
seconds = 2

[[layer]]
effect = "fill"
params = { color = "red" }
keyframe = [KEYS]
"""


def open_keyed(page, name, keys):
    page.open(name, KEYED.replace("KEYS", keys))
    page.pixels()
    page.locator(".bar.layer").click()


def test_one_tracks_key_is_moved_and_deleted_without_the_others(page):
    open_keyed(page, "tracks.toml", "{ at = 1, x = 0.4, y = 0.4, opacity = 0.5 }")
    start = page.point(0.5, 0.5, page.button("Keyframe of x at 1.00 s"))
    page.drag(start, (page.ruler_at(0.75)[0], start[1]))
    page.button("Keyframe of y at 1.00 s").click()
    page.keyboard.press("Delete")
    assert page.table["layer"][0]["keyframe"] == [{"at": 1.5, "x": 0.4}, {"at": 1, "opacity": 0.5}]


def test_the_selected_key_is_the_one_edited_at_the_clips_end_and_where_two_share_a_frame(page):
    keys = [{"at": at, "params": {"color": color}} for at, color in ((1, "lime"), (1, "blue"), (2, "white"))]
    open_keyed(
        page,
        "ends.toml",
        ", ".join(f"{{ at = {key['at']}, params.color = '{key['params']['color']}' }}" for key in keys),
    )
    for index, share, color, pixel in (
        (2, 1, "cyan", [0, 255, 255]),
        (1, 0.5, "yellow", [255, 255, 0]),
        (0, 0.5, "red", [255, 0, 0]),
    ):
        page.mouse.click(page.ruler_at(share)[0], page.point(0.5, 0.5, page.locator(".mark.keyframe").first)[1])
        page.type("color", color)
        keys[index]["params"]["color"] = color
        assert page.table["layer"][0]["keyframe"] == keys
        assert centre_of(page) == pytest.approx(pixel, abs=1)


# Shots


@pytest.mark.parametrize("name", ["film/screenshot", "film/through", "box-shadows/css"])
def test_the_picture_becomes_the_first_shot_and_the_new_shot_follows(page, name):
    page.open(name)
    page.type("size", "48x28")
    page.mouse.click(*page.ruler_at(0.5))
    before, end = page.pixels(), page.wait_until("true", give="state.preset.clip.end")
    time = page.time
    choose(page, "Add a shot", "fill")
    page.wait_until(f"playhead.now() > {end}")
    page.type("color", "lime")
    assert centre_of(page) == [0, 255, 0]
    page.mouse.click(*page.ruler_at(time / (end + 3)))
    assert page.time == time
    assert np.array_equal(page.pixels(), before)


def test_a_shot_that_a_transition_follows_is_trimmed_and_a_stated_length_follows(page):
    page.open("trim.toml", "seconds = 3.5\n" + FILM)
    page.pixels()
    for distance, seconds in ((0.5, 1.5), (1.45, 0.5)):  # the second drag stops where the transition still fits
        end = page.point(0.5, 0.5, page.locator(".bar.shot .end").first)
        pixels_a_second = (page.ruler_at(1)[0] - page.ruler_at(0)[0]) / page.table["seconds"]
        page.drag(end, (end[0] - distance * pixels_a_second, end[1]))
        assert [(shot["params"]["color"], shot["seconds"]) for shot in page.table["shot"]] == [
            ("red", seconds),
            ("blue", 2),
        ]
    choose(page, "Add a shot", "fill")
    assert page.table["seconds"] == 5


def test_delete_removes_the_selected_sound_layer_or_shot(page):
    run_ffmpeg(["-f", "lavfi", "-i", "sine=duration=0.2", str(page.folder / "tick.wav")])
    page.open("delete.toml", f'sound = "tick.wav"\n{FILM}layer = [{{ effect = "fill" }}]\n')
    before = page.table
    for kind in ("sound", "layer", "shot"):
        page.locator(f".bar.{kind}").first.click()
        page.keyboard.press("Delete")
        page.wait_until("!state.unconfirmed")
    assert page.table == {"size": "32x18", "shot": before["shot"][1:]}


# Errors


def test_a_uniform_that_is_not_declared_is_set_aside_and_the_compilers_error_shows(page):
    shader = page.folder / "aside.frag"
    shader.write_text(SHADER)
    page.open("aside.toml", 'effect = "shader"\nsize = "32x18"\nparams = { source = "aside.frag" }\n')
    page.type("level", "1")
    assert centre_of(page) == [255, 0, 0]
    shader.write_text(SHADER.replace("uniform float", "unifrom float"))
    expect(page.get_by_role("alert")).to_contain_text("aside.frag, line 1")
    shader.write_text(SHADER.replace("level", "red"))
    page.wait_until("!state.failure")
    expect(page.get_by_role("region", name="Set aside")).to_contain_text("level = 1")
    assert centre_of(page)[0] == pytest.approx(128, abs=1)
    shader.write_text(SHADER)
    page.wait_until("state.preset.setAside.length === 0")
    assert centre_of(page) == [255, 0, 0]

    page.type("source", "silk")
    stage = page.pixels()
    page.save()
    assert np.array_equal(stage, exported(page.folder / "aside.toml", page.time, page.folder))


@pytest.mark.parametrize(
    ("key", "value", "reason"), [("font", "No Such Family", "No Such Family"), ("logo", "broken.svg", "SVG")]
)
def test_an_error_stays_with_its_cause_and_the_stage_is_marked_out_of_date(page, key, value, reason):
    (page.folder / "broken.svg").write_text("<svg")
    page.open(f"blame-{key}.toml", 'effect = "fade-motion"\nsize = "32x18"\nparams.word = "font"\n')
    page.pixels()
    page.type(key, value)
    page.wait_until("state.failure")
    slider = page.control("length").get_by_role("slider")
    slider.scroll_into_view_if_needed()
    page.drag(page.point(0.3, 0.5, slider), page.point(0.6, 0.5, slider))
    path = page.wait_until(
        "!state.unconfirmed && state.failure.version === state.preset.version", "state.failure.problem.path"
    )
    assert path == ["params", key]
    expect(page.locator(".status")).to_have_text("Out of date")
    expect(page.control(key).locator(".error")).to_contain_text(reason)
    expect(page.control("length").locator(".error")).to_be_empty()


# Inspect


def test_a_kept_check_passes_is_listed_in_the_rulers_seconds_and_can_be_removed(page):
    keys = (
        '{ at = 2, params.color = "black" }, { at = 2.5, params.color = "white" }, { at = 4, params.color = "black" }'
    )
    page.open(
        "check.toml", f'start = 1\nspeed = 4\n{FILL.replace("= 2", "= 1")}params.color = "black"\nkeyframe = [{keys}]\n'
    )
    page.pixels()
    page.keyboard.press("i")
    page.mouse.click(*page.point(0.5, 0.5))
    expect(page.locator("dd")).to_have_count(3)
    peak_at, half_life, _ = (float(text.removesuffix(" s")) for text in page.locator("dd").all_inner_texts())
    assert (peak_at, half_life) == pytest.approx((2.5, 0.75), abs=0.1)
    page.button("Keep as a check").click()
    expect(page.get_by_role("list", name="Kept checks")).to_contain_text("Peak at 2.")
    assert page.serious_findings() == []
    page.save()
    assert check_timing(load_scene(page.folder / "check.toml")).ok
    page.button("Remove the check at 0.5, 0.5").click()
    assert "expect" not in page.table
