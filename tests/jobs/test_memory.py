import psutil
import pytest
from lightrender import build_scene, render
from lightrender.export import budget
from support import peak_megabytes


def test_720p_stays_under_600_mb(tmp_path):
    assert peak_megabytes("fade-motion", "--seconds", 2.5, "-o", tmp_path / "a.mp4", "-o", tmp_path / "a.gif") < 600


def test_fitting_a_size_budget_starts_only_after_the_other_encoders_have_closed(tmp_path, monkeypatch):
    """Each ffmpeg holds 150 MB or more at 720p."""
    alive = []
    read_intermediate = budget.read_intermediate

    def counting(*arguments, **settings):
        alive.append(len(set(psutil.Process().children()) - before))
        return read_intermediate(*arguments, **settings)

    monkeypatch.setattr(budget, "read_intermediate", counting)
    before = set(psutil.Process().children())
    scene = build_scene("fade-motion", size="320x180", seconds=1, max_size="20kB")
    render(scene, [tmp_path / "a.mp4", tmp_path / "a.webm"])
    assert alive
    assert max(alive) == 0


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.webp"])
def test_memory_does_not_grow_with_length(tmp_path, name):
    # Holding the longer clip's frames would take 200 MB more.
    short, long = (
        peak_megabytes("fade-motion", "--size", "320x180", "--seconds", s, "-o", tmp_path / name) for s in (3, 30)
    )
    assert long < 1.1 * short
