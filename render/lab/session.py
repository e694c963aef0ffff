"""The state that all tabs share: the open document, and the scene that is built from it."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import InputError, LightrenderError, message_of
from ..jobs.scenes import scene_from
from ..scene.paths import real
from ..scene.problems import Origin
from ..scene.scene import Scene
from .document import PresetDocument
from .folder import Folder, new_file
from .inherited import keeping_inherited
from .library import open_listed, with_own_copies
from .outline import LayerOutline
from .problems import problem_of
from .script import own_script
from .survey import SceneFiles, files_of, survey
from .tables import KeyPath, Table, changed, nulls_in, shown_path, without_matrix

SURVEY_PAUSE_SECONDS = 0.25


class Version:
    """A valid table and the scene that was built from it."""

    def __init__(self, number: int, table: Table, scene: Scene) -> None:
        self.number = number
        self.table = table
        self.scene = scene

    @cached_property
    def outline(self) -> LayerOutline:
        return LayerOutline(self.scene, self.table)


class Session:
    def __init__(self, folder: Path, document: PresetDocument | None) -> None:
        self.folder = Folder(real(folder))
        self.document: PresetDocument | None = None
        self.good: Version | None = None  # the latest valid version
        self.problem: str | None = None  # the error, if the document is invalid
        self.survey = SceneFiles()
        self.listeners: set[Callable[[], None]] = set()
        self._as_begun = document and document.table  # the edit that the flags made does not need rescuing
        self.refreshed_at = 0  # in nanoseconds, comparable with modification times
        self._versions = 0
        self._unsurveyed = asyncio.Event()
        if document:
            self._begin(document)

    @property
    def opened(self) -> PresetDocument:
        if not self.document:
            raise InputError("nothing is open")
        return self.document

    @property
    def scene(self) -> Scene:
        if self.problem or not self.good:
            raise InputError(self.problem or "nothing is open")
        return self.good.scene

    def open(self, name: str, *, discard: bool) -> None:
        if self.document and self.document.dirty and not discard:
            raise InputError(f"{self.document.name} has unsaved changes")
        self._begin(open_listed(name, self.folder))

    def edit(self, changes: Sequence[Mapping[str, Any]], gesture: str | None = None) -> None:
        """Applies the changes, or refuses them if they make the scene invalid.

        A scene that is already invalid can still be edited, since it could not be repaired otherwise.
        """
        if self.opened.suffix == ".toml":
            _refuse_nulls(changes)
        with self.folder.confined():
            table = changed(self.opened.table, keeping_inherited(changes, self.opened.table, self.folder.path))
        try:
            scene = self.build(table)
        except InputError as error:
            if not self.problem or _is_about(str(error), changes):
                raise self._refusal(error) from None
            self._check_on_last_good(changes)
            scene = None
        self.opened.edit(table, gesture)
        self.refresh(scene)

    def own_script(self, layer: KeyPath, table: Table) -> list[dict[str, Any]]:
        """The changes that copy the layer's whole timeline into its own table."""
        with self.folder.confined():
            return own_script(table, layer, self.folder.path)

    def _check_on_last_good(self, changes: Sequence[Mapping[str, Any]]) -> None:
        """Tries the changes on the last valid table, since the scene's existing error can hide one that they cause."""
        try:
            if self.good:
                self.build(changed(self.good.table, changes))
        except InputError as error:
            if _is_about(str(error), changes):
                raise self._refusal(error) from None

    def _refusal(self, error: InputError) -> InputError:
        return InputError(str(error).removeprefix(f"{self._origin.file}: "))

    def save(self, name: str | None) -> None:
        document = self.opened
        try:
            if name is None and document.path:
                document.save()
                return
            name = name or ""
            path = self.folder.file(name if not name or name.endswith(document.suffix) else name + document.suffix)
            if path.exists():
                raise InputError(f"{path.name} already exists. Choose another name")
            document.save_as(path, with_own_copies(document.table, self.folder))
        finally:
            self._refresh_if_changed()

    def reload_files(self, *, only_the_preset: bool) -> None:
        """Reloads after another program, or a save, has changed the preset or one of its input files."""
        before = self.opened.content
        self.opened.reload()
        if self.opened.content != before or self.problem:
            self._admit_inputs()
        if only_the_preset:
            self._refresh_if_changed()
        else:
            self.refresh()

    def rescue(self) -> Path | None:
        """Writes any unsaved work to a new file when the lab ends, and returns that file."""
        if not (self.document and self.document.dirty) or self.document.table is self._as_begun:
            return None
        path = self.folder.unused(f"{Path(self.document.name).stem}-unsaved{self.document.suffix}")
        with new_file(path) as file:
            file.write(self.document.text_of(self.document.with_my_values()))
        return path

    def build(self, table: Table) -> Scene:
        with self.folder.confined():
            return scene_from(without_matrix(table), {}, self._origin)

    def refresh(self, scene: Scene | None = None) -> None:
        table = self.opened.table
        self._versions += 1
        self.refreshed_at = time.time_ns()
        try:
            self.good = Version(self._versions, table, scene or self.build(table))
            self.problem = None
        except Exception as error:  # no file content may stop the lab
            self.problem = message_of(error)
        self._unsurveyed.set()
        self.notify()

    def _refresh_if_changed(self) -> None:
        """Keeps the version if the table is unchanged, so that a save does not replace the exact picture with a draft."""
        if self.good and self.good.table == self.opened.table and not self.problem:
            self.notify()
        else:
            self.refresh()

    def notify(self) -> None:
        for listener in self.listeners:
            listener()

    async def keep_surveying(self) -> None:
        while await self._unsurveyed.wait():
            self._unsurveyed.clear()
            if self.good:
                with self.folder.confined():
                    found = await asyncio.to_thread(survey, self.good.scene, self.good.outline)
                if not found.complete:
                    found = self.survey._replace(inputs=(*{*found.inputs, *self.survey.inputs},), complete=False)
                if found != self.survey:
                    self.survey = found
                    self.notify()
            await asyncio.sleep(SURVEY_PAUSE_SECONDS)

    def as_json(self) -> dict[str, Any] | None:
        if not (document := self.document):
            return None
        problem = document.unreadable or self.problem
        with self.folder.confined():
            outline = self.good.outline.as_json if self.good else {"clip": None, "layers": []}
        return {
            "id": document.id,
            "name": document.name,
            "hasFile": document.path is not None,
            "dirty": document.dirty,
            "canUndo": document.can_undo,
            "canRedo": document.can_redo,
            "table": document.table,
            "version": self.good.number if self.good else 0,
            "problem": problem and problem_of(problem, self.folder),
            "conflicts": [{**one._asdict(), "path": shown_path(one.path)} for one in document.conflicts],
            "uniforms": self.survey.uniforms,
            "sound": self.survey.sound,
            **outline,
        }

    @property
    def _origin(self) -> Origin:
        return origin_of(self.opened, self.folder)

    def _begin(self, document: PresetDocument) -> None:
        self.document = document
        self.good = None
        self.survey = SceneFiles()
        self.folder = Folder(self.folder.path)
        self._admit_inputs(document.table)
        self.refresh()

    def _admit_inputs(self, table: Table | None = None) -> None:
        """Allows reading the files that the preset on disk or the command line names, even outside the folder."""
        with suppress(LightrenderError):
            inputs = own_inputs(table or self.opened.written, self._origin)
            self.folder = replace(self.folder, inputs=(*{*self.folder.inputs, *inputs},))


def origin_of(document: PresetDocument, folder: Folder) -> Origin:
    return Origin(folder.path / (document.path.name if document.path else "untitled.toml"))


def own_inputs(table: Table, origin: Origin) -> tuple[Path, ...]:
    """The files that a table names. They become readable, so never pass a table that the page has edited."""
    return tuple(map(real, files_of(scene_from(without_matrix(table), {}, origin))))


def _refuse_nulls(changes: Sequence[Mapping[str, Any]]) -> None:
    """A JSON timeline may contain a null. The scene would be valid, but the saved TOML file could not be read."""
    for change in changes:
        for path in nulls_in(change.get("value"), tuple(change["path"])):
            raise InputError(f"{shown_path(path)}: is null, which a TOML preset cannot hold. Give it a value")


def _is_about(message: str, changes: Sequence[Mapping[str, Any]]) -> bool:
    return any(f"{change['path'][-1]}: " in message and change.get("value") is not None for change in changes)
