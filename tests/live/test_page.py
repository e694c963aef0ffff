"""How the <light-render> element behaves on a page, in Chromium."""

import gzip
import io
import re

import numpy as np
import pytest
from batch_support import write
from film_support import fill, text
from lightrender import build_scene, render
from lightrender.live.script import player_source
from live_support import MIN_PSNR, STRICT_POLICY, live_psnr, opened
from PIL import Image
from support import ROOT, frame, most_difference

SIZE = (320, 180)
# Counts draw calls, WebGL2 contexts and the textures that exist.
COUNT_GL_CALLS = """{
  Object.assign(window, { draws: 0, textures: 0, contexts: [] });
  const watch = (owner, name, onCall) => {
    const original = owner[name];
    owner[name] = function (...values) {
      const result = original.apply(this, values);
      onCall(result, ...values);
      return result;
    };
  };
  watch(WebGL2RenderingContext.prototype, "drawArraysInstanced", () => draws++);
  watch(WebGL2RenderingContext.prototype, "createTexture", () => textures++);
  watch(WebGL2RenderingContext.prototype, "deleteTexture", (_, texture) => (textures -= texture ? 1 : 0));
  watch(HTMLCanvasElement.prototype, "getContext", (context, kind) => kind === "webgl2" && contexts.push(context));
  window.afterFrames = (count) => count && new Promise(requestAnimationFrame).then(() => afterFrames(count - 1));
  window.drawsIn = async (count) => {
    await afterFrames(3);
    const before = draws;
    await afterFrames(count);
    return draws - before;
  };
}"""
WITHOUT_WEBGL2 = """{
  const original = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "webgl2" ? null : original.call(this, kind, ...rest);
  };
}"""
SCRIPT = '<script src="hero.js" defer></script>'
POSTER = '<img src="poster.png" alt="A poster">'
HERO = f'{SCRIPT}<light-render scene="hero">{POSTER}</light-render>'
MAGENTA, NAVY = (255, 0, 255), (0, 0, 128)


def spinner(**options):
    """A scene that always moves, and ignores the pointer."""
    spinning = text("o-", {"color": "white"}, height=0.5, keyframe=[{"at": 2, "rotate": 360}])
    return build_scene(**{**fill("navy"), "layer": [spinning], "size": SIZE, "loop": True, "seconds": 2, **options})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    render(spinner(), folder / "hero.js")
    render(spinner(size="960x540"), folder / "large.js")
    render(build_scene("relay", size=SIZE, ghost=False), folder / "relay.js")
    Image.new("RGB", SIZE, MAGENTA).save(folder / "poster.png")
    return folder


def corner_color(page, selector="light-render"):
    return Image.open(io.BytesIO(page.page.locator(selector).last.screenshot())).convert("RGB").getpixel((3, 3))


def box_of(page):
    return page.run("const { width, height } = element.getBoundingClientRect(); return [width, height]")


def canvas_size(page):
    return page.pixels("await element.ready; element.pause(); element.seek(0)").shape[1::-1]


@pytest.mark.parametrize(
    ("style", "content", "box"),
    [
        ("", "", [320, 180]),
        ("", POSTER, [320, 180]),
        ("width: 160px", POSTER, [160, 90]),
        ("width: 480px", "", [480, 270]),
        ("display: block; width: 100%", POSTER, [720, 405]),
        ("width: 200px; height: 200px", POSTER, [200, 200]),
    ],
)
def test_the_element_is_sized_like_a_video(browser, site, style, content, box):
    with opened(browser, site, f'{SCRIPT}<light-render scene="hero" style="{style}">{content}</light-render>') as page:
        assert page.run("return element.ready")
        assert box_of(page) == box


@pytest.mark.parametrize(("fit", "corner"), [("", (255, 255, 255)), ("cover", NAVY)])
def test_fit_cover_crops_instead_of_letterboxing(browser, site, fit, corner):
    element = f'<light-render scene="hero" fit="{fit}" style="width: 200px; height: 200px">{POSTER}</light-render>'
    with opened(browser, site, SCRIPT + element) as page:
        page.run("await element.ready")
        assert corner_color(page) == corner


