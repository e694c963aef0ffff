// Film grain: smooth noise that is strongest in the mid-tones. Premultiplied and sRGB-encoded.
#include "lib/finish.glsl"

uniform sampler2D source;  // covers the tile
uniform float amount, grain_samples, chroma;
uniform int pattern;
out vec4 result;

const float STRENGTH_AT_EXTREMES = 0.3;  // in black and in white, relative to the mid-tones

// Random values for one cell: one for each channel in xyz, and one for brightness in w.
vec4 noise_in(ivec2 cell) {
    return units_from_hash(hash(ivec3(cell, pattern + 1))) - 0.5;
}

void main() {
    // Rotate the grid, so that the grains do not line up with the pixels.
    vec2 place = mat2(0.8, 0.6, -0.6, 0.8) * pixel_from_fragment(gl_FragCoord) / grain_samples;
    ivec2 cell = ivec2(floor(place));
    vec2 share = fract(place);
    vec4 above = mix(noise_in(cell), noise_in(cell + ivec2(1, 0)), share.x);
    vec4 below = mix(noise_in(cell + ivec2(0, 1)), noise_in(cell + ivec2(1, 1)), share.x);
    // Interpolating random values reduces their deviation, most in the middle of a cell. Scale it back to 1 everywhere.
    vec2 squares = 1.0 - 2.0 * share * (1.0 - share);
    vec4 noise = mix(above, below, share.y) * inversesqrt(squares.x * squares.y / 12.0);

    vec4 color = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    float tone = clamp(dot(color.rgb, vec3(0.3, 0.59, 0.11)) / max(color.a, 1e-4), 0.0, 1.0);
    float strength = amount * mix(STRENGTH_AT_EXTREMES, 1.0, 2.0 * sqrt(tone * (1.0 - tone)));
    vec3 grain = sqrt(1.0 - chroma * chroma) * noise.w + chroma * noise.rgb;
    result = vec4(clamp(color.rgb + color.a * strength * grain, 0.0, color.a), color.a);
    // Grain already hides banding, so dither only when there is almost no grain.
    result = finish(result, step(amount, 0.004) * would_band(vec4(color.rgb, 0.0)));
}
