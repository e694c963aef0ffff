"""Exports a scene as a script that draws it live on a web page.

The scene is drawn by the ordinary renderer while its GL commands are recorded. The script holds those commands as
functions of time, the shaders, the baked textures and a small player, which knows nothing about any effect.
"""