@pytest.mark.parametrize(("css_width", "ratio", "pixels"), [(400, 1, 400), (400, 2, 800), (400, 3, 800), (640, 2, 960)])
def test_it_draws_at_the_devices_resolution_within_its_limits(browser, site, css_width, ratio, pixels):
    body = f'<script src="large.js"></script><light-render scene="large" style="width: {css_width}px"></light-render>'
    with opened(browser, site, body, device_scale_factor=ratio) as page:
        assert canvas_size(page) == (pixels, pixels * 9 // 16)


def test_slow_frames_lower_the_resolution(browser, site):
    slow_frames = "{ let now = 0; window.requestAnimationFrame = (call) => setTimeout(() => call((now += 80))); }"
    body = '<script src="large.js"></script><light-render scene="large" style="width: 960px"></light-render>'
    with opened(browser, site, body, size=(960, 540), init=[slow_frames]) as page:
        page.run("await element.ready")
        page.page.wait_for_function(
            "document.querySelector('light-render').shadowRoot.querySelector('canvas').width < 960"
        )
        assert canvas_size(page) == (960, 540)  # a paused frame has time to be sharp


@pytest.mark.parametrize("poster", [POSTER, '<img src="poster.png" width="160" height="90" alt="">'])
def test_the_poster_shows_until_the_first_frame_and_the_layout_does_not_shift(browser, site, poster):
    with opened(browser, site, f'<light-render scene="hero">{poster}</light-render><p>Below') as page:
        before = [page.page.locator(name).bounding_box() for name in ("img", "p")]
        assert corner_color(page, "img") == MAGENTA
        page.page.add_script_tag(url="hero.js")
        assert page.run("return element.ready")
        assert [page.page.locator(name).bounding_box() for name in ("img", "p")] == before
        assert corner_color(page) == NAVY


def test_the_poster_stays_without_webgl2(browser, site):
    with opened(browser, site, HERO, init=[WITHOUT_WEBGL2]) as page:
        assert page.run("element.seek(1); element.send(); return element.ready") is False
        assert corner_color(page) == MAGENTA


def test_a_lost_context_shows_the_poster_until_it_is_restored(browser, site):
    with opened(browser, site, HERO, init=[COUNT_GL_CALLS]) as page:
        page.run("await element.ready")
        before = page.frame(0.3)
        page.run(
            "window.loser = contexts[0].getExtension('WEBGL_lose_context'); loser.loseContext(); await afterFrames(3)"
        )
        assert corner_color(page) == MAGENTA
        page.run("loser.restoreContext()")
        page.page.wait_for_function("document.querySelector('light-render').shadowRoot.querySelector('.live')")
        assert (page.pixels() == before).all()


def test_twenty_elements_from_two_scripts_share_one_context(browser, site):
    elements = '<light-render scene="hero" style="width: 128px"></light-render>' * 19
    body = f'<script src="relay.js"></script>{SCRIPT}<light-render scene="relay" style="width: 128px"></light-render>{elements}'
    with opened(browser, site, body, init=[COUNT_GL_CALLS]) as page:
        assert (
            page.run("return Promise.all([...document.querySelectorAll('light-render')].map((one) => one.ready))")
            == [True] * 20
        )
        assert page.run("return contexts.length") == 1
        assert corner_color(page) == NAVY


@pytest.mark.parametrize("ending", ["element.remove()", "element.destroy()"])
def test_removing_the_element_frees_its_resources(browser, site, ending):
    with opened(browser, site, HERO, init=[COUNT_GL_CALLS]) as page:
        assert page.run("await element.ready; return textures") > 0
        assert page.run(f"{ending}; return [await drawsIn(3), textures, contexts[0].isContextLost()]") == [0, 0, True]


def test_an_element_that_is_moved_or_added_again_goes_on_drawing(browser, site):
    with opened(browser, site, HERO, init=[COUNT_GL_CALLS]) as page:
        page.run("await element.ready; element.remove(); await afterFrames(5); document.body.append(element)")
        assert page.run("return drawsIn(3)") > 0
        assert corner_color(page) == NAVY


def test_nothing_is_drawn_off_screen_in_a_hidden_tab_or_while_paused(browser, site):
    with opened(browser, site, f'{HERO}<div style="height: 5000px"></div>', init=[COUNT_GL_CALLS]) as page:
        hide = "Object.defineProperty(document, 'hidden', { value: argument, configurable: true })"
        assert page.run("await element.ready; return drawsIn(3)") > 0
        assert page.run("scrollTo(0, 3000); return drawsIn(5)") == 0
        assert page.run("scrollTo(0, 0); return drawsIn(3)") > 0
        assert page.run(f"{hide}; return drawsIn(5)", True) == 0
        assert page.run(f"{hide}; document.dispatchEvent(new Event('visibilitychange')); return drawsIn(3)", False) > 0
        assert page.run("element.pause(); return drawsIn(5)") == 0
        assert page.run("element.play(); return drawsIn(3)") > 0


RELAY = '<script src="relay.js"></script><light-render scene="relay"></light-render>'


def test_a_scene_at_rest_is_not_drawn_until_the_visitor_acts(browser, site):
    with opened(browser, site, RELAY, init=[COUNT_GL_CALLS]) as page:
        assert page.run("await element.ready; return drawsIn(5)") == 0
        page.page.mouse.click(50, 90)
        assert page.run("return drawsIn(3)") > 0
        assert page.run("element.seek(200); return drawsIn(5)") == 0


@pytest.mark.parametrize(
    ("action", "timeline"),
    [
        (lambda page: page.page.mouse.click(280, 90), {"tap": [{"at": 1, "x": 0.875}]}),
        (lambda page: page.page.touchscreen.tap(40, 90), {"tap": [{"at": 1, "x": 0.125}]}),
        (
            lambda page: page.run("element.send({ duration: 2, direction: 'left' })"),
            {"message": [{"at": 1, "duration": 2, "direction": "left"}]},
        ),
    ],
    ids=["click", "touch", "send"],
)
def test_a_click_sends_relay_a_message_even_through_other_content(browser, site, action, timeline):
    headline = '<h1 style="position: absolute; inset: 0; margin: 0">A headline</h1>'
    with opened(browser, site, RELAY + headline, has_touch=True) as page:
        page.run("await element.ready; element.pause(); element.seek(1)")
        action(page)
        shown = page.frame(1.7)
    assert live_psnr(shown, frame(build_scene("relay", size=SIZE, ghost=False, **timeline), 1.7)) >= MIN_PSNR
    assert live_psnr(shown, frame(build_scene("relay", size=SIZE, ghost=False), 1.7)) < 30


def test_a_vertical_swipe_scrolls_the_page(browser, site):
    with opened(browser, site, f'{RELAY}<div style="height: 5000px"></div>', has_touch=True, is_mobile=True) as page:
        page.run("await element.ready")
        touch = page.page.context.new_cdp_session(page.page)
        for kind, y in [("touchStart", 170), *(("touchMove", y) for y in range(150, 0, -20))]:
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 100, "y": y}]})
        page.page.wait_for_function("scrollY > 50")


