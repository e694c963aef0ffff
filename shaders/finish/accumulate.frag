// Averages each pixel's samples in linear light, and adds up the means of 1 to 4 PICTURES by their weights in the frame.
// The input and the output have premultiplied alpha.
#include "lib/color.glsl"
#include "lib/fast_color.glsl"
#include "lib/frame.glsl"

uniform sampler2D first, second, third, fourth;
uniform vec4 weights;
out vec4 result;

vec4 light_of(sampler2D samples) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES_ACROSS * SAMPLES_ACROSS; i++) {
        vec2 offset = (vec2(i % SAMPLES_ACROSS, i / SAMPLES_ACROSS) + 0.5) / float(SAMPLES_ACROSS) - 0.5;
        vec4 color = own_texel(samples, gl_FragCoord + vec4(offset, 0.0, 0.0));
        if (OPAQUE) sum += vec4(fast_linear_from_srgb(color.rgb), 1.0);
        else sum += vec4(fast_linear_from_srgb(min(straight_from_premultiplied(color), 1.0)), 1.0) * color.a;
    }
    return sum * (1.0 / float(SAMPLES_ACROSS * SAMPLES_ACROSS));
}

void main() {
    result = light_of(first) * weights.x;
    if (PICTURES > 1) result += light_of(second) * weights.y;
    if (PICTURES > 2) result += light_of(third) * weights.z;
    if (PICTURES > 3) result += light_of(fourth) * weights.w;
}
