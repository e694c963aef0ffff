"""The GL context, shaders, targets and the finishing pass."""
