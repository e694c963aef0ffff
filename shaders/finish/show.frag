// Copies a float texture to the canvas, and dithers it if the canvas is the 8-bit output.
#include "lib/finish.glsl"

uniform sampler2D layer;
out vec4 result;

void main() {
    result = finish(texelFetch(layer, ivec2(gl_FragCoord.xy), 0));
}