def test_reduced_motion_shows_the_still_version_and_follows_the_setting(browser, site):
    with opened(browser, site, HERO, init=[COUNT_GL_CALLS], reduced_motion="reduce") as page:
        assert page.run("await element.ready; return drawsIn(5)") == 0
        assert live_psnr(page.frame(0.3), frame(spinner(reduced_motion=True), 0.3)) >= MIN_PSNR
        page.page.emulate_media(reduced_motion="no-preference")
        assert page.run("element.play(); return drawsIn(3)") > 0
        assert live_psnr(page.frame(0.3), frame(spinner(), 0.3)) >= MIN_PSNR


def test_it_works_from_a_file_under_a_strict_policy_and_fetches_nothing(browser, site):
    with opened(browser, site, HERO, policy=STRICT_POLICY, offline=True) as page:
        assert page.run("return element.ready")
        assert box_of(page) == list(SIZE)
        assert corner_color(page) == NAVY


@pytest.mark.parametrize(
    "call", ["seek(-1)", "seek('soon')", "send({ direction: 'sideways' })", "send({ duration: 0 })"]
)
def test_a_wrong_argument_is_a_range_error(browser, site, call):
    with opened(browser, site, HERO) as page:
        assert page.run(f"try {{ element.{call} }} catch (error) {{ return error.name }}") == "RangeError"


def test_markup_stays_text_and_the_script_holds_no_path(browser, tmp_path):
    markup = "<img src=x onerror=alert(1)>\"'`${x}"
    logo = write(tmp_path / "private folder/logo.svg", (ROOT / "tests/logos/badge.svg").read_text())
    source = write(tmp_path / "private folder/a.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(0, 0, .5, 1); }")
    layers = [{"effect": "picture", "params": {"image": logo}}, text(f"</script>{markup}", height=0.3)]
    scene = build_scene("shader", source=source, layer=layers, size=SIZE)
    render(scene, tmp_path / f"{markup}.js")
    script = (tmp_path / f"{markup}.js").read_text()
    assert not re.search(f"private|{tmp_path.name}|{ROOT.name}/|</script|<img", script)
    with opened(browser, tmp_path, f"<script>{script}</script><light-render></light-render>") as page:
        assert page.run("element.setAttribute('scene', argument); return element.ready", markup)
        assert live_psnr(page.frame(0), frame(scene, 0)) >= MIN_PSNR


def test_the_player_is_small():
    assert len(gzip.compress(player_source().encode())) <= 15_000


def test_the_batch_gallery_plays_each_jobs_own_script(browser, cli, tmp_path):
    for folder, color in (("a", "navy"), ("b", "#f0f")):
        write(
            f"in/{folder}/hero.toml",
            f'effect = "fill"\nsize = "64x36"\noutputs = ["hero.js"]\nparams.color = "{color}"',
        )
    assert cli("batch", "in", "--out", "out").status == 0
    with opened(browser, tmp_path, "", size=(1200, 1600)) as page:
        page.page.goto((tmp_path / "out/index.html").as_uri())
        page.page.wait_for_function(
            "[...document.querySelectorAll('light-render')].every((one) => one.shadowRoot?.querySelector('.live'))"
        )
        read = "(one) => [...one.shadowRoot.querySelector('canvas').getContext('2d').getImageData(0, 0, 1, 1).data]"
        colors = page.run(f"return [...document.querySelectorAll('light-render')].map({read})")
        assert '<light-render scene="hero">' in page.page.locator("pre").first.text_content()
    assert most_difference(np.array(colors)[:, :3], [NAVY, MAGENTA]) == 0
