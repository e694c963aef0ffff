"""Picks installed faces for the graphemes that the listed fonts lack.

The choice depends only on the faces offered, so a cluster worker that receives just the chosen files picks the same ones.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from . import unicode
from .face import EMOJI_SELECTOR, TEXT_SELECTOR, Face
from .font import style_distance

# Control characters and private-use characters mean something different in every font, so they never fall back.
CATEGORIES_WITHOUT_FALLBACK = ("Cc", "Co")
# Han characters are drawn differently in each region, and a family's name says which region it is for.
REGION_OF_SCRIPT = {"Kana": "JP", "Hang": "KR", "Hani": "SC"}
EMOJI = "emoji"


def fallback_faces(graphemes: Sequence[str], faces: Sequence[Face], weight: float, italic: bool) -> dict[str, Face]:
    """Maps graphemes to faces, omitting those that no face has. Each script gets as few faces as possible, so it matches."""
    # Apple's Last Resort has a placeholder for every character. Its other private faces have names that start with a dot.
    faces = [face for face in faces if not face.family.startswith((".", "LastResort"))]
    chosen: dict[str, Face] = {}
    groups = _group_by_script(graphemes)
    symbols = groups.pop(unicode.NO_SCRIPT, [])
    for script, wanted in [*groups.items(), (unicode.NO_SCRIPT, symbols)]:
        # Symbols come last and prefer a face that is already chosen, so that an Arabic comma matches the Arabic letters.
        in_use = set(chosen.values()) if script == unicode.NO_SCRIPT else set()
        covered = {face: [grapheme for grapheme in wanted if face.covers(grapheme)] for face in faces}
        rank = partial(_rank, script=script, covered=covered, in_use=in_use, weight=weight, italic=italic)
        for face in sorted(filter(covered.get, faces), key=rank):
            for grapheme in covered[face]:
                chosen.setdefault(grapheme, face)
    return chosen


def _group_by_script(graphemes: Sequence[str]) -> dict[str, list[str]]:
    """Groups graphemes by script.

    Emoji count as one, and Han characters and wide punctuation join the kana or hangul in the same text.
    """
    scripts = {
        grapheme: EMOJI if _wants_color(grapheme) else unicode.script_of(grapheme)
        for grapheme in graphemes
        if unicodedata.category(grapheme[0]) not in CATEGORIES_WITHOUT_FALLBACK
    }
    east_asian = next((script for script in REGION_OF_SCRIPT if script in scripts.values()), None)
    groups = defaultdict(list)
    for grapheme, script in scripts.items():
        is_wide_symbol = script == unicode.NO_SCRIPT and unicodedata.east_asian_width(grapheme[0]) in ("W", "F")
        if east_asian and (script == "Hani" or is_wide_symbol):
            script = east_asian
        groups[script].append(grapheme)
    return groups


def _wants_color(grapheme: str) -> bool:
    return TEXT_SELECTOR not in grapheme and (EMOJI_SELECTOR in grapheme or unicode.is_emoji_by_default(grapheme))


def _rank(
    face: Face, script: str, covered: dict[Face, list[str]], in_use: set[Face], weight: float, italic: bool
) -> tuple[object, ...]:
    """A sort key that puts the best face first."""
    family = face.family
    made_for = "Emoji" if script == EMOJI else REGION_OF_SCRIPT.get(script) or unicode.script_name(script)
    return (
        face.has_color != (script == EMOJI),
        face not in in_use,
        -len(covered[face]),
        made_for not in family,
        "Sans" not in family,  # to match the bundled fonts
        "Mono" in family,
        style_distance(face, weight, italic),
        len(family),  # `Noto Sans Arabic` before `Noto Sans Arabic UI`
    )
