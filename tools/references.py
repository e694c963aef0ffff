"""Draws the reference pictures that `lightrender doctor --full` and the tests compare with.

Run `python tools/references.py EFFECT...` when an effect is added or its look changes, and look at the results.
Without names, it draws them all.
"""

import sys

from lightrender.jobs.trials import REFERENCES, trial_names, trial_picture
from PIL import Image

for name in sys.argv[1:] or trial_names():
    Image.fromarray(trial_picture(name, device="cpu")).save(REFERENCES / f"{name}.png", optimize=True)
