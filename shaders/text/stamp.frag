// Draws letters in one colour and emoji in their own colours. The output is premultiplied, and flat, so it is not dithered.
#include "lib/frame.glsl"
#include "lib/patch.glsl"

uniform sampler2D mask, colors;
uniform vec4 box;
uniform vec3 tint;
uniform float opacity;
out vec4 result;

// Where texels lie exactly on samples, they are read without filtering, whose rounding would depend on the tile.
vec4 read(sampler2D source, vec2 pixel) {
    return ALIGNED ? texelFetch(source, ivec2(pixel - box.xy), 0) : patch_at(source, box, pixel);
}

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    float coverage = read(mask, pixel).r;
    vec4 emoji = WITH_COLORS ? read(colors, pixel) : vec4(0.0);
    result = (emoji + vec4(tint, 1.0) * max(coverage - emoji.a, 0.0)) * opacity;
}
