import contextlib
import gzip
import signal
import struct
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from batch_support import workers_of
from lightrender import InputError
from lightrender.media.image import read_image
from pictures import data_url

DISC = '<circle cx="50" cy="50" r="30"/>'
BLUR = '<feGaussianBlur stdDeviation="9"/>'


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>'.encode()


def filtered(primitives, region=""):
    return svg(f'<filter id="f" {region}>{primitives}</filter><g filter="url(#f)">{DISC}</g>')


def chain_of(step, count=30):
    return "".join(step(level, level + 1) for level in range(count))


def png_header(side):
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0), b"IDAT")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


ENTITIES = chain_of(lambda this, other: f'<!ENTITY e{this} "&e{other};&e{other};">')
VARIABLES = chain_of(lambda this, other: f"--v{this}:var(--v{other}) var(--v{other});")
MASKS = chain_of(lambda this, other: f'<mask id="m{this}">' + 2 * f'<circle r="9" mask="url(#m{other})"/>' + "</mask>")
USES = chain_of(lambda this, other: f'<g id="u{this}"><use href="#u{other}"/><use href="#u{other}"/></g>')
KEPT_RESULTS = chain_of(lambda this, _: f'<feFlood result="r{this}"/>', 400)
HUGE_REGION = 'x="-99" y="-99" width="199" height="199"'
OVER_LIMIT = {
    "deep": (svg("<g>" * 250 + DISC + "</g>" * 250), "nested more than 200 deep"),
    "entities": (f'<!DOCTYPE svg [{ENTITIES}<!ENTITY e30 "ha">]>'.encode() + svg("<desc>&e0;</desc>"), "entities"),
    "uses": (svg(USES), "more than 1,000,000 elements"),
    "gzip": (gzip.compress(b" " * 1_000_000) * 2000, "limit of 50 MB"),
    "variables": (svg(f'<g style="{VARIABLES}--v30:red;fill:var(--v0)"/>'), "CSS variables grow past"),
    "masks": (svg(f'{MASKS}<circle r="9" mask="url(#m0)"/>'), "limit of (processor time|memory)"),
    "selector": (
        svg(f"<style>a {'g ' * 12}{{fill:red}}</style>" + "<g>" * 90 + "</g>" * 90),
        "limit of processor time",
    ),
    "octaves": (filtered('<feTurbulence baseFrequency="0.1" numOctaves="9999999"/>'), "limit of processor time"),
    "layers": (filtered(KEPT_RESULTS, HUGE_REGION), "limit of memory"),
    "radius": (filtered('<feMorphology radius="9999"/>'), "radius of <feMorphology> is over the limit"),
    "picture": (svg(f'<image href="{data_url("png", png_header(12000))}"/>'), "limit of 100 megapixels"),
    "billboard": (svg(f'<image href="{data_url("png", png_header(90000))}"/>'), "limit of 100 megapixels"),
}


@pytest.fixture
def disc(tmp_path):
    (path := tmp_path / "disc.svg").write_bytes(svg(DISC))
    return path


@pytest.mark.parametrize("name", OVER_LIMIT)
def test_a_file_that_exceeds_a_limit_is_refused(tmp_path, name):
    data, limit = OVER_LIMIT[name]
    (path := tmp_path / "runaway.svg").write_bytes(data)
    with pytest.raises(InputError, match=f"runaway.svg: .*{limit}"):
        read_image(path, 4096)


def test_a_crash_is_a_refusal_and_the_next_file_is_drawn(tmp_path, disc):
    """No element is deeply nested, but resvg follows the chain of masks recursively and overflows its stack."""
    chain = chain_of(lambda this, other: f'<mask id="m{this}"><circle r="9" mask="url(#m{other})"/></mask>', 600)
    (path := tmp_path / "chain.svg").write_bytes(svg(f'{chain}<circle r="9" mask="url(#m0)"/>'))
    with pytest.raises(InputError, match=r"chain\.svg: .*crashed"):
        read_image(path, 16)
    assert read_image(disc, 16)[8, 8, 3] == 1


def test_the_deepest_file_that_is_allowed_is_drawn(tmp_path, disc):
    (path := tmp_path / "deep.svg").write_bytes(svg("<g>" * 198 + DISC + "</g>" * 198))
    assert (read_image(path, 16) == read_image(disc, 16)).all()


def test_a_circular_use_is_ignored(tmp_path, disc):
    (path := tmp_path / "ring.svg").write_bytes(svg(f'<g id="a" fill="var(--a, black)"><use href="#a"/></g>{DISC}'))
    assert (read_image(path, 16) == read_image(disc, 16)).all()


def test_one_worker_draws_every_size_for_every_thread(disc):
    read_image(disc, 16)
    before = workers_of(psutil.Process())
    with ThreadPoolExecutor(2) as pool:
        shapes = list(pool.map(lambda side: read_image(disc, side).shape[0], range(8, 16)))
    assert shapes == list(range(8, 16))
    assert workers_of(psutil.Process()) == before != []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_long_drawing_ends_with_its_process(tmp_path, number):
    (path := tmp_path / "slow.svg").write_bytes(filtered(BLUR * 20))
    code = f"""if True:
        import pathlib, signal
        from lightrender.media.image import read_image
        signal.signal(signal.SIGINT, signal.default_int_handler)
        read_image(pathlib.Path({str(path)!r}), 4096)"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as process:
        parent = psutil.Process(process.pid)
        while not (drawing := [child for child in parent.children() if child.memory_info().rss > 100e6]):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(number)
    assert process.returncode == -number
    # The drawing would take minutes.
    used = 0
    with contextlib.suppress(psutil.NoSuchProcess):
        while drawing[0].status() != psutil.STATUS_ZOMBIE and used < 5:
            used = drawing[0].cpu_times().user
            time.sleep(0.05)
    assert used < 5
