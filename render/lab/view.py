"""The scene that one tab shows: the session's scene, with any take played over it and any parts switched off."""

import itertools
from collections.abc import Sequence

from ..errors import InputError
from ..scene.scene import Scene
from .preview import FrameRequest
from .session import Session, Version
from .tables import KeyPath, Table, changed, value_at, with_value
from .take import Take
from .tasks import Subject

_keys = itertools.count()


class TabView:
    def __init__(self, session: Session) -> None:
        self.time: float | None = None  # None means the effect's best moment
        self.take: Take | None = None
        self.parts_off: Sequence[KeyPath] = ()  # the paths of parameters that are shown at 0
        self._session = session
        self._made_from: object = None
        self._scene: Scene | None = None  # without the take's entries
        self._played = 0  # how many of the take's entries the subject includes
        self._subject: Subject | None = None

    def request(self) -> FrameRequest | None:
        """Returns None if the document has never been valid."""
        if not (good := self._session.good):
            return None
        made_from = good.number, tuple(self.parts_off), self.take, self.take and self.take.has_pointer
        if not self._scene or made_from != self._made_from:
            self._scene, self._made_from, self._subject = self._build(good), made_from, None
        count = self.take.count if self.take else 0
        if not self._subject or count != self._played:
            scene = self.take.played_over(self._scene) if self.take else self._scene
            self._subject, self._played = Subject(next(_keys), scene, self._session.folder), count
        return FrameRequest(self._subject, self.time, self._session.opened.id, good)

    def _build(self, good: Version) -> Scene:
        table = good.table
        try:
            if self.take:
                table = changed(table, self._session.own_script(self.take.layer, table))
                table = self._session.filled_input(self.take.layer, table).table
                table = self.take.cleared(table, self._session.inherited_input(self.take.layer))
            table = _without(self.parts_off, table)
            return good.scene if table is good.table else self._session.build(table)
        except InputError:  # the layer has been moved or removed, and the page is about to say so
            self.take, self.parts_off = None, ()
            return good.scene


def _without(parts: Sequence[KeyPath], table: Table) -> Table:
    for path in parts:
        layer, param = path[:-2], path[-2:]
        table = with_value(table, path, 0)
        for index, keyframe in enumerate(value_at(table, (*layer, "keyframe")) or []):
            if value_at(keyframe, param) is not None:
                table = with_value(table, (*layer, "keyframe", index, *param), 0)
    return table
