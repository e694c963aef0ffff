// Draws the glow over the ground.
#include "glow/ground.glsl"

out vec4 result;

void main() {
    vec4 glow = glow_here();
    result = finish(over(glow, ground), would_band(glow));
}
