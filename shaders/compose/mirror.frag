// Copies a frame, and fills the area outside it with mirror images of the frame.
#include "lib/finish.glsl"
#include "lib/patch.glsl"

uniform sampler2D source;
uniform vec2 source_origin;
out vec4 result;

void main() {
    vec2 pixel = mirrored(pixel_from_fragment(gl_FragCoord), frame_size);
    result = finish(texelFetch(source, ivec2(pixel - source_origin), 0));
}
