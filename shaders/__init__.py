"""GLSL: includes in lib/, then a folder for each effect."""
