"""Collects the parts of an SVG that are not drawn as a browser draws them, and words the notices about them."""

MAX_NAMED = 8


class Omissions:
    def __init__(self) -> None:
        self.has_text = False
        self.has_animation = False
        self._omitted: dict[str, None] = {}  # used as an ordered set

    def add(self, description: str) -> None:
        """Records an omission. `description` completes "The file is drawn without ...", and may quote text from the file."""
        printable = "".join(character if character.isprintable() else " " for character in description[:200])
        self._omitted[printable if len(printable) <= 60 else printable[:57] + "..."] = None

    def notices(self) -> list[str]:
        notices = []
        if self.has_text:
            notices.append("its text is set in the bundled sans. Convert the text to outlines to keep its own font")
        if self.has_animation:
            notices.append(
                "its animation is not played, so it is drawn as a still. "
                "To keep the motion, export it as a video or an animated WebP, GIF or PNG"
            )
        if names := list(self._omitted):
            if len(names) > MAX_NAMED:
                names[MAX_NAMED:] = [f"and {len(names) - MAX_NAMED} more"]
            notices.append(f"is drawn without {'; '.join(names)}. Export it as a PNG to keep its whole look")
        return notices
