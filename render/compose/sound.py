"""Lists the sounds of every layer as tracks for the mixer, in the output's time and faded with their transitions.

Also gives the mixed sound to the layers that move to it.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..effects import effect_class
from ..effects.kit.capabilities import HasSoundtrack
from ..errors import notice
from ..gpu.workspace import Workspace
from ..media.mix import RATE, Envelope, Track
from ..media.sound_file import sound_seconds
from ..scene.audio import AudioAnalysis, LayerAudio
from ..scene.formula import Formula, map_formulas
from ..scene.frame import Frame
from ..scene.layer import Layer
from ..scene.paths import file_version
from ..scene.sound import Sound
from .traits import closes_loop, effect_reads_sound, values_follow_sound


@dataclass(frozen=True)
class AudioTimeMap:
    """Maps a layer's own time to the output's, and says when the layer is audible. Fields are in output seconds."""

    zero: float  # when the layer's own time is 0
    speed: float  # the layer's seconds per output second
    since: float = -math.inf
    until: float = math.inf
    fades: tuple[Envelope, ...] = ()

    def to_output(self, own_time: float) -> float:
        return self.zero + own_time / self.speed


def tracks_of(tree: Layer, frame: Frame, soundtrack: Callable[[Layer], Path | None]) -> list[Track]:
    """Lists the sounds of a tree of layers.

    `soundtrack` returns the file of the sound that a layer's effect generates, such as a shader's Sound pass.
    """
    speed = float(frame.clock.speed)
    # Starting on a whole sample makes a clip that starts late an exact stretch of the whole mix.
    skipped_seconds = round(float(frame.clock.start) / speed * RATE) / RATE
    return list(_tracks(tree, AudioTimeMap(-skipped_seconds, speed), soundtrack))


def with_audio(tree: Layer, workspace: Workspace, soundtrack: Callable[[Layer], Path | None]) -> Layer:
    """The tree in which formulas and effects can read the film's sound. It is mixed in scene time, whatever the clip."""
    has_formulas = any(map(values_follow_sound, tree.walk()))
    if not has_formulas and not any(map(effect_reads_sound, tree.walk())):
        return tree
    from ..media.analysis import MixAnalysis

    tracks = tuple(_tracks(tree, AudioTimeMap(0.0, 1.0), soundtrack))
    if not tracks and has_formulas:
        notice("the picture follows the sound, but the scene has none. Give it one with sound")
    analysis = workspace.keep(MixAnalysis, tracks, [file_version(track.file) for track in tracks])
    return _listening(tree, analysis, bool(tracks), 0.0, 1.0)


def _listening(
    layer: Layer, analysis: AudioAnalysis, has_sound: bool, parent_zero: float, parent_speed: float
) -> Layer:
    audio = LayerAudio(
        analysis, parent_zero + layer.timing.parent_time(0) / parent_speed, parent_speed * layer.timing.speed
    )

    def bound(formula: Formula) -> Formula:
        return replace(formula, audio=audio) if formula.levels else formula

    if values_follow_sound(layer):
        keyframes = (key.model_copy(update=map_formulas(dict(key), bound)) for key in layer.settings.keyframe)
        layer = layer.with_settings(keyframe=tuple(keyframes))
    return replace(
        layer,
        audio=audio if has_sound and effect_reads_sound(layer) else None,
        layers=tuple(_listening(child, analysis, has_sound, audio.zero, audio.speed) for child in layer.layers),
        mask=layer.mask and _listening(layer.mask, analysis, has_sound, audio.zero, audio.speed),
    )


def _tracks(layer: Layer, time_map: AudioTimeMap, soundtrack: Callable[[Layer], Path | None]) -> Iterator[Track]:
    for sound in layer.settings.sound:
        yield from _track(sound, layer, time_map)
    if layer.effect:
        kind = effect_class(layer.effect)
        sounds = kind.sounds(layer)
        if issubclass(kind, HasSoundtrack) and kind.makes_soundtrack(layer) and (file := soundtrack(layer)):
            sounds.append(Sound.model_construct(file=file))
        for sound in sounds:
            for lap in _repeats(layer, time_map):
                yield from _track(sound, layer, lap)
    for index, inner in enumerate(layer.layers):
        following = layer.layers[index + 1] if index + 1 < len(layer.layers) else None
        yield from _tracks(inner, _child_time_map(time_map, inner, following), soundtrack)


def _repeats(layer: Layer, time_map: AudioTimeMap) -> Iterator[AudioTimeMap]:
    """One time map for each repeat of a nested preset that loops, so that its effect's sound repeats with its picture."""
    clock = layer.clock
    if not (layer.name and clock.loop and not layer.follows_loop and closes_loop(layer)):
        yield time_map
        return
    for lap in range(math.ceil((layer.timing.own_end - clock.start) / clock.span)):
        later = replace(time_map, zero=time_map.to_output(lap * clock.span))
        yield replace(
            later,
            since=max(time_map.since, later.to_output(clock.start)),
            until=min(time_map.until, later.to_output(clock.end)),
        )


def _child_time_map(parent: AudioTimeMap, layer: Layer, following: Layer | None) -> AudioTimeMap:
    timing = layer.timing
    begins = parent.to_output(timing.at)
    ends = math.inf if timing.holds else parent.to_output(timing.end)
    fades = list(parent.fades)
    if layer.transition:
        fades.append(((begins, 0.0), (parent.to_output(timing.at + layer.transition.seconds), 1.0)))
    if following and following.transition:
        fades.append(((parent.to_output(following.timing.at), 1.0), (ends, 0.0)))
    return AudioTimeMap(
        zero=parent.to_output(timing.parent_time(0)),
        speed=parent.speed * timing.speed,
        since=max(parent.since, begins),
        until=min(parent.until, ends),
        fades=tuple(fades),
    )


def _track(sound: Sound, layer: Layer, time_map: AudioTimeMap) -> Iterator[Track]:
    """Yields the sound's track, or nothing if the sound falls outside the time in which its layer is shown."""
    begins = time_map.to_output(sound.at)
    ends = time_map.to_output(sound.at + sound.seconds) if sound.seconds else math.inf
    since, until = max(begins, time_map.since), min(ends, time_map.until)
    if since >= until:
        return
    gains = [*time_map.fades, ((0.0, 10 ** (sound.gain / 20)),)]
    if sound.fade_in:
        gains.append(((begins, 0.0), (time_map.to_output(sound.at + sound.fade_in), 1.0)))
    if sound.fade_out:
        # The fade finishes at the earliest of three ends: the sound's `seconds`, its file's and its layer's.
        last = min(until, time_map.to_output(layer.timing.own_end))
        if not sound.repeat:
            last = min(last, time_map.to_output(sound.at + sound_seconds(sound.file) - sound.start))
        gains.append(((last - sound.fade_out / time_map.speed, 1.0), (last, 0.0)))
    yield Track(
        sound.file,
        at=since,
        start=sound.start + (since - begins) * time_map.speed,
        seconds=until - since,
        speed=time_map.speed,
        repeat=sound.repeat,
        gains=tuple(gains),
    )
