"""The compositor, which draws a tree of layers as one picture."""
