import shutil

import pytest
from lab_support import expect, new_tab, running_lab


@pytest.fixture(scope="module")
def plain_browser(browser):
    """Chromium without WebGL. The page needs none, and with it, every picture would be composited by a software GPU."""
    path = shutil.which("chromium") or shutil.which("google-chrome")
    chromium = browser.browser_type.launch(
        executable_path=path, args=["--disable-gpu", "--disable-background-networking"]
    )
    yield chromium
    chromium.close()


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture(scope="module")
def context(plain_browser):
    return plain_browser.new_context(
        viewport={"width": 1024, "height": 700}, permissions=["clipboard-read", "clipboard-write"]
    )


@pytest.fixture(scope="module")
def tab(context, lab):
    page = new_tab(context, lab)
    expect(page.get_by_role("heading", name="Presets")).to_be_visible()  # with no argument, the lab shows its gallery
    return page


@pytest.fixture
def page(tab):
    yield tab
    assert not tab.take_errors()
