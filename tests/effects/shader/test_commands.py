"""The shader's file can be given as an argument or with --source, in every command that takes an effect."""

import pytest
from shader_support import image, refusal, write

FORMS = [("a.frag",), ("--source", "a.frag")]


@pytest.mark.parametrize("source", FORMS)
def test_rendering_and_timing_take_both_forms(cli, source):
    write("a.frag", image("O = vec4(iTime);"))
    assert cli("shader", *source, "--size", "8x8", "-o", "a.png").status == 0
    ran = cli("timing", "shader", *source, "--size", "8x8", "--seconds", 0.5, "--fps", 10, "--json")
    assert ran.json["rates"][0]["peak_at"] == 0.4


@pytest.mark.parametrize("source", FORMS)
def test_the_lab_takes_both_forms(cli, monkeypatch, source):
    write("a.frag", image("O = vec4(1);"))
    sessions = []
    monkeypatch.setattr("lightrender.lab.server.serve", lambda session, *_: sessions.append(session))
    assert cli("lab", "shader", *source, "--no-open").status == 0
    assert sessions[0].document.table["params"]["source"] == "a.frag"


def test_giving_both_forms_is_refused(cli):
    assert "--source: is also given as the argument 'silk'" in refusal(cli, "silk", "--source", "contours")
