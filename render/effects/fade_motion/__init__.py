"""A word in a pixel face, with a long trail of light falling away from it."""
