"""The OpenGL layer: devices and contexts, shader programs, render targets, and the workspaces that own them."""
