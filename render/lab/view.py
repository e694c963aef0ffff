"""What one tab looks at: the session's scene at a time, with a take played over it or some of its parts off."""

import itertools
from collections.abc import Sequence

from ..scene.scene import Scene
from .preview import FrameRequest
from .session import Session, Version
from .tables import KeyPath, Table, changed, value_at, with_value
from .take import Take
from .tasks import Subject

_keys = itertools.count()


class TabView:
    def __init__(self, session: Session) -> None:
        self.time: float | None = None  # None for the best moment
        self.take: Take | None = None
        self.parts_off: Sequence[KeyPath] = ()  # each ends in "params" and a name
        self._session = session
        self._made_from: object = None
        self._scene: Scene | None = None  # without the take
        self._played = 0  # how many of the take's entries the subject has
        self._subject: Subject | None = None

    def request(self) -> FrameRequest | None:
        """None while there has never been a valid scene."""
        if not (good := self._session.good):
            return None
        made_from = good.number, tuple(self.parts_off), self.take
        if not self._scene or made_from != self._made_from:
            self._scene, self._made_from, self._subject = self._build(good), made_from, None
        count = self.take.count if self.take else 0
        if not self._subject or count != self._played:
            scene = self.take.played_over(self._scene) if self.take else self._scene
            self._subject, self._played = Subject(next(_keys), scene, self._session.folder), count
        return FrameRequest(self._subject, self.time, self._session.opened.id, good)

    def _build(self, good: Version) -> Scene:
        table = good.table
        if self.take:
            table = self.take.cleared(changed(table, self._session.own_script(self.take.layer, table)))
        table = _without(self.parts_off, table)
        return good.scene if table is good.table else self._session.build(table)


def _without(parts: Sequence[KeyPath], table: Table) -> Table:
    for path in parts:
        layer, param = path[:-2], path[-2:]
        table = with_value(table, path, 0)
        for index, keyframe in enumerate(value_at(table, (*layer, "keyframe")) or []):
            if value_at(keyframe, param) is not None:
                table = with_value(table, (*layer, "keyframe", index, *param), 0)
    return table
