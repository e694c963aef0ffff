// Averages each pixel's samples in linear light, and scales the mean by this picture's weight in the frame.
// The input and the output have premultiplied alpha.
#include "finish/transfer.glsl"
#include "lib/color.glsl"

uniform sampler2D samples;
uniform float weight;
out vec4 result;

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * SAMPLES_ACROSS;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES_ACROSS * SAMPLES_ACROSS; i++) {
        vec4 color = clamp(texelFetch(samples, corner + ivec2(i % SAMPLES_ACROSS, i / SAMPLES_ACROSS), 0), 0.0, 1.0);
        sum += vec4(fast_linear_from_srgb(min(straight_from_premultiplied(color), 1.0)), 1.0) * color.a;
    }
    result = sum * weight / float(SAMPLES_ACROSS * SAMPLES_ACROSS);
}
