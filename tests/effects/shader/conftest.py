import pytest
from lightrender import Renderer
from webgl import WebGl


@pytest.fixture(autouse=True)
def _in_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def webgl(browser):
    return WebGl(browser)


@pytest.fixture(scope="module")
def draw():
    """Draws one frame of a scene. A module's tests share one renderer, which is quicker than opening one for each."""
    renderers = []

    def frame(scene, time=None):
        if renderers:
            renderers[0].update(scene)
        else:
            renderers.append(Renderer(scene))
        return renderers[0].frame(time)

    yield frame
    for renderer in renderers:
        renderer.close()
