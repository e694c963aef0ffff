"""Your own GLSL: a Shadertoy shader or export, or a plain WebGL fragment shader."""
