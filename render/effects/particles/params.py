from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ValidationInfo, model_validator

from ...scene.color import Color
from ...scene.fields import InputFile, color, find_file, number, setting
from ...scene.mark import MarkParams
from ...scene.modes import ModeParams
from ...scene.type import Font, Word, font_setting
from .palettes import BUILT_IN, Palettes

MOST_COLLIDING = 20_000
DEMO_SOUND = "demo"

# What a parameter is when the user leaves it unset.
OTHERWISE = {"palette": "ember", "gravity": 0, "friction": 0, "bounce": 1, "wobble": 0, "orbit": 0, "spin": 0}
BY_MODE: dict[str, dict[str, Any]] = {
    "balls": {"count": 50, "palette": "candy", "ground": "#0d0b1a", "gravity": 2.4, "friction": 0.05, "bounce": 0.92},
    "collide": {"count": 600, "palette": "riso", "ground": "#f7f0e3", "friction": 0.3},
    "sponge": {"count": 5000, "palette": "coral", "ground": "#0c0a20", "orbit": 8, "wobble": 1.6},
    "image": {"count": 12000, "ground": "#0c0b14", "orbit": 5, "wobble": 0.2},
    "cube": {"count": 2648, "palette": "lagoon", "ground": "#06080f", "orbit": 6, "wobble": 4.5, "spin": 18},
    "sphere": {"count": 7000, "palette": "ember, lagoon, iris", "ground": "#08060f", "orbit": 12, "wobble": 5},
}
WITH_A_MARK = {"count": 7000, "orbit": 0}
# The mode in which each of these has a use.
MODE_OF = {"image": "image", "logo": "image", "word": "image", "audio": "sphere"}


def _letters_palette(given: Mapping[str, Any]) -> str:
    """A word alone gets a gradient. Beside a logo it is plain, and leaves the colour to the logo."""
    on_light = False
    with suppress(ValueError):  # the ground's own check tells of it
        on_light = sum(Color.parse(given.get("ground", "black")).linear) > 1
    if "logo" in given:
        return "#15141c" if on_light else "#f6f4f0"
    return "#4a1fd6, #c2188f, #f0401f" if on_light else "#8a5cff, #f03fb4, #ff5f6d, #ffa53d"


def _find_sound(sound: str | Path, info: ValidationInfo) -> str | Path:
    return sound if sound == DEMO_SOUND else find_file(Path(sound), info)


class ParticlesParams(MarkParams, ModeParams):
    played = ("audio",)

    mode: Literal["balls", "collide", "sponge", "image", "cube", "sphere"] = setting(
        "image", "What the dots make. Giving audio picks sphere.", main=True
    )
    image: InputFile | None = setting(
        None, "image: a picture or an SVG; unset, a sunset at sea.", metavar="FILE", main=True
    )
    word: Word | None = setting(
        None, "image: text, in place of the picture. The palette colours it.", metavar="TEXT", main=True
    )
    font: Font = font_setting("sans-bold")
    fit: Literal["contain", "cover"] = setting("contain", "image: all of the picture, or a crop that fills the frame.")
    focus: float = number(0.5, 0, 1, "image: moves that crop from the left or top to the right or bottom.", fixed=True)
    audio: Annotated[str | Path, AfterValidator(_find_sound)] | None = setting(
        None,
        f"sphere: a WAV, MP3, FLAC or M4A file, or {DEMO_SOUND}. The video gets its sound.",
        metavar="FILE",
        main=True,
        examples=(DEMO_SOUND,),
    )
    count: int = number(
        None, 1, 2_000_000, "More and smaller dots. Unset, the mode's own.", fixed=True, main=True, useful=(10, 30000)
    )
    dot_size: float = number(1, 0.05, 4, "Enlarges the dots, from the size that suits their count.", main=True)
    palette: Palettes = setting(
        None,
        f"CSS colours for one gradient, or gradients to show in turn: {', '.join(BUILT_IN)}.",
        metavar="LIST",
        main=True,
        examples=(*BUILT_IN,),
    )
    palette_seconds: float = number(4, 0.1, 3600, "Holds each gradient longer.", unit="s", fixed=True)
    ground: Color = color(None, "The background. Unset, the mode's own.")
    glow: float = number(1, 0, 4, "Brightens the pool of light behind the dots; image and collide have none.")
    zoom: float = number(1, 0.1, 10, "Enlarges everything, about the frame's centre.")
    pull: float = number(1, -4, 4, "How hard a pressed pointer acts; below 0, the other way.")
    reach: float = number(1, 0.1, 8, "Widens what a pressed pointer acts on.")
    gravity: float = number(None, -20, 20, "balls, collide: pulls down.", unit="short sides/s²", useful=(-5, 5))
    friction: float = number(None, 0, 20, "balls, collide: slows them sooner.", unit="1/s", useful=(0, 2))
    bounce: float = number(None, 0, 1, "balls, collide: the share of speed that a hit keeps.")
    round_seconds: float = number(
        60, 2, 3600, "balls, collide: time until they glide back and start again.", unit="s", fixed=True
    )
    return_seconds: float = number(2.2, 0.2, 60, "Slows the way home after a press.", unit="s", fixed=True)
    wobble: float = number(None, 0, 20, "Swings on the way home; 0 never overshoots.", fixed=True, useful=(0, 10))
    orbit: float = number(None, 0, 60, "Swings the camera farther to each side.", unit="degrees")
    depth: float = number(0.03, 0, 0.4, "image: lifts the fine dabs off the broad ones.", unit="short sides")
    spin: float = number(
        None, -720, 720, "cube, sphere: turns it faster.", unit="degrees/s", fixed=True, useful=(-90, 90)
    )
    turns: float | None = number(
        None, 1, 2000, "sphere: winds the spiral tighter. Unset, by count.", fixed=True, useful=(1, 200)
    )
    gain: float = number(0, -40, 40, "sphere: hears the audio louder.", unit="dB", useful=(-20, 20))
    release_seconds: float = number(0.6, 0.02, 5, "sphere: slows the fall after a sound.", unit="s", fixed=True)

    @model_validator(mode="wrap")
    @classmethod
    def _audio_picks_its_mode(cls, given: Any, check: Callable[[Any], Self]) -> Self:
        """As if it were given, so that a sphere stays one without its sound."""
        if isinstance(given, dict) and given.get("audio"):
            given = {"mode": "sphere", **given}
        return check(given)

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        mode = given.get("mode", cls.model_fields["mode"].default)
        defaults = OTHERWISE | BY_MODE.get(str(mode), {})
        if given.get("fit") == "cover":
            defaults["orbit"] = 0  # a swing would show the picture's edges
        if "word" in given or "logo" in given:
            defaults |= WITH_A_MARK | {"palette": _letters_palette(given)}
        return defaults

    @model_validator(mode="after")
    def _suits_the_mode(self) -> Self:
        subjects = [name for name in MODE_OF if getattr(self, name)]
        if len(subjects) > 1 and subjects != ["logo", "word"]:
            raise ValueError(
                f"{subjects[0]} and {subjects[-1]} do not combine: the dots make a picture, a word and logo, "
                "or a sphere that dances to audio. Leave one out"
            )
        for name, mode in MODE_OF.items():
            if getattr(self, name) and self.mode != mode:
                raise ValueError(f"{name} has no use in mode {self.mode}. Set mode to {mode}")
        if self.mode == "collide" and self.count > MOST_COLLIDING:
            raise ValueError(f"count: collide takes at most {MOST_COLLIDING} balls, not {self.count}")
        return self

    @property
    def has_mark(self) -> bool:
        return bool(self.word or self.logo)
