import os
import shutil
import subprocess
import sys
import sysconfig

import lab_support
import pytest
from live_support import opened
from playwright.sync_api import expect
from support import ROOT, decode


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_runs_from_another_folder(tmp_path, monkeypatch, browser, way):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("render", "shaders", "presets"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    if way == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source)
        (package,) = (tmp_path / "dist").glob("*.whl")
    else:
        for arguments in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "t"],
        ):
            run("git", *arguments, cwd=source)
        package = f"git+{source.as_uri()}"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", site, package)
    shutil.rmtree(source)

    # -S keeps this checkout's editable install out of sight; only its dependencies are borrowed.
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(site), sysconfig.get_path("purelib")]))
    command = [sys.executable, "-S", site / "bin/lightrender"]
    small = ["--size", "64x36", "--fps", 2]
    run(*command, "fade-motion", *small, "-o", "a.mp4", cwd=tmp_path)
    run(*command, "run", "film/teaser", *small, "-o", "film.mp4", cwd=tmp_path)
    assert [len(decode(tmp_path / name).frames) for name in ("a.mp4", "film.mp4")] == [10, 20]
    assert len(list(site.glob("lightrender/media/fonts/*OFL.txt"))) == 2

    run(*command, "fade-motion", *small, "-o", "hero.js", cwd=tmp_path)
    hero = '<script src="hero.js"></script><light-render scene="hero"></light-render>'
    with opened(browser, tmp_path, hero, size=(64, 36)) as page:
        assert page.run("return element.ready")
        assert page.frame(1)[..., :3].max() > 200

    monkeypatch.setattr(lab_support, "COMMAND", command)
    with lab_support.running_lab(tmp_path, "relay", *map(str, small)) as lab, browser.new_context() as context:
        page = lab_support.Page(context.new_page(), lab)
        page.goto(lab.url)
        expect(page.get_by_text("Exact")).to_be_visible()
        assert page.errors == []
