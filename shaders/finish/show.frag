// Copies a float layer to the canvas.
#include "lib/finish.glsl"

uniform sampler2D layer;
out vec4 result;

void main() {
    result = finish(texelFetch(layer, ivec2(gl_FragCoord.xy), 0));
}
