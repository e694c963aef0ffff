"""Files are published all together or not at all, and scratch folders do not pile up."""

import os
import stat
from pathlib import Path

import pytest
from batch_support import write
from lightrender import RenderError
from lightrender.export.scratch import Scratch
from lightrender.export.staging import Move, publish
from support import files_under

TINY = ["fade-motion", "--size", "16x16", "--seconds", 0.1]


@pytest.fixture
def moves(tmp_path):
    """Three moves: one that replaces a file, one to a new name, and one that replaces another file."""
    for name in "ac":
        write(tmp_path / "out" / name, "earlier")
    return [Move(write(tmp_path / name, "new"), tmp_path / "out" / name, Path(name)) for name in "abc"]


def fail_to_replace(monkeypatch, name, error):
    replace = Path.replace

    def failing(source, destination):
        if destination.name == name and not source.name.startswith(".earlier"):
            raise error
        return replace(source, destination)

    monkeypatch.setattr(Path, "replace", failing)


@pytest.mark.parametrize("hard_links", [True, False])
@pytest.mark.parametrize(
    ("error", "raised"), [(OSError(28, "No space left"), RenderError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_failure_of_the_last_move_restores_the_previous_files(
    moves, tmp_path, monkeypatch, hard_links, error, raised
):
    def no_link(*_, **__):
        raise PermissionError

    if not hard_links:
        monkeypatch.setattr(os, "link", no_link)
    fail_to_replace(monkeypatch, "c", error)
    with pytest.raises(raised):
        publish(moves)
    assert files_under(tmp_path / "out") == {"a": b"earlier", "c": b"earlier"}


def test_new_files_are_kept_under_other_names_if_a_player_has_the_old_one_open(cli, monkeypatch):
    for name in ("a.gif", "a.mp4"):
        write(f"out/{name}", "earlier")
    fail_to_replace(monkeypatch, "a.mp4", PermissionError(13, "Access is denied"))
    ran = cli(*TINY, "-o", "out/a.gif", "-o", "out/a.mp4")
    files = files_under("out")
    assert (ran.status, files.pop("a.gif"), files.pop("a.mp4")) == (1, b"earlier", b"earlier")
    assert "out/a.mp4: not written: Access is denied" in ran.err
    gif, mp4 = sorted(files)
    assert (files[gif][:6], files[mp4][4:8]) == (b"GIF89a", b"ftyp")
    assert gif in ran.err
    assert mp4 in ran.err


def test_a_scratch_folder_has_ordinary_permissions(tmp_path):
    """On Windows, mode 700 creates an owner-only ACL, which files would keep when they are moved out of the folder."""
    (tmp_path / "ordinary").mkdir()
    with Scratch(tmp_path, tmp_path) as own:
        assert own.folder.stat().st_mode == (tmp_path / "ordinary").stat().st_mode


def test_a_replaced_file_keeps_its_permissions(moves):
    moves[0].destination.chmod(0o640)
    publish(moves)
    assert (moves[0].destination.read_text(), stat.S_IMODE(moves[0].destination.stat().st_mode)) == ("new", 0o640)


def test_a_render_clears_abandoned_scratch_folders_and_no_others(cli):
    abandoned = write(f".lightrender-{'0' * 32}/output.mp4", "").parent
    write(abandoned.with_suffix(".lock"), "")
    users = write(".lightrender-settings/mine", "").parent
    with Scratch(Path(), Path()) as in_use:
        write(abandoned / "output.mp4", "")
        assert cli(*TINY, "-o", "a.png").status == 0
        assert set(Path().glob(".*")) == {users, in_use.folder, in_use.folder.with_suffix(".lock")}
