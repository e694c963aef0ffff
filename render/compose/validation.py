"""Checks the files that a tree of layers reads, before any OpenGL work begins."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..effects import effect_class
from ..errors import InputError, notice
from ..scene.layer import Layer
from .traits import is_filter


@contextmanager
def errors_named(layer: Layer) -> Iterator[None]:
    """Prefixes an `InputError` with the layer's name, unless it already names this layer or one inside it."""
    try:
        yield
    except InputError as error:
        if not layer.name or str(error).startswith(layer.name):
            raise
        raise InputError(f"{layer.name}: {error}") from None


def check_layers(tree: Layer) -> None:
    """Raises `InputError` for the mistakes that are found only by opening the user's files."""
    _check_filters(tree, has_backdrop=False)
    for layer in tree.walk():
        with errors_named(layer):
            if layer.effect:
                effect_class(layer.effect).check(layer)
            for sound in layer.settings.sound:
                from ..media.material import read_sound  # imports Pillow and the type engine, which are slow to load

                read_sound(sound.file)
        if layer.name:  # the whole film may have been cut short on purpose, by a flag
            for child in layer.layers:
                if not child.is_shot and child.timing.at >= layer.timing.own_end > 0:
                    notice(f"{child.name}: begins at {child.timing.at:g} s, when {layer.name} has ended")


def check_text_fits(tree: Layer) -> None:
    """Raises `InputError` if a text does not fit its box.

    This is separate from `check_layers`, which stops a whole batch, so that one long title fails only its own job.
    """
    for layer in tree.walk():
        if layer.placement.problem:
            with errors_named(layer):
                raise InputError(layer.placement.problem)


def _check_filters(layer: Layer, has_backdrop: bool) -> None:
    if is_filter(layer) and not has_backdrop:
        with errors_named(layer):
            raise InputError(
                f"{layer.effect}: nothing lies beneath it to redraw. Give it an image, or put it over another layer"
            )
    for index, child in enumerate(layer.layers):
        _check_filters(child, has_backdrop=layer.effect is not None or (index > 0 and not child.is_shot))
    if layer.mask:
        _check_filters(layer.mask, has_backdrop=False)


def input_files(tree: Layer) -> list[Path]:
    """All the user's files that the picture and the sound depend on."""
    files: list[Path] = []
    for layer in tree.walk():
        if layer.effect:
            with errors_named(layer):
                files += effect_class(layer.effect).input_files(layer)
        files += [sound.file for sound in layer.settings.sound]
    return list(dict.fromkeys(files))
