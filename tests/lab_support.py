"""Starts a lab for a test, on a free loopback port, and drives it through its WebSocket or through its page."""

import base64
import io
import json
import re
import signal
import subprocess
import uuid
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from urllib.parse import urlsplit

import aiohttp
import numpy as np
import psutil
from lightrender import load_scene, render
from PIL import Image
from playwright.sync_api import expect
from support import COMMAND, ROOT

PATIENCE_SECONDS = 120
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


class Lab:
    def __init__(self, folder, *arguments, port=0):
        self.folder = folder
        command = [*COMMAND, "lab", *arguments, "--no-open", "--json", "--port", str(port)]
        self.process = psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        self.url = json.loads(line)["url"]
        parts = urlsplit(self.url)
        self.origin, self.port, self.token = f"http://{parts.netloc}", parts.port, parts.query.removeprefix("token=")

    @property
    def processes(self):
        return [self.process, *self.process.children(recursive=True)]

    def stop(self):
        """Stops the lab as Ctrl-C does, and returns its standard error."""
        self.process.send_signal(signal.SIGINT)
        return self.process.communicate(timeout=PATIENCE_SECONDS)[1]

    @asynccontextmanager
    async def client(self):
        address = f"{self.origin}/socket?token={self.token}&page={uuid.uuid4()}"
        async with aiohttp.ClientSession() as session, session.ws_connect(address) as socket:
            client = Client(socket)
            await client.until(lambda message: message["type"] == "state")
            yield client


@contextmanager
def running_lab(folder, *arguments, port=0):
    lab = Lab(folder, *arguments, port=port)
    try:
        yield lab
    finally:
        if lab.process.poll() is None:
            assert "Traceback" not in (printed := lab.stop()), printed


class Client:
    """A WebSocket client that sends the server the same messages as the page does."""

    def __init__(self, socket):
        self.socket = socket
        self.document = self.export = self.picture = None
        self.edits = self.asks = self.pictures = 0

    async def until(self, condition, acknowledge=True):
        while True:
            message = await self.socket.receive()
            if message.type == aiohttp.WSMsgType.BINARY:
                message = self.picture = json.loads(message.data[4 : 4 + int.from_bytes(message.data[:4])])
                self.pictures += 1
                if acknowledge:
                    await self.tell("seen")
            elif (message := message.json())["type"] == "state":
                self.document, self.export = message["document"], message["export"]
            if condition(message):
                return message

    async def tell(self, action, **details):
        await self.socket.send_json({"do": action, **details})

    async def ask(self, action, **details):
        self.asks += 1
        await self.tell(action, ask=self.asks, **details)
        return await self.until(lambda message: message.get("ask") == self.asks)

    async def open(self, name):
        before = self.document and self.document["id"]
        assert "error" not in await self.ask("open", name=name, discard=True)
        if not self.document or self.document["id"] == before or self.document["name"] != name:
            await self.until(
                lambda _: self.document and self.document["id"] != before and self.document["name"] == name
            )

    def edit_of(self, path, value):
        self.edits += 1
        return {"number": self.edits, "document": self.document["id"], "changes": [{"path": path, "value": value}]}

    async def edit(self, path, value):
        return await self.ask("edit", **self.edit_of(path, value))


