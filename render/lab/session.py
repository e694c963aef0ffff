"""The state that all tabs share: the open document, and the scene that is built from it."""

import asyncio
import time
from collections.abc import Callable, Sequence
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
from .controls import plain
from .document import PresetDocument
from .expressions import FilledInput, numbers_by_text, origin_in
from .folder import Folder, new_file
from .inherited import keeping_inherited
from .library import open_listed, with_own_copies
from .outline import LayerOutline
from .problems import problem_of
from .script import input_from_parent, own_script
from .set_aside import removals, undeclared_uniforms
from .structure import length_after_shots_changed, length_kept, with_shot_added
from .survey import SceneFiles, files_of, survey
from .tables import Change, KeyPath, Table, changed, leaves, shown_path, value_at, without_matrix
from .take import Take

SURVEY_PAUSE_SECONDS = 0.25


class Version:
    """A valid table and the scene that was built from it."""

    def __init__(self, number: int, table: Table, scene: Scene, folder: Path) -> None:
        self._folder = folder
        self.number = number
        self.table = table
        self.scene = scene
        self.failed_to_draw = False

    @cached_property
    def outline(self) -> LayerOutline:
        return LayerOutline(self.scene, self.table)

    @cached_property
    def as_json(self) -> dict[str, Any]:
        """The outline, with the `numbers_by_text` of each layer. Read this with the folder confined."""
        outline = self.outline.as_json
        layers = [
            one | {"numbers": numbers_by_text(self.table, one["path"], self._folder)} for one in outline["layers"]
        ]
        return outline | {"layers": layers}

    @cached_property
    def set_aside(self) -> list[KeyPath]:
        """The values in the table that the scene leaves out. Read this with the folder confined."""
        return list(undeclared_uniforms(self.table, self.scene))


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

    def edit(self, changes: Sequence[Change], gesture: str | None = None) -> None:
        """Applies the changes, or refuses them if they make the scene invalid.

        A scene that is already invalid can still be edited, since it could not be repaired otherwise.
        """
        if self.opened.suffix == ".toml":
            _refuse_nulls(changes)
        table = self.opened.table
        with self.folder.confined():
            table = changed(table, keeping_inherited(changes, table, self.folder.path, self.inherited_input))
        try:
            scene = self.build(table)
        except InputError as error:
            if not self.problem or _is_about(str(error), changes):
                raise self._refusal(error) from None
            self._check_on_last_good(changes)
            scene = None
        if scene and self.good and (seconds := length_after_shots_changed(self.good.scene, scene)):
            table = table | {"seconds": plain(seconds)}
            scene = self.build(table)
        self.opened.edit(table, gesture)
        self.refresh(scene)

    def add_shot(self, shot: Table) -> None:
        self._change_to(with_shot_added(self.opened.table, self.scene, shot))

    def keep_take(self, take: Take, until: float) -> None:
        table = self.opened.table
        changes = self.own_script(take.layer, table)
        filled = self.filled_input(take.layer, changed(table, changes))
        changes += filled.with_expressions(
            take.changes_that_keep(filled.table, until, self.inherited_input(take.layer))
        )
        if self.good and not self.problem:
            after = changed(table, changes)
            changes += length_kept(self.good.outline, LayerOutline(self.build(after), after), take.layer)
        self.edit(changes)

    def restore(self, base: Table, table: Table) -> None:
        """Adds the unsaved edits that a tab made, from `base` to `table`, before the lab was restarted."""
        self._change_to(self.opened.merge_into(base, table, self.opened.table))

    def remove_set_aside(self) -> None:
        self._change_to(self.without_set_aside())

    def without_set_aside(self) -> Table:
        """The document's table as `lightrender run` would accept it."""
        table = self.opened.table
        with self.folder.confined():
            return changed(table, removals(table, self.good.set_aside)) if self.good and not self.problem else table

    def _change_to(self, table: Table) -> None:
        before = self.opened.table
        keys = [key for key in before | table if before.get(key) != table.get(key)]
        if keys:
            self.edit([{"path": [key], "value": table.get(key)} for key in keys])

    def inherited_input(self, layer: KeyPath) -> dict[str, list[Table]]:
        """The input that a layer gets from its parent, for as long as it has none of its own."""
        entries = self.good.outline.entries if self.good else []
        return next((input_from_parent(entry) for entry in entries if entry.path == layer), {})

    def own_script(self, layer: KeyPath, table: Table) -> list[Change]:
        """The changes that copy the layer's whole timeline into its own table."""
        with self.folder.confined():
            return own_script(table, layer, self.folder.path)

    def filled_input(self, layer: KeyPath, table: Table) -> FilledInput:
        with self.folder.confined():
            return FilledInput(table, layer, self.folder.path)

    def _check_on_last_good(self, changes: Sequence[Change]) -> None:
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
        """Saves to the open file, or with `name` to a new one."""
        document, path = self.opened, None
        if name is not None or not document.path:
            name = (name or "").strip()
            path = self.folder.file(name if not name or name.endswith(document.suffix) else name + document.suffix)
            if path.exists():
                raise InputError(f"{path.name} already exists. Choose another name")
        try:
            # While a shader does not compile, a declaration may only seem to be missing.
            if self.good and not self.good.failed_to_draw:
                self.remove_set_aside()
            self._copy_bundled_files()
            if path:
                document.save_as(path)
            else:
                document.save()
        finally:
            self._refresh_if_changed()

    def _copy_bundled_files(self) -> None:
        """Copies the files of built-in presets into the folder, so that the saved preset does not name the install."""
        texts = {value: value for _, value in leaves(self.opened.table) if isinstance(value, str)}
        if (copies := with_own_copies(texts, self.folder)) != texts:
            self.opened.rename_files(copies)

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
            file.write(self.document.text_of(self.document.table))
        return path

    def build(self, table: Table) -> Scene:
        with self.folder.confined():
            scene = scene_from(without_matrix(table), {}, self._origin)
            if set_aside := list(undeclared_uniforms(table, scene)):
                return self.build(changed(table, removals(table, set_aside)))
            return scene

    def refresh(self, scene: Scene | None = None) -> None:
        table = self.opened.table
        self._versions += 1
        self.refreshed_at = time.time_ns()
        try:
            self.good = Version(self._versions, table, scene or self.build(table), self.folder.path)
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
            outline = self.good.as_json if self.good else {"clip": None, "layers": []}
            set_aside = self.good.set_aside if self.good and not self.problem else []
        return {
            "id": document.id,
            "name": document.name,
            "hasFile": document.path is not None,
            "dirty": document.dirty,
            "canUndo": document.can_undo,
            "canRedo": document.can_redo,
            "table": document.table,
            "version": self.good.number if self.good else 0,
            "problem": problem and problem_of(problem, self.folder, None if document.unreadable else document.table),
            "setAside": [{"name": path[-1], "value": value_at(document.table, path)} for path in set_aside],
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
    return Origin(folder.path / document.path.name) if document.path else origin_in(folder.path)


def own_inputs(table: Table, origin: Origin) -> tuple[Path, ...]:
    """The files that a table names. They become readable, so never pass a table that the page has edited."""
    return tuple(map(real, files_of(scene_from(without_matrix(table), {}, origin))))


def _refuse_nulls(changes: Sequence[Change]) -> None:
    """A JSON timeline may contain a null. The scene would be valid, but the saved TOML file could not be read."""
    for change in changes:
        for path, value in leaves(change.get("value") or {}, tuple(change["path"])):
            if value is None:
                raise InputError(f"{shown_path(path)}: is null, which a TOML preset cannot hold. Give it a value")


def _is_about(message: str, changes: Sequence[Change]) -> bool:
    return any(f"{change['path'][-1]}: " in message and change.get("value") is not None for change in changes)
