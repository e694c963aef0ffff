"""Picks the font for each grapheme: the first listed font that has the grapheme, or else an installed font."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...errors import InputError, nearest_name
from ...scene.type import BUNDLED_FONTS, TypeStyle
from .face import BUNDLED_FOLDER, EMOJI_SELECTOR, TEXT_SELECTOR, Face, font_file, read_faces
from .font import REGULAR, FontInstance, best_face, font_of
from .installed import installed_faces
from .markup import PLAIN, Emphasis

# `sans` and `sans-bold` switch to these variable fonts when a weight or the italic is requested.
SANS_FAMILY = ("Geist-Variable.ttf", "Geist-Italic-Variable.ttf")
CODE_FONT = BUNDLED_FOLDER / "GeistMono-Variable.ttf"
MAX_CHARACTERS_IN_MESSAGE = 8


class FontChoice:
    """The fonts for one text. A grapheme that no font has is listed in `undrawable`, and is given the first font."""

    def __init__(self, graphemes: Sequence[tuple[str, Emphasis]], style: TypeStyle) -> None:
        self._style = style
        self.listed = [_listed_font(name, style) for name in style.fonts]
        self.font_for: dict[tuple[str, Emphasis], FontInstance] = {}
        # The installed fonts in use, with the graphemes that each draws.
        self.fallbacks: dict[FontInstance, list[str]] = {}
        self.undrawable: list[str] = []
        self._all_listed = list(self.listed)

        distinct = list(dict.fromkeys(graphemes))
        for emphasis in dict.fromkeys(emphasis for _, emphasis in distinct):
            self._choose([grapheme for grapheme, own in distinct if own == emphasis], emphasis)

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys(font.face.path for font in (*self._all_listed, *self.fallbacks)))

    def require_all(self) -> None:
        """Raises `InputError` if some grapheme is in no font."""
        if self.undrawable:
            names = [f"{grapheme!r} ({_code_points(grapheme)})" for grapheme in self.undrawable]
            advice = "No installed font has them either, so give --font a font file that does"
            raise InputError(f"{self.describe_missing(names)}. {advice}")

    def describe_missing(self, missing: Sequence[str]) -> str:
        """For example: the font 'sans' has no A, B and 3 more."""
        names = ", ".join(repr(str(name)) for name in self._style.fonts)
        subject = f"the font {names} has" if len(self._style.fonts) == 1 else f"the fonts {names} have"
        hidden = len(missing) - MAX_CHARACTERS_IN_MESSAGE
        more = f" and {hidden} more" if hidden > 0 else ""
        return f"{subject} no {', '.join(missing[:MAX_CHARACTERS_IN_MESSAGE])}{more}"

    def _choose(self, graphemes: list[str], emphasis: Emphasis) -> None:
        style, listed = self._style, self.listed
        if emphasis != PLAIN:
            style = _emphasized(style, emphasis, style.weight or listed[0].weight)
            listed = [_listed_font(name, style) for name in style.fonts]
            self._all_listed += listed
        for grapheme in graphemes:
            if font := next((font for font in listed if _suits(font.face, grapheme)), None):
                self.font_for[grapheme, emphasis] = font
        if missing := [grapheme for grapheme in graphemes if (grapheme, emphasis) not in self.font_for]:
            self._fall_back(missing, emphasis, style, listed)

    def _fall_back(self, missing: list[str], emphasis: Emphasis, style: TypeStyle, listed: list[FontInstance]) -> None:
        from .fallback import fallback_faces  # loads ICU

        weight, italic = style.weight or listed[0].weight, style.italic
        faces = fallback_faces(missing, installed_faces(style.installed), weight, italic)
        fonts = {face: font_of(_read_whole(face), weight, italic) for face in dict.fromkeys(faces.values())}
        for grapheme in missing:
            face = faces.get(grapheme)
            # A listed font may have the symbol in the wrong form. That wins only if no installed font has the right one.
            wrong_form = next((font for font in listed if font.face.covers(grapheme)), None)
            if face and (_suits(face, grapheme) or not wrong_form):
                self.font_for[grapheme, emphasis] = fonts[face]
                self.fallbacks.setdefault(fonts[face], []).append(grapheme)
            else:
                self.font_for[grapheme, emphasis] = wrong_form or listed[0]
                if not wrong_form and grapheme not in self.undrawable:
                    self.undrawable.append(grapheme)


def _emphasized(style: TypeStyle, emphasis: Emphasis, weight: float) -> TypeStyle:
    """The style of a Markdown span in text of this weight. Bold is CSS's `bolder`, as in a browser."""
    if emphasis.bold:
        weight = 400 if weight < 350 else 700 if weight < 550 else max(weight, 900)
    fonts = (CODE_FONT, *style.fonts) if emphasis.code else style.fonts
    return replace(style, fonts=fonts, weight=weight, italic=style.italic or emphasis.italic)


def _suits(face: Face, grapheme: str) -> bool:
    """Whether the face has the grapheme, in the form that a variation selector in the grapheme asks for."""
    if not face.covers(grapheme):
        return False
    if EMOJI_SELECTOR in grapheme:
        return face.draws_in_color(grapheme)
    return TEXT_SELECTOR not in grapheme or not face.draws_in_color(grapheme)


def _code_points(grapheme: str) -> str:
    return " ".join(f"U+{ord(character):04X}" for character in grapheme)


def _listed_font(name: str | Path, style: TypeStyle) -> FontInstance:
    is_bare_name = isinstance(name, str) and Path(name).name == name
    if is_bare_name and name not in BUNDLED_FONTS:
        face = best_face(_installed_family(str(name), style), style.weight or REGULAR, style.italic)
        return font_of(_read_whole(face), style.weight, style.italic)

    first, *others = read_faces(font_file(name))
    if style.weight is None and not style.italic:
        return font_of(first)
    weight = style.weight or first.nearest_weight(REGULAR)
    if name in ("sans", "sans-bold"):
        family = [face for file in SANS_FAMILY for face in read_faces(BUNDLED_FOLDER / file)]
    else:
        family = [face for face in (first, *others) if face.family == first.family]
    return font_of(best_face(family, weight, style.italic), weight, style.italic)


def _installed_family(name: str, style: TypeStyle) -> list[Face]:
    """The faces of an installed family. The name of a single face, such as `Noto Sans Bold`, returns only that face."""
    faces = installed_faces(style.installed)
    wanted = _normalize_name(name)
    family = [face for face in faces if _normalize_name(face.family) == wanted]
    family = family or [face for face in faces if wanted in map(_normalize_name, face.specific_names)]
    if family:
        return family
    nearest = nearest_name(name, [*BUNDLED_FONTS, *(face.family for face in faces)])
    advice = f"Did you mean {nearest!r}?" if nearest else f"The bundled fonts are {', '.join(BUNDLED_FONTS)}"
    raise InputError(f"font: {name!r} is neither a file nor an installed family. {advice}")


def _normalize_name(name: str) -> str:
    return "".join(unicodedata.normalize("NFC", name).casefold().split())


def _read_whole(face: Face) -> Face:
    """Reads and validates the chosen installed face, which was only memory-mapped during the search."""
    return read_faces(face.path)[face.index]
