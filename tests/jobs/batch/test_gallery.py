"""The gallery and its embed snippets, in Chromium."""

import pytest
from batch_support import preset, write
from lightrender.cli.main import run

WORD = "<i>&amp;\"'$title"
NAME = "<img src=x onerror=\"document.title='ran'\"> & #1?"
IS_PLAYING = "video => video.currentTime > 0 && !video.paused"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    preset(folder / f"in/{NAME}.toml", seconds=1, matrix={"word": [WORD]})
    preset(folder / "in/<u>/moving.toml", outputs=["moving.gif"])
    preset(folder / "in/<u>/<s>lost.toml", device=999)
    assert run(["batch", str(folder / "in"), "--out", str(folder / "out"), "--quiet"]) == 1
    return folder / "out"


@pytest.fixture
def visit(browser, out):
    contexts = []

    def open_page(name="index.html", **options):
        contexts.append(browser.new_context(permissions=["clipboard-read", "clipboard-write"], offline=True, **options))
        page = contexts[-1].new_page()
        page.asked, page.errors = [], []
        page.on("request", lambda request: page.asked.append(request.url))
        page.on("pageerror", lambda error: page.errors.append(error))
        page.goto((out / name).as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()


def wait_for(page, selector, condition):
    page.locator(selector).scroll_into_view_if_needed()
    page.wait_for_function(condition, arg=page.locator(selector).element_handle())


def test_the_gallery_plays_offline_and_escapes_users_text(visit, out):
    page = visit()
    wait_for(page, "video", IS_PLAYING)
    assert page.locator("video").evaluate("video => video.videoWidth") == 64
    wait_for(page, "img", "image => image.currentSrc.endsWith('.gif') && image.naturalWidth == 64")
    assert page.locator("h2").all_text_contents() == ["Failed", "<u>"]
    assert page.locator("h3").all_text_contents() == ["<u>/<s>lost", f"{NAME}-i-amp-title", "moving"]
    assert page.locator(".values").text_content() == f"word {WORD}"
    assert "no such device" in page.locator(".problem").text_content()
    assert "64 \N{MULTIPLICATION SIGN} 36" in page.locator("article").last.text_content()
    assert (page.locator("i, u, s").count(), page.title(), page.errors) == (0, "3 renders · lightrender", [])
    assert all(url.startswith((out.as_uri(), "data:")) for url in page.asked)
    page.get_by_role("button", name="Pause").click()
    assert page.locator("video").evaluate("video => video.paused")


def test_with_reduced_motion_nothing_moves_until_asked(visit):
    page = visit(reduced_motion="reduce")
    wait_for(page, "img", "image => image.naturalWidth == 64")
    assert page.locator("video").evaluate("video => video.paused")
    assert not [url for url in page.asked if url.endswith((".mp4", ".gif"))]
    page.get_by_role("button", name="Play").click()
    wait_for(page, "video", IS_PLAYING)


def test_the_gallery_can_be_filtered_and_fits_a_phone(visit):
    page = visit(viewport={"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.get_by_role("searchbox").fill("MOVING fade")
    assert page.locator("h3:visible").all_text_contents() == ["moving"]
    page.locator("label.failed").click()
    assert page.locator("#nothing").is_visible()
    page.get_by_role("searchbox").fill("")
    assert page.locator("h2:visible, h3:visible").all_text_contents() == ["Failed", "<u>/<s>lost"]


def test_copied_snippets_play_and_honour_reduced_motion(visit, out):
    page, copied = visit(), []
    for button in page.locator(".copy").all():
        button.click()
        page.wait_for_function("button => button.textContent == 'Copied'", arg=button.element_handle())
        copied.append(page.evaluate("navigator.clipboard.readText()"))
    write(out / "site.html", '<!doctype html><meta charset="utf-8">' + "".join(copied))

    site = visit("site.html")
    wait_for(site, "video", IS_PLAYING)
    assert site.locator("video").get_attribute("aria-label") == WORD
    wait_for(site, "img", "image => image.currentSrc.endsWith('.gif') && image.naturalWidth == 64")

    calm = visit("site.html", reduced_motion="reduce")
    wait_for(calm, "video", "video => video.networkState == video.NETWORK_NO_SOURCE && video.paused")
    wait_for(calm, "img", "image => image.currentSrc.endsWith('.png') && image.naturalWidth == 64")
    assert [url.rpartition(".")[2] for url in calm.asked] == ["html", "png", "png"]
