import gc
import json
import os
import shutil
import signal
from contextlib import closing
from functools import cache
from pathlib import Path
from types import CodeType
from typing import NamedTuple

# Before numpy loads: its BLAS threads would only spin, on cores that the renderer needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from lightrender import RenderError
from lightrender.cli.main import run
from lightrender.gpu.context import Gpu
from support import SharedContext

# What makes a test slow. `make check` leaves such tests out.
SLOW_FOLDERS = {"export", "jobs", "lab", "live", "project"}  # they run whole jobs, servers and installations
SLOW_FIXTURES = {"browser"}
SLOW_HELPERS = {"cambi", "check_timing", "peak_megabytes", "process"}
CHROMIUM_FLAGS = (
    "--use-angle=swiftshader --enable-unsafe-swiftshader --ignore-gpu-blocklist --enable-gpu --disable-quic "
    "--no-first-run --disable-background-networking --disable-component-update --disable-sync"
)


def pytest_configure():
    # A runner in the background ignores Ctrl-C, and so would every command that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def names_in(code):
    """The global names that a function and its inner functions use."""
    return set(code.co_names).union(*(names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def is_slow(item):
    """Whether `make check` leaves this test out. Only the first case of a parametrized test can be quick."""
    return (
        item.path.relative_to(Path(__file__).parent).parts[0] in SLOW_FOLDERS
        or SLOW_FIXTURES.intersection(item.fixturenames)
        or SLOW_HELPERS & names_in(item.function.__code__)
        or hasattr(item.function, "hypothesis")
        or (hasattr(item, "callspec") and any(item.callspec.indices.values()))
    )


@pytest.hookimpl(tryfirst=True)  # before -m selects by the markers
def pytest_collection_modifyitems(items):
    for item in filter(is_slow, items):
        item.add_marker("slow")


def pytest_collection_finish():
    gc.freeze()  # or each collection, such as a closing film's, would go through thousands of tests


@cache
def has_llvmpipe():
    try:
        with closing(Gpu("cpu")) as gpu:
            return "llvmpipe" in gpu.name
    except RenderError:
        return False


def lacks_its_renderer(item):
    return item.get_closest_marker("llvmpipe") and not has_llvmpipe()


def pytest_runtest_setup(item):
    # A patch may be meant to change how a context is opened or a program is compiled.
    SharedContext.is_allowed = "monkeypatch" not in item.fixturenames
    if lacks_its_renderer(item):
        pytest.skip("this test is about llvmpipe, which is not installed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI, the only test that may be skipped is one about llvmpipe on a machine that has only a GPU."""
    report = yield
    if report.skipped and os.environ.get("CI") and not lacks_its_renderer(item):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, with `tmp_path` as the working folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: Ran(run(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("google-chrome")
        chromium = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS.split())
        yield chromium
        chromium.close()
