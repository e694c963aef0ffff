import re
import shutil

import pytest
from lightrender.jobs import trials
from PIL import Image
from support import most_difference


@pytest.fixture(autouse=True)
def small_clips(monkeypatch):
    monkeypatch.setattr(trials, "TIMED_CLIP", trials.TIMED_CLIP | {"size": "64x36", "seconds": 0.2})


@pytest.mark.llvmpipe
@pytest.mark.parametrize("name", trials.trial_names())
def test_llvmpipe_draws_every_pixel_of_the_reference_picture(name):
    """The doctor compares means, which a missing hairline hardly moves. After a deliberate change, run tools/references.py."""
    assert most_difference(trials.trial_picture(name, device="cpu"), Image.open(trials.REFERENCES / f"{name}.png")) <= 1


def test_every_effect_matches_its_reference_and_is_timed(cli):
    ran = cli("doctor", "--full", "--json")
    details = {check["name"]: check["detail"] for check in ran.json["checks"]}
    for name in trials.trial_names():
        assert re.match(r"\d\.\d levels from its reference; frames a second: .*draw \d", details[name]), name
    assert ran.status == 0


def test_a_small_wrong_patch_fails_the_comparison(cli, tmp_path, monkeypatch):
    references = shutil.copytree(trials.REFERENCES, tmp_path / "references")
    monkeypatch.setattr(trials, "REFERENCES", references)
    monkeypatch.setattr(trials, "trial_names", lambda: ["fill", "text"])
    picture = Image.open(references / "fill.png")
    picture.paste("white", (50, 50, 54, 54))
    picture.save(references / "fill.png")
    ran = cli("doctor", "--full")
    assert re.search(r"^FAIL fill +is \d+ levels from its reference.*\n.*\nok +text", ran.out, re.MULTILINE)
    assert ran.status == 1
