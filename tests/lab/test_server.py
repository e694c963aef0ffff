"""The server, over its own loopback socket: who may use it, what it may touch, and how it ends."""

import asyncio
import http.client
import resource
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import quote

import psutil
import pytest
from lab_support import PATIENCE_SECONDS, running_lab
from lightrender.media.ffmpeg import run_ffmpeg
from PIL import Image

TINY = 'effect = "relay"\nsize = "32x18"\n'
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    outer = tmp_path_factory.mktemp("outer")
    folder = outer / "work"
    folder.mkdir()
    for name in ("own.png", "private.png"):
        Image.new("RGB", (8, 8), "teal").save(outer / name)
    (outer / "private.toml").write_text(TINY)
    (folder / "link.png").symlink_to(outer / "private.png")
    (folder / "tiny.toml").write_text(TINY)
    (folder / "shared.toml").write_text('effect = "picture"\nsize = "32x18"\nparams = { image = "../own.png" }\n')
    with running_lab(folder) as lab:
        yield lab


def request(lab, address, method="GET", body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", lab.port)
    connection.request(method, address, body, {name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    connection.close()
    return response


def cookie_of(lab):
    return request(lab, f"/?token={lab.token}").headers["Set-Cookie"].partition(";")[0]


def with_client(lab, use):
    """In a thread of its own, since Playwright may be holding this one's event loop."""

    async def run():
        async with asyncio.timeout(3 * PATIENCE_SECONDS), lab.client() as client:
            return await use(client)

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, run()).result()


def test_it_listens_on_loopback_only(lab):
    listening = [
        one.laddr.ip for process in lab.processes for one in process.net_connections() if one.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]


def test_the_token_is_traded_for_a_cookie_that_no_script_or_other_site_gets(lab):
    cookie = request(lab, f"/?token={lab.token}").headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Strict" in cookie
    page = request(lab, "/page/main.js", Cookie=cookie_of(lab), Origin=lab.origin)
    assert page.status == 200
    assert not [name for name in page.headers if name.lower().startswith("access-control")]
    assert request(lab, "/socket", Cookie=cookie_of(lab), Origin=lab.origin, **UPGRADE).status == 101


@pytest.mark.parametrize("address", ["/", "/page/main.js", "/socket", "/thumbnail?name=relay", "/sound", "/drop"])
def test_a_missing_token_and_a_foreign_host_or_origin_are_refused(lab, address):
    more, cookie = UPGRADE if address == "/socket" else {}, cookie_of(lab)
    method = "POST" if address == "/drop" else "GET"
    for headers in (
        {},
        {"Cookie": cookie + "x"},
        {"Cookie": cookie, "Host": f"other.example:{lab.port}"},
        {"Cookie": cookie, "Host": "127.0.0.1"},
        {"Cookie": cookie, "Origin": "http://other.example"},
        {"Cookie": cookie, "Origin": f"{lab.origin}0"},
        {"Cookie": cookie, "Origin": "null"},
        {"Cookie": cookie, "Sec-Fetch-Site": "same-site"},
    ):
        assert request(lab, address, method, **headers, **more).status == 403, headers
    assert request(lab, "/?token=%C3%A9").status == 403


def test_no_address_leads_outside_the_folder(lab):
    cookie, before = cookie_of(lab), set(lab.folder.parent.rglob("*"))
    for name in ("../out.png", str(lab.folder.parent / "out.png"), "..\\out.png", ".hidden", ""):
        assert request(lab, f"/drop?name={quote(name)}", "POST", b"x", Cookie=cookie).status == 400
    assert request(lab, "/drop?name=a.toml", "POST", TINY, Cookie=cookie).status == 400
    assert request(lab, "/drop?name=a.json", "POST", '{"effect": "relay"}', Cookie=cookie).status == 400
    assert request(lab, "/exported?name=tiny.toml", Cookie=cookie).status == 404
    refusal = request(lab, "/thumbnail?name=../private.toml", Cookie=cookie)
    assert refusal.headers.get_content_type() == "text/plain"
    assert request(lab, "/page/../server.py", Cookie=cookie).status in (403, 404)
    assert set(lab.folder.parent.rglob("*")) == before


def test_the_page_reads_the_scenes_own_inputs_and_nothing_else_outside_the_folder(lab):
    async def use(client):
        await client.open("shared.toml")
        await client.tell("show", document=client.document["id"], time=0)
        await client.until(lambda _: client.picture)
        for name in ("../private.png", "../absent.png", str(lab.folder.parent / "private.png"), "link.png"):
            assert "outside the lab's folder" in (await client.edit(["params", "image"], name))["error"]
        assert "outside" in (await client.edit(["layer"], [{"preset": "../private.toml"}]))["error"]
        for action, details in (("open", {"discard": True}), ("save", {}), ("export", {"time": 0})):
            assert "plain file name" in (await client.ask(action, name="../private.toml", **details))["error"]
        assert "already exists" in (await client.ask("save", name="tiny"))["error"]
        assert not client.document["dirty"]

    with_client(lab, use)


def test_a_full_disk_keeps_the_file_and_the_edit(lab):
    file = lab.folder / "full.toml"
    file.write_text(TINY)
    before = set(lab.folder.iterdir())

    def allow_files_of(most_bytes):
        for process in lab.processes:
            process.rlimit(resource.RLIMIT_FSIZE, (most_bytes, resource.RLIM_INFINITY))

    async def use(client):
        await client.open("full.toml")
        await client.edit(["params", "glow"], 2)
        allow_files_of(10)
        try:
            assert "not written" in (await client.ask("save"))["error"]
            assert "not written" in (await client.ask("save", name="other"))["error"]
            assert request(lab, "/drop?name=big.png", "POST", b"x" * 99, Cookie=cookie_of(lab)).status == 400
        finally:
            allow_files_of(resource.RLIM_INFINITY)
        assert file.read_text() == TINY
        assert set(lab.folder.iterdir()) == before
        await client.ask("save")

    with_client(lab, use)
    assert tomllib.loads(file.read_text())["params"] == {"glow": 2}


def test_an_edit_that_is_sent_twice_is_done_once(lab):
    async def use(client):
        await client.open("tiny.toml")
        edit = client.edit_of(["tap", 0], {"at": 1})
        edit["changes"][0]["insert"] = True
        for _ in range(2):
            await client.ask("edit", **edit)
        await client.edit(["seed"], 5)
        await client.until(lambda _: "seed" in client.document["table"])
        assert client.document["table"]["tap"] == [{"at": 1}]

    with_client(lab, use)


def test_two_pictures_at_most_are_unseen_and_then_the_newest_request_wins(lab):
    async def use(client):
        await client.open("tiny.toml")
        for time in (1, 2):
            await client.tell("show", document=client.document["id"], time=time)
            await client.until(lambda message: "exact" in message, acknowledge=False)
        for step in range(50):
            await client.ask("show", document=client.document["id"], time=3 + step / 100)
        assert client.pictures == 2
        await client.tell("seen")
        await client.until(lambda message: message.get("time") == 3.49)
        assert client.pictures <= 4

    with_client(lab, use)


def test_memory_is_flat_over_ten_thousand_edits(lab):
    async def megabytes_after(client, edits):
        for _ in range(edits // 25):
            for _ in range(24):
                await client.tell("edit", **client.edit_of(["params", "glow"], 1 + client.edits / 10_000))
            version = (await client.edit(["params", "line"], 1 + client.edits / 10_000))["result"]
        await client.until(lambda message: message.get("exact") and message["version"] == version)
        return sum(process.memory_info().rss for process in lab.processes) / 1e6

    async def use(client):
        await client.open("tiny.toml")
        await client.tell("show", document=client.document["id"], time=1)
        await client.until(lambda message: message.get("exact"))
        warm = await megabytes_after(client, 1000)
        assert await megabytes_after(client, 9000) - warm < 10

    with_client(lab, use)


def test_ctrl_c_leaves_no_process_and_keeps_unsaved_work(tmp_path):
    async def use(client):
        await client.tell("show", document=client.document["id"], time=1)
        await client.edit(["params", "glow"], 3)
        await client.ask("export", name="long.mp4", time=0)
        await client.until(lambda _: client.picture and client.export and client.export["done"] > 0)

    with running_lab(tmp_path, "relay", "--size", "32x18", "--seconds", "3600") as lab:
        with_client(lab, use)
        processes = lab.processes
        assert any("ffmpeg" in process.name() for process in processes)
        printed = lab.stop()
    _, alive = psutil.wait_procs(processes, timeout=10)
    assert not [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]
    assert "Traceback" not in printed
    assert "relay-unsaved.toml" in printed
    assert [path.name for path in tmp_path.iterdir()] == ["relay-unsaved.toml"]
    kept = tomllib.loads((tmp_path / "relay-unsaved.toml").read_text())
    assert kept == {"effect": "relay", "size": "32x18", "seconds": 3600, "params": {"glow": 3}}


def test_a_port_that_is_taken_and_a_bad_flag_are_named(lab, cli):
    assert f"--port {lab.port}: " in cli("lab", "--no-open", "--port", lab.port).err
    assert "--glow: must be a number" in cli("lab", "--no-open", "relay", "--glow", "lots").err
    assert "--fps: name the preset" in cli("lab", "--fps", "24").err


def test_a_sound_that_was_asked_for_arrives_though_an_edit_outdates_it(tmp_path, monkeypatch):
    run_ffmpeg(["-f", "lavfi", "-i", "sine=duration=1", str(tmp_path / "tone.wav")])
    (tmp_path / "tone.toml").write_text(TINY + 'sound = "tone.wav"\n')
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    async def new_sound(client, earlier=None):
        while client.document["sound"] in (None, earlier):
            await client.until(lambda message: message["type"] == "state")
        return client.document["sound"]

    async def use(client):
        fetch_sound = partial(asyncio.to_thread, request, lab, "/sound", Cookie=cookie_of(lab))
        version = await new_sound(client)
        first = asyncio.create_task(fetch_sound())
        await asyncio.sleep(0.1)  # the first mix takes longer, as it waits for its worker to start
        await client.edit(["seconds"], 2)
        await new_sound(client, earlier=version)
        assert [response.status for response in await asyncio.gather(first, fetch_sound())] == [200, 200]
        while len(list(tmp_path.glob("lightrender-lab-*/*.wav"))) != 1:  # the outdated one goes
            await asyncio.sleep(0.05)

    with running_lab(tmp_path, "tone.toml") as lab:
        with_client(lab, use)
