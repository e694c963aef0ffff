// Draws letters in one colour and emoji in their own colours. The output is premultiplied, and flat, so it is not dithered.
#include "lib/frame.glsl"
#include "lib/patch.glsl"

uniform sampler2D mask, colors;
uniform vec4 box;
uniform vec3 tint;
uniform float opacity;
out vec4 result;

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    float coverage = patch_at(mask, box, pixel).r;
    vec4 emoji = WITH_COLORS ? patch_at(colors, box, pixel) : vec4(0.0);
    result = (emoji + vec4(tint, 1.0) * max(coverage - emoji.a, 0.0)) * opacity;
}
