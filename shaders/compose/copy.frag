// Copies samples unchanged between two targets that cover different boxes of the same frame.
#include "lib/frame.glsl"

uniform sampler2D source;
uniform vec2 source_origin;
out vec4 result;

void main() {
    result = texelFetch(source, ivec2(pixel_from_fragment(gl_FragCoord) - source_origin), 0);
}
