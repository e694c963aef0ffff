"""Writes the pictures that `lightrender doctor --full` compares with. Run it when an effect is added or its look changes."""

from lightrender.jobs.trials import REFERENCES, trial_names, trial_picture
from PIL import Image

REFERENCES.mkdir(exist_ok=True)
for name in trial_names():
    Image.fromarray(trial_picture(name)).save(REFERENCES / f"{name}.png", optimize=True)
