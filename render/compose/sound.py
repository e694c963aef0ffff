"""What is heard: each layer's sounds, in the output's time and faded by its transitions."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..effects import effect_class
from ..media.mix import Envelope, Track, sound_seconds
from ..scene.frame import Frame
from ..scene.layer import Layer
from ..scene.sound import Sound
from .traits import closes_loop


@dataclass(frozen=True)
class Hearing:
    """How a layer is heard. All its times are the output's seconds."""

    zero: float  # when the layer's own time is 0
    speed: float  # its own seconds for each of the output's
    since: float = -math.inf
    until: float = math.inf
    fades: tuple[Envelope, ...] = ()

    def output(self, own_time: float) -> float:
        return self.zero + own_time / self.speed


def tracks_of(tree: Layer, frame: Frame, soundtrack: Callable[[Layer], Path | None]) -> list[Track]:
    """`soundtrack` gives the sound that a layer's effect makes for itself."""
    speed = float(frame.clock.speed)
    return list(_tracks(tree, Hearing(-float(frame.clock.start) / speed, speed), soundtrack))


def _tracks(layer: Layer, hearing: Hearing, soundtrack: Callable[[Layer], Path | None]) -> Iterator[Track]:
    for sound in layer.settings.sound:
        yield from _track(sound, layer, hearing)
    if layer.effect:
        kind = effect_class(layer.effect)
        sounds = kind.sounds(layer)
        if kind.makes_soundtrack(layer) and (file := soundtrack(layer)):
            sounds.append(Sound.model_construct(file=file))
        for sound in sounds:
            for lap in _laps(layer, hearing):
                yield from _track(sound, layer, lap)
    for index, inner in enumerate(layer.layers):
        following = layer.layers[index + 1] if index + 1 < len(layer.layers) else None
        yield from _tracks(inner, _heard_inside(hearing, inner, following), soundtrack)


def _laps(layer: Layer, hearing: Hearing) -> Iterator[Hearing]:
    """A nested preset that repeats its picture repeats its effect's sound too."""
    clock = layer.clock
    if not (layer.name and clock.loop and not layer.follows_loop and closes_loop(layer)):
        yield hearing
        return
    for lap in range(math.ceil((layer.timing.own_end - clock.start) / clock.span)):
        later = replace(hearing, zero=hearing.output(lap * clock.span))
        yield replace(
            later,
            since=max(hearing.since, later.output(clock.start)),
            until=min(hearing.until, later.output(clock.end)),
        )


def _heard_inside(parent: Hearing, layer: Layer, following: Layer | None) -> Hearing:
    timing = layer.timing
    begins = parent.output(timing.at)
    ends = math.inf if timing.holds else parent.output(timing.end)
    fades = list(parent.fades)
    if layer.transition:
        fades.append(((begins, 0.0), (parent.output(timing.at + layer.transition.seconds), 1.0)))
    if following and following.transition:
        fades.append(((parent.output(following.timing.at), 1.0), (ends, 0.0)))
    return Hearing(
        zero=parent.output(timing.parent_time(0)),
        speed=parent.speed * timing.speed,
        since=max(parent.since, begins),
        until=min(parent.until, ends),
        fades=tuple(fades),
    )


def _track(sound: Sound, layer: Layer, hearing: Hearing) -> Iterator[Track]:
    """None, if it is not heard while its layer is there."""
    begins = hearing.output(sound.at)
    ends = hearing.output(sound.at + sound.seconds) if sound.seconds else math.inf
    since, until = max(begins, hearing.since), min(ends, hearing.until)
    if since >= until:
        return
    gains = [*hearing.fades, ((0.0, 10 ** (sound.gain / 20)),)]
    if sound.fade_in:
        gains.append(((begins, 0.0), (hearing.output(sound.at + sound.fade_in), 1.0)))
    if sound.fade_out:
        # Whichever comes first: the end that it was given, its file's, or its layer's.
        last = min(until, hearing.output(layer.timing.own_end))
        if not sound.repeat:
            last = min(last, hearing.output(sound.at + sound_seconds(sound.file) - sound.start))
        gains.append(((last - sound.fade_out / hearing.speed, 1.0), (last, 0.0)))
    yield Track(
        sound.file,
        at=since,
        start=sound.start + (since - begins) * hearing.speed,
        seconds=until - since,
        speed=hearing.speed,
        repeat=_period(sound.file) if sound.repeat else None,
        gains=tuple(gains),
    )


def _period(file: Path) -> float:
    """Footage repeats with its picture, however long its sound is."""
    from ..media.footage import Footage, is_footage  # slow to load, and seldom needed

    return Footage(file).seconds if is_footage(file) else sound_seconds(file)
