"""The lab: a local web page for editing presets interactively. It uses the same renderer as the other commands."""
