"""Your own GLSL: Shadertoy, ISF, gl-transitions or plain WebGL."""

from .. import Group, TransitionEffect

GROUP = Group.OTHER
TRANSITION = TransitionEffect("mix")
