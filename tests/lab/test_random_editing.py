"""Seeded random sequences of everything that a user can do, checked against a model after each step.

The steps are the page's own requests, answered by a real `Tab`. Pictures are drawn in this process, at a tiny size.
"""

import os
import random
import shlex
import tomllib
from types import SimpleNamespace

import numpy as np
import pytest
from lightrender import InputError, Renderer, load_scene
from lightrender.lab.preset_text import rewritten
from lightrender.lab.server import session_of
from lightrender.lab.tab import Tab
from lightrender.lab.tables import value_at, with_value
from PIL import Image

# The shader has no memory, so that a frame depends only on the settings at its own time.
SHADER = """\
uniform float level = 0.5;
void mainImage(out vec4 color, vec2 pixel) {
    color = vec4(level, fract(iTime / 4.0), pixel.x / iResolution.x, 1);
}
"""
POINTER = """\
cursor = true
ghost = false
size = "48x28"
pointer = [
  { at = 0, x = 0.1, y = 0.2, down = true },
  { at = 0.5, x = 0.5, y = 0.1, ease = "spline" },
  { at = 1, x = 0.8, y = 0.6, ease = "spline", down = false },
  { at = 1.6, x = 0.3, y = 0.9, ease = "ease-in-out" },
]
"""
PRESETS = {
    "effect": POINTER + 'effect = "shader"\nseconds = 2\n\n[params]\nsource = "s.frag"  # ours\n',
    "slowed": POINTER + 'effect = "shader"\nparams.source = "s.frag"\nseconds = 2\nstart = 0.5\nspeed = 0.5\n',
    "layers": POINTER
    + 'effect = "fill"\nseconds = 2\n\n# The card.\n[[layer]]\neffect = "shader"\nparams = { source = "s.frag" }\n'
    + "width = 0.4\nheight = 0.4\nat = 0.5\nkeyframe = [{ at = 1, opacity = 0.5 }]\n",
    "film": POINTER
    + 'seconds = 2.5\n\n[[shot]]\nseconds = 1\neffect = "fill"\n\n[[shot]]  # second\nseconds = 2\neffect = "shader"\n'
    + 'params.source = "s.frag"\ntransition = "fade"\n',
}
COLORS = ["#ff0000", "#00ff00", "#0000ff", "#ffaa00"]
STEPS = 40
SEEDS = range(int(os.environ.get("LAB_SEEDS", "1")))  # set it higher to search further


