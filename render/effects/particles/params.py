"""The parameters of particles, and their defaults in each mode."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, ValidationInfo, model_validator

from ...scene.color import Color
from ...scene.fields import AUTO, InputFile, color, find_file, number, setting
from ...scene.modes import ModeParams
from ...scene.type import Font, MarkParams, Word, font_setting
from .palettes import BUILT_IN, Palettes

MAX_COLLIDING = 20_000
DEMO_SOUND = "demo"

# The values of `auto` parameters. The effect itself chooses the ground, and the palette of a word or logo.
COMMON_DEFAULTS = {"palette": "ember", "gravity": 0, "friction": 0, "bounce": 1, "wobble": 0, "orbit": 0, "spin": 0}
MODE_DEFAULTS: dict[str, dict[str, Any]] = {
    "balls": {"count": 50, "palette": "candy", "gravity": 2.4, "friction": 0.05, "bounce": 0.92},
    "collide": {"count": 600, "palette": "riso", "friction": 0.3},
    "sponge": {"count": 5000, "palette": "coral", "orbit": 8, "wobble": 1.6},
    "image": {"count": 12000, "orbit": 5, "wobble": 0.2},
    "cube": {"count": 2648, "palette": "lagoon", "orbit": 6, "wobble": 4.5, "spin": 18},
    "sphere": {"count": 7000, "palette": "ember, lagoon, iris", "orbit": 12, "wobble": 5},
}
MARK_DEFAULTS = {"count": 7000, "orbit": 0, "palette": None}
# The only mode that uses each of these parameters.
MODE_OF = {"image": "image", "logo": "image", "word": "image", "audio": "sphere"}


def _find_sound(sound: str | Path, info: ValidationInfo) -> str | Path:
    return sound if sound == DEMO_SOUND else find_file(Path(sound), info)


class ParticlesParams(MarkParams, ModeParams):
    brand_color: ClassVar = "palette"
    subjects: ClassVar = {
        "Dots": "count dot_size glow zoom depth turns",
        "Motion": "pull reach gravity friction bounce round_seconds return_seconds wobble orbit spin gain release_seconds",
    }

    played = ("audio",)

    mode: Literal["balls", "collide", "sponge", "image", "cube", "sphere"] = setting(
        AUTO, "What the dots form. auto is sphere if there is audio, and otherwise image.", main=True
    )
    image: InputFile | None = setting(
        None, "image: a picture or an SVG. Without one, the dots show a sunset at sea.", metavar="FILE", main=True
    )
    word: Word | None = setting(
        None, "image: text to show instead of a picture, in the colours of the palette.", metavar="TEXT", main=True
    )
    font: Font = font_setting("sans-bold")
    fit: Literal["contain", "cover"] = setting(
        "contain", "image: contain shows the whole picture; cover crops it to fill the frame.", needs="mode=image"
    )
    focus: float = number(
        0.5,
        0,
        1,
        "image: the part that cover keeps, from 0 (left or top) to 1 (right or bottom).",
        fixed=True,
        needs="fit=cover",
    )
    audio: Annotated[str | Path, AfterValidator(_find_sound)] | None = setting(
        None,
        f"sphere: a sound file that moves the dots, or {DEMO_SOUND}. It also becomes the video's sound.",
        metavar="FILE",
        main=True,
        examples=(DEMO_SOUND,),
    )
    count: int = number(
        AUTO, 1, 2_000_000, "The number of dots. More dots are smaller.", fixed=True, main=True, useful=(10, 30000)
    )
    dot_size: float = number(1, 0.05, 4, "Multiplies the size of the dots.", main=True)
    palette: Palettes | None = setting(
        AUTO,
        f"CSS colours that form one gradient, or named gradients to show in turn: {', '.join(BUILT_IN)}.",
        metavar="LIST",
        main=True,
        examples=(*BUILT_IN,),
        swatches=tuple(tuple(colors.split()) for colors in BUILT_IN.values()),
    )
    palette_seconds: float = number(4, 0.1, 3600, "How long each gradient is shown.", unit="s", fixed=True)
    ground: Color | None = color(AUTO, "The background. auto is the mode's own, unless the dots would not show on it.")
    glow: float = number(1, 0, 4, "The brightness of the pool of light behind the dots; image and collide have none.")
    zoom: float = number(1, 0.1, 10, "Scales everything around the frame's centre.")
    pull: float = number(1, -4, 4, "The strength of a pressed pointer's force. A negative value reverses the force.")
    reach: float = number(1, 0.1, 8, "Multiplies the distance over which a pressed pointer acts.")
    gravity: float = number(
        AUTO, -20, 20, "balls, collide: the downward acceleration.", unit="short sides/s²", useful=(-5, 5)
    )
    friction: float = number(AUTO, 0, 20, "balls, collide: how quickly the balls slow down.", unit="1/s", useful=(0, 2))
    bounce: float = number(AUTO, 0, 1, "balls, collide: the fraction of its speed that a ball keeps in a collision.")
    round_seconds: float = number(
        60, 2, 3600, "balls, collide: the time until the balls glide back and start again.", unit="s", fixed=True
    )
    return_seconds: float = number(
        2.2, 0.2, 60, "The time that the dots take to return home after a press.", unit="s", fixed=True
    )
    wobble: float = number(
        AUTO, 0, 20, "How many times the dots oscillate as they return; 0 never overshoots.", fixed=True, useful=(0, 10)
    )
    orbit: float = number(AUTO, 0, 60, "How far the camera swings to each side.", unit="degrees")
    depth: float = number(0.03, 0, 0.4, "image: how far the small dots float above the large ones.", unit="short sides")
    spin: float = number(
        AUTO, -720, 720, "cube, sphere: the speed of rotation.", unit="degrees/s", fixed=True, useful=(-90, 90)
    )
    turns: float | None = number(
        AUTO, 1, 2000, "sphere: the number of turns of the spiral. auto suits the count.", fixed=True, useful=(1, 200)
    )
    gain: float = number(
        0, -40, 40, "sphere: makes the dots react more strongly to the audio.", unit="dB", useful=(-20, 20)
    )
    release_seconds: float = number(
        0.6, 0.02, 5, "sphere: the time that the dots take to fall back after a sound.", unit="s", fixed=True
    )

    @model_validator(mode="wrap")
    @classmethod
    def _select_mode_for_audio(cls, given: Any, check: Callable[[Any], Self]) -> Self:
        """Treats the mode as given, so that the scene remains a sphere if its audio is removed later."""
        if isinstance(given, dict) and given.get("audio"):
            given = {"mode": "sphere", **cls.without_auto(given)}
        return check(given)

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        mode = given.get("mode", "image")
        defaults = {"mode": mode} | COMMON_DEFAULTS | MODE_DEFAULTS.get(str(mode), {})
        if given.get("fit") == "cover":
            defaults["orbit"] = 0  # a swinging camera would reveal the picture's edges
        if given.get("word") or given.get("logo"):
            defaults |= MARK_DEFAULTS
        return defaults

    @model_validator(mode="after")
    def _check_mode(self) -> Self:
        subjects = [name for name in MODE_OF if getattr(self, name)]
        if len(subjects) > 1 and subjects != ["logo", "word"]:
            raise ValueError(
                f"{subjects[0]} and {subjects[-1]} do not combine: the dots form either a picture, a word and logo, "
                "or a sphere that moves to audio. Leave one out"
            )
        for name, mode in MODE_OF.items():
            if getattr(self, name) and self.mode != mode:
                raise ValueError(f"mode {self.mode} does not use {name}. Set mode to {mode}")
        if self.mode == "collide" and self.count > MAX_COLLIDING:
            raise ValueError(f"count: collide takes at most {MAX_COLLIDING} balls, not {self.count}")
        return self

    @property
    def has_mark(self) -> bool:
        return bool(self.word or self.logo)
