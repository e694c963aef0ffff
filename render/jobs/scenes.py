"""Builds scenes from an effect's name or from a preset."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..effects import effect_names, params_class, transition_effects
from ..errors import InputError
from ..scene.build import SceneBuilder
from ..scene.duration import MediaLength
from ..scene.fields import FILM
from ..scene.files import read_table
from ..scene.presets import find_preset
from ..scene.problems import Origin
from ..scene.reading import EffectCatalog
from ..scene.scene import Scene

SUBTITLE_SUFFIXES = (".srt", ".vtt", ".json")


def build_scene(effect: str = FILM, **settings: Any) -> Scene:
    """Builds a scene of an effect.

    Options, parameters, timeline lists, `shot` and `layer` are keywords, as in a preset.
    """
    return scene_from({} if effect == FILM else {"effect": effect}, settings, Origin())


def load_scene(preset: str | Path, **settings: Any) -> Scene:
    """Loads a preset file, or a built-in preset such as `fade-motion/amber`. Keywords override the preset's keys."""
    path = find_preset(preset)
    return scene_from(read_table(path), settings, Origin(path))


def scene_from(table: Mapping[str, Any], overrides: Mapping[str, Any], origin: Origin) -> Scene:
    """Builds a scene from a preset's table. `overrides` holds the options and parameters from flags or keywords."""
    if "effect" in overrides:
        raise InputError("effect: cannot be overridden, because the preset's parameters belong to its effect")
    return _builder().scene(table, overrides, origin)


def effect_of(table: Mapping[str, Any], origin: Origin) -> str:
    """The name of a table's effect: its own, or that of the preset that it starts from, or else `FILM`."""
    return _builder().effect_of(table, origin)


def _builder() -> SceneBuilder:
    return SceneBuilder(EffectCatalog(effect_names(), params_class, transition_effects), _media_length)


def _media_length(fps: Fraction, path: Path) -> MediaLength | None:
    """The length of a video, sound or subtitle file, or else None. `fps` is the rate of a frame sequence."""
    from ..media.identify import identify

    try:
        if path.suffix.lower() in SUBTITLE_SUFFIXES:
            from ..media.subtitles import read_subtitles

            return MediaLength(read_subtitles(path).end, is_footage=False, is_captions=True)
        media = identify(path, float(fps))
        if media.footage:
            return MediaLength(media.footage.seconds, is_footage=True)
        if media.has_sound:
            from ..media.sound_file import sound_seconds

            return MediaLength(sound_seconds(path), is_footage=False)
    except InputError:
        pass  # the renderer reports the error, with the name of the layer
    return None
