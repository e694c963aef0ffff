"""Translates the GLSL that browsers accept into GLSL that desktop drivers accept. It knows nothing about hosts."""
