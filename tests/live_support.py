"""Opens exported live scenes in Chromium."""

import base64
import io
from contextlib import contextmanager

import numpy as np
from lightrender import check_timing, render
from lightrender.jobs.timing.curve import ProbeCurve, mean_difference, patch_at
from PIL import Image

MIN_PSNR = 38
# What phones and Firefox lack: drawing, blending and filtering of 32-bit floats, and 16-bit normalised textures.
HIDE_EXTENSIONS = """{
  const hidden = ["EXT_color_buffer_float", "EXT_float_blend", "OES_texture_float_linear", "EXT_texture_norm16"];
  const original = WebGL2RenderingContext.prototype.getExtension;
  WebGL2RenderingContext.prototype.getExtension = function (name) {
    return hidden.includes(name) ? null : original.call(this, name);
  };
}"""
# Plays from time 0 on a clock of its own, with a pointer event before each frame, and returns a patch of every frame.
PLAY_ON_A_CLOCK = """
  const { rate, pointer, patch: [left, top, right, bottom] } = argument;
  const real = { requestAnimationFrame, now: performance.now };
  element.pause();
  element.seek(0);
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  let [now, callbacks] = [0, []];
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => callbacks.push(callback);
  const reader = new OffscreenCanvas(right - left, bottom - top).getContext("2d", { willReadFrequently: true });
  element.play();
  const patches = pointer.map(([clientX, clientY, isPresent], frame) => {
    now = (1000 * frame) / rate;
    const event = new PointerEvent(isPresent ? "pointermove" : "pointerout", { clientX, clientY, isPrimary: true });
    dispatchEvent(Object.defineProperty(event, "timeStamp", { value: now }));
    for (const callback of callbacks.splice(0)) callback(now);
    reader.reset();
    reader.drawImage(element.shadowRoot.querySelector("canvas"), -left, -top);
    return [...reader.getImageData(0, 0, right - left, bottom - top).data];
  });
  element.pause();
  [window.requestAnimationFrame, performance.now] = [real.requestAnimationFrame, real.now];
  for (const callback of callbacks) requestAnimationFrame(callback);
  return patches;
"""
STRICT_POLICY = "default-src 'none'; script-src file:; img-src file:"


class LivePage:
    """A page with one or more <light-render> elements. `element` in a script is the first."""

    def __init__(self, page):
        self.page = page
        self.is_down = False

    def run(self, script, argument=None):
        return self.page.evaluate(
            f"async (argument) => {{ const element = document.querySelector('light-render'); {script} }}", argument
        )

    def pixels(self, script=""):
        """The element's own canvas as RGBA, straight after running a script."""
        url = self.run(f"{script}; return element.shadowRoot.querySelector('canvas').toDataURL()")
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGBA"))

    def frame(self, time):
        return self.pixels(f"element.pause(); element.seek({time})")

    def half_life(self, scene, probe, rate):
        """Plays at `rate` Hz on a controlled clock while a visitor follows `scene`'s pointer, and measures as `timing` does."""
        times = np.arange(round(scene.seconds * rate)) / rate
        places, present, _ = scene.tree().input.path.at(times)
        pointer, patch = np.c_[places * scene.size, present].tolist(), patch_at(probe, scene.size)
        patches = self.run(PLAY_ON_A_CLOCK, {"rate": rate, "pointer": pointer, "patch": list(patch)})
        patches = np.reshape(patches, (len(times), 1, -1, 4))
        levels = np.array([mean_difference(patches[0], later) for later in patches])
        return ProbeCurve(times, levels).figures().half_life_seconds

    def replay(self, trace, size):
        """Sends a timeline's pointer keys as real mouse events, each at its own scene time."""
        is_down = self.is_down
        for key in trace:
            self.run(f"element.pause(); element.seek({key['at']})")
            if "x" in key:
                self.page.mouse.move(key["x"] * size[0], key["y"] * size[1])
            if key.get("down", is_down) != is_down:
                is_down = self.is_down = key["down"]
                self.page.mouse.down() if is_down else self.page.mouse.up()
            if key.get("away"):
                self.page.mouse.move(size[0] + 40, size[1] + 40)


@contextmanager
def opened(browser, folder, body, *, size=(640, 360), init=(), policy=None, **context_options):
    """A page from file://, on which any error fails the test."""
    meta = (
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        if policy
        else "<style>body { margin: 0 }</style>"
    )
    (folder / "page.html").write_text(f'<!doctype html><meta charset="utf-8">{meta}{body}', encoding="utf-8")
    context = browser.new_context(viewport={"width": size[0] + 80, "height": size[1] + 80}, **context_options)
    try:
        page = context.new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on(
            "console",
            lambda one: (
                errors.append(one.text)
                if one.type == "error" or "GL_INVALID" in one.text or "WebGL: INVALID" in one.text
                else None
            ),
        )
        for script in init:
            page.add_init_script(script)
        page.goto((folder / "page.html").as_uri())
        yield LivePage(page)
        assert errors == [], errors
    finally:
        context.close()


@contextmanager
def live(browser, folder, scene, *, half_floats=False, paused=True, init=(), **options):
    """Exports the scene and shows it at its own size, in the page's top left corner."""
    render(scene, folder / "scene.js")
    pause = "<script>document.querySelector('light-render').pause()</script>" if paused else ""
    body = f'<script src="scene.js"></script><light-render scene="scene"></light-render>{pause}'
    init = [*init, *[HIDE_EXTENSIONS] * half_floats]
    with opened(browser, folder, body, size=scene.size, init=init, **options) as page:
        assert page.run("return element.ready")
        # The element ignores the pointer until the browser has reported that it is on screen.
        page.run("await new Promise((done) => new IntersectionObserver(() => setTimeout(done)).observe(element))")
        yield page


def half_lives(browser, folder, live_scene, scripted_scene, probe):
    """The half-life that `timing` finds offline, and those of the live scene at three refresh rates with the same pointer."""
    expected = check_timing(scripted_scene, [30], probe).as_json()["rates"][0]["half_life_seconds"]
    with live(browser, folder, live_scene) as page:
        return expected, [page.half_life(scripted_scene, probe, rate) for rate in (30, 60, 144)]


def premultiplied(pixels):
    """RGB or straight RGBA as premultiplied RGBA, in which invisible colours do not count."""
    pixels = np.asarray(Image.fromarray(pixels).convert("RGBA"), float)
    return np.dstack([pixels[..., :3] * pixels[..., 3:] / 255, pixels[..., 3]])


def live_psnr(shown, offline):
    channels = slice(offline.shape[2])
    error = premultiplied(shown)[..., channels] - premultiplied(offline)[..., channels]
    return float(10 * np.log10(255**2 / max(np.mean(error**2), 1e-10)))
