"""One clip on many cores: processes draw its stretches, and this one encodes them in order."""

from collections.abc import Collection, Generator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..compose.frame_renderer import Pictures
from ..errors import gathered_notices, notice
from ..export.staging import Staged, writing
from ..scene.scene import Scene
from .pool import in_turn
from .renderer import Renderer
from .stretches import Spools, replay_stretch, spool_stretch, stretches_of


class _Stretch(NamedTuple):
    spools: Spools
    notices: list[str]
    # These two are of all that its worker has drawn so far.
    seconds_spent: dict[str, int]
    report: dict[str, Any]


def draw_side_by_side(
    renderer: Renderer, clips: Collection[Staged], workers: int, report: dict[str, Any]
) -> Generator[Pictures, None, None]:
    """The clip's frames. Closing the generator stops the workers.

    After the last frame, their time is added to the renderer's, and `report` has the effect's facts.
    """
    scene, first = renderer.scene, next(iter(clips))
    depths = {one.output.bits(scene.delivery) for one in clips}
    turns = len(list(islice(stretches_of(scene, workers), workers)))  # a short clip has not enough for all
    # The first output's scratch folder is cleared however the render ends.
    tasks = [(scene, turn, workers, depths, first.path.parent, first.output.path) for turn in range(turns)]
    latest: dict[int, _Stretch] = {}
    told: set[str] = set()
    with closing(in_turn(_draw_share, tasks)) as drawn:
        for number, stretch in enumerate(drawn):
            for text in stretch.notices:
                if text not in told:
                    told.add(text)
                    notice(text)
            latest[number % turns] = stretch
            report |= stretch.report
            yield from replay_stretch(stretch.spools, scene.size)
    for stretch in latest.values():
        renderer.seconds_spent.update(stretch.seconds_spent)
    for key in renderer.effect.totals if renderer.effect else ():
        report[key] = sum(stretch.report[key] for stretch in latest.values())


def _draw_share(
    scene: Scene, turn: int, workers: int, depths: set[int], folder: Path, output: Path
) -> Generator[_Stretch, None, None]:
    """In a worker. One renderer draws all its stretches, and so bakes once and only steps forward."""
    with gathered_notices() as notices, Renderer(scene) as renderer:
        notices.clear()  # the caller has set the scene up too, and told these
        for frames in islice(stretches_of(scene, workers), turn, None, workers):
            with writing(output):
                spools = spool_stretch(renderer, frames, depths, folder)
            yield _Stretch(spools, notices, dict(renderer.seconds_spent), renderer.report())
