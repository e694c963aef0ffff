"""Changes to a film's structure and length that leave the rest of the film as it was."""

from ..errors import InputError
from ..scene.film import Content, shot_spans
from ..scene.scene import Scene
from .controls import plain
from .outline import LayerOutline
from .tables import Change, KeyPath, Table

NEW_SHOT_SECONDS = 3
# When a preset becomes a film, these keys stay with the film. Its other content moves into the first shot.
KEYS_OF_FILM = {"vars", "seconds", "transparent", "reduced_motion"}
DECIMALS = 6


def with_shot_added(table: Table, scene: Scene, shot: Table) -> Table:
    """Appends a shot, which begins with a cut. If the table has no shots, all of its picture becomes the first."""
    if not shot.keys() & {"preset", "params"}:  # otherwise the preset or the footage gives the length
        shot = {"seconds": NEW_SHOT_SECONDS, **shot}
    if shots := table.get("shot"):
        if scene.loop and len(shots) == 1:  # a shot follows the film's loop only while it fills the film
            shots = [{"loop_seconds": plain(scene.clock.span), **shots[0]}]
        return table | {"shot": [*shots, shot]}

    if varied := table.get("matrix", {}).keys() & type(scene.params).model_fields.keys():
        raise InputError(f"The matrix varies {varied.pop()}, which would move into a shot. Add the shot in the file")
    moved = Content.model_fields.keys() - KEYS_OF_FILM
    if (scene.start, scene.speed) == (0, 1):  # the sound can then play on under the new shot
        moved.remove("sound")
    first = {"seconds": plain(scene.seconds)} | {key: value for key, value in table.items() if key in moved}
    film = {key: value for key, value in table.items() if key not in {*moved, "seconds", "loop"}}
    if scene.loop:
        first["loop_seconds"] = plain(scene.clock.span)
    if scene.transparent:  # it may have come from the preset that has moved
        film["transparent"] = True
    if "at" in film and scene.at is not None:
        film["at"] = plain(round(max(scene.at - scene.start, 0) / scene.speed, DECIMALS))
    return film | {"shot": [first, shot]}


def length_after_shots_changed(before: Scene, after: Scene) -> float | None:
    """The new `seconds` of a film that states its length, if the length must change along with the shots.

    A film that ended with its last shot still does, and a film always grows to include a shot that was added.
    """
    old_end, new_end = (_shots_end(scene) for scene in (before, after))
    is_stated = "seconds" in after.model_fields_set and before.seconds == after.seconds
    if old_end is None or new_end is None or not is_stated:
        return None
    frame = 1 / after.fps
    ended_with_shots = abs(old_end - before.seconds) < frame
    hides_new_shot = len(after.shot) > len(before.shot) and new_end > after.seconds
    if (ended_with_shots or hides_new_shot) and new_end >= frame and abs(new_end - after.seconds) > 10**-DECIMALS:
        return float(round(new_end, DECIMALS))
    return None


def _shots_end(scene: Scene) -> float | None:
    """In seconds of the clip."""
    spans = shot_spans(scene.shot)
    return (float(spans[-1].end) - scene.start) / scene.speed if spans else None


def length_kept(before: LayerOutline, after: LayerOutline, layer: KeyPath) -> list[Change]:
    """The change that undoes the effect of a layer's new input on an automatic length, which follows the last input."""
    for old, new in zip(reversed(before.entries), reversed(after.entries), strict=True):
        if layer[: len(old.path)] == old.path and old.content.seconds != new.content.seconds:
            return [{"path": (*old.path, "seconds"), "value": plain(old.content.seconds)}]
    return []
