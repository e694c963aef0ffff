"""How long a clip or a shot lasts when the user gives no `seconds`.

Content lasts as long as its shots, or else as long as its footage. A single effect lasts as long as its sound.
Otherwise captions set the length, and anything else lasts `DEFAULT_SECONDS`.
That length then grows to include timed layers and scripted input.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from .clock import exact
from .fields import FILM
from .film import Content, LayerSettings, shot_spans

DEFAULT_SECONDS = 5
RESPONSE_SECONDS = 1  # how long a clip runs on after the last scripted input, to show the effect's response


class MediaLength(NamedTuple):
    seconds: float
    is_footage: bool  # otherwise the file has only sound, or captions
    is_captions: bool = False


# Gives None for a still, and for a file that cannot be read: the renderer reports that error with the layer's name.
Measure = Callable[[Path], MediaLength | None]
# The same, but it first takes the scene's frame rate, which decides how long a frame sequence lasts.
MeasureAtRate = Callable[[Fraction, Path], MediaLength | None]


def natural_end(content: Content, measure: Measure, *, loops: bool, is_root: bool = False) -> Fraction | None:
    """The time at which the content ends, in its own time, or None if nothing changes the default length.

    Media and scripted input do not change the length of content that `loops`.
    """
    start = exact(content.start)
    if start and content.layer:  # skipping the beginning of a film does not move its end
        end = natural_end(content.model_copy(update={"start": 0.0}), measure, loops=loops, is_root=is_root)
        if end is not None and end > start:
            return end
    default_end = start + DEFAULT_SECONDS * exact(content.speed)
    layers = [layer for layer in content.layer if not layer.hidden]
    spans = shot_spans(content.shot)
    plays_to_its_end = not spans and not loops

    end = spans[-1].end if spans else None
    if plays_to_its_end:
        end = _media_end(content, measure, default_end, with_sound=is_root and not layers)
    if end is None and content.effect == FILM and layers:
        # The lowest layer is the film's background. Without a background, the film ends with its last layer.
        if all(layer.seconds for layer in layers):
            end = _layers_end(layers, measure, Fraction(0))
        elif plays_to_its_end and not layers[0].seconds:
            end = _layer_end(layers[0], measure)
    # Only the whole scene takes its length from captions, so that they never outlast the footage beneath them.
    if end is None and is_root and plays_to_its_end and (captions_end := _captions_end(content, measure)):
        end = max([captions_end, *_sound_ends(content, measure, captions_end)])
    if end is not None and end <= start and not spans:
        end = None

    ends = [default_end if end is None else end]
    if plays_to_its_end:
        ends += [layer_end for layer in layers if (layer_end := _layer_end(layer, measure))]
        if end is None and (last_input := _last_input(content)) > default_end:
            ends.append(last_input + RESPONSE_SECONDS)
    latest = _layers_end(layers, measure, max(ends))
    return None if end is None and latest == default_end else latest


def natural_seconds(settings: LayerSettings, measure: Measure) -> Fraction | None:
    """The length of a shot or a layer in its parent's time, or None if nothing changes the default length."""
    end = natural_end(settings, measure, loops=settings.loop_seconds is not None)
    return None if end is None else (end - exact(settings.start)) / exact(settings.speed)


def _layer_end(layer: LayerSettings, measure: Measure) -> Fraction | None:
    seconds = exact(layer.seconds) if layer.seconds else natural_seconds(layer, measure)
    return None if seconds is None else exact(layer.at) + seconds


def _layers_end(layers: list[LayerSettings], measure: Measure, end: Fraction) -> Fraction:
    """Extends `end` to the end of every timed layer, and of every layer that would otherwise never appear."""
    end = max([end, *(exact(layer.at) + exact(layer.seconds) for layer in layers if layer.seconds)])
    late = [layer for layer in layers if exact(layer.at) >= end]
    return max([end, *(_layer_end(layer, measure) or exact(layer.at) + DEFAULT_SECONDS for layer in late)])


def _media_end(content: Content, measure: Measure, default_end: Fraction, with_sound: bool) -> Fraction | None:
    """The end of the effect's footage or, if it has none, the end of its sounds."""
    params = content.params
    played = [length for path in params.played_paths if (length := measure(path))]
    if any(length.is_footage for length in played) or not with_sound:
        played, with_sound = [length for length in played if length.is_footage], False
    ends = [exact(length.seconds) for length in played]
    if getattr(params, "repeat", False):  # media that repeats plays whole at least once, but shortens nothing
        ends = [end for end in ends if end > default_end]
    if with_sound:
        ends += _sound_ends(content, measure, default_end)
    return max(ends, default=None)


def _captions_end(content: Content, measure: Measure) -> Fraction | None:
    """The end of the last cue in the content's effect, or in a layer that has no `seconds`."""
    lengths = map(measure, content.params.played_paths)
    ends = [exact(length.seconds) for length in lengths if length and length.is_captions]
    for layer in content.layer:
        if not (layer.hidden or layer.seconds) and (own := _captions_end(layer, measure)):
            ends.append(exact(layer.at) + (own - exact(layer.start)) / exact(layer.speed))
    return max(ends, default=None)


def _sound_ends(content: Content, measure: Measure, default_end: Fraction) -> Iterator[Fraction]:
    for sound in content.sound:
        if sound.seconds:
            yield exact(sound.at) + exact(sound.seconds)
        elif length := measure(sound.file):
            end = exact(sound.at) + exact(length.seconds) - exact(sound.start)
            yield max(end, default_end) if sound.repeat else end


def _last_input(content: Content) -> Fraction:
    lists = content.pointer, content.tap, content.message, content.keyframe
    return exact(max((entries[-1].at for entries in lists if entries), default=0.0))
