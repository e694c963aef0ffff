// A picture, or its blurred outline in one colour, laid on a box of the frame. Premultiplied and sRGB-encoded.
#include "lib/frame.glsl"

uniform sampler2D picture;
uniform vec2 corner;
uniform vec2 span;
uniform vec4 tint;
uniform vec4 ground;
out vec4 result;

void main() {
    vec4 texel = texture(picture, (pixel_from_fragment(gl_FragCoord) - corner) / span);
    vec4 color = tint * (ONE_CHANNEL ? texel.rrrr : texel);
    result = color + ground * (1.0 - color.a);
}
