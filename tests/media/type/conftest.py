import pytest
from lightrender.media.type import paragraph_set


@pytest.fixture
def forgotten_texts():
    """For a test that changes which fonts are installed. A text that was shaped before would keep its fonts."""
    paragraph_set._cached.cache_clear()
    yield
    paragraph_set._cached.cache_clear()


@pytest.fixture
def install(tmp_path, monkeypatch, forgotten_texts):
    """Replaces the machine's font folders with an empty one. Returns a function that installs font files there."""
    folder = tmp_path / "share/fonts"
    folder.mkdir(parents=True)
    monkeypatch.setattr("lightrender.media.type.installed.font_folders", lambda: (folder,))

    def link(*files):
        for file in files:
            (folder / file.name).symlink_to(file)
        return folder

    return link
