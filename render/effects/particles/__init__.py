"""Dots that bounce, collide, tear and gather: balls, a sponge, a picture, a cube, or a sphere that hears sound."""
