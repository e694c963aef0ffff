"""The manual's commands run, its links lead somewhere, and its tables are those of the declarations."""

import re
import runpy
import shutil
import subprocess
import sys
import tomllib

import lightrender
import pytest
from lightrender.effects import effect_names
from lightrender.scene.presets import builtin_presets
from manual import BLOCK, run_examples
from support import ROOT

PAGES = {str(path.relative_to(ROOT)): path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]}
every_page = pytest.mark.parametrize("page", PAGES.values(), ids=PAGES.keys())


@pytest.mark.parametrize("name", [name for name in PAGES if name != "docs/recipes.md"])  # test_recipes.py has that
def test_its_commands_run(name, cli):
    run_examples(cli, name, PAGES[name].read_text(encoding="utf-8"))


@every_page
def test_its_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"(?:\]\(|src=\")(?!https?:|/?hero\.)([^)#\"]*)#?([^)\"]*)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_manuals_new_effect_needs_only_its_own_files(tmp_path):
    homes = {"render": "lightrender", "shaders": "lightrender/shaders", "presets": "lightrender/presets"}
    for folder, home in homes.items():
        shutil.copytree(ROOT / folder, tmp_path / home)
    tutorial = PAGES["docs/architecture.md"].read_text(encoding="utf-8").partition("## Adding an effect")[2]
    for name, _, code in BLOCK.findall(tutorial):
        folder, rest = name.split("/", 1)
        (tmp_path / homes[folder] / rest).parent.mkdir(exist_ok=True)
        (tmp_path / homes[folder] / rest).write_text(code, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-q", ROOT / "tests/effects/test_every_effect.py", "-k", "pulse-ring"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout


def test_the_tables_are_fresh():
    refreshed = runpy.run_path(str(ROOT / "tools/tables.py"))["refreshed"]
    texts = {name: page.read_text(encoding="utf-8") for name, page in PAGES.items()}
    assert [name for name, text in texts.items() if refreshed(text) != text] == [], "run tools/tables.py"


@pytest.mark.parametrize("effect", effect_names())
def test_each_effect_has_a_page_with_its_parameters_and_presets(effect):
    texts = (page.read_text(encoding="utf-8") for page in PAGES.values())
    [text] = [text for text in texts if f"<!-- table: {effect} " in text]
    for preset in builtin_presets():
        assert not preset.startswith(effect) or re.search(f"`({effect}/)?{preset.split('/')[1]}`", text)


def test_the_python_page_names_the_whole_api():
    text = PAGES["docs/python.md"].read_text(encoding="utf-8")
    assert [name for name in lightrender.__all__ if f"`{name}" not in text] == []


def test_the_readme_shows_the_teasers_own_preset():
    _, preset = builtin_presets()["film/teaser"].read_text().split("\n", 1)
    assert preset in PAGES["README.md"].read_text(encoding="utf-8")


def test_the_gallery_is_small():
    assert sum(path.stat().st_size for path in (ROOT / "docs/images").iterdir()) < 12_000_000


def test_every_dependency_has_its_licence_stated():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = project["dependencies"] + project["optional-dependencies"]["cluster"]
    licences = PAGES["docs/platforms.md"].read_text(encoding="utf-8").partition("## Licences")[2]
    assert {re.match(r"[\w-]+", requirement)[0] for requirement in requirements} <= set(re.findall(r"[\w-]+", licences))