class Model:
    def __init__(self, folder, seed, cli):
        self.random, self.cli, self.folder = random.Random(seed), cli, folder
        self.session = session_of(str(folder / "p.toml"), {})
        self.lab = SimpleNamespace(session=self.session, last_edits={}, preview_workers=None)
        self.tab = Tab(self.lab, None, "page")
        self.renderer = Renderer(self.session.scene, still=True)
        self.edits, self.last_request = 0, None
        self.steps = []
        self.past, self.future = [], []  # what Undo and Redo must restore, as far back as is known

    @property
    def table(self):
        return self.session.opened.table

    @property
    def entries(self):
        return [entry for entry in self.session.good.outline.entries if entry.layer]

    def request(self, action, **details):
        self.edits += 1
        details |= {"number": self.edits, "document": self.session.opened.id}
        self.last_request = action, details
        return getattr(self.tab, f"do_{action}")(**details)

    def set(self, path, value, **more):
        self.request("edit", changes=[{"path": list(path), "value": value}], **more)

    def frame(self, scene, time):
        self.renderer.update(scene, still=True)
        return self.renderer.pictures(time, [8], lambda *_: None)[8].astype(int)

    def times(self, count=3):
        clock = self.session.scene.clock
        return [clock.time_of(self.random.randrange(clock.frames)) for _ in range(count)]

    def assert_same_frames(self, before, times, shift=0.0, tolerance=0):
        for time in times:
            difference = np.abs(self.frame(before, time) - self.frame(self.session.scene, time + shift))
            assert difference.max() <= tolerance, time

    def outside(self, start, end):
        return [time for time in self.times(5) if not start <= time <= end][:3]

    def a_setting(self, entries):
        entry = self.random.choice([one for one in entries if one.content.effect in ("fill", "shader")] or [None])
        if not entry:
            raise InputError("there is nothing to set")
        if entry.content.effect == "fill":
            return entry, ("params", "color"), self.random.choice(COLORS)
        return entry, ("params", "uniform", "level"), self.random.randrange(1, 10) / 10

    # Steps that make one undo step each. They check that the rest of the picture is unchanged.

    def edit(self):
        before = self.session.scene
        entry, setting, value = self.a_setting(self.entries)
        self.set((*entry.path, *setting), value)
        self.assert_same_frames(before, self.outside(*entry.span) if entry.span else [])

    def add_key(self):
        before = self.session.scene
        entry, setting, value = self.a_setting(self.entries)
        key = with_value({"at": self.random.randrange(20) / 10, "ease": "hold"}, setting, value)
        path = [*entry.path, "keyframe", len(value_at(self.table, (*entry.path, "keyframe")) or [])]
        self.request("edit", changes=[{"path": path, "value": key, "insert": True}])
        self.assert_same_frames(before, self.outside(*entry.span) if entry.span else [])

    def take(self):
        before = self.session.good
        entry = self.random.choice(self.entries)
        since = self.random.randrange(0, 45) / 30
        times = since + np.arange(self.random.randrange(3, 20)) / 30
        x, y = self.random.random(), self.random.random()
        samples = [{"at": at, "x": x + 0.2 * np.sin(6 * at).item(), "y": y} for at in times.tolist()]
        for down in self.random.choice([(), (True,), (True, False)]):
            samples[0 if down else -2]["down"] = down
        until = float(times[-1])
        self.request("keep_take", layer=entry.path, events={"pointer": samples}, since=since, until=until)

        # Every layer that is visible receives the same pointer as before, outside the take.
        for old, new in zip(before.outline.entries, self.session.good.outline.entries, strict=True):
            if old.layer:
                assert old.span == new.span
                moments = np.arange(0.0031, 4, 0.01)
                in_take = entry.own(old.scene_time(moments))
                moments = moments[(in_take < since - 0.001) | (in_take > until + 0.001)]
                was, now = (one.layer.input.path.at(moments) for one in (old, new))
                assert np.array_equal(was.present, now.present)
                assert np.array_equal(was.down, now.down)
                assert np.abs(was.place - now.place)[was.present].max(initial=0) < 0.003
        assert self.session.scene.seconds == before.scene.seconds
        if since > 0.1 and not entry.path:  # a cursor's edges may move by a small fraction of a pixel
            self.assert_same_frames(before.scene, [self.random.uniform(0, since - 0.05)], tolerance=12)

    def drag_shot_end(self):
        shots = [entry for entry in self.entries if len(entry.path) == 2 and entry.path[0] == "shot"]
        if not shots:
            return
        before, entry = self.session.scene, self.random.choice(shots)
        gesture = f"drag {self.edits}"
        for _ in range(3):
            seconds = self.random.randrange(10, 25) / 10
            self.set((*entry.path, "seconds"), seconds, gesture=gesture)
        assert [shot.params for shot in self.session.scene.shot] == [shot.params for shot in before.shot]
        end = min(entry.span[1], entry.span[0] + seconds) - 0.5  # the next shot's transition moves with the end
        self.assert_same_frames(before, [time for time in self.times() if time < end])

    def add_shot(self):
        before, color = self.session.scene, self.random.choice(COLORS)
        if len(before.shot) > 3:
            return
        times = self.times()
        index = self.request("add_shot", shot={"effect": "fill", "params": {"color": color}, "seconds": 1})
        after = self.session.scene
        start, end = next(entry.span for entry in self.entries if entry.path == ("shot", index))
        for time in times:
            moved = after.start + (time - before.start) / before.speed * after.speed
            if moved < start:  # a film may have stated a length that outlasts its shots
                assert np.abs(self.frame(before, time) - self.frame(after, moved)).max() <= 1, time
        assert index == len(after.shot) - 1
        assert after.start + after.seconds * after.speed >= end - 1e-6
        new_frame = self.frame(after, start)
        assert "#{:02x}{:02x}{:02x}".format(*np.median(new_frame, axis=(0, 1)).astype(int)) == color

    def remove_shot(self):
        before = self.session.good
        if len(before.scene.shot) > 1:
            index = self.random.randrange(len(before.scene.shot))
            start = next(entry.span[0] for entry in self.entries if entry.path == ("shot", index))
            self.set(("shot", index), None)
            self.assert_same_frames(before.scene, [time for time in self.times() if time < start - 0.5])

    # Other steps

    def undo(self):
        if self.past:
            self.future.append(self.table)
            self.tab.do_undo()
            assert self.table == self.past.pop()

    def redo(self):
        if self.future:
            self.past.append(self.table)
            self.tab.do_redo()
            assert self.table == self.future.pop()

    def edit_outside(self):
        """Changes one value in the file, and then answers any conflict."""
        file, mine = self.session.opened.path, self.table
        written = tomllib.loads(file.read_text())
        holder = self.random.choice([(), *(("shot", index) for index in range(len(written.get("shot", []))))])
        effect = value_at(written, (*holder, "effect"))
        path = (*holder, *{"fill": ("params", "color"), "shader": ("params", "uniform", "level")}.get(effect, ["seed"]))
        value = {"fill": "#123456", "shader": 0.05}.get(effect, 5)
        theirs = with_value(written, path, value)
        file.write_bytes(rewritten(file.read_bytes(), written, theirs, as_json=False))
        self.session.reload_files(only_the_preset=True)
        self.past, self.future = [], []
        if conflicts := self.session.opened.conflicts:
            for conflict in conflicts:
                assert (conflict.mine, conflict.theirs) == (
                    value_at(mine, conflict.path),
                    value_at(theirs, conflict.path),
                )
            keep_mine = self.random.random() < 0.5
            self.tab.do_settle(keep_mine)
            for conflict in conflicts:
                assert value_at(self.table, conflict.path) == (conflict.mine if keep_mine else conflict.theirs)
        elif theirs != written:
            assert value_at(self.table, path) == value

    def save(self):
        self.tab.do_save()
        file = self.session.opened.path
        assert tomllib.loads(file.read_text()) == self.table
        (time,) = self.times(1)
        assert np.array_equal(self.frame(load_scene(file), time), self.frame(self.session.scene, time))

    def reconnect(self):
        """The page sends its last edit again, as it does if the reply was lost."""
        before, self.tab = self.table, Tab(self.lab, None, "page")
        if self.last_request:
            action, details = self.last_request
            getattr(self.tab, f"do_{action}")(**details)
        assert self.table == before

    # Checks after every step

    def check_controls(self):
        """A control shows the keyed value, or else the table's. Writing that in place of the keys draws the same."""
        (time,), good = self.times(1), self.session.good
        steady = self.table
        for entry in self.entries:
            steady = with_value(steady, (*entry.path, "keyframe"), None)
        for keyed in good.outline.keyed_values(time):
            if keyed["value"] is not None:
                steady = with_value(steady, keyed["path"], keyed["value"])
        assert good.table == self.table
        if steady != self.table:
            assert np.abs(self.frame(self.session.build(steady), time) - self.frame(good.scene, time)).max() <= 1

    def check_command(self):
        (time,) = self.times(1)
        try:
            words = shlex.split(self.tab.do_command_line(time))
        except InputError as error:
            if str(error).startswith("Save first") and self.session.opened.dirty:
                return
            raise
        assert self.cli(*words[1:], "-o", "command.png").status == 0
        drawn = np.asarray(Image.open(self.folder / "command.png").convert("RGBA"))
        assert np.array_equal(drawn, self.frame(self.session.scene, time)), words

    def step(self):
        edits = [self.edit, self.add_key, self.take, self.take, self.drag_shot_end, self.add_shot, self.remove_shot]
        action = self.random.choice(
            [*edits, self.undo, self.undo, self.redo, self.edit_outside, self.save, self.reconnect]
        )
        self.steps.append(action.__name__)
        before = self.table
        try:
            action()
        except InputError:
            assert action in edits
            assert self.table == before
        if action in edits and self.table != before:
            self.past, self.future = [*self.past, before], []
            self.undo()
            self.redo()
        elif action in edits and self.session.opened.can_redo != bool(self.future):
            self.past, self.future = [], []  # a drag that ended where it began
        assert not self.session.problem
        self.check_controls()
        self.check_command()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("preset", PRESETS)
def test_random_edits_change_only_what_they_are_aimed_at(preset, seed, tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.frag").write_text(SHADER)
    (tmp_path / "p.toml").write_text(PRESETS[preset])
    model = Model(tmp_path, f"{preset} {seed}", cli)
    with model.renderer:
        try:
            for _ in range(STEPS):
                model.step()
        finally:
            print(*model.steps)  # pytest shows the steps of a sequence that fails