class Page:
    """The lab's page in Chromium, with a method for each action of a user."""

    def __init__(self, page, lab):
        self.page, self.lab, self.folder = page, lab, lab.folder
        self.errors = []
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("console", self._note_error)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        self.preview = page.get_by_role("img", name="Preview")

    def __getattr__(self, name):
        return getattr(self.page, name)

    def _note_error(self, message):
        if message.type == "error":
            self.errors.append(f"{message.location['url']}: {message.text}")

    def take_errors(self):
        """Returns the page's errors and forgets them, so that an error fails one test and not all that follow."""
        errors, self.errors = self.errors, []
        return errors

    def open(self, name, text=None):
        """Opens a preset, after writing `text` to it if given. It avoids the gallery, whose pictures take seconds."""
        if text is not None:
            (self.folder / name).write_text(text, encoding="utf-8")
        self.run("(await module('connection')).ask('open', { name: value, discard: true })", name)
        expect(self.locator("h1")).to_have_text(name)
        self.evaluate("document.activeElement.blur()")

    def run(self, expression, value=None):
        return self.evaluate(
            f"async (value) => {{ const module = (name) => import(`/page/core/${{name}}.js`); return {expression}; }}",
            value,
        )

    def wait_until(self, condition, give="null"):
        """Waits for `condition`, and returns the value of `give` at that same moment.

        Both are JavaScript expressions, which can read the page's `state` and `playhead`.
        """
        return self.evaluate(
            f"""async () => {{
                const {{ state }} = await import("/page/core/state.js");
                const playhead = await import("/page/time/playhead.js");
                const end = Date.now() + {PATIENCE_SECONDS * 1000};
                while (!({condition})) {{
                    if (Date.now() > end) throw new Error("it never came true");
                    await new Promise((resolve) => setTimeout(resolve, 25));
                }}
                return {give};
            }}"""
        )

    def button(self, name):
        return self.get_by_role("button", name=name, exact=isinstance(name, str))

    def control(self, name):
        """The row of a parameter's control. Its section is opened if it is collapsed."""
        row = self.locator(f'.control[data-name="{name}"]').first
        row.evaluate("(row) => row.closest('details')?.setAttribute('open', '')")
        return row

    def field(self, name):
        """A control's text box."""
        return self.control(name).locator("input:not([type]), textarea").first

    def type(self, name, text):
        field = self.field(name)
        field.fill(text)
        field.blur()

    def point(self, x, y, of=None):
        box = (of or self.preview).bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def drag(self, start, end):
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(*end, steps=3)
        self.mouse.up()

    def ruler_at(self, share):
        return self.point(share, 0.5, self.get_by_role("slider", name="Playhead"))

    @property
    def time(self):
        return self.evaluate("async () => (await import('/page/time/playhead.js')).now()")

    @property
    def table(self):
        self.wait_until("!state.unconfirmed")
        return self.run("(await module('state')).state.preset.table")

    def pixels(self):
        """Waits for the full-quality picture of the current preset and time, and returns it as RGBA."""
        address = self.wait_until(
            "!state.unconfirmed && state.picture?.exact && state.picture.version === state.preset.version"
            " && state.picture.time === playhead.now()",
            give="document.querySelector('canvas[aria-label=Preview]').toDataURL()",
        )
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))))

    def save(self):
        self.button("Save").click()
        expect(self.locator(".saved")).to_have_text("Saved")

    def drop(self, name, content):
        transfer = self.evaluate_handle(
            """([name, bytes]) => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([new Uint8Array(bytes)], name));
                return transfer;
            }""",
            [name, list(content)],
        )
        self.preview.dispatch_event("drop", {"dataTransfer": transfer})

    def serious_findings(self):
        if not self.evaluate("'axe' in window"):
            self.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
        found = self.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")["violations"]
        serious = [one for one in found if one["impact"] in ("serious", "critical")]
        return [(one["id"], [re.sub(r"\s+", " ", node["html"])[:120] for node in one["nodes"]]) for one in serious]


class Line:
    """Intercepts the page's connection to its server, to cut it or to delay requests for pictures."""

    def __init__(self, page):
        self.is_cut = self.holds_pictures = False
        self.held = None
        page.route_web_socket(re.compile("/socket"), self._connect)

    def _connect(self, route):
        if self.is_cut:
            return route.close()
        self._route, self._server = route, route.connect_to_server()
        route.on_message(partial(self._pass_on, route))

    def _pass_on(self, route, message):
        if route is not self._route:  # the message was already under way when the connection was cut
            return
        if self.holds_pictures and json.loads(message)["do"] == "show":
            self.held = message
        else:
            self._server.send(message)

    def release(self):
        self.holds_pictures = False
        self._server.send(self.held)

    def cut(self):
        self.is_cut = True
        route, self._route = self._route, None
        self._server.close()
        route.close()


def new_tab(context, lab, line=False):
    page = Page(context.new_page(), lab)
    page.line = line and Line(page)
    page.goto(lab.url)
    page.wait_until("state.told")
    return page


def exported(preset, time, tmp_path):
    render(load_scene(preset, at=time), tmp_path / "exported.png")
    return np.asarray(Image.open(tmp_path / "exported.png").convert("RGBA"))


def centre_of(page):
    pixels = page.pixels()
    return pixels[len(pixels) // 2, pixels.shape[1] // 2, :3].tolist()
