"""Labels, subjects and conditions for the names that settings share. A declaration can override each of them."""

import re

# Names that do not become a plain label just by replacing their underscores.
LABELS = {
    "word": "Words",
    "ground": "Background",
    "font_size": "Size",
    "min_font_size": "Smallest size",
    "tracking": "Letter spacing",
    "valign": "Vertical align",
    "focus": "Crop position",
    "logo_colors": "Own colours",
    "mark_size": "Mark size",
    "alpha": "Opacity",
    "exact": "Slow reference",
    "css": "CSS",
    "fps": "Frame rate",
    "seconds": "Duration",
    "at": "Time",
    "start": "Trim start",
    "ghost": "Auto pointer",
    "cursor": "Show cursor",
    "max_size": "File size limit",
    "crf": "Compression",
    "bits": "Bit depth",
    "dpi": "DPI",
    "profile": "ICC profile",
    "down": "Pressed",
    "enter": "Entrance",
    "enter_seconds": "Entrance time",
    "stack": "Direction",
}

CONTENT, TEXT, IMAGE, COLOR, LOOK = "Content", "Text", "Image", "Colour", "Look"
# An effect's sections, in the panel's order. Any that the effect declares for itself come before LOOK.
EFFECT_SUBJECTS = {
    CONTENT: "mode source scene file audio css",
    TEXT: "word label font weight font_size italic align valign tracking line_height wrap margin min_font_size markdown",
    IMAGE: "logo logo_colors image fit focus repeat mute",
    COLOR: "palette_seconds",
}
# The sections for the keys of a shot or layer, and for the preset's own options.
LAYER_SUBJECTS = {
    "Position": "x y width height scale click_zoom rotate anchor origin aspect",
    "Appearance": "opacity blend radius background border shadow transparent dots",
    "Stack": "stack gap align_items justify padding",
    "Timing": "at seconds transition transition_seconds enter enter_seconds exit exit_seconds start speed loop_seconds",
}
OPTION_SUBJECTS = {
    "Clip": "size fps seconds loop transparent start speed seed dots reduced_motion",
    "Pointer": "ghost cursor timeline trace_size",
}

# These come first in their sections, whatever the effect's declaration says.
ALWAYS_MAIN = {"font", "weight", "font_size", "ground", "logo_colors", "fit"}

# When a setting applies, in the notation of `Use.needs`.
CONDITIONS = {
    "label": "label",  # another name for `word`, so it is shown only if the preset uses it
    "logo_colors": "logo",
    "fit": "image",
    "focus": "image fit=cover",
    "transition_seconds": "transition!=cut",
    "enter_seconds": "enter",
    "exit_seconds": "exit",
    **dict.fromkeys(("gap", "align_items", "justify"), "stack"),
    "trace_size": "timeline",
    "shutter": "motion_blur!=1",
}

# The ranges of sliders whose settings allow far more than is usually wanted.
SLIDER_RANGES: dict[str, tuple[float, float]] = {
    **dict.fromkeys(("x", "y"), (0, 1)),
    **dict.fromkeys(("width", "height"), (0.02, 1)),
    **dict.fromkeys(("at", "seconds", "start", "loop_seconds"), (0, 10)),
    **dict.fromkeys(("fade_in", "fade_out"), (0, 5)),
    "speed": (0.1, 3),
    "gain": (-30, 12),
}

FONT_WEIGHTS = ("Thin", "Extra light", "Light", "Regular", "Medium", "Semibold", "Bold", "Extra bold", "Black")


def label_of(name: str) -> str:
    """Turns a name such as `trail_color`, `lineWidth` or `channel0` into "Trail colour", "Line width" or "Channel 0"."""
    if name in LABELS:
        return LABELS[name]
    words = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name.replace("_seconds", " time")).replace("_", " ").lower()
    words = re.sub(r"\b[a-z]$", lambda letter: letter[0].upper(), words.replace("color", "colour").strip())
    return words[:1].upper() + words[1:]
